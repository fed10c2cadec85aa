/// A debugger for the simulated wave: both sides of a pass, instruction by instruction, with where
/// each lane of a register got its value.
///
///   moment 9    before: -            after: SI_SPILL_V32_SAVE %4, %stack.0      EXEC 0-19
///               writes slot 0        lanes 0-19    the result of V_MUL_U32 in bb.1
///                                    lanes 20-63   an undefined value
///
/// Values are symbolic stand-ins, not the GPU's arithmetic. An instruction that does nothing to
/// values, such as a wait, has no moment.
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

/// Lanes that got their value the same way.
struct LaneSource {
  LaneMask lanes = 0;
  /// Tells values apart: equal on both sides where the values are. Empty where undefined.
  std::optional<std::uint32_t> standIn;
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

class WaveReplay {
public:
  /// Throws `UserError` with the reason where the pass cannot be simulated.
  WaveReplay(const Run &run, const Position &position, unsigned seed);
  WaveReplay(WaveReplay &&other) noexcept;
  ~WaveReplay();

  unsigned waveSize() const;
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

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace mirscope
