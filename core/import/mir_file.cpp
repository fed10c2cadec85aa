#include "import/mir_file.h"

#include "import/ir_text.h"
#include "trace/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace mirscope {
namespace {

/// A key, and all up to the next key that is indented no deeper.
struct Entry {
  std::string_view key;
  std::string_view value;
};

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

std::vector<Entry> readEntries(std::string_view text) {
  std::vector<Entry> entries;
  std::size_t indent = std::string::npos;
  for (const std::string_view line : split(text, '\n')) {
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

/// The items of a list whose items each start a line with a dash.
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

/// Of an item such as `{ id: 0, class: vgpr_32 }`.
std::string_view fieldOf(std::string_view item, std::string_view key) {
  for (std::size_t at = item.find(key, 1); at != std::string::npos; at = item.find(key, at + 1)) {
    std::string_view rest = item.substr(at + key.size());
    if (contains(" {,", item.substr(at - 1, 1)) && consume(rest, ":"))
      return scalarOf(rest.substr(0, rest.find_first_of(",}\n")));
  }
  return {};
}

TargetInfo readTargetInfo(std::string_view value) {
  TargetInfo info;
  for (const Entry &entry : readEntries(value)) {
    std::string_view text = trim(entry.value);
    std::vector<std::string_view> items =
        consume(text, "[") ? split(text.substr(0, text.find(']')), ',') : itemsOf(entry.value);
    if (items.empty() && !entry.value.starts_with('\n'))
      items.push_back(entry.value);
    std::ranges::transform(items, items.begin(), scalarOf);
    if (!contains(entry.value, "{") && !items.empty())
      info[std::string(entry.key)] = fmt::format("{}", fmt::join(items, ","));
  }
  return info;
}

void readProperty(const Entry &entry, MirFunction &function) {
  constexpr auto properties =
      std::to_array<Entry>({{"tracksRegLiveness", "TracksLiveness"},
                            {"legalized", "Legalized"},
                            {"regBankSelected", "RegBankSelected"},
                            {"selected", "Selected"},
                            {"failedISel", "FailedISel"},
                            {"failsVerification", "FailsVerification"},
                            {"tracksDebugUserValues", "TracksDebugUserValues"},
                            {"noPhis", "NoPHIs"},
                            {"isSSA", "IsSSA"},
                            {"noVRegs", "NoVRegs"}});
  if (const auto *found = std::ranges::find(properties, entry.key, &Entry::key);
      found != properties.end())
    (scalarOf(entry.value) == "true" ? function.state.properties : function.denied)
        .emplace(found->value);
}

void readListItem(std::string_view key, std::string_view item, MirFunction &function) {
  const auto id = parseNumber<std::uint32_t>(fieldOf(item, "id"));
  if (key == "liveins")
    function.state.liveIns.emplace_back(fieldOf(item, "reg"));
  else if (key == "registers" && id)
    function.options.classes[*id] = fieldOf(item, "class");
  else if (key == "stack" && id)
    function.state.stack.push_back({*id,
                                    parseNumber<std::uint64_t>(fieldOf(item, "size")).value_or(0),
                                    fieldOf(item, "type") == "spill-slot"});
}

void readDocument(std::string_view text, std::vector<MirFunction> &functions) {
  std::set<std::string_view> seen;
  for (const Entry &entry : readEntries(text)) {
    // A key that comes again starts a function whose `---` is missing.
    if (seen.empty() || (entry.key == "name" && seen.contains("name"))) {
      functions.push_back({.info = {.name = "unnamed"}});
      seen.clear();
    }
    seen.insert(entry.key);
    MirFunction &function = functions.back();
    if (entry.key == "name")
      function.info.name = scalarOf(entry.value);
    else if (entry.key == "body")
      function.body = entry.value.substr(std::min(entry.value.find('\n'), entry.value.size()));
    else if (entry.key == "machineFunctionInfo")
      function.state.info = Shared(readTargetInfo(entry.value));
    else if (entry.key == "liveins" || entry.key == "registers" || entry.key == "stack")
      for (const std::string_view item : itemsOf(entry.value))
        readListItem(entry.key, item, function);
    else
      readProperty(entry, function);
  }
}

} // namespace

std::vector<MirFunction> readMirFile(std::string_view text) {
  std::vector<MirFunction> functions;
  IrModule module;
  const char *start = text.data();
  bool isIr = false;
  const auto endDocument = [&](const char *end) {
    if (isIr)
      module = readIr({start, end});
    else
      readDocument({start, end}, functions);
  };
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with("---") && !(line.starts_with("...") && trim(line) == "..."))
      continue;
    endDocument(line.data());
    start = line.data() + line.size();
    isIr = contains(line, "|");
  }
  endDocument(text.data() + text.size());

  std::erase_if(functions, [](const MirFunction &it) { return trim(it.body).empty(); });
  ByName<const FunctionInfo *> defined;
  for (const IrFunction &function : module.functions)
    defined[function.info.name] = &function.info;
  for (MirFunction &function : functions) {
    if (const auto *info = lookUp(defined, function.info.name))
      function.info = **info;
    function.info.subtarget.triple = module.triple;
  }
  return functions;
}

std::string_view withoutTritonGraph(std::string_view text) {
  const std::size_t at = text.find("\n---\n========== SCHEDULING DAG");
  return at == std::string::npos ? text : text.substr(0, at + 1);
}

} // namespace mirscope
