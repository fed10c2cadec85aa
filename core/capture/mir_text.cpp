#include "capture/mir_text.h"

#include "capture/target_table.h"

#include <llvm/ADT/SmallBitVector.h>
#include <llvm/CodeGen/MIRFormatter.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineModuleSlotTracker.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

#include <fmt/format.h>

#include <cstring>

namespace mirscope::capture {

using llvm::MachineInstr;
using llvm::MachineOperand;

namespace {

constexpr auto flagWords = std::to_array<std::pair<MachineInstr::MIFlag, llvm::StringLiteral>>(
    {{MachineInstr::FrameSetup, "frame-setup "},
     {MachineInstr::FrameDestroy, "frame-destroy "},
     {MachineInstr::FmNoNans, "nnan "},
     {MachineInstr::FmNoInfs, "ninf "},
     {MachineInstr::FmNsz, "nsz "},
     {MachineInstr::FmArcp, "arcp "},
     {MachineInstr::FmContract, "contract "},
     {MachineInstr::FmAfn, "afn "},
     {MachineInstr::FmReassoc, "reassoc "},
     {MachineInstr::NoUWrap, "nuw "},
     {MachineInstr::NoSWrap, "nsw "},
     {MachineInstr::IsExact, "exact "},
     {MachineInstr::NoFPExcept, "nofpexcept "},
     {MachineInstr::NoMerge, "nomerge "},
     {MachineInstr::Unpredictable, "unpredictable "},
     {MachineInstr::NoConvergent, "noconvergent "},
     {MachineInstr::NonNeg, "nneg "},
     {MachineInstr::Disjoint, "disjoint "},
     {MachineInstr::NoUSWrap, "nusw "},
     {MachineInstr::SameSign, "samesign "},
     {MachineInstr::InBounds, "inbounds "}});

bool isLeadingResult(const MachineOperand &operand) {
  return operand.isReg() && operand.isDef() && !operand.isImplicit();
}

/// The kind, subregister, tie, flags and register, which fill the first word of an operand.
std::uint64_t firstWord(const MachineOperand &operand) {
  std::uint64_t word = 0;
  std::memcpy(&word, static_cast<const void *>(&operand), sizeof word);
  return word;
}

void addVirtualRegister(const MachineOperand &operand, const llvm::MachineRegisterInfo &registers,
                        Fingerprint &print) {
  const llvm::Register reg = operand.getReg();
  if (reg.virtRegIndex() >= registers.getNumVirtRegs())
    return;
  if (operand.isDef() || registers.def_empty(reg))
    print.add(registers.getRegClassOrRegBank(reg).getOpaqueValue());
  if (const llvm::LLT type = registers.getType(reg); type.isValid())
    print.add(type.getUniqueRAWLLTData());
}

void addOperand(const MachineOperand &operand, const llvm::MachineRegisterInfo &registers,
                Fingerprint &print) {
  if (operand.isReg()) {
    print.add(firstWord(operand));
    if (operand.getReg().isVirtual())
      addVirtualRegister(operand, registers, print);
  } else if (operand.isImm()) {
    print.add(operand.getTargetFlags());
    print.add(operand.getImm());
  } else if (operand.isMBB()) {
    print.add(operand.getTargetFlags() + 1);
    print.add(operand.getMBB()->getNumber());
  } else if (operand.isRegMask()) {
    print.add(operand.getRegMask());
  } else {
    print.add(hash_value(operand));
  }
}

void addMemory(const llvm::MachineMemOperand &memory, Fingerprint &print) {
  print.add(&memory);
  print.add(memory.getOpaqueValue());
  print.add(memory.getOffset());
  print.add(memory.getFlags() | (memory.getBaseAlign().value() << 16U));
  print.add(memory.getMemoryType().getUniqueRAWLLTData());
  print.add(memory.getRanges());
}

} // namespace

IrNumbering::IrNumbering() = default;

IrNumbering::~IrNumbering() = default;

llvm::ModuleSlotTracker &IrNumbering::in(const llvm::Function &function, bool withMetadata) {
  std::unique_ptr<llvm::ModuleSlotTracker> &slots = withMetadata ? withMetadata_ : values_;
  if (!slots)
    slots = std::make_unique<llvm::ModuleSlotTracker>(function.getParent(), withMetadata);
  slots->incorporateFunction(function);
  return *slots;
}

void IrNumbering::reset() {
  values_.reset();
  withMetadata_.reset();
}

MirPrinter::MirPrinter(const llvm::MachineFunction &function, TargetTableBuilder &target,
                       IrNumbering &numbering)
    : function_(function), target_(target), numbering_(numbering) {}

MirPrinter::~MirPrinter() = default;

std::string_view MirPrinter::text(const MachineInstr &instr) {
  print(instr);
  // Metadata that a pass made since the numbering prints as its address.
  if (mayRenumber_ && !instr.memoperands_empty() && text_.str().contains("<0x")) {
    const auto self = [this](const llvm::Function &) {
      return const_cast<llvm::MachineFunction *>(&function_);
    };
    ownNumbering_ = std::make_unique<llvm::MachineModuleSlotTracker>(self, &function_);
    ownNumbering_->incorporateFunction(function_.getFunction());
    print(instr);
    mayRenumber_ = !text_.str().contains("<0x");
  }
  return text_.str();
}

Fingerprint MirPrinter::fingerprint(const MachineInstr &instr) const {
  Fingerprint print;
  print.add(instr.getOpcode() | (std::uint64_t{instr.getFlags()} << 32U));
  print.add(instr.getDebugLoc().getAsMDNode());
  // Fixed stack objects are numbered from the last one made.
  print.add(instr.peekDebugInstrNum() |
            (std::uint64_t{function_.getFrameInfo().getNumFixedObjects()} << 32U));
  const llvm::MachineRegisterInfo &registers = function_.getRegInfo();
  for (const MachineOperand &operand : instr.operands())
    addOperand(operand, registers, print);
  for (const llvm::MachineMemOperand *memory : instr.memoperands())
    addMemory(*memory, print);
  for (const void *extra :
       std::initializer_list<const void *>{instr.getPreInstrSymbol(), instr.getPostInstrSymbol(),
                                           instr.getPCSections(), instr.getMMRAMetadata()})
    if (extra != nullptr)
      print.add(extra);
  return print;
}

std::string MirPrinter::label(const llvm::MachineBasicBlock &block) {
  text_.clear();
  block.printName(
      out_, llvm::MachineBasicBlock::PrintNameIr | llvm::MachineBasicBlock::PrintNameAttributes,
      &slots(false));
  return std::string(text_);
}

std::vector<std::string> MirPrinter::liveIns(const llvm::MachineBasicBlock &block) {
  std::vector<std::string> names;
  for (const auto &liveIn : block.liveins_dbg()) {
    names.push_back(
        target_.registerName(*function_.getSubtarget().getRegisterInfo(), liveIn.PhysReg));
    if (!liveIn.LaneMask.all())
      llvm::raw_string_ostream(names.back()) << ":0x" << llvm::PrintLaneMask(liveIn.LaneMask);
  }
  return names;
}

void MirPrinter::print(const MachineInstr &instr) {
  text_.clear();
  target_.useOpcode(function_.getSubtarget(), instr.getOpcode());
  const bool ties = instr.hasComplexRegisterTies();
  llvm::SmallBitVector typesShown(8);
  const auto printList = [&](auto operands, bool areResults) {
    for (const MachineOperand &operand : operands) {
      if (&operand != operands.begin())
        text_ += ", ";
      const unsigned index = &operand - instr.operands_begin();
      printOperand(operand, instr.getTypeToPrint(index, typesShown, function_.getRegInfo()),
                   areResults, ties);
    }
  };
  const auto *inputs = llvm::find_if_not(instr.operands(), isLeadingResult);
  printList(llvm::make_range(instr.operands_begin(), inputs), true);
  if (!text_.empty())
    text_ += " = ";
  for (const auto &[flag, word] : flagWords)
    if (instr.getFlag(flag))
      text_ += word;
  text_ += function_.getSubtarget().getInstrInfo()->getName(instr.getOpcode());
  const bool hasInputs = inputs != instr.operands_end();
  if (hasInputs)
    text_ += ' ';
  printList(llvm::make_range(inputs, instr.operands_end()), false);
  printAnnotations(instr, hasInputs);
  printMemory(instr);
}

void MirPrinter::printOperand(const MachineOperand &operand, llvm::LLT type, bool isResult,
                              bool ties) {
  const MachineInstr &instr = *operand.getParent();
  const llvm::TargetSubtargetInfo &subtarget = function_.getSubtarget();
  const unsigned index = &operand - instr.operands_begin();
  if (operand.isReg()) {
    printRegister(operand, isResult);
    if (ties && operand.isTied() && !operand.isDef())
      out_ << "(tied-def " << instr.findTiedOperandIdx(index) << ')';
    if (type.isValid())
      out_ << '(' << type << ')';
  } else if (operand.isImm() && instr.isOperandSubregIdx(index)) {
    MachineOperand::printSubRegIdx(out_, operand.getImm(), subtarget.getRegisterInfo());
  } else if (operand.isImm() && operand.getTargetFlags() == 0) {
    subtarget.getInstrInfo()->getMIRFormatter()->printImm(out_, instr, index, operand.getImm());
  } else if (operand.isRegMask()) {
    printRegMask(operand.getRegMask());
  } else {
    operand.print(out_, slots(operand.isMetadata()), type, index, true, false, false, 0,
                  subtarget.getRegisterInfo());
  }
  if (!instr.isInlineAsm())
    return;
  const std::string comment = subtarget.getInstrInfo()->createMIROperandComment(
      instr, operand, index, subtarget.getRegisterInfo());
  if (!comment.empty())
    out_ << " /* " << comment << " */";
}

/// Registers are most of all text, and LLVM lowers the case of their names anew each time.
void MirPrinter::printRegister(const MachineOperand &operand, bool isResult) {
  const llvm::Register reg = operand.getReg();
  const auto flag = [&](bool isSet, llvm::StringRef word) {
    if (isSet)
      text_ += word;
  };
  flag(operand.isImplicit(), operand.isDef() ? "implicit-def " : "implicit ");
  flag(!operand.isImplicit() && operand.isDef() && !isResult, "def ");
  flag(operand.isInternalRead(), "internal ");
  flag(operand.isDead(), "dead ");
  flag(operand.isKill(), "killed ");
  flag(operand.isUndef(), "undef ");
  flag(operand.isEarlyClobber(), "early-clobber ");
  flag(reg.isPhysical() && operand.isRenamable(), "renamable ");

  const llvm::MachineRegisterInfo &registers = function_.getRegInfo();
  const llvm::TargetRegisterInfo &info = *registers.getTargetRegisterInfo();
  if (!reg.isVirtual())
    text_ += target_.registerName(info, reg);
  else if (const llvm::StringRef name = registers.getVRegName(reg); !name.empty())
    out_ << '%' << name;
  else {
    const fmt::format_int digits(reg.virtRegIndex());
    text_.append({"%", {digits.data(), digits.size()}});
  }
  if (operand.getSubReg() != 0)
    text_.append({".", info.getSubRegIndexName(operand.getSubReg())});
  if (!reg.isVirtual() || !(operand.isDef() || registers.def_empty(reg)))
    return;
  if (const llvm::TargetRegisterClass *regClass = registers.getRegClassOrNull(reg))
    text_.append({":", target_.useClass(function_.getSubtarget(), *regClass)});
  else
    out_ << ':' << llvm::printRegClassOrBank(reg, registers, &info);
}

void MirPrinter::printRegMask(const std::uint32_t *mask) {
  const llvm::TargetRegisterInfo &info = *function_.getSubtarget().getRegisterInfo();
  const auto masks = info.getRegMasks();
  if (const auto *named = llvm::find(masks, mask); named != masks.end()) {
    text_ += target_.useRegMask(info, named - masks.begin());
    return;
  }
  text_ += "CustomRegMask(";
  llvm::ListSeparator comma(",");
  for (const unsigned reg : target_.singleRegisters(info))
    if (!MachineOperand::clobbersPhysReg(mask, reg))
      text_.append({comma, target_.registerName(info, reg)});
  text_ += ')';
}

void MirPrinter::printAnnotations(const MachineInstr &instr, bool hasOperands) {
  const auto begin = [&](llvm::StringRef word) -> llvm::raw_ostream & {
    return out_ << (std::exchange(hasOperands, true) ? ", " : " ") << word << ' ';
  };
  const auto symbol = [&](llvm::StringRef word, llvm::MCSymbol *value) {
    if (value != nullptr)
      MachineOperand::printSymbol(begin(word), *value);
  };
  const auto metadata = [&](llvm::StringRef word, const llvm::MDNode *value) {
    if (value != nullptr)
      value->printAsOperand(begin(word), slots(true));
  };
  symbol("pre-instr-symbol", instr.getPreInstrSymbol());
  symbol("post-instr-symbol", instr.getPostInstrSymbol());
  metadata("heap-alloc-marker", instr.getHeapAllocMarker());
  metadata("pcsections", instr.getPCSections());
  metadata("mmra", instr.getMMRAMetadata());
  if (instr.getCFIType() != 0)
    begin("cfi-type") << instr.getCFIType();
  if (instr.peekDebugInstrNum() != 0)
    begin("debug-instr-number") << instr.peekDebugInstrNum();
  metadata("debug-location", instr.getDebugLoc().getAsMDNode());
}

void MirPrinter::printMemory(const MachineInstr &instr) {
  llvm::StringRef separator = " :: ";
  for (const llvm::MachineMemOperand *memory : instr.memoperands()) {
    text_ += std::exchange(separator, ", ");
    memory->print(out_, slots(memory->getAAInfo() || memory->getRanges() != nullptr), syncScopes_,
                  function_.getFunction().getContext(), &function_.getFrameInfo(),
                  function_.getSubtarget().getInstrInfo());
  }
}

llvm::ModuleSlotTracker &MirPrinter::slots(bool withMetadata) {
  return withMetadata && ownNumbering_ ? *ownNumbering_
                                       : numbering_.in(function_.getFunction(), withMetadata);
}

std::string_view variableOf(const MachineInstr &instr) {
  if (instr.isDebugInstr())
    for (const llvm::MachineOperand &operand : instr.operands()) {
      const llvm::MDNode *node = operand.isMetadata() ? operand.getMetadata() : nullptr;
      if (const auto *variable = llvm::dyn_cast_if_present<llvm::DIVariable>(node))
        return variable->getName();
      if (const auto *label = llvm::dyn_cast_if_present<llvm::DILabel>(node))
        return label->getName();
    }
  return {};
}

namespace {

std::string placeText(const llvm::DILocation *location) {
  if (location == nullptr || location->getLine() == 0)
    return {};
  std::string source = location->getFilename().str() + ':' + std::to_string(location->getLine());
  return location->getColumn() == 0 ? source : source + ':' + std::to_string(location->getColumn());
}

} // namespace

std::string sourceOf(const MachineInstr &instr) { return placeText(instr.getDebugLoc().get()); }

std::string callerOf(const MachineInstr &instr) {
  const llvm::DILocation *location = instr.getDebugLoc().get();
  if (location == nullptr || location->getInlinedAt() == nullptr)
    return {};
  const llvm::StringRef own = location->getInlinedAtScope()->getFilename();
  if (location->getFilename() == own)
    return {};
  while (location->getInlinedAt() != nullptr &&
         (location->getFilename() != own || location->getLine() == 0))
    location = location->getInlinedAt();
  return placeText(location);
}

} // namespace mirscope::capture
