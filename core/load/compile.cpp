#include "load/compile.h"

#include "driver/flags.h"
#include "driver/record.h"
#include "fix_catalog/catalog.h"
#include "import/external_llc.h"
#include "import/ir_text.h"
#include "import/mir_file.h"
#include "import/porting.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope {
namespace {

/// Whether a view of the input would not be what the user asked for. A RUN line does not count, as
/// the user only opened the file.
bool needsPasses(const Request &request) {
  if (request.fix || request.emit || request.llc)
    return true;
  return request.flags && !request.flagsFromFile && namesPasses(*request.flags) &&
         flagValue(*request.flags, "run-pass") != "none";
}

/// Why no pass can run.
struct Obstacle {
  std::string sentence;
  /// As against right for another release, or an excerpt.
  bool isFaultOfInput = false;
};

Trace viewOnly(const Request &request, const Input &input, MirForm form, const Obstacle &why) {
  const std::string &obstacle = why.sentence;
  if (needsPasses(request))
    throw UserError(obstacle + " With no pass named, it opens for viewing.");
  Run run = viewMir(input, form, resolveFlags(request, input).flags);
  if (run.functions.empty())
    throw UserError(obstacle + " It has no function with a body to show, so check that the file is "
                               "not cut off.");
  if (request.function)
    run.functions = {run.function(findFunction(run, request.function))};
  run.notes.insert(run.notes.begin(), obstacle + " It is shown as text, and no pass was run.");
  if (why.isFaultOfInput)
    run.gap = run.notes.front();
  return {.runs = {std::move(run)}};
}

/// A cause that lies in how the test or a later release has the input. Empty where none is known.
std::optional<Obstacle> knownCause(const Request &request, const Input &input,
                                   std::string_view complaint) {
  const std::vector<RunLine> lines = runLinesOf(input);
  const std::optional<RunLine> line = chosenRunLine(request, input);
  if (line && !line->filter.empty())
    return Obstacle{fmt::format("{}\nThe RUN line compiles {}, and mirscope applies only a plain "
                                "sed s/A/B/; make that file yourself and open it.",
                                complaint, line->filter),
                    true};
  if (!line && input.unedited.empty() && !lines.empty() && !lines.front().edits.empty())
    return Obstacle{fmt::format("{}\nThe RUN lines fill the file in with sed, which flags after -- "
                                "leave out; pick a line with --run-line.",
                                complaint),
                    true};
  if (const auto spelling = laterSpelling(complaint))
    return Obstacle{fmt::format("{}\nThat line has {}, which LLVM reads only after release 22; to "
                                "run passes, name your own llc with --llc.",
                                complaint, *spelling)};
  return std::nullopt;
}

Obstacle explainUnreadableMir(const Input &input, std::string_view complaint) {
  if (const std::vector<std::string> changes = neededChanges(input.content); !changes.empty())
    return {fmt::format("{}: this is MIR of an older release. To run the linked LLVM's passes on "
                        "it, {}; or name that release's llc with --llc.",
                        input.name, fmt::join(changes, ", "))};
  if (contains(complaint, fmt::format(":{}:", std::ranges::count(input.content, '\n'))))
    return {fmt::format("{}\nThat is the last line, so the file may be cut off; to run passes, "
                        "save or copy it again, or mend that line.",
                        complaint),
            true};
  return {fmt::format("{}\nTo run passes, mend that place; if the MIR is of another release, name "
                      "that release's llc with --llc.",
                      complaint),
          true};
}

/// Adds a run for each other mode of the fix.
void recordOtherModes(Request request, const Input &input, const Observer &observer, Trace &trace) {
  const FixMode asked = request.fix->mode;
  request.emit.reset();
  for (const FixModeInfo &other : findFix(*request.fix).modes) {
    if (other.mode == asked || observer.stop.stop_requested())
      continue;
    request.fix->mode = other.mode;
    trace.runs.push_back(record(request, input, {observer.stop, observer.progress}).run());
  }
}

Trace compileLinked(const Request &request, const Input &input, const Observer &observer,
                    const Recorder &recorder) {
  try {
    Trace trace = recorder(request, input, observer);
    if (request.fix && request.withOtherModes)
      recordOtherModes(request, input, observer, trace);
    return trace;
  } catch (const UnreadableInput &error) {
    const std::string_view complaint = trim(error.what());
    const std::optional<Obstacle> cause = knownCause(request, input, complaint);
    if (input.kind == InputKind::Mir)
      return viewOnly(request, input, MirForm::File,
                      cause ? *cause : explainUnreadableMir(input, complaint));
    if (cause)
      throw UserError(cause->sentence);
    if (input.kind == InputKind::Ir && readIr(input.content).isCutOff)
      throw UserError(fmt::format("{}\nThe file ends inside a function, so it is cut off; save or "
                                  "copy it again.",
                                  complaint));
    throw UserError(fmt::format("{}\nCheck that the file is not cut off; if it comes from another "
                                "release, name that release's llc with --llc.",
                                complaint));
  }
}

} // namespace

Trace compile(const Request &request, Input input, MirForm form, const Observer &observer,
              const Recorder &recorder) {
  input = asRunLineFeedsIt(request, std::move(input));
  const bool isMir = input.kind == InputKind::Mir;
  if (isMir && form == MirForm::BareBody)
    return viewOnly(
        request, input, form,
        {fmt::format("{}: this is a function body with no file around it. To run passes "
                     "on it, indent it under the lines '---', 'name: f', "
                     "'tracksRegLiveness: true' and 'body: |'.",
                     input.name)});
  if (isMir)
    input.content.resize(withoutTritonGraph(input.content).size());
  if (request.llc)
    return runExternalLlc(request, input, observer);
  const auto misread = isMir ? checkInlineAsmClasses(input) : std::nullopt;
  if (misread && !needsPasses(request) && neededChanges(input.content).empty() &&
      !namesPasses(resolveFlags(request, input).flags))
    return viewOnly(request, input, form, {*misread});
  Trace trace = compileLinked(request, input, observer, recorder);
  if (misread)
    trace.runs.front().notes.push_back(*misread);
  return trace;
}

} // namespace mirscope
