/// Exit status 0 means that all of the input was looked at.
#include "checked.h"
#include "harness/files.h"
#include "support/files.h"
#include "support/text.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;

void expectError(const Checked &checked, int status, const std::string &words) {
  EXPECT_EQ(checked.status, status) << checked.err;
  ASSERT_TRUE(checked.json.is_object()) << checked.err;
  EXPECT_EQ(checked.json.at("findings"), Json::array());
  ASSERT_EQ(checked.json.at("errors").size(), 1U);
  EXPECT_THAT(checked.json.at("errors").at(0).at("message").get<std::string>(), HasSubstr(words));
  EXPECT_THAT(checked.err, HasSubstr(words));
}

std::string spillLog(const std::string &flag = "-print-after-all") {
  return runLlc({"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", flag, sample("divergent_spill.ll"),
                 "-o", "-"})
      .err;
}

TEST(CheckStatus, MirThatDoesNotParseIsAnErrorAlsoOnceItIsRecorded) {
  const Scratch scratch;
  expectError(runCheck({fault("broken.mir")}), 2, "S_ENDPGMX");
  runMirscope({"record", fault("broken.mir"), "-o", scratch / "t"});
  expectError(runCheck({scratch / "t"}), 2, "S_ENDPGMX");
  expectError(runCheck({scratch.write("body", "bb.0:\n  S_ENDPGM 0\n")}), 2, "function body");
  expectError(runCheck({"--before", fault("broken.mir"), "--after", fault("broken.mir")}), 2,
              "S_ENDPGMX");
  expectError(runCheck({scratch / "missing"}), 2, "cannot read");
}

TEST(CheckStatus, ALogOrATraceThatIsCutOffIsAnError) {
  const Scratch scratch;
  const std::string log = spillLog();
  EXPECT_EQ(runCheck({scratch.write("whole.log", log)}).status, 0);
  const std::size_t banner = log.rfind("# *** IR Dump After Greedy");
  for (const std::size_t size : {banner + 20, log.find('\n', banner) + 1, banner + 900})
    expectError(runCheck({scratch.write("cut.log", log.substr(0, size))}), 2, "cut off");
  runMirscope({"record", sample("divergent_spill.ll"), "-o", scratch / "t"});
  const std::string trace = readFile(scratch / "t");
  expectError(runCheck({scratch.write("t", trace.substr(0, trace.size() / 2))}), 2, "cut off");
}

TEST(CheckStatus, ALogOfACrashIsAFailureOfTheCompiler) {
  const Scratch scratch;
  const ProgramResult crash =
      runLlc({"-mtriple=amdgcn", "-x=mir", "-run-pass=machine-cse,machine-cp", "-print-before-all",
              "-disable-symbolication"},
             "---\nname: f\nbody: |\n  bb.0:\n    %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec\n"
             "    S_ENDPGM 0, implicit %0\n");
  ASSERT_NE(crash.status, 0);
  expectError(runCheck({scratch.write("crash.log", crash.err)}), 3, "machine-cp");
}

TEST(CheckStatus, APairWithNoFunctionInCommonIsAnError) {
  expectError(runCheck({"--before", sourceFile("tests/cases/phi_endcf.before.mir"), "--after",
                        sourceFile("tests/cases/wwm_exit.good.mir")}),
              2, "in common");
}

TEST(CheckStatus, AWrappedOrTrimmedLogSupportsNoFinding) {
  const Scratch scratch;
  for (const char *flag : {"-print-after-all", "-print-changed"}) {
    scratch.write("k.log", spillLog(flag));
    for (const std::string filter : {"fold -s -w 120", "fold -w 120", "fold -s -w 80", "fold -w 80",
                                     "fold -s -w 160", "fold -w 133", "cut -c 1-120"}) {
      runScript(scratch.path(), filter + " k.log > wrapped.log");
      SCOPED_TRACE(filter);
      expectError(runCheck({scratch / "wrapped.log", "--", "-mcpu=gfx90a"}), 2, "wrapped");
    }
  }
}

TEST(CheckStatus, EveryDistinctRunLineIsCheckedOnceAndFindingsSayWhich) {
  const Scratch scratch;
  const std::string repeat = "; RUN: llc --mcpu gfx942 -mtriple=amdgcn-amd-amdhsa < %s\n";
  const std::string text = readFile(fault("second_run_line.ll")) + repeat;
  const Checked checked = runCheck({scratch.write("k.ll", text)});
  EXPECT_EQ(checked.status, 1);
  ASSERT_EQ(checked.json.at("findings").size(), 1U);
  EXPECT_EQ(checked.json.at("findings").at(0).at("run_line"), 2);
  EXPECT_THAT(runMirscope({"check", "-"}, text).out, HasSubstr("(RUN line 2): wrong"));
  EXPECT_EQ(runCheck({scratch / "k.ll", "--run-line", "1"}).status, 0);
}

