#include "check/wave/opcodes.h"

#include "trace/text.h"

namespace mirscope::wave {
namespace {

bool copy(Builder &builder, unsigned source) {
  const Words to =
      builder.write(0, builder.operand(source).isReg() ? builder.read(source).size() : 1);
  builder.move(to, builder.read(source, to.size()));
  builder.makeMain();
  return true;
}

bool moveConstant(Builder &builder, std::int64_t value) {
  const Words to = builder.write(0);
  builder.move(to, builder.constant(value, to.size()));
  builder.makeMain();
  return true;
}

std::uint64_t reverseBits(std::uint64_t value, unsigned width) {
  std::uint64_t reversed = 0;
  for (unsigned bit = 0; bit < width; ++bit)
    reversed |= ((value >> bit) & 1U) << (width - 1 - bit);
  return reversed;
}

/// The ways in which a shorter encoding makes a constant.
bool decodeConstant(Builder &builder, std::string_view name) {
  if (!builder.operand(1).isImm())
    return false;
  const std::int64_t value = builder.operand(1).imm();
  if (name == "S_MOVK_I32")
    return moveConstant(builder, static_cast<std::int16_t>(value));
  if (name == "V_NOT_B32")
    return moveConstant(builder, ~value);
  if (isOneOf(name, {"S_BREV_B32", "V_BFREV_B32", "S_BREV_B64"}))
    return moveConstant(builder, reverseBits(value, name.ends_with("64") ? 64 : 32));
  return false;
}

bool decodeCopy(Builder &builder, std::string_view name) {
  if (isOneOf(name, {"COPY", "PRED_COPY", "S_MOV_B32", "S_MOV_B64", "V_MOV_B32", "V_MOV_B64",
                     "V_MOV_B64_PSEUDO", "S_MOV_B64_IMM_PSEUDO", "AV_MOV_B32_IMM_PSEUDO",
                     "AV_MOV_B64_IMM_PSEUDO", "V_ACCVGPR_READ_B32", "V_ACCVGPR_WRITE_B32",
                     "V_ACCVGPR_MOV_B32", "EXIT_STRICT_WWM", "EXIT_STRICT_WQM", "EXIT_WWM"}))
    // With M0 it is an indexed move, as older releases write it.
    return !(name == "V_MOV_B32" && findImplicitUse(builder, RegFile::M0)) && copy(builder, 1);
  if (isOneOf(name, {"WQM", "SOFT_WQM", "STRICT_WQM"})) {
    builder.program().usesQuads = true;
    return copy(builder, 1);
  }
  if (isOneOf(name, {"STRICT_WWM", "WWM", "WWM_COPY"})) {
    copy(builder, 1);
    Op &op = builder.makeMain();
    op.isWholeWave = name == "WWM_COPY";
    op.needsWholeWave = name != "WWM_COPY";
    return true;
  }
  if (name == "V_MOV_B16") {
    const Sources sources = findSources(builder);
    return sources.isPlain() && sources.list.size() == 1 && copy(builder, sources.list[0].operand);
  }
  return decodeConstant(builder, name);
}

/// Appends the move of operand `source` into the part of `to` that operand `index` names.
bool addPart(Builder &builder, const Words &to, unsigned source, unsigned index, Words &reads,
             Words &writes) {
  if (builder.operand(index).kind != OperandKind::SubRegIndex)
    return false;
  const Reg part = builder.operand(index).reg();
  if (part.firstDword() + part.dwords() > to.size())
    return false;
  const Words from = builder.readSized(source, part.dwords());
  builder.program().copiesVectorToScalar |= from.front().isVector && !to.front().isVector;
  for (unsigned i = 0; i < part.dwords(); ++i) {
    reads.push_back(from[i]);
    writes.push_back(to[part.firstDword() + i]);
    if (part.halves == 1)
      writes.back().part = part.firstHalf % 2 == 0 ? Part::Low : Part::High;
  }
  return true;
}

bool decodeTuple(Builder &builder, std::string_view name) {
  const bool isSequence = name == "REG_SEQUENCE";
  const unsigned count = builder.explicitOperands();
  if (!isSequence && (!isOneOf(name, {"INSERT_SUBREG", "SUBREG_TO_REG"}) || count != 4))
    return false;
  const Words to = builder.write(0);
  Words reads;
  Words writes;
  for (unsigned source = isSequence ? 1 : 2; source + 1 < count; source += 2)
    if (!addPart(builder, to, source, source + 1, reads, writes))
      return false;
  const Words rest =
      name == "INSERT_SUBREG" ? builder.readSized(1, to.size()) : builder.undefined(to.size());
  Words restReads;
  Words restWrites;
  for (std::size_t i = 0; i < to.size(); ++i)
    if (std::ranges::none_of(writes, [&](const Access &write) {
          return write.cell == to[i].cell && write.part == Part::Whole;
        })) {
      restReads.push_back(rest[i]);
      restWrites.push_back(to[i]);
    }
  builder.emit(Action::Move, restReads + reads, restWrites + writes);
  builder.makeMain();
  return true;
}

bool decodePair(Builder &builder, std::string_view name) {
  if (isOneOf(name, {"V_SWAP_B32", "V_SWAP_B16"}) && builder.explicitOperands() == 4) {
    builder.emit(Action::Move, builder.readSized(2, 1) + builder.readSized(3, 1),
                 {builder.write(0).front(), builder.write(1).front()});
    builder.makeMain();
    return true;
  }
  if (name != "V_PK_MOV_B32" || builder.explicitOperands() < 5 || builder.write(0).size() != 2)
    return false;
  constexpr std::int64_t negations = 3;
  constexpr std::int64_t selectsHigh = 4;
  Words reads;
  for (const unsigned source : {2, 4}) {
    const std::int64_t modifiers = builder.operand(source - 1).imm();
    if ((modifiers & negations) != 0)
      return false;
    reads.push_back(builder.readSized(source, 2)[(modifiers & selectsHigh) != 0 ? 1 : 0]);
  }
  builder.emit(Action::Move, reads, builder.write(0));
  builder.makeMain();
  return true;
}

/// The offset in `into %stack.3 + 8`.
unsigned slotOffset(std::string_view memory) {
  std::string_view rest = memory.substr(memory.find("%stack."));
  rest.remove_prefix(std::min(rest.find_first_of(" ,)"), rest.size()));
  if (!consume(rest, " + "))
    return 0;
  return parseNumber<std::uint16_t>(rest.substr(0, rest.find_first_of(",)"))).value_or(0);
}

void emitSpill(Builder &builder, Reg slot, unsigned offset, bool isWholeWave) {
  const bool reloads = builder.operand(0).isDef;
  const Words data = reloads ? builder.write(0) : builder.read(0);
  const Words place = builder.slot(slot, offset / 4, data);
  builder.emit(Action::Move, reloads ? place : data, reloads ? data : place);
  Op &op = builder.makeMain();
  op.isSpill = true;
  op.isWholeWave = isWholeWave;
}

bool decodeSpill(Builder &builder, std::string_view name) {
  if (!builder.operand(0).isReg())
    return false;
  // These save callee-saved registers only, under a mask in M0.
  if (startsWithAny(name, {"SI_BLOCK_SPILL_", "SCRATCH_STORE_BLOCK", "SCRATCH_LOAD_BLOCK"}))
    return true;
  if (name.starts_with("SI_SPILL_") && builder.operand(1).kind == OperandKind::StackSlot) {
    builder.program().spillSlots.insert(builder.operand(1).reg().number);
    const bool hasOffset = builder.explicitOperands() > 3 && builder.operand(3).isImm();
    emitSpill(builder, builder.operand(1).reg(),
              hasOffset ? static_cast<std::uint16_t>(builder.operand(3).imm()) : 0,
              contains(name, "_WWM_"));
    return true;
  }
  if (!startsWithAny(name, {"BUFFER_STORE_", "BUFFER_LOAD_", "SCRATCH_STORE_", "SCRATCH_LOAD_"}))
    return false;
  const auto slot = builder.syntax().memorySlot();
  const auto isSlot = [](const Operand &each) { return each.kind == OperandKind::StackSlot; };
  if (!slot || !builder.isSpillSlot(*slot) ||
      std::ranges::any_of(builder.syntax().operands, isSlot))
    return false;
  emitSpill(builder, *slot, slotOffset(builder.syntax().memory), false);
  return true;
}

/// For an operand whose `undef` flag does not mean that its content is of no account.
Words readRegardless(Builder &builder, unsigned operand, unsigned size) {
  Words words = builder.readSized(operand, size);
  for (Access &access : words)
    access.isUndef = false;
  return words;
}

bool decodeLane(Builder &builder, std::string_view name) {
  const unsigned count = builder.explicitOperands();
  const auto result = [&] { return Words{builder.write(0).front()}; };
  if (name == "V_READFIRSTLANE_B32") {
    builder.emit(Action::ReadFirstLane, builder.readSized(1, 1), result());
  } else if (isOneOf(name, {"V_READLANE_B32", "SI_RESTORE_S32_FROM_VGPR"}) && count == 3) {
    builder.emit(Action::ReadLane, builder.readSized(1, 1) + builder.readSized(2, 1), result());
  } else if (isOneOf(name, {"V_WRITELANE_B32", "SI_SPILL_S32_TO_VGPR"}) && count == 4) {
    const bool parks = name.starts_with("SI_") ||
                       (builder.operand(0).reg().isPhysical() && builder.operand(2).isImm());
    builder
        .emit(Action::WriteLane,
              builder.readSized(1, 1) + builder.readSized(2, 1) + readRegardless(builder, 3, 1),
              result(), parks ? 1 : 0)
        .signature = indexOf(Action::WriteLane);
  } else {
    return false;
  }
  builder.makeMain();
  return true;
}

bool decodeScalarSelect(Builder &builder, std::string_view name) {
  const bool isMove = name.starts_with("S_CMOV_B");
  const auto scc = findImplicitUse(builder, RegFile::Scc);
  if (!scc || (!isMove && (!name.starts_with("S_CSELECT_B") || builder.explicitOperands() != 3)))
    return false;
  const Words to = builder.write(0, name.ends_with("64") ? 2 : 1);
  const Words otherwise = isMove ? to : builder.readSized(2, to.size());
  builder.emit(Action::Select, builder.readSized(1, to.size()) + otherwise + builder.read(*scc),
               to);
  builder.makeMain();
  return true;
}

bool decodeLaneSelect(Builder &builder, std::string_view name) {
  if (!isOneOf(name, {"V_CNDMASK_B32", "V_CNDMASK_B64_PSEUDO"}))
    return false;
  const Sources sources = findSources(builder);
  const auto mask = sources.list.size() == 3 ? std::optional(sources.list[2].operand)
                                             : findImplicitUse(builder, RegFile::Vcc);
  if (!mask || !sources.isPlain() || sources.list.size() < 2 || sources.list.size() > 3)
    return false;
  const Words to = builder.write(0);
  // The lowering of V_SET_INACTIVE leaves `undef` on a mask that matters.
  const bool isReal = builder.operand(*mask).isReg() && builder.operand(*mask).reg().isPhysical();
  const Words bits = isReal ? readRegardless(builder, *mask, builder.maskWords())
                            : builder.readSized(*mask, builder.maskWords());
  builder.emit(Action::LaneSelect,
               builder.readSized(sources.list[0].operand, to.size()) +
                   builder.readSized(sources.list[1].operand, to.size()) + Builder::laneBit(bits),
               to);
  builder.makeMain();
  return true;
}

bool decodeSetInactive(Builder &builder, std::string_view name) {
  if (!name.starts_with("V_SET_INACTIVE_B"))
    return false;
  const unsigned count = builder.explicitOperands();
  const bool hasMask = count == 6;
  if (!hasMask && count != 3)
    return false;
  const Words to = builder.write(0);
  Words active = builder.readSized(hasMask ? 2 : 1, to.size());
  const Words inactive = builder.readSized(hasMask ? 4 : 2, to.size());
  const bool isLowered = hasMask && builder.setsWholeWave();
  Words mask = isLowered ? readRegardless(builder, 5, builder.maskWords())
                         : builder.temporary(builder.maskWords());
  if (!isLowered)
    builder.move(mask, builder.exec());
  for (Words *words : {&active, &mask})
    for (Access &access : *words)
      access.isOutsideWholeWave = true;
  builder.emit(Action::LaneSelect, inactive + active + Builder::laneBit(mask), to);
  Op &op = builder.makeMain();
  op.isWholeWave = op.needsWholeWave = !isLowered;
  return true;
}

} // namespace

bool decodeMove(Builder &builder, std::string_view name) {
  if (isOneOf(name, {"IMPLICIT_DEF", "INIT_UNDEF"}) && builder.explicitOperands() > 0) {
    builder.emit(Action::Undefine, {}, builder.write(0));
    builder.makeMain();
    return true;
  }
  if (name == "SI_INIT_M0" && builder.explicitOperands() == 1) {
    builder.move(builder.words(Reg::physical(RegFile::M0, 0)), builder.readSized(0, 1));
    builder.makeMain();
    return true;
  }
  if (builder.explicitOperands() < 2)
    return false;
  if (decodeSpill(builder, name))
    return true;
  return builder.operand(0).isDef &&
         (decodeCopy(builder, name) || decodeTuple(builder, name) || decodePair(builder, name) ||
          decodeLane(builder, name) || decodeScalarSelect(builder, name) ||
          decodeLaneSelect(builder, name) || decodeSetInactive(builder, name));
}

} // namespace mirscope::wave
