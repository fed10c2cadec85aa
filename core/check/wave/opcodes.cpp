#include "check/wave/opcodes.h"

#include "trace/text.h"

namespace mirscope::wave {
namespace {

std::string_view operandClass(const Builder &builder, unsigned operand) {
  const OpcodeInfo *info = builder.info();
  return info != nullptr && operand < info->operands.size() ? info->operands[operand].regClass
                                                            : std::string_view();
}

} // namespace

std::string plainName(std::string_view opcode) {
  std::string name;
  for (const std::string_view word : split(opcode, '_'))
    if (!isOneOf(word, {"e32", "e64", "term", "nosdst", "t16", "fake16", "mac", "vgprcd", "twoaddr",
                        "threeaddr", "pad", "s", "nop"}))
      name.append(name.empty() ? "" : "_").append(word);
  return name;
}

bool Sources::isPlain() const {
  return std::ranges::all_of(list, [](const Source &source) { return source.modifiers == 0; }) &&
         std::ranges::all_of(trailing, [](std::int64_t value) { return value == 0; });
}

Sources findSources(const Builder &builder, bool literals) {
  Sources sources;
  for (unsigned index = 0; index < builder.explicitOperands(); ++index) {
    const Operand &operand = builder.operand(index);
    if (operand.isDef || operand.kind == OperandKind::RegMask)
      continue;
    if (operand.isImm() && builder.info() != nullptr && operandClass(builder, index).empty() &&
        !std::exchange(literals, false)) {
      sources.trailing.push_back(operand.imm());
      continue;
    }
    std::uint32_t modifiers = 0;
    for (const std::int64_t value : sources.trailing)
      modifiers = modifiers == 0 ? value : mix(modifiers, value);
    sources.trailing.clear();
    sources.list.push_back({index, modifiers});
  }
  return sources;
}

Words readSource(Builder &builder, unsigned operand) {
  const Operand &source = builder.operand(operand);
  const RegClassInfo *regClass =
      lookUp(builder.listing().target().classes, operandClass(builder, operand));
  const unsigned bits = regClass != nullptr ? regClass->bits : 32;
  const bool absent = source.isReg() && source.reg().file == RegFile::None;
  Words words = builder.read(operand, absent ? 1 : std::max(bits / 32, 1U));
  if (bits == 16 && words.front().part == Part::Whole)
    words.front().part = Part::Low;
  return words;
}

std::optional<unsigned> findImplicitUse(const Builder &builder, RegFile file) {
  const std::vector<Operand> &operands = builder.syntax().operands;
  for (unsigned index = builder.explicitOperands(); index < operands.size(); ++index)
    if (operands[index].isUse() && operands[index].reg().file == file)
      return index;
  return std::nullopt;
}

bool definesImplicitly(const Builder &builder, RegFile file) {
  return std::ranges::any_of(builder.syntax().operands, [&](const Operand &operand) {
    return operand.isDef && operand.isImplicit && operand.reg().file == file;
  });
}

} // namespace mirscope::wave
