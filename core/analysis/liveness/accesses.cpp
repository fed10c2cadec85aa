#include "analysis/liveness/accesses.h"

#include "analysis/copies/moves.h"
#include "isa/opcode.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope {
namespace {

bool hasIntervals(Reg reg) {
  return reg.file != RegFile::None && reg.file != RegFile::Exec && reg.file != RegFile::Ttmp &&
         reg.file != RegFile::Other;
}

class AccessFinder {
public:
  explicit AccessFinder(const Listing &listing) : listing_(listing) {}

  std::vector<RegisterAccesses> run() {
    Row leader{};
    listing_.forEachInstr([&](Row row, const Instr &instr) {
      const Row label = listing_.block(listing_.blockOf(row)).label;
      leader = instr.insideBundle() ? std::max(leader, label) : row;
      blockStart_ = pointAt(label, Slot::Start);
      if (!isa::isDebug(instr.opcode()))
        addInstr(instr, row, leader);
    });
    if (listing_.size() > 0)
      addLiveIns();
    return sorted();
  }

private:
  RegisterAccesses &entryFor(Reg reg) {
    std::uint32_t *index = nullptr;
    if (reg.isPhysical()) {
      std::vector<std::uint32_t> &file = physical_.at(indexOf(reg.file));
      file.resize(std::max<std::size_t>(file.size(), reg.firstDword() + 1));
      index = &file[reg.firstDword()];
    } else {
      index = &others_[reg];
    }
    if (*index == 0) {
      registers_.push_back({reg, listing_.regInfo(reg)});
      *index = static_cast<std::uint32_t>(registers_.size());
    }
    return registers_[*index - 1];
  }

  /// Of like reads in a block with nothing between them, only the last says where a range ends.
  bool isOutlastedBy(const std::vector<Access> &earlier, const Access &access,
                     HalfMask halves) const {
    if (!readsFirst_ || earlier.empty() || access.kind != Access::Kind::Read || access.atBlockEnd)
      return false;
    const Access &last = earlier.back();
    return last.kind == Access::Kind::Read && !last.atBlockEnd && last.halves == halves &&
           last.point >= blockStart_;
  }

  /// `mark` is the row to list as a def or a use.
  void add(Reg reg, Access access, std::optional<Row> mark) {
    const auto addTo = [&](RegisterAccesses &entry, HalfMask halves) {
      if (!isOutlastedBy(entry.accesses, access, halves))
        entry.accesses.push_back(access);
      entry.accesses.back().point = access.point;
      entry.accesses.back().halves = halves;
      std::vector<Row> &rows = access.kind == Access::Kind::Write ? entry.defs : entry.uses;
      if (mark && (rows.empty() || rows.back() != *mark))
        rows.push_back(*mark);
    };
    if (reg.isPhysical()) {
      for (unsigned i = 0; i < reg.dwords(); ++i)
        addTo(entryFor(reg.part(i)), reg.halves == 1 ? halfMask(reg.firstHalf % 2, 1) : 3);
      return;
    }
    RegisterAccesses &entry = entryFor(reg.whole());
    if (reg.isStack())
      entry.info.bits = std::max(entry.info.bits, 32 * std::min(reg.firstDword() + 1, 32U));
    const HalfMask all = halfMask(0, 2 * std::max(entry.info.dwords(), 1U));
    const HalfMask named = reg.isWhole() ? all : halfMask(reg.firstHalf, reg.halves);
    const bool ofTheRest = access.kind == Access::Kind::Keep || access.kind == Access::Kind::Forget;
    addTo(entry, ofTheRest ? all & ~named : named);
  }

  void addInstr(const Instr &instr, Row row, Row leader) {
    const std::vector<Operand> &operands = instr.operands();
    const bool isPhi = isa::isPhi(instr.opcode());
    const std::optional<Row> mark =
        isa::isBundleHeader(instr.opcode()) ? std::nullopt : std::optional(row);
    readsFirst_ = mark && row == leader && std::ranges::none_of(operands, [](const Operand &it) {
                    return it.isEarlyClobber;
                  });
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Operand &operand = operands[i];
      if (!operand.isUse() || operand.isUndef || operand.isInternal || !hasIntervals(operand.reg()))
        continue;
      if (!isPhi)
        add(operand.reg(), {pointAt(leader, readSlot(row, i))}, mark);
      else if (i + 1 < operands.size() && operands[i + 1].kind == OperandKind::Block)
        addPhiRead(operand.reg(), operands[i + 1].block(), row);
    }
    for (const Operand &operand : operands)
      if (operand.isDef && hasIntervals(operand.reg()))
        addDef(operand, leader, mark);
    if (instr.syntax().access.namesSlot || isa::isSpillPseudo(instr.opcode()))
      addSlotAccesses(row, leader);
  }

