/// What the rules for waits and for hazards have in common.
#pragma once

#include "support/enum_set.h"

#include <array>
#include <cstdint>
#include <string_view>

namespace mirscope::isa {

enum class Grade : std::uint8_t {
  /// By a manual, or by a fix of LLVM's that was tried on the hardware.
  Required,
  /// By a bug report alone.
  Reported,
  /// LLVM keeps to it, so it explains a wait. Breaking it is no finding.
  Cautious
};

/// The rules that one pass must establish, in the order of the pipeline.
enum class Duty : std::uint8_t { DualIssue, Ordering, Counters, Hazards, SgprHazards };

inline constexpr std::array allDuties{Duty::DualIssue, Duty::Ordering, Duty::Counters,
                                      Duty::Hazards, Duty::SgprHazards};
inline constexpr EnumSet<Duty> everyDuty{Duty::DualIssue, Duty::Ordering, Duty::Counters,
                                         Duty::Hazards, Duty::SgprHazards};

struct Source {
  std::string_view text;
  Grade grade = Grade::Required;
  Duty duty = Duty::Hazards;
};

} // namespace mirscope::isa
