#include "fixes/agpr_copy/temporaries.h"

#include <llvm/CodeGen/LiveRegUnits.h>
#include <llvm/CodeGen/MIRYamlMapping.h>
#include <llvm/Target/TargetMachine.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;
using Candidates = std::vector<MCRegister>;

Candidates vgprsOutside(const Context &context, const LiveRegUnits &busy) {
  Candidates free;
  for (const MCRegister reg : context.regClass("VGPR_32").getRawAllocationOrder(context.function))
    if (!context.registers.isReserved(reg) && busy.available(reg))
      free.push_back(reg);
  return free;
}

Candidates freeByLiveOuts(const Context &context, const MachineInstr &copy) {
  LiveRegUnits busy(context.regInfo);
  busy.addLiveOuts(*copy.getParent());
  for (const MachineInstr &later : reverse(*copy.getParent())) {
    if (&later == &copy)
      break;
    busy.stepBackward(later);
  }
  busy.accumulate(copy);
  return vgprsOutside(context, busy);
}

void stepForward(LiveRegUnits &busy, const MachineInstr &instr) {
  for (const MachineOperand &operand : instr.operands()) {
    if (operand.isRegMask())
      busy.removeRegsNotPreserved(operand.getRegMask());
    else if (operand.isReg() && operand.getReg().isPhysical() &&
             (operand.isDead() || (operand.isKill() && !operand.isUndef())))
      busy.removeReg(operand.getReg());
  }
  for (const MachineOperand &def : instr.all_defs())
    if (def.getReg().isPhysical() && !def.isDead())
      busy.addReg(def.getReg());
}

Candidates freeByKillFlags(const Context &context, const MachineInstr &copy) {
  LiveRegUnits busy(context.regInfo);
  busy.addLiveIns(*copy.getParent());
  for (const MachineInstr &instr : *copy.getParent()) {
    if (!instr.isDebugInstr())
      stepForward(busy, instr);
    if (&instr == &copy)
      break;
  }
  busy.accumulate(copy);
  Candidates free = vgprsOutside(context, busy);
  sort(free, [](MCRegister a, MCRegister b) { return a.id() < b.id(); });
  return free;
}

bool touches(const Context &context, const MachineInstr &instr, MCRegister reg) {
  return any_of(instr.operands(), [&](const MachineOperand &operand) {
    if (operand.isRegMask())
      return operand.clobbersPhysReg(reg);
    return operand.isReg() && !operand.isUndef() && operand.getReg().isPhysical() &&
           context.regInfo.regsOverlap(operand.getReg(), reg);
  });
}

MCRegister unusedLongest(const Context &context, MachineInstr &copy, Candidates candidates) {
  unsigned lookAhead = 25;
  MCRegister best = candidates.front();
  const auto end = copy.getParent()->getFirstTerminator();
  for (auto next = std::next(Place(copy).before); next != end && lookAhead > 0; ++next) {
    if (next->isDebugInstr())
      continue;
    --lookAhead;
    std::erase_if(candidates, [&](MCRegister reg) { return touches(context, *next, reg); });
    if (candidates.empty())
      break;
    best = candidates.front();
  }
  return best;
}

/// Up to `wanted` free VGPRs, ending before the first that would cost occupancy.
Candidates takeFree(const Context &context, MachineInstr &copy, unsigned wanted) {
  const bool old = context.mode == FixMode::Off;
  const unsigned limit =
      context.regInfo.getRegPressureLimit(&context.regClass("VGPR_32"), context.function);
  Candidates free;
  // mode: off
  if (old)
    free = freeByKillFlags(context, copy);
  // mode: on, review
  else
    free = freeByLiveOuts(context, copy);
  // mode: all
  Candidates taken;
  while (taken.size() < wanted && !free.empty()) {
    MCRegister next = free.front();
    // mode: off
    if (old)
      next = unusedLongest(context, copy, free);
    // mode: all
    if (hardwareIndex(context, next) >= limit)
      break;
    taken.push_back(next);
    std::erase(free, next);
  }
  return taken;
}

} // namespace

unsigned hardwareIndex(const Context &context, MCRegister reg) {
  constexpr unsigned indexBits = 0x3ff;
  return context.regInfo.getEncodingValue(reg) & indexBits;
}

MCRegister Temporaries::reserved(const MachineInstr &copy) {
  if (reserved_)
    return reserved_;
  // The target's function info is private, but for the YAML that it writes.
  std::unique_ptr<yaml::MachineFunctionInfo> info(
      context_.function.getTarget().convertFuncInfoToYAML(context_.function));
  std::string text;
  raw_string_ostream stream(text);
  yaml::Output output(stream);
  output << info;
  const StringRef line = StringRef(text).split("vgprForAGPRCopy:").second.split('\n').first;
  const StringRef name = line.trim(" '$");
  if (name.empty())
    context_.refuse(copy, "no VGPR is reserved for this copy; set vgprForAGPRCopy");
  return reserved_ = context_.physical(name.upper());
}

MCRegister Temporaries::choose(MachineInstr &copy, MCRegister agpr) {
  const unsigned turn = hardwareIndex(context_, agpr) % 3;
  const Candidates taken = turn == 0 ? Candidates() : takeFree(context_, copy, turn);
  const MCRegister chosen = taken.empty() ? reserved(copy) : taken.back();
  constexpr std::array<std::string_view, 3> kinds{"reserved", "first free", "second free"};
  const std::string reason =
      taken.size() == turn
          ? fmt::format("{} mod 3 is {}", hardwareIndex(context_, agpr), turn)
          : fmt::format("there is no {} one under the pressure limit", kinds.at(taken.size() + 1));
  context_.tell({&copy}, "Take {} as the temporary for {}: the {} VGPR, as {}.",
                context_.name(chosen), context_.name(agpr), kinds.at(taken.size()), reason);
  return chosen;
}

} // namespace mirscope::fixes
