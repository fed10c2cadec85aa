#include "driver/flag_safety.h"
#include "driver/flags.h"
#include "driver/run_lines.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "support/error.h"
#include "support/shell.h"
#include "support/text.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <sys/inotify.h>
#include <unistd.h>

namespace mirscope {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

LlcFlags flagsOfFile(const std::string &text, std::optional<unsigned> runLine = {}) {
  return resolveFlags({.runLine = runLine}, {"k.mir", InputKind::Mir, text});
}

TEST(RunLines, DropTheInputTheOutputAndTheRestOfThePipe) {
  for (const char *line : {"; RUN: llc -mcpu=gfx908 -O0 < %s | FileCheck -check-prefix=A %s",
                           ";RUN: llc <%s -mcpu=gfx908 -O0 2>&1 | FileCheck %s",
                           "# RUN: llc -mcpu=gfx908 -o - %s -O0 2> %t",
                           "# RUN: not --crash llc -o %t.s -mcpu gfx908 -O0 %s && cat %t.s",
                           "// RUN: env A=1 %llc_dwarf -mcpu='gfx908' \"-O0\" -o=/dev/null %s",
                           "; RUN: opt -S -O2 %s | llc -mcpu=gfx908 -O0 - > %t; llc -O3 %s"})
    EXPECT_THAT(flagsOfFile(line).flags, ElementsAre("-mcpu=gfx908", "-O0")) << line;
}

TEST(RunLines, JoinContinuations) {
  const auto lines = readRunLines("text\n# RUN: llc -mcpu=gfx908\\\r\n# RUN:   -run-pass \\\n"
                                  "# RUN: greedy %s\n# RUN: llc -O0 \\");
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines[0].line, 2U);
  EXPECT_THAT(lines[0].flags, ElementsAre("-mcpu=gfx908", "-run-pass=greedy"));
  EXPECT_THAT(lines[1].flags, ElementsAre("-O0"));
}

TEST(RunLines, AreCountedFromOneAmongThoseThatCallLlc) {
  const std::string file = "; RUN: opt -S %s\n; RUN: llc -O0 %s\n; XUN: llc -O1 %s\n"
                           "; RUN: FileCheck --input-file llc %s\n; RUN: llc -O3 %s\n";
  EXPECT_THAT(flagsOfFile(file).flags, ElementsAre("-O0"));
  EXPECT_THAT(flagsOfFile(file, 2).flags, ElementsAre("-O3"));
  for (const unsigned missing : {0, 3})
    EXPECT_THAT([&] { flagsOfFile(file, missing); },
                ThrowsMessage<UserError>(AllOf(HasSubstr("k.mir"), HasSubstr("2: llc -O3 %s"))));
}

TEST(RunLines, KeepAValueThatLooksLikeAFlagOrAFile) {
  EXPECT_THAT(readRunLines("; RUN: llc -limit -1 -stats-file %t %s").at(0).flags,
              ElementsAre("-limit=-1", "-stats-file=%t"));
  EXPECT_THAT(readRunLines("; RUN: llc -x.bc foo -flag=a.ll").at(0).flags,
              ElementsAre("-x.bc=foo", "-flag=a.ll"));
}

TEST(Flags, OfTheNewPassManagerBecomeRunPass) {
  const LlcFlags result = flagsOfFile("# RUN: llc -passes='function(machine-function(require<live-"
                                      "vars>,phi-node-elimination,two-address-instruction))' %s");
  EXPECT_THAT(result.flags,
              ElementsAre("-run-pass=livevars,phi-node-elimination,twoaddressinstruction"));
  EXPECT_THAT(result.notes, ElementsAre(HasSubstr("legacy pass manager")));
}

TEST(Flags, NameLegacyPassesForTheMachinePassesOfTheNewManager) {
  ASSERT_FALSE(test::llcKnowsPass("prolog-epilog"));
  for (const char *name :
       {"prolog-epilog", "post-ra-pseudos", "virt-reg-rewriter", "greedy<all>", "verify",
        "print<live-intervals>", "require<slot-indexes>", "reg-usage-collector", "process-imp-defs",
        "remove-redundant-debug-values", "live-debug-values", "require<virtregmap>", "regallocfast",
        "require<live-stacks>", "require<live-reg-matrix>", "amdgpu-rewrite-partial-reg-uses",
        "amdgpu-preload-kern-arg-prolog", "si-lower-sgpr-spills", "machine-latecleanup"}) {
    const auto flags = flagsOfFile(std::string("# RUN: llc -passes='") + name + "' %s").flags;
    EXPECT_TRUE(test::llcKnowsPass(flagValue(flags, "run-pass").value())) << name;
  }
}

