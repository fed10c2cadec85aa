#include "harness/files.h"
#include "harness/programs.h"
#include "support/text.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace mirscope::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string sinkFile = sample("sink_pressure.real.ll");
const std::string mfmaFile = sample("mfma_split.real.ll");

json jsonOf(std::vector<std::string> arguments, int status = 0) {
  arguments.insert(arguments.begin() + 1, "--json");
  const ProgramResult result = runMirscope(std::move(arguments));
  EXPECT_EQ(result.status, status) << result.err;
  return json::parse(result.out);
}

std::string mirOf(const std::string &body) {
  return "# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=si-shrink-instructions %s\n---\nname: "
         "f\n"
         "tracksRegLiveness: true\nbody: |\n" +
         body + "...\n";
}

TEST(Show, MetricsAndPeakAnswerWhyItSpills) {
  EXPECT_EQ(jsonOf({"show", sinkFile, "--view", "metrics"})["biggest_jump"],
            json::parse(R"({"metric": "vgpr", "pass": "machine-sink", "instance": 0, "from": 10,
                            "to": 97})"));
  json peak = jsonOf({"show", sinkFile, "--view", "peak", "--pass", "machine-sink"});
  EXPECT_EQ(peak["limit"], 64);
  EXPECT_EQ(peak["groups"][0]["instructions"], 24);
  EXPECT_EQ(peak["groups"][0]["lengthened_by"], "machine-sink");
}

TEST(Show, HistoryTakesAPieceOfTheAssemblyOrChoosesAndSaysSo) {
  json named = jsonOf({"show", mfmaFile, "--view", "history", "--instruction", "v_accvgpr_read"});
  EXPECT_EQ(named["born"]["label"], "greedy,2");
  EXPECT_THAT(named["chosen_because"].get<std::string>(), HasSubstr("deepest loop"));
  const std::string chosen = runMirscope({"show", mfmaFile, "--view", "history"}).out;
  EXPECT_THAT(chosen, HasSubstr("No --instruction was given"));
  EXPECT_THAT(chosen, HasSubstr("Born in greedy,2"));
}

TEST(Show, HistoryRefusesAnInstructionThatIsNotThere) {
  for (const char *name : {"V_NO_SUCH", "99999999"}) {
    const ProgramResult result =
        runMirscope({"show", sinkFile, "--view", "history", "--instruction", name});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(name));
  }
}

TEST(Show, CfgListsBlocksAndEdges) {
  json cfg = jsonOf({"show", sinkFile, "--view", "cfg", "--pass", "machine-sink"});
  EXPECT_EQ(cfg["blocks"].size(), 3U);
  EXPECT_EQ(cfg["edges"].size(), 3U);
  EXPECT_EQ(cfg["blocks"][1]["exec_kind"], "if");
}

TEST(Compare, NamesTheIrPassThatSplitsTheAccumulators) {
  json result =
      jsonOf({"compare", mfmaFile, "--flags-b=-amdgpu-codegenprepare-break-large-phis=0"}, 1);
  EXPECT_EQ(result["functions"][0]["parts_at"]["pass"], "amdgpu-codegenprepare");
  EXPECT_EQ(result["functions"][0]["diff"]["form"], "IR");
}

TEST(Compare, NamesThePassThatOneOfTwoTracesLacks) {
  const Scratch scratch;
  const std::string a = scratch / "a.mirtrace";
  const std::string b = scratch / "b.mirtrace";
  runMirscope({"record", sinkFile, "-o", a});
  runMirscope({"record", sinkFile, "-o", b, "--", "-mcpu=gfx900", "-disable-machine-sink"});
  const ProgramResult result = runMirscope({"compare", a, b});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("They part at machine-sink, which only A has."));
  EXPECT_THAT(result.out, testing::ContainsRegex("[1-9][0-9]* -> 0 bytes of scratch"));
  EXPECT_EQ(runMirscope({"compare", a, sinkFile}).status, 0);
  EXPECT_EQ(runMirscope({"compare", a, b, "--flags-a", "-disable-machine-sink"}).status, 0);
  EXPECT_EQ(runMirscope({"compare", a, b, "--pass", "amdgpu-isel"}).status, 0);
}

