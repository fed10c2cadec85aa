/// Marks the last read of each virtual register that stays in one block as a kill, for as long as
/// this lives.
///
/// LLVM's verifier carries a register that is never killed through every later block, which makes
/// its time and memory quadratic. A kill flag only adds to what it demands, so a function that is
/// clean with the marks is clean without them. Any other answer must be asked again without.
#pragma once

#include <vector>

namespace llvm {
class MachineFunction;
class MachineOperand;
} // namespace llvm

namespace mirscope::capture {

class LastUses {
public:
  explicit LastUses(const llvm::MachineFunction &function);
  LastUses(const LastUses &) = delete;
  LastUses &operator=(const LastUses &) = delete;
  ~LastUses();

private:
  std::vector<llvm::MachineOperand *> marked_;
};

} // namespace mirscope::capture
