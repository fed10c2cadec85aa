#include "import/external_llc.h"

#include "driver/flag_safety.h"
#include "driver/flags.h"
#include "import/log_import.h"
#include "import/mir_file.h"
#include "import/spelling.h"
#include "mir/file.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"
#include "support/shell.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope {
namespace {

namespace fs = std::filesystem;
using Flags = std::vector<std::string>;

/// The user's own would double our dumps or hide some.
Flags withoutPrinting(const Flags &flags) {
  return withoutFlags(
      flags, {"print-after-all", "print-before-all", "print-changed", "print-module-scope"},
      {"print-after", "print-before", "filter-print-funcs", "filter-passes", "o",
       "print-regmask-num-regs"});
}

/// The passes of `pipeline` that a `-start-before` or `-start-after` leaves out.
PassCounts skippedPasses(const std::vector<std::string> &pipeline, const Flags &flags) {
  const auto after = flagValue(flags, "start-after");
  const std::string start = after.value_or(flagValue(flags, "start-before").value_or(""));
  const std::vector<std::string_view> parts = split(start, ',');
  const unsigned instance = parts.size() > 1 ? parseNumber<unsigned>(parts[1]).value_or(0) : 0;
  PassCounts counts;
  for (const std::string &pass : parts.empty() ? Flags() : pipeline) {
    const bool isStart = pass == parts[0] && counts[pass] == instance;
    if ((!isStart || after) && !hasRole(pass, PassRole::OnDemand))
      ++counts[pass];
    if (isStart)
      return counts;
  }
  return {};
}

/// `-print-changed` prints the function twice for each pass, and most are analyses or the verifier.
std::string workingPassesFlag(const std::vector<std::string> &pipeline) {
  // The empty name is that of the passes that LLVM does not register.
  std::set<std::string> passes{""};
  for (const std::string &pass : pipeline)
    if (!hasRole(pass, PassRole::Housekeeping) || pass == "livedebugvars")
      passes.insert(pass);
  return fmt::format("-filter-passes={}", fmt::join(passes, ","));
}

/// Their names, each between spaces.
std::string optionsWithText(std::string_view help) {
  std::string names = " ";
  for (std::string_view line : split(help, '\n'))
    if (const std::size_t value = line.find("=<");
        line.starts_with("  --") && value != std::string_view::npos &&
        startsWithAny(line.substr(value + 2), {"string", "file", "path", "dir"}))
      names.append(line.substr(4, value - 4)).push_back(' ');
  return names;
}

/// `llc` stops at the verifier's first complaint, so `whole` is the same run without the verifier.
void copyComplaints(const Run &rejected, Run &whole) {
  for (const FunctionTrace &function : rejected.functions)
    for (const PassRef &complaining : function.passes)
      for (FunctionTrace &same : whole.functions) {
        if (!complaining->details->complaints || same.info.name != function.info.name)
          continue;
        const auto pass = std::ranges::find(same.passes, complaining->name, &PassRun::name);
        if (pass == same.passes.end())
          continue;
        auto marked = std::make_shared<PassRun>(**pass);
        marked->details.edit().complaints = complaining->details->complaints;
        *pass = std::move(marked);
        whole.notes.push_back(fmt::format(
            "The verifier rejects {} after {}. llc stops there, so what follows ran unverified.",
            same.info.name, same.label(idAt<PassIndex>(pass - same.passes.begin()))));
      }
}

class ExternalLlc {
public:
  ExternalLlc(const Request &request, const Input &input, const Observer &observer)
      : request_(request), input_(input), observer_(observer) {}

  Trace run() {
    RunHeader header{identify(), input_};
    const LlcFlags chosen = chooseFlags();
    header.flags = chosen.flags;
    flags_ = withoutPrinting(chosen.flags);
    Trace trace = request_.outputOnly ? compilePlainly(header) : compileWithLog(header);
    std::vector<std::string> &notes = trace.runs.front().notes;
    notes.insert(notes.begin(), chosen.notes.begin(), chosen.notes.end());
    return trace;
  }

