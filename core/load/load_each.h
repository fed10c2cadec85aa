/// All that an input asks to have compiled: each distinct `llc` command of a lit test.
#pragma once

#include "driver/request.h"

namespace mirscope {

struct Case {
  /// From 1, where the flags come from a RUN line.
  std::optional<unsigned> runLine;
  /// Whether the input has other cases.
  bool isOneOfSeveral = false;
  /// The RUN line says `not llc`.
  bool isMeantToFail = false;
  /// As `load`. Call it once, on any thread.
  std::function<Trace(const Observer &)> load;
};

/// One case for a log, for a trace, and where the request gives flags or picks a RUN line. Throws a
/// `UserError` where the input cannot be read.
std::vector<Case> casesOf(const Request &request);

} // namespace mirscope
