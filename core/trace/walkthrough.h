/// The stops of a walkthrough, as a trace stores them.
#pragma once

#include "mir/register.h"
#include "trace/ids.h"

#include <vector>

namespace mirscope {

/// A moment in a trace.
struct Position {
  RunIndex run{};
  FunctionIndex function{};
  PassIndex pass{};
  /// Empty for the whole pass.
  std::optional<StepCount> step;

  auto operator<=>(const Position &) const = default;
};

struct Selection {
  std::optional<InstrId> instr;
  std::optional<Reg> reg;

  bool operator==(const Selection &) const = default;
};

struct Stop {
  Position position;
  Selection selection;
  /// Of `before`, `exec`, `after`, `inserted`, `intervals`, `pressure`, `copies` and `waits`. None
  /// means all.
  std::vector<std::string> columns;
  std::string title;
  std::string note;

  bool operator==(const Stop &) const = default;
};

} // namespace mirscope