  Compiler identify() {
    Compiler compiler{Compiler::Origin::External, "", request_.llc->string()};
    const std::string answer = askOnce({"--version"});
    constexpr std::string_view words = "LLVM version ";
    const std::size_t at = answer.find(words);
    if (at == std::string::npos && !observer_.stop.stop_requested())
      throw UserError(fmt::format("{}: this is no llc, as --version names no LLVM version; give "
                                  "--llc the path of bin/llc in an LLVM build",
                                  compiler.path));
    const std::string rest = at == std::string::npos ? "" : answer.substr(at + words.size());
    compiler.version = rest.substr(0, rest.find_first_of(" \r\n"));
    release_ = compiler.release().value_or(0);
    return compiler;
  }

private:
  Trace compilePlainly(const RunHeader &header) const {
    const Answer answer = ask(onInput(flags_));
    Run run{.header = header,
            .outcome = {.status = Outcome::Status::Done, .diagnostics = answer.err}};
    if (answer.exit.succeeded())
      run.output = storedOutput(answer.out);
    else
      explain(answer.exit, run.outcome);
    return {.runs = {std::move(run)}};
  }

  Trace compileWithLog(const RunHeader &header) const {
    LogOptions options{input_.name, request_.function, true};
    const std::vector<std::string> pipeline = askForPipeline();
    options.skipped = skippedPasses(pipeline, flags_);
    const std::string firstDumps = learnFunctions(options.known);
    const Flags printing =
        withFlags(withFlags(flags_, printingFlags(pipeline)), filterFlags(options.known));
    const bool verifies =
        request_.verify && withoutFlags(flags_, {"verify-machineinstrs"}, {}) == flags_;
    Trace trace = compile(withFlags(verifies ? Flags{"-verify-machineinstrs"} : Flags(), printing),
                          options, header, firstDumps);
    if (verifies && contains(trace.run().outcome.message, "machine code errors")) {
      const Run rejected = trace.run();
      trace = compile(printing, options, header, firstDumps);
      copyComplaints(rejected, trace.runs.front());
    }
    return trace;
  }

  Trace compile(const Flags &flags, const LogOptions &options, const RunHeader &header,
                std::string_view firstDumps) const {
    LogImport import(options, header, observer_);
    import.feed(firstDumps);
    std::string output;
    std::string lastWords;
    Process process = onInput(flags);
    process.onOutput = [&](std::string_view bytes) { output += bytes; };
    process.onError = [&](std::string_view bytes) {
      constexpr std::size_t mostKept = 2000;
      lastWords += bytes.substr(0, mostKept - lastWords.size());
      import.feed(bytes);
    };
    const ProcessExit exit = runProcess(process);
    Trace trace = import.finish();
    Run &run = trace.runs.front();
    if (exit.kind == ProcessExit::Kind::Exited && exit.code != 0 &&
        run.outcome.status != Outcome::Status::Failed && !contains(lastWords, "IR Dump"))
      throw UserError(fmt::format("{}: {} refused the flags or the input:\n{}", input_.name,
                                  request_.llc->string(), trim(lastWords)));
    if (!exit.succeeded()) {
      explain(exit, run.outcome);
      return trace;
    }
    if (run.functions.empty() && !request_.function &&
        run.outcome.status == Outcome::Status::Done && !contains(lastWords, "IR Dump"))
      run.notes.push_back(request_.llc->string() + " ran no pass on any function.");
    else
      import.refuseIfEmpty(run);
    run.output = storedOutput(output);
    if (request_.emit)
      writeFile(*request_.emit, output);
    return trace;
  }

  struct Answer {
    ProcessExit exit;
    std::string out;
    std::string err;
  };

  Process command(Flags arguments) const {
    return {.program = *request_.llc,
            .arguments = std::move(arguments),
            .stop = observer_.stop,
            .silenceLimit = std::chrono::seconds(request_.passTimeoutSeconds)};
  }