TEST(Flags, AreFoundInEitherSpellingAndTheLastWins) {
  EXPECT_EQ(flagValue({"-mcpu=a", "--mcpu", "b", "-O0"}, "mcpu"), "b");
  EXPECT_EQ(flagValue({"-mcpu=a"}, "mattr"), std::nullopt);
}

TEST(Flags, FromAFileNeverReachOutsideTheCompiler) {
  for (const std::string flag : {"-load=x.so",
                                 "--load x.so",
                                 "-load-pass-plugin=x",
                                 "@flags",
                                 "-mcpu @flags",
                                 "-o x",
                                 "--o=x",
                                 "-pass-remarks-output=x",
                                 "-pass-remarks-output x",
                                 "-stats-file=1",
                                 "-info-output-file",
                                 "-print-changed=diff",
                                 "-print-changed=cdiff-quiet",
                                 "-print-changed=dot-cfg",
                                 "-print-changed-diff-path=sh",
                                 "-exec-on-ir-change=sh",
                                 "-view-isel-dags",
                                 "-run-pass=dot-machine-cfg",
                                 "-passes=view-cfg",
                                 "-time-trace",
                                 "-save-stats",
                                 "-split-dwarf-output=x",
                                 "-ir-dump-directory=x",
                                 "-I x",
                                 "-basic-block-sections=notes",
                                 "---load=x",
                                 "-regalloc-evict-interactive-channel-base=x",
                                 "-unheard-of=/tmp/x",
                                 "-unheard-of=..",
                                 "other.txt"}) {
    const std::vector<std::string_view> words = split(flag, ' ');
    const Request stored{.flags = {{words.begin(), words.end()}}, .flagsFromFile = true};
    const LlcFlags result = resolveFlags(stored, {});
    EXPECT_THAT(result.flags, testing::AnyOf(IsEmpty(), ElementsAre("-mcpu"))) << flag;
    EXPECT_THAT(result.notes, ElementsAre(HasSubstr("Ignored"))) << flag;
    EXPECT_EQ(flagsOfFile("; RUN: llc " + flag + " < %s").flags, result.flags) << flag;
  }
}

TEST(Flags, ThatTheUserTypedAreKept) {
  EXPECT_THAT(resolveFlags({.flags = {{"-pass-remarks-output", "/x/y", "@more"}}}, {}).flags,
              ElementsAre("-pass-remarks-output=/x/y", "@more"));
}

TEST(Flags, ThatOnlySteerCompilationAreHarmless) {
  for (const char *flag :
       {"-mtriple=amdgcn--amdhsa", "-mattr=+xnack,-wavefrontsize64", "-O3", "--global-isel",
        "-stop-after=greedy,2", "-amdgpu-load-store-vectorizer=0", "-pass-remarks-missed=gisel*",
        "-amdgpu-long-branch-factor=0.5", "-relocation-model=pic", "-filetype=obj",
        "-run-pass=amdgpu-export-kernel-runtime-handles", "-debug-counter=a=1-2:4",
        "-amdgpu-opt-exec-mask-pre-ra=0", "-basic-block-sections=all", "-amdgpu-dump-hsa-metadata",
        "-enable-tail-merge=0", "-disable-sched-critical-path"})
    EXPECT_TRUE(isHarmless(flag)) << flag;
}

/// `  --stats-file=<string>    - Save statistics to a file` of llc's help.
bool namesFileOrProgram(std::string_view line) {
  const std::size_t dash = line.find(" - ");
  const std::string_view usage = line.substr(0, dash);
  const auto takesNumber = [&](const char *type) { return contains(usage, type); };
  if (dash == std::string_view::npos || !contains(usage, "<") ||
      std::ranges::any_of(std::array{"<uint>", "<int>", "<value>", "<number>"}, takesNumber))
    return false;
  return std::ranges::any_of(std::array{" file", "File ", "<file", "path", "irectory", " exe "},
                             [&](const char *word) { return contains(line, word); });
}

