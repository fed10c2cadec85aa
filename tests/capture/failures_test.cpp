#include "capture/recording.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "support/text.h"
#include "trace/format/trace_file.h"

#include <gmock/gmock.h>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>

namespace mirscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Status = Outcome::Status;

constexpr std::string_view virtualCopies = R"(bb.0:
  liveins: $vgpr0
  %0:vgpr_32 = COPY $vgpr0
  $vgpr1 = COPY %0
  S_ENDPGM 0, implicit $vgpr1)";

constexpr std::string_view agprCopy = R"(bb.0:
  liveins: $vgpr0
  $agpr0 = COPY $vgpr0
  S_ENDPGM 0, implicit $agpr0)";

std::vector<pid_t> childrenOf(pid_t parent) {
  std::vector<pid_t> children;
  for (const auto &entry : std::filesystem::directory_iterator("/proc")) {
    std::string status;
    std::getline(std::ifstream(entry.path() / "stat"), status);
    const auto id = parseNumber<pid_t>(entry.path().filename().string());
    const auto fields = split(std::string_view(status).substr(status.rfind(')') + 1), ' ');
    if (id && fields.size() > 2 && parseNumber<pid_t>(fields[2]) == parent)
      children.push_back(*id);
  }
  return children;
}

/// Records a kernel, and calls `interfere` once the worker has sent that many records.
Trace recordAndInterfere(std::size_t records, const std::function<void()> &interfere,
                         const Observer &observer = {}) {
  const Scratch scratch;
  TraceFileWriter writer(scratch / "t");
  const RecordSink sink = [&](std::string_view record) {
    writer.write(record);
    if (records-- == 0)
      interfere();
  };
  // It writes more than the ring holds, so it cannot end while the sink keeps us.
  static const Input kernel = inputFile(generateKernel(scratch, 5000));
  streamRecords({.flags = {{"-mcpu=gfx908"}}, .verify = false, .passTimeoutSeconds = 5}, kernel,
                sink, observer);
  writer.commit();
  return readTrace(scratch / "t");
}

void signalWorker(int signal) { kill(childrenOf(getpid()).at(0), signal); }

void expectPartialRun(const Run &run, Status status) {
  EXPECT_EQ(run.outcome.status, status) << run.outcome.message;
  EXPECT_THAT(run.outcome.message, HasSubstr(run.outcome.pass.value().argument));
  EXPECT_GT(run.functions.at(0).passes.size(), 1U);
  EXPECT_THAT(childrenOf(getpid()), testing::IsEmpty());
}

