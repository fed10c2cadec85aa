/// The line above a dump, in the spelling of either pass manager.
///
///   # *** IR Dump After Greedy Register Allocator (greedy) ***:
///   *** IR Dump After Machine code sinking (machine-sink) on f omitted because no change ***
///   ; *** IR Dump Before RAGreedyPass on f ***
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "passes/passes.h"

namespace mirscope {

struct LoggedPass {
  /// As `llc` takes it; for a pass of the new manager that has no such name, its class.
  std::string argument;
  std::string title;

  bool selectsInstructions() const;
  bool isHousekeeping() const { return hasRole(argument, PassRole::Housekeeping); }
};

struct Banner {
  enum class Kind : std::uint8_t {
    /// The input, before any pass.
    Start,
    Before,
    After,
    /// No dump follows, as the pass changed nothing.
    Unchanged,
    /// No dump follows, whatever the pass did.
    FilteredOut
  };
  Kind kind = Kind::After;
  LoggedPass pass;
  /// Empty where the banner names none, or names the module.
  std::string function;
  bool onModule = false;
  /// Printed by `-print-changed`, which sees every pass, the analyses too.
  bool reportsChanges = false;
  /// What follows on the same line: a pass on the call graph ends its banner with no newline.
  std::string_view rest;
};

/// Where the banner on a line begins, with its `# ` or `; `.
std::optional<std::size_t> findBanner(std::string_view line);

/// Takes a line from where its banner begins. Empty for one that tells of no run of a pass.
std::optional<Banner> readBanner(std::string_view text);

} // namespace mirscope
