// `compare` over folders and RUN lines, and the functions view.
#include "harness/files.h"
#include "shown.h"
#include "support/files.h"
#include "support/text.h"

#include <gmock/gmock.h>

#include <regex>

namespace mirscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

ProgramResult compareAgprCopy(const Words &more) {
  Words words{"compare", sourceFile("tests/fixes/inputs/agpr-copy")};
  words.insert(words.end(), more.begin(), more.end());
  words.insert(words.end(), {"--", "-mtriple=amdgcn", "-mcpu=gfx908", "-run-pass=postrapseudos"});
  return runMirscope(words);
}

/// `llc-22`, after some lines of shell.
std::string wrappedLlc(const Scratch &scratch, const std::string &lines) {
  const auto path = scratch.write("bin/llc", "#!/bin/sh\n" + lines + "\nexec llc-22 \"$@\"\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

unsigned printedFigure(const std::string &assembly, const std::string &name) {
  std::smatch match;
  EXPECT_TRUE(std::regex_search(assembly, match, std::regex(name + " *([0-9]+)"))) << name;
  return std::stoul(match[1]);
}

TEST(Review, TheFirstLineIsTheMiscompileThatLooksLikeAWin) {
  const ProgramResult result = compareAgprCopy({"--llc-a", "llc-22", "--llc-b", "llc-16"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(std::string(split(result.out, '\n').at(0)),
              HasSubstr("new in B: wrong: postrapseudos on wrong_lane"));
  EXPECT_THAT(result.out, HasSubstr("It has a new finding, above.\n"));
}

TEST(Review, WhatAMiscompileSavesIsNoGain) {
  const Json totals =
      Json::parse(compareAgprCopy({"--llc-a", "llc-22", "--llc-b", "llc-16", "--json"}).out)
          .at("totals");
  ASSERT_FALSE(totals.empty());
  for (const Json &total : totals) {
    EXPECT_LT(total.at("b"), total.at("a"));
    EXPECT_EQ(total.at("better"), 0);
  }
}

TEST(Review, AFixMakesFindingsGoAndTheyAreShapedAsThoseOfCheck) {
  const Json review =
      Json::parse(compareAgprCopy({"--llc-a", "llc-16", "--llc-b", "llc-22", "--json"}).out);
  EXPECT_EQ(review.at("new_findings"), Json::array());
  ASSERT_EQ(review.at("gone_findings").size(), 2U);
  const Json function = review.at("functions").at(0);
  Json gone = function.at("gone_findings").at(0);
  EXPECT_EQ(gone.at("other_side_checked"), true);
  gone.erase("other_side_checked");
  EXPECT_EQ(gone, runCheck({function.at("input"), "--llc", "llc-16", "--", "-mtriple=amdgcn",
                            "-mcpu=gfx908", "-run-pass=postrapseudos"})
                      .json.at("findings")
                      .at(0));
}

TEST(Review, EqualCompilersGiveNoDifferenceAndAreNeverAskedForAPass) {
  const Scratch scratch;
  const std::string llc =
      wrappedLlc(scratch, "echo \"$@\" >>'" + (scratch / "calls").string() + "'");
  const ProgramResult result = compareAgprCopy({"--llc-a", "llc-22", "--llc-b", llc});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("5 functions in 4 compiles, with no difference."));
  EXPECT_THAT(readFile(scratch / "calls"),
              testing::AllOf(HasSubstr("wrong-lane"), Not(HasSubstr("-print"))));
}

TEST(Review, TakesEveryRunLineWorstFirstWithTheFiguresThatLlcPrints) {
  const Scratch scratch;
  const std::string sink = readFile(sample("sink_pressure.real.ll"));
  scratch.write("a.ll", readFile(sample("mfma_split.real.ll")));
  const auto file = scratch.write(
      "sub/b.ll", "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O0 < %s\n" + sink);
  const ProgramResult result = runMirscope(
      {"compare", scratch.path(), "--flags-a=-disable-machine-sink", "--json", "-j", "2"});
  EXPECT_EQ(result.status, 1);
  const Json functions = Json::parse(result.out).at("functions");
  ASSERT_EQ(functions.size(), 3U);
  const Json &worst = functions.at(0);
  EXPECT_EQ(worst.at("input"), file.string());
  EXPECT_EQ(worst.at("run_line"), 2);
  EXPECT_EQ(worst.at("parts_at").at("pass"), "machine-sink");
  EXPECT_EQ(worst.at("differs_from").at("vgpr").at("pass"), "machine-sink");
  EXPECT_EQ(worst.at("differs_from").at("scratch").at("pass"), "greedy");
  const std::string assembly =
      runLlc({"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", file, "-o", "-"}).out;
  EXPECT_EQ(worst.at("b").at("scratch"), printedFigure(assembly, "; ScratchSize:"));
  EXPECT_EQ(worst.at("b").at("code_size"), printedFigure(assembly, "; codeLenInByte ="));
  EXPECT_EQ(functions.at(2).at("differs"), false);
  const Json alone =
      Json::parse(runMirscope({"compare", file, "--flags-a=-disable-machine-sink", "--json"}).out);
  EXPECT_EQ(alone.at("functions").size(), 2U);
  EXPECT_EQ(alone.at("functions").at(0).at("differs_from"), worst.at("differs_from"));
}

TEST(Review, ANewCrashComesFirstAndABadFileStopsNothing) {
  const Scratch scratch;
  const std::string code = readFile(sample("scc_frame_index.real.ll"));
  scratch.write("t/a-garbage.ll", "define void @f( {\n");
  scratch.write("t/b-empty.mir", "");
  scratch.write("t/crashes.ll", code);
  scratch.write("t/fine.ll", code);
  const std::string llc = wrappedLlc(scratch, "case \"$*\" in *crashes.ll*) kill -SEGV $$;; esac");
  const ProgramResult result =
      runMirscope({"compare", scratch / "t", "--llc-a", "llc-22", "--llc-b", llc});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(std::string(split(result.out, '\n').at(0)), HasSubstr("crashes.ll: fails only in B"));
  EXPECT_THAT(result.out,
              testing::AllOf(HasSubstr("Segmentation fault"), HasSubstr("a-garbage.ll: no result"),
                             HasSubstr("b-empty.mir: no result"),
                             HasSubstr("1 function in 4 compiles")));
}

TEST(Review, MirWithNoPassToRunIsNotCalledTheSame) {
  const ProgramResult result = runMirscope({"compare", sourceFile("tests/fixes/inputs/agpr-copy"),
                                            "--llc-a", "llc-22", "--llc-b", "llc-16"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out,
              testing::AllOf(HasSubstr("no pass is named"), Not(HasSubstr("no difference"))));
}

TEST(Review, AFindingThatTheOtherSideCouldNotHaveShownIsNotCalledGone) {
  const Json review =
      Json::parse(runMirscope({"compare", sourceFile("tests/cases/isel_perm_sra.real.ll"),
                               "--llc-b", "llc-22", "--flags-b=-O0", "--json"})
                      .out);
  EXPECT_EQ(review.at("gone_findings").at(0).at("other_side_checked"), false);
}

TEST(Review, TwoReleasesDoNotPartOverSpelling) {
  const Scratch scratch;
  const auto file = scratch.write("k.ll", R"(; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
define void @f(ptr addrspace(1) nocapture readonly %p, ptr addrspace(1) nocapture %q) nounwind {
  %v = load <2 x i32>, ptr addrspace(1) %p
  %w = add <2 x i32> %v, <i32 1, i32 1>
  store <2 x i32> %w, ptr addrspace(1) %q
  ret void
}
)");
  for (const char *old : {"llc-16", "llc-19"}) {
    const Json passes =
        Json::parse(runMirscope({"compare", file, file, "--llc-a", old, "--json"}).out)
            .at("functions")
            .at(0)
            .at("passes");
    EXPECT_EQ(passes.at(0).at("agreement"), "same") << old;
  }
  const auto other =
      scratch.write("other.ll", replaceAll(readFile(file), "i32 1, i32 1", "i32 1, i32 2"));
  EXPECT_THAT(runMirscope({"compare", other, file, "--llc-a", "llc-19"}).out,
              HasSubstr("They differ from the start."));
}

TEST(Review, MarkdownKeepsNamesAsTextAndHoldsNoFolder) {
  const Scratch scratch;
  scratch.write("t/a|b.ll",
                replaceAll(readFile(sample("sink_pressure.real.ll")), "@fold(", "@\"<b>|@me\"("));
  const ProgramResult result =
      runMirscope({"compare", scratch / "t", "--llc-a", wrappedLlc(scratch, ""),
                   "--flags-a=-disable-machine-sink", "--format", "markdown"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr(R"(| \<b\>\|@&#8288;me | a\|b.ll | )"));
  EXPECT_THAT(result.out, HasSubstr("**0 → 164** from greedy,2"));
  EXPECT_THAT(result.out, Not(HasSubstr(scratch.path().filename().string())));
}

TEST(FunctionsView, DemanglesAndWorksOutWhatIsLeftToTheAssembler) {
  const Scratch scratch;
  const auto file = scratch.write("k.ll", R"(declare void @elsewhere()
define void @wide() {
  call void asm sideeffect "", "~{v70}"()
  ret void
}
define amdgpu_kernel void @_Z4gemmPKDF16_Pf() {
  call void @elsewhere()
  ret void
}
)");
  const Words flags{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"};
  const Json functions = shownJson(file, "functions", {"--", flags[0], flags[1]});
  ASSERT_EQ(functions.size(), 2U);
  EXPECT_EQ(functions.at(0).at("kernel"), false);
  const Json &kernel = functions.at(1);
  EXPECT_EQ(kernel.at("demangled"), "gemm(_Float16 const*, float*)");
  EXPECT_EQ(kernel.at("kernel"), true);
  runLlc({flags[0], flags[1], "-filetype=obj", file, "-o", scratch / "k.o"});
  const std::string notes = runProgram({"llvm-readelf-22", "--notes", scratch / "k.o"}).out;
  EXPECT_EQ(kernel.at("vgpr"), printedFigure(notes, ".vgpr_count:"));
  EXPECT_EQ(kernel.at("sgpr"), printedFigure(notes, ".sgpr_count:"));
  EXPECT_EQ(kernel.at("scratch"), printedFigure(notes, ".private_segment_fixed_size:"));
}

} // namespace
} // namespace mirscope::test
