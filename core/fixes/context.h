/// What an algorithm has to work with: one function, its target, and a voice.
///
///   MachineInstr *read = context.build(copy, "V_ACCVGPR_READ_B32_e64", temporary).addReg(source);
///   context.tell({read}, "Read {} into {}.", context.name(source), context.name(temporary));
///
/// The Source panel shows these files. A comment `mode: off`, `mode: on, review` or `mode: all` on
/// a line of its own says which modes the lines below it are for.
///
/// AMDGPU's own headers are not installed, so its opcodes, registers and classes are found by name.
#pragma once

#include "trace/trace.h"

#include <fmt/format.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/Pass.h>

#include <source_location>

namespace mirscope::capture {
class Narrator;
} // namespace mirscope::capture

namespace mirscope::fixes {

using Instrs = std::vector<const llvm::MachineInstr *>;

/// The point just before `before`, which may be the block's end.
struct Place {
  Place(llvm::MachineBasicBlock &in, llvm::MachineBasicBlock::iterator at, llvm::DebugLoc from = {})
      : block(in), before(at), location(std::move(from)) {}
  /// Just before `instr`, and from the same line of source.
  Place(llvm::MachineInstr &instr) : Place(*instr.getParent(), instr, instr.getDebugLoc()) {}

  llvm::MachineBasicBlock &block;
  llvm::MachineBasicBlock::iterator before;
  llvm::DebugLoc location;
};

/// The format of a step's sentence, and the line that says it.
template <class... Values> struct Wording {
  consteval Wording(const char *text, std::source_location at = std::source_location::current())
      : format(text), where(at) {}

  fmt::format_string<Values...> format;
  std::source_location where;
};

class Context {
public:
  Context(llvm::MachineFunction &machineFunction, llvm::Pass &host, FixMode fixMode,
          capture::Narrator &narrator, std::function<void()> stock);

  llvm::MachineFunction &function;
  llvm::MachineRegisterInfo &registers;
  const llvm::TargetInstrInfo &instrInfo;
  const llvm::TargetRegisterInfo &regInfo;
  /// The running pass, which holds the analyses.
  llvm::Pass &pass;
  const FixMode mode;
  /// Runs the stock pass whose place this one took.
  const std::function<void()> runStock;

  unsigned opcode(llvm::StringRef name) const;
  bool is(const llvm::MachineInstr &instr, llvm::StringRef opcodeName) const;
  /// By TableGen's name: `VGPR32`, `EXEC`.
  llvm::MCRegister physical(llvm::StringRef name) const;
  const llvm::TargetRegisterClass &regClass(llvm::StringRef name) const;
  bool hasFeature(llvm::StringRef name) const;

  unsigned waveSize() const { return waveSize_; }
  /// `S_OR` gives `S_OR_B32` or `S_OR_B64`, and then the suffix.
  std::string forWave(llvm::StringRef stem, llvm::StringRef suffix = "") const;
  /// The part of EXEC that this wave size uses.
  llvm::MCRegister exec() const;
  llvm::Register newLaneMask() const;

  llvm::MachineInstrBuilder build(const Place &place, llvm::StringRef opcodeName,
                                  llvm::Register result = {}) const;

  /// `a11`, `v[0:3]`, `%3.sub1`
  std::string name(llvm::Register reg, unsigned subReg = 0) const;
  /// A register as above, or a constant.
  std::string name(const llvm::MachineOperand &operand) const;
  static std::string name(const llvm::MachineBasicBlock &block);
  std::string opcodeName(const llvm::MachineInstr &instr) const;

  /// Ends a step, after its edits. `looksAt` must hold each instruction whose operands it edited.
  /// Modes are compared by their sentences, so the same decision must get the same words.
  template <class... Values>
  void tell(const Instrs &looksAt, Wording<std::type_identity_t<Values>...> sentence,
            Values &&...values) {
    tellAfter(nullptr, looksAt, fmt::format(sentence.format, std::forward<Values>(values)...),
              sentence.where);
  }
  /// For a step that is told later than it happened: it ended with the insertion of `inserted`.
  /// With null, for one that was decided at another line, `where`.
  void tellAfter(const llvm::MachineInstr *inserted, const Instrs &looksAt, std::string sentence,
                 std::source_location where = std::source_location::current());
  void note(std::string sentence);
  /// Ends the run, for input that the algorithm would silently get wrong.
  [[noreturn]] void refuse(const llvm::MachineInstr &instr, std::string_view why);

private:
  capture::Narrator &narrator_;
  unsigned waveSize_;
};

/// The value of one of LLVM's boolean options, which `llc` takes as a flag.
bool llvmFlag(llvm::StringRef name);

/// `1 copy`, `2 copies`
std::string counted(std::size_t count, std::string_view one, std::string_view many);

} // namespace mirscope::fixes
