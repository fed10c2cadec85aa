#include "reduce/reduce.h"

#include "driver/flags.h"
#include "driver/queries.h"
#include "export/narrow.h"
#include "load/load.h"
#include "load/load_each.h"
#include "mir/file.h"
#include "reduce/judge.h"
#include "support/error.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/process.h"
#include "support/scratch.h"
#include "support/text.h"

#include <fmt/format.h>

#include <future>

namespace mirscope {
namespace {

using Flags = std::vector<std::string>;

std::size_t linesIn(std::string_view text) { return std::ranges::count(text, '\n'); }

std::size_t linesOfCode(std::string_view text) {
  const std::string code = exports::withoutCommentLines(text);
  return std::ranges::count_if(split(code, '\n'), [](auto line) { return !trim(line).empty(); });
}

class Reducer {
public:
  Reducer(const Reduction &reduction, const Observer &observer)
      : reduction_(reduction), observer_(observer) {}

  std::string run() {
    tell("looking for a finding or a crash");
    findGoal();
    if (reduction_.fromMir)
      startFromMir();
    else if (!start())
      throw UserError(fmt::format("{}: the symptom ({}) is gone once its flags are in a RUN line; "
                                  "leave out flags that name files",
                                  header_.input.name, goal_.symptom.title));
    const bool isDone = shrink();
    if (!savesAsItGoes())
      writeFile(reduction_.output, best_);
    return fmt::format("{} has {} of code, from {}, and still shows it ({}).{}",
                       reduction_.output.string(), counted(linesOfCode(best_), "line"),
                       linesOfCode(code_), goal_.symptom.title,
                       isDone ? "" : " The work was cut short; reduce that file to go on.");
  }

private:
  void tell(const std::string &activity) const {
    if (observer_.progress)
      observer_.progress({activity});
  }

  bool isWanted(const Symptom &symptom) const {
    const std::optional<std::string> &pass = reduction_.pass;
    return !pass || *pass == symptom.pass.argument || *pass == symptom.pass.numbered();
  }

  void findGoal() {
    const Request &request = reduction_.request;
    for (const Case &compile : casesOf(request)) {
      const Trace trace = compile.load({observer_.stop});
      const Run &run = trace.run();
      refuseUnfit(run.header);
      const std::vector<Symptom> symptoms = findSymptoms(run, observer_.stop);
      if (observer_.stop.stop_requested())
        throw UserError("stopped before there was anything to keep");
      const auto wanted = std::ranges::find_if(symptoms, std::bind_front(&Reducer::isWanted, this));
      if (wanted != symptoms.end())
        return takeGoal(run, *wanted, symptoms);
    }
    throw UserError(
        fmt::format("there is nothing to reduce, as {} gives no finding and no crash{}; "
                    "see mirscope check",
                    request.content ? request.content->name : request.input.string(),
                    reduction_.pass ? " in " + *reduction_.pass : ""));
  }

  void refuseUnfit(const RunHeader &header) const {
    if (header.input.content.empty())
      throw UserError(header.input.name + ": a log cannot be compiled again; name its IR or MIR");
    if (header.fix)
      throw UserError(header.input.name + ": no RUN line can switch a fix off, so a run of one "
                                          "cannot be reduced; name the old llc with --llc");
    if (header.compiler.origin == Compiler::Origin::External && !reduction_.request.llc)
      throw UserError(fmt::format("{}: the trace was made by {}; name the llc to run with --llc",
                                  header.input.name, header.compiler.describe()));
  }

  void takeGoal(const Run &run, const Symptom &symptom, const std::vector<Symptom> &all) {
    constexpr unsigned longestPassSeconds = 60;
    header_ = run.header;
    const Input &input = header_.input;
    code_ = input.kind == InputKind::Bitcode ? disassemble(input.content) : input.content;
    goal_ = {.symptom = symptom,
             .doubts = doubtsInRun(run),
             .kind = input.kind == InputKind::Mir ? InputKind::Mir : InputKind::Ir,
             .flags = header_.flags,
             .llc = reduction_.request.llc.value_or("").string(),
             .passTimeoutSeconds =
                 std::min(reduction_.request.passTimeoutSeconds, longestPassSeconds)};
    for (const Symptom &each : all)
      goal_.faultyPasses.insert(each.pass.argument);
  }

  /// With the function alone, where that is enough.
  bool start() {
    goal_.doubts.merge(doubtsInText(code_));
    const auto narrow = goal_.kind == InputKind::Mir ? exports::narrowMir : exports::narrowIr;
    for (const std::string &code : {narrow(code_, goal_.symptom.function), code_})
      if (std::optional<std::string> test = goal_.testOf(code, observer_.stop)) {
        keep(std::move(*test));
        return true;
      }
    return false;
  }

