/// Changes to the edges between blocks, and the analyses that must be kept true through them.
#pragma once

#include "fixes/context.h"

namespace llvm {
class LiveVariables;
} // namespace llvm

namespace mirscope::fixes {

/// Null where LLVM has none.
llvm::LiveVariables *liveVariables(const Context &context);

/// Call after blocks or edges have changed.
void recomputeDominators(const Context &context);

/// Splits the critical edges on which a PHI's copy would be in the way. As in LLVM, this needs
/// liveness, and splits none without it.
void splitPhiEdges(Context &context);

} // namespace mirscope::fixes
