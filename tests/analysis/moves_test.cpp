#include "analysis/figures/metrics.h"
#include "analysis/recorded.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "support/text.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

Recorded recordFault(const std::string &name, std::optional<std::string> function = {}) {
  return Recorded({.input = fault(name), .function = std::move(function)});
}

unsigned linesOfAssemblyWith(const Recorded &recorded, std::string_view piece) {
  unsigned count = 0;
  for (const AssemblyLine &line : recorded.run().functions.at(0).passes.back()->details->assembly)
    for (std::size_t at = 0; (at = line.text.find(piece, at)) != std::string::npos; ++at)
      ++count;
  return count;
}

/// Each chain as `v2_lo16>v0_lo16>v0_lo16`.
std::vector<std::string> pathsOfChains(Recorded &recorded) {
  std::vector<std::string> paths;
  for (const CopyChain &chain : recorded.after().copies().chains) {
    paths.emplace_back();
    for (const ChainNode &node : chain.nodes)
      paths.back().append(paths.back().empty() ? "" : ">").append(placeName(node.place));
  }
  return paths;
}

TEST(Moves, OneThatIsIndexedOrNegatesIsNoCopy) {
  for (const char *name : {"indexed_move.mir", "negating_move.mir"})
    EXPECT_THAT(recordFault(name).after().copies().chains, testing::IsEmpty()) << name;
}

TEST(Moves, ThoseThatAreIssuedInPairsOrMoveAHalfCountAsTheAssemblyHasThem) {
  for (const auto &[name, function, mnemonic, moves] :
       {std::tuple("vopd_moves.ll", "h", "v_dual_mov_b32", 4U),
        std::tuple("true16_moves.ll", "h2", "v_mov_b16", 2U)}) {
    const Recorded recorded = recordFault(name, function);
    ASSERT_EQ(linesOfAssemblyWith(recorded, mnemonic), moves);
    EXPECT_EQ(findMetrics(recorded.run(), {}).passes.back()[Metric::Copies], moves) << name;
  }
}

TEST(Moves, EachHalfOfARegisterHasItsOwnChain) {
  Recorded recorded = recordFault("true16_moves.ll", "h2");
  EXPECT_THAT(pathsOfChains(recorded),
              testing::UnorderedElementsAre("v0_lo16>v0_lo16", "v0_hi16>v0_hi16"));
}

TEST(Moves, TheComputingHalfOfADualIssueInstructionEndsOneChainAndStartsAnother) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    $vgpr0 = V_NOT_B32_e32 $vgpr8, implicit $exec
    $vgpr9 = V_NOT_B32_e32 $vgpr8, implicit $exec
    $vgpr1 = COPY $vgpr9
    $vgpr4, $vgpr5 = V_DUAL_MOV_B32_e32_X_ADD_F32_e32_gfx11 $vgpr0, $vgpr1, $vgpr2, implicit $mode, implicit $exec
    $vgpr6 = COPY $vgpr5
    S_ENDPGM 0, implicit $vgpr4, implicit $vgpr6)",
                                     "gfx1100");
  EXPECT_THAT(pathsOfChains(recorded),
              testing::UnorderedElementsAre("v9>v1>v1", "v0>v4>v4", "v5>v6>v6"));
}

TEST(Moves, ABlockSpillMovesOnlyTheRegistersOfItsMask) {
  const Recorded recorded = recordFault("block_spill.ll");
  ASSERT_EQ(linesOfAssemblyWith(recorded, "transferring at most  v40 v42"), 2U);
  const Metrics metrics = findMetrics(recorded.run(), {});
  EXPECT_EQ(metrics.passes.back()[Metric::Spills], 2U);
  for (const PassMetrics &pass : metrics.passes)
    EXPECT_LE(pass[Metric::Spills].value_or(0), 2U);
}

} // namespace
} // namespace mirscope::test
