#include "export/narrow.h"

#include "mir/file.h"
#include "mir/target.h"
#include "support/text.h"

#include <algorithm>
#include <set>

namespace mirscope::exports {
namespace {

/// The end of the string that opens at `quote`.
std::size_t pastString(std::string_view text, std::size_t quote) {
  return std::min(text.find('"', quote + 1), text.size() - 1) + 1;
}

/// Each `@global`, `%type`, `$comdat`, `#0` and `!0`, without quotes. Local names come along.
std::vector<std::string> symbolsIn(std::string_view text) {
  const auto isLetter = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '$' || c == '-';
  };
  std::vector<std::string> symbols;
  for (std::size_t at = 0; (at = text.find_first_of("@%$#!\"", at)) != std::string_view::npos;) {
    const char sigil = text[at];
    const std::size_t start = at + 1;
    if (sigil == '"' || text.substr(start).starts_with('"'))
      at = pastString(text, sigil == '"' ? at : start);
    else
      at = std::find_if_not(text.begin() + start, text.end(), isLetter) - text.begin();
    if (sigil != '"' && at > start)
      symbols.push_back(sigil + unquoted(text.substr(start, at - start)));
  }
  return symbols;
}

/// The things at the top level of a module, without comments. One goes on while a bracket is open,
/// and over the lines that start no other.
std::vector<std::string> entitiesOf(std::string_view module) {
  std::vector<std::string> entities;
  int depth = 0;
  for (std::string_view line : split(module, '\n')) {
    const bool starts = depth <= 0 && startsWithAny(trim(line), {"@", "%", "$", "!", "^", "define",
                                                                 "declare", "attributes", "target",
                                                                 "source_filename", "module"});
    for (std::size_t at = 0; at < line.size();
         at = line[at] == '"' ? pastString(line, at) : at + 1) {
      depth += (contains("([{", line.substr(at, 1)) ? 1 : 0) -
               (contains(")]}", line.substr(at, 1)) ? 1 : 0);
      if (line[at] == ';') {
        line = line.substr(0, at);
        break;
      }
    }
    if (starts)
      entities.emplace_back();
    if (!trim(line).empty() && !entities.empty())
      entities.back().append(line.substr(0, line.find_last_not_of(" \t") + 1)).push_back('\n');
  }
  return entities;
}

std::string definedBy(std::string_view entity) {
  const bool isFunction = startsWithAny(trim(entity), {"define", "declare"});
  for (const std::string &symbol : symbolsIn(entity))
    if (!isFunction || symbol.starts_with('@'))
      return symbol;
  return {};
}

/// These name all the globals and types of the source file.
void dropUnitLists(std::string &entity) {
  if (!contains(entity, "!DICompileUnit("))
    return;
  for (const std::string_view key : {"enums", "retainedTypes", "globals", "imports", "macros"}) {
    const std::string field = ", " + std::string(key) + ": !";
    const std::size_t at = entity.find(field);
    const std::size_t end =
        at == std::string::npos ? at : entity.find_first_not_of("0123456789", at + field.size());
    if (end != std::string::npos && end > at + field.size())
      entity.erase(at, end - at);
  }
}

class Narrowing {
public:
  Narrowing(std::string_view module, const MirFile &machine)
      : entities_(entitiesOf(module)), machine_(machine) {
    for (std::string &entity : entities_) {
      dropUnitLists(entity);
      bySymbol_.emplace(definedBy(entity), &entity);
    }
  }

  void keep(std::string_view function) {
    std::vector<std::string> open{
        "@" + std::string(function), "!llvm.module.flags",           "!llvm.dbg.cu",
        "!amdgpu.pal.metadata",      "!amdgpu.pal.metadata.msgpack", "!opencl.ocl.version"};
    while (!open.empty()) {
      const std::string symbol = std::move(open.back());
      open.pop_back();
      if (!kept_.insert(symbol).second)
        continue;
      const auto follow = [&](std::string_view text) {
        std::ranges::move(symbolsIn(text), std::back_inserter(open));
      };
      if (const std::string *const *entity = lookUp(bySymbol_, symbol)) {
        follow(**entity);
        // A `comdat` with no name has that of its global.
        if (contains(**entity, " comdat"))
          open.push_back('$' + symbol.substr(1));
      }
      if (const MirDocument *document =
              symbol[0] == '@' ? machine_.find(symbol.substr(1)) : nullptr)
        follow(codeOf(*document));
    }
  }

  std::string module() const {
    std::string text;
    for (const std::string &entity : entities_)
      if (trim(entity).starts_with("target") ||
          (!startsWithAny(trim(entity), {"source_filename", "module"}) &&
           kept_.contains(definedBy(entity))))
        text += entity;
    return text;
  }

  std::string documents() const {
    std::string text;
    for (const MirDocument &document : machine_.functions)
      if (kept_.contains('@' + document.name))
        text += codeOf(document);
    return text;
  }

private:
  /// What follows `...` is about the next function.
  static std::string codeOf(const MirDocument &document) {
    constexpr std::string_view end = "\n...\n";
    const std::size_t at = document.text.find(end);
    return withoutCommentLines(
        document.text.substr(0, at == std::string::npos ? at : at + end.size()));
  }

  std::vector<std::string> entities_;
  const MirFile &machine_;
  ByName<const std::string *> bySymbol_;
  std::set<std::string> kept_;
};

} // namespace

std::string withoutCommentLines(std::string_view code) {
  std::string bare;
  for (const std::string_view line : split(code, '\n'))
    if (!startsWithAny(trim(line), {"#", ";"}))
      bare.append(line).push_back('\n');
  return bare;
}

std::string narrowIr(std::string_view module, std::string_view function) {
  const MirFile none;
  Narrowing narrowing(module, none);
  narrowing.keep(function);
  return narrowing.module();
}

std::string narrowMir(std::string_view file, std::string_view function) {
  const MirFile scanned = scanMirFile(file);
  std::string_view module = scanned.module.substr(0, scanned.module.find("\n..."));
  module.remove_prefix(std::min(module.find('\n'), module.size()));
  Narrowing narrowing(module, scanned);
  narrowing.keep(function);
  return (module.empty() ? "" : "--- |\n" + narrowing.module() + "...\n") + narrowing.documents();
}

} // namespace mirscope::exports
