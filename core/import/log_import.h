/// Reads a log into a finished trace, and tells an observer how that goes.
///
///   LogImport import({.name = "build.log"}, header, observer);
///   import.feed(bytes);
///   Trace trace = import.finish();
#pragma once

#include "driver/request.h"
#include "import/log_reader.h"

#include <chrono>

namespace mirscope {

class LogImport {
public:
  /// The flags of `header` may name the triple, the CPU and its features.
  LogImport(LogOptions options, RunHeader header, const Observer &observer);

  void feed(std::string_view bytes, std::optional<float> fraction = std::nullopt);
  /// The run may have no function; `refuseIfEmpty` says why.
  Trace finish();
  /// Throws a `UserError` that says why `run` has no function, if it has none.
  void refuseIfEmpty(const Run &run) const;

private:
  using Clock = std::chrono::steady_clock;

  Trace trace() const;

  std::string name_;
  std::optional<std::string> function_;
  LogReader reader_;
  RunHeader header_;
  const Observer &observer_;
  Clock::time_point nextProgress_ = Clock::now();
  Clock::time_point nextPartial_;
};

} // namespace mirscope
