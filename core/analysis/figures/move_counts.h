/// What a stretch of rows spends on moving values, in dwords.
#pragma once

#include "analysis/liveness/assigned_banks.h"

namespace mirscope {

struct Spills {
  /// By the kind of register that is stored.
  unsigned scalar = 0;
  unsigned vector = 0;
  /// Of both, those that go to a slot.
  unsigned inMemory = 0;
};

struct MoveCounts {
  /// Between registers. PHIs and tuple building are not counted.
  unsigned copies = 0;
  /// To a slot or a VGPR's lane, and back.
  Spills spills;
  unsigned reloads = 0;
  /// From one register file to another, inside a loop.
  unsigned loopCrossings = 0;

  void add(const Listing &listing, const AssignedBanks &banks, Row row);
};

} // namespace mirscope