  void addDef(const Operand &operand, Row leader, std::optional<Row> mark) {
    const Reg reg = operand.reg();
    const Point point =
        pointAt(leader, operand.isEarlyClobber ? Slot::EarlyClobber : Slot::Register);
    if (reg.isVirtual() && !reg.isWhole() && !operand.isInternal)
      add(reg, {point, operand.isUndef ? Access::Kind::Forget : Access::Kind::Keep}, {});
    add(reg, {point, Access::Kind::Write}, mark);
  }

  void addPhiRead(Reg reg, BlockNumber edge, Row row) {
    if (const auto from = listing_.findBlock(edge))
      add(reg,
          {pointAt(rowBefore(listing_.block(*from).end), Slot::Dead), Access::Kind::Read, true},
          row);
  }

  /// An input that is tied to an early-clobber result is read as that is written.
  Slot readSlot(Row row, std::size_t index) const {
    const std::vector<Operand> &operands = listing_.instr(row)->operands();
    const OpcodeInfo *info = listing_.opcodeInfo(row);
    std::optional<unsigned> tie;
    if (operands[index].isTied)
      tie = operands[index].tiedDef;
    else if (info != nullptr && index < info->operands.size())
      tie = info->operands[index].tiedTo;
    return tie && *tie < operands.size() && operands[*tie].isEarlyClobber ? Slot::EarlyClobber
                                                                          : Slot::Register;
  }

  void addSlotAccesses(Row row, Row leader) {
    const Point point = pointAt(leader, Slot::Register);
    const Moves moves = findMoves(listing_, row).value_or(Moves{});
    for (const DwordMove &move : moves.dwords) {
      if (move.from.reg.isStack())
        add(move.from.reg, {point, Access::Kind::Read}, row);
      if (move.to.reg.isStack())
        add(move.to.reg, {point, Access::Kind::Write}, row);
    }
  }

  /// Without a list of live-ins, any physical register may hold an argument.
  void addLiveIns() {
    const Access atEntry{Point{}, Access::Kind::Write};
    const FunctionState &state = listing_.snapshot().state;
    if (!state.properties.contains("TracksLiveness")) {
      for (RegisterAccesses &entry : registers_)
        if (entry.reg.isPhysical() && !entry.uses.empty())
          entry.accesses.push_back({atEntry.point, atEntry.kind, false, 3});
      return;
    }
    for (RegisterAccesses &entry : registers_)
      if (entry.reg.isPhysical())
        entry.liveInto.emplace();
    for (std::size_t i = 0; i < listing_.blocks().size(); ++i)
      for (const Reg dword : liveInDwords(listing_.blocks()[i])) {
        if (!hasIntervals(dword) || !entryFor(dword).liveInto)
          continue;
        entryFor(dword).liveInto->push_back(idAt<BlockIndex>(i));
        if (i == 0)
          add(dword, atEntry, {});
      }
  }

  std::vector<RegisterAccesses> sorted() {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
    order.reserve(registers_.size());
    for (const RegisterAccesses &entry : registers_) {
      const Reg reg = entry.reg;
      order.emplace_back((indexOf(reg.file) << 48U) | (std::uint64_t{reg.number} << 16U) |
                             reg.firstHalf,
                         order.size());
    }
    std::ranges::sort(order);
    std::vector<RegisterAccesses> result;
    result.reserve(order.size());
    for (const auto &[key, index] : order) {
      std::vector<Access> &accesses = result.emplace_back(std::move(registers_[index])).accesses;
      const auto when = [](const Access &access) { return std::pair(access.point, access.kind); };
      if (!std::ranges::is_sorted(accesses, {}, when))
        std::ranges::sort(accesses, {}, when);
    }
    return result;
  }

  const Listing &listing_;
  std::vector<RegisterAccesses> registers_;
  /// Positions in `registers_`, from 1.
  std::array<std::vector<std::uint32_t>, indexOf(RegFile::Stack)> physical_;
  RegisterMap<std::uint32_t> others_;
  Point blockStart_{};
  /// Whether nothing is written before the instruction at hand has read its inputs.
  bool readsFirst_ = false;
};

} // namespace

std::vector<Reg> liveInDwords(const ListedBlock &block) {
  std::vector<Reg> dwords;
  for (const std::string_view liveIn : *block.block->header.liveIns) {
    const std::size_t colon = liveIn.find(":0x");
    const Reg reg = parseReg(liveIn.substr(0, colon)).value_or(Reg{});
    const HalfMask halves = colon == std::string_view::npos
                                ? ~HalfMask{0}
                                : parseNumber<HalfMask>(liveIn.substr(colon + 3), 16).value_or(0);
    for (unsigned i = 0; reg.isPhysical() && i < reg.dwords(); ++i)
      if ((halves & halfMask(2 * i, 2)) != 0)
        dwords.push_back(reg.part(i));
  }
  return dwords;
}

std::vector<RegisterAccesses> findAccesses(const Listing &listing) {
  return AccessFinder(listing).run();
}

} // namespace mirscope
