#include "passes/passes.h"

#include "harness/programs.h"
#include "support/text.h"

#include <gtest/gtest.h>

#include <set>

namespace mirscope::test {
namespace {

/// What `llc` prints of its pipeline: the arguments in one line, or the titles one a line.
std::string pipelineOf(const std::string &form, unsigned release = 22) {
  return runLlc({"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-debug-pass=" + form, "-o", "-"},
                "", release)
      .err;
}

TEST(PassTable, HasThePassesOfLlcInTheOrderOfTheirFirstRuns) {
  const std::string arguments = pipelineOf("Arguments");
  std::set<std::size_t> seen;
  for (std::string_view word : split(trim(arguments), ' '))
    if (const auto position = consume(word, "-") ? pipelinePosition(word) : std::nullopt;
        position && seen.insert(*position).second) {
      EXPECT_EQ(*position, *seen.rbegin()) << word;
    }
  EXPECT_GT(seen.size(), 70U);
}

TEST(PassTable, KnowsTheTitleOfEachMachinePassOfEachRelease) {
  for (const unsigned release : {15, 16, 19, 22}) {
    const std::string structure = pipelineOf("Structure", release);
    const std::size_t first = structure.find("SI Fix SGPR copies");
    const std::size_t last = structure.find("Branch relaxation pass");
    ASSERT_LT(first, last) << release;
    for (const std::string_view line :
         split(std::string_view(structure).substr(first, last - first), '\n'))
      EXPECT_TRUE(trim(line).empty() || findKnownPass(trim(line)) != nullptr) << release << line;
  }
}

TEST(PassTable, GivesEachSpellingToOnePass) {
  for (const KnownPass &pass : passTable()) {
    EXPECT_EQ(findKnownPass(pass.name), &pass) << pass.name;
    for (const std::string_view alias : split(pass.aliases, ' '))
      EXPECT_EQ(findKnownPass(alias), &pass) << alias;
  }
  EXPECT_EQ(findKnownPass(""), nullptr);
}

} // namespace
} // namespace mirscope::test
