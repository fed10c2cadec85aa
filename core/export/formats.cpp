#include "export/formats.h"

#include "support/error.h"

#include <fmt/format.h>

#include <array>

namespace mirscope::exports {

std::span<const Format> formats() {
  static constexpr std::array table{
      Format{"html", ".html", "HTML page", false, writeHtml},
      Format{"markdown", ".md", "Markdown for a pull request", false, writeMarkdown},
      Format{"json", ".json", "JSON of the trace", false, writeJson},
      Format{"perfetto", ".perfetto.json", "Perfetto profile", false, writePerfetto},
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

} // namespace mirscope::exports
