#include "capture/verify/fewer_live.h"

#include "capture/verify/register_flow.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>

namespace mirscope::capture {

FewerLive::FewerLive(const llvm::MachineFunction &function, bool markKills)
    : frame_(const_cast<llvm::MachineFrameInfo &>(function.getFrameInfo())),
      knewSaved_(frame_.isCalleeSavedInfoValid()) {
  frame_.setCalleeSavedInfoValid(false);
  if (!markKills)
    return;
  followRegisters(function, [&](const RegisterFlow &flow) {
    for (const BlockMentions &mentions : flow.mentions)
      if (const llvm::MachineOperand &last = *mentions.last;
          !mentions.neededAfter && last.isUse() && last.readsReg() && !last.isKill() &&
          !last.getParent()->isBundled())
        marked_.emplace_back(const_cast<llvm::MachineOperand *>(&last))->setIsKill();
  });
}

FewerLive::~FewerLive() {
  frame_.setCalleeSavedInfoValid(knewSaved_);
  for (llvm::MachineOperand *operand : marked_)
    operand->setIsKill(false);
}

} // namespace mirscope::capture
