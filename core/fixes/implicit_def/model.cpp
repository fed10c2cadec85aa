// The emitter's rule for CopyToReg of an undefined value, modelled on MIR.
//
//   %12 = IMPLICIT_DEF      folds to, or is made again from,      %9 = IMPLICIT_DEF
//   %9 = COPY %12
//
// MIR does not say how many users the DAG's undefined node had. They are estimated as the uses of
// undefined values of one size in one block, and every sentence that rests on this says so.
#include "fixes/algorithms.h"
#include "fixes/context.h"

#include <map>

namespace mirscope::fixes {
namespace {

using namespace llvm;

class BlockModel {
public:
  BlockModel(Context &context, MachineBasicBlock &block) : context_(context), block_(block) {
    for (const MachineInstr &instr : block)
      if (isUndefinedValue(instr))
        users_[sizeOf(instr)] += isExported(instr) ? 1 : localUses(instr);
  }

  /// Returns how many copies there were to decide.
  std::size_t run() {
    std::size_t decided = 0;
    for (MachineInstr &instr : make_early_inc_range(block_)) {
      if (MachineInstr *source = undefinedSource(instr))
        decideCopy(instr, *source);
      else if (isUndefinedValue(instr) && isExported(instr) && !isStillCopied(instr))
        decideFolded(instr);
      else
        continue;
      ++decided;
    }
    return decided;
  }

private:
  static Register resultOf(const MachineInstr &instr) { return instr.getOperand(0).getReg(); }

  bool definesWholeVirtual(const MachineInstr &instr) const {
    return resultOf(instr).isVirtual() && !instr.getOperand(0).getSubReg() &&
           context_.registers.getRegClassOrNull(resultOf(instr));
  }

  bool isUndefinedValue(const MachineInstr &instr) const {
    return instr.isImplicitDef() && definesWholeVirtual(instr) &&
           context_.registers.hasOneDef(resultOf(instr));
  }

  unsigned sizeOf(const MachineInstr &value) const {
    return context_.regInfo.getRegSizeInBits(*context_.registers.getRegClass(resultOf(value)));
  }

  auto readers(const MachineInstr &value) const {
    return context_.registers.use_nodbg_instructions(resultOf(value));
  }

  std::size_t localUses(const MachineInstr &value) const { return range_size(readers(value)); }

  /// A value leaves its DAG only through a CopyToReg.
  bool isExported(const MachineInstr &value) const {
    return any_of(readers(value), [&](const MachineInstr &reader) {
      return reader.isPHI() || reader.getParent() != &block_;
    });
  }

  bool isStillCopied(const MachineInstr &value) const {
    return any_of(readers(value), [&](const MachineInstr &reader) {
      return reader.getParent() == &block_ && undefinedSource(reader);
    });
  }

  MachineInstr *undefinedSource(const MachineInstr &instr) const {
    if (!instr.isCopy() || !instr.getOperand(1).getReg().isVirtual())
      return nullptr;
    MachineInstr *source = context_.registers.getUniqueVRegDef(instr.getOperand(1).getReg());
    return source && source->getParent() == &block_ && isUndefinedValue(*source) ? source : nullptr;
  }

  std::size_t usersOf(const MachineInstr &value) { return users_[sizeOf(value)]; }

  bool keepsCopy(const MachineInstr &value) {
    // mode: off
    if (context_.mode == FixMode::Off)
      return usersOf(value) > 1;
    // mode: on
    return false;
    // mode: all
  }

  std::string estimate(const MachineInstr &value) {
    return fmt::format("an undefined {}-bit value, with an estimated {} in {}", sizeOf(value),
                       counted(usersOf(value), "user", "users"), Context::name(block_));
  }

  void decideCopy(MachineInstr &copy, MachineInstr &source) {
    const std::string destination = context_.name(copy.getOperand(0));
    const std::string seen = fmt::format("{} copies {}", destination, estimate(source));
    if (!definesWholeVirtual(copy)) {
      context_.tell({&copy, &source}, "{}. It is no whole virtual register: keep the copy.", seen);
      return;
    }
    if (keepsCopy(source)) {
      context_.tell({&copy, &source}, "{}. That is more than one: keep the copy.", seen);
      return;
    }
    const MachineInstr *folded = context_.build(copy, "IMPLICIT_DEF", resultOf(copy));
    copy.eraseFromParent();
    context_.tell({folded, &source}, "{}. Define it with IMPLICIT_DEF, and drop the copy.", seen);
    if (context_.registers.use_empty(resultOf(source))) {
      const std::string unused = context_.name(resultOf(source));
      source.eraseFromParent();
      context_.tell({folded}, "Nothing reads {} now: erase its IMPLICIT_DEF.", unused);
    }
  }

  void decideFolded(MachineInstr &value) {
    const Register destination = resultOf(value);
    const std::string seen =
        fmt::format("{} carries out of its block {}", context_.name(destination), estimate(value));
    if (!keepsCopy(value)) {
      context_.tell({&value}, "{}. It needs no copy.", seen);
      return;
    }
    const Register between = context_.registers.cloneVirtualRegister(destination);
    const MachineInstr *source = context_.build(value, "IMPLICIT_DEF", between);
    const MachineInstr *copy = context_.build(value, "COPY", destination).addReg(between);
    value.eraseFromParent();
    context_.tell({source, copy}, "{}. That is more than one: copy it from a new IMPLICIT_DEF.",
                  seen);
  }

  Context &context_;
  MachineBasicBlock &block_;
  /// By size in bits.
  std::map<unsigned, std::size_t> users_;
};

} // namespace

void foldUndefinedCopies(Context &context) {
  context.note(
      "The input is MIR, so this is a model of the SelectionDAG emitter and not the "
      "emitter itself: an equivalent fold, with estimated user counts. IR runs the real one.");
  std::size_t decided = 0;
  for (MachineBasicBlock &block : context.function)
    decided += BlockModel(context, block).run();
  if (decided == 0)
    context.note(
        "implicit-def does not apply, as no IMPLICIT_DEF in this function is copied in its "
        "block or carried out of it.");
}

} // namespace mirscope::fixes
