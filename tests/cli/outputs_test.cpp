#include "harness/files.h"
#include "harness/programs.h"
#include "support/files.h"
#include "trace/format/trace_file.h"
#include "trace/lookup.h"
#include "walkthrough/anchor.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Outputs : public testing::Test {
protected:
  ProgramResult run(const std::string &script) const { return runScript(scratch_.path(), script); }

  /// Records `k.ll` to `t.mirtrace`, with one stop at `pass`.
  void recordWithStop(const std::string &pass) const {
    ASSERT_EQ(run("mirscope record k.ll -o t.mirtrace").status, 0);
    Trace trace = readTrace(scratch_ / "t.mirtrace");
    trace.walkthrough = {
        {.position = {.pass = findPass(trace.run().functions[0], pass)}, .note = "keep me"}};
    saveTrace(trace, scratch_ / "t.mirtrace");
  }

  Scratch scratch_;
  std::string text_ = readFile(fault("nested_if.ll"));
  std::filesystem::path input_ = scratch_.write("k.ll", text_);
};

TEST_F(Outputs, NoCommandReplacesItsInputUnderAnyName) {
  ASSERT_EQ(run("ln -s k.ll soft && ln k.ll hard && mkdir d").status, 0);
  for (const std::string command :
       {"record k.ll -o ", "record k.ll -o t --emit ", "record - < k.ll -o ",
        "fix phi-copies k.ll -o ", "fix phi-copies k.ll --emit ", "screenshot k.ll -o ",
        "export k.ll --format html -o ", "export k.ll --format png -o "})
    for (const char *name : {"k.ll", "soft", "hard", "d/../k.ll", "- >> k.ll"}) {
      const ProgramResult result = run("mirscope " + command + name);
      EXPECT_EQ(result.status, 2) << command << name;
      EXPECT_THAT(result.err, HasSubstr("this is the input"));
      ASSERT_EQ(readFile(input_), text_);
    }
}

TEST_F(Outputs, TwoOutputsAreNeverOneFile) {
  ASSERT_EQ(run("ln -s new link").status, 0);
  for (const std::string pair : {"new --emit ./new", "new --emit link", "- --emit /dev/stdout"})
    EXPECT_THAT(run("mirscope record k.ll -o " + pair).err, HasSubstr("two outputs")) << pair;
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "new"));
  EXPECT_EQ(run("mirscope record k.ll -o /dev/null --emit /dev/null").status, 0);
}

TEST_F(Outputs, AReadOnlyFileStaysAndALinkIsFollowed) {
  const ProgramResult result = run("echo old > t && chmod a-w t && mirscope record k.ll -o t");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("read-only"));
  EXPECT_EQ(readFile(scratch_ / "t"), "old\n");
  EXPECT_EQ(run("ln -s target link && mirscope record k.ll -o link && test -L link").status, 0);
  EXPECT_TRUE(looksLikeTrace(readFile(scratch_ / "target")));
}

TEST_F(Outputs, ADashIsStandardOutputAndKeepsWhatIsThere) {
  const std::string assembly = run("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 k.ll -o -").out;
  for (const std::string name : {"-", "/dev/stdout"})
    EXPECT_EQ(run("echo old > o; mirscope record k.ll -o t --emit " + name + " >> o; cat o").out,
              "old\n" + assembly);
  EXPECT_THAT(run("mirscope record k.ll -o - | mirscope show - --view passes").out,
              HasSubstr("amdgpu-isel"));
  EXPECT_THAT(run("mirscope screenshot k.ll -o -").out, StartsWith("\x89PNG"));
  EXPECT_THAT(run("mirscope fix agpr-copy --emit -").out, StartsWith("--- |"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "-"));
}

TEST_F(Outputs, ASignalLeavesNoPartFile) {
  for (const std::string signal : {"INT", "TERM", "HUP"}) {
    // The input is a pipe that stays open, so the program waits with its output begun.
    const ProgramResult result =
        run("set -m; rm -f in; mkfifo in; exec 3<>in; mirscope record in -o t & "
            "until compgen -G '*.part' > /dev/null; do sleep 0.01; done; "
            "kill -" +
            signal + " $!; wait $!; echo $?; ls");
    EXPECT_THAT(result.out, testing::MatchesRegex("1[2-4][0-9]\nin\nk.ll\n")) << signal;
  }
}

