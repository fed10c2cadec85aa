/// The one place that says what an instruction means. Copy chains, EXEC regions and the simulator
/// all read its operations.
///
///   Decoder decoder(listing);
///   for (const Operation &op : decoder.decode(row).operations) ...
///
/// Operands are found by the roles in the target table. An instruction whose operands are not as
/// its opcode demands is a `Compute`, never a guess.
#pragma once

#include "isa/opcode.h"

#include <unordered_set>

namespace mirscope::isa {

class Decoder {
public:
  /// Without `waveSize`, that of the subtarget or else the one that the code shows. `spillSlots`
  /// are taken for spill slots even where the snapshot does not say that they are.
  explicit Decoder(const Listing &listing, std::optional<unsigned> waveSize = {},
                   std::set<std::uint32_t> spillSlots = {})
      : listing_(listing), waveSize_(waveSize), spillSlots_(std::move(spillSlots)) {}

  /// Of a row that is no label. Valid until the next call on any decoder of this thread.
  const Decoded &decode(Row row);
  /// What the hardware does before the first instruction: it loads the preloaded kernel arguments.
  const Decoded &decodeLaunch();
  /// Where a wave begins. That is past the code that loads the preloaded arguments, where the trace
  /// does not say which those are.
  BlockIndex firstBlock() const;

  const Listing &listing() const { return listing_; }
  unsigned maskDwords();
  /// The bytes in which the offset of a scalar load is counted.
  unsigned scalarOffsetUnit();
  bool isSpillSlot(Reg slot) const;
  /// Whether the function turns on all lanes itself, as it does from `si-wqm` on.
  bool setsWholeWave();

private:
  const Listing &listing_;
  std::optional<unsigned> waveSize_;
  std::optional<unsigned> offsetUnit_;
  std::set<std::uint32_t> spillSlots_;
  std::optional<bool> setsWholeWave_;
};

/// Whether an operand is neither read nor written, as the tuple that a piece of a lowered copy or
/// spill names besides its own dword.
bool onlyMarksLiveness(const Instr &instr, const Operand &operand);

/// The immediates of an instruction that have this role, as one number; empty where it has none.
std::optional<std::uint32_t> settingOf(const Listing &listing, Row row, OperandRole role);

/// The dwords that a call with this mask leaves as they were; null where the trace does not say.
std::shared_ptr<const std::unordered_set<Reg>> preservedRegisters(const TargetTable &target,
                                                                  std::string_view mask);

} // namespace mirscope::isa