  /// The file is named where it is what we read, as its name goes into the output.
  Process onInput(const Flags &arguments) const {
    std::error_code error;
    const bool named = !request_.content && fs::is_regular_file(request_.input, error) &&
                       readFile(request_.input) == input_.content;
    const std::string path = request_.input.string();
    const bool likeFlag = path.starts_with('-') || path.starts_with('@');
    Process process = command(withFlags(withoutFlags(arguments, {}, {"x"}),
                                        {input_.kind == InputKind::Mir ? "-x=mir" : "-x=ir", "-o",
                                         "-", named ? (likeFlag ? "./" : "") + path : "-"}));
    process.input = named ? std::string_view() : input_.content;
    return process;
  }

  static Answer ask(Process process) {
    Answer answer;
    process.onOutput = [&](std::string_view bytes) { answer.out += bytes; };
    process.onError = [&](std::string_view bytes) { answer.err += bytes; };
    answer.exit = runProcess(process);
    return answer;
  }

  /// What `digest` makes of all that it prints, for a question that is not about the input.
  template <class Digest = std::identity>
  std::string askOnce(const Flags &arguments, Digest digest = {}) const {
    const auto find = [&]() -> std::string {
      const Answer answer = ask(command(arguments));
      return digest(answer.out + answer.err);
    };
    return request_.memo
               ? request_.memo->get(shellWords(withFlags({*request_.llc}, arguments)), find)
               : find();
  }

  /// This llc may have options that LLVM 22 lacks, and only its help tells which of them take text.
  void dropOwnTextOptions(LlcFlags &chosen) const {
    const std::string options = askOnce({"--help-list-hidden"}, optionsWithText);
    dropUnsafeFlags(chosen, [&](const std::string &word) {
      const std::string_view name = splitFlag(word).name;
      return contains(options, fmt::format(" {} ", name)) && !takesHarmlessText(name);
    });
  }

  LlcFlags chooseFlags() {
    LlcFlags chosen = resolveFlags(request_, input_);
    if (chosen.fromRunLine || request_.flagsFromFile)
      dropOwnTextOptions(chosen);
    if (input_.kind != InputKind::Bitcode)
      triple_ = tripleOfModule(input_.content);
    const bool namesTarget = flagValue(chosen.flags, "mtriple") || flagValue(chosen.flags, "march");
    if (!namesTarget && triple_.empty() && input_.kind != InputKind::Bitcode) {
      chosen.flags.emplace_back("-mtriple=amdgcn");
      chosen.notes.emplace_back("No triple is named, so -mtriple=amdgcn is used.");
    }
    if (input_.kind == InputKind::Mir && withoutPassChoice(chosen.flags) == chosen.flags) {
      chosen.flags.emplace_back("-run-pass=none");
      chosen.notes.emplace_back("No pass is named, so the MIR is only shown; name one after --, as "
                                "in -- -run-pass=PASS.");
    }
    return chosen;
  }

  /// The whole pipeline for these flags, from a run on an empty module.
  std::vector<std::string> askForPipeline() const {
    if (flagValue(flags_, "run-pass") || flagValue(flags_, "passes"))
      return {};
    const Flags target{"-mtriple=" + (triple_.empty() ? "amdgcn-amd-amdhsa" : triple_)};
    const Flags flags =
        withFlags(flagValue(flags_, "mtriple") ? Flags() : target,
                  withoutFlags(withoutPassChoice(flags_), {}, {"x", "mcpu", "mattr", "filetype"}));
    const std::string answer = askOnce(withFlags(flags, {"-debug-pass=Arguments", "-o", "-", "-"}));
    std::vector<std::string> passes;
    for (std::string_view line : split(answer, '\n'))
      if (passes.empty() && consume(line, "Pass Arguments:"))
        for (std::string_view word : split(line, ' '))
          if (consume(word, "-"))
            passes.emplace_back(word);
    return passes;
  }

