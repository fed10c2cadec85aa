#include "analysis/copies/inserted.h"

#include "analysis/copies/moves.h"
#include "analysis/liveness/assigned_banks.h"
#include "passes/passes.h"

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

/// The kind of the register copies of a pass that makes them for one reason only.
std::optional<CopyKind> kindByPass(std::string_view pass) {
  if (hasRole(pass, PassRole::LowersPhis))
    return CopyKind::Phi;
  if (hasRole(pass, PassRole::TiesOperands))
    return CopyKind::TwoAddress;
  if (hasRole(pass, PassRole::Assigns) && !hasRole(pass, PassRole::Rewrites))
    return CopyKind::Split;
  if (hasRole(pass, PassRole::ExpandsCopies))
    return CopyKind::Expansion;
  return std::nullopt;
}

class CopyFinder {
public:
  CopyFinder(const PassRun &pass, const Listing &before, const Listing &after)
      : pass_(pass.name.argument), byPass_(kindByPass(pass_)), before_(before), after_(after),
        banks_(after, pass.liveness.get()) {
    for (const Edit &edit : pass.details->edits)
      if (const auto *insert = std::get_if<InsertInstr>(&edit.action))
        if (const Edit *&first = insertions_[indexOf(insert->instr->id())]; first == nullptr)
          first = &edit;
  }

  std::vector<InsertedCopy> run(const Diff &diff) {
    std::vector<InsertedCopy> copies;
    bool replacesMove = false;
    for (const DiffLine &line : diff.lines) {
      if (line.change == Change::Same)
        replacesMove = false;
      else if (line.change == Change::Removed && before_.instr(*line.before) != nullptr)
        replacesMove |= isa::describe(*before_.instr(*line.before)).isMove();
      else if (line.after && isNew(*line.after))
        if (const auto copy = classify(*line.after, replacesMove))
          copies.push_back(*copy);
    }
    return copies;
  }

private:
  bool isNew(Row row) const {
    const Instr *instr = after_.instr(row);
    if (instr == nullptr)
      return false;
    const auto earlier = before_.rowOf(instr->id());
    if (!earlier)
      return true;
    if (before_.instr(*earlier)->opcode() == instr->opcode() || !findMoves(after_, row))
      return false;
    const auto was = findMoves(before_, *earlier);
    return !was || was->kind == MoveKind::Phi || was->kind == MoveKind::Tuple;
  }

  std::optional<CopyKind> kindOfMove(const Moves &moves, std::string_view opcode, bool crosses,
                                     bool replacesMove) const {
    if (moves.kind == MoveKind::Phi || moves.kind == MoveKind::Tuple)
      return std::nullopt;
    const bool spillsToLane = isa::describe(opcode).has(isa::Quirk::LaneSpill);
    if (moves.kind == MoveKind::Spill || (spillsToLane && moves.dwords[0].to.lane))
      return CopyKind::Spill;
    if (moves.kind == MoveKind::Reload || spillsToLane)
      return CopyKind::Reload;
    if (byPass_)
      return byPass_;
    if (replacesMove && moves.kind == MoveKind::Move)
      return CopyKind::Expansion;
    return crosses ? CopyKind::BankCrossing : CopyKind::Copy;
  }

  std::optional<InsertedCopy> classify(Row row, bool replacesMove) const {
    const Instr &instr = *after_.instr(row);
    const Edit *edit = insertions_.get(indexOf(instr.id()));
    const bool cloned = edit != nullptr && std::get<InsertInstr>(edit->action).clonedFrom;
    InsertedCopy copy{.row = row,
                      .loopDepth = after_.loopDepth(row),
                      .insertedBy = edit != nullptr ? edit->stack : nullptr};
    const auto moves = findMoves(after_, row);
    std::optional<CopyKind> kind;
    if (moves) {
      copy.dwords = static_cast<unsigned>(moves->dwords.size());
      copy.from = banks_.of(moves->dwords[0].from.reg);
      copy.to = banks_.of(moves->dwords[0].to.reg);
      kind = kindOfMove(*moves, instr.opcode(), crossesBanks(copy.from, copy.to), replacesMove);
    } else if (!instr.operands().empty() && instr.operands()[0].isDef) {
      copy.dwords = after_.regInfo(instr.operands()[0].reg()).dwords();
      copy.to = banks_.of(instr.operands()[0].reg());
      if (byPass_ && isa::describe(instr).isMove())
        kind = byPass_;
    }
    // An allocator's own moves are COPYs and spills, so any other that it adds is a repeat.
    const bool repeatable = after_.has(row, Trait::Rematerializable) &&
                            !isa::isPlainCopy(instr.opcode()) &&
                            !isa::isImplicitDef(instr.opcode());
    if (hasRole(pass_, PassRole::Rematerializes) && copy.dwords > 0 &&
        (repeatable || (cloned && !moves)))
      kind = CopyKind::Remat;
    if (!kind)
      return std::nullopt;
    copy.kind = *kind;
    return copy;
  }

  std::string_view pass_;
  std::optional<CopyKind> byPass_;
  const Listing &before_;
  const Listing &after_;
  AssignedBanks banks_;
  NumberMap<const Edit *> insertions_;
};

} // namespace

std::string_view copyKindName(CopyKind kind) {
  constexpr auto names =
      std::to_array<std::string_view>({"phi", "two-address", "split", "spill", "reload", "remat",
                                       "bank-crossing", "expansion", "copy"});
  return names.at(indexOf(kind));
}

std::vector<InsertedCopy> findInsertedCopies(const PassRun &pass, const Listing &before,
                                             const Listing &after, const Diff &diff) {
  return CopyFinder(pass, before, after).run(diff);
}

} // namespace mirscope
