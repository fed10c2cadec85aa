#include "load/load.h"

#include "driver/flags.h"
#include "driver/record.h"
#include "fix_catalog/catalog.h"
#include "import/log_import.h"
#include "load/compile.h"
#include "load/load_each.h"
#include "load/load_to_file.h"
#include "load/source.h"
#include "load/upgrade.h"
#include "trace/format/trace_file.h"
#include "trace/lookup.h"
#include "walkthrough/carry.h"

#include <fmt/format.h>

#include <chrono>
#include <istream>

namespace mirscope {
namespace {

/// Drops the other functions, and the stops of the walkthrough that are in them.
Trace narrowed(Trace trace, const std::optional<std::string> &name) {
  if (!name)
    return trace;
  std::erase_if(trace.walkthrough, [&](const Stop &stop) {
    return !trace.contains(stop.position) ||
           trace.run(stop.position.run).function(stop.position.function).info.name != name;
  });
  for (Stop &stop : trace.walkthrough)
    stop.position.function = FunctionIndex{};
  for (Run &run : trace.runs)
    std::erase_if(run.functions, [&](const FunctionTrace &it) { return it.info.name != name; });
  return trace;
}

Trace openTrace(Source &source, const std::optional<std::string> &function,
                const Observer &observer) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval(300);
  // Long enough for a small trace to arrive whole.
  auto due = Clock::now() + std::chrono::milliseconds(100);
  std::istream in(&source);
  in.exceptions(std::ios::badbit);
  bool stopped = false;
  const ReadProgress goesOn = [&](const Trace &partial) {
    if (Clock::now() >= due) {
      if (observer.progress)
        observer.progress({"reading the trace", source.fraction()});
      if (observer.partial && !partial.runs.empty())
        observer.partial(narrowed(partial, function));
      due = Clock::now() + interval;
    }
    stopped = observer.stop.stop_requested() && !partial.runs.empty();
    return !stopped;
  };
  // Narrowing renumbers the functions, which a taker would not know.
  const Thinning thinning{function ? FunctionTaker() : observer.taker, function};
  Trace trace = readTrace(in, source.name(), goesOn, thinning);
  if (stopped)
    trace.runs.front().outcome = {Outcome::Status::Cancelled, "reading the trace was cancelled"};
  else if (function)
    findFunction(trace.run(), function);
  return narrowed(std::move(trace), function);
}

bool asksForNewRun(const Request &request) {
  return request.flags || request.runLine || request.llc || request.fix || request.emit;
}

/// Of a stored run only the input, the flags and the fix are used, never the compiler's path.
Request requestAgain(Request request, const RunHeader &header, const std::string &name) {
  if (header.input.content.empty())
    throw UserError(fmt::format("{}: the trace was made from a log and holds no input to compile "
                                "again; open it with no flags, or name the IR or MIR",
                                name));
  if (header.compiler.origin == Compiler::Origin::External && !request.llc && !request.fix)
    throw UserError(fmt::format("{}: the trace was made by {}; to compile its input again, name "
                                "the llc to run with --llc",
                                name, header.compiler.describe()));
  const bool otherFix = header.fix && request.fix && request.fix->name != header.fix->name;
  if (!request.flags && !request.runLine && !otherFix && !header.flags.empty()) {
    request.flags = header.flags;
    request.flagsFromFile = true;
    if (!request.fix && !request.llc)
      request.fix = header.fix;
  }
  request.content = header.input;
  return request;
}

Trace openLog(Source &source, const Request &request, const Observer &observer) {
  const std::vector<std::string> flags = request.flags.value_or(std::vector<std::string>());
  LogImport import({.name = source.name(), .function = request.function},
                   {{Compiler::Origin::Unknown}, {source.fileName(), InputKind::Log}, flags},
                   observer);
  for (std::string_view piece = source.next(); !piece.empty() && !observer.stop.stop_requested();
       piece = source.next())
    import.feed(piece, source.fraction());
  Trace trace = import.finish();
  import.refuseIfEmpty(trace.run());
  if (request.llc || request.fix || request.emit || request.runLine || namesPasses(flags))
    throw UserError(fmt::format("{}: this is a log, and no pass can run on a log; open it with at "
                                "most -mcpu, -mattr and -mtriple, or name the IR or MIR",
                                source.name()));
  return trace;
}

/// What a source holds for the compiler.
struct Compilable {
  Input input;
  MirForm form = MirForm::File;
  std::vector<std::string> notes;

  explicit Compilable(Source &source)
      : input(source.readInput()),
        form(source.kind() == FileKind::MirBody ? MirForm::BareBody : MirForm::File),
        notes(source.notes()) {}

