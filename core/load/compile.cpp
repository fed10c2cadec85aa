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

/// `obstacle` is a sentence on why no pass can run.
Trace viewOnly(const Request &request, const Input &input, MirForm form,
               const std::string &obstacle) {
  if (needsPasses(request))
    throw UserError(obstacle + " With no pass named, it opens for viewing.");
  Run run = viewMir(input, form, resolveFlags(request, input).flags);
  if (run.functions.empty())
    throw UserError(obstacle + " It has no function with a body to show, so check that the file is "
                               "not cut off.");
  if (request.function)
    run.functions = {run.function(findFunction(run, request.function))};
  run.notes.insert(run.notes.begin(), obstacle + " It is shown as text, and no pass was run.");
  return {.runs = {std::move(run)}};
}

std::string explainUnreadableMir(const Input &input, std::string_view complaint) {
  complaint = trim(complaint);
  const std::vector<std::string> changes = neededChanges(input.content);
  if (changes.empty() &&
      contains(complaint, fmt::format(":{}:", std::ranges::count(input.content, '\n'))))
    return fmt::format("{}\nThat is the last line, so the file may be cut off; to run passes, save "
                       "or copy it again, or mend that line.",
                       complaint);
  if (changes.empty())
    return fmt::format("{}\nTo run passes, mend that place; if the MIR is of another release, name "
                       "that release's llc with --llc.",
                       complaint);
  return fmt::format("{}: this is MIR of an older release. To run the linked LLVM's passes on it, "
                     "{}; or name that release's llc with --llc.",
                     input.name, fmt::join(changes, ", "));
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
    if (input.kind == InputKind::Mir)
      return viewOnly(request, input, MirForm::File, explainUnreadableMir(input, error.what()));
    if (input.kind == InputKind::Ir && readIr(input.content).isCutOff)
      throw UserError(fmt::format("{}\nThe file ends inside a function, so it is cut off; save or "
                                  "copy it again.",
                                  trim(error.what())));
    throw UserError(fmt::format("{}\nCheck that the file is not cut off; if it comes from another "
                                "release, name that release's llc with --llc.",
                                trim(error.what())));
  }
}

} // namespace

Trace compile(const Request &request, Input input, MirForm form, const Observer &observer,
              const Recorder &recorder) {
  const bool isMir = input.kind == InputKind::Mir;
  if (isMir && form == MirForm::BareBody)
    return viewOnly(request, input, form,
                    fmt::format("{}: this is a function body with no file around it. To run passes "
                                "on it, indent it under the lines '---', 'name: f', "
                                "'tracksRegLiveness: true' and 'body: |'.",
                                input.name));
  if (isMir)
    input.content.resize(withoutTritonGraph(input.content).size());
  if (request.llc)
    return runExternalLlc(request, input, observer);
  const auto misread = isMir ? checkInlineAsmClasses(input) : std::nullopt;
  if (misread && !needsPasses(request) && neededChanges(input.content).empty() &&
      !namesPasses(resolveFlags(request, input).flags))
    return viewOnly(request, input, form, *misread);
  Trace trace = compileLinked(request, input, observer, recorder);
  if (misread)
    trace.runs.front().notes.push_back(*misread);
  return trace;
}

} // namespace mirscope
