#include "export/formats.h"

#include "export/public_part.h"
#include "support/error.h"
#include "support/files.h"
#include "trace/lookup.h"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace mirscope::exports {
namespace {

template <Exported (*Write)(const Subject &), bool EmbedsInput>
Exported ofPublicPart(const Subject &subject) {
  const Trace shown = publicPart(subject.trace, subject.scope.function);
  Exported exported =
      Write({shown, subject.scope, subject.checks, subject.stop, subject.leadingParts});
  if (EmbedsInput && !shown.run().header.input.content.empty())
    exported.embedded = subject.scope.function ? Embedded::Function : Embedded::Whole;
  return exported;
}

} // namespace

std::span<const Format> formats() {
  static constexpr std::array table{
      Format{"html", ".html", "HTML page", false, ofPublicPart<writeHtml, true>},
      Format{"markdown", ".md", "Markdown for a pull request", false,
             ofPublicPart<writeMarkdown, false>},
      Format{"json", ".json", "JSON of the trace", false, ofPublicPart<writeJson, true>},
      Format{"perfetto", ".perfetto.json", "Perfetto profile", false,
             ofPublicPart<writePerfetto, false>},
      Format{"lit", ".test.mir", "Lit test of this pass", true, writeLit},
      Format{"png", ".png", "PNG of this view", true, nullptr}};
  return table;
}

const Format &findFormat(std::string_view name) {
  std::string names;
  for (const Format &format : formats()) {
    if (format.name == name)
      return format;
    names.append(names.empty() ? "" : ", ").append(format.name);
  }
  throw UserError(fmt::format("there is no format '{}'; the formats are {}", name, names));
}

Exported writeToFile(const Format &format, Subject subject, const std::filesystem::path &path) {
  OutputFile file(path);
  subject.leadingParts = [&](std::string_view bytes) { file.write(bytes); };
  Exported exported = format.write(subject);
  file.write(std::exchange(exported.bytes, {}));
  file.commit();
  return exported;
}

std::string describeEmbedded(const Subject &subject, Embedded embedded) {
  const std::string &input = subject.trace.run(subject.scope.run).header.input.name;
  if (embedded == Embedded::Nothing)
    return fmt::format("The export embeds nothing of {} but the code and names that it shows.",
                       input);
  if (embedded == Embedded::Whole)
    return fmt::format("The export embeds all of {}.", input);
  const Run &run = subject.trace.run(subject.scope.run);
  return fmt::format("The export embeds {} and what it refers to, from {}.",
                     run.function(findFunction(run, subject.scope.function)).info.name, input);
}

} // namespace mirscope::exports
