#include "support/error.h"
#include "support/process.h"

#include <gmock/gmock.h>

#include <csignal>

namespace mirscope {
namespace {

using namespace std::chrono_literals;

TEST(Process, GivesItsInputAndStreamsMoreThanAPipeHolds) {
  const std::string input(5'000'000, 'x');
  std::string output;
  const ProcessExit exit = runProcess(
      {.program = "cat", .input = input, .onOutput = [&](std::string_view it) { output += it; }});
  EXPECT_TRUE(exit.succeeded());
  EXPECT_TRUE(output == input);
}

TEST(Process, PassesArgumentsAsTheyAre) {
  std::string output;
  runProcess({.program = "printf",
              .arguments = {"[%s]", "a b", "$HOME;*"},
              .onOutput = [&](std::string_view it) { output += it; }});
  EXPECT_EQ(output, "[a b][$HOME;*]");
}

TEST(Process, TellsAnExitStatusFromASignal) {
  std::string errors;
  const ProcessExit exit = runProcess({.program = "sh",
                                       .arguments = {"-c", "echo no >&2; exit 7"},
                                       .onError = [&](std::string_view it) { errors += it; }});
  EXPECT_EQ(exit.describe(), "exited with status 7");
  EXPECT_EQ(errors, "no\n");
  const ProcessExit crash = runProcess({.program = "sh", .arguments = {"-c", "kill -SEGV $$"}});
  EXPECT_EQ(crash.kind, ProcessExit::Kind::Signalled);
  EXPECT_EQ(crash.code, SIGSEGV);
}

TEST(Process, ThatIsMissingIsNamed) {
  EXPECT_THAT([] { runProcess({.program = "no-such-llc"}); },
              testing::ThrowsMessage<UserError>(testing::HasSubstr("no-such-llc: No such file")));
}

TEST(Process, ThatStaysSilentTimesOut) {
  EXPECT_EQ(runProcess({.program = "sleep", .arguments = {"600"}, .silenceLimit = 50ms}).kind,
            ProcessExit::Kind::TimedOut);
}

TEST(Process, IsGoneOnceItIsStopped) {
  std::stop_source stop;
  pid_t child = 0;
  const ProcessExit exit = runProcess({.program = "sh",
                                       .arguments = {"-c", "echo $$; exec sleep 600"},
                                       .onOutput =
                                           [&](std::string_view it) {
                                             child = std::stoi(std::string(it));
                                             stop.request_stop();
                                           },
                                       .stop = stop.get_token()});
  EXPECT_EQ(exit.kind, ProcessExit::Kind::Stopped);
  EXPECT_FALSE(std::filesystem::exists("/proc/" + std::to_string(child)));
}

} // namespace
} // namespace mirscope
