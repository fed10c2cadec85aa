// Lowers the pseudos that set a shader's first EXEC mask, to code at the top of their block.
//
//   SI_INIT_EXEC_FROM_INPUT %0, 8      %1 = S_BFE_U32 %0, 0x70008
//                                      $exec = S_BFM_B64 %1, 0
//                                      S_CMP_EQ_U32 %1, 64
//                                      $exec = S_CMOV_B64 -1
//
// The code is the same in both modes. They differ in where this runs in the pipeline.
#include "fixes/algorithms.h"
#include "fixes/interval_upkeep.h"

namespace mirscope::fixes {
namespace {

using namespace llvm;

bool setsInitialExec(const Context &context, const MachineInstr &instr) {
  return context.is(instr, "SI_INIT_EXEC") || context.is(instr, "SI_INIT_EXEC_FROM_INPUT") ||
         context.is(instr, "SI_INIT_WHOLE_WAVE");
}

class Lowering {
public:
  explicit Lowering(Context &context) : context_(context), upkeep_(context) {}

  /// Returns what followed the entry block's last pseudo, if it had one.
  std::optional<MachineBasicBlock::iterator> run() {
    std::vector<MachineInstr *> pseudos;
    for (MachineBasicBlock &block : context_.function)
      for (MachineInstr &instr : block)
        if (setsInitialExec(context_, instr))
          pseudos.push_back(&instr);
    if (pseudos.empty()) {
      context_.note("init-exec does not apply, as this function does not set its initial EXEC: it "
                    "has no SI_INIT_EXEC, SI_INIT_EXEC_FROM_INPUT or SI_INIT_WHOLE_WAVE.");
      return std::nullopt;
    }
    std::optional<MachineBasicBlock::iterator> following;
    for (MachineInstr *pseudo : pseudos) {
      const auto next = lower(*pseudo);
      if (next.block.isEntryBlock())
        following = next.before;
    }
    return following;
  }

private:
  Place lower(MachineInstr &pseudo) {
    MachineBasicBlock &block = *pseudo.getParent();
    const std::string opcode = context_.opcodeName(pseudo);
    // mode: off
    if (context_.mode == FixMode::Off)
      context_.tell({&pseudo},
                    "Lower {} now, before frame base registers are made. Whatever a later pass "
                    "puts at the top of {} will run before EXEC is set.",
                    opcode, Context::name(block));
    // mode: on
    else
      context_.tell({&pseudo},
                    "Lower {} now, after frame base registers are made, to go above all that is "
                    "in {}.",
                    opcode, Context::name(block));
    // mode: all
    if (opcode == "SI_INIT_EXEC")
      setConstant(pseudo);
    else if (opcode == "SI_INIT_WHOLE_WAVE")
      setWholeWave(pseudo);
    else
      setFromInput(pseudo);
    const Place next(block, std::next(Place(pseudo).before));
    upkeep_.erase(pseudo);
    upkeep_.finish();
    context_.tell(edited_, "Erase {}{}.", opcode,
                  upkeep_.intervals() ? ", and bring the live intervals up to date" : "");
    edited_.clear();
    return next;
  }

  static Place topOf(MachineInstr &pseudo) {
    return {*pseudo.getParent(), pseudo.getParent()->getFirstNonPHI(), pseudo.getDebugLoc()};
  }

  void setConstant(MachineInstr &pseudo) {
    const std::int64_t mask = pseudo.getOperand(0).getImm();
    const MachineInstr *move = upkeep_.added(
        context_.build(topOf(pseudo), context_.forWave("S_MOV"), context_.exec()).addImm(mask));
    context_.tell({move, &pseudo}, "Move the constant mask {:#x} into EXEC, at the top.",
                  static_cast<std::uint64_t>(mask) &
                      maskTrailingOnes<uint64_t>(context_.waveSize()));
  }

  void setWholeWave(MachineInstr &pseudo) {
    const Register result = pseudo.getOperand(0).getReg();
    const Register saved = context_.newLaneMask();
    const MachineInstr *save = upkeep_.added(
        context_.build(topOf(pseudo), context_.forWave("S_OR_SAVEEXEC"), saved).addImm(-1));
    context_.tell({save, &pseudo}, "Turn every lane on at the top, saving the launch mask in {}.",
                  context_.name(saved));
    upkeep_.touch(pseudo);
    Instrs readers;
    for (MachineOperand &use : make_early_inc_range(context_.registers.use_operands(result))) {
      use.setReg(saved);
      readers.push_back(use.getParent());
    }
    context_.tell(readers, "Read {} wherever {} was read.", context_.name(saved),
                  context_.name(result));
  }

