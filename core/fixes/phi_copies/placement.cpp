#include "fixes/phi_copies/placement.h"

namespace mirscope::fixes {
namespace {

using namespace llvm;

/// If the usual place is the very top, LLVM's search does not stop there, so neither does this.
MachineInstr *readerAbove(const Place &usual, Register reg) {
  const auto end = usual.before == usual.block.begin() ? usual.block.end() : usual.before;
  for (MachineInstr &instr : make_range(usual.block.begin(), end))
    if (!instr.isPHI() && instr.readsRegister(reg, nullptr))
      return &instr;
  return nullptr;
}

bool makesMask(const Context &context, const MachineInstr &instr) {
  return context.is(instr, "SI_IF") || context.is(instr, "SI_ELSE") ||
         context.is(instr, "SI_IF_BREAK");
}

} // namespace

PlacedCopy placeDestinationCopy(const Context &context, const Place &usual, Register destination,
                                Register incoming) {
  const auto copyAt = [&](MachineBasicBlock::iterator before) -> MachineInstr * {
    return context.build({usual.block, before, usual.location}, "COPY", destination)
        .addReg(incoming);
  };
  MachineInstr *reader = readerAbove(usual, destination);
  if (!reader || usual.before == reader)
    return {copyAt(usual.before), nullptr, "after the PHIs and the prologue"};
  const std::string opcode = context.opcodeName(*reader);
  // mode: on, review
  if (context.mode != FixMode::Off)
    return {copyAt(reader), reader, fmt::format("just before {}, which reads it", opcode)};
  // mode: off
  if (usual.before == usual.block.begin())
    return {copyAt(usual.before), nullptr, "at the top of the block"};
  return {copyAt(usual.before), reader,
          fmt::format("after the prologue, though {} there has already read it", opcode)};
  // mode: all
}

Place usualSourcePlace(const Context &context, MachineBasicBlock &from, const MachineBasicBlock &to,
                       Register source) {
  if (!to.isEHPad() && !to.isInlineAsmBrIndirectTarget())
    return {from, from.getFirstTerminator()};
  auto before = from.end();
  while (before != from.begin() && !std::prev(before)->definesRegister(source, &context.regInfo)) {
    --before;
    if ((to.isEHPad() && before->isCall()) || before->getOpcode() == TargetOpcode::INLINEASM_BR)
      break;
  }
  return {from, from.SkipPHIsAndLabels(before)};
}

PlacedCopy placeSourceCopy(const Context &context, const Place &usual, Register incoming,
                           Register source, unsigned subReg) {
  const auto copyAt = [&](MachineBasicBlock::iterator before, StringRef opcode) {
    return context.build({usual.block, before}, opcode, incoming).addReg(source, {}, subReg);
  };
  const std::string block = Context::name(usual.block);
  const MachineInstr *next = usual.before == usual.block.end() ? nullptr : &*usual.before;
  bool definedThere = next && next->definesRegister(source, nullptr);
  // mode: review
  if (context.mode == FixMode::Review)
    definedThere = definedThere && next->isPseudo();
  // mode: off, on
  else
    definedThere = definedThere && makesMask(context, *next);
  // mode: all
  if (!definedThere)
    return {copyAt(usual.before, "COPY"), nullptr,
            fmt::format(fmt::runtime(next ? "before the terminators of {}" : "at the end of {}"),
                        block)};

  const std::string opcode = context.opcodeName(*next);
  const auto after = std::next(usual.before);
  // mode: off
  if (context.mode == FixMode::Off)
    return {copyAt(usual.before, "COPY"), next,
            fmt::format("before the terminators of {}, though {} there has yet to define it", block,
                        opcode)};
  // mode: on, review
  const std::string where = fmt::format("just after the {} that defines it in {}", opcode, block);
  // mode: review
  if (context.mode == FixMode::Review)
    return {copyAt(after, "COPY"), next, where + ", as a plain COPY"};
  // mode: on
  return {copyAt(after, context.forWave("S_MOV", "_term"))
              .addReg(context.physical("EXEC"), RegState::Implicit),
          next, where + ", as a terminator"};
  // mode: all
}

} // namespace mirscope::fixes
