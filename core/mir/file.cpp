#include "mir/file.h"

#include "support/text.h"

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

std::size_t indentOf(std::string_view line) { return line.find_first_not_of(" \t\r"); }

std::string_view keyOf(std::string_view line) {
  line = trim(line);
  const auto *end = std::ranges::find_if_not(
      line, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; });
  const std::string_view rest(end, line.end());
  return rest == ":" || rest.starts_with(": ") || rest.starts_with(":\t")
             ? std::string_view(line.begin(), end)
             : std::string_view();
}

/// `content` is the part of `text` between its markers.
void addFunctions(std::string_view text, std::string_view content, MirFile &file) {
  const std::size_t first = file.functions.size();
  for (const MirEntry &entry : entriesOf(content)) {
    if (file.functions.size() == first) {
      file.functions.push_back({.text = text});
    } else if (entry.key == "name" && !file.functions.back().name.empty()) {
      // A name that comes again starts a function whose `---` is missing.
      file.functions.back().text = {file.functions.back().text.begin(), entry.key.begin()};
      file.functions.push_back({.text = {entry.key.begin(), text.end()}});
    }
    MirDocument &function = file.functions.back();
    function.entries.push_back(entry);
    const std::string_view line = entry.value.substr(0, entry.value.find('\n'));
    if (entry.key == "name")
      function.name = unquoted(trim(line.substr(0, line.find(" #", line.find_last_of("'\"") + 1))));
    else if (entry.key == "body")
      function.body = entry.value.substr(line.size());
  }
}

} // namespace

std::string_view MirDocument::valueOf(std::string_view key) const {
  const auto found = std::ranges::find(entries, key, &MirEntry::key);
  return found == entries.end() ? "" : trim(found->value);
}

const MirDocument *MirFile::find(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &MirDocument::name);
  return found == functions.end() ? nullptr : &*found;
}

std::string_view tripleOfModule(std::string_view text) {
  constexpr std::string_view words = "target triple";
  for (std::size_t at = text.find(words); at != std::string::npos; at = text.find(words, at + 1)) {
    const std::size_t start = text.rfind('\n', at) + 1;
    const std::vector<std::string_view> parts =
        split(text.substr(start, text.find('\n', at) - start), '"');
    if (parts.size() > 1 && trim(parts[0]).starts_with(words))
      return parts[1];
  }
  return {};
}

MirFile scanMirFile(std::string_view text) {
  MirFile file;
  while (!text.empty()) {
    const std::size_t next = text.find("\n---");
    const std::string_view document = text.substr(0, next == std::string::npos ? next : next + 1);
    text.remove_prefix(document.size());
    const std::string_view head = document.substr(0, document.find('\n'));
    if (head.starts_with("---") && contains(head, "|")) {
      file.module = document;
      continue;
    }
    const char *start = document.begin();
    for (const std::string_view line : split(document, '\n'))
      if (line.starts_with("...") && trim(line) == "...")
        addFunctions(document, {std::exchange(start, line.end()), line.begin()}, file);
    addFunctions(document, {start, document.end()}, file);
  }
  return file;
}

std::vector<MirEntry> entriesOf(std::string_view value) {
  std::vector<MirEntry> entries;
  std::size_t indent = std::string::npos;
  for (const std::string_view line : split(value, '\n')) {
    const std::string_view key = indentOf(line) <= indent ? keyOf(line) : std::string_view();
    // A body that has lost its indentation still has these.
    const bool inBody = !entries.empty() && entries.back().key == "body" &&
                        (key == "liveins" || key == "successors");
    if (!key.empty() && !inBody) {
      indent = indentOf(line);
      entries.push_back({key, {key.end() + 1, line.end()}});
    } else if (!entries.empty()) {
      entries.back().value = {entries.back().value.begin(), line.end()};
    }
  }
  return entries;
}

std::string_view scalarOf(std::string_view value) {
  value = trim(value);
  if (value.starts_with('\'') || value.starts_with('"'))
    return value.substr(1, value.find(value.front(), 1) - 1);
  return trim(value.substr(0, std::min(value.find('\n'), value.find(" #"))));
}

std::vector<std::string_view> itemsOf(std::string_view value) {
  std::vector<std::string_view> items;
  for (const std::string_view line : split(value, '\n')) {
    if (trim(line).starts_with("- "))
      items.push_back(trim(line).substr(1));
    else if (!items.empty() && !trim(line).starts_with('#'))
      items.back() = {items.back().begin(), line.end()};
  }
  return items;
}

std::string_view fieldOf(std::string_view item, std::string_view key) {
  for (std::size_t at = item.find(key, 1); at != std::string::npos; at = item.find(key, at + 1)) {
    std::string_view rest = item.substr(at + key.size());
    if (contains(" {,", item.substr(at - 1, 1)) && consume(rest, ":"))
      return scalarOf(rest.substr(0, rest.find_first_of(",}\n")));
  }
  return {};
}

std::string unquoted(std::string_view name) {
  if (name.size() < 2 || (name.front() != '\'' && name.front() != '"'))
    return std::string(name);
  const char escape = name.front() == '"' ? '\\' : '\'';
  std::string text;
  for (std::size_t i = 1; i + 1 < name.size(); ++i)
    text += name[name[i] == escape ? ++i : i];
  return text;
}

} // namespace mirscope
