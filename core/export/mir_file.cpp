#include "export/mir_file.h"

#include "analysis/compare/text_diff.h"
#include "mir/file.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope::exports {
namespace {

/// A function that the module defines, and its machine code.
struct Definition {
  /// `@name`, as IR refers to it.
  std::string_view symbol;
  std::string_view ir;
  std::string_view document;
  bool kept = false;
};

/// With the comment on its attributes above it.
std::vector<Definition> definitionsOf(std::string_view module) {
  std::vector<Definition> definitions;
  for (std::size_t at = 0; (at = module.find("\n  define ", at)) != std::string_view::npos;) {
    const std::size_t end = std::min(module.find("\n  }\n", at), module.size());
    const std::string_view rest = module.substr(std::min(module.find('@', at), module.size()));
    const std::size_t quoted = rest.starts_with("@\"") ? rest.find('"', 2) : 0;
    const std::size_t above = module.rfind('\n', at - 1);
    const std::size_t start = module.substr(above).starts_with("\n  ; ") ? above : at;
    definitions.push_back({rest.substr(0, rest.find('(', quoted)),
                           module.substr(start, end + std::string_view("\n  }\n").size() - start)});
    at = end;
  }
  return definitions;
}

bool refersTo(std::string_view text, std::string_view symbol) {
  for (std::size_t at = 0; (at = text.find(symbol, at)) != std::string_view::npos;) {
    at += symbol.size();
    if (at == text.size() || (std::isalnum(static_cast<unsigned char>(text[at])) == 0 &&
                              !contains("_.$", {&text[at], 1})))
      return true;
  }
  return false;
}

std::string joinKept(std::string_view module, const std::vector<Definition> &definitions) {
  std::string ir;
  std::string machine;
  std::size_t done = 0;
  for (const Definition &it : definitions) {
    if (it.kept) {
      machine += it.document;
      continue;
    }
    const auto start = static_cast<std::size_t>(it.ir.begin() - module.begin());
    ir += module.substr(done, start - std::min(start, done));
    done = start + it.ir.size();
    // The blank line that followed it.
    if (module.substr(done).starts_with("  \n"))
      done += 2;
  }
  return ir.append(module.substr(done)) + machine;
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

std::string narrowTo(std::string_view file, std::string_view function) {
  const MirFile scanned = scanMirFile(file);
  std::vector<Definition> definitions = definitionsOf(scanned.module);
  for (Definition &it : definitions) {
    const MirDocument *document = scanned.find(unquoted(it.symbol.substr(1)));
    if (document == nullptr)
      return std::string(file);
    it.kept = document->name == function;
    it.document = document->text;
  }
  if (std::ranges::none_of(definitions, &Definition::kept))
    return std::string(file);
  for (;;) {
    std::string text = joinKept(scanned.module, definitions);
    const auto needed = std::ranges::find_if(
        definitions, [&](const Definition &it) { return !it.kept && refersTo(text, it.symbol); });
    if (needed == definitions.end())
      return text;
    needed->kept = true;
  }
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
