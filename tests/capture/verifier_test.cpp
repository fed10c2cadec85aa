/// Functions for which the recorder tries its quick way to a clean verdict.
#include "capture/recording.h"
#include "harness/programs.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>

namespace mirscope::test {
namespace {

/// A row of blocks with random extra edges, in which block N defines %N0, %N1 and %N2.
class RandomBlocks {
public:
  explicit RandomBlocks(unsigned seed) : random_(seed), predecessors_(count) {
    for (unsigned block = 0; block + 1 < count; ++block) {
      predecessors_[block + 1].insert(block);
      if (random_() % 3 == 0)
        predecessors_[1 + (random_() % (count - 1))].insert(block);
    }
  }

  /// `extra` goes at the end of block 9.
  Input function(std::string_view extra) {
    std::string body;
    for (unsigned block = 0; block < count; ++block) {
      body += fmt::format("bb.{0}:\n  %{1}:vgpr_32 = {2}\n", block, 10 * block, phi(block));
      body += fmt::format("  %{}:vgpr_32 = V_NOT_B32_e32 %{}, implicit $exec\n", (10 * block) + 1,
                          10 * block);
      body += fmt::format("  %{}:vgpr_32 = IMPLICIT_DEF\n", (10 * block) + 2);
      body += block == 9 ? extra : "";
      for (unsigned to = 0; to < count; ++to)
        if (to != block + 1 && predecessors_[to].contains(block))
          body += fmt::format("  S_CBRANCH_SCC1 %bb.{}, implicit undef $scc\n", to);
    }
    return mirFunction(body + "  S_ENDPGM 0");
  }

private:
  static constexpr unsigned count = 18;

  std::string phi(unsigned block) {
    std::vector<std::string> inputs;
    for (const unsigned from : predecessors_[block]) {
      const unsigned source = random_() % 2 == 0 ? 0 : 10 * from;
      inputs.push_back(fmt::format("%{}, %bb.{}", source + (random_() % 3), from));
    }
    return inputs.empty() ? "IMPLICIT_DEF" : fmt::format("PHI {}", fmt::join(inputs, ", "));
  }

  std::mt19937 random_;
  std::vector<std::set<unsigned>> predecessors_;
};

using Messages = std::multiset<std::string>;

Messages llcComplaints(const Input &input, const std::string &passes) {
  const std::string report = runLlc({"-mtriple=amdgcn", "-mcpu=gfx900", "-x", "mir", passes,
                                     "-verify-machineinstrs", "-o", "-"},
                                    input.content)
                                 .err;
  Messages messages;
  for (std::string_view line : split(report, '\n'))
    if (consume(line, "*** Bad machine code: "))
      messages.emplace(line.substr(0, line.rfind(" ***")));
  return messages;
}

Messages messagesOf(const PassRun &pass) {
  Messages messages;
  for (const Complaint &complaint : pass.details->complaints.value())
    messages.insert(complaint.message);
  return messages;
}

TEST(VerifierOfManyBlocks, ComplainsOfLiveVariablesJustWhereLlcDoes) {
  const std::string passes = "-run-pass=livevars,phi-node-elimination";
  constexpr unsigned seeds = 24;
  unsigned clean = 0;
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    const Input input = RandomBlocks(seed).function("");
    const Messages expected = llcComplaints(input, passes);
    const auto run = recordRun(input, {"-mcpu=gfx900", passes});
    EXPECT_EQ(messagesOf(passNamed(run, "phi-node-elimination")), expected) << seed;
    clean += expected.empty() ? 1 : 0;
  }
  EXPECT_GT(clean, 0U);
  EXPECT_LT(clean, seeds);
}

TEST(VerifierOfManyBlocks, StillFindsEachFaultOfLiveness) {
  const std::string pass = "-run-pass=dead-mi-elimination";
  for (const char *fault :
       {"  S_NOP 0, implicit killed %91\n  S_NOP 0, implicit %91\n",
        "  S_NOP 0, implicit killed %1\n  S_NOP 0, implicit %1\n", "  S_NOP 0, implicit %171\n",
        "  S_NOP 0, implicit %500\n  %500:vgpr_32 = IMPLICIT_DEF\n  S_NOP 0, implicit %500\n"}) {
    const Input input = RandomBlocks(1).function(fault);
    const auto run = recordRun(input, {"-mcpu=gfx900", pass});
    const Messages found = messagesOf(passNamed(run, "dead-mi-elimination"));
    const Messages ofInput = llcComplaints(input, pass);
    EXPECT_THAT(found, testing::Not(testing::IsEmpty())) << fault;
    EXPECT_THAT(found, testing::IsSubsetOf(ofInput)) << fault;
  }
}

TEST(VerifierOfManyBlocks, LeavesNoKillFlagBehind) {
  const std::vector<std::string> flags{"-mcpu=gfx900", "-run-pass=dead-mi-elimination,machine-cse"};
  const Input input = RandomBlocks(1).function("  S_NOP 0, implicit %91\n");
  const auto run = recordRun(input, flags);
  const std::string expected =
      runLlc({"-mtriple=amdgcn", flags[0], flags[1], "-x", "mir", "-o", "-"}, input.content).out;
  EXPECT_THAT(messagesOf(passNamed(run, "dead-mi-elimination")), testing::IsEmpty());
  expectBody(*run.functions.at(0).passes.back()->mir, bodiesIn(expected).at("f"));
}

TEST(VerifierAfterThePrologue, TakesJustTheCalleeSavedRegistersAsLive) {
  const std::string pass = "-run-pass=dead-mi-elimination";
  std::vector<std::size_t> counts;
  for (const char *reg : {"$vgpr40", "$vgpr3"}) {
    Input input =
        mirFunction(fmt::format("bb.0:\n  $vgpr9 = IMPLICIT_DEF\n  S_ENDPGM 0, implicit {}", reg));
    input.content.insert(input.content.find("body:"),
                         "frameInfo: {isCalleeSavedInfoValid: true}\n");
    const Messages expected = llcComplaints(input, pass);
    const auto run = recordRun(input, {"-mcpu=gfx900", pass});
    EXPECT_EQ(messagesOf(passNamed(run, "dead-mi-elimination")), expected) << reg;
    counts.push_back(expected.size());
  }
  EXPECT_THAT(counts, testing::ElementsAre(0, 1));
}

TEST(Verifier, ThatCrashesSaysSoEachTimeAndTheRunGoesOn) {
  Input input = mirFunction("bb.0:\n  %0:vgpr_32 = PHI %0\n  S_ENDPGM 0");
  EXPECT_GT(runLlc({"-mtriple=amdgcn", "-x", "mir", "-run-pass=none"}, input.content).status, 128);
  std::string second = input.content;
  input.content += second.replace(second.find("name: f"), 7, "name: g");
  const auto run = recordRun(input, {"-mcpu=gfx900", "-run-pass=none"});
  EXPECT_EQ(run.outcome.status, Outcome::Status::Done);
  ASSERT_EQ(run.functions.size(), 2U);
  for (const FunctionTrace &function : run.functions)
    EXPECT_THAT(messagesOf(*function.passes.front()),
                testing::Contains("The verifier crashed before it was done"));
}

} // namespace
} // namespace mirscope::test
