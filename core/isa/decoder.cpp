#include "isa/decoder.h"

#include "isa/processor.h"
#include "isa/reader.h"
#include "isa/wave_size.h"
#include "support/hash.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope::isa {
namespace {

Decoded &emptied() {
  thread_local Decoded decoded;
  decoded.operations.clear();
  decoded.allInputs.clear();
  decoded.allResults.clear();
  decoded.usesQuads = false;
  decoded.obstacle = {};
  return decoded;
}

void decodeSingle(Reader &reader) {
  const std::size_t count = reader.out().operations.size();
  if (reader.opcode().form != Form::Computed)
    for (const auto family : {decodeMove, decodeSelect, decodeMask, decodeFlow}) {
      if (family(reader))
        return;
      reader.keep(count);
    }
  decodeComputed(reader);
}

/// Both halves read before either writes, so one that reads the other's result goes first.
bool decodeDual(Decoder &decoder, Reader &reader) {
  const auto readsOther = [&](unsigned half) {
    Reader own = reader;
    return own.turnToHalf(half) && std::ranges::any_of(own.sources().list, [&](const Term &term) {
             return term.isRegister() && term.reg.overlaps(reader.operand(1 - half).reg());
           });
  };
  const unsigned first = readsOther(1) ? 1 : 0;
  if (first == 1 && readsOther(0))
    return false;
  for (const unsigned half : {first, 1 - first}) {
    Reader own(decoder, reader.row(), reader.out());
    if (!own.turnToHalf(half))
      return false;
    decodeSingle(own);
  }
  return true;
}

/// `undef %1.sub0 = ...` says that the rest of `%1` holds nothing.
void undefineSiblings(Reader &reader) {
  const std::vector<Operand> &operands = reader.syntax().operands;
  for (const Operand &operand : operands) {
    if (!operand.isDef || !operand.isUndef || !operand.reg().isVirtual() || operand.reg().isWhole())
      continue;
    const Term whole = reader.named(operand.reg().whole());
    const std::size_t earlier = reader.out().allResults.size();
    for (unsigned i = 0; i < whole.dwords; ++i)
      if (std::ranges::none_of(operands, [&](const Operand &other) {
            return other.isDef && other.reg().overlaps(whole.reg.part(i));
          }))
        reader.addResult(whole.slice(i));
    if (reader.out().allResults.size() > earlier)
      reader.emit(Action::Undefine);
  }
}

unsigned preloadedDwords(const FunctionState &state) {
  const auto count = state.info->find("numKernargPreloadSGPRs");
  return count == state.info->end() ? 0 : parseNumber<std::uint8_t>(count->second).value_or(0);
}

using RegSet = std::shared_ptr<const std::unordered_set<Reg>>;

template <class Names> RegSet dwordsNamed(const Names &names) {
  auto regs = std::make_shared<std::unordered_set<Reg>>();
  for (const auto &name : names)
    if (const auto reg = parseReg(trim(name)); reg && reg->halves == 2)
      regs->insert(*reg);
  return regs;
}

} // namespace

const Decoded &Decoder::decode(Row row) {
  Reader reader(*this, row, emptied());
  const Form form = reader.opcode().form;
  reader.out().usesQuads = reader.has(Quirk::UsesQuads) || reader.has(Trait::Wqm);
  if (reader.has(Quirk::ClobbersScc) && reader.definesImplicitly(RegFile::Scc) &&
      !reader.implicitUse(RegFile::Scc))
    reader.emit(Action::Undefine, {}, {reader.scc()});
  if (form == Form::Marker)
    return reader.out();
  if (form != Form::Dual || !decodeDual(*this, reader))
    decodeSingle(reader);
  undefineSiblings(reader);
  return reader.out();
}

