/// How a seed starts a wave: which lanes are on, and which of them hold equal inputs.
///
///   seed 0   ################   aaaaabbbcccccddd
///   seed 1   ###########.....   abcdabcdabcdabcd
///   seed 2   ################   aaaaaaaaaaaaaaaa
///
/// Lanes of one group take the same branches. Stand-ins have at most eight groups.
#pragma once

#include "check/wave/value.h"

namespace mirscope::wave {

struct Launch {
  /// With `wholeQuads`, the mask and the groups never split four neighbouring lanes.
  /// `realGroups` is for a wave of real values, of which some seeds still have only one group.
  Launch(unsigned seedNumber, unsigned lanes, bool wholeQuads,
         std::optional<unsigned> realGroups = {});

  /// Whether every lane of that seed holds the same inputs.
  static bool isUniform(unsigned seedNumber);

  /// The number that `word` stands for in one lane.
  Word concrete(Word word, unsigned lane) const;
  /// The marks of a value that may differ from lane to lane.
  Marks varying() const { return groups.size() > 1 && !isReal ? mark::varies : 0; }
  /// A mask from its dwords; the second is ignored in a wave of 32.
  LaneMask mask(std::uint32_t low, std::uint32_t high) const {
    return low | (LaneMask{waveSize == 32 ? low : high} << 32U);
  }
  /// One lane, in both copies of a wave of 32.
  LaneMask only(unsigned lane) const {
    const LaneMask bit = LaneMask{1} << (lane % waveSize);
    return mask(bit, bit >> 32U);
  }
  /// Without the second copy of a wave of 32.
  LaneMask real(LaneMask lanes) const { return waveSize == 32 ? lanes & allBits : lanes; }

  unsigned seed;
  unsigned waveSize;
  /// Goes into every hash.
  std::uint32_t salt;
  bool isReal;
  LaneMask exec = allLanes;
  std::vector<LaneMask> groups;
};

} // namespace mirscope::wave
