/// Collects the part of LLVM's description of the target that a run uses.
///
/// The target's own headers are not installed, so its flag bits are spelt out here. A test holds
/// them against opcodes and classes whose kind is plain from their names.
#pragma once

#include "capture/operand_roles.h"
#include "mir/target.h"

namespace llvm {
class TargetRegisterClass;
class TargetRegisterInfo;
class TargetSubtargetInfo;
} // namespace llvm

namespace mirscope::capture {

class TargetTableBuilder {
public:
  void useOpcode(const llvm::TargetSubtargetInfo &subtarget, unsigned opcode);
  /// These two give the name as MIR writes it.
  const std::string &useClass(const llvm::TargetSubtargetInfo &subtarget,
                              const llvm::TargetRegisterClass &regClass);
  std::string useRegMask(const llvm::TargetRegisterInfo &registers, std::size_t index);

  /// `$vgpr0_vgpr1`
  const std::string &registerName(const llvm::TargetRegisterInfo &registers, unsigned reg);

  /// The 32-bit registers.
  const std::vector<unsigned> &singleRegisters(const llvm::TargetRegisterInfo &registers);

  /// The entries that are new since the last call, if any are.
  std::optional<TargetTable> takeNew();

private:
  TargetTable fresh_;
  std::optional<OperandRoles> roles_;
  std::vector<unsigned> singleRegisters_;
  std::vector<bool> opcodes_;
  std::vector<bool> regMasks_;
  std::vector<std::string> classNames_;
  std::vector<std::string> registerNames_;
};

} // namespace mirscope::capture
