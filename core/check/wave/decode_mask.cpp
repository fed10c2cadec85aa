#include "check/wave/opcodes.h"

#include "trace/text.h"

#include <array>

namespace mirscope::wave {
namespace {

struct NamedBits {
  std::string_view name;
  std::uint8_t bits;
};

constexpr auto truthTables = std::to_array<NamedBits>({{"AND", truth::both},
                                                       {"OR", truth::either},
                                                       {"XOR", truth::differ},
                                                       {"ANDN2", truth::firstOnly},
                                                       {"ANDN1", 0b0010},
                                                       {"ORN2", 0b1101},
                                                       {"ORN1", 0b1011},
                                                       {"NAND", 0b0111},
                                                       {"NOR", 0b0001},
                                                       {"XNOR", 0b1001},
                                                       {"NOT", 0b0011}});

/// Sets of `relation` bits.
constexpr auto predicates = std::to_array<NamedBits>({{"F", 0},
                                                      {"LT", 1},
                                                      {"EQ", 2},
                                                      {"LE", 3},
                                                      {"GT", 4},
                                                      {"LG", 5},
                                                      {"NE", 5},
                                                      {"GE", 6},
                                                      {"O", 7},
                                                      {"T", 7},
                                                      {"U", 8},
                                                      {"NGE", 9},
                                                      {"NLG", 10},
                                                      {"NGT", 11},
                                                      {"NLE", 12},
                                                      {"NEQ", 13},
                                                      {"NLT", 14},
                                                      {"TRU", 15}});

std::optional<std::uint8_t> findBits(std::span<const NamedBits> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &NamedBits::name);
  return found == table.end() ? std::nullopt : std::optional(found->bits);
}

void emitSaveExec(Builder &builder, std::uint8_t table, unsigned size, bool savesResult) {
  const Words exec = builder.words(Reg::physical(RegFile::Exec, 0, size));
  const Words saved = builder.temporary(size);
  builder.move(saved, exec);
  builder.logic(table, exec + builder.scc(), builder.readSized(1, size), exec);
  builder.makeMain();
  builder.move(builder.write(0, size), savesResult ? exec : saved);
}

/// `words` is `S`, the operation, perhaps `SAVEEXEC`, and the width.
bool decodeLogic(Builder &builder, const std::vector<std::string_view> &words) {
  if (words.size() > 4 || words[0] != "S" || !isOneOf(words.back(), {"B32", "B64"}) ||
      builder.explicitOperands() < 2)
    return false;
  const unsigned size = words.back() == "B64" ? 2 : 1;
  if (builder.write(0, size).size() != size)
    return false;
  if (words[1] == "WQM" && words.size() == 3) {
    builder.program().usesQuads = true;
    builder.emit(Action::WholeQuads, builder.readSized(1, size),
                 builder.write(0, size) + builder.scc());
    builder.makeMain();
    return true;
  }
  const auto table = findBits(truthTables, words[1]);
  if (!table || (words.size() == 4 && !isOneOf(words[2], {"SAVEEXEC", "WREXEC"})))
    return false;
  if (words.size() == 4) {
    emitSaveExec(builder, *table, size, words[2] == "WREXEC");
    return true;
  }
  const Words second =
      builder.explicitOperands() > 2 ? builder.readSized(2, size) : builder.constant(0, size);
  builder.logic(*table, builder.write(0, size) + builder.scc(), builder.readSized(1, size), second);
  builder.makeMain();
  return true;
}

Words compareResults(Builder &builder) {
  Words results;
  for (unsigned index = 0; index < builder.syntax().operands.size(); ++index) {
    const Operand &operand = builder.operand(index);
    const RegFile file = operand.reg().file;
    if (!operand.isDef || (operand.isImplicit && file != RegFile::Vcc && file != RegFile::Exec))
      continue;
    Words mask = builder.write(index, builder.maskWords());
    mask.resize(std::min<std::size_t>(mask.size(), builder.maskWords()));
    results = results + asMask(mask);
  }
  return results;
}

Words compareSource(Builder &builder, Sources::Source source, std::string_view type, bool isShort) {
  Words words = builder.readSized(source.operand, type.ends_with("64") ? 2 : 1);
  if (const Operand &operand = builder.operand(source.operand); isShort && operand.isImm()) {
    const std::int64_t value = operand.imm();
    words = builder.constant(type[0] == 'I' ? static_cast<std::int16_t>(value) : value & 0xFFFF, 1);
  }
  for (Access &access : words) {
    access.salt = source.modifiers;
    if (type.ends_with("16") && access.part == Part::Whole)
      access.part = Part::Low;
  }
  return words;
}

/// `words` is `S` or `V`, `CMP` or a variant of it, the predicate, and the type.
bool decodeCompare(Builder &builder, const std::vector<std::string_view> &words) {
  if (words.size() != 4 || !isOneOf(words[1], {"CMP", "CMPK", "CMPX"}) || words[3].empty())
    return false;
  const bool isShort = words[1] == "CMPK";
  const auto relations = findBits(predicates, words[2]);
  const Sources sources = findSources(builder, isShort);
  if (!relations || sources.list.size() != 2)
    return false;
  const Words to = words[0] == "S" ? builder.scc() : compareResults(builder);
  if (to.empty())
    return false;
  NumberType type = NumberType::Float;
  if (words[3][0] == 'U' || words[3][0] == 'I')
    type = words[3][0] == 'U' ? NumberType::Unsigned : NumberType::Signed;
  emitCompare(builder, *relations, type, compareSource(builder, sources.list[0], words[3], false),
              compareSource(builder, sources.list[1], words[3], isShort), to);
  builder.makeMain();
  return true;
}

} // namespace

Words asMask(Words words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i].isMask = true;
    words[i].salt = i;
  }
  return words;
}

Op &emitCompare(Builder &builder, std::uint8_t relations, NumberType type, Words a, Words b,
                const Words &to) {
  const std::uint8_t order = relations & (relation::less | relation::greater);
  if (order == relation::greater) {
    std::swap(a, b);
    relations ^= relation::less | relation::greater;
  }
  Op &op = builder.emit(Action::Compare, a + b, to, relations);
  op.commutes = order != relation::less && order != relation::greater;
  op.type = op.commutes && type == NumberType::Signed ? NumberType::Unsigned : type;
  op.isVector = to.front().isMask;
  op.firstSource = op.secondSource = a.size();
  op.signature = mix(op.signature, mix(indexOf(op.type), op.isVector ? 1 : 0)) +
                 mix(a.front().salt, 0) + mix(b.front().salt, 0);
  return op;
}

bool decodeMask(Builder &builder, std::string_view name) {
  if (!startsWithAny(name, {"S_", "V_CMP"}))
    return false;
  const std::vector<std::string_view> words = split(name, '_');
  return words.size() >= 3 && (decodeLogic(builder, words) || decodeCompare(builder, words));
}

} // namespace mirscope::wave
