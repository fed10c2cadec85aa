#include "capture/verify/live_variables_check.h"

#include "capture/verify/register_flow.h"

#include <llvm/CodeGen/LiveVariables.h>
#include <llvm/CodeGen/MachineFunction.h>

namespace mirscope::capture {
namespace {

bool knowsKills(llvm::LiveVariables &analysis, const llvm::MachineInstr &instr) {
  return llvm::all_of(instr.all_uses(), [&](const llvm::MachineOperand &operand) {
    return !operand.isKill() || !operand.readsReg() || !operand.getReg().isVirtual() ||
           llvm::is_contained(analysis.getVarInfo(operand.getReg()).Kills, &instr);
  });
}

} // namespace

bool describes(llvm::LiveVariables &analysis, const llvm::MachineFunction &function) {
  bool agrees = true;
  const auto compare = [&](const RegisterFlow &flow) {
    const auto &alive = analysis.getVarInfo(flow.reg).AliveBlocks;
    agrees = agrees && alive.count() == flow.passesThrough.size() &&
             llvm::all_of(flow.passesThrough, [&](const llvm::MachineBasicBlock *block) {
               return alive.test(block->getNumber());
             });
  };
  if (!followRegisters(function, compare) || !agrees)
    return false;
  for (const llvm::MachineBasicBlock &block : function)
    for (const llvm::MachineInstr &instr : block.instrs())
      if (instr.isBundled() || !knowsKills(analysis, instr))
        return false;
  return true;
}

} // namespace mirscope::capture
