/// `llc` is the oracle both ways: what it emits is safe, and with a wait less it mostly is not.
#include "driver/run_lines.h"
#include "harness/real_code.h"
#include "load/load.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "wait_faults.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace mirscope::test {
namespace {

TEST(WaitsOfTheSuite, HaveTheirReasonsAndAreMissedWhenTheyGo) {
  WaitCampaign campaign;
  for (const std::filesystem::path &file : suiteFiles())
    for (unsigned line = 1; line <= readRunLines(readFile(file)).size(); ++line)
      try {
        campaign.tryOn(load({.input = file, .runLine = line, .verify = false}).run(), 4);
      } catch (const UserError &error) {
        fmt::print("left out: {}\n", error.what());
      }
  campaign.print("suite");
  EXPECT_GT(campaign.removed.all, 0U);
  EXPECT_GE(campaign.explained.percent(), 90);
  EXPECT_GE(campaign.forLoads.percent(), 90);
}

class WaitsOfRealCode : public testing::TestWithParam<const char *> {};

TEST_P(WaitsOfRealCode, BreakNoRuleAndAreMissedWhenTheyGo) {
  const Scratch scratch;
  std::vector<std::string> flags;
  for (const std::string_view flag : split(GetParam(), ' '))
    flags.push_back(fmt::format("{}{}", flags.empty() ? "-mcpu=" : "-mattr=", flag));
  WaitCampaign campaign;
  const auto tryOn = [&](const std::filesystem::path &input, std::size_t mostInFunction) {
    campaign.tryOn(load({.input = input, .flags = flags, .verify = false}).run(), mostInFunction);
  };
  for (const char *name : {"ocml.bc", "ockl.bc"})
    tryOn(deviceLibrary(scratch, name), 6);
  const bool hasMfma = isOneOf(GetParam(), {"gfx908", "gfx90a", "gfx942", "gfx950"});
  for (unsigned seed = 1; hasMfma && seed <= 3; ++seed)
    tryOn(generateKernel(scratch, 3000, seed), 400);
  campaign.print(GetParam());
  EXPECT_GT(campaign.forLoads.all, 100U);
  EXPECT_GE(campaign.forLoads.percent(), 90);
  EXPECT_EQ(campaign.afterMfma.all > 0, hasMfma);
  EXPECT_GE(campaign.afterMfma.percent(), 90);
}

INSTANTIATE_TEST_SUITE_P(Cpu, WaitsOfRealCode,
                         testing::Values("gfx900", "gfx908", "gfx90a", "gfx942", "gfx950",
                                         "gfx1010", "gfx1030", "gfx1100",
                                         "gfx1100 +wavefrontsize64", "gfx1200"));

} // namespace
} // namespace mirscope::test