  /// Dumps lack the attributes and `machineFunctionInfo`, and no pass dumps MIR as it was read.
  /// Returns such dumps.
  std::string learnFunctions(ByName<KnownFunction> &known) const {
    if (input_.kind == InputKind::Ir)
      for (const IrFunction &function : readIr(input_.content).functions)
        known[function.info.name].info = function.info;
    if (input_.kind != InputKind::Mir)
      return {};
    const Answer answer =
        ask(onInput(withFlags(withoutFlags(withoutPassChoice(flags_), {"enable-new-pm"}, {}),
                              {"-run-pass=machineinstr-printer", maskFlag()})));
    for (MirFunction &function : readMirFile(answer.out)) {
      // The other entries change as passes run, and a dump would not tell.
      TargetInfo info = *function.state.info;
      std::erase_if(info, [](const auto &entry) {
        const bool placeholder = entry.second.ends_with("_reg");
        return placeholder || (!entry.first.ends_with("Reg") &&
                               !isOneOf(entry.first, {"wwmReservedRegs", "vgprForAGPRCopy",
                                                      "isEntryFunction", "ldsSize"}));
      });
      function.state.info = Shared(std::move(info));
      known[function.info.name] = {function.info, function.state};
    }
    return answer.exit.succeeded() ? answer.err : "";
  }

  static std::string maskFlag() {
    return fmt::format("-print-regmask-num-regs={}", wholeMaskRegisters);
  }

  /// With a filter no module is printed, so the attributes must be known already.
  Flags filterFlags(const ByName<KnownFunction> &known) const {
    constexpr std::size_t longestArgument = 100'000;
    const auto names =
        request_.function ? decltype(request_.needed){*request_.function} : request_.needed;
    const std::string flag = fmt::format("-filter-print-funcs={}", fmt::join(names, ","));
    const auto isFit = [&](const std::string &name) {
      return known.contains(name) && !contains(name, ",") && !isNumberedFunction(name);
    };
    return !names.empty() && std::ranges::all_of(names, isFit) && flag.size() < longestArgument
               ? Flags{flag}
               : Flags();
  }

  Flags printingFlags(const std::vector<std::string> &pipeline) const {
    constexpr unsigned firstToPrintChanges = 15;
    if (release_ != 0 && release_ < firstToPrintChanges)
      return {"-print-before-all", "-print-after-all", maskFlag()};
    Flags flags{"-print-changed", maskFlag()};
    if (release_ > firstToPrintChanges && !pipeline.empty())
      flags.push_back(workingPassesFlag(pipeline));
    const auto selector = std::ranges::find_if(
        pipeline, [](const std::string &pass) { return LoggedPass{pass}.selectsInstructions(); });
    if (input_.kind != InputKind::Mir && selector != pipeline.end()) {
      flags.emplace_back("-print-before=pre-isel-intrinsic-lowering");
      flags.push_back(fmt::format("-print-after={}", fmt::join(pipeline.begin(), selector, ",")));
    }
    return flags;
  }

  void explain(const ProcessExit &exit, Outcome &outcome) const {
    if (exit.kind == ProcessExit::Kind::Stopped)
      return;
    const std::string program = request_.llc->string();
    if (std::string_view rest = outcome.message; consume(rest, "the compiler"))
      outcome.message = program + std::string(rest);
    else
      outcome.message = fmt::format("{} {}", program, exit.describe());
    outcome.status = exit.kind == ProcessExit::Kind::TimedOut ? Outcome::Status::TimedOut
                                                              : Outcome::Status::Failed;
  }

  const Request &request_;
  const Input &input_;
  const Observer &observer_;
  unsigned release_ = 0;
  /// The input's own.
  std::string triple_;
  Flags flags_;
};

} // namespace

Compiler identifyLlc(const Request &request) { return ExternalLlc(request, {}, {}).identify(); }

Trace runExternalLlc(const Request &request, const Input &input, const Observer &observer) {
  return ExternalLlc(request, input, observer).run();
}

} // namespace mirscope
