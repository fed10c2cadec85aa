#include "align/align.h"
#include "align/sequence.h"
#include "import/body.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace mirscope {
namespace {

using testing::ElementsAre;

SnapshotRef snapshotOf(const std::string &text) {
  Vocabulary vocabulary;
  return Aligner(Numbering::Kept).follow(readBody(text, {}, vocabulary).blocks, {});
}

/// For each instruction of `second`, its place in `first`, or -1.
std::vector<int> origins(const std::string &first, const std::string &second) {
  const SnapshotRef before = snapshotOf(first);
  const SnapshotRef after = alignTo(before, *snapshotOf(second));
  const std::size_t count = before->instrCount();
  std::vector<int> places;
  for (const BlockRef &block : after->blocks)
    for (const Instr *instr : block->instrs)
      places.push_back(indexOf(instr->id()) < count ? static_cast<int>(instr->id()) : -1);
  return places;
}

TEST(Align, GivesTheSamePointerWhereNothingDiffers) {
  const SnapshotRef first = snapshotOf("bb.0:\n S_NOP 0\n S_NOP 0\n S_ENDPGM 0\n");
  EXPECT_EQ(alignTo(first, *snapshotOf("bb.0:\n S_NOP 0\n S_NOP 0\n S_ENDPGM 0\n")), first);
}

TEST(Align, FollowsRegisterRewritingAndKnowsWhichCopyWent) {
  EXPECT_THAT(origins(R"(%0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
                         %1:vgpr_32 = V_MOV_B32_e32 2, implicit $exec
                         %2:vgpr_32 = COPY %0
                         %3:vgpr_32 = COPY %1
                         %4:vgpr_32 = V_ADD_U32_e32 %2, %3, implicit $exec)",
                      R"($vgpr0 = V_MOV_B32_e32 1, implicit $exec
                         $vgpr1 = V_MOV_B32_e32 2, implicit $exec
                         $vgpr5 = COPY killed $vgpr1
                         $vgpr0 = V_ADD_U32_e32 $vgpr0, $vgpr5, implicit $exec)"),
              ElementsAre(0, 1, 3, 4));
}

TEST(Align, ACopyThatReplacesAnUnrelatedCopyIsNew) {
  EXPECT_THAT(origins("%1:vgpr_32 = COPY %0\nS_ENDPGM 0", "%7:sreg_32 = COPY %6\nS_ENDPGM 0")[1],
              1);
  Vocabulary vocabulary;
  Aligner aligner(Numbering::Kept, snapshotOf("%1:vgpr_32 = COPY %0"));
  const SnapshotRef after =
      aligner.follow(readBody("%7:sreg_32 = COPY %6", {}, vocabulary).blocks, {});
  EXPECT_EQ(indexOf(after->blocks[0]->instrs[0]->id()), 1U);
}

TEST(Align, BlocksKeepTheirIdsWhenTheyAreRenumberedAndMoved) {
  const SnapshotRef first = snapshotOf(
      "bb.0:\nsuccessors: %bb.1\nS_NOP 0\nbb.1:\nsuccessors: %bb.2\nS_NOP 1\nbb.2:\nS_NOP 2\n");
  const SnapshotRef second = alignTo(
      first, *snapshotOf("bb.0:\nsuccessors: %bb.2\nS_NOP 0\nbb.1:\nS_NOP 2\nbb.2:\nS_NOP 1\n"));
  EXPECT_EQ(second->blocks[1]->header.id, first->blocks[2]->header.id);
  EXPECT_EQ(second->blocks[2]->header.id, first->blocks[1]->header.id);
  EXPECT_EQ(second->blocks[0]->header.successors, first->blocks[0]->header.successors);
}

TEST(Align, SinkingAllOfABlockMovesItsInstructionsAndNotTheBlock) {
  const SnapshotRef first = snapshotOf("bb.0:\nbb.1:\nS_NOP 1\nS_NOP 2\nbb.2:\n");
  const SnapshotRef second = alignTo(first, *snapshotOf("bb.0:\nbb.1:\nbb.2:\nS_NOP 1\nS_NOP 2\n"));
  EXPECT_EQ(second->blocks[2]->header.id, first->blocks[2]->header.id);
  EXPECT_EQ(second->blocks[2]->instrs, first->blocks[1]->instrs);
}

/// Chains that differ only in their first constant, interleaved and numbered at random. `places`
/// gets, for each line, which link of which chain it is.
std::string shuffledChains(unsigned chains, unsigned links, std::mt19937 &random,
                           std::vector<unsigned> &places) {
  std::vector<unsigned> names(chains * links);
  std::iota(names.begin(), names.end(), 0U);
  std::ranges::shuffle(names, random);
  std::vector<unsigned> turns(names.size());
  std::ranges::transform(names, turns.begin(), [&](unsigned name) { return name % chains; });
  std::vector<unsigned> done(chains);
  std::string text;
  for (const unsigned chain : turns) {
    const unsigned place = (chain * links) + done[chain];
    text += done[chain]++ == 0
                ? fmt::format("%{}:vgpr_32 = V_MOV_B32_e32 {}\n", names[place], chain)
                : fmt::format("%{}:vgpr_32 = V_NOT_B32_e32 %{}\n", names[place], names[place - 1]);
    places.push_back(place);
  }
  return text;
}

TEST(Align, SeesThroughReschedulingAndRenumberingAtOnce) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    std::mt19937 random(seed);
    std::vector<unsigned> first;
    std::vector<unsigned> second;
    const std::string a = shuffledChains(seed * 3, 12, random, first);
    const std::string b = shuffledChains(seed * 3, 12, random, second);
    std::vector<unsigned> found;
    for (const int origin : origins(a, b))
      found.push_back(origin < 0 ? ~0U : first[origin]);
    ASSERT_EQ(found, second) << "seed " << seed;
  }
}

TEST(MatchSequences, KeepsNearlyAllOfALongListWithFewKeysAndFewEdits) {
  for (const unsigned alphabet : {2U, 5U, 300U, 1000000U}) {
    std::mt19937 random(alphabet);
    std::vector<MatchKey> a;
    std::vector<MatchKey> b;
    std::size_t common = 0;
    for (unsigned i = 0; i < 5000; ++i) {
      const MatchKey key = random() % alphabet;
      const unsigned fate = random() % 100;
      if (fate != 0)
        a.push_back(key);
      if (fate != 1)
        b.push_back(key);
      common += fate > 1 ? 1 : 0;
    }
    const std::vector<IndexPair> pairs = matchSequences(a, b);
    EXPECT_GE(pairs.size(), common * 95 / 100) << alphabet;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      ASSERT_EQ(a.at(pairs[i].first), b.at(pairs[i].second));
      ASSERT_TRUE(i == 0 ||
                  (pairs[i - 1].first < pairs[i].first && pairs[i - 1].second < pairs[i].second));
    }
  }
}

} // namespace
} // namespace mirscope