TEST(Flags, ThatLlcDescribesAsTakingAFileOrProgramAreNotHarmless) {
  // Their descriptions speak of files that they do not name.
  const std::vector<std::string_view> innocent{"binutils-version", "sbvec-allow-files",
                                               "split-dwarf-file"};
  const std::string help = test::runLlc({"--help-list-hidden"}).out;
  std::size_t checked = 0;
  for (std::string_view line : split(help, '\n')) {
    if (!line.starts_with("  -") || !namesFileOrProgram(line))
      continue;
    line = trim(line);
    const std::string flag(line.substr(0, line.find_first_of("=[ ")));
    ++checked;
    if (isHarmless(flag + "=x")) {
      EXPECT_THAT(innocent, Contains(splitFlag(flag).name)) << line;
    }
  }
  EXPECT_GT(checked, 40U);
}

TEST(RunLines, ExpandDefinitionsAndTakeTheFirstBranch) {
  const auto lines =
      readRunLines("; DEFINE: %{cpu} = gfx900\n; DEFINE: %{llc} = llc \\\n; DEFINE: -mcpu=%{cpu}\n"
                   "; RUN: %{llc} %if asserts %{ -O1 %} %else %{ -O2 %} < %s\n"
                   "; REDEFINE: %{cpu} = gfx942\n; RUN: %if a %{ %if b %{ not %{llc} %s %} %}\n"
                   "; END.\n; RUN: llc -O3 %s\n");
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_THAT(lines[0].flags, ElementsAre("-mcpu=gfx900", "-O1"));
  EXPECT_THAT(lines[1].flags, ElementsAre("-mcpu=gfx942"));
  EXPECT_TRUE(lines[1].isMeantToFail && !lines[0].isMeantToFail);
}

TEST(RunLines, EditTheFileAsSedDoes) {
  const std::string text = "a a/b\nb aa\n";
  for (const std::string script :
       {"s/a/x/", "s/a/aa/g", "'s|a/b||; s/b/a/g'", "-e s/a/b/ -e s/b/c/"}) {
    const auto lines = readRunLines("; RUN: cat %s | sed " + script + " | llc");
    EXPECT_EQ(applyEdits(text, lines.at(0).edits),
              test::runProgram({"sh", "-c", "sed " + script}, text).out);
  }
  for (const std::string filter :
       {"sed s/a./x/", "sed 's/a/&&/'", "sed /a/d", "sed -E s/a+/b/", "opt -S"})
    EXPECT_THAT(readRunLines("; RUN: " + filter + " %s | llc").at(0).filter,
                HasSubstr("output of"));
}

TEST(Flags, ThatAreHarmlessMakeLlcTouchNoFile) {
  const Scratch scratch;
  scratch.write("notes", "v1\nsecret\n");
  const int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  ASSERT_GE(inotify_add_watch(watcher, scratch.path().c_str(), IN_OPEN | IN_CREATE), 0);
  const auto touchesFile = [&](const std::string &flag) {
    test::runScript(scratch.path(), "llc-22 -mtriple=amdgcn -mcpu=gfx900 " + flag + " < " +
                                        shellWords({test::fault("nested_if.ll")}));
    std::array<char, 1 << 16> events{};
    return read(watcher, events.data(), events.size()) > 0;
  };
  ASSERT_TRUE(touchesFile("-basic-block-sections=notes"));
  const std::string help = test::runLlc({"--help-list-hidden"}).out;
  std::size_t tried = 0;
  for (const std::string_view line : split(help, '\n')) {
    const std::string_view usage = line.substr(0, line.find(" - "));
    if (!line.starts_with("  -") || !contains(usage, "=<") ||
        containsAny(usage, {"int>", "long>", "<value>", "<number>"}))
      continue;
    const std::string flag =
        std::string(trim(usage.substr(0, usage.find_first_of("=[")))) + "=notes";
    tried += isHarmless(flag) ? 1 : 0;
    EXPECT_FALSE(isHarmless(flag) && touchesFile(flag)) << flag;
  }
  EXPECT_GT(tried, 80U);
  close(watcher);
}

} // namespace
} // namespace mirscope
