#include "check/wave/value.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

namespace mirscope::test {
namespace {

/// The expected words are kept lane by lane, apart from the store.
TEST(ValueStore, CollectingKeepsWhatIsLiveAndWhatIsOlder) {
  struct Held {
    wave::Value value{wave::Word::exact(0)};
    std::array<std::uint32_t, 64> lanes{};
  };
  wave::ValueStore store;
  std::mt19937_64 random(7);
  const auto overwrite = [&](Held &held) {
    const LaneMask lanes = random();
    const std::uint32_t bits = random() % 5;
    held.value = store.blend(held.value, {wave::Word::exact(bits)}, lanes);
    for (unsigned lane = 0; lane < 64; ++lane)
      held.lanes.at(lane) = wave::hasLane(lanes, lane) ? bits : held.lanes.at(lane);
  };
  const auto expectIntact = [&](const Held &held) {
    for (unsigned lane = 0; lane < 64; ++lane)
      ASSERT_EQ(store.at(held.value, lane).bits, held.lanes.at(lane));
  };
  Held old;
  overwrite(old);
  overwrite(old);
  const std::size_t older = store.size();
  std::array<Held, 8> live{old};
  for (unsigned round = 0; round < 20; ++round) {
    for (unsigned write = 0; write < 100; ++write)
      overwrite(live.at(1 + (random() % 6)));
    live[7] = live[6];
    store.collect(older, [&](auto keep) {
      for (Held &held : live)
        keep(held.value);
    });
    expectIntact(old);
    std::ranges::for_each(live, expectIntact);
    EXPECT_EQ(live[7].value.firstPiece, live[6].value.firstPiece);
    EXPECT_LE(store.size(), older + (6 * std::size_t{5}));
  }
}

} // namespace
} // namespace mirscope::test
