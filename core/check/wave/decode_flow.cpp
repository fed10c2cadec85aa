#include "check/wave/opcodes.h"

#include "trace/text.h"

namespace mirscope::wave {
namespace {

std::optional<BlockIndex> branchTarget(const Builder &builder) {
  for (const Operand &operand : builder.syntax().operands)
    if (operand.kind == OperandKind::Block)
      return builder.listing().findBlock(operand.block());
  return std::nullopt;
}

Op &end(Builder &builder, Ending ending) {
  return builder.emit(Action::End, {}, {}, static_cast<std::uint8_t>(ending));
}

void jump(Builder &builder, Condition condition, const Words &tested,
          std::optional<BlockIndex> target) {
  if (target)
    builder.branch(condition, tested, target);
  else
    end(builder, Ending::UnknownBranch);
}

void jumpOnExec(Builder &builder, Condition condition) {
  if (const auto target = branchTarget(builder))
    builder.deferBranch(condition, *target);
  else
    end(builder, Ending::UnknownBranch);
}

Words mask(Builder &builder, unsigned operand) {
  Words words = builder.readSized(operand, builder.maskWords());
  if (!words.front().isBoolean)
    return words;
  Words converted = builder.temporary(builder.maskWords());
  builder.move(converted, {words.front()});
  return converted;
}

Words maskResult(Builder &builder) {
  Words words = builder.write(0, builder.maskWords());
  if (words.size() == builder.maskWords() && !words.front().isVector)
    return words;
  builder.program().obstacle = "a lane mask does not have the size of the wave";
  return builder.temporary(builder.maskWords());
}

Words testedRegister(Builder &builder, std::string_view name) {
  if (name.starts_with("EXEC"))
    return builder.exec();
  const bool isScc = name.starts_with("SCC");
  Words words = isScc ? builder.scc() : builder.vcc();
  if (const auto operand = findImplicitUse(builder, isScc ? RegFile::Scc : RegFile::Vcc))
    for (Access &access : words) {
      access.operand = *operand;
      access.isUndef = builder.operand(*operand).isUndef;
    }
  return words;
}

bool decodeBranch(Builder &builder, std::string_view name) {
  const Listing &listing = builder.listing();
  if (name == "S_BRANCH") {
    jump(builder, Condition::Always, {}, branchTarget(builder));
  } else if (name == "SI_WATERFALL_LOOP") {
    jump(builder, Condition::NotZero, builder.exec(), branchTarget(builder));
  } else if (consume(name, "S_CBRANCH_")) {
    const bool isKnown = startsWithAny(name, {"SCC", "VCC", "EXEC"});
    const bool ifZero = isOneOf(name, {"SCC0", "VCCZ", "EXECZ"});
    jump(builder, ifZero ? Condition::Zero : Condition::NotZero, testedRegister(builder, name),
         isKnown ? branchTarget(builder) : std::nullopt);
  } else if (isOneOf(name, {"S_SETPC_B64", "S_ADD_PC_I64"})) {
    const auto &next = listing.block(listing.blockOf(builder.row())).successors;
    if (next.empty())
      return false;
    jump(builder, Condition::Always, {}, next.size() == 1 ? std::optional(next[0]) : std::nullopt);
  } else if (name == "SI_EARLY_TERMINATE_SCC0") {
    builder.branch(Condition::Zero, builder.scc(), std::nullopt);
  } else if (name == "SI_BR_UNDEF") {
    end(builder, Ending::UndefinedControl);
  } else if (isOneOf(name, {"S_TRAP", "S_ENDPGM_TRAP", "ENDPGM_TRAP", "SIMULATED_TRAP"})) {
    end(builder, Ending::Trapped);
  } else {
    return false;
  }
  builder.makeMain();
  return true;
}

bool decodeStructured(Builder &builder, std::string_view name) {
  const unsigned count = builder.explicitOperands();
  const Words exec = builder.exec();
  if (name == "SI_IF" && count == 3) {
    const Words taken = builder.temporary(exec.size());
    builder.logic(truth::both, taken, exec, mask(builder, 1));
    builder.makeMain();
    builder.logic(truth::differ, maskResult(builder), exec, taken);
    builder.move(exec, taken);
    jumpOnExec(builder, Condition::Zero);
  } else if (name == "SI_IF_BREAK" && count == 3) {
    const Words leaving = builder.temporary(exec.size());
    builder.logic(truth::both, leaving, exec, mask(builder, 1));
    builder.makeMain();
    builder.logic(truth::either, maskResult(builder), leaving, mask(builder, 2));
  } else if (name == "SI_LOOP" && count == 2) {
    builder.logic(truth::firstOnly, exec, exec, mask(builder, 0));
    builder.makeMain();
    jumpOnExec(builder, Condition::NotZero);
  } else if (name == "SI_END_CF" && count == 1) {
    builder.logic(truth::either, exec, exec, mask(builder, 0));
    builder.makeMain();
  } else {
    return false;
  }
  return true;
}

/// The relations under which SI_KILL_F32_COND_IMM keeps a lane. The low four bits of an
/// `ISD::CondCode` are equal, greater, less and unordered.
std::uint8_t survivingRelations(std::int64_t code) {
  return ((code & 1) != 0 ? relation::equal : 0) | ((code & 2) != 0 ? relation::greater : 0) |
         ((code & 4) != 0 ? relation::less : 0) | ((code & 8) != 0 ? relation::unordered : 0);
}

bool decodeKill(Builder &builder, std::string_view name) {
  const unsigned count = builder.explicitOperands();
  if (isOneOf(name, {"SI_PS_LIVE", "SI_LIVE_MASK"}) && count == 1) {
    builder.move(maskResult(builder), builder.live());
    builder.makeMain();
    return true;
  }
  const bool compares = name.starts_with("SI_KILL_F32_COND_IMM") && count == 3;
  const bool takesMask = startsWithAny(name, {"SI_KILL_I1", "SI_DEMOTE_I1"}) && count == 2;
  if (!compares && !takesMask)
    return false;
  builder.program().usesQuads = true;
  const Words exec = builder.exec();
  const Words killed = builder.temporary(exec.size());
  if (compares)
    emitCompare(builder, survivingRelations(builder.operand(2).imm()) ^ 0xFU, NumberType::Float,
                builder.readSized(0, 1), builder.readSized(1, 1), asMask(killed));
  else
    builder.logic(builder.operand(1).imm() != 0 ? truth::both : truth::firstOnly, killed, exec,
                  mask(builder, 0));
  builder.makeMain();
  builder.logic(truth::firstOnly, builder.live(), builder.live(), killed);
  builder.logic(truth::firstOnly, exec, exec, killed);
  builder.branch(Condition::Zero, builder.live(), std::nullopt);
  return true;
}

/// As its lowering does: the low `count` lanes, where the count is 7 bits of an input.
void initExecFromInput(Builder &builder) {
  constexpr std::int64_t sevenBitsWide = 0x70000;
  const std::int64_t lanes = builder.program().waveSize;
  const Words count = builder.temporary(1);
  const Words low = builder.temporary(builder.maskWords());
  const Words isFull = builder.temporary(1);
  const std::int64_t field = sevenBitsWide | (builder.operand(1).imm() & ((2 * lanes) - 1));
  builder.emit(Action::Opaque, builder.readSized(0, 1) + builder.constant(field, 1), count,
               static_cast<std::uint8_t>(Arithmetic::BitField));
  builder.makeMain();
  builder.emit(Action::Opaque, count + builder.constant(0, 1), low,
               static_cast<std::uint8_t>(Arithmetic::BitMask));
  emitCompare(builder, relation::equal, NumberType::Unsigned, count, builder.constant(lanes, 1),
              isFull);
  builder.emit(Action::Select, builder.constant(-1, low.size()) + low + isFull, builder.exec());
}

bool decodeExecSetup(Builder &builder, std::string_view name) {
  const unsigned count = builder.explicitOperands();
  const Words exec = builder.exec();
  if (name == "SI_INIT_EXEC_FROM_INPUT" && count == 2) {
    initExecFromInput(builder);
  } else if (name == "SI_INIT_EXEC" && count == 1) {
    builder.move(exec, mask(builder, 0));
    builder.makeMain();
  } else if (count > 0 && isOneOf(name, {"ENTER_STRICT_WWM", "ENTER_STRICT_WQM",
                                         "SI_INIT_WHOLE_WAVE", "SI_WHOLE_WAVE_FUNC_SETUP"})) {
    builder.move(maskResult(builder), exec);
    builder.program().usesQuads |= name.ends_with("WQM");
    if (name.ends_with("WQM"))
      builder.emit(Action::WholeQuads, exec, exec);
    else
      builder.move(exec, builder.constant(-1, exec.size()));
    builder.makeMain();
    return true;
  } else {
    return false;
  }
  builder.move(builder.live(), exec);
  return true;
}

} // namespace

Words decodeElseEntry(Builder &builder) {
  Words thenLanes = builder.temporary(builder.maskWords());
  builder.move(thenLanes, builder.exec());
  builder.logic(truth::either, builder.exec(), builder.exec(), mask(builder, 1));
  builder.makeMain();
  return thenLanes;
}

void decodeElse(Builder &builder, const Words &thenLanes) {
  const Words result = maskResult(builder);
  builder.logic(truth::both, result, builder.exec(), thenLanes);
  builder.logic(truth::differ, builder.exec(), builder.exec(), result);
  jumpOnExec(builder, Condition::Zero);
}

bool decodeFlow(Builder &builder, std::string_view name) {
  if (decodeBranch(builder, name))
    return true;
  return startsWithAny(name, {"SI_", "ENTER_"}) &&
         (decodeStructured(builder, name) || decodeKill(builder, name) ||
          decodeExecSetup(builder, name));
}

} // namespace mirscope::wave
