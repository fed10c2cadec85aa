/// Copies LLVM's live intervals and assignments just after a pass, sharing what did not change.
#pragma once

#include "capture/fingerprint.h"
#include "trace/pass.h"

namespace llvm {
class MachineRegisterInfo;
class Pass;
class Register;
} // namespace llvm

namespace mirscope::capture {

class FunctionTracker;

Reg regOf(llvm::Register reg, const llvm::MachineRegisterInfo &registers);

class LivenessReader {
public:
  /// Null where LLVM has none. Without `mayHaveChanged`, the last result will do if there is one.
  std::shared_ptr<const CapturedLiveness> read(const FunctionTracker &tracker, llvm::Pass &pass,
                                               bool mayHaveChanged);

private:
  struct Known {
    Fingerprint fingerprint;
    std::shared_ptr<const CapturedInterval> interval;
  };

  /// By the number of the virtual register.
  std::vector<Known> known_;
  std::shared_ptr<const CapturedLiveness> last_;
};

} // namespace mirscope::capture