  void setFromInput(MachineInstr &pseudo) {
    constexpr std::int64_t sevenBitsWide = 0x70000;
    const Place place = placeAfterInput(pseudo);
    const unsigned lanes = context_.waveSize();
    const Register input = pseudo.getOperand(0).getReg();
    const std::int64_t shift = pseudo.getOperand(1).getImm() & ((2 * lanes) - 1);
    const Register count = context_.registers.createVirtualRegister(&context_.regClass("SGPR_32"));

    const MachineInstr *extract = upkeep_.added(
        context_.build(place, "S_BFE_U32", count).addReg(input).addImm(sevenBitsWide | shift));
    context_.tell({extract}, "Extract the thread count into {}: 7 bits of {}, from bit {}.",
                  context_.name(count), context_.name(input), shift);
    const MachineInstr *lowBits = upkeep_.added(
        context_.build(place, context_.forWave("S_BFM"), context_.exec()).addReg(count).addImm(0));
    context_.tell({lowBits}, "Set that many low bits of EXEC.");
    const MachineInstr *compare = upkeep_.added(
        context_.build(place, "S_CMP_EQ_U32").addReg(count, RegState::Kill).addImm(lanes));
    const MachineInstr *allBits = upkeep_.added(
        context_.build(place, context_.forWave("S_CMOV"), context_.exec()).addImm(-1));
    context_.tell({compare, allBits},
                  "S_BFM cannot make a full mask, so set every bit if the count is {}.", lanes);
    // Computing an interval afresh clears the kill flags of its register.
    edited_ = {compare};
    for (const MachineInstr &reader : context_.registers.reg_nodbg_instructions(input))
      if (&reader != &pseudo)
        edited_.push_back(&reader);
  }

  Place placeAfterInput(MachineInstr &pseudo) {
    Place top = topOf(pseudo);
    MachineInstr *definition = localDefinition(pseudo);
    const std::string input = context_.name(pseudo.getOperand(0));
    if (!definition) {
      context_.tell({&pseudo}, "{} is defined before {} begins, and stays where it is.", input,
                    Context::name(top.block));
      return top;
    }
    if (top.before == definition) {
      context_.tell({definition}, "The definition of {} is already first.", input);
    } else {
      top.block.splice(top.before, &top.block, definition);
      if (upkeep_.intervals())
        upkeep_.intervals()->handleMove(*definition);
      context_.tell({definition}, "Move the definition of {} to the top of {}.", input,
                    Context::name(top.block));
    }
    return {top.block, std::next(Place(*definition).before), top.location};
  }

  /// Null if the input comes from another block. Refuses the inputs that LLVM 22 gets wrong.
  MachineInstr *localDefinition(MachineInstr &pseudo) {
    const MachineOperand &input = pseudo.getOperand(0);
    if (!input.isReg() || !input.getReg().isVirtual())
      context_.refuse(pseudo, "the input is not a virtual register, which crashes LLVM's own "
                              "lowering; COPY it into one first");
    if (input.getSubReg())
      context_.refuse(pseudo, "the input is a subregister, whose index LLVM's own lowering "
                              "drops; COPY it into a register of its own first");
    const auto above = make_range(topOf(pseudo).before, Place(pseudo).before);
    MachineInstr *definition = nullptr;
    for (MachineInstr &instr : above) {
      if (!instr.definesRegister(input.getReg(), &context_.regInfo))
        continue;
      if (definition || dependsOnEarlier(instr))
        context_.refuse(pseudo, "the input is computed from another value in its block, so its "
                                "definition cannot move to the top; pass it as an inreg argument");
      definition = &instr;
    }
    return definition;
  }

  bool dependsOnEarlier(MachineInstr &definition) const {
    return any_of(make_range(topOf(definition).before, Place(definition).before),
                  [&](const MachineInstr &earlier) {
                    return any_of(definition.all_uses(), [&](const MachineOperand &use) {
                      return use.readsReg() &&
                             earlier.modifiesRegister(use.getReg(), &context_.regInfo);
                    });
                  });
  }

  Context &context_;
  IntervalUpkeep upkeep_;
  Instrs edited_;
};

/// `si-wqm` saves the live mask where it finds the pseudo, or else above everything. So it is shown
/// a stand-in there, and the move that it makes of that is taken away again.
void runWholeQuadPassBelow(Context &context, MachineBasicBlock::iterator following) {
  constexpr std::int64_t standInMask = 0x5ca1ab1e;
  IntervalUpkeep upkeep(context);
  MachineBasicBlock &entry = context.function.front();
  upkeep.added(context.build({entry, following}, "SI_INIT_EXEC").addImm(standInMask));
  context.runStock();
  const auto move = find_if(entry, [&](const MachineInstr &instr) {
    return context.is(instr, context.forWave("S_MOV")) && instr.getOperand(1).isImm() &&
           instr.getOperand(1).getImm() == standInMask;
  });
  if (move != entry.end())
    upkeep.erase(*move);
  upkeep.finish();
}

/// Whether `si-wqm` has anything of its own to do shows only in what it changed.
std::vector<std::pair<const MachineInstr *, unsigned>> outline(const MachineFunction &function) {
  std::vector<std::pair<const MachineInstr *, unsigned>> instrs;
  for (const MachineBasicBlock &block : function)
    for (const MachineInstr &instr : block)
      instrs.emplace_back(&instr, instr.getOpcode());
  return instrs;
}

} // namespace

void lowerInitExec(Context &context) { Lowering(context).run(); }

void lowerInitExecInWholeQuadPass(Context &context) {
  const auto following = Lowering(context).run();
  const auto before = outline(context.function);
  if (following)
    runWholeQuadPassBelow(context, *following);
  else
    context.runStock();
  const auto after = outline(context.function);
  const DenseSet<std::pair<const MachineInstr *, unsigned>> old(before.begin(), before.end());
  Instrs changed;
  for (const auto &entry : after)
    if (!old.contains(entry))
      changed.push_back(entry.first);
  if (after != before)
    context.tell(changed, "LLVM's own si-wqm does the rest of its work.");
  else if (following)
    context.tell({}, "LLVM's own si-wqm finds nothing more to do.");
}

} // namespace mirscope::fixes