const Decoded &Decoder::decodeLaunch() {
  Decoded &out = emptied();
  const FunctionState &state = listing_.snapshot().state;
  const auto pointer = state.registerOf("argumentInfo.kernargSegmentPtr");
  const auto first = state.registerOf("argumentInfo.firstKernArgPreloadReg");
  if (!pointer || !first || !first->isPhysical() || preloadedDwords(state) == 0)
    return out;
  out.allInputs.push_back(Term::of(Term::Kind::Register, 2));
  out.allInputs.back().reg = *pointer;
  out.allResults.push_back(Term::of(Term::Kind::Register, preloadedDwords(state)));
  out.allResults.back().reg = first->part(0, preloadedDwords(state));
  Operation &load = out.operations.emplace_back(scalarLoad(0));
  load.endInput = load.endResult = 1;
  return out;
}

BlockIndex Decoder::firstBlock() const {
  const std::vector<ListedBlock> &blocks = listing_.blocks();
  const bool hasSecondEntry = blocks.size() > 2 && blocks[1].predecessors.empty() &&
                              contains(blocks[1].block->header.label, "align 256") &&
                              blocks[0].successors == blocks[1].successors;
  return idAt<BlockIndex>(hasSecondEntry && preloadedDwords(listing_.snapshot().state) == 0 ? 1
                                                                                            : 0);
}

unsigned Decoder::maskDwords() {
  if (!waveSize_)
    waveSize_ = waveSizeOf(listing_.subtarget(), listing_.snapshot());
  return *waveSize_ == 32 ? 1 : 2;
}

unsigned Decoder::scalarOffsetUnit() {
  constexpr unsigned firstInBytes = 8;
  if (!offsetUnit_)
    offsetUnit_ =
        findGeneration(listing_.subtarget().cpu).value_or(firstInBytes) < firstInBytes ? 4 : 1;
  return *offsetUnit_;
}

bool Decoder::isSpillSlot(Reg slot) const {
  const StackObject *object = listing_.stackObject(slot);
  return (object != nullptr && object->isSpillSlot) || spillSlots_.contains(slot.number) ||
         listing_.snapshot().state.registerOf("scavengeFI") == slot;
}

bool Decoder::setsWholeWave() {
  if (!setsWholeWave_) {
    setsWholeWave_ = !listing_.hasVirtualRegisters();
    listing_.forEachInstr([&](Row, const Instr &instr) {
      setsWholeWave_ = *setsWholeWave_ || instr.opcode() == "ENTER_STRICT_WWM";
    });
  }
  return *setsWholeWave_;
}

bool onlyMarksLiveness(const Instr &instr, const Operand &operand) {
  if (!operand.isImplicit || std::ranges::none_of(instr.operands(), [&](const Operand &other) {
        return other.isReg() && !other.isImplicit && other.reg().overlaps(operand.reg()) &&
               (other.isDef == operand.isDef ||
                (other.reg().halves < operand.reg().halves && operand.reg().file != RegFile::Vcc));
      }))
    return false;
  // An indexed move names one dword, and reads or writes any of the tuple.
  const Form form = describe(instr).form;
  return form != Form::IndexedRead && form != Form::IndexedWrite;
}

std::optional<std::uint32_t> settingOf(const Listing &listing, Row row, OperandRole role) {
  const OpcodeInfo *info = listing.opcodeInfo(row);
  const std::vector<Operand> &operands = listing.instr(row)->operands();
  std::optional<std::uint32_t> setting;
  for (std::size_t i = 0; info != nullptr && i < std::min(info->operands.size(), operands.size());
       ++i)
    if (info->operands[i].role == role && operands[i].isImm())
      setting = mix(setting.value_or(0), operands[i].imm());
  return setting;
}

RegSet preservedRegisters(const TargetTable &target, std::string_view mask) {
  if (const auto *listed = lookUp(target.regMasks, mask))
    return dwordsNamed(*listed);
  if (!consume(mask, "CustomRegMask("))
    return nullptr;
  // Such a mask names thousands of tuples, and recurs after every pass.
  constexpr std::size_t mostMasks = 64;
  thread_local ByName<RegSet> recent;
  if (const RegSet *known = lookUp(recent, mask))
    return *known;
  if (recent.size() == mostMasks)
    recent.clear();
  return recent[std::string(mask)] = dwordsNamed(split(mask.substr(0, mask.find(')')), ','));
}

} // namespace mirscope::isa
