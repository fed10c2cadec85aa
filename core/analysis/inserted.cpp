#include "analysis/inserted.h"

#include "analysis/assigned_banks.h"
#include "analysis/moves.h"

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// The kind of the register copies of a pass that makes them for one reason only.
std::optional<CopyKind> kindByPass(std::string_view pass) {
  if (isOneOf(pass, {"phi-node-elimination", "phi-copies"}))
    return CopyKind::Phi;
  if (isOneOf(pass, {"twoaddressinstruction", "two-address-instruction"}))
    return CopyKind::TwoAddress;
  if (isOneOf(pass, {"greedy", "regallocbasic"}))
    return CopyKind::Split;
  if (isOneOf(pass, {"postrapseudos", "post-ra-pseudos", "agpr-copy"}))
    return CopyKind::Expansion;
  return std::nullopt;
}

bool rematerializes(std::string_view pass) {
  return isOneOf(pass, {"greedy", "regallocbasic", "register-coalescer",
                        "simple-register-coalescing", "machine-scheduler", "remat-subreg"});
}

class CopyFinder {
public:
  CopyFinder(const PassRun &pass, const Listing &before, const Listing &after)
      : pass_(pass.name.argument), byPass_(kindByPass(pass_)), before_(before), after_(after),
        banks_(after, pass.liveness.get()) {
    for (const Edit &edit : pass.edits)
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
        replacesMove |= isMoveOpcode(before_.instr(*line.before)->opcode());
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
    if (moves.kind == MoveKind::Spill || opcode == "SI_SPILL_S32_TO_VGPR")
      return CopyKind::Spill;
    if (moves.kind == MoveKind::Reload || opcode == "SI_RESTORE_S32_FROM_VGPR")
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
      if (byPass_ && isMoveOpcode(instr.opcode()))
        kind = byPass_;
    }
    // An allocator's own moves are COPYs and spills, so any other that it adds is a repeat.
    const bool repeatable = after_.has(row, Trait::Rematerializable) && instr.opcode() != "COPY" &&
                            instr.opcode() != "IMPLICIT_DEF";
    if (rematerializes(pass_) && copy.dwords > 0 && (repeatable || (cloned && !moves)))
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
