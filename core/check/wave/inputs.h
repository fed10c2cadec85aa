/// What a wave of real values finds in its registers and in memory.
///
/// MIR does not say which inputs are floats, pointers or counts. So each seed has a flavour, such
/// as small integers or pairs of halves, from among those that suit the function's arithmetic.
#pragma once

#include "check/wave/launch.h"
#include "check/wave/program.h"

#include <unordered_map>

namespace mirscope::wave {

/// Inputs that someone chose. The rest are drawn.
struct ChosenInputs {
  /// Of two for one lane, the later counts.
  std::vector<LaneInput> registers;
  /// Aligned dwords, by `Location::key`.
  std::unordered_map<std::uint64_t, std::uint32_t> memory;
  /// By `mark::origin`: what an input holds in about half of its lanes.
  std::unordered_map<Marks, std::uint32_t> hints;
  /// Pointers are known to meet only where they may.
  bool areValid = false;
  /// Every lane gets the inputs of this one.
  std::optional<unsigned> onlyLane;
};

/// What the draws go by. The same for both sides of a pass.
struct Palette {
  enum class Flavour : std::uint8_t { Small, Special, Noise, Halves, Singles, Doubles, Mixed };

  Palette(const Program &first, const Program &second);

  std::vector<std::uint64_t> constants;
  std::vector<Flavour> flavours;
};

class Inputs {
public:
  Inputs(const Launch &launch, const Palette &palette, ChosenInputs chosen);

  /// Of a cell that starts `Seeded`.
  Value of(const Cell &cell, ValueStore &store) const;
  /// The dword at an aligned location, before any store.
  Word at(Location location) const;
  bool hasChosen(Location location) const { return chosen_.memory.contains(location.key()); }
  bool areValid() const { return chosen_.areValid; }

private:
  /// `pair` tells apart the aligned pairs of dwords, which may be one number.
  std::uint32_t draw(std::uint32_t pair, bool isHigh, bool isArgument) const;

  const Launch &launch_;
  const Palette &palette_;
  ChosenInputs chosen_;
  Palette::Flavour flavour_;
  bool isTame_;
};

} // namespace mirscope::wave
