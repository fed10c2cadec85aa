/// Shrinks an input with `llvm-reduce`, while the same finding or crash stays in the same pass.
#pragma once

#include "driver/request.h"

#include <chrono>

namespace mirscope {

struct Reduction {
  /// Its `function` narrows the choice of the symptom, as `pass` does.
  Request request;
  /// `NAME` or `NAME,N`.
  std::optional<std::string> pass;
  /// Starts from the MIR before that pass, and not from the input.
  bool fromMir = false;
  /// Holds the best so far from the start on, unless it is standard output.
  std::filesystem::path output;
  std::chrono::seconds timeLimit{600};
  unsigned jobs = 1;
  /// By default, the one beside the compiler.
  std::optional<std::filesystem::path> reducer;
};

/// Returns a sentence on the result. A stop ends the work with the best so far. Throws a
/// `UserError` where the input shows nothing.
std::string reduce(const Reduction &reduction, const Observer &observer = {});

} // namespace mirscope