  Trace run(const Request &request, const Observer &observer, const Recorder &recorder) const {
    Trace trace = compile(request, input, form, observer, recorder);
    std::ranges::copy(notes, std::back_inserter(trace.runs.front().notes));
    return trace;
  }
};

Trace loadSource(Source &source, const Request &request, const Observer &observer,
                 const Recorder &recorder) {
  if (source.kind() == FileKind::Log)
    return openLog(source, request, observer);
  if (source.kind() != FileKind::Trace)
    return Compilable(source).run(request, observer, recorder);
  if (asksForNewRun(request)) {
    const Trace old = openTrace(source, std::nullopt, {});
    const Request again = requestAgain(request, old.run().header, source.name());
    Source stored(again);
    Trace trace =
        Compilable(stored).run(again, observer, old.walkthrough.empty() ? recorder : record);
    if (trace.contains({}))
      carryStops(old, trace);
    return trace;
  }
  Trace trace = openTrace(source, request.function, observer);
  upgrade(trace);
  return trace;
}

Trace loadWith(Request request, const Observer &observer, const Recorder &recorder) {
  if (request.fix) {
    const FixInfo &fix = findFix(*request.fix);
    if (request.llc)
      throw UserError("a fix runs only in the linked LLVM; leave out --llc");
    if (request.input.empty() && !request.content)
      request.input = fix.samplePath();
  }
  Source source(request);
  return loadSource(source, request, observer, recorder);
}

Run saveOverWalkthrough(Trace trace, const std::filesystem::path &output, TraceFileWriter &writer) {
  const Trace old = readTrace(output);
  const std::string kept = fmt::format(
      "{} is left as it was, as this run did not reach every stop of its walkthrough; -o with "
      "another name saves the run.",
      output.string());
  const bool failed = trace.run().outcome.status != Outcome::Status::Done;
  if (!trace.contains({}) && !failed)
    throw UserError(kept);
  const std::size_t displaced = trace.contains({}) ? carryStops(old, trace) : 1;
  Run run = trace.run();
  if (failed && displaced > 0) {
    run.notes.push_back(kept);
    return run;
  }
  if (displaced > 0)
    run.notes.push_back(fmt::format("This run lacks the pass of {} of the walkthrough's {} stops, "
                                    "which now point at the input.",
                                    displaced, old.walkthrough.size()));
  encodeTrace(trace, [&](std::string_view record) { writer.write(record); });
  writer.commit();
  return run;
}

} // namespace

std::vector<std::filesystem::path> filesRead(const Request &request) {
  const bool readsSample = request.fix && request.input.empty();
  return {readsSample ? findFix(*request.fix).samplePath() : request.input,
          request.llc.value_or("")};
}

Trace load(const Request &request, const Observer &observer) {
  return loadWith(request, observer, record);
}

std::vector<Case> casesOf(const Request &request) {
  const auto asked = std::make_shared<const Request>(request);
  const auto source = std::make_shared<Source>(*asked);
  if (source->kind() == FileKind::Log || source->kind() == FileKind::Trace)
    return {{.load = [asked, source](const Observer &observer) {
      return loadSource(*source, *asked, observer, record);
    }}};
  const auto code = std::make_shared<const Compilable>(*source);
  std::vector<std::optional<unsigned>> numbers{request.runLine};
  if (!request.flags && !request.runLine)
    if (const std::vector<unsigned> distinct = distinctRunLines(request, code->input);
        !distinct.empty())
      numbers.assign(distinct.begin(), distinct.end());
  std::vector<Case> cases;
  for (const std::optional<unsigned> number : numbers) {
    Request one = request;
    one.runLine = number;
    const std::optional<RunLine> line = chosenRunLine(one, code->input);
    cases.push_back(
        {line ? number : std::nullopt, numbers.size() > 1, line && line->isMeantToFail,
         [one, code](const Observer &observer) { return code->run(one, observer, record); }});
  }
  return cases;
}

Run loadToFile(const Request &request, const std::filesystem::path &output,
               const Observer &observer) {
  // Opened first, so that a path that cannot be written costs no compile.
  std::optional<TraceFileWriter> writer(output);
  if (holdsWalkthrough(output))
    return saveOverWalkthrough(load(request, observer), output, *writer);
  const RecordSink sink = [&](std::string_view record) { writer->write(record); };
  std::optional<std::size_t> notesStreamed;
  const Recorder stream = [&](const Request &asked, const Input &input, const Observer &watcher) {
    Run run = streamRecords(asked, input, sink, watcher);
    notesStreamed = run.notes.size();
    return Trace{.runs = {std::move(run)}};
  };
  // What has gone into a pipe cannot be taken back, should the compile be given up.
  const bool streams = !request.withOtherModes && writer->canStartOver();
  const Trace trace = loadWith(request, observer, streams ? stream : Recorder(record));
  if (notesStreamed) {
    for (std::size_t i = *notesStreamed; i < trace.run().notes.size(); ++i)
      Encoder(sink).addNote(trace.run().notes[i]);
  } else {
    if (streams)
      writer.emplace(output);
    encodeTrace(trace, sink);
  }
  writer->commit();
  return trace.run();
}

} // namespace mirscope
