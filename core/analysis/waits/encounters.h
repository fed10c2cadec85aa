/// The pairs of instructions that a row of the hazard table is about, along any path.
///
///   v[0:15] = V_MFMA_F32_32X32X8F16 ...     producer
///   S_NOP 7                                 a filler, of 8 wait states
///   v16 = V_ADD_F32 v0, ...                 consumer, at 8 of the 11 that it needs
#pragma once

#include "analysis/waits/walker.h"
#include "isa/timing/hazards.h"

#include <functional>

namespace mirscope::waits {

struct Encounter {
  const isa::Hazard &hazard;
  const isa::Meeting &meeting;
  Row producer;
  Row consumer;
  /// That of the rule, or less.
  isa::Grade grade;
  unsigned needed;
  /// An instruction that is there for the purpose has ended the hazard.
  bool isCured;
  std::optional<Row> middle;
  const Walker &walker;

  bool isBroken() const {
    return !isCured && (hazard.gap.unit == isa::Gap::Unit::Unbounded || meeting.distance < needed);
  }
  std::optional<Reg> reg() const;
  /// `V_ADD_F32 reads v0 after V_MFMA_F32_32X32X8F16 writes it`
  std::string describe() const;
  /// `11 wait states`; empty where only a cure ends the hazard.
  std::string gapText(unsigned distance) const;
};

enum class Encounters : std::uint8_t {
  /// Those that break a rule that is no mere caution.
  Broken,
  /// All that would break a rule but for the fillers between them.
  Guarded
};

void findEncounters(const isa::Timeline &timeline, EnumSet<isa::Duty> duties, Encounters wanted,
                    const std::function<void(const Encounter &)> &found);

/// Its opcode without the encoding, or `the caller`.
std::string nameAt(const Listing &listing, Row row);

} // namespace mirscope::waits
