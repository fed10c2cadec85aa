#include "isa/timing/issued.h"

#include "isa/reader.h"
#include "isa/timing/kinds.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope::isa {
namespace {

bool isGeneralFile(RegFile file) {
  return file == RegFile::Sgpr || file == RegFile::Vgpr || file == RegFile::Agpr;
}

/// Fills in what depends on the operands.
class IssueReading {
public:
  IssueReading(const Reader &reader, Chip chip, Issued &issued)
      : reader_(reader), opcode_(reader.syntax().opcode), chip_(chip), issued_(issued) {}

  void run(std::vector<Port> &ports) {
    issued_.waitStates = issued_.is(Kind::Assembly) ? 0 : 1;
    readPorts(ports);
    if (issued_.is(Kind::Filler))
      readWait();
    else if (issued_.is(Kind::Valu))
      readVector();
    else if (issued_.is(Kind::Salu))
      readScalar();
    else
      readMemory();
  }

private:
  /// Counted back from the last explicit operand.
  std::int64_t lastImmediate(unsigned back = 0) const {
    const Operand &operand = reader_.operand(reader_.explicitCount() - 1 - back);
    return operand.isImm() ? operand.imm() : 0;
  }

  bool isFaint(const Operand &operand, const OperandInfo &info) const {
    const Form form = reader_.opcode().form;
    if (operand.isImplicit && isGeneralFile(operand.reg().file))
      return form != Form::IndexedRead && form != Form::IndexedWrite;
    return !operand.isDef && (operand.isUndef || info.role == OperandRole::Old ||
                              (info.tiedTo && contains(opcode_, "_D16")));
  }

  void readPorts(std::vector<Port> &ports) {
    const auto &operands = reader_.syntax().operands;
    for (unsigned index = 0; index < operands.size(); ++index) {
      const Operand &operand = operands[index];
      if (!operand.isReg() || !operand.reg().isPhysical())
        continue;
      const Reg reg = operand.reg();
      if (reg.file == RegFile::Other) {
        const std::string_view name = reader_.syntax().valueText(operand);
        issued_.kinds.add(Kind::ReadsZeroFlag, isOneOf(name, {"$src_vccz", "$src_execz"}));
        issued_.kinds.add(Kind::IndexedByM0, name == "$lds_direct");
        continue;
      }
      // The function that is called waits for its arguments.
      if (operand.isImplicit && issued_.is(Kind::Call))
        continue;
      const OperandInfo &info = reader_.infoOf(index);
      const bool isMask =
          !operand.isDef && reader_.has(Quirk::ReadsMask) &&
          (reg.file == RegFile::Sgpr || reg.file == RegFile::Vcc) &&
          (operand.isImplicit || (info.role == OperandRole::Src2 && !issued_.is(Kind::DivFmas)));
      ports.push_back(
          {reg, info.role, operand.isDef, operand.isImplicit, isFaint(operand, info), isMask});
    }
  }

  void readWait() {
    const auto packed = static_cast<std::uint32_t>(lastImmediate());
    if (opcode_ == "S_NOP") {
      issued_.waitStates = std::min(packed, 127U) + 1;
    } else if (opcode_ == "S_WAITCNT_DEPCTR") {
      constexpr auto fields =
          std::to_array<std::pair<Drain, std::uint32_t>>({{Drain::VgprResults, 0xF000},
                                                          {Drain::MemorySources, 0x1C},
                                                          {Drain::SaluResults, 0x1},
                                                          {Drain::SgprResults, 0xE00},
                                                          {Drain::VccResults, 0x2}});
      for (const auto &[drain, bits] : fields)
        issued_.drains.add(drain, (packed & bits) == 0);
    } else if (opcode_ == "S_WAIT_IDLE" || (opcode_ == "S_WAITCNT" && chip_ >= Chip::Gfx12)) {
      for (const Counter counter : allCounters)
        if (capacityOf(counter, chip_) != 0)
          issued_.limits.lower(counter, 0);
    } else if (const Operand &added = reader_.operand(0);
               !added.isReg() || added.reg().file == RegFile::Other) {
      const Listing &listing = reader_.listing();
      for (const CounterWait &wait : findWaits(*listing.instr(reader_.row()), listing.subtarget()))
        issued_.limits.lower(wait.counter, wait.count);
      issued_.drains.add(Drain::MemorySources, opcode_ == "S_WAITCNT" && packed == 0);
    }
  }

