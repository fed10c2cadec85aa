// Lowers the control flow pseudos other than SI_END_CF. The fix changed none of them, but what
// SI_IF saves depends on the SI_END_CF that reads it, so they cannot be left to a separate pass.
#include "fixes/algorithms.h"
#include "fixes/phi_copies/mask_lowering.h"

#include <llvm/ADT/StringSwitch.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

/// A new branch goes after the other terminators, such as a PHI's copies, but before the last jump.
Place branchPlace(MachineInstr &pseudo) {
  MachineBasicBlock &block = *pseudo.getParent();
  return {block,
          std::find_if(Place(pseudo).before, block.end(),
                       [](const MachineInstr &instr) { return instr.isUnconditionalBranch(); }),
          pseudo.getDebugLoc()};
}

bool killsLanes(const Context &context, const MachineBasicBlock &block) {
  const bool demotes = context.function.getFunction().getCallingConv() == CallingConv::AMDGPU_PS;
  return any_of(demotes ? make_range(block.begin(), block.end()) : block.terminators(),
                [&](const MachineInstr &instr) {
                  return context.is(instr, "SI_KILL_I1_TERMINATOR") ||
                         context.is(instr, "SI_KILL_F32_COND_IMM_TERMINATOR") ||
                         context.is(instr, "SI_DEMOTE_I1");
                });
}

class Pseudos {
public:
  explicit Pseudos(MaskLowering &lowering) : lowering_(lowering), context_(lowering.context) {
    for (const MachineBasicBlock &block : context_.function)
      if (killsLanes(context_, block))
        killingBlocks_.insert(&block);
  }

  /// Returns how many there were.
  std::size_t lowerAll() {
    std::vector<std::pair<MachineInstr *, Lower>> work;
    for (MachineBasicBlock &block : context_.function)
      for (MachineInstr &instr : block)
        if (const Lower lower = loweringOf(instr))
          work.emplace_back(&instr, lower);
    for (const auto &[pseudo, lower] : work) {
      MachineBasicBlock &block = *pseudo->getParent();
      MachineInstr *previous = pseudo->getPrevNode();
      made_.clear();
      (this->*lower)(*pseudo);
      simplifyMasks(lowering_, {block, previous ? previous : block.begin()});
    }
    return work.size();
  }

private:
  using Lower = void (Pseudos::*)(MachineInstr &);

  Lower loweringOf(const MachineInstr &instr) const {
    return StringSwitch<Lower>(context_.instrInfo.getName(instr.getOpcode()))
        .Case("SI_IF", &Pseudos::lowerIf)
        .Case("SI_ELSE", &Pseudos::lowerElse)
        .Case("SI_IF_BREAK", &Pseudos::lowerBreak)
        .Case("SI_LOOP", &Pseudos::lowerLoop)
        .Case("SI_WATERFALL_LOOP", &Pseudos::lowerWaterfall)
        .Case("SI_END_CF", &Pseudos::lowerEnd)
        .Default(nullptr);
  }

  MachineInstrBuilder make(const Place &place, StringRef opcode, Register result = {}) {
    const MachineInstrBuilder instr = context_.build(place, opcode, result);
    made_.push_back(instr);
    return instr;
  }

  void replace(MachineInstr &pseudo, const std::string &sentence) {
    for (MachineInstr *instr : made_)
      lowering_.upkeep.added(instr);
    lowering_.upkeep.erase(pseudo);
    context_.tell({made_.begin(), made_.end()}, "{}", sentence);
  }

  /// All of EXEC may be saved if only one SI_END_CF reads it, and no lane dies on the way there.
  bool maySaveWholeMask(const MachineInstr &pseudo) const {
    const Register saved = pseudo.getOperand(0).getReg();
    if (!context_.registers.hasOneNonDBGUser(saved))
      return false;
    const MachineInstr &reader = *context_.registers.use_instr_nodbg_begin(saved);
    if (!context_.is(reader, "SI_END_CF"))
      return false;
    SetVector<const MachineBasicBlock *> inside;
    inside.insert_range(pseudo.getParent()->successors());
    for (std::size_t next = 0; next < inside.size() && !killingBlocks_.empty(); ++next) {
      if (inside[next] == reader.getParent())
        continue;
      if (killingBlocks_.contains(inside[next]))
        return false;
      inside.insert_range(inside[next]->successors());
    }
    return true;
  }

