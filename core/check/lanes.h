/// A debugger for the simulated wave: both sides of a pass, instruction by instruction, with where
/// each lane of a register got its value.
///
///   moment 9    before: -            after: SI_SPILL_V32_SAVE %4, %stack.0      EXEC 0-19
///               writes slot 0        lanes 0-19    0x2a, the result of V_MUL_U32 in bb.1
///                                    lanes 20-63   an undefined value
///
/// An instruction that does nothing to values, such as a wait, has no moment.
#pragma once

#include "check/finding.h"
#include "mir/listing.h"
#include "trace/trace.h"

#include <array>

namespace mirscope {

/// A position in `WaveReplay::moments`.
enum class MomentIndex : std::uint32_t {};

enum class PassSide : std::uint8_t { Before, After };

struct WaveMoment {
  struct Run {
    Row row{};
    LaneMask exec = 0;
  };
  /// By side; empty where only the other side runs an instruction here.
  std::array<std::optional<Run>, 2> runs;

  const std::optional<Run> &on(PassSide side) const { return runs.at(indexOf(side)); }
};

enum class NumberStyle : std::uint8_t { Hex, Integer, Float };

/// A dword in some lanes.
struct LaneNumber {
  enum class Quality : std::uint8_t {
    Real,
    /// It only tells values apart, and is not what the GPU would hold.
    StandIn,
    /// The GPU may hold another: floats, a race or poison leave a choice.
    Uncertain,
    /// An address in the frame, which the simulator chose.
    Placed
  };
  std::uint32_t bits = 0;
  std::uint32_t undefined = 0;
  Quality quality = Quality::Real;

  bool isUndefined() const { return undefined == ~0U; }
  /// `0x2a`, `0x????002a`, `-3`, `1.5`, `undefined`.
  std::string text(NumberStyle style) const;
  bool operator==(const LaneNumber &) const = default;
};

/// From `0x2a`, `-3`, `1.5`, `inf` or `nan`. Throws a `UserError` for what is no dword.
std::uint32_t parseDword(std::string_view text, NumberStyle style);

/// Lanes that got the same value the same way.
struct LaneSource {
  LaneMask lanes = 0;
  LaneNumber number;
  /// `the result of V_MUL_U32_e32 in bb.1`
  std::string origin;
  /// When it was put in this register; empty for what was there at the launch.
  std::optional<MomentIndex> written;
};

/// One dword at one moment.
struct LaneValues {
  enum class Role : std::uint8_t {
    /// As the instruction finds it.
    Read,
    /// As the instruction leaves it.
    Written,
    Watched
  };
  Role role = Role::Read;
  Reg reg;
  bool isVector = false;
  std::vector<LaneSource> sources;
  /// For a read after the pass, the lanes in which it differs from the same read before.
  LaneMask differing = 0;
};

/// Where a load or a store goes in some lanes.
struct LaneAccess {
  bool isStore = false;
  LaneMask lanes = 0;
  unsigned bytes = 0;
  /// `LDS at 0x40`
  std::string place;
};

/// A register or a dword of memory that the wave reads before it writes it.
struct WaveInput {
  std::string name;
  /// None for memory.
  Reg reg;
  std::uint64_t location = 0;
  bool isVector = false;
  std::uint32_t bits = 0;

  /// For a vector register, in these lanes only.
  void set(WaveChoice &wave, std::uint32_t value, LaneMask lanes) const;
};

class WaveReplay {
public:
  /// Throws `UserError` with the reason where the pass cannot be simulated.
  WaveReplay(const Run &run, const Position &position, const WaveChoice &wave);
  WaveReplay(WaveReplay &&other) noexcept;
  ~WaveReplay();

  unsigned waveSize() const;
  /// False where the pass was given no MIR that can run. Both sides are then its result.
  bool hasBefore() const;
  const Listing &listing(PassSide side) const;
  const std::vector<WaveMoment> &moments() const;
  /// The first moment after `from` that runs the instruction, going round at the end.
  std::optional<MomentIndex> find(InstrId instr, std::optional<MomentIndex> from = {}) const;
  /// Where the difference that this wave shows is caused, if it shows one.
  std::optional<MomentIndex> fault() const;
  /// `returns`, `stops at a branch on an undefined value`.
  std::string_view ending(PassSide side) const;

  /// What the instruction of that side reads and writes, and then `watched`.
  std::vector<LaneValues> inspect(MomentIndex moment, PassSide side,
                                  std::optional<Reg> watched) const;
  /// These two are empty on stand-ins, which have no memory.
  std::vector<LaneAccess> accesses(MomentIndex moment, PassSide side) const;
  /// The first few dozen, as that lane has them.
  std::vector<WaveInput> inputs(unsigned lane) const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace mirscope