  bool placesResult() const {
    constexpr std::int64_t wholeDword = 6;
    constexpr std::int64_t resultInHighHalf = 8;
    if (reader_.find(OperandRole::ResultSelect))
      return reader_.immediate(OperandRole::ResultSelect) != wholeDword;
    // In a packed instruction that bit picks a source. A conversion to 8 bits picks a byte.
    const bool picksByte = startsWithAny(opcode_, {"V_CVT_SR_", "V_CVT_SCALEF32_"}) &&
                           (reader_.immediate(OperandRole::Src2Modifiers) & 4) != 0;
    return picksByte || opcode_.starts_with("V_FMA_MIXHI") ||
           (!containsAny(opcode_, {"V_PK_", "V_DOT", "_MIX"}) &&
            (reader_.immediate(OperandRole::Src0Modifiers) & resultInHighHalf) != 0);
  }

  void readVector() {
    issued_.kinds.add(Kind::PlacesResult, placesResult());
    if (issued_.is(Kind::Mfma))
      issued_.passes = matrixPasses(opcode_, chip_);
    if (contains(opcode_, "_inreg") && lastImmediate() < capacityOf(Counter::Export, chip_))
      issued_.limits.lower(Counter::Export, lastImmediate());
    const Operand &source = reader_.operand(1);
    issued_.kinds.add(Kind::Filler, opcode_ == "V_MOV_B32_e32" && source.isReg() &&
                                        source.reg() == reader_.operand(0).reg());
  }

  void readScalar() {
    constexpr unsigned mode = 1;
    constexpr unsigned skipBit = 28;
    const auto packed = static_cast<std::uint32_t>(lastImmediate());
    if (issued_.isAny({Kind::SetReg, Kind::GetReg, Kind::Message}))
      issued_.setting = packed & (issued_.is(Kind::Message) ? 0xFFU : 0x3FU);
    if (opcode_.starts_with("S_SETREG_IMM32") && issued_.setting == mode) {
      const unsigned offset = (packed >> 6U) & 31U;
      const unsigned last = offset + ((packed >> 11U) & 31U);
      issued_.kinds.add(Kind::SetsSkip, offset <= skipBit && skipBit <= last &&
                                            ((lastImmediate(1) >> (skipBit - offset)) & 1) != 0);
    }
    issued_.kinds.add(Kind::Filler,
                      opcode_ == "S_MOV_B32" && reader_.syntax().line.starts_with("$sgpr_null"));
  }

  void readMemory() {
    if (issued_.is(Kind::Export)) {
      issued_.setting = reader_.operand(0).imm();
    } else if (issued_.is(Kind::LdsDirect)) {
      const bool waitsForSources = opcode_.starts_with("DS_");
      issued_.setting = lastImmediate(waitsForSources ? 1 : 0);
      issued_.drains.add(Drain::MemorySources, waitsForSources && lastImmediate() == 0);
    } else if (issued_.is(Kind::Ds)) {
      const OperandInfo &last = reader_.infoOf(reader_.explicitCount() - 1);
      issued_.kinds.add(Kind::Gds, reader_.info() != nullptr && last.role == OperandRole::None &&
                                       lastImmediate() != 0);
    } else if (issued_.is(Kind::Buffer)) {
      issued_.setting = reader_.immediate(OperandRole::Offset);
    }
  }

  const Reader &reader_;
  std::string_view opcode_;
  Chip chip_;
  Issued &issued_;
};

bool hasCaller(const Listing &listing, Kinds kinds) {
  const TargetInfo &info = *listing.snapshot().state.info;
  if (const auto entry = info.find("isEntryFunction"); entry != info.end())
    return entry->second != "true";
  bool returns = false;
  if (kinds.has(Kind::Return))
    listing.forEachInstr([&](Row, const Instr &instr) {
      returns |= timingOf(instr.opcode()).kinds.has(Kind::Return) &&
                 !describe(instr).has(Quirk::ReturnsOperands);
    });
  return returns;
}

/// Assembly that is empty or a comment does nothing.
bool holdsCode(const Syntax &syntax) {
  const std::string_view text = syntax.line.substr(syntax.line.find('"') + 1);
  return !startsWithAny(trim(text), {"\"", ";", "//"});
}

/// VCC is the last pair.
std::uint64_t pairsOf(Reg reg) {
  constexpr unsigned vcc = 63;
  if (reg.file != RegFile::Sgpr)
    return reg.file == RegFile::Vcc ? std::uint64_t{1} << vcc : 0;
  return halfMask(reg.firstDword() / 2, (reg.dwords() + 1) / 2);
}

} // namespace

