/// Plants faults in a snapshot, where the text alone shows that they reach an effect.
///
/// A fault counts if it changes what a register holds, by following moves back within its block,
/// and if a chain of instructions that mask nothing leads from there to a store, call, export or
/// return. This shares no code with the checker.
#pragma once

#include "mir/listing.h"

#include <random>

namespace mirscope::test {

enum class FaultKind : std::uint8_t {
  SwappedRegister,
  DroppedCopy,
  MovedAcrossExec,
  ClobberedScc,
  WrongConstant,
  WrongOpcode,
  WrongModifier,
  WrongOffset,
  SwappedAccesses
};
inline constexpr std::size_t faultKinds = 9;

struct PlantedFault {
  SnapshotRef snapshot;
  /// The instruction that was changed, dropped, moved or added.
  InstrId instr{};
  std::string text;
};

/// Empty where the listing has no place for that kind. `listing` must outlive the result.
std::optional<PlantedFault> plantFault(const Listing &listing, FaultKind kind,
                                       std::mt19937 &random);

} // namespace mirscope::test