TEST_F(Outputs, RecordingOverATraceCarriesItsStops) {
  recordWithStop("greedy,2");
  for (const std::string command :
       {"mirscope record k.ll -o t.mirtrace -- -mtriple=amdgcn -mcpu=gfx1100",
        "mirscope record t.mirtrace -o u -- -mtriple=amdgcn -mcpu=gfx90a && mv u t.mirtrace",
        "mirscope fix phi-copies k.ll --to-end -o t.mirtrace"}) {
    ASSERT_EQ(run(command).status, 0) << command;
    const Trace trace = readTrace(scratch_ / "t.mirtrace");
    ASSERT_EQ(trace.walkthrough.size(), 1U);
    EXPECT_EQ(trace.walkthrough[0].note, "keep me");
    EXPECT_EQ(anchorStop(trace, trace.walkthrough[0]).pass, (PassName{"greedy", 2}));
  }
}

TEST_F(Outputs, ACompileThatFailsCostsNoStop) {
  recordWithStop("greedy,2");
  const std::string before = readFile(scratch_ / "t.mirtrace");
  scratch_.write("bad.ll", "define void @k(ptr addrspace(1) %p) {\n"
                           "  %t = call i64 @llvm.amdgcn.s.memrealtime()\n"
                           "  store i64 %t, ptr addrspace(1) %p\n  ret void\n}\n");
  const ProgramResult result = run("mirscope record bad.ll -o t.mirtrace -- -mcpu=gfx600");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("left as it was"));
  EXPECT_EQ(readFile(scratch_ / "t.mirtrace"), before);
}

TEST_F(Outputs, AFailedWriteToStandardOutputIsAnError) {
  for (const std::string command :
       {"show k.ll --view mir", "check k.ll", "check k.ll k.ll --json", "fix", "--help",
        "compare k.ll k.ll", "export k.ll --format markdown -o -", "record k.ll -o t --emit -"}) {
    const ProgramResult result = run("mirscope " + command + " > /dev/full");
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr("standard output: cannot write")) << command;
  }
}

TEST_F(Outputs, RunningOutOfMemoryIsAnError) {
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
  GTEST_SKIP() << "the sanitizer needs all of the address space";
#endif
  const ProgramResult result =
      run("yes '; a comment' | (ulimit -v 300000; mirscope record <(cat k.ll -) -o t); ls");
  EXPECT_THAT(result.err, HasSubstr("out of memory"));
  EXPECT_EQ(result.out, "k.ll\n");
}

TEST_F(Outputs, ATraceWithAClassOfNoPossibleSizeIsDamaged) {
  for (const std::string bits : {"-32", "2000000000"}) {
    const ProgramResult result =
        run("mirscope record k.ll -o - | zstdcat | sed 's/\"bits\":32/\"bits\":" + bits +
            "/' | zstd | mirscope check -");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("damaged"));
  }
}

TEST_F(Outputs, ControlCharactersAreEscapedAsLlvmPrintsThem) {
  const std::string file = fault("escape_in_name.ll");
  for (const ProgramResult &result :
       {runMirscope({"show", file, "--view", "passes"}), runMirscope({"compare", file, file}),
        runMirscope({"show", file, "--view", "mir", "--function", "other"}),
        runMirscope({"fix", "phi-copies", file, "--function", "other"})}) {
    EXPECT_THAT(result.out + result.err, Not(HasSubstr("\x1B")));
    EXPECT_THAT(result.out + result.err, HasSubstr("a\\1B[31mred"));
  }
  scratch_.write("a\x1B[31m\xC2\x9B.ll", readFile(file));
  EXPECT_THAT(run("mirscope export a*.ll --format markdown -o -").out,
              AllOf(HasSubstr("1B"), Not(HasSubstr("\x1B")), Not(HasSubstr("\xC2\x9B"))));
  scratch_.write("a\x1B[31m\xC2\x9B.ll", readFile(sourceFile("samples/scc_frame_index.real.ll")));
  EXPECT_THAT(run("mirscope check a*.ll --json").out, HasSubstr(R"(a\u001b[31m\u009b.ll)"));
}

} // namespace
} // namespace mirscope::test