const Port *Issued::port(OperandRole role) const {
  const auto found = std::ranges::find(ports, role, &Port::role);
  return found != ports.end() ? &*found : nullptr;
}

bool Issued::asksForDma() const {
  return syntax != nullptr && syntax->opcode == "S_WAITCNT_lds_direct";
}

Timeline::Timeline(const Listing &listing, Chip chip)
    : listing_(listing), chip_(chip), issued_(listing.size()) {
  Decoder decoder(listing);
  Decoded unused;
  std::vector<std::uint32_t> counts(listing.size() + 1);
  listing.forEachInstr([&](Row row, const Instr &instr) {
    Issued &issued = issued_[indexOf(row)];
    issued.syntax = &instr.syntax();
    const OpcodeTiming &timing = timingOf(instr.opcode());
    issued.kinds =
        listing.has(row, Trait::Meta) && !timing.kinds.has(Kind::Return) ? Kinds() : timing.kinds;
    const std::size_t first = ports_.size();
    if (issued.is(Kind::Any))
      IssueReading(Reader(decoder, row, unused), chip, issued).run(ports_);
    counts[indexOf(row)] = ports_.size() - first;
    kinds_ = kinds_ | issued.kinds;
    if (timing.lacksRules || (issued.is(Kind::Mfma) && issued.passes == 0) ||
        (issued.is(Kind::Any) && listing.opcodeInfo(row) == nullptr))
      blindSpot_ = "an opcode has no rules for waits and hazards";
    else if (issued.is(Kind::Assembly) && holdsCode(*issued.syntax))
      blindSpot_ = "the waits and hazards of inline assembly are invisible";
  });
  if (!issued_.empty())
    issued_.front().kinds.add(Kind::Caller, hasCaller(listing, kinds_));
  std::span<const Port> ports = ports_;
  for (std::size_t i = 0; i < issued_.size(); ++i) {
    issued_[i].ports = ports.first(counts[i]);
    ports = ports.subspan(counts[i]);
    const std::size_t first = flights_.size();
    addFlights(issued_[i], idAt<Row>(i), *this, flights_);
    counts[i] = flights_.size() - first;
  }
  std::span<const Flight> flights = flights_;
  for (std::size_t i = 0; i < issued_.size(); ++i) {
    issued_[i].starts = flights.first(counts[i]);
    flights = flights.subspan(counts[i]);
  }
  if (chip == Chip::Gfx12)
    markWatchedWrites();
}

void Timeline::markWatchedWrites() {
  const auto pass = [&](const Issued &issued, std::uint64_t read) {
    for (const Port &port : issued.ports)
      read |= issued.is(Kind::Valu) && !port.isWrite && !port.isFaint ? pairsOf(port.reg) : 0;
    for (const Port &port : issued.ports)
      ports_[&port - ports_.data()].isWatched = port.isWrite && (read & pairsOf(port.reg)) != 0;
    return issued.syntax->opcode == "DS_NOP" ? 0 : read;
  };
  std::vector<std::uint64_t> atStart(listing_.blocks().size());
  for (bool changed = true; std::exchange(changed, false);)
    for (const BlockIndex index : listing_.reversePostOrder()) {
      const ListedBlock &block = listing_.block(index);
      std::uint64_t read = atStart[indexOf(index)];
      for (Row row = block.firstInstr(); row < block.end; ++row)
        read = pass((*this)[row], read);
      for (const BlockIndex next : block.successors) {
        changed |= (read & ~atStart[indexOf(next)]) != 0;
        atStart[indexOf(next)] |= read;
      }
    }
}

} // namespace mirscope::isa