  void lowerIf(MachineInstr &pseudo) {
    const MCRegister exec = context_.exec();
    const MCRegister scc = context_.physical("SCC");
    const Register saved = pseudo.getOperand(0).getReg();
    const bool whole = maySaveWholeMask(pseudo);
    const Register entering = whole ? saved : context_.newLaneMask();
    const Register taken = context_.newLaneMask();
    lowering_.wholeMasks.insert(entering);
    // The implicit def keeps vector code from being scheduled into the sequence.
    make(pseudo, "COPY", entering).addReg(exec).addReg(exec, RegState::ImplicitDefine);
    const auto narrow = make(pseudo, context_.forWave("S_AND"), taken).addReg(entering);
    lowering_.handOver(pseudo.getOperand(1), narrow);
    narrow->findRegisterDefOperand(scc, nullptr)->setIsDead();
    if (!whole)
      make(pseudo, context_.forWave("S_XOR"), saved)
          .addReg(taken)
          .addReg(entering)
          ->findRegisterDefOperand(scc, nullptr)
          ->setIsDead(pseudo.registerDefIsDead(scc, nullptr));
    MachineInstr *set =
        make(pseudo, context_.forWave("S_MOV", "_term"), exec).addReg(taken, RegState::Kill);
    if (lowering_.variables)
      lowering_.variables->getVarInfo(taken).Kills.push_back(set);
    make(branchPlace(pseudo), "S_CBRANCH_EXECZ").add(pseudo.getOperand(2));
    replace(pseudo, fmt::format("SI_IF narrows EXEC to {}, and saves in {} {}.",
                                context_.name(pseudo.getOperand(1)), context_.name(saved),
                                whole ? "the whole mask, as only its SI_END_CF reads that"
                                      : "the lanes that it turns off"));
  }

  void lowerElse(MachineInstr &pseudo) {
    const MCRegister exec = context_.exec();
    const Register saved = pseudo.getOperand(0).getReg();
    const Register arrived = context_.newLaneMask();
    MachineBasicBlock &block = *pseudo.getParent();
    lowering_.handOver(pseudo.getOperand(1), make({block, block.begin(), pseudo.getDebugLoc()},
                                                  context_.forWave("S_OR_SAVEEXEC"), arrived));
    make(pseudo, context_.forWave("S_AND"), saved).addReg(exec).addReg(arrived);
    make(pseudo, context_.forWave("S_XOR", "_term"), exec).addReg(exec).addReg(saved);
    make(branchPlace(pseudo), "S_CBRANCH_EXECZ").addMBB(pseudo.getOperand(2).getMBB());
    replace(pseudo,
            fmt::format("SI_ELSE turns the lanes of {} back on at the top of {}, and at its "
                        "end turns off those that took the other side, saving them in {}.",
                        context_.name(pseudo.getOperand(1)), Context::name(block),
                        context_.name(saved)));
  }

  void lowerBreak(MachineInstr &pseudo) {
    MachineOperand &condition = pseudo.getOperand(1);
    const MachineInstr *origin = condition.isReg() && condition.getReg().isVirtual()
                                     ? context_.registers.getUniqueVRegDef(condition.getReg())
                                     : nullptr;
    // A vector compare in this block has already left out the lanes that are off.
    const bool masked =
        origin && origin->getParent() == pseudo.getParent() && runsOn(*origin, Unit::Vector);
    const Register active = masked ? Register() : context_.newLaneMask();
    if (!masked)
      lowering_.handOver(condition,
                         make(pseudo, context_.forWave("S_AND"), active).addReg(context_.exec()));
    const auto merge = make(pseudo, context_.forWave("S_OR"), pseudo.getOperand(0).getReg());
    if (masked)
      lowering_.handOver(condition, merge);
    else
      merge.addReg(active);
    lowering_.handOver(pseudo.getOperand(2), merge);
    replace(pseudo, fmt::format("SI_IF_BREAK adds the active lanes of {} to those that have left "
                                "the loop, in {}.",
                                context_.name(condition), context_.name(pseudo.getOperand(0))));
  }

