#include "gui/widgets/explain.h"

#include "isa/decoder.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace mirscope::gui {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 23> flagMeanings{{
    {"implicit", "read without appearing in the assembly"},
    {"implicit-def", "written without appearing in the assembly"},
    {"killed", "this is the last read of the value"},
    {"dead", "nothing reads this result"},
    {"undef", "the value does not matter; on a write to a part, neither do the other parts"},
    {"early-clobber", "written before the inputs are read, so it may share no register with them"},
    {"renamable", "a later pass may choose another register"},
    {"internal", "reads a value made earlier in the same bundle"},
    {"debug-use", "read for debug information only"},
    {"frame-setup", "part of the prologue"},
    {"frame-destroy", "part of the epilogue"},
    {"nofpexcept", "raises no floating-point exception"},
    {"nnan", "may assume that there are no NaNs"},
    {"ninf", "may assume that there are no infinities"},
    {"nsz", "the sign of a zero does not matter"},
    {"arcp", "may use a reciprocal in place of a division"},
    {"contract", "may be fused, as into a multiply-add"},
    {"afn", "may be approximated"},
    {"reassoc", "may be reassociated"},
    {"nuw", "does not wrap as an unsigned number"},
    {"nsw", "does not wrap as a signed number"},
    {"exact", "drops no bit that is set"},
    {"disjoint", "the inputs have no set bit in common"},
}};

std::string_view purposeOf(RegFile file) {
  switch (file) {
  case RegFile::None:
    return "no register";
  case RegFile::Exec:
    return "the mask of the lanes that are on";
  case RegFile::Vcc:
    return "the vector condition code, a bit for each lane";
  case RegFile::Scc:
    return "the scalar condition code";
  case RegFile::M0:
    return "the scalar register that indexes LDS, messages and relative moves";
  case RegFile::Ttmp:
    return "a trap handler's temporary";
  case RegFile::Other:
    return "a special register";
  default:
    return {};
  }
}

std::string roleOf(const Operand &operand) {
  switch (operand.kind) {
  case OperandKind::Register:
    return fmt::format("{}{}", operand.isImplicit ? "implicit " : "",
                       operand.isDef ? "write" : "read");
  case OperandKind::Immediate:
    return operand.imm() >= 0 && operand.imm() < 10
               ? "immediate"
               : fmt::format("immediate, {:#x}", operand.imm() < INT32_MIN || operand.imm() >= 0
                                                     ? operand.payload
                                                     : operand.payload & UINT32_MAX);
  case OperandKind::Block:
    return "block";
  case OperandKind::StackSlot:
    return "stack slot";
  case OperandKind::SubRegIndex:
    return "which part of the result the operand before it fills";
  case OperandKind::RegMask:
    return "the registers that the call preserves";
  case OperandKind::Other:
    break;
  }
  return "operand";
}

std::string blockNames(const Listing &listing, const std::vector<BlockIndex> &blocks) {
  std::vector<std::string> names;
  names.reserve(blocks.size());
  for (const BlockIndex block : blocks)
    names.push_back(listing.block(block).name());
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

/// What the traits of its opcode do not already say of an operation.
std::string_view deedOf(const isa::Operation &op) {
  using enum isa::Action;
  if (op.isSpill())
    return op.moveKind == isa::MoveKind::Spill ? "spills a register" : "reloads a register";
  if (op.moveKind != isa::MoveKind::None)
    return op.action == Move ? "moves a value unchanged" : "moves a value to or from one lane";
  if (op.action == IndexedRead || op.action == IndexedWrite)
    return "moves the dword that an index picks";
  return op.action == Select || op.action == LaneSelect ? "selects one of two values" : "";
}

} // namespace

