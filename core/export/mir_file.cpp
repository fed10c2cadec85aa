#include "export/mir_file.h"

#include "analysis/compare/text_diff.h"
#include "mir/file.h"
#include "support/text.h"


namespace mirscope::exports {

std::optional<PrintedFunction> findPrinted(std::string_view file, std::string_view function) {
  const MirFile scanned = scanMirFile(file);
  const MirDocument *document = scanned.find(function);
  if (document == nullptr)
    return std::nullopt;
  PrintedFunction found{document->valueOf("name"), document->text};
  for (const std::string_view line : split(document->body, '\n'))
    if (!trim(line).empty())
      found.body.push_back(trim(line));
  return found;
}

bool sameCode(const std::vector<std::string_view> &a, const std::vector<std::string_view> &b) {
  const auto code = [](const std::vector<std::string_view> &body) {
    Lines lines;
    for (const std::string_view line : body)
      if (!trim(line).empty() && !trim(line).starts_with("successors:"))
        lines.emplace_back(trim(line));
    return lines;
  };
  return sameButForNumbering(code(a), code(b));
}

} // namespace mirscope::exports
