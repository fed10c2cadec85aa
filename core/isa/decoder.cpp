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
  decoded.calculations.clear();
  decoded.usesQuads = false;
  decoded.obstacle = {};
  return decoded;
}

/// `1 << lane` is a mask too.
bool makesMask(const Reader &reader) {
  return reader.has(Quirk::MakesMasks) ||
         (reader.has(Quirk::TestsResult) && reader.opcode().name.starts_with("S_LSHL_") &&
          reader.operand(1).isImm() && reader.operand(1).imm() == 1);
}

bool decodeByFirst(Reader &reader, std::initializer_list<bool (*)(Reader &)> families) {
  const std::size_t count = reader.out().operations.size();
  return std::ranges::any_of(families, [&](const auto family) {
    const bool isDecoded = family(reader);
    if (!isDecoded)
      reader.keep(count);
    return isDecoded;
  });
}

void decodeSingle(Reader &reader) {
  const Form form = reader.opcode().form;
  const bool wantsValues = reader.decoder().depth() == Depth::Values;
  // A `Compare` knows no floats, so one without a formula is better left unknown.
  if (form != Form::Computed && (!wantsValues || form != Form::Compare) &&
      decodeByFirst(reader, {decodeMove, decodeSelect, decodeMask, decodeFlow}))
    return;
  if (wantsValues ? decodeByFirst(
                        reader, {decodeArithmetic, decodeMemory, decodeGenericBits, decodeGeneric})
                  : makesMask(reader) && decodeByFirst(reader, {decodeArithmetic}))
    return;
  decodeComputed(reader);
}

/// What the intrinsics of structured control flow take and give, and the PHIs between them.
std::set<std::uint32_t> findGenericMasks(const Listing &listing) {
  std::vector<std::uint32_t> work;
  std::map<std::uint32_t, const Instr *> passers;
  const auto addOperands = [&](const Instr &instr) {
    for (const Operand &operand : instr.operands())
      if (operand.isReg() && operand.reg().isVirtual() && listing.regInfo(operand.reg()).bits > 1)
        work.push_back(operand.reg().number);
  };
  listing.forEachInstr([&](Row, const Instr &instr) {
    const Form form = describe(instr).form;
    if (form >= Form::If && form <= Form::EndControlFlow)
      addOperands(instr);
    else if ((form == Form::Phi || form == Form::Copy) && !instr.operands().empty())
      passers.emplace(instr.operands().front().reg().number, &instr);
  });
  std::set<std::uint32_t> masks;
  while (!work.empty()) {
    const std::uint32_t reg = work.back();
    work.pop_back();
    if (const auto passer = passers.find(reg); masks.insert(reg).second && passer != passers.end())
      addOperands(*passer->second);
  }
  return masks;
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
  Operation &load = out.operations.emplace_back(
      depth_ == Depth::Flow ? scalarLoad(0)
                            : Operation{{.action = Action::Load,
                                         .variant = indexOf(Space::Global),
                                         .detail = 4 * preloadedDwords(state)}});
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

unsigned Decoder::generation() {
  constexpr unsigned commonest = 9;
  if (!generation_)
    generation_ = findGeneration(listing_.subtarget().cpu).value_or(commonest);
  return *generation_;
}

unsigned Decoder::scalarOffsetUnit() {
  constexpr unsigned firstInBytes = 8;
  return generation() < firstInBytes ? 4 : 1;
}

const Frame &Decoder::frame() {
  if (!frame_)
    frame_ = findFrame(listing_, 32 * maskDwords());
  return *frame_;
}

std::optional<std::uint32_t> Decoder::addressOf(const Syntax &syntax, const Operand &operand) {
  if (depth_ == Depth::Flow || operand.isImm())
    return std::nullopt;
  if (operand.kind == OperandKind::StackSlot)
    return frame().addressOf(operand.reg().number);
  std::string_view name = syntax.valueText(operand);
  if (consume(name, "%fixed-stack."))
    for (const FixedObject &object : listing_.snapshot().state.fixedStack)
      if (object.number == parseNumber<std::uint32_t>(name))
        return entryStackPointer + object.offset;
  return std::nullopt;
}

bool Decoder::holdsMask(Reg reg) {
  if (depth_ == Depth::Flow || !reg.isVirtual())
    return false;
  if (!genericMasks_)
    genericMasks_ = findGenericMasks(listing_);
  return genericMasks_->contains(reg.number);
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

std::array<LaunchValue, 3> architectedGroupIds() {
  const Reg shared = Reg::physical(RegFile::Ttmp, 7);
  return {{{Reg::physical(RegFile::Ttmp, 9)}, {shared, 0xFFFFU}, {shared, 0xFFFF0000U}}};
}

std::optional<LaunchValue> findLaunchValue(const Listing &listing, std::string_view name) {
  const Subtarget &subtarget = listing.subtarget();
  if (name.starts_with("workGroupID") &&
      (findGeneration(subtarget.cpu) >= 12U || subtarget.has("architected-sgprs")))
    // With clusters, those registers hold the id of the cluster.
    return subtarget.cpu.starts_with("gfx125")
               ? std::nullopt
               : std::optional(architectedGroupIds().at(name.back() - 'X'));
  const FunctionState &state = listing.snapshot().state;
  const auto entry = state.info->find("argumentInfo." + std::string(name));
  if (entry == state.info->end())
    return std::nullopt;
  // `$vgpr31, mask: 1023`
  const std::string_view text = entry->second;
  const auto reg = parseReg(text.substr(0, text.find(',')));
  const auto mask = parseNumber<std::uint32_t>(text.substr(text.rfind(' ') + 1)).value_or(~0U);
  return reg && reg->isPhysical() && mask != 0 ? std::optional(LaunchValue{*reg, mask})
                                               : std::nullopt;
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
