#include "check/pass_rules.h"

#include "check/wave/opcodes.h"
#include "trace/text.h"

namespace mirscope::check {
namespace {

constexpr std::string_view unseen = "waits, hazards, memory order and mode bits are invisible";

bool isInvisible(const Instr &instr) {
  return startsWithAny(instr.opcode(),
                       {"S_WAIT",       "S_NOP",         "V_NOP",           "DS_NOP",
                        "S_DELAY_ALU",  "S_CLAUSE",      "S_SETREG",        "S_DENORM_MODE",
                        "S_ROUND_MODE", "S_SETPRIO",     "S_SET_VGPR_MSB",  "S_BARRIER",
                        "S_SENDMSG",    "S_DCACHE",      "S_INST_PREFETCH", "ATOMIC_FENCE",
                        "BUFFER_WB",    "BUFFER_INV",    "BUFFER_GL",       "GLOBAL_INV",
                        "GLOBAL_WB",    "S_SET_GPR_IDX", "S_ALLOC_VGPR"});
}

bool differsInImmediates(const Instr &a, const Instr &b) {
  const auto isSame = [](const Operand &x, const Operand &y) {
    return !x.isImm() || x.imm() == y.imm();
  };
  return a.opcode() != b.opcode() || !std::ranges::equal(a.operands(), b.operands(), isSame);
}

/// Whether `side` has an invisible instruction that `other` lacks.
bool hasOwnInvisible(const Listing &side, const Listing &other) {
  for (Row row{}; row < side.end(); ++row) {
    const Instr *instr = side.instr(row);
    if (instr == nullptr || !isInvisible(*instr))
      continue;
    const auto twin = other.rowOf(instr->id());
    if (!twin || differsInImmediates(*instr, *other.instr(*twin)))
      return true;
  }
  return false;
}

} // namespace

Tolerance toleranceOf(const PassName &pass) {
  const bool onlyMoves = isOneOf(pass.argument, {"amdgpu-nsa-reassign",
                                                 "amdgpu-reserve-wwm-regs",
                                                 "block-placement",
                                                 "branch-folder",
                                                 "dead-mi-elimination",
                                                 "detect-dead-lanes",
                                                 "early-machinelicm",
                                                 "early-tailduplication",
                                                 "greedy",
                                                 "liveintervals",
                                                 "livevars",
                                                 "machine-cp",
                                                 "machine-latecleanup",
                                                 "machine-scheduler",
                                                 "machine-sink",
                                                 "machinelicm",
                                                 "opt-phis",
                                                 "phi-node-elimination",
                                                 "postmisched",
                                                 "post-RA-sched",
                                                 "postra-machine-sink",
                                                 "processimpdefs",
                                                 "regallocbasic",
                                                 "regallocfast",
                                                 "register-coalescer",
                                                 "rename-independent-subregs",
                                                 "rewrite-partial-reg-uses",
                                                 "si-fix-vgpr-copies",
                                                 "si-form-memory-clauses",
                                                 "si-i1-copies",
                                                 "si-lower-control-flow",
                                                 "si-lower-sgpr-spills",
                                                 "si-lower-wwm-copies",
                                                 "si-opt-vgpr-liverange",
                                                 "si-post-ra-bundler",
                                                 "si-pre-allocate-wwm-regs",
                                                 "simple-register-coalescing",
                                                 "stack-slot-coloring",
                                                 "tailduplication",
                                                 "unreachable-mbb-elimination",
                                                 "virtregrewriter"});
  return onlyMoves ? Tolerance::Strict : Tolerance::Tolerant;
}

bool allocatesRegisters(const PassName &pass) {
  return startsWithAny(pass.argument, {"greedy", "regalloc", "virtregrewriter"});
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
    if (op.isSpill && !after.instr(op).opcode().starts_with("SI_") &&
        pairing.link(idAt<OpIndex>(i)) == nullptr)
      return "spill addresses and callee-saved registers are invisible";
  }
  return "";
}

} // namespace mirscope::check
