#include "analysis/figures/metrics.h"
#include "analysis/figures/peak.h"
#include "analysis/recordings.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

TEST(Metrics, MarkMachineSinkAsTheBiggestJump) {
  const auto &run = sinkPressure();
  const Metrics metrics = findMetrics(run, {});
  const std::optional<Jump> jump = metrics.biggestJump();
  ASSERT_TRUE(jump);
  EXPECT_EQ(jump->pass, passNamed(run, "machine-sink"));
  EXPECT_EQ(jump->describe(), "peak VGPRs 10 -> 97");
  EXPECT_EQ(metrics.biggestJump(Metric::Spills)->pass, passNamed(run, "greedy,2"));
  EXPECT_EQ(metrics.passes.back()[Metric::Waves], 4U);
  EXPECT_FALSE(metrics.passes.front()[Metric::Vgprs]);
}

TEST(Metrics, CountTheCrossingsInTheLoopFromTheAllocatorOn) {
  const auto &run = mfmaSplit();
  const Metrics metrics = findMetrics(run, {});
  EXPECT_EQ(metrics.passes.back()[Metric::LoopCrossings], 32U);
  EXPECT_EQ(metrics.biggestJump(Metric::LoopCrossings)->pass, passNamed(run, "greedy,2"));
}

TEST(Metrics, LeavePressureUnknownUntilGenericRegistersHaveBanks) {
  const auto run =
      recordText("k.ll", "define i32 @f(i32 %a) {\n %b = mul i32 %a, %a\n ret i32 %b\n}",
                 {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-global-isel"});
  const Metrics metrics = findMetrics(run, {});
  const PassMetrics &generic = metrics.passes[indexOf(passNamed(run, "irtranslator"))];
  EXPECT_FALSE(generic[Metric::Vgprs] || generic[Metric::Waves]);
  EXPECT_EQ(metrics.passes.back()[Metric::Vgprs], 1U);
}

TEST(Peak, IsExplainedByTheLoadsThatMachineSinkLengthened) {
  const auto &run = sinkPressure();
  const PassIndex sink = passNamed(run, "machine-sink");
  for (const PassIndex pass : {sink, passNamed(run, "register-coalescer")}) {
    const PassView view(run, {}, pass);
    const Peak peak = explainPeak(run, {}, pass, view, Bank::Vgpr).value();
    EXPECT_EQ(peak.describe(),
              "97 VGPRs are live, 33 over the limit of 64, set by amdgpu-waves-per-eu");
    const LiveGroup &loads = peak.groups.at(0);
    EXPECT_THAT(loads.opcode, testing::StartsWith("DS_READ"));
    EXPECT_EQ(loads.defs, 24U);
    EXPECT_EQ(loads.dwords, 96U);
    EXPECT_EQ(loads.lengthenedBy, sink);
    // The allocator will spill rather than pass the limit, and the assembly has 4 waves.
    EXPECT_EQ(peak.occupancy->waves, 4U);
  }
}

TEST(Peak, AccountsForEveryDwordAtEveryStage) {
  for (const auto *run : {&sinkPressure(), &mfmaSplit()})
    for (const char *name : {"amdgpu-isel", "twoaddressinstruction", "greedy,2", "postrapseudos"}) {
      const PassView view(*run, {}, passNamed(*run, name));
      for (const Bank bank : pressureBanks) {
        unsigned dwords = 0;
        // No earlier pass is needed for the sum.
        const Peak peak = explainPeak(*run, {}, {}, view, bank).value_or(Peak{});
        for (const LiveGroup &group : peak.groups)
          dwords += group.dwords;
        EXPECT_EQ(dwords, view.pressure().load[bank]) << name << ' ' << bankName(bank);
      }
    }
}

} // namespace
} // namespace mirscope::test
