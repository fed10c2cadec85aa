#include "check/pass_rules.h"

#include "isa/decoder.h"
#include "passes/passes.h"
#include "support/text.h"

namespace mirscope::check {
namespace {

constexpr std::string_view unseen = "waits, hazards, memory order and mode bits are invisible";

bool isInvisible(const Instr &instr) {
  const isa::Opcode &opcode = isa::describe(instr);
  return opcode.has(isa::Quirk::Unmodelled) || opcode.has(isa::Quirk::OrdersMemory);
}

bool differsInImmediates(const Instr &a, const Instr &b) {
  const auto isSame = [](const Operand &x, const Operand &y) {
    return !x.isImm() || x.imm() == y.imm();
  };
  return a.opcode() != b.opcode() || !std::ranges::equal(a.operands(), b.operands(), isSame);
}

/// Whether `side` has an invisible instruction or a hint that `other` lacks.
bool hasOwnInvisible(const Listing &side, const Listing &other) {
  for (Row row{}; row < side.end(); ++row) {
    const Instr *instr = side.instr(row);
    const auto twin = instr != nullptr ? other.rowOf(instr->id()) : std::nullopt;
    if (instr == nullptr || (twin && other.instr(*twin) == instr))
      continue;
    if (isInvisible(*instr) && (!twin || differsInImmediates(*instr, *other.instr(*twin))))
      return true;
    if (twin && instr->opcode() == other.instr(*twin)->opcode() &&
        isa::settingOf(side, row, OperandRole::Hint) !=
            isa::settingOf(other, *twin, OperandRole::Hint))
      return true;
  }
  return false;
}

} // namespace

Tolerance toleranceOf(const PassName &pass) {
  return hasRole(pass.argument, PassRole::OnlyMoves) ? Tolerance::Strict : Tolerance::Tolerant;
}

std::string_view findBlindSpot(const Pairing &pairing) {
  if (!pairing.isTolerant())
    return "";
  const Program &after = pairing.after();
  const Listing &earlier = *pairing.before().listing;
  if (hasOwnInvisible(*after.listing, earlier) || hasOwnInvisible(earlier, *after.listing))
    return unseen;
  for (std::size_t i = 0; i < after.ops.size(); ++i) {
    const Op &op = after.ops[i];
    if (op.isSpill() && isa::describe(after.instr(op)).form != isa::Form::SpillPseudo &&
        pairing.link(idAt<OpIndex>(i)) == nullptr)
      return "spill addresses and callee-saved registers are invisible";
  }
  return "";
}

} // namespace mirscope::check
