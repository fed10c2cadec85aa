#include "harness/files.h"
#include "harness/programs.h"
#include "support/text.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace mirscope::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string &kernel() {
  static const std::string path = sample("divergent_spill.ll");
  return path;
}

json showJson(const std::string &input, const std::string &view, const std::string &pass) {
  const ProgramResult result =
      runMirscope({"show", input, "--view", view, "--pass", pass, "--json"});
  EXPECT_EQ(result.status, 0) << result.err;
  return json::parse(result.out);
}

ProgramResult llcOnKernel(const std::string &flag) {
  return runLlc({"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", flag, kernel(), "-o", "-"});
}

TEST(Show, EveryViewPrintsTheSameFromASourceAndFromItsTrace) {
  const Scratch scratch;
  const std::string trace = scratch / "a trace é.mirtrace";
  ASSERT_EQ(runMirscope({"record", kernel(), "-o", trace}).status, 0);
  for (const char *view : {"passes", "mir", "diff", "steps", "intervals", "pressure", "exec",
                           "copies", "inserted", "history", "metrics", "peak", "cfg"}) {
    const ProgramResult text = runMirscope({"show", trace, "--view", view, "--pass", "greedy,2"});
    EXPECT_EQ(text.status, 0) << view << text.err;
    EXPECT_GT(split(text.out, '\n').size(), 2U) << view;
    EXPECT_EQ(showJson(trace, view, "greedy,2"), showJson(kernel(), view, "greedy,2")) << view;
  }
}

TEST(Show, TheMachinePassesThatChangedAreThoseThatLlcReports) {
  std::vector<std::string> expected;
  const std::string log = llcOnKernel("-print-changed=quiet").err;
  for (const std::string_view line : split(log, '\n'))
    if (line.starts_with("*** IR Dump After")) {
      const std::string_view name = line.substr(line.rfind('(') + 1);
      expected.emplace_back(name.substr(0, name.find(')')));
    }
  std::vector<std::string> changed;
  for (const json &pass : showJson(kernel(), "passes", "input")) {
    EXPECT_EQ(pass.at("function"), "divergent_spill");
    EXPECT_TRUE(pass.at("instance").is_number());
    if (pass.at("changed") == true && pass.at("kind") == "machine")
      changed.push_back(pass.at("pass"));
  }
  // llc also reports the passes that only number the instructions or change a property.
  EXPECT_THAT(changed, testing::IsSubsetOf(expected));
  EXPECT_THAT(changed, testing::IsSupersetOf({"amdgpu-isel", "phi-node-elimination", "greedy"}));
}

TEST(Show, InsertedNamesTheSpillAndTheFunctionBehindIt) {
  const json inserted = showJson(kernel(), "inserted", "greedy,2");
  const auto spill =
      std::ranges::find(inserted, json("spill"), [](auto &it) { return it.at("kind"); });
  ASSERT_NE(spill, inserted.end());
  EXPECT_EQ(spill->at("pass"), "greedy");
  EXPECT_THAT(llcOnKernel("-stop-after=greedy,2").out,
              HasSubstr(spill->at("text").get<std::string>()));
  EXPECT_THAT(spill->at("inserted_by").dump(), HasSubstr("storeRegToStackSlot"));
}

TEST(Show, PressureGivesThePeakOfEachBank) {
  EXPECT_EQ(
      showJson(sample("sink_pressure.real.ll"), "pressure", "machine-sink").at("peak").at("vgpr"),
      97);
  EXPECT_EQ(showJson(kernel(), "pressure", "prologepilog").at("peak").at("agpr"), 8);
}

TEST(Show, AMistypedCommandGetsTheNearest) {
  const ProgramResult result = runMirscope({"shwo", kernel(), "--view", "diff"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("try mirscope show"));
}

TEST(Show, ASlipExitsWith2AndSaysWhatToTry) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> slips{
      {{"--view", "nope"}, "intervals"},
      {{"--view", "diff", "--pass", "gredy"}, "try 'greedy,0'"},
      {{"--view", "diff", "--function", "divergent_spil"}, "divergent_spill"},
      {{"--view", "exec", "--pass", "input"}, "no MIR yet"},
      {{"--view", "mir", "--step", "9999"}, "--view steps"},
      {{"--view", "mir", "-mcpu=gfx908"}, "after --"}};
  for (auto [arguments, advice] : slips) {
    arguments.insert(arguments.begin(), {"show", kernel()});
    const ProgramResult result = runMirscope(arguments);
    EXPECT_EQ(result.status, 2) << advice;
    EXPECT_THAT(result.err, HasSubstr(advice));
  }
}

} // namespace
} // namespace mirscope::test
