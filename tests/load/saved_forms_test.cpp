/// Inputs as people have them: pasted, bundled, as source, or as a lit test that needs lit.
#include "harness/files.h"
#include "harness/programs.h"
#include "load/load.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

std::string finalCode(const Request &request) {
  const Trace trace = load(request);
  EXPECT_EQ(trace.run().header.compiler.origin, Compiler::Origin::Linked);
  return printBody(*trace.run().functions.at(0).passes.back()->mir);
}

TEST(Pastes, GiveTheResultOfTheCleanFile) {
  const Scratch scratch;
  const std::filesystem::path mir = sourceFile("tests/check/wrong_lane.mir");
  for (const char *name : {"quoted.mir", "fenced.mir"})
    EXPECT_EQ(finalCode({.input = fault(name)}), finalCode({.input = mir})) << name;
  for (const std::filesystem::path &clean : {mir, fault("nested_if.ll")}) {
    scratch.write("clean", readFile(clean));
    const std::string expected = finalCode({.input = clean});
    for (const std::string paste :
         {R"(printf 'It fails:\n```llvm\n'; cat clean; printf '```\n```\nllc\n```\n')",
          "cat clean; echo '```'", "echo 'You wrote:'; sed 's/^/> /' clean; echo Thanks",
          "sed 's/^/>> /' clean", "sed 's/^/> > /; s/ $//' clean", "sed 's/^/+/' clean",
          "diff -u /dev/null clean", "git diff --no-index /dev/null clean | sed 's/^/> /'",
          "cat -n clean", "nl clean", "grep -n '' clean", "nl -ba -w3 -s' | ' clean",
          "(echo '```'; cat clean; echo '```') | sed 's/^/> /; s/$/\\r/'"}) {
      runScript(scratch.path(), "(" + paste + ") > pasted");
      EXPECT_EQ(finalCode({.input = scratch / "pasted"}), expected) << paste;
    }
  }
}

TEST(Pastes, ThatHoldNoOneFileNameTheCause) {
  const Scratch scratch;
  scratch.write("clean", readFile(fault("nested_if.ll")));
  for (const auto &[paste, cause] :
       {std::pair("for i in 1 2; do echo '```'; cat clean; echo '```'; done", "2 fenced blocks"),
        std::pair("sed s/ult/ugt/ clean | diff -u clean -", "is a diff")}) {
    runScript(scratch.path(), std::string("(") + paste + ") > pasted");
    EXPECT_THAT([&] { load({.input = scratch / "pasted"}); },
                ThrowsMessage<UserError>(HasSubstr(cause)));
  }
}

std::string llcOutput(const std::filesystem::path &file, std::vector<std::string> flags) {
  flags.insert(flags.end(), {"-mtriple=amdgcn-amd-amdhsa", file, "-o", "-"});
  return runLlc(flags).out;
}

TEST(LitTests, CompileAsLitWouldHaveThem) {
  for (const char *name : {"run_debug_only.ll", "run_if.ll", "run_define.ll"})
    EXPECT_EQ(load({.input = fault(name)}).run().output, llcOutput(fault(name), {"-mcpu=gfx942"}));
  const auto harmless = fault("run_harmless_flag.ll");
  const std::string without = llcOutput(harmless, {"-mcpu=gfx900"});
  EXPECT_THAT(
      *load({.input = harmless}).run().output,
      AllOf(llcOutput(harmless, {"-mcpu=gfx900", "-amdgpu-opt-exec-mask-pre-ra=0"}), Not(without)));
}

TEST(LitTests, NeverHaveAFileRead) {
  const Scratch scratch;
  scratch.write("notes.txt", "v1\nsecret\n");
  scratch.write("k.ll", readFile(fault("run_reads_file.ll")));
  for (const std::string llc : {"", " --llc llc-22"}) {
    const ProgramResult result = runScript(scratch.path(), "mirscope record k.ll -o t" + llc);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err,
                AllOf(HasSubstr("Ignored -basic-block-sections"), Not(HasSubstr("secret"))));
  }
}

