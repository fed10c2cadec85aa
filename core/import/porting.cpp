#include "import/porting.h"

#include "driver/record.h"
#include "isa/opcode.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <regex>

namespace mirscope {
namespace {

struct OldKey {
  /// How its line begins.
  std::string_view start;
  std::string_view change;
};

constexpr auto oldKeys = std::to_array<OldKey>({
    {"hasEHCatchret:", "rename hasEHCatchret to hasEHContTarget"},
    {"savePoint:", "delete savePoint"},
    {"restorePoint:", "delete restorePoint"},
    {"scratchWaveOffsetReg:", "delete scratchWaveOffsetReg"},
});

/// The class is the high half of the number, counted from 1; the rest is the kind of operand.
constexpr unsigned classShift = 16;

struct AsmOperand {
  std::uint32_t number;
  std::string_view regClass;
};

/// Finds each `1835018 /* regdef:VGPR_32 */`.
std::vector<AsmOperand> asmOperandsOf(std::string_view line) {
  std::vector<AsmOperand> operands;
  for (std::size_t at = line.find(" /* reg"); at != std::string::npos;
       at = line.find(" /* reg", at + 1)) {
    const std::string_view before = line.substr(0, at);
    const auto number = parseNumber<std::uint32_t>(before.substr(before.rfind(' ') + 1));
    const std::string_view word = line.substr(at + 4, line.find(' ', at + 4) - at - 4);
    if (const std::size_t colon = word.find(':'); number && colon != std::string::npos)
      operands.push_back({*number, word.substr(colon + 1)});
  }
  return operands;
}

/// Has the linked LLVM print an operand of each class, and reads its comments.
std::map<std::string, std::uint32_t, std::less<>> linkedClassNumbers() {
  // It has more, but those are all made from these, and `asm` never asks for them.
  constexpr std::uint32_t classes = 600;
  constexpr std::uint32_t oneResult = 10;
  Input probe{"classes.mir", InputKind::Mir, "---\nname: classes\nbody: |\n  bb.0:\n"};
  for (std::uint32_t id = 1; id <= classes; ++id)
    probe.content += fmt::format("    {}, {}, implicit-def $vgpr0\n", isa::emptyAssembly,
                                 id << classShift | oneResult);
  const Trace trace = record(
      {.flags = {{"-mtriple=amdgcn", "-mcpu=gfx90a", "-run-pass=none"}}, .verify = false}, probe);
  std::map<std::string, std::uint32_t, std::less<>> numbers;
  for (const FunctionTrace &function : trace.run().functions)
    for (const BlockRef &block : function.passes.at(0)->mir->blocks)
      for (const Instr *instr : block->instrs)
        for (const AsmOperand &operand : asmOperandsOf(instr->text()))
          numbers.emplace(operand.regClass, operand.number >> classShift);
  return numbers;
}

} // namespace

std::vector<std::string> neededChanges(std::string_view mir) {
  std::vector<std::string> changes;
  const std::vector<std::string_view> lines = split(mir, '\n');
  for (const OldKey &key : oldKeys) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < lines.size(); ++i)
      if (std::string_view rest = trim(lines[i]);
          consume(rest, key.start) && !rest.empty() && !contains(rest, "["))
        places.push_back(i + 1);
    if (!places.empty())
      changes.push_back(fmt::format("{} (line {}{})", key.change, places.front(),
                                    places.size() > 1 ? " and later" : ""));
  }
  return changes;
}

std::optional<std::string_view> laterSpelling(std::string_view complaint) {
  // LLVM gives the place and its reason, then the line, then a caret.
  const std::vector<std::string_view> lines = split(complaint, '\n');
  if (lines.size() < 2)
    return std::nullopt;
  constexpr std::size_t mostSearched = 2000;
  const std::string line(trim(lines[1]).substr(0, mostSearched));
  const auto has = [&](const char *pattern) {
    return std::regex_search(line, std::regex(pattern));
  };
  if (isa::isInlineAssembly(line) && has(R"re(", [a-z]|, (reguse|regdef|clobber|imm)\b)re"))
    return "symbolic INLINEASM operands";
  if (has(R"(%[\w.]+(:\w+)?\((<\d+ x )?(i|f|bf)\d+>?\)|\((load|store) [a-z ]*\((<\d+ x )?(i|f|bf)\d+)"))
    return "a generic register or an access with an integer or float type";
  if (has(R"(\bf0x[0-9A-Fa-f]+|[ (][-+](inf|qnan|s?nan)\b|\b0x[0-9A-Fa-f]*\.[0-9A-Fa-f]*[pP])") ||
      (contains(lines[0], "floating point constant invalid for type") && has(R"(\d\.\d)")))
    return "a float literal in the new form";
  return std::nullopt;
}

std::optional<std::string> checkInlineAsmClasses(const Input &mir) {
  std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> firstLines;
  std::size_t number = 0;
  for (const std::string_view line : split(mir.content, '\n')) {
    ++number;
    if (isa::isInlineAssembly(trim(line)))
      for (const AsmOperand &operand : asmOperandsOf(line))
        firstLines.try_emplace({operand.number, operand.regClass}, number);
  }
  if (firstLines.empty())
    return std::nullopt;
  const auto linked = linkedClassNumbers();
  std::vector<std::string> changes;
  for (const auto &[operand, line] : firstLines) {
    const auto id = linked.find(operand.second);
    if (id != linked.end() && id->second != operand.first >> classShift)
      changes.push_back(fmt::format("{} to {} for {} (line {})", operand.first,
                                    id->second << classShift | (operand.first & 0xFFFFU),
                                    operand.second, line));
  }
  if (changes.empty())
    return std::nullopt;
  return fmt::format("{}: the INLINEASM operands have the class numbers of another release, so the "
                     "linked LLVM's passes would take them for other classes than their comments "
                     "say; change {}, or use --llc.",
                     mir.name, fmt::join(changes, ", "));
}

} // namespace mirscope
