#include "isa/reader.h"

#include "support/hash.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope::isa {
namespace {

using enum OperandRole;

bool isSourceRole(OperandRole role) { return role == Src0 || role == Src1 || role == Src2; }

OperandRole modifiersOf(OperandRole source) {
  return idAt<OperandRole>(indexOf(Src0Modifiers) + indexOf(source) - indexOf(Src0));
}

/// A constant has the size of its operand's class, and repeats where that holds several elements.
Term sourceTerm(const Reader &reader, unsigned index) {
  const OperandInfo &info = reader.infoOf(index);
  const Operand &operand = reader.operand(index);
  Term term = reader.term(index);
  term.isTied = info.tiedTo.has_value() || info.role == Old;
  // An excerpt may use a register whose class it does not give.
  const bool lacksWidth = !operand.isReg() || operand.reg().file == RegFile::Other ||
                          (term.is(RegFile::Virtual) && term.reg.isWhole() &&
                           reader.listing().regInfo(term.reg).bits == 0);
  term.mayBeReadInPart = info.elementBits != 0 && info.elementBits < 32;
  if (term.isRegister() && !lacksWidth && !contains(info.regClass, "16"))
    return term;
  // A literal has no class, and stands where its longer encoding has a source like the first.
  const unsigned classed = info.role == Literal ? reader.find(Src0).value_or(index) : index;
  const RegClassInfo *regClass =
      lookUp(reader.listing().target().classes, reader.infoOf(classed).regClass);
  const unsigned bits = regClass != nullptr ? regClass->bits : info.elementBits;
  if (lacksWidth)
    term.dwords = std::max(bits / 32, 1U);
  if (regClass != nullptr && bits == 16 && term.part == Part::Whole)
    term.part = Part::Low;
  if (term.isConstant()) {
    term.period = (info.elementBits + 31) / 32;
    term.mayBeReadInPart = info.elementBits < 32;
    if (info.role == Literal && reader.has(Quirk::ShortLiteral))
      term.value = static_cast<std::int16_t>(term.value);
  }
  return term;
}

} // namespace

Term Term::sized(unsigned count) const {
  Term term = *this;
  term.dwords = count;
  return term;
}

Term Term::slice(unsigned first, unsigned count) const {
  Term term = sized(count);
  if (isRegister() && first + count > dwords)
    term.kind = Kind::Undefined;
  else if (isRegister())
    term.reg = reg.part(first, count);
  else if (isConstant())
    term.value = static_cast<std::int64_t>(dword(first) | std::uint64_t{dword(first + 1)} << 32U);
  else if (kind == Kind::Symbol)
    term.value += first;
  return term;
}

bool Sources::arePlain(std::size_t count) const {
  return list.size() == count && settings == 0 &&
         std::ranges::all_of(list, [](const Term &source) { return source.modifiers == 0; });
}

Reader::Reader(Decoder &decoder, Row row, Decoded &out)
    : decoder_(decoder), row_(row), out_(out), syntax_(listing().instr(row)->syntax()),
      info_(listing().opcodeInfo(row)), whole_(describe(*listing().instr(row))) {
  while (explicitCount_ < syntax_.operands.size() && !syntax_.operands[explicitCount_].isImplicit)
    ++explicitCount_;
  endOperand_ = explicitCount_;
}

const Operand &Reader::operand(std::size_t index) const {
  static constexpr Operand missing;
  return index < syntax_.operands.size() ? syntax_.operands[index] : missing;
}

const OperandInfo &Reader::infoOf(unsigned index) const {
  static const OperandInfo unknown;
  return info_ != nullptr && index < info_->operands.size() ? info_->operands[index] : unknown;
}

std::optional<unsigned> Reader::find(OperandRole role) const {
  for (unsigned index = firstOperand_; index < endOperand_; ++index)
    if (infoOf(index).role == role)
      return index;
  return std::nullopt;
}

std::int64_t Reader::immediate(OperandRole role) const {
  const auto index = find(role);
  return index && operand(*index).isImm() ? operand(*index).imm() : 0;
}

std::vector<unsigned> Reader::findAll(OperandRole role) const {
  std::vector<unsigned> found;
  for (unsigned index = firstOperand_; index < endOperand_; ++index)
    if (infoOf(index).role == role)
      found.push_back(index);
  return found;
}

bool Reader::isUnderstood() const {
  if (info_ == nullptr || info_->operands.size() != explicitCount_)
    return false;
  for (unsigned index = firstOperand_; index < endOperand_; ++index)
    if (operand(index).isImm() && operand(index).imm() != 0 && infoOf(index).role == None &&
        infoOf(index).regClass.empty())
      return false;
  return true;
}

std::optional<unsigned> Reader::implicitUse(RegFile file) const {
  for (unsigned index = explicitCount_; index < syntax_.operands.size(); ++index)
    if (operand(index).isUse() && operand(index).reg().file == file)
      return index;
  return std::nullopt;
}

bool Reader::definesImplicitly(RegFile file) const {
  return std::ranges::any_of(syntax_.operands, [&](const Operand &each) {
    return each.isDef && each.isImplicit && each.reg().file == file;
  });
}

