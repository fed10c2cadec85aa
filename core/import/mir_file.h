/// Picks the functions out of a `.mir` file of any release, line by line. It is no YAML parser: it
/// reads the layout that LLVM prints and people type, and passes over keys that it does not know.
#pragma once

#include "import/body.h"
#include "trace/trace.h"

namespace mirscope {

/// Has views into the text that it was read from, which must outlive it.
struct MirFunction {
  FunctionInfo info;
  /// With the properties that the file states, not those that follow from the body.
  FunctionState state;
  /// The properties that the file states to be false.
  std::set<std::string, std::less<>> denied;
  BodyOptions options;
  std::string_view body;
};

std::vector<MirFunction> readMirFile(std::string_view text);

/// Drops the scheduling graph that Triton appends to its MIR dumps.
std::string_view withoutTritonGraph(std::string_view text);

} // namespace mirscope
