/// Prints single instructions as `llc -stop-after` does. LLVM offers that only for whole functions,
/// and `MachineInstr::print` writes another dialect.
///
/// Two things differ. Every def has its class, where MIR leaves that of a def after the opcode to
/// the function's table of registers. And `CustomRegMask` lists only single registers, where MIR
/// also lists every tuple of them, in about a megabyte a call.
#pragma once

#include "capture/fingerprint.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Function;
class LLT;
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
class MachineOperand;
class ModuleSlotTracker;
} // namespace llvm

namespace mirscope::capture {

class TargetTableBuilder;

/// The numbers of unnamed IR values and of metadata, which the functions of a module share.
class IrNumbering {
public:
  IrNumbering();
  ~IrNumbering();

  /// Numbering metadata walks the whole module, so it is put off until an instruction has some.
  llvm::ModuleSlotTracker &in(const llvm::Function &function, bool withMetadata);
  /// For when any IR has changed.
  void reset();

private:
  std::unique_ptr<llvm::ModuleSlotTracker> values_;
  std::unique_ptr<llvm::ModuleSlotTracker> withMetadata_;
};

class MirPrinter {
public:
  /// Tells `target` of each opcode, class and mask that it prints.
  MirPrinter(const llvm::MachineFunction &function, TargetTableBuilder &target,
             IrNumbering &numbering);
  ~MirPrinter();

  /// Valid until the next call.
  std::string_view text(const llvm::MachineInstr &instr);
  /// Differs whenever `text` or `sourceOf` would.
  Fingerprint fingerprint(const llvm::MachineInstr &instr) const;
  /// `bb.1.loop (align 64)`
  std::string label(const llvm::MachineBasicBlock &block);
  std::vector<std::string> liveIns(const llvm::MachineBasicBlock &block);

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
  IrNumbering &numbering_;
  /// Also numbers the metadata that only this machine function has. Null while there is none.
  std::unique_ptr<llvm::ModuleSlotTracker> ownNumbering_;
  bool mayRenumber_ = true;
  llvm::SmallVector<llvm::StringRef> syncScopes_;
  llvm::SmallString<0> text_;
  llvm::raw_svector_ostream out_{text_};
};

/// `kernel.cl:12:5`, or empty.
std::string sourceOf(const llvm::MachineInstr &instr);
/// See `InstrContent::caller`.
std::string callerOf(const llvm::MachineInstr &instr);
/// The name of the variable or label that a debug instruction is about, or empty.
std::string_view variableOf(const llvm::MachineInstr &instr);

} // namespace mirscope::capture
