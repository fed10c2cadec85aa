/// Asks the linked LLVM what it knows, for runs that it did not record. Each question starts the
/// worker, which takes some tens of milliseconds, so ask for all names at once.
#pragma once

#include "trace/trace.h"

namespace mirscope {

struct TargetQuestion {
  /// As MIR writes them. A name that the linked LLVM lacks is left out of the answer.
  std::vector<std::string> opcodes;
  std::vector<std::string> classes;
  std::vector<std::string> regMasks;
  /// Each with what is known of `subtarget.triple` (empty means `amdgcn`), `subtarget.cpu`,
  /// `subtarget.features` (here as `-mattr` takes them: `+wavefrontsize64`), its calling convention
  /// and its attributes, of which `target-cpu` and `target-features` count as they do for `llc`.
  std::vector<FunctionInfo> functions;
};

struct TargetAnswer {
  TargetTable table;
  /// One for each function. With no CPU, or one that is unknown, it has only what was given.
  std::vector<Subtarget> subtargets;
};

/// Throws a `UserError` for a triple that is not AMDGPU's.
TargetAnswer describeTarget(TargetQuestion question);

/// The module as text. Throws a `UserError` for bitcode that the linked LLVM cannot read.
std::string disassemble(std::string_view bitcode);

/// Passes that are worth running on MIR with these `FunctionState::properties`, in pipeline order.
/// Does not start the worker.
std::vector<std::string> passesForStage(const FunctionState &state);

} // namespace mirscope
