/// Asks of LLVM's `LiveVariables` what its verifier would, at a cost that grows with the live
/// ranges. The verifier tries every register against every block.
#pragma once

namespace llvm {
class LiveVariables;
class MachineFunction;
} // namespace llvm

namespace mirscope::capture {

/// Whether the analysis knows each kill flag, and has each register alive in just the blocks that
/// it must pass through. Holds only for a function that is otherwise valid. No, where it cannot
/// tell.
bool describes(llvm::LiveVariables &analysis, const llvm::MachineFunction &function);

} // namespace mirscope::capture