std::string explainReg(const Listing &listing, Reg reg) {
  if (const std::string_view purpose = purposeOf(reg.file); !purpose.empty())
    return std::string(purpose);
  const RegInfo info = listing.regInfo(reg.whole());
  const std::string size = info.bits == 0 ? "size unknown" : counted(info.bits, "bit");
  if (reg.isStack())
    return fmt::format("stack slot ({})", size);
  if (!reg.isVirtual())
    return fmt::format("physical register ({}, {})", bankName(info.bank), size);
  return fmt::format("{}virtual register{}{} ({}, {})", reg.isWhole() ? "" : "part of a ",
                     info.regClass.empty() ? "" : " of class ", info.regClass,
                     info.bank == Bank::Unknown ? "bank unknown" : bankName(info.bank), size);
}

std::string explainOperand(const Listing &listing, Row row, unsigned operand) {
  const Operand &own = listing.instr(row)->operands().at(operand);
  std::string text = roleOf(own);
  if (own.isReg())
    text += ": " + explainReg(listing, own.reg());
  const OpcodeInfo *opcode = listing.opcodeInfo(row);
  const OperandInfo none;
  const OperandInfo &demand =
      opcode != nullptr && operand < opcode->operands.size() ? opcode->operands[operand] : none;
  if (demand.role != OperandRole::None)
    text += fmt::format("; its role is {}", operandRoleName(demand.role));
  if (!demand.regClass.empty() && own.isReg())
    text += "; the opcode takes " + demand.regClass;
  if (own.isTied || demand.tiedTo)
    text +=
        fmt::format("; shares its register with operand {}", demand.tiedTo.value_or(own.tiedDef));
  return text;
}

std::vector<std::string> explainFlags(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ' ');
  std::vector<std::string> lines;
  for (const auto &[flag, meaning] : flagMeanings)
    if (std::ranges::count(words, flag) != 0)
      lines.push_back(fmt::format("{}: {}", flag, meaning));
  return lines;
}

std::string explainOpcode(const Listing &listing, Row row) {
  const OpcodeInfo *opcode = listing.opcodeInfo(row);
  if (opcode == nullptr)
    return "The linked LLVM does not know this opcode, so only its operands are understood.";
  std::vector<std::string_view> deeds;
  for (const isa::Operation &op : isa::Decoder(listing).decode(row).operations)
    if (op.isMain && !deedOf(op).empty() && (deeds.empty() || deeds.back() != deedOf(op)))
      deeds.push_back(deedOf(op));
  std::ranges::copy(traitNames(opcode->traits), std::back_inserter(deeds));
  return deeds.empty() ? "No special properties." : fmt::format("{}", fmt::join(deeds, ", "));
}

std::string explainInterval(const Interval &interval) {
  std::string text =
      counted(interval.defs.size(), "def") + ", " + counted(interval.uses.size(), "use");
  if (!interval.subRanges.empty())
    text += ", " + counted(interval.subRanges.size(), "subrange");
  return interval.assigned ? text + "; assigned " + compactName(*interval.assigned) : text;
}

std::string explainCopy(const InsertedCopy &copy) {
  std::string text =
      fmt::format("{} of {}", copyKindName(copy.kind), counted(copy.dwords, "dword"));
  if (copy.from != Bank::Unknown)
    text += fmt::format(" from {}", bankName(copy.from));
  if (copy.to != Bank::Unknown)
    text += fmt::format(" to {}", bankName(copy.to));
  return fmt::format("{}, at loop depth {}", text, copy.loopDepth);
}

std::vector<std::string> explainBlock(const Listing &listing, BlockIndex index) {
  const ListedBlock &block = listing.block(index);
  std::vector<std::string> lines{"Predecessors: " + blockNames(listing, block.predecessors),
                                 "Successors: " + blockNames(listing, block.successors)};
  if (block.loopHeader)
    lines.push_back(fmt::format("In the loop at {}, depth {}",
                                listing.block(*block.loopHeader).name(), block.loopDepth));
  if (!block.reachable)
    lines.emplace_back("Cannot be reached");
  if (!block.block->header.liveIns->empty())
    lines.push_back(fmt::format("Live in: {}", fmt::join(*block.block->header.liveIns, ", ")));
  return lines;
}

} // namespace mirscope::gui
