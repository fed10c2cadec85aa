#include "isa/reader.h"

#include <algorithm>

namespace mirscope::isa {
namespace {

/// For an operand whose `undef` flag does not mean that its content is of no account.
Term regardless(Term term) {
  term.isUndef = false;
  return term;
}

bool laneMove(Reader &reader, Action action, unsigned operands) {
  if (reader.explicitCount() != operands)
    return false;
  for (unsigned index = 1; index < operands; ++index)
    reader.addInput((index == 3 ? regardless(reader.term(index)) : reader.term(index)).sized(1));
  const bool parks = action == Action::WriteLane &&
                     (reader.has(Quirk::LaneSpill) ||
                      (reader.operand(0).reg().isPhysical() && reader.operand(2).isImm()));
  reader.emit(action, {}, {reader.result().sized(1)}, parks ? 1 : 0);
  return reader.makeMain(MoveKind::Lane);
}

bool scalarSelect(Reader &reader) {
  const bool isMove = reader.opcode().form == Form::ConditionalMove;
  const unsigned size = reader.opcode().dwords();
  const auto scc = reader.implicitUse(RegFile::Scc);
  if (!scc || reader.explicitCount() != (isMove ? 2 : 3))
    return false;
  Term chosen = reader.scalar(1, size);
  if (reader.has(Quirk::ShortLiteral))
    chosen.value = static_cast<std::int16_t>(chosen.value);
  Term otherwise = reader.scalar(isMove ? 0 : 2, size);
  otherwise.isLast &= !isMove;
  reader.emit(Action::Select, {chosen, otherwise, reader.term(*scc)}, {reader.scalar(0, size)})
      .purpose = isMove ? Purpose::Set : Purpose::None;
  return reader.makeMain();
}

bool laneSelect(Reader &reader) {
  const Sources sources = reader.sources();
  const auto selector =
      sources.arePlain(3) ? sources.list[2].operand : reader.implicitUse(RegFile::Vcc);
  if (!selector || !(sources.arePlain(2) || sources.arePlain(3)))
    return false;
  const Term to = reader.result();
  const Term bits = reader.laneBit(*selector);
  // The lowering of V_SET_INACTIVE leaves `undef` on a mask that matters.
  reader.emit(Action::LaneSelect,
              {sources.list[0].sized(to.dwords), sources.list[1].sized(to.dwords),
               bits.reg.isPhysical() ? regardless(bits) : bits},
              {to});
  return reader.makeMain();
}

bool setInactive(Reader &reader) {
  // Releases before 20 have neither modifiers nor a mask.
  const bool hasMask = reader.explicitCount() == 6;
  if (!hasMask && reader.explicitCount() != 3)
    return false;
  const Term to = reader.result();
  Term active = reader.term(hasMask ? 2 : 1, to.dwords).sized(to.dwords);
  const Term inactive = reader.term(hasMask ? 4 : 2, to.dwords).sized(to.dwords);
  const bool isLowered = hasMask && reader.decoder().setsWholeWave();
  Term lanes = isLowered ? regardless(reader.mask(5)) : Reader::temporary(0, reader.exec().dwords);
  if (!isLowered)
    reader.move(lanes, reader.exec());
  active.isOutsideWholeWave = lanes.isOutsideWholeWave = lanes.isLaneBit = true;
  lanes.isMask = false;
  Operation &op = reader.emit(Action::LaneSelect, {inactive, active, lanes}, {to});
  op.isWholeWave = op.needsWholeWave = !isLowered;
  return reader.makeMain();
}

/// LLVM's numbers for `sub0` to `sub31`, which MIR does not print by name here.
constexpr std::array<std::int64_t, 32> dwordIndices{
    3,   11,  21,  31,  41,  51,  61,  71,  81,  91,  101, 111, 121, 131, 141, 151,
    161, 171, 180, 189, 198, 207, 216, 225, 234, 243, 251, 259, 266, 272, 277, 281};

/// The pseudos name the tuple, perhaps a value, perhaps an index, and the first dword.
bool indexedPseudo(Reader &reader, bool writes) {
  const unsigned last = reader.explicitCount() - 1;
  const bool hasIndex = last == (writes ? 4 : 3);
  const auto *first = std::ranges::find(dwordIndices, reader.operand(last).imm());
  if (!reader.operand(last).isImm() || first == dwordIndices.end())
    return false;
  reader.addInput(reader.term(1));
  if (writes)
    reader.addInput(reader.term(2, reader.opcode().dwords()));
  reader.emit(writes ? Action::IndexedWrite : Action::IndexedRead,
              {hasIndex ? reader.term(last - 1).sized(1) : reader.m0()}, {reader.result()},
              first - dwordIndices.begin());
  reader.makeMain();
  if (hasIndex)
    reader.emit(Action::Undefine, {}, {reader.m0()});
  return true;
}

/// The instructions name only the first dword, and the tuple around it implicitly.
bool indexedMove(Reader &reader, bool writes) {
  if (reader.explicitCount() > 2)
    return indexedPseudo(reader, writes);
  const Operand &first = reader.operand(writes ? 0 : 1);
  const auto m0 = reader.implicitUse(RegFile::M0);
  for (unsigned index = reader.explicitCount(); index < reader.syntax().operands.size(); ++index) {
    const Operand &each = reader.operand(index);
    if (!m0 || !first.isReg() || !each.isUse() || !each.reg().overlaps(first.reg()))
      continue;
    const Term tuple = reader.term(index);
    if (first.reg().firstDword() < each.reg().firstDword())
      return false;
    reader.addInput(tuple);
    if (writes)
      reader.addInput(reader.term(1, reader.opcode().dwords()));
    reader.emit(writes ? Action::IndexedWrite : Action::IndexedRead, {reader.term(*m0)},
                {writes ? reader.named(tuple.reg, tuple.dwords) : reader.result()},
                first.reg().firstDword() - each.reg().firstDword());
    return reader.makeMain();
  }
  return false;
}

/// M0 gets the index in its low byte, and in bits 12 to 15 which operands are indexed. LLVM keeps
/// nothing in its other bits.
bool setIndex(Reader &reader) {
  constexpr std::int64_t indexBits = 0xFF;
  if (reader.explicitCount() != 2 || !reader.operand(1).isImm())
    return false;
  const Term index = Reader::temporary(0, 1);
  reader.logic(Logic::And, index, reader.term(0).sized(1), Term::constant(indexBits));
  reader.makeMain();
  reader.logic(Logic::Or, reader.m0(), index,
               Term::constant((reader.operand(1).imm() % 16) * 0x1000));
  return true;
}

} // namespace

bool decodeSelect(Reader &reader) {
  const bool hasResult = reader.operand(reader.resultIndex()).isDef;
  switch (reader.opcode().form) {
  case Form::ReadFirstLane:
    return hasResult && laneMove(reader, Action::ReadFirstLane, 2);
  case Form::ReadLane:
    return hasResult && laneMove(reader, Action::ReadLane, 3);
  case Form::WriteLane:
    return hasResult && laneMove(reader, Action::WriteLane, 4);
  case Form::Select:
  case Form::ConditionalMove:
    return hasResult && scalarSelect(reader);
  case Form::LaneSelect:
    return hasResult && laneSelect(reader);
  case Form::SetInactive:
    return hasResult && setInactive(reader);
  case Form::IndexedRead:
    return hasResult && indexedMove(reader, false);
  case Form::IndexedWrite:
    return indexedMove(reader, true);
  case Form::Move:
    return reader.implicitUse(RegFile::M0) && indexedMove(reader, !hasResult);
  case Form::SetIndex:
    return setIndex(reader);
  default:
    return false;
  }
}

} // namespace mirscope::isa
