#include "analysis/exec/mask_program.h"

#include <algorithm>
#include <deque>

namespace mirscope {
namespace {

bool isRegister(const MaskOperand &operand) { return operand.kind == MaskOperand::Kind::Register; }

/// What one instruction does to masks: operations, moves, or neither.
struct Effect {
  Row row{};
  std::vector<MaskOp> ops;
  std::vector<DwordMove> moves;
};

class Slicer {
public:
  explicit Slicer(const Listing &listing) : listing_(listing), decoder_(listing) {
    program_.exec = Reg::physical(RegFile::Exec, 0, decoder_.maskDwords());
    program_.blocks.resize(listing.blocks().size());
  }

  MaskProgram run() {
    listing_.forEachInstr([&](Row, const Instr &instr) {
      hasLaneMoves_ |= isa::describe(instr).form == isa::Form::WriteLane;
    });
    listing_.forEachInstr([&](Row row, const Instr &instr) { readEffect(row, instr); });
    need(program_.exec);
    while (!work_.empty()) {
      const Place place = work_.back();
      work_.pop_back();
      needSourcesOf(place);
    }
    for (const auto &[place, cell] : program_.cells)
      cellsOf(place.reg).emplace_back(place, cell);
    for (Cells &cells : cells_)
      std::ranges::stable_sort(cells, {}, firstHalfOf);
    const Effect none;
    auto next = effects_.begin();
    listing_.forEachInstr([&](Row row, const Instr &instr) {
      const Effect &effect = next != effects_.end() && next->row == row ? *next++ : none;
      if (!isa::isBundleHeader(instr.opcode()))
        addSteps(row, instr, effect);
    });
    return std::move(program_);
  }

private:
  using Cells = std::vector<std::pair<Place, Cell>>;

  static unsigned firstHalfOf(const Cells::value_type &cell) { return cell.first.reg.firstHalf; }

  Cells &cellsOf(Reg reg) {
    Cells *&cells = cellsByRegister_[reg];
    if (cells == nullptr)
      cells = &cells_.emplace_back();
    return *cells;
  }

  /// Vector registers matter only as holders of spilled masks, a dword at a time.
  bool mayCarryMask(const Moves &moves) const {
    const DwordMove &move = moves.dwords.front();
    if (move.from.reg.halves == 1 || move.to.reg.halves == 1)
      return false;
    if (moves.kind == MoveKind::Lane)
      return move.from.lane || move.to.lane;
    const Bank from = listing_.regInfo(move.from.reg).bank;
    const Bank to = listing_.regInfo(move.to.reg).bank;
    const auto isScalar = [](Bank bank) { return bank == Bank::Sgpr || bank == Bank::Special; };
    if (isScalar(from) || isScalar(to))
      return !crossesBanks(from == Bank::Special ? Bank::Sgpr : from, to);
    // Generic code has no banks at first.
    return moves.dwords.size() == 1 || (from == Bank::Unknown && to == Bank::Unknown);
  }

  bool startsWithVector(const Instr &instr) const {
    return !instr.operands().empty() && instr.operands()[0].isReg() &&
           crossesBanks(Bank::Sgpr, listing_.regInfo(instr.operands()[0].reg()).bank);
  }

  void readEffect(Row row, const Instr &instr) {
    Effect effect{row, findMaskOps(decoder_, row)};
    if (effect.ops.empty() && (hasLaneMoves_ || !startsWithVector(instr)))
      if (findMoves(listing_, row, found_) && mayCarryMask(found_))
        effect.moves = found_.dwords;
    for (const MaskOp &op : effect.ops)
      if (isRegister(op.result) && !op.result.isTemporary())
        for (unsigned i = 0; i < op.result.reg.dwords(); ++i)
          writers_[op.result.reg.part(i)].push_back(effects_.size());
    for (const DwordMove &move : effect.moves)
      writers_[move.to.reg].push_back(effects_.size());
    if (!effect.ops.empty() || !effect.moves.empty())
      effects_.push_back(std::move(effect));
  }

  void need(const Place &place) {
    if (program_.cells.try_emplace(place, idAt<Cell>(program_.cells.size())).second)
      work_.push_back(place);
  }

  void need(Reg reg) {
    for (unsigned i = 0; i < reg.dwords(); ++i)
      need(Place{reg.part(i)});
  }

  /// Where `move` takes the content of `place` from, if it writes that.
  static std::optional<Place> sourceOf(const DwordMove &move, const Place &place) {
    if (move.to == place)
      return move.from;
    if (move.to.reg == place.reg && !move.to.lane && !move.from.lane)
      return Place{move.from.reg, place.lane};
    return std::nullopt;
  }

