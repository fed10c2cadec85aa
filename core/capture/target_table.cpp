#include "capture/target_table.h"

#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace mirscope::capture {
namespace {

constexpr std::uint64_t bit(unsigned position) { return std::uint64_t{1} << position; }

constexpr auto genericTraits = std::to_array<std::pair<llvm::MCID::Flag, Trait>>(
    {{llvm::MCID::Terminator, Trait::Terminator},
     {llvm::MCID::Branch, Trait::Branch},
     {llvm::MCID::IndirectBranch, Trait::IndirectBranch},
     {llvm::MCID::Barrier, Trait::Barrier},
     {llvm::MCID::Return, Trait::Return},
     {llvm::MCID::Call, Trait::Call},
     {llvm::MCID::MayLoad, Trait::MayLoad},
     {llvm::MCID::MayStore, Trait::MayStore},
     {llvm::MCID::UnmodeledSideEffects, Trait::SideEffects},
     {llvm::MCID::Commutable, Trait::Commutable},
     {llvm::MCID::Convergent, Trait::Convergent},
     {llvm::MCID::Pseudo, Trait::Pseudo},
     {llvm::MCID::Meta, Trait::Meta},
     {llvm::MCID::MoveImm, Trait::MoveImmediate},
     {llvm::MCID::MoveReg, Trait::MoveRegister},
     {llvm::MCID::Rematerializable, Trait::Rematerializable},
     {llvm::MCID::Compare, Trait::Compare},
     {llvm::MCID::PreISelOpcode, Trait::Generic}});

/// LLVM's `SIInstrFlags`. VMEM is MUBUF, MTBUF, MIMG, VIMAGE, VSAMPLE and FLAT.
constexpr auto gcnTraits = std::to_array<std::pair<std::uint64_t, Trait>>(
    {{bit(0), Trait::Salu},
     {bit(1), Trait::Valu},
     {bit(14), Trait::Sdwa},
     {bit(15), Trait::Dpp},
     {bit(17) | bit(18) | bit(20) | bit(21) | bit(22) | bit(24), Trait::Vmem},
     {bit(19), Trait::Smem},
     {bit(23), Trait::Export},
     {bit(25), Trait::Lds},
     {bit(26), Trait::Spill},
     {bit(35), Trait::Wqm},
     {bit(36), Trait::DisableWqm},
     {bit(54), Trait::Mai},
     {bit(57) | bit(58), Trait::Atomic}});

bool isGcn(const llvm::TargetSubtargetInfo &subtarget) {
  return subtarget.getTargetTriple().isAMDGCN();
}

Traits traitsOf(const llvm::MCInstrDesc &description, bool gcn) {
  Traits traits;
  for (const auto &[flag, trait] : genericTraits)
    if ((description.getFlags() & bit(flag)) != 0)
      traits.add(trait);
  if (description.isConditionalBranch())
    traits.add(Trait::ConditionalBranch);
  for (const auto &[mask, trait] : gcnTraits)
    if (gcn && (description.TSFlags & mask) != 0)
      traits.add(trait);
  return traits;
}

/// From LLVM's `SIRCFlags`. A class that mixes scalar and vector registers has no bank.
Bank bankOfClass(const llvm::TargetRegisterClass &regClass) {
  constexpr unsigned vgpr = bit(2);
  constexpr unsigned agpr = bit(3);
  constexpr unsigned sgpr = bit(4);
  switch (regClass.TSFlags & (vgpr | agpr | sgpr)) {
  case vgpr:
    return Bank::Vgpr;
  case agpr:
    return Bank::Agpr;
  case vgpr | agpr:
    return Bank::Av;
  case sgpr:
    return Bank::Sgpr;
  case 0:
    return Bank::Special;
  default:
    return Bank::Unknown;
  }
}

/// Marks `index`, and returns whether it was unmarked.
bool firstUse(std::vector<bool> &used, std::size_t index) {
  used.resize(std::max(used.size(), index + 1));
  const bool first = !used[index];
  used[index] = true;
  return first;
}

} // namespace