  void lowerLoop(MachineInstr &pseudo) {
    const MCRegister exec = context_.exec();
    lowering_.handOver(pseudo.getOperand(0),
                       make(pseudo, context_.forWave("S_ANDN2", "_term"), exec).addReg(exec));
    make(branchPlace(pseudo), "S_CBRANCH_EXECNZ").add(pseudo.getOperand(1));
    replace(pseudo, fmt::format("SI_LOOP turns off the lanes of {}, and goes back to {} while any "
                                "is left.",
                                context_.name(pseudo.getOperand(0)),
                                Context::name(*pseudo.getOperand(1).getMBB())));
  }

  void lowerWaterfall(MachineInstr &pseudo) {
    pseudo.setDesc(context_.instrInfo.get(context_.opcode("S_CBRANCH_EXECNZ")));
    context_.tell({&pseudo}, "SI_WATERFALL_LOOP goes back while any lane is left.");
  }

  void lowerEnd(MachineInstr &pseudo) { lowerEndCf(lowering_, pseudo); }

  MaskLowering &lowering_;
  Context &context_;
  DenseSet<const MachineBasicBlock *> killingBlocks_;
  std::vector<MachineInstr *> made_;
};

using Terms = SmallVector<MachineOperand, 4>;

/// What an operand of a mask operation stands for: the inputs of the same operation or of a copy
/// that made it under the same EXEC. Nothing, if it was made in any other way.
Terms termsOf(const Context &context, MachineInstr &user, unsigned index) {
  const MachineOperand &operand = user.getOperand(index);
  if (!operand.isReg() || !operand.getReg().isVirtual())
    return {operand};
  MachineInstr *origin = context.registers.getUniqueVRegDef(operand.getReg());
  if (!origin || origin->getParent() != user.getParent() ||
      (!origin->isFullCopy() && origin->getOpcode() != user.getOpcode()))
    return {};
  for (const MachineInstr *instr = origin; instr != &user; instr = instr->getNextNode()) {
    if (!instr)
      return {};
    const bool onlySaves = instr->isCopy() && instr->getOperand(0).getReg() != context.exec();
    if (!onlySaves && instr->modifiesRegister(context.exec(), &context.regInfo))
      return {};
  }
  Terms terms;
  for (const MachineOperand &input : origin->explicit_uses())
    if (input.isReg() && (input.getReg().isVirtual() || input.getReg() == context.exec()))
      terms.push_back(input);
  return terms;
}

void simplifyMask(MaskLowering &lowering, MachineInstr &instr) {
  Context &context = lowering.context;
  Terms terms = termsOf(context, instr, 1);
  const unsigned nested = terms.size() == 1 ? 2 : 1;
  append_range(terms, termsOf(context, instr, 2));
  if (terms.size() != 3)
    return;
  const bool firstTwoRepeat = terms[0].isIdenticalTo(terms[1]);
  if (!firstTwoRepeat && !terms[2].isIdenticalTo(terms[0]) && !terms[2].isIdenticalTo(terms[1]))
    return;
  const MachineOperand &kept = terms[firstTwoRepeat ? 2 : 1];
  const Register bypassed = instr.getOperand(nested).getReg();
  lowering.upkeep.touch(instr);
  instr.removeOperand(nested);
  instr.addOperand(kept);
  lowering.upkeep.touch(instr);
  if (context.registers.use_empty(bypassed))
    lowering.upkeep.erase(*context.registers.getUniqueVRegDef(bypassed));
  context.tell({&instr}, "This {} applies one mask twice: read {} in place of {}.",
               context.opcodeName(instr), context.name(kept), context.name(bypassed));
}

} // namespace

void simplifyMasks(MaskLowering &lowering, const Place &start) {
  for (MachineInstr &instr : make_range(start.before, start.block.end()))
    if (is_contained({"S_AND_B32", "S_AND_B64", "S_OR_B32", "S_OR_B64"},
                     lowering.context.instrInfo.getName(instr.getOpcode())))
      simplifyMask(lowering, instr);
}

void lowerControlFlow(Context &context) {
  MaskLowering lowering(context);
  const std::size_t pseudos = Pseudos(lowering).lowerAll();
  if (lowering.restores.empty())
    context.note("phi-copies has no EXEC restore to place, as this function has no SI_END_CF.");
  if (pseudos == 0)
    return;
  eraseRedundantRestores(lowering);
  lowering.upkeep.finish();
  recomputeDominators(context);
}

} // namespace mirscope::fixes
