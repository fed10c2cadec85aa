#include "cli/commands.h"
#include "cli/input.h"
#include "cli/terminal.h"
#include "export/formats.h"
#include "export/public_part.h"
#include "fix_catalog/catalog.h"
#include "gui/shell/screenshot.h"
#include "load/load.h"
#include "support/error.h"
#include "support/files.h"

#include <fmt/format.h>

namespace mirscope::cli {
namespace {

struct ExportOptions {
  Request request;
  std::string format;
  std::optional<std::string> pass;
  std::optional<std::string> fix;
  std::optional<std::string> mode;
  std::filesystem::path output;
};

Request exportRequest(const ExportOptions &options, const exports::Format &format) {
  Request request = options.request;
  if (!options.fix && options.mode)
    throw UserError("--mode is the mode of a fix; name one with --fix");
  if (!options.fix && request.input.empty())
    throw UserError("INPUT is required, unless --fix names a fix; see mirscope export --help");
  if (options.fix) {
    request.fix = FixChoice{*options.fix, *parseFixMode(options.mode.value_or("on"))};
    request.withOtherModes = format.name != "lit";
  }
  checkOutputs(request, options.output);
  return request;
}

/// With no pass named, where the window opens.
gui::Shot pictureOf(const exports::Subject &subject) {
  const Position chosen = exports::chosenPass(subject);
  return {.position = subject.scope.pass ? std::optional(chosen) : std::nullopt};
}

ExitStatus runExport(const ExportOptions &options) {
  const exports::Format &format = exports::findFormat(options.format);
  const Trace trace = load(exportRequest(options, format));
  const ExitStatus status = reportOutcome(trace.run());
  if (status != ExitStatus::Done && trace.run().functions.empty())
    return status;
  const exports::Subject subject{trace, {options.request.function, options.pass}};
  if (format.write == nullptr) {
    gui::saveScreenshot(exports::publicPart(trace, subject.scope.function), pictureOf(subject),
                        options.output);
    tell(exports::describeEmbedded(subject, exports::Embedded::Nothing));
    return status;
  }
  const exports::Exported exported = exports::writeToFile(format, subject, options.output);
  for (const std::string &note : exported.notes)
    tell(note);
  tell(exports::describeEmbedded(subject, exported.embedded));
  return status;
}

} // namespace

Action declareExport(Options &options) {
  const auto values = std::make_shared<ExportOptions>();
  options.add("INPUT", values->request.input, inputHelp);
  std::vector<std::string> names;
  std::string help = "What to write:";
  for (const exports::Format &format : exports::formats()) {
    names.emplace_back(format.name);
    help += fmt::format("\n  {:<10} {}", format.name, format.title);
  }
  options.add("--format", values->format, help).required().oneOf(names);
  options.add("-o,--output", values->output, "The file to write; - is standard output")
      .required()
      .valueName("OUT");
  options
      .add("--pass", values->pass,
           "Only this pass (default for lit: the last that changed anything)")
      .valueName("NAME[,N]");
  options.add("--fix", values->fix, "Export this fix in all its modes, on INPUT or its own sample")
      .valueName("NAME");
  options.add("--mode", values->mode, "With --fix: the mode that comes first (default on)")
      .oneOf({"off", "on", "review"});
  addRequestOptions(options, values->request);
  options.examples("  mirscope export k.mirtrace --format html -o k.html\n"
                   "  mirscope export --fix agpr-copy --format markdown -o agpr-copy.md\n"
                   "  mirscope export k.ll --format lit --pass greedy,2 -o k.mir -- -mcpu=gfx908");
  return [values] { return runExport(*values); };
}

} // namespace mirscope::cli
