/// Prints single instructions as `llc -stop-after` does. LLVM offers that only for whole functions,
/// and `MachineInstr::print` writes another dialect.
///
/// One thing is added. MIR gives no class to a def that stands after the opcode, as those of
/// `INLINEASM` do, and leaves it to the function's table of registers. Here every def has its
/// class.
#pragma once

#include "capture/fingerprint.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>
#include <string>

namespace llvm {
class LLT;
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
class MachineOperand;
class ModuleSlotTracker;
} // namespace llvm

namespace mirscope::capture {

class TargetTableBuilder;

class MirPrinter {
public:
  /// Tells `target` of each opcode, class and mask that it prints.
  MirPrinter(const llvm::MachineFunction &function, TargetTableBuilder &target);
  ~MirPrinter();

  /// Valid until the next call.
  std::string_view text(const llvm::MachineInstr &instr);
  /// Differs whenever `text` or `sourceOf` would.
  Fingerprint fingerprint(const llvm::MachineInstr &instr) const;
  /// `bb.1.loop (align 64)`
  std::string label(const llvm::MachineBasicBlock &block);

private:
  void print(const llvm::MachineInstr &instr);
  void printOperand(const llvm::MachineOperand &operand, llvm::LLT type, bool isResult, bool ties);
  void printRegister(const llvm::MachineOperand &operand, bool isResult);
  void printRegMask(const std::uint32_t *mask);
  void printAnnotations(const llvm::MachineInstr &instr, bool hasOperands);
  void printMemory(const llvm::MachineInstr &instr);
  llvm::ModuleSlotTracker &slots(bool withMetadata);

  const llvm::MachineFunction &function_;
  TargetTableBuilder &target_;
  /// Numbering metadata walks the whole module, so it is put off until an instruction has some.
  std::unique_ptr<llvm::ModuleSlotTracker> valueSlots_;
  std::unique_ptr<llvm::ModuleSlotTracker> metadataSlots_;
  bool mayRenumber_ = true;
  llvm::SmallVector<llvm::StringRef> syncScopes_;
  llvm::SmallString<0> text_;
  llvm::raw_svector_ostream out_{text_};
};

/// `kernel.cl:12:5`, or empty.
std::string sourceOf(const llvm::MachineInstr &instr);

} // namespace mirscope::capture