void TargetTableBuilder::useOpcode(const llvm::TargetSubtargetInfo &subtarget, unsigned opcode) {
  if (!firstUse(opcodes_, opcode))
    return;
  const llvm::TargetInstrInfo &instrs = *subtarget.getInstrInfo();
  const llvm::TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  const llvm::MCInstrDesc &description = instrs.get(opcode);
  if (!roles_ && isGcn(subtarget))
    roles_.emplace(instrs);
  OpcodeInfo info{traitsOf(description, isGcn(subtarget))};
  for (unsigned index = 0; index < description.getNumOperands(); ++index) {
    OperandInfo &operand = info.operands.emplace_back();
    if (const int id = instrs.getOpRegClassID(description.operands()[index]); id >= 0)
      operand.regClass = useClass(subtarget, *registers.getRegClass(id));
    if (const int tie = description.getOperandConstraint(index, llvm::MCOI::TIED_TO); tie >= 0)
      operand.tiedTo = tie;
    if (roles_)
      roles_->describe(opcode, index, operand);
  }
  for (const llvm::MCPhysReg reg : description.implicit_uses())
    info.implicitUses.push_back(registerName(registers, reg));
  for (const llvm::MCPhysReg reg : description.implicit_defs())
    info.implicitDefs.push_back(registerName(registers, reg));
  fresh_.opcodes.emplace(instrs.getName(opcode), std::move(info));
}

const std::string &TargetTableBuilder::useClass(const llvm::TargetSubtargetInfo &subtarget,
                                                const llvm::TargetRegisterClass &regClass) {
  const llvm::TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  classNames_.resize(registers.getNumRegClasses());
  std::string &name = classNames_[regClass.getID()];
  if (name.empty()) {
    name = llvm::StringRef(registers.getRegClassName(&regClass)).lower();
    fresh_.classes[name] = {
        isGcn(subtarget) ? bankOfClass(regClass) : Bank::Unknown,
        static_cast<unsigned>(registers.getRegSizeInBits(regClass).getFixedValue())};
  }
  return name;
}

std::string TargetTableBuilder::useRegMask(const llvm::TargetRegisterInfo &registers,
                                           std::size_t index) {
  std::string name = llvm::StringRef(registers.getRegMaskNames()[index]).lower();
  if (!firstUse(regMasks_, index))
    return name;
  std::vector<std::string> &preserved = fresh_.regMasks[name];
  for (const unsigned reg : singleRegisters(registers))
    if (!llvm::MachineOperand::clobbersPhysReg(registers.getRegMasks()[index], reg))
      preserved.push_back(registerName(registers, reg));
  return name;
}

const std::vector<unsigned> &
TargetTableBuilder::singleRegisters(const llvm::TargetRegisterInfo &registers) {
  if (!singleRegisters_.empty())
    return singleRegisters_;
  for (unsigned reg = 1; reg < registers.getNumRegs(); ++reg) {
    // Its only parts are its two halves.
    const auto parts = registers.subregs(reg);
    if (std::distance(parts.begin(), parts.end()) == 2)
      singleRegisters_.push_back(reg);
  }
  return singleRegisters_;
}

const std::string &TargetTableBuilder::registerName(const llvm::TargetRegisterInfo &registers,
                                                    unsigned reg) {
  registerNames_.resize(registers.getNumRegs());
  std::string &name = registerNames_[reg];
  if (name.empty())
    llvm::raw_string_ostream(name) << llvm::printReg(reg, &registers);
  return name;
}

std::optional<TargetTable> TargetTableBuilder::takeNew() {
  if (fresh_.opcodes.empty() && fresh_.classes.empty() && fresh_.regMasks.empty())
    return std::nullopt;
  return std::exchange(fresh_, {});
}

} // namespace mirscope::capture
