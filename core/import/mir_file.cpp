#include "import/mir_file.h"

#include "import/ir_text.h"
#include "mir/file.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace mirscope {
namespace {

TargetInfo readTargetInfo(std::string_view value) {
  TargetInfo info;
  for (const MirEntry &entry : entriesOf(value)) {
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

void readProperty(const MirEntry &entry, MirFunction &function) {
  constexpr auto properties =
      std::to_array<MirEntry>({{"tracksRegLiveness", "TracksLiveness"},
                               {"legalized", "Legalized"},
                               {"regBankSelected", "RegBankSelected"},
                               {"selected", "Selected"},
                               {"failedISel", "FailedISel"},
                               {"failsVerification", "FailsVerification"},
                               {"tracksDebugUserValues", "TracksDebugUserValues"},
                               {"noPhis", "NoPHIs"},
                               {"isSSA", "IsSSA"},
                               {"noVRegs", "NoVRegs"}});
  if (const auto *found = std::ranges::find(properties, entry.key, &MirEntry::key);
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

MirFunction readFunction(const MirDocument &document) {
  MirFunction function{
      .info = {.name = document.name.empty() ? std::string(namelessFunction) : document.name},
      .body = document.body};
  for (const MirEntry &entry : document.entries)
    if (entry.key == "machineFunctionInfo")
      function.state.info = Shared(readTargetInfo(entry.value));
    else if (entry.key == "liveins" || entry.key == "registers" || entry.key == "stack")
      for (const std::string_view item : itemsOf(entry.value))
        readListItem(entry.key, item, function);
    else
      readProperty(entry, function);
  return function;
}

} // namespace

std::vector<MirFunction> readMirFile(std::string_view text) {
  const MirFile file = scanMirFile(text);
  const IrModule module = readIr(file.module);
  ByName<const FunctionInfo *> defined;
  for (const IrFunction &function : module.functions)
    defined[function.info.name] = &function.info;
  std::vector<MirFunction> functions;
  for (const MirDocument &document : file.functions) {
    if (trim(document.body).empty())
      continue;
    MirFunction &function = functions.emplace_back(readFunction(document));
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
