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
#include "isa/real/frame.h"

#include <array>
#include <unordered_set>

namespace mirscope::isa {

enum class Depth : std::uint8_t {
  /// How values move between registers and lanes. Arithmetic is a `Compute`, and a spill a move.
  Flow,
  /// Also what is computed, and at which addresses.
  Values
};

class Decoder {
public:
  /// Without `waveSize`, that of the subtarget or else the one that the code shows. `spillSlots`
  /// are taken for spill slots even where the snapshot does not say that they are.
  explicit Decoder(const Listing &listing, std::optional<unsigned> waveSize = {},
                   std::set<std::uint32_t> spillSlots = {}, Depth depth = Depth::Flow)
      : listing_(listing), depth_(depth), waveSize_(waveSize), spillSlots_(std::move(spillSlots)) {}

  /// Of a row that is no label. Valid until the next call on any decoder of this thread.
  const Decoded &decode(Row row);
  /// What the hardware does before the first instruction: it loads the preloaded kernel arguments.
  const Decoded &decodeLaunch();
  /// Where a wave begins. That is past the code that loads the preloaded arguments, where the trace
  /// does not say which those are.
  BlockIndex firstBlock() const;

  const Listing &listing() const { return listing_; }
  Depth depth() const { return depth_; }
  unsigned maskDwords();
  unsigned generation();
  const Frame &frame();
  /// With `Depth::Values`, where the object is that an operand names, if it names one of the frame.
  std::optional<std::uint32_t> addressOf(const Syntax &syntax, const Operand &operand);
  /// With `Depth::Values`, whether a register that has no bank yet holds a saved EXEC.
  bool holdsMask(Reg reg);
  /// The bytes in which the offset of a scalar load is counted.
  unsigned scalarOffsetUnit();
  bool isSpillSlot(Reg slot) const;
  /// Whether the function turns on all lanes itself, as it does from `si-wqm` on.
  bool setsWholeWave();

private:
  const Listing &listing_;
  Depth depth_;
  std::optional<unsigned> waveSize_;
  std::optional<unsigned> generation_;
  std::optional<Frame> frame_;
  std::optional<std::set<std::uint32_t>> genericMasks_;
  std::set<std::uint32_t> spillSlots_;
  std::optional<bool> setsWholeWave_;
};

/// Whether an operand is neither read nor written, as the tuple that a piece of a lowered copy or
/// spill names besides its own dword.
bool onlyMarksLiveness(const Instr &instr, const Operand &operand);

/// Where the hardware, or a caller, leaves a value such as `workItemIDX`.
struct LaunchValue {
  Reg reg;
  /// The bits of it that hold the value.
  std::uint32_t mask = ~0U;
};
std::optional<LaunchValue> findLaunchValue(const Listing &listing, std::string_view name);
/// Where the hardware leaves the id of the work-group along each axis, from gfx12 on.
std::array<LaunchValue, 3> architectedGroupIds();

bool hasFastMath(const Syntax &syntax);
bool maySetRounding(const Instr &instr);

/// The immediates of an instruction that have this role, as one number; empty where it has none.
std::optional<std::uint32_t> settingOf(const Listing &listing, Row row, OperandRole role);

/// The dwords that a call with this mask leaves as they were; null where the trace does not say.
std::shared_ptr<const std::unordered_set<Reg>> preservedRegisters(const TargetTable &target,
                                                                  std::string_view mask);

} // namespace mirscope::isa
