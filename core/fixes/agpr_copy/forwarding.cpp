#include "fixes/agpr_copy/forwarding.h"

namespace mirscope::fixes {
namespace {

using namespace llvm;

enum class Verdict : std::uint8_t { KeepLooking, Stop, Accept };

/// The one decision that D140708 changed. `writer` changes `element` in some way.
Verdict judgeWriter(Context &context, const MachineInstr &writer, MCRegister element) {
  const std::string name = context.name(element);
  const std::string opcode = context.opcodeName(writer);
  if (!writer.definesRegister(element, &context.regInfo)) {
    const std::string seen =
        fmt::format("This {} changes {} without defining all of it", opcode, name);
    // mode: off
    if (context.mode == FixMode::Off) {
      context.tell({&writer}, "{}: walk past it.", seen);
      return Verdict::KeepLooking;
    }
    // mode: on, review
    context.tell({&writer}, "{}: stop.", seen);
    return Verdict::Stop;
    // mode: all
  }
  if (!context.is(writer, agprWrite)) {
    context.tell({&writer}, "{} comes from this {}, which has no input to forward: stop.", name,
                 opcode);
    return Verdict::Stop;
  }
  if (writer.getOperand(0).getReg() == element) {
    context.tell({&writer}, "This write has {} as its result, and gives it {}.", name,
                 context.name(writer.getOperand(1)));
    return Verdict::Accept;
  }
  const std::string seen = fmt::format("This write to {} defines {} only implicitly",
                                       context.name(writer.getOperand(0)), name);
  // mode: off
  if (context.mode == FixMode::Off) {
    context.tell({&writer}, "{}, but that counts: take {} for the value of {}.", seen,
                 context.name(writer.getOperand(1)), name);
    return Verdict::Accept;
  }
  // mode: review
  if (context.mode == FixMode::Review) {
    context.tell({&writer}, "{}: skip it and keep looking.", seen);
    return Verdict::KeepLooking;
  }
  // mode: on
  context.tell({&writer}, "{}: stop.", seen);
  return Verdict::Stop;
  // mode: all
}

MachineInstr *findWriter(Context &context, MachineInstr &copy, MCRegister element) {
  MachineBasicBlock &block = *copy.getParent();
  context.tell({&copy}, "Look back for a write to {}.", context.name(element));
  for (MachineInstr &earlier : reverse(make_range(block.begin(), Place(copy).before))) {
    if (!earlier.modifiesRegister(element, &context.regInfo))
      continue;
    if (const Verdict verdict = judgeWriter(context, earlier, element);
        verdict != Verdict::KeepLooking)
      return verdict == Verdict::Accept ? &earlier : nullptr;
  }
  context.tell({&copy}, "The top of {} is reached with no write to {}.", Context::name(block),
               context.name(element));
  return nullptr;
}

bool extendToCopy(Context &context, MachineInstr &writer, MachineInstr &copy) {
  MachineOperand &input = writer.getOperand(1);
  const auto between = make_range(Place(writer).before, Place(copy).before);
  for (const MachineInstr &instr : between) {
    if (instr.modifiesRegister(input.getReg(), &context.regInfo)) {
      context.tell({&writer, &instr}, "{} has changed since, in this {}: it cannot be forwarded.",
                   context.name(input), context.opcodeName(instr));
      return false;
    }
  }
  Instrs seen{&writer};
  input.setIsKill(false);
  // LLVM 16 left alone the kill flags of other readers.
  for (MachineInstr &instr : between) {
    const bool kills = any_of(instr.all_uses(), [&](const MachineOperand &use) {
      return use.isKill() && context.regInfo.regsOverlap(use.getReg(), input.getReg());
    });
    // mode: on, review
    if (kills && context.mode != FixMode::Off) {
      instr.clearRegisterKills(input.getReg(), &context.regInfo);
      if (&instr != &writer)
        seen.push_back(&instr);
    }
    // mode: all
  }
  context.tell(seen, "{} is unchanged since, so keep it alive as far as the copy.",
               context.name(input));
  return true;
}

} // namespace

const MachineOperand *findForwardedInput(Context &context, MachineInstr &copy, MCRegister element) {
  MachineInstr *writer = findWriter(context, copy, element);
  if (!writer || (writer->getOperand(1).isReg() && !extendToCopy(context, *writer, copy)))
    return nullptr;
  return &writer->getOperand(1);
}

} // namespace mirscope::fixes
