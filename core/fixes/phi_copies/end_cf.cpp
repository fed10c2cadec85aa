// SI_END_CF turns lanes back on by ORing a saved mask into EXEC. That belongs at the top of its
// block, but a mask that came through a PHI is only copied into place there.
#include "fixes/phi_copies/mask_lowering.h"

#include <llvm/Target/TargetMachine.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

/// Tells LiveVariables which registers now live through one half of a block that was split.
void shareLiveness(const MaskLowering &lowering, const MachineBasicBlock &upper,
                   const MachineBasicBlock &lower) {
  DenseSet<Register> defined;
  for (const MachineInstr &instr : concat<const MachineInstr>(upper, lower))
    for (const MachineOperand &def : instr.all_defs())
      defined.insert(def.getReg());
  for (unsigned index = 0; index < lowering.context.registers.getNumVirtRegs(); ++index) {
    const Register reg = Register::index2VirtReg(index);
    LiveVariables::VarInfo &live = lowering.variables->getVarInfo(reg);
    if (live.AliveBlocks.test(upper.getNumber()))
      live.AliveBlocks.set(lower.getNumber());
    else if (live.findKill(&lower) && !defined.contains(reg))
      live.AliveBlocks.set(upper.getNumber());
  }
}

bool isScalar(const Context &context, Register reg) {
  const TargetRegisterClass *regClass = reg.isVirtual() ? context.registers.getRegClassOrNull(reg)
                                                        : context.regInfo.getPhysRegBaseClass(reg);
  return regClass && !context.regInfo.isDivergentRegClass(regClass);
}

bool dependsOnExec(const Context &context, const MachineInstr &instr) {
  if (instr.isMetaInstruction())
    return false;
  const bool scalar = instr.isCopyLike() ? isScalar(context, instr.getOperand(0).getReg())
                                         : runsOn(instr, Unit::Scalar) && !instr.isCall();
  return !scalar || instr.readsRegister(context.physical("EXEC"), &context.regInfo);
}

/// Follows blocks that have one way out. Null where the path forks, ends or circles first.
MachineInstr *nextToDependOnExec(const Context &context, MachineInstr &start) {
  MachineBasicBlock *block = start.getParent();
  auto from = std::next(Place(start).before);
  SmallPtrSet<const MachineBasicBlock *, 4> visited;
  while (visited.insert(block).second) {
    for (MachineInstr &instr : make_range(from, block->end()))
      if (dependsOnExec(context, instr))
        return &instr;
    if (block->succ_size() != 1)
      break;
    block = *block->succ_begin();
    from = block->begin();
  }
  return nullptr;
}

void eraseIfEmpty(MaskLowering &lowering, MachineBasicBlock &block) {
  Context &context = lowering.context;
  if (!all_of(block.instrs(), [](const MachineInstr &instr) {
        return instr.isDebugInstr() || instr.isUnconditionalBranch();
      }))
    return;
  MachineBasicBlock &next = **block.succ_begin();
  MachineBasicBlock *fellInto = nullptr;
  Instrs edited;
  for (MachineBasicBlock *from : to_vector(block.predecessors())) {
    if (from->getFallThrough(false) == &block)
      fellInto = from;
    from->ReplaceUsesOfBlockWith(&block, &next);
    append_range(edited, make_pointer_range(from->terminators()));
  }
  const std::string name = Context::name(block);
  block.removeSuccessor(&next);
  while (!block.empty())
    lowering.upkeep.erase(block.front());
  block.eraseFromParent();
  if (fellInto && !fellInto->isLayoutSuccessor(&next))
    edited.push_back(lowering.upkeep.added(
        context.build({*fellInto, fellInto->end(), fellInto->findBranchDebugLoc()}, "S_BRANCH")
            .addMBB(&next)));
  context.tell(edited, "That leaves {} empty: erase it, and go straight to {}.", name,
               Context::name(next));
}

} // namespace

void lowerEndCf(MaskLowering &lowering, MachineInstr &pseudo) {
  Context &context = lowering.context;
  MachineBasicBlock &block = *pseudo.getParent();
  const Register mask = pseudo.getOperand(0).getReg();
  MachineInstr *writer = nullptr;
  for (MachineInstr &instr : make_range(block.begin(), Place(pseudo).before))
    if (instr.modifiesRegister(mask, &context.regInfo))
      writer = &instr;

  auto before = block.begin();
  const MachineBasicBlock *lower = &block;
  std::string where = fmt::format("at the top of {}", Context::name(block));
  // mode: off
  if (writer && context.mode == FixMode::Off)
    where += ", though the mask is only written further down";
  // mode: review
  if (writer && context.mode == FixMode::Review) {
    before = std::next(Place(*writer).before);
    where = "just after the mask is written, in the middle of its block";
  }
  // mode: on
  const bool endsBlock = writer && context.mode == FixMode::On;
  if (endsBlock) {
    before = pseudo;
    lower = block.splitAt(pseudo, /*UpdateLiveIns=*/true, lowering.upkeep.intervals());
    where = fmt::format("in place, as the mask is written above it. It ends {} as a terminator",
                        Context::name(block));
    if (lower != &block)
      where += fmt::format(", and the rest becomes {}, so that no spill gets above it",
                           Context::name(*lower));
  }
  // mode: all
  const auto restore = context
                           .build({block, before, pseudo.getDebugLoc()},
                                  context.forWave("S_OR", endsBlock ? "_term" : ""), context.exec())
                           .addReg(context.exec());
  lowering.handOver(pseudo.getOperand(0), restore);
  lowering.restores.insert(lowering.upkeep.added(restore));
  lowering.upkeep.erase(pseudo);
  if (lowering.variables && lower != &block)
    shareLiveness(lowering, block, *lower);
  context.tell(writer ? Instrs{restore, writer} : Instrs{restore},
               "SI_END_CF becomes an OR of {} into EXEC, {}.", context.name(mask), where);
}

void eraseRedundantRestores(MaskLowering &lowering) {
  Context &context = lowering.context;
  if (context.function.getTarget().getOptLevel() == CodeGenOptLevel::None ||
      !llvmFlag("amdgpu-remove-redundant-endcf"))
    return;
  const std::vector inOrder(lowering.restores.begin(), lowering.restores.end());
  for (MachineInstr *restore : reverse(inOrder)) {
    MachineInstr *outer = nextToDependOnExec(context, *restore);
    if (!outer || !lowering.restores.contains(outer))
      continue;
    // The mask of an SI_ELSE holds only the other side's lanes.
    const Register outerMask = outer->getOperand(2).getReg();
    if (!lowering.wholeMasks.contains(outerMask) || !context.registers.getUniqueVRegDef(outerMask))
      continue;
    MachineBasicBlock &block = *restore->getParent();
    const Register mask = restore->getOperand(2).getReg();
    lowering.upkeep.erase(*restore);
    Instrs edited{outer};
    if (lowering.variables && mask.isVirtual()) {
      lowering.variables->recomputeForSingleDefVirtReg(mask);
      append_range(edited, make_pointer_range(context.registers.reg_instructions(mask)));
    }
    context.tell(edited,
                 "Nothing depends on EXEC between the restore from {} and the outer one from {}: "
                 "erase the first.",
                 context.name(mask), context.name(outerMask));
    eraseIfEmpty(lowering, block);
  }
}

} // namespace mirscope::fixes
