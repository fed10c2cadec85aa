/// Real runs of LLVM on small inputs, for the tests of the analyses.
#pragma once

#include "analysis/pass_view.h"
#include "driver/request.h"

namespace mirscope::test {

class Recorded {
public:
  /// Throws where the compiler fails.
  explicit Recorded(const Request &request);
  /// One function with this `body:`, which need not be indented.
  static Recorded body(std::string_view body, const std::string &cpu = "gfx908",
                       const std::string &passes = "none");
  static Recorded ir(const std::string &text, const std::string &cpu);

  const Run &run() const { return trace_.run(); }
  /// Of the first function; by default after the last pass that changed it.
  const PassView &after(const std::optional<std::string> &pass = {});

private:
  Trace trace_;
  std::vector<PassViewRef> views_;
};

/// The first row whose exact text holds `text`. Throws where none does.
Row rowWith(const Listing &listing, std::string_view text);

} // namespace mirscope::test
