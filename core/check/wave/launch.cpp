#include "check/wave/launch.h"

#include <array>

namespace mirscope::wave {
namespace {

enum class Lanes : std::uint8_t { All, Leading, Scattered };

struct Plan {
  Lanes lanes;
  unsigned groups;
  bool interleaved;
};

constexpr std::array plans{Plan{Lanes::All, 4, false}, Plan{Lanes::Leading, 4, true},
                           Plan{Lanes::All, 1, false}, Plan{Lanes::Scattered, 8, false},
                           Plan{Lanes::All, 2, false}, Plan{Lanes::Scattered, 1, false}};

} // namespace

Launch::Launch(unsigned seedNumber, unsigned lanes, bool wholeQuads,
               std::optional<unsigned> realGroups)
    : seed(seedNumber), waveSize(lanes), salt(mix(seedNumber, 0x5EED)), isReal(realGroups),
      exec(0) {
  Plan plan = plans.at(seed % plans.size());
  if (realGroups)
    plan.groups = seed % plans.size() == plans.size() - 1
                      ? 1
                      : std::min(*realGroups, wholeQuads ? waveSize / 4 : waveSize);
  groups.resize(plan.groups);
  for (unsigned lane = 0; lane < 64; ++lane) {
    const unsigned own = lane % waveSize;
    const unsigned unit = wholeQuads ? own / 4 : own;
    const unsigned units = wholeQuads ? waveSize / 4 : waveSize;
    const bool on =
        plan.lanes == Lanes::All ||
        (plan.lanes == Lanes::Leading ? unit < (units * 5 / 8) + (salt % 2)
                                      : unit == 1 || (unit > 1 && mix(salt, unit) % 3 != 0));
    exec |= LaneMask{on} << lane;
    groups[plan.interleaved ? unit % plan.groups : unit * plan.groups / units] |= LaneMask{1}
                                                                                  << lane;
  }
}

bool Launch::isUniform(unsigned seedNumber) {
  return plans.at(seedNumber % plans.size()).groups == 1;
}

Word Launch::concrete(Word word, unsigned lane) const {
  if (!word.has(mark::varies))
    return word;
  std::uint32_t group = 0;
  while (!hasLane(groups[group], lane))
    ++group;
  const auto half = [&](std::uint32_t bits, Marks varies) {
    return (word.has(varies) ? mix(bits, group) : bits) & 0xFFFFU;
  };
  const std::uint32_t bits = half(word.bits & 0xFFFFU, mark::variesLow) |
                             (half(word.bits >> 16U, mark::variesHigh) << 16U);
  return {bits & ~word.undefined, word.undefined, word.marks & ~mark::varies};
}

} // namespace mirscope::wave
