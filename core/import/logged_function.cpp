#include "import/logged_function.h"

#include "import/body.h"
#include "import/ir_text.h"
#include "import/spelling.h"
#include "isa/opcode.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope {
namespace {

/// Takes what follows `fi#`: `2: size=4, align=4, at location [SP]`. Fixed objects, whose numbers
/// are negative, and dead ones give nothing.
std::optional<StackObject> readStackObject(std::string_view text) {
  const auto number = parseNumber<std::uint32_t>(text.substr(0, text.find(':')));
  if (!number || text.ends_with("dead"))
    return std::nullopt;
  const std::size_t at = text.find("size=");
  const std::string_view size = at == std::string::npos ? "" : text.substr(at + 5);
  return StackObject{*number,
                     parseNumber<std::uint64_t>(size.substr(0, size.find(','))).value_or(0)};
}

std::size_t findFirstLabel(std::string_view dump) {
  for (std::size_t at = dump.find('\n'); at != std::string::npos; at = dump.find('\n', at + 1))
    if (trim(dump.substr(at, dump.find('\n', at + 1) - at)).starts_with("bb."))
      return at;
  return std::string::npos;
}

/// A kernel's may be any four registers, and `prologepilog` may move it. Empty where no access
/// shows it.
std::string_view findScratchDescriptor(std::string_view dump) {
  const std::size_t access = dump.find("addrspace 5)");
  if (access == std::string::npos)
    return {};
  const std::size_t start = dump.rfind('\n', access) + 1;
  const Syntax syntax = parseInstruction(dump.substr(start, dump.find('\n', access) - start));
  for (const Operand &operand : syntax.operands)
    if (operand.isUse() && !operand.isImplicit && operand.reg().file == RegFile::Sgpr &&
        operand.reg().dwords() == 4 && !isa::isSpillPseudo(syntax.opcode))
      return syntax.valueText(operand);
  return {};
}

bool isEntry(std::string_view callingConvention) {
  return callingConvention == "spir_kernel" || (callingConvention.starts_with("amdgpu_") &&
                                                !callingConvention.starts_with("amdgpu_gfx") &&
                                                !callingConvention.starts_with("amdgpu_cs_chain"));
}

bool readsAlike(const Syntax &a, const Syntax &b) {
  return a.opcode == b.opcode &&
         std::ranges::equal(a.operands, b.operands, {}, &Operand::payload, &Operand::payload);
}

} // namespace

std::string_view functionOfDump(std::string_view dump) {
  std::string_view line = dump.substr(0, dump.find('\n'));
  consume(line, dumpOpening);
  return line.rfind(':') == 0 ? namelessFunction : line.substr(0, line.rfind(':'));
}

LoggedFunction::LoggedFunction(FunctionInfo function, FunctionState known, PassCounts skipped)
    : info(std::move(function)), timeline(std::move(skipped)), known_(std::move(known)) {
  for (const StackObject &object : known_.stack)
    if (object.isSpillSlot)
      spillSlots_.insert(object.number);
}

FunctionState LoggedFunction::readState(std::string_view head) {
  if (!info.callingConvention.empty() && !known_.info->contains("isEntryFunction")) {
    TargetInfo entries = *known_.info;
    entries["isEntryFunction"] = isEntry(info.callingConvention) ? "true" : "false";
    known_.info = Shared(std::move(entries));
  }
  FunctionState state{.info = known_.info};
  for (std::string_view line : split(head, '\n')) {
    line = trim(line);
    if (line.starts_with(dumpOpening)) {
      for (const std::string_view property : split(line.substr(line.rfind(':') + 1), ','))
        state.properties.emplace(trim(property));
    } else if (consume(line, "Function Live Ins:")) {
      for (const std::string_view item : split(line, ','))
        state.liveIns.emplace_back(trim(item.substr(0, item.find(" in "))));
    } else if (const auto object = consume(line, "fi#") ? readStackObject(line) : std::nullopt) {
      state.stack.push_back(*object);
    }
  }
  // A dump does not mark spill slots. Objects that appear from register allocation on are.
  const bool spilling = isAllocated() || (last_ && !last_->state.properties.contains("IsSSA"));
  const std::uint32_t firstNew =
      spilling && !last_->state.stack.empty() ? last_->state.stack.back().number + 1 : 0;
  for (StackObject &object : state.stack) {
    if (spilling && object.number >= firstNew)
      spillSlots_.insert(object.number);
    object.isSpillSlot = spillSlots_.contains(object.number);
  }
  return state;
}

Code LoggedFunction::readMachineDump(std::string_view dump, Vocabulary &vocabulary) {
  if (dump == lastDump_)
    return {.mir = last_};
  const std::size_t label = findFirstLabel(dump);
  if (label == std::string::npos && !last_)
    return timeline.code();
  const Body body =
      readBody(dump.substr(std::min(label, dump.size())), {.skipForeignLines = true}, vocabulary);
  spillSlots_.insert(body.spillSlots.begin(), body.spillSlots.end());
  if (const std::string_view descriptor = findScratchDescriptor(dump); !descriptor.empty()) {
    TargetInfo entries = *known_.info;
    entries["scratchRSrcReg"] = descriptor;
    known_.info = Shared(std::move(entries));
  }
  last_ = aligner_.follow(body.blocks, readState(dump.substr(0, label)));
  lastDump_ = dump;
  return {.mir = last_};
}

Code LoggedFunction::readIrDump(std::string_view text) const {
  const IrRef &last = timeline.code().ir;
  return {.ir = last && sameIr(last->text, text) ? last : makeIrText(text)};
}

std::optional<InstrId> LoggedFunction::findInstr(std::string_view text) const {
  const Syntax wanted = parseInstruction(splitInstrLine(withoutSlotIndex(text)).code);
  std::vector<InstrId> found;
  for (const BlockRef &block : last_ ? last_->blocks : std::vector<BlockRef>())
    for (const Instr *instr : block->instrs)
      if (contains(instr->text(), wanted.opcode) && readsAlike(instr->syntax(), wanted))
        found.push_back(instr->id());
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

} // namespace mirscope