TEST(Compare, IgnoresTheNumbersOfRegistersAndBlocks) {
  const Scratch scratch;
  const std::string a = scratch.write("a.mir", mirOf(R"(  bb.0:
    %0:sreg_32 = S_MOV_B32 1
    %1:sreg_32 = S_MOV_B32 2
  bb.1:
    S_ENDPGM 0, implicit %0, implicit %1
)"));
  const std::string renumbered = scratch.write("b.mir", mirOf(R"(  bb.7:
    %9:sreg_32 = S_MOV_B32 1
    %4:sreg_32 = S_MOV_B32 2
  bb.3:
    S_ENDPGM 0, implicit %9, implicit %4
)"));
  const std::string swapped = scratch.write("c.mir", mirOf(R"(  bb.0:
    %9:sreg_32 = S_MOV_B32 1
    %4:sreg_32 = S_MOV_B32 2
  bb.1:
    S_ENDPGM 0, implicit %4, implicit %9
)"));
  EXPECT_EQ(jsonOf({"compare", a, renumbered})["differs"], false);
  json lines = jsonOf({"compare", a, swapped}, 1)["functions"][0]["diff"]["lines"];
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_THAT(lines[0]["a"].get<std::string>(), HasSubstr("S_ENDPGM"));
}

TEST(Compare, TakesTwoPassesOfOneRun) {
  json result =
      jsonOf({"compare", sinkFile, "--pass-a", "machine-cse", "--pass-b", "machine-sink"}, 1);
  EXPECT_EQ(result["diff"]["pairing"], "captured");
  EXPECT_GE(std::ranges::count_if(result["diff"]["lines"],
                                  [](const json &line) { return line["change"] == "moved-here"; }),
            96);
}

TEST(Compare, FindsAnotherProcessorFirstInTheCodeThatItChanges) {
  json result = jsonOf({"compare", sinkFile, "--flags-b=-mcpu=gfx1100"}, 1);
  EXPECT_NE(result["functions"][0]["parts_at"]["pass"], "input");
}

TEST(Compare, TheLinkedLlvmEqualsItsOwnLlcWhateverALogSpellsOtherwise) {
  const std::string code = R"(
@shared = internal addrspace(3) global i32 poison
define internal void @unused() alwaysinline { ret void }
define void @note(i32 %x) {
  store volatile i32 %x, ptr addrspace(3) @shared
  ret void
}
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n, <4 x i16> %v) {
  %big = icmp ugt i32 %n, 9
  br i1 %big, label %then, label %done
then:
  %slot = alloca [4 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %slot, i32 %n
  store volatile i32 %n, ptr addrspace(5) %at
  store <4 x i16> %v, ptr addrspace(1) %out
  br label %done
done:
  ret void
})";
  const Scratch scratch;
  const std::string plain = scratch.write("plain.ll", code);
  const std::string withVariables =
      scratch.write("debug.ll", runProgram({"opt-22", "-S", "-passes=debugify", plain}).out);
  for (const auto &[file, flag] : {std::pair(withVariables, "-O2"),
                                   {plain, "-O0"},
                                   {plain, "-amdgpu-enable-lower-module-lds=false"}}) {
    const ProgramResult result = runMirscope({"compare", file, file, "--llc-b", "llc-22", "--",
                                              "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", flag});
    EXPECT_EQ(result.status, 0) << flag << result.out << result.err;
    EXPECT_THAT(result.out, HasSubstr("k: They agree"));
  }
}

/// The variable takes the first number, `@1` is inlined away, and `@3` is emitted before `@2`.
constexpr std::string_view namelessFunctions = R"(
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -o - %s
@0 = internal addrspace(1) global i32 0
define internal i32 @1(i32 %a) alwaysinline { ret i32 %a }
define i32 @2(i32 %a) {
  %b = call i32 @1(i32 %a)
  %c = call i32 @3(i32 %b)
  store i32 %c, ptr addrspace(1) @0
  ret i32 %c
}
define i32 @3(i32 %a) noinline { ret i32 %a }
)";

TEST(Show, AFunctionWithoutANameHasItsNumberInTheInputAndItsOwnFigures) {
  const Scratch scratch;
  const std::string file = scratch.write("k.ll", namelessFunctions);
  const auto sizesIn = [](const std::string &input) {
    std::map<std::string, json> sizes;
    for (const json &function : jsonOf({"show", input, "--view", "functions"}))
      sizes[function["function"]] = function["code_size"];
    return sizes;
  };
  const auto named = sizesIn(scratch.write(
      "named.ll", replaceAll(replaceAll(replaceAll(namelessFunctions, "@1", "@one"), "@2", "@two"),
                             "@3", "@three")));
  ASSERT_NE(named.at("two"), named.at("three"));
  EXPECT_THAT(sizesIn(file), testing::ElementsAre(std::pair("2", named.at("two")),
                                                  std::pair("3", named.at("three"))));
}

TEST(Compare, PairsFunctionsWithoutANameWithThoseOfALog) {
  const Scratch scratch;
  const std::string file = scratch.write("k.ll", namelessFunctions);
  const json same = jsonOf({"compare", file, file, "--llc-b", "llc-22"});
  EXPECT_EQ(same["functions"].size(), 2U) << same;
  const json other = jsonOf({"compare", file, "--llc-b", "llc-22", "--flags-b=-O0"}, 1);
  EXPECT_EQ(other["functions"][0]["function"], "2");
  EXPECT_TRUE(other["functions"][0]["parts_at"].is_object());
  const ProgramResult byNumber =
      runMirscope({"show", file, "--view", "passes", "--llc", "llc-22", "--function", "2"});
  EXPECT_EQ(byNumber.status, 2);
  EXPECT_THAT(byNumber.err, HasSubstr("no function is named '2'; try one of unnamed"));
}

TEST(Compare, SaysWhatIsMissingOrCannotBeCompared) {
  const ProgramResult alone = runMirscope({"compare", sinkFile});
  EXPECT_EQ(alone.status, 2);
  EXPECT_THAT(alone.err, HasSubstr("--flags-b"));
  const ProgramResult mixed =
      runMirscope({"compare", sinkFile, "--pass-a", "input", "--pass-b", "machine-sink"});
  EXPECT_EQ(mixed.status, 2);
  EXPECT_THAT(mixed.err, HasSubstr("only one leaves MIR"));
}

} // namespace
} // namespace mirscope::test