  void needSourcesOf(const Place &place) {
    const auto writers = writers_.find(place.reg);
    if (writers == writers_.end())
      return;
    for (const std::size_t writer : writers->second) {
      const Effect &effect = effects_[writer];
      for (const MaskOp &op : effect.ops)
        for (const MaskOperand *operand : {&op.result, &op.a, &op.b})
          if (isRegister(*operand))
            need(operand->reg);
      for (const DwordMove &move : effect.moves)
        if (const auto source = sourceOf(move, place))
          need(*source);
    }
  }

  template <class Visit> void forCellsIn(Reg reg, Visit visit) const {
    const Cells *cells = cellsByRegister_.get(reg);
    if (cells == nullptr)
      return;
    // At -O0, thousands of lanes hold masks.
    for (auto it = std::ranges::lower_bound(*cells, reg.firstHalf & ~1U, {}, firstHalfOf);
         it != cells->end() && it->first.reg.overlaps(reg); ++it)
      visit(it->first, it->second);
  }

  void addOps(Row row, const std::vector<MaskOp> &ops, MaskBlock &block) const {
    const auto matters = [&](const MaskOp &op) {
      const Reg reg = op.result.reg;
      return isRegister(op.result) && !op.result.isTemporary() &&
             (program_.cellOf({reg.part(0)}) || program_.cellOf({reg.part(reg.dwords() - 1)}));
    };
    if (std::ranges::none_of(ops, matters))
      return;
    std::ptrdiff_t atTop = 0;
    for (const MaskOp &op : ops)
      if (op.atBlockTop)
        block.steps.insert(block.steps.begin() + atTop++, {row, op});
      else
        block.steps.push_back({row, op});
  }

  void addCallClobbers(std::string_view maskName, CellMoves &moves) const {
    const auto preserved = isa::preservedRegisters(listing_.target(), maskName);
    if (preserved == nullptr)
      return;
    for (const RegFile file : {RegFile::Sgpr, RegFile::Vcc})
      forCellsIn(Reg{file}, [&](const Place &place, Cell cell) {
        if (!preserved->contains(place.reg))
          moves.moves.push_back({cell});
      });
  }

  /// Whether the effect already accounts for this result, or it only marks liveness.
  static bool isAccountedFor(const Instr &instr, const Operand &result, const Effect &effect) {
    const Reg reg = result.reg();
    if (reg.file == RegFile::Exec && result.isImplicit &&
        isa::describe(instr).has(isa::Quirk::KeepsExec))
      return true;
    return isa::isKillMarker(instr.opcode()) || isa::onlyMarksLiveness(instr, result) ||
           std::ranges::any_of(effect.ops,
                               [reg](auto &op) { return op.result.reg.overlaps(reg); }) ||
           std::ranges::any_of(effect.moves, [&](const DwordMove &move) {
             return result.isImplicit ? move.to.reg.overlaps(reg) || move.from.reg.overlaps(reg)
                                      : move.to.reg.overlaps(reg) && move.to.lane;
           });
  }

  void addSteps(Row row, const Instr &instr, const Effect &effect) {
    MaskBlock &block = program_.blocks[indexOf(listing_.blockOf(row))];
    addOps(row, effect.ops, block);
    CellMoves moves;
    for (const Operand &operand : instr.operands()) {
      if (operand.kind == OperandKind::RegMask)
        addCallClobbers(instr.syntax().valueText(operand), moves);
      if (operand.isDef && !isAccountedFor(instr, operand, effect))
        forCellsIn(operand.reg(), [&](const Place &, Cell cell) { moves.moves.push_back({cell}); });
    }
    for (const DwordMove &move : effect.moves)
      forCellsIn(move.to.reg, [&](const Place &place, Cell cell) {
        if (const auto source = sourceOf(move, place))
          moves.moves.push_back({cell, program_.cellOf(*source), move.edge});
      });
    if (isa::isPhi(instr.opcode()))
      block.phis.moves.insert(block.phis.moves.end(), moves.moves.begin(), moves.moves.end());
    else if (!moves.moves.empty())
      block.steps.push_back({row, std::move(moves)});
  }

  const Listing &listing_;
  isa::Decoder decoder_;
  MaskProgram program_;
  bool hasLaneMoves_ = false;
  std::vector<Effect> effects_;
  /// Positions in `effects_`.
  FlatMap<Reg, std::vector<std::size_t>> writers_;
  std::deque<Cells> cells_;
  RegisterMap<Cells *> cellsByRegister_;
  Moves found_;
  std::vector<Place> work_;
};

} // namespace

std::optional<Cell> MaskProgram::cellOf(const Place &place) const {
  const auto found = cells.find(place);
  return found == cells.end() ? std::nullopt : std::optional(found->second);
}

MaskProgram sliceMaskProgram(const Listing &listing) { return Slicer(listing).run(); }

} // namespace mirscope
