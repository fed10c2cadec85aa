/// Finds the smallest `llc` command that gives what a pass gave, by trying each in the linked LLVM.
///
///   the MIR before the pass          -run-pass=machine-sink
///   the same, as the pipeline has it -start-before=greedy,2 -stop-after=greedy,2
///   the MIR before an earlier pass   -start-before=greedy,2 -stop-after=virtregrewriter,2
///   the input itself                 -stop-after=amdgpu-isel
///
/// MIR does not hold all that LLVM knows, above all the allocator's assignments, so a command
/// counts only if its result is the one in the trace.
#pragma once

#include "export/scope.h"

namespace mirscope::exports {

struct Reproduction {
  /// The file to give `llc`, with no RUN or CHECK line.
  Input input;
  std::vector<std::string> flags;
  /// What `llc` prints.
  std::string output;
  /// Why it starts earlier than the pass; empty where it does not.
  std::string caveat;
  /// Whether `input` has the rest of the module too.
  bool isWhole = false;
};

/// Throws a `UserError` that says why, where no command gives the recorded result.
Reproduction reproduce(const Subject &subject, const Position &position);

/// What `llc` prints for a test with the flags of its RUN line; empty where it fails.
std::optional<std::string> runAsTest(const Subject &subject, const Input &test);

} // namespace mirscope::exports