TEST(Failure, ByACrashKeepsEarlierPassesNamesThePassAndExitsWithThree) {
  const Scratch scratch;
  const ProgramResult result = runMirscope(
      {"record", scratch.write("k.mir", mirFunction(virtualCopies).content), "-o", scratch / "t",
       "--emit", scratch / "out", "--", "-run-pass=machine-cse,postrapseudos"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, AllOf(HasSubstr("crashed"), HasSubstr("in postrapseudos on f"),
                                HasSubstr("SSA form"), HasSubstr("TargetInstrInfo::lowerCopy")));
  const auto run = readTrace(scratch / "t").run();
  EXPECT_EQ(run.functions.at(0).passes.back()->name.argument, "machine-cse");
  EXPECT_EQ(run.outcome.pass, PassName{"postrapseudos"});
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

TEST(Failure, ByAFatalErrorOrADiagnosticQuotesLlvm) {
  const auto outcomeOf = [](const std::string &call) {
    const Input input{"k.ll", InputKind::Ir, "define void @f() {\n" + call + "\nret void }"};
    return recordRun(input, {"-mcpu=gfx900"}).outcome;
  };
  const Outcome fatal = outcomeOf("call void @llvm.amdgcn.s.ttracedata.imm(i16 1)");
  EXPECT_EQ(fatal.status, Status::Failed);
  EXPECT_THAT(fatal.message,
              AllOf(HasSubstr("amdgpu-isel on f: Cannot select"), HasSubstr("-mcpu")));
  const Outcome reported = outcomeOf(R"(call void asm sideeffect "", "{v999}"(i32 0))");
  EXPECT_EQ(reported.status, Status::Failed);
  EXPECT_THAT(reported.message, AllOf(HasSubstr("amdgpu-isel on f"), HasSubstr("{v999}")));
}

TEST(Failure, ByAKillAtARandomMomentKeepsWhatCameBefore) {
  std::mt19937 random(1);
  for (int round = 0; round < 3; ++round)
    expectPartialRun(recordAndInterfere(10 + (random() % 70), [] { signalWorker(SIGKILL); }).run(),
                     Status::Failed);
}

TEST(Failure, ByAHangTimesOut) {
  expectPartialRun(recordAndInterfere(10, [] { signalWorker(SIGSTOP); }).run(), Status::TimedOut);
}

TEST(Cancelling, KeepsWhatCameBefore) {
  std::stop_source stop;
  expectPartialRun(recordAndInterfere(10, [&] { stop.request_stop(); }, {stop.get_token()}).run(),
                   Status::Cancelled);
}

TEST(Worker, DiesWithAParentThatIsKilled) {
  // Orphans come to us, so that we can see how this one ends.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t parent = fork();
  // An exception must not take the forked process on to the other tests.
  const auto recordAndDie = []() noexcept {
    recordAndInterfere(10, [] {
      signalWorker(SIGSTOP);
      raise(SIGKILL);
    });
    _exit(0);
  };
  if (parent == 0)
    recordAndDie();
  waitpid(parent, nullptr, 0);
  int status = 0;
  ASSERT_GT(wait(&status), 0);
  EXPECT_TRUE(WIFSIGNALED(status));
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

TEST(Observer, HearsOfProgressAndOfPassesAsTheyCome) {
  std::vector<std::string> activities;
  std::optional<Status> partial;
  record(
      {}, inputFile(sample("sink_pressure.real.ll")),
      {.progress = [&](const Progress &it) { activities.push_back(it.activity); },
       .partial = [&](const Trace &it) { partial = partial.value_or(it.run().outcome.status); }});
  EXPECT_FALSE(activities.empty());
  EXPECT_EQ(partial, Status::Unfinished);
}

void expectRefusal(const Input &input, const std::vector<std::string> &flags,
                   const std::string &cause, const std::string &cure) {
  EXPECT_THAT([&] { recordRun(input, flags); },
              ThrowsMessage<UserError>(AllOf(HasSubstr(cause), HasSubstr(cure))));
}

TEST(Slips, AreRefusedWithTheCauseAndTheCure) {
  const Input mir = mirFunction(agprCopy);
  const Input ir = inputFile(generateKernel(Scratch(), 200));
  const std::string expand = "-run-pass=postrapseudos";
  expectRefusal(mir, {expand}, "k.mir:7: AGPR", "-mcpu=gfx908");
  expectRefusal(mir, {expand, "-mcpu=gfx1030"}, "gfx1030 is not one", "-mcpu=gfx908");
  expectRefusal(mir, {expand, "-mcpu=gfx9o8"}, "gfx9o8", "gfx908?");
  expectRefusal(ir, {"-mcpu=gfx900"}, "llvm.amdgcn.mfma", "-mcpu=gfx908");
  expectRefusal({"x.ll", InputKind::Ir, "target triple = \"x86_64-linux\""}, {}, "x86_64-linux",
                "-mtriple=amdgcn");
  expectRefusal(mir, {"-run-pass=postrapseudo"}, "'postrapseudo'", "postrapseudos?");
  expectRefusal(ir, {"-stop-after=gredy,2"}, "'gredy'", "greedy?");
  expectRefusal(ir, {"-mcpu=gfx908", "-stop-after=greedy,3"}, "greedy,3", "up to instance 2");
  expectRefusal(ir, {"-mcpu=gfx908", "-start-before=greedy"}, "input is IR", "drop -start");
  expectRefusal(ir, {expand}, "-run-pass is for MIR", "-stop-after=postrapseudos");
  expectRefusal(ir, {"-mcpuu=gfx908"}, "-mcpuu", "-mcpu=gfx908");
  expectRefusal(ir, {"-stress-regalloc=many"}, "stress-regalloc", "'many'");
  expectRefusal(ir, {"-load=x.so"}, "plugins", "--llc");
}

TEST(Slips, OfSyntaxAreUnreadableInputWithThePlace) {
  EXPECT_THAT([] { recordRun(mirFunction("bb.0:\n  S_NOPE 0"), {}); },
              ThrowsMessage<UnreadableInput>(AllOf(HasSubstr("k.mir:6:"), HasSubstr("S_NOPE"))));
  EXPECT_THAT([] { recordRun({"k.ll", InputKind::Ir, "define void @f() {\n  rot void\n}"}, {}); },
              ThrowsMessage<UnreadableInput>(HasSubstr("k.ll:2:")));
}

TEST(Slips, OfNamingNoPassShowTheInputAndOfferPassesThatFit) {
  const auto run = recordRun(mirFunction(agprCopy), {"-mcpu=gfx908"});
  EXPECT_EQ(run.functions.at(0).passes.size(), 1U);
  EXPECT_THAT(run.notes,
              testing::Contains(AllOf(HasSubstr("No pass"), HasSubstr("postrapseudos"))));
}

TEST(Slips, OfAStageThatThePassDeclaresAreNoted) {
  const auto run = recordRun(mirFunction(virtualCopies), {"-run-pass=machine-cp"});
  EXPECT_THAT(run.outcome.status == Status::Done ? passNamed(run, "machine-cp").details->notes.at(0)
                                                 : run.outcome.message,
              HasSubstr("needs NoVRegs"));
}

TEST(RunLine, WritesNothingWhateverItSays) {
  const Scratch scratch;
  const std::string at = (scratch / "written").string();
  const auto flags = scratch.write("flags", "-pass-remarks-output=" + at);
  const auto file = scratch.write(
      "k.mir", "# RUN: llc -run-pass=machine-cse -o " + at + " -pass-remarks-output=" + at +
                   " -time-passes -info-output-file " + at + " @" + flags.string() + " %s > " + at +
                   "; touch " + at + "\n" + mirFunction(virtualCopies).content);
  const ProgramResult result = runMirscope({"record", file, "-o", scratch / "t"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("Ignored -pass-remarks-output"));
  EXPECT_FALSE(std::filesystem::exists(at));
  runMirscope({"record", file, "-o", scratch / "t", "--", "-run-pass=none", "@" + flags.string()});
  EXPECT_TRUE(std::filesystem::exists(at));
}

} // namespace
} // namespace mirscope::test