Sources Reader::sources(OperandRole apart) const {
  thread_local std::vector<Term> list;
  list.clear();
  const bool hasLiteral = has(Quirk::Literal) || has(Quirk::ShortLiteral);
  std::uint32_t settings = 0;
  std::uint32_t position = 0;
  for (unsigned index = firstOperand_; index < endOperand_; ++index) {
    const Operand &each = operand(index);
    const OperandRole role = infoOf(index).role;
    if (each.isDef || each.kind == OperandKind::RegMask)
      continue;
    if (!each.isImm() || info_ == nullptr || isSourceRole(role) ||
        !infoOf(index).regClass.empty() || (role == Literal && hasLiteral)) {
      list.push_back(sourceTerm(*this, index));
      list.back().modifiers = isSourceRole(role) ? immediate(modifiersOf(role)) : 0;
    } else if (role != Hint && role != apart && (role < Src0Modifiers || role > Src2Modifiers)) {
      ++position;
      settings += each.imm() != 0 ? mix(position, each.imm()) | 1U : 0;
    }
  }
  return {list, settings};
}

bool Reader::turnToHalf(unsigned half) {
  // Both results come first, and each half's inputs begin with `src0` or its modifiers.
  firstOperand_ = 2;
  endOperand_ = explicitCount_;
  const auto firstSource = find(Src0);
  firstOperand_ = firstSource.value_or(endOperand_) + 1;
  const auto second = find(Src0Modifiers) ? find(Src0Modifiers) : find(Src0);
  firstOperand_ = half == 0 || !second ? 2 : *second;
  if (!second)
    return false;
  endOperand_ = half == 0 ? *second : explicitCount_;
  resultIndex_ = half;
  opcode_ = &describe(whole_.halves.at(half));
  return true;
}

Term Reader::named(Reg reg, unsigned dwords) const {
  const RegInfo info = listing().regInfo(reg.isVirtual() ? reg.whole() : reg);
  if (reg.isWhole())
    dwords = info.bits == 0 ? dwords : info.dwords();
  else if (reg.file != RegFile::Other)
    dwords = reg.dwords();
  Term term = Term::of(Term::Kind::Register, dwords);
  term.reg = reg;
  term.isBoolean = info.bits == 1;
  term.isVector = term.isBoolean || (info.bank != Bank::Sgpr && info.bank != Bank::Special);
  if (info.bank == Bank::Unknown && !term.isBoolean && decoder_.holdsMask(reg))
    term.isVector = false;
  term.part = info.bits == 16 && reg.isVirtual() ? Part::Low : partOf(reg);
  return term;
}

Term Reader::term(unsigned index, unsigned dwords) const {
  const Operand &each = operand(index);
  Term term = Term::constant(each.isImm() ? each.imm() : 0, dwords);
  if (each.isReg()) {
    const Reg reg = each.reg();
    if (reg.file != RegFile::None &&
        (reg.file != RegFile::Other || !syntax_.valueText(each).starts_with("$sgpr_null")))
      term = named(reg, dwords);
    else if (each.isDef)
      term = temporary(3, dwords);
  } else if (const auto address = decoder_.addressOf(syntax_, each)) {
    term = Term::of(Term::Kind::FrameAddress, dwords, *address);
  } else if (!each.isImm()) {
    const std::string_view text = syntax_.valueText(each);
    if (text.size() > 1 && text[0] == '%' && std::isdigit(text[1]) != 0)
      out_.obstacle = "a subregister index is unknown";
    term.kind = Term::Kind::Symbol;
    term.value = each.kind == OperandKind::StackSlot ? mix(0, each.reg().number) : hashText(text);
  }
  term.operand = index;
  term.isUndef = each.isUndef && !each.isDef;
  term.isLast = each.isKill || each.isDead;
  return term;
}

Term Reader::scalar(unsigned index, unsigned dwords) const {
  Term result = term(index, dwords).sized(dwords);
  result.isMask = result.isBoolean;
  return result;
}

Term Reader::mask(unsigned index) const {
  Term result = scalar(index, decoder_.maskDwords());
  // Generic code has no banks at first, and a saved mask can only get the scalar one.
  if (isGeneric(syntax_.opcode) && !result.isBoolean)
    result.isVector = false;
  return result;
}

Term Reader::maskResult(unsigned index) const {
  Term result = mask(index);
  if (!result.isBoolean)
    result.dwords = std::min(result.dwords, term(index, result.dwords).dwords);
  result.isMask = true;
  return result;
}

Term Reader::laneBit(unsigned index) const {
  Term result = mask(index);
  result.isLaneBit = true;
  result.isMask = false;
  return result;
}

Operation &Reader::emit(Action action, Terms inputs, Terms results, std::size_t variant) {
  out_.allInputs.insert(out_.allInputs.end(), inputs);
  out_.allResults.insert(out_.allResults.end(), results);
  Operation op;
  op.action = action;
  op.variant = variant;
  if (!out_.operations.empty()) {
    op.firstInput = out_.operations.back().endInput;
    op.firstResult = out_.operations.back().endResult;
  }
  op.endInput = out_.allInputs.size();
  op.endResult = out_.allResults.size();
  return out_.operations.emplace_back(op);
}

bool Reader::makeMain(MoveKind kind) {
  out_.operations.back().isMain = true;
  out_.operations.back().moveKind = kind;
  return true;
}

void Reader::keep(std::size_t count) {
  out_.operations.resize(count);
  out_.allInputs.resize(count == 0 ? 0 : out_.operations.back().endInput);
  out_.allResults.resize(count == 0 ? 0 : out_.operations.back().endResult);
}

} // namespace mirscope::isa
