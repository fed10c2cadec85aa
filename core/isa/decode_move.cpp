#include "isa/reader.h"

#include "support/text.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace mirscope::isa {
namespace {

constexpr unsigned mostDwords = 32;

void addPair(Reader &reader, const Term &to, const Term &from) {
  reader.addInput(from.isRegister() ? from : from.sized(to.dwords));
  reader.addResult(to);
}

bool emitPairs(Reader &reader, MoveKind kind) {
  Operation &op = reader.emit(Action::Move);
  op.isWholeWave = reader.has(Quirk::WholeWave);
  op.needsWholeWave = reader.has(Quirk::NeedsWholeWave);
  return op.firstResult < op.endResult && reader.makeMain(kind);
}

bool copy(Reader &reader, unsigned source, MoveKind kind) {
  const Term to = reader.result(reader.term(source).dwords);
  const Term from = reader.term(source, to.dwords);
  // COPY_LANEMASK names the halves that it copies.
  std::string_view halves = reader.syntax().valueText(reader.operand(2));
  if (consume(halves, "lanemask(0x") && consumeEnd(halves, ")")) {
    const HalfMask copied = parseNumber<HalfMask>(halves, 16).value_or(~HalfMask{0});
    for (unsigned i = 0; i < to.dwords; ++i)
      addPair(reader, to.slice(i), (copied & halfMask(2 * i, 2)) != 0 ? from.slice(i) : Term{});
  } else {
    addPair(reader, to, from);
  }
  return emitPairs(reader, kind);
}

bool hardwareMove(Reader &reader) {
  // With M0 it is an indexed move, as older releases write it.
  if (reader.has(Quirk::UsesImplicit) && reader.implicitUse(RegFile::M0))
    return false;
  if (reader.explicitCount() == 2)
    return copy(reader, 1, MoveKind::Move);
  const Sources sources = reader.sources();
  return sources.arePlain(1) && copy(reader, sources.list[0].operand, MoveKind::Move);
}

std::uint64_t reverseBits(std::uint64_t value, unsigned width) {
  std::uint64_t reversed = 0;
  for (unsigned bit = 0; bit < width; ++bit)
    reversed |= ((value >> bit) & 1U) << (width - 1 - bit);
  return reversed;
}

bool makeConstant(Reader &reader) {
  if (reader.explicitCount() != 2 || !reader.operand(1).isImm())
    return false;
  const std::int64_t input = reader.operand(1).imm();
  std::int64_t value = static_cast<std::int16_t>(input);
  if (reader.opcode().form == Form::Complement)
    value = ~input;
  else if (reader.opcode().form == Form::BitReverse)
    value = reverseBits(input, reader.opcode().bits);
  addPair(reader, reader.result(), Term::constant(value));
  return emitPairs(reader, MoveKind::Move);
}

/// `float 1.5`, `double 0x3FF8000000000000` or `half 0xH3E00`. A float is written as a double.
std::optional<std::uint64_t> floatBits(std::string_view type, std::string_view text) {
  if (consume(text, "0xH") || consume(text, "0xR"))
    return parseNumber<std::uint16_t>(text, 16);
  if (consume(text, "f0x"))
    return parseNumber<std::uint64_t>(text, 16);
  double value = 0;
  if (consume(text, "0x")) {
    const auto bits = parseNumber<std::uint64_t>(text, 16);
    if (!bits)
      return std::nullopt;
    value = std::bit_cast<double>(*bits);
    // A conversion would make a signalling NaN quiet.
    if (type == "float" && std::isnan(value))
      return (*bits >> 63U << 31U) | 0x7F800000U | ((*bits >> 29U) & 0x7FFFFFU);
  } else if (std::from_chars(text.begin(), text.end(), value).ptr != text.end()) {
    return std::nullopt;
  }
  return isOneOf(type, {"float", "double"})
             ? std::optional(encodeFloat(value, type == "float" ? 32 : 64))
             : std::nullopt;
}

bool genericConstant(Reader &reader) {
  const std::vector<std::string_view> words =
      split(reader.syntax().valueText(reader.operand(1)), ' ');
  if (words.size() != 2)
    return false;
  std::optional<std::int64_t> value = parseNumber<std::int64_t>(words[1]);
  if (!words[0].starts_with('i'))
    value = floatBits(words[0], words[1]);
  else if (words[0] == "i1")
    value = isOneOf(words[1], {"false", "0"}) ? 0 : -1;
  if (!value)
    return false;
  addPair(reader, reader.result(), Term::constant(*value));
  return emitPairs(reader, MoveKind::Move);
}

bool phi(Reader &reader) {
  const Term to = reader.result();
  for (unsigned index = 1; reader.operand(index + 1).kind == OperandKind::Block; index += 2)
    if (const auto from = reader.listing().findBlock(reader.operand(index + 1).block())) {
      addPair(reader, to, reader.term(index, to.dwords));
      emitPairs(reader, MoveKind::Phi);
      reader.out().operations.back().block = from;
    }
  return true;
}

/// The part of `tuple` that the subregister index in operand `index` names.
std::optional<Term> subRegister(const Reader &reader, const Term &tuple, unsigned index) {
  const Reg part = reader.operand(index).reg();
  if (reader.operand(index).kind != OperandKind::SubRegIndex ||
      part.firstDword() + part.dwords() > tuple.dwords)
    return std::nullopt;
  Term term = tuple.slice(part.firstDword(), part.dwords());
  if (part.halves == 1)
    term.part = partOf(part);
  return term;
}

/// What no part fills comes from `rest`. The parts follow it, as they may fill half a dword.
bool buildTuple(Reader &reader, unsigned firstPart, const Term &rest) {
  const Term to = reader.result();
  HalfMask filled = 0;
  for (unsigned index = firstPart + 1; index < reader.explicitCount(); index += 2) {
    if (reader.operand(index).kind != OperandKind::SubRegIndex)
      return false;
    if (const Reg part = reader.operand(index).reg(); subRegister(reader, to, index))
      filled |= halfMask(part.firstHalf, part.halves);
  }
  for (unsigned i = 0; i < to.dwords; ++i)
    if ((~filled & halfMask(2 * i, 2)) != 0)
      addPair(reader, to.slice(i), rest.slice(i));
  for (unsigned index = firstPart + 1; index < reader.explicitCount(); index += 2)
    if (const auto part = subRegister(reader, to, index))
      addPair(reader, *part, reader.term(index - 1));
  return emitPairs(reader, MoveKind::Tuple);
}

bool extract(Reader &reader) {
  const auto part = subRegister(reader, reader.term(1), 2);
  if (part)
    addPair(reader, reader.result(part->dwords), *part);
  return part && emitPairs(reader, MoveKind::Tuple);
}

bool packedMove(Reader &reader) {
  constexpr std::uint32_t negations = 3;
  constexpr std::uint32_t selectsHigh = 4;
  const Sources sources = reader.sources();
  const Term to = reader.result();
  if (sources.list.size() != 2 || to.dwords != 2 || !reader.find(OperandRole::Src0Modifiers))
    return false;
  for (unsigned i = 0; i < 2; ++i) {
    const Term &source = sources.list[i];
    if ((source.modifiers & negations) != 0)
      return false;
    addPair(reader, to.slice(i), source.slice((source.modifiers & selectsHigh) != 0 ? 1 : 0));
  }
  return emitPairs(reader, MoveKind::Move);
}

bool swap(Reader &reader) {
  addPair(reader, reader.term(0), reader.term(2));
  addPair(reader, reader.term(1), reader.term(3));
  return reader.explicitCount() == 4 && emitPairs(reader, MoveKind::Move);
}

/// The constant in M0 at this instruction, as far as the code without joins above it shows.
std::optional<std::uint32_t> constantInM0(const Reader &reader) {
  const Listing &listing = reader.listing();
  const ListedBlock *block = &listing.block(listing.blockOf(reader.row()));
  for (Row row = rowBefore(reader.row());; --row) {
    for (; row == block->label; row = rowBefore(block->end)) {
      if (block->predecessors.size() != 1 || !block->dominator)
        return std::nullopt;
      block = &listing.block(block->predecessors[0]);
    }
    const std::vector<Operand> &operands = listing.instr(row)->operands();
    if (std::ranges::none_of(operands, [](const Operand &each) {
          return each.isDef && each.reg().file == RegFile::M0;
        }))
      continue;
    const Form form = describe(*listing.instr(row)).form;
    if (operands.size() < 2 || !operands[1].isImm())
      return std::nullopt;
    const std::int64_t value = operands[1].imm();
    if (form == Form::BitReverse)
      return reverseBits(value, 32);
    if (form == Form::Move || form == Form::ShortConstant)
      return form == Form::Move ? value : static_cast<std::int16_t>(value);
    return std::nullopt;
  }
}

bool spill(Reader &reader, Reg slot, unsigned offset) {
  const Term data = reader.term(0);
  const bool reloads = reader.operand(0).isDef;
  const auto add = [&](const Term &part, unsigned first) {
    Term place = reader.named(slot.part((offset / 4) + first, part.dwords));
    place.isVector = part.isVector;
    place.part = part.part == Part::Whole ? Part::Whole : Part::Low;
    addPair(reader, reloads ? part : place, reloads ? place : part);
  };
  if (!data.isRegister())
    return false;
  if (reader.has(Quirk::BlockTransfer)) {
    const std::optional<std::uint32_t> picked =
        reader.find(OperandRole::Mask) ? reader.immediate(OperandRole::Mask) : constantInM0(reader);
    // These save callee-saved registers only, which the function itself never reads back.
    if (picked.value_or(0) == 0)
      return true;
    for (unsigned i = 0; i < mostDwords; ++i)
      if (((*picked >> i) & 1U) != 0)
        add(data.slice(i), i);
  } else {
    add(data, 0);
  }
  return emitPairs(reader, reloads ? MoveKind::Reload : MoveKind::Spill);
}

bool loweredSpill(Reader &reader) {
  const Syntax &syntax = reader.syntax();
  const std::optional<Reg> slot = syntax.access.slot();
  return slot && reader.decoder().isSpillSlot(*slot) &&
         std::ranges::count(syntax.operands, OperandKind::StackSlot, &Operand::kind) == 0 &&
         spill(reader, *slot, syntax.access.slotOffset);
}

} // namespace