TEST(LitTests, HaveAPlainSedAppliedAndAnyOtherFilterNamed) {
  const Scratch scratch;
  const std::string text = readFile(fault("run_sed.ll"));
  const std::string second = "; RUN: sed -e s/CODE_OBJECT_VERSION/400/ < %s > %t.ll\n"
                             "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %t.ll\n";
  scratch.write("k.ll", text + second);
  EXPECT_THAT(runScript(scratch.path(), "mirscope record k.ll -o t --emit -").out,
              HasSubstr(".amdhsa_code_object_version 5"));
  for (const char *input : {"k.ll", "t"})
    EXPECT_THAT(*load({.input = scratch / input, .runLine = 2}).run().output,
                HasSubstr(".amdhsa_code_object_version 4"));
  const auto regex = scratch.write("r.ll", replaceAll(text, "s/CODE_", "s/C.DE_"));
  EXPECT_THAT(
      [&] { load({.input = regex}); },
      ThrowsMessage<UserError>(AllOf(HasSubstr("output of `sed"), Not(HasSubstr("cut off")))));
}

TEST(LitTests, WithPassParametersNeedTheUsersLlc) {
  const auto file = fault("pass_parameters.mir");
  EXPECT_THAT([&] { load({.input = file}); }, ThrowsMessage<UserError>(HasSubstr("greedy<sgpr>")));
  const Trace trace = load({.input = file, .llc = "llc-22"});
  EXPECT_THAT(printBody(*trace.run().functions[0].passes.back()->mir),
              AllOf(HasSubstr("$sgpr0 = S_MOV_B32"), HasSubstr("%1:vgpr_32 = ")));
}

TEST(OffloadBundles, NameTheirTargetsAndOpenTheOneThatIsPicked) {
  const Scratch scratch;
  scratch.write("k.hip", "extern \"C\" __attribute__((global)) void k(int *p) { *p = 1; }\n");
  for (const std::string form : {"-c", "-S", "-c --offload-compress"}) {
    ASSERT_EQ(runScript(scratch.path(),
                        "clang-22 -x hip -nogpuinc -nogpulib --offload-arch=gfx90a:xnack- "
                        "--offload-arch=gfx1100 --offload-device-only --gpu-bundle-output "
                        "-emit-llvm k.hip -o bundle " +
                            form)
                  .status,
              0);
    const auto namesBoth = AllOf(HasSubstr("gfx1100"), HasSubstr("gfx90a:xnack-"));
    EXPECT_THAT([&] { load({.input = scratch / "bundle"}); }, ThrowsMessage<UserError>(namesBoth));
    for (const std::string cpu : {"gfx90a", "gfx1100"}) {
      const Trace trace = load({.input = scratch / "bundle", .flags = {{"-mcpu=" + cpu}}});
      EXPECT_EQ(trace.run().functions.at(0).info.attributes.at("target-cpu"), cpu);
      EXPECT_THAT(trace.run().notes, Contains(namesBoth));
    }
    const auto cut = scratch.write("cut", readFile(scratch / "bundle").substr(0, 300));
    EXPECT_THAT([&] { load({.input = cut}); }, ThrowsMessage<UserError>(HasSubstr("cut off")));
  }
}

TEST(KernelSource, GetsTheClangCommandThatMakesOurInput) {
  const Scratch scratch;
  scratch.write("my k.cl", "kernel void k(global float *p) { p[get_global_id(0)] = 1; }\n");
  scratch.write("k.hip", "extern \"C\" __attribute__((global)) void k(int *p) { *p = 1; }\n");
  // The headers of HIP are not among the packages of the tests.
  for (const auto &[stem, more] : {std::pair("my k.cl", ""), std::pair("k.hip", " -nogpuinc")}) {
    const ProgramResult refusal = runMirscope({"check", scratch / stem, "--", "-mcpu=gfx90a"});
    EXPECT_EQ(refusal.status, 2);
    const std::string command(split(refusal.err, '\n').at(1));
    const ProgramResult clang = runScript(scratch.path(), command + more);
    ASSERT_EQ(clang.status, 0) << command << clang.err;
    const Trace trace = load({.input = (scratch / stem).replace_extension(".ll"), .function = "k"});
    EXPECT_EQ(trace.run().functions.at(0).info.subtarget.cpu, "gfx90a");
  }
}

} // namespace
} // namespace mirscope::test