  void startFromMir() {
    const PassName &pass = goal_.symptom.pass;
    const Flags common = withoutPassChoice(header_.flags);
    const std::string from = "-start-before=" + pass.numbered();
    const Flags stopping = withoutFlags(header_.flags, {}, {"stop-before", "stop-after"});
    if (!flagValue(header_.flags, "run-pass")) {
      const Trace before = load({.content = header_.input,
                                 .flags = withFlags(stopping, {"-stop-before=" + pass.numbered()}),
                                 .flagsFromFile = true,
                                 .llc = reduction_.request.llc,
                                 .likeLlc = true,
                                 .outputOnly = true},
                                {observer_.stop});
      code_ = before.run().output.value_or("");
      goal_.kind = InputKind::Mir;
    }
    for (const Flags &passes : {Flags{"-run-pass=" + pass.argument},
                                Flags{from, "-stop-after=" + pass.numbered()}, Flags{from}}) {
      goal_.flags = withFlags(common, passes);
      if (start())
        return;
    }
    throw UserError(fmt::format("the MIR before {} does not show the symptom ({}), as MIR does not "
                                "hold all that LLVM knows; leave out --mir",
                                pass.argument, goal_.symptom.title));
  }

  bool savesAsItGoes() const {
    return !isStandardOutput(reduction_.output) && !std::filesystem::is_other(reduction_.output);
  }

  void keep(std::string test) {
    if (!best_.empty() &&
        std::pair(linesIn(test), test.size()) >= std::pair(linesIn(best_), best_.size()))
      return;
    best_ = std::move(test);
    if (savesAsItGoes())
      writeFile(reduction_.output, best_);
  }

  /// `llc-16` has `llvm-reduce-16`, which writes IR that it can read.
  std::filesystem::path reducer() const {
    if (reduction_.reducer)
      return *reduction_.reducer;
    const std::filesystem::path llc = reduction_.request.llc.value_or(MIRSCOPE_LLVM_TOOLS "/llc");
    const std::string name = llc.filename();
    return llc.parent_path() / ("llvm-reduce" + (name.starts_with("llc") ? name.substr(3) : ""));
  }

  Flags argumentsOfReducer() const {
    const bool isMir = goal_.kind == InputKind::Mir;
    Flags words{scratch_.write(isMir ? "start.mir" : "start.ll", best_),
                "-o=" + (scratch_ / "last").string(),
                "--test=" + programPath().string(),
                fmt::format("--test-arg={}", judgeCommand),
                "--test-arg=" + scratch_.path().string(),
                fmt::format("-j={}", isMir ? 1 : reduction_.jobs)};
    if (!isMir)
      return words;
    words.insert(words.end(), {"-simplify-mir", "-mtriple=" + triple()});
    for (const char *name : {"mcpu", "mattr"})
      if (const auto value = flagValue(goal_.flags, name))
        words.push_back(fmt::format("-{}={}", name, *value));
    return words;
  }

  std::string triple() const {
    const std::string own(tripleOfModule(best_));
    return flagValue(goal_.flags, "mtriple").value_or(own.empty() ? "amdgcn" : own);
  }

  /// Returns whether `llvm-reduce` came to its end.
  bool shrink() {
    goal_.saveIn(scratch_.path());
    std::stop_source end;
    std::string lastWords;
    const Process process{.program = reducer(),
                          .arguments = argumentsOfReducer(),
                          .environment = {"TMPDIR=" + scratch_.path().string()},
                          .onError = [&](std::string_view bytes) { lastWords += bytes; },
                          .stop = end.get_token()};
    std::future<ProcessExit> running = std::async(std::launch::async, runProcess, process);
    const std::shared_ptr<void> ender(nullptr, [&](void *) { end.request_stop(); });
    for (bool ended = false; !ended;) {
      ended = running.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready;
      if (std::optional<std::string> test = smallestKept(scratch_.path()))
        keep(std::move(*test));
      tell(counted(linesOfCode(best_), "line") + " so far");
      if (observer_.stop.stop_requested() ||
          std::chrono::steady_clock::now() - began_ > reduction_.timeLimit)
        end.request_stop();
    }
    const ProcessExit exit = running.get();
    if (exit.succeeded() || exit.kind == ProcessExit::Kind::Stopped)
      return exit.succeeded();
    constexpr std::size_t mostQuoted = 600;
    throw UserError(fmt::format(
        "{} {}, so {} has only the best so far:\n{}", process.program.string(), exit.describe(),
        reduction_.output.string(),
        trim(lastWords.substr(lastWords.size() - std::min(lastWords.size(), mostQuoted)))));
  }

  const Reduction &reduction_;
  const Observer &observer_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Scratch scratch_;
  RunHeader header_;
  Goal goal_;
  /// What the reduction starts from.
  std::string code_;
  std::string best_;
};

} // namespace

std::string reduce(const Reduction &reduction, const Observer &observer) {
  return Reducer(reduction, observer).run();
}

} // namespace mirscope