TEST(CheckStatus, ALineThatIsMeantToFailIsNoError) {
  const Scratch scratch;
  const std::string rest = " -mtriple=amdgcn -mcpu=gfx600 < %s\ndefine i64 @f() {\n"
                           "  %t = call i64 @llvm.amdgcn.s.memrealtime()\n  ret i64 %t\n}\n";
  const Checked meant = runCheck({scratch.write("k.ll", "; RUN: not --crash llc" + rest)});
  EXPECT_EQ(meant.status, 0);
  EXPECT_EQ(meant.json.at("errors"), Json::array());
  expectError(runCheck({scratch.write("k.ll", "; RUN: llc" + rest)}), 3, "Cannot select");
}

TEST(CheckStatus, AFolderKeepsItsNotesAndIncludesLlir) {
  const Scratch scratch;
  scratch.write("a.ll", readFile(fault("run_debug_only.ll")));
  scratch.write("b.llir", readFile(fault("nested_if.ll")));
  const Checked checked = runCheck({scratch.path()});
  EXPECT_EQ(checked.status, 0);
  EXPECT_THAT(checked.err, HasSubstr("a.ll: Ignored -debug-only"));
  EXPECT_THAT(checked.err, AllOf(HasSubstr("b.llir: Triton"), HasSubstr("LLVM_IR_ENABLE_DUMP=1")));
  scratch.write("c.mir", readFile(fault("broken.mir")));
  EXPECT_EQ(runCheck({scratch.path()}).status, 2);
  scratch.write("d.ll", readFile(fault("second_run_line.ll")));
  EXPECT_EQ(runCheck({scratch.path()}).status, 1);
}

TEST(CheckStatus, TheUsersLlcVerifiesAndStillRunsToTheEnd) {
  const Scratch scratch;
  // Leaving SSA form makes the second copy illegal.
  const std::string file = scratch.write(
      "f.mir",
      "# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -start-before=livevars -stop-after=greedy %s\n"
      "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n"
      "    liveins: $vgpr0\n    %0:vgpr_32 = COPY killed $vgpr0\n"
      "    $sgpr0 = COPY killed %0\n    SI_RETURN implicit killed $sgpr0\n...\n");
  const Checked own = runCheck({file, "--llc", "llc-22"});
  ASSERT_EQ(own.status, 1) << own.err;
  EXPECT_EQ(own.first("pass"), runCheck({file}).first("pass"));
  EXPECT_EQ(own.json.at("errors"), Json::array());
}

TEST(CompareCommand, SeesAllThatTheCompileEmits) {
  const Scratch scratch;
  const std::string a = fault("table_a.ll");
  const std::string b = fault("table_b.ll");
  const std::string mir = "---\nname: f\nstack:\n  - { id: 0, size: 4, alignment: 4 }\n"
                          "body: |\n  bb.0:\n    S_ENDPGM 0\n";
  const std::string frame = scratch.write("a.mir", mir);
  const std::string larger = scratch.write("b.mir", replaceAll(mir, "size: 4", "size: 8"));
  for (const auto &[arguments, shown] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{a, b}, "+.long\t999"},
           {{a, b, "--function", "k"}, "+.long\t999"},
           {{a, b, "--llc", "llc-22"}, "+.long\t999"},
           {{a, b, "--", "-mtriple=amdgcn", "-stop-after=greedy"}, "i32 999"},
           {{a, b, "--", "-mtriple=amdgcn", "-mcpu=gfx90a", "-filetype=obj"}, "object file"},
           {{fault("nested_if.ll"), "--flags-b=-denormal-fp-math-f32=preserve-sign"},
            "+  .amdhsa_float_denorm_mode_32 0"},
           {{frame, larger}, "size: 8"}}) {
    std::vector<std::string> command{"compare"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const ProgramResult result = runMirscope(command);
    EXPECT_EQ(result.status, 1) << shown << result.err;
    EXPECT_THAT(result.out, HasSubstr(shown));
  }
  EXPECT_EQ(Json::parse(runMirscope({"compare", a, b, "--json"}).out).at("differs"), true);
  EXPECT_EQ(runMirscope({"compare", a, scratch.write("copy.ll", readFile(a))}).status, 0);
  EXPECT_EQ(runMirscope({"compare", a, "--llc-b", "llc-22"}).status, 0);
}

TEST(OwnLlc, OfTheLinkedReleaseShowsNoDifferenceAndNoFinding) {
  const Scratch scratch;
  const std::string file = scratch.write(
      "k.ll", "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s\n"
              "declare void @outside()\n"
              "define void @leaf() { call void asm sideeffect \"; $0\", \"v\"(i32 1)\n ret void }\n"
              "define amdgpu_kernel void @k() {\n call void @outside()\n call void @outside()\n"
              " call void @leaf()\n ret void }\n");
  const ProgramResult compared = runMirscope({"compare", file, "--llc-b", "llc-22"});
  EXPECT_EQ(compared.status, 0) << compared.out;
  const Checked checked = runCheck({file, "--llc", "llc-22"});
  EXPECT_EQ(checked.status, 0) << checked.json.at("findings");
}

} // namespace
} // namespace mirscope::test
