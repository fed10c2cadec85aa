/// The points at which LLVM tells us what it does, without knowing that it does. The linker sends
/// calls to these functions of LLVM through us, so nothing is added to the pipeline.
///
/// The GNU linker redirects only calls from another object file, and none redirects a call that was
/// inlined. `FunctionTracker` makes up for an event that is missed in this way.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace llvm {
class Function;
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
class Pass;
class StructType;
} // namespace llvm

namespace mirscope::capture {

/// Hears of edits to one machine function.
class EditListener {
public:
  virtual ~EditListener() = default;

  /// Before the instruction is linked in, and most often before it has operands.
  virtual void inserting(const llvm::MachineInstr &instr) = 0;
  virtual void removing(const llvm::MachineInstr &instr) = 0;
  /// Returns whether LLVM may go ahead and reuse the address.
  virtual bool deleting(const llvm::MachineInstr &instr) = 0;
  /// Before or after the splice, but before any other event.
  virtual void moving(const llvm::MachineInstr &first, const llvm::MachineInstr &last) = 0;
  /// Before an instruction that is in a block gets another opcode, or gains or loses a register.
  /// `gained` is 0 for all but a virtual register that it gains.
  virtual void changing(const llvm::MachineInstr &instr, unsigned gained) = 0;
  virtual void cloned(const llvm::MachineInstr &original, const llvm::MachineInstr &clone) = 0;
  virtual void deletingBlock(const llvm::MachineBasicBlock &block,
                             llvm::function_ref<void()> destroy) = 0;
};

/// What a pass is given: a function, or a loop or region of one; or else the module.
struct PassUnit {
  /// `None` is for a pass that is only being freed, and `Unknown` for a call-graph pass.
  enum class Kind : std::uint8_t { None, Module, Function, PartOfFunction, Unknown };
  Kind kind = Kind::Unknown;
  const llvm::Function *function = nullptr;
};

class PassListener {
public:
  virtual ~PassListener() = default;

  /// A pass manager turns to `pass`, of any kind, to run it or to free what it holds.
  virtual void turningTo(llvm::Pass &pass, PassUnit unit) = 0;
  virtual bool runMachinePass(llvm::Pass &pass, llvm::Function &function,
                              llvm::function_ref<bool()> run) = 0;
  /// Null for a function that is not recorded.
  virtual EditListener *editListener(const llvm::MachineFunction &function) = 0;
};

/// Until there is a listener, LLVM's requests to verify a function are granted unseen: the MIR
/// parser would abort on what the verifier dislikes.
void listen(PassListener *listener);

/// While `print` runs, a search of the module for struct types finds just these.
void withStructTypes(const std::vector<llvm::StructType *> &types,
                     llvm::function_ref<void()> print);

} // namespace mirscope::capture