bool decodeMove(Reader &reader) {
  const bool hasResult = reader.operand(reader.resultIndex()).isDef;
  const bool isBinary = hasResult && reader.explicitCount() >= 2;
  switch (reader.opcode().form) {
  case Form::ImplicitDef:
    reader.emit(Action::Undefine, {}, {reader.result()});
    return hasResult && reader.makeMain();
  case Form::Copy:
    return isBinary && copy(reader, 1, MoveKind::Copy);
  case Form::Move:
    return isBinary && hardwareMove(reader);
  case Form::ShortConstant:
  case Form::Complement:
  case Form::BitReverse:
    return isBinary && makeConstant(reader);
  case Form::GenericConstant:
    return isBinary && genericConstant(reader);
  case Form::Phi:
    return hasResult && phi(reader);
  case Form::RegSequence:
    return isBinary && buildTuple(reader, 1, {});
  case Form::InsertSubreg:
    return isBinary && buildTuple(reader, 2, reader.operand(1).isReg() ? reader.term(1) : Term{});
  case Form::ExtractSubreg:
    return isBinary && extract(reader);
  case Form::PackedMove:
    return isBinary && packedMove(reader);
  case Form::Swap:
    return isBinary && swap(reader);
  case Form::InitM0:
    addPair(reader, reader.m0(), reader.term(0));
    return reader.explicitCount() == 1 && emitPairs(reader, MoveKind::Copy);
  case Form::SpillPseudo:
    return reader.operand(1).kind == OperandKind::StackSlot &&
           spill(reader, reader.operand(1).reg(),
                 static_cast<std::uint16_t>(reader.immediate(OperandRole::Offset)));
  case Form::ScratchAccess:
    return (reader.decoder().depth() == Depth::Flow || reader.has(Quirk::BlockTransfer)) &&
           loweredSpill(reader);
  default:
    return false;
  }
}

} // namespace mirscope::isa
