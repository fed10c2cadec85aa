#include "export/mir_file.h"

#include "analysis/compare/text_diff.h"
#include "mir/file.h"
#include "support/text.h"

namespace mirscope::exports {

namespace {

std::string comparable(std::string_view line, KillFlags killFlags) {
  std::string text(line);
  // A trace lists only the single registers of a mask, and `llc` their tuples too.
  if (const std::size_t mask = text.find("CustomRegMask("); mask != std::string::npos)
    text.erase(mask, text.find(')', mask) - mask);
  return killFlags == KillFlags::Count ? text
                                       : replaceAll(replaceAll(text, "killed ", ""), "dead ", "");
}

} // namespace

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

bool sameCode(const std::vector<std::string_view> &a, const std::vector<std::string_view> &b,
              KillFlags killFlags) {
  const auto code = [killFlags](const std::vector<std::string_view> &body) {
    Lines lines;
    for (const std::string_view line : body)
      if (!trim(line).empty() && !trim(line).starts_with("successors:"))
        lines.push_back(comparable(trim(line), killFlags));
    return lines;
  };
  return sameButForNumbering(code(a), code(b));
}

} // namespace mirscope::exports
