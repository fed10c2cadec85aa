/// The algorithms that the fixes live in. Each edits one function, tells each decision as it makes
/// it, and says in a note why it did nothing where it does not apply.
#pragma once

namespace mirscope::fixes {

class Context;

/// All of `postrapseudos`. Copies into AGPRs are ours, and other pseudos are left to the target.
void expandAgprCopies(Context &context);

/// Lowers `SI_INIT_EXEC` and its kin, and nothing else.
void lowerInitExec(Context &context);
/// Lowers them, and then runs the stock `si-wqm` for the rest of its work.
void lowerInitExecInWholeQuadPass(Context &context);

/// Runs the stock instruction selector, watching and editing each block's DAG before it is emitted.
void selectWithUndefinedCopies(Context &context);
/// A model of the same rule on MIR, where there is no DAG.
void foldUndefinedCopies(Context &context);

/// The copies that the coalescer cannot join. The others are left for it.
void rematerializeCopies(Context &context);

/// All of `phi-node-elimination`.
void eliminatePhis(Context &context);
/// All of `si-lower-control-flow`, as where `SI_END_CF` goes bears on what the others become.
void lowerControlFlow(Context &context);

} // namespace mirscope::fixes
