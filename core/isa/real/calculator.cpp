#include "isa/real/calculator.h"

#include "support/text.h"

namespace mirscope::isa {
namespace {

Field nextField(unsigned &dwords, const Term &term, Format format) {
  const Field field{static_cast<std::uint16_t>(32 * dwords), format.bits, format};
  dwords += term.isLaneBit || (term.isBoolean && !term.isMask) ? 1 : term.dwords;
  return field;
}

std::string_view flagsOf(const Syntax &syntax) {
  const std::string_view start(syntax.line.begin(), syntax.opcode.begin());
  return start.substr(std::min(start.rfind(" = "), start.size()));
}

} // namespace

Field Calculator::input(const Term &term, Format format) {
  reader_.addInput(term);
  return nextField(inputDwords_, term, format);
}

Field Calculator::result(const Term &term, Format format) {
  reader_.addResult(term);
  return nextField(resultDwords_, term, format);
}

void Calculator::add(const Element &element) {
  calculation_.elements.push_back(element);
  calculation_.onlyCopies &= element.formula->names.starts_with("MOV ");
  calculation_.usesLane |= element.formula->names.starts_with("MBCNT");
}

void Calculator::copy(const Field &to, const Field &from) {
  static const Formula &move = formulaNamed("MOV");
  add({&move, {from}, to});
}

void Calculator::copyBits(const Field &to, const Field &from, unsigned count) {
  for (unsigned done = 0; done < count;) {
    const unsigned size = std::min(count - done, 32 - ((to.offset + done) % 32));
    copy(to.part(done, size), from.part(done, size));
    done += size;
  }
}

void Calculator::clearBits(const Field &to, unsigned count) {
  for (unsigned done = 0; done < count; done += 32)
    copy(to.part(done, std::min(count - done, 32U)), {});
}

Operation &Calculator::emit() {
  Operation &op = reader_.emit(Action::Calculate);
  op.identity = reader_.opcode().nameHash;
  op.detail = reader_.out().calculations.size();
  op.isCrossLane = calculation_.shuffle.has_value();
  calculation_.onlyCopies &= !op.isCrossLane;
  reader_.out().calculations.push_back(std::move(calculation_));
  return op;
}

Operation &calculateWhole(Reader &reader, const Formula &formula, const Term &to,
                          Reader::Terms from) {
  const auto formatOf = [](const Term &term) {
    return Format{static_cast<std::uint8_t>(32 * term.dwords)};
  };
  Calculator calculator(reader);
  Element element{.formula = &formula, .result = calculator.result(to, formatOf(to))};
  for (std::size_t i = 0; const Term &term : from)
    element.sources.at(i++) = calculator.input(term, formatOf(term));
  calculator.add(element);
  return calculator.emit();
}

EnumSet<Promise> promisesOf(const Syntax &syntax) {
  constexpr auto words =
      std::to_array<std::pair<std::string_view, Promise>>({{"nuw", Promise::NoUnsignedWrap},
                                                           {"nsw", Promise::NoSignedWrap},
                                                           {"nusw", Promise::NoWrap},
                                                           {"inbounds", Promise::NoWrap},
                                                           {"exact", Promise::Exact},
                                                           {"disjoint", Promise::Disjoint},
                                                           {"nneg", Promise::NotNegative},
                                                           {"samesign", Promise::SameSign}});
  const std::string_view flags = flagsOf(syntax);
  EnumSet<Promise> promises;
  for (const auto &[word, promise] : words)
    promises.add(promise, containsName(flags, word));
  return promises;
}

std::optional<Typed> typedOperand(const Reader &reader, unsigned index) {
  const Operand &operand = reader.operand(index);
  if (operand.isImm())
    return Typed{reader.term(index), {1, 32}};
  if (!operand.isReg())
    return std::nullopt;
  const RegInfo info = reader.listing().regInfo(operand.reg());
  const GenericType type = info.type.empty() ? GenericType{1, info.bits} : parseType(info.type);
  Term term = reader.term(index);
  if (type.bits() == 1 && !term.isVector)
    term = operand.isDef ? reader.maskResult(index) : reader.laneBit(index);
  if (type.bits() == 0 || type.bits() > 32U * term.dwords)
    return std::nullopt;
  return Typed{term, type};
}

bool maySetRounding(const Instr &instr) {
  return startsWithAny(instr.opcode(), {"S_SETREG", "S_ROUND_MODE", "G_SET_ROUNDING", "G_SET_FPENV",
                                        "G_SET_FPMODE"});
}

bool hasFastMath(const Syntax &syntax) {
  return containsAny(flagsOf(syntax),
                     {"nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"});
}

} // namespace mirscope::isa
