#include "isa/reader.h"
#include "isa/real/calculator.h"

#include <algorithm>

namespace mirscope::isa {
namespace {

/// The temporary that lives from the top of a block to its SI_ELSE.
constexpr unsigned thenLanes = 4;

Term spare(const Reader &reader, unsigned number = 0) {
  return Reader::temporary(number, reader.decoder().maskDwords());
}

Term liveLanes(const Reader &reader) {
  return Term::of(Term::Kind::LiveLanes, reader.decoder().maskDwords());
}

Term maskResult(const Reader &reader, unsigned index = 0) {
  const Term mask = reader.mask(index);
  if (mask.isBoolean || (!mask.isVector && reader.term(index, mask.dwords).dwords == mask.dwords))
    return mask;
  reader.out().obstacle = "a lane mask does not have the size of the wave";
  return spare(reader, 1);
}

Operation &jump(Reader &reader, std::optional<BlockIndex> target) {
  const Opcode &opcode = reader.opcode();
  const bool isAlways = opcode.variant == indexOf(Condition::Always);
  if (!target || (!isAlways && opcode.tested == RegFile::None))
    return reader.end(Ending::UnknownBranch);
  if (!isAlways) {
    const unsigned size = opcode.tested == RegFile::Scc ? 1 : reader.decoder().maskDwords();
    Term tested = reader.named(Reg::physical(opcode.tested, 0, size));
    if (const auto index = reader.implicitUse(opcode.tested); index && !tested.is(RegFile::Exec)) {
      tested.operand = *index;
      tested.isUndef = reader.operand(*index).isUndef;
    }
    reader.addInput(tested);
  }
  Operation &op = reader.emit(Action::Branch, {}, {}, opcode.variant);
  op.block = target;
  return op;
}

Operation &jumpToOperand(Reader &reader) {
  const std::vector<Operand> &operands = reader.syntax().operands;
  const auto target = std::ranges::find(operands, OperandKind::Block, &Operand::kind);
  return jump(reader, target == operands.end() ? std::nullopt
                                               : reader.listing().findBlock(target->block()));
}

bool jumpToSuccessor(Reader &reader) {
  const Listing &listing = reader.listing();
  const std::vector<BlockIndex> &next = listing.block(listing.blockOf(reader.row())).successors;
  jump(reader, next.size() == 1 ? std::optional(next[0]) : std::nullopt);
  return !next.empty() && reader.makeMain();
}

bool structured(Reader &reader) {
  const Term exec = reader.exec();
  // An intrinsic has its name between results and inputs, and leaves the branch to a G_BRCOND.
  const bool isIntrinsic = isGeneric(reader.syntax().opcode);
  const auto results = static_cast<unsigned>(std::ranges::count_if(
      reader.syntax().operands, [](const Operand &it) { return it.isDef && !it.isImplicit; }));
  const unsigned input = results + (isIntrinsic ? 1 : 0);
  switch (reader.opcode().form) {
  case Form::If:
    reader.logic(Logic::AAndNotB, spare(reader), exec, reader.mask(input));
    reader.logic(Logic::And, exec, exec, reader.mask(input)).purpose = Purpose::If;
    reader.makeMain();
    reader.move(maskResult(reader, results - 1), spare(reader));
    break;
  case Form::Else:
    reader.move(spare(reader, thenLanes), exec).atBlockTop = true;
    reader.logic(Logic::Or, exec, reader.mask(input), exec).atBlockTop = true;
    reader.makeMain();
    reader.logic(Logic::And, maskResult(reader, results - 1), exec, spare(reader, thenLanes));
    reader.logic(Logic::Xor, exec, exec, maskResult(reader, results - 1)).purpose = Purpose::Else;
    break;
  case Form::IfBreak:
    reader.logic(Logic::And, spare(reader), exec, reader.mask(input));
    reader.makeMain();
    reader.logic(Logic::Or, maskResult(reader, results - 1), spare(reader), reader.mask(input + 1));
    return true;
  case Form::Loop:
    reader.logic(Logic::AAndNotB, exec, exec, reader.mask(input));
    reader.makeMain();
    break;
  default:
    reader.logic(Logic::Or, exec, exec, reader.mask(input));
    return reader.makeMain();
  }
  if (!isIntrinsic)
    jumpToOperand(reader).isDeferred = true;
  return true;
}

/// The relations under which SI_KILL_F32_COND_IMM keeps a lane. The low four bits of an
/// `ISD::CondCode` are equal, greater, less and unordered.
std::uint8_t survivingRelations(std::int64_t code) {
  return ((code & 1) != 0 ? relation::equal : 0) | ((code & 2) != 0 ? relation::greater : 0) |
         ((code & 4) != 0 ? relation::less : 0) | ((code & 8) != 0 ? relation::unordered : 0);
}

void compareFloats(Reader &reader, const Term &mask, const Term &a, const Term &b,
                   std::uint8_t relations) {
  if (reader.decoder().depth() == Depth::Values) {
    constexpr Format single{32, NumberType::Float};
    Calculator calculator(reader);
    calculator.add({.formula = &formulaNamed("CMP"),
                    .sources = {{calculator.input(a, single), calculator.input(b, single)}},
                    .flag = calculator.result(mask, {1}),
                    .setting = relations});
    calculator.emit().isVector = true;
    return;
  }
  Operation &op = reader.emit(Action::Compare, {a, b}, {mask}, relations);
  op.type = NumberType::Float;
  op.isVector = true;
}

bool kill(Reader &reader) {
  const Term exec = reader.exec();
  Term killed = spare(reader);
  if (reader.opcode().form == Form::KillByCompare) {
    killed.isMask = true;
    compareFloats(reader, killed, reader.scalar(0, 1), reader.scalar(1, 1),
                  survivingRelations(reader.operand(2).imm()) ^ 0xFU);
  } else {
    reader.logic(reader.operand(1).imm() != 0 ? Logic::And : Logic::AAndNotB, killed, exec,
                 reader.mask(0));
  }
  reader.makeMain();
  reader.logic(Logic::AAndNotB, liveLanes(reader), liveLanes(reader), spare(reader));
  reader.logic(Logic::AAndNotB, exec, exec, spare(reader)).purpose = Purpose::Kill;
  reader.emit(Action::Branch, {liveLanes(reader)}, {}, indexOf(Condition::Zero));
  return true;
}

/// As its lowering does: the low `count` lanes, where the count is 7 bits of an input.
void setExecFromInput(Reader &reader) {
  constexpr std::int64_t sevenBitsWide = 0x70000;
  const Term exec = reader.exec();
  const std::int64_t lanes = 32 * exec.dwords;
  const Term count = Reader::temporary(1, 1);
  const Term isFull = Reader::temporary(2, 1);
  const Term field = Term::constant(sevenBitsWide | (reader.operand(1).imm() & ((2 * lanes) - 1)));
  calculateWhole(reader, formulaNamed("S_BFE"), count, {reader.scalar(0, 1), field});
  reader.makeMain();
  calculateWhole(reader, formulaNamed("BFM"), spare(reader), {count, Term::constant(0)});
  reader.emit(Action::Compare, {count, Term::constant(lanes)}, {isFull}, relation::equal);
  reader.emit(Action::Select, {Term::constant(-1, exec.dwords), spare(reader), isFull}, {exec});
}

bool initExec(Reader &reader) {
  if (reader.opcode().form == Form::InitExecFromInput) {
    setExecFromInput(reader);
  } else {
    reader.move(reader.exec(), reader.mask(0));
    reader.makeMain();
  }
  reader.out().operations.back().purpose = Purpose::Set;
  reader.move(liveLanes(reader), reader.exec());
  return true;
}

bool enterWholeWave(Reader &reader) {
  const Term exec = reader.exec();
  reader.move(spare(reader), exec);
  if (reader.has(Quirk::UsesQuads))
    reader.emit(Action::WholeQuads, {exec}, {exec});
  else
    reader.move(exec, Term::constant(-1, exec.dwords));
  reader.makeMain();
  reader.move(maskResult(reader), spare(reader));
  return true;
}

} // namespace

bool decodeFlow(Reader &reader) {
  const unsigned count = reader.explicitCount();
  switch (reader.opcode().form) {
  case Form::Branch:
  case Form::Waterfall:
    jumpToOperand(reader);
    return reader.makeMain();
  case Form::IndirectBranch:
    return jumpToSuccessor(reader);
  case Form::UndefinedBranch:
    reader.end(Ending::UndefinedControl);
    return reader.makeMain();
  case Form::Trap:
    reader.end(Ending::Trapped);
    return reader.makeMain();
  case Form::EarlyTerminate:
    reader.emit(Action::Branch, {reader.scc()}, {}, indexOf(Condition::Zero));
    return reader.makeMain();
  case Form::If:
  case Form::Else:
  case Form::IfBreak:
    return count >= 3 && structured(reader);
  case Form::Loop:
  case Form::EndControlFlow:
    return count >= 1 && structured(reader);
  case Form::LiveMask:
    reader.move(maskResult(reader), liveLanes(reader));
    return count == 1 && reader.makeMain();
  case Form::KillByMask:
    return count == 2 && kill(reader);
  case Form::KillByCompare:
    return count == 3 && kill(reader);
  case Form::InitExec:
  case Form::InitExecFromInput:
    return count >= 1 && initExec(reader);
  case Form::EnterWholeWave:
    return count >= 1 && enterWholeWave(reader);
  case Form::ExitWholeWave:
    reader.move(reader.mask(0), reader.mask(1));
    return count == 2 && reader.makeMain();
  default:
    return false;
  }
}

} // namespace mirscope::isa
