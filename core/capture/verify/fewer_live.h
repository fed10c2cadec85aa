/// Makes fewer registers look live to LLVM's verifier, for as long as this lives.
///
/// The verifier carries a virtual register that is never killed through every later block, and puts
/// every callee-saved register that was not saved into each block's live set. Both cost the blocks
/// times the registers. So last reads are marked as kills, and the frame is made to say that it
/// does not yet know what is saved. Either only adds to what the verifier demands, so a function
/// that is clean like this is clean as it was. Any other answer must be asked again.
#pragma once

#include <vector>

namespace llvm {
class MachineFrameInfo;
class MachineFunction;
class MachineOperand;
} // namespace llvm

namespace mirscope::capture {

class FewerLive {
public:
  /// Kills are worth finding only in a function of many blocks.
  FewerLive(const llvm::MachineFunction &function, bool markKills);
  FewerLive(const FewerLive &) = delete;
  FewerLive &operator=(const FewerLive &) = delete;
  ~FewerLive();

private:
  llvm::MachineFrameInfo &frame_;
  bool knewSaved_;
  std::vector<llvm::MachineOperand *> marked_;
};

} // namespace mirscope::capture
