#include "analysis/history/lineage.h"

#include "isa/opcode.h"

#include <algorithm>
#include <span>

namespace mirscope {
namespace {

/// How many edits or lines away a replaced instruction may be: a 32-dword copy through temporaries
/// becomes 64 instructions.
constexpr std::size_t reach = 96;

/// EXEC, MODE and the like are named by nearly everything, and so link nothing.
bool carriesValue(const Operand &operand) {
  if (operand.kind == OperandKind::StackSlot)
    return true;
  if (!operand.isReg() || operand.reg().file == RegFile::None)
    return false;
  return !operand.isImplicit || bankOf(operand.reg()) != Bank::Special;
}

bool names(const Instr &instr, Reg reg, bool asDef) {
  return std::ranges::any_of(instr.operands(), [&](const Operand &operand) {
    return carriesValue(operand) && operand.isDef == asDef && operand.reg().overlaps(reg);
  });
}

/// Whether both write the same register, or both read it.
bool shareRegister(const Instr &a, const Instr &b) {
  return std::ranges::any_of(a.operands(), [&](const Operand &operand) {
    return carriesValue(operand) && names(b, operand.reg(), operand.isDef);
  });
}

bool feeds(const Instr &source, const Instr &user) {
  return std::ranges::any_of(source.operands(), [&](const Operand &operand) {
    return carriesValue(operand) && operand.isDef && names(user, operand.reg(), false);
  });
}

std::optional<std::uint32_t> virtualOperand(const Instr &instr, std::size_t position, bool isDef) {
  if (position >= instr.operands().size())
    return std::nullopt;
  const Operand &operand = instr.operands()[position];
  const bool fits = operand.isReg() && operand.isDef == isDef && operand.reg().isVirtual();
  return fits ? std::optional(operand.reg().number) : std::nullopt;
}

class Tracer {
public:
  Tracer(const Listing &before, const Listing &after, const Diff &diff)
      : before_(before), after_(after), diff_(diff) {
    for (const DiffLine &line : diff.lines) {
      if (line.change == Change::Inserted && after.instr(*line.after) != nullptr)
        added_.push_back(*line.after);
      if (const Instr *gone = erasedAt(line))
        if (const auto reg = virtualOperand(*gone, 0, true))
          erasedDefs_[*reg].push_back(gone);
    }
  }

  const std::vector<Row> &added() const { return added_; }

  std::unordered_map<InstrId, Parent> run(const PassRun &pass) {
    followClones(pass.details->edits);
    followPhis();
    followDefinitions();
    if (pass.identity == Provenance::Captured && !pass.details->edits.empty())
      followErasures(pass.details->edits);
    followNeighbours();
    followTemporaries();
    return std::move(parents_);
  }

private:
  const Instr *erasedAt(const DiffLine &line) const {
    return line.change == Change::Removed ? before_.instr(*line.before) : nullptr;
  }

  bool isOrphan(Row row) const { return !parents_.contains(after_.instr(row)->id()); }

  /// A spill reads what its neighbours read, so it replaces only a copy that was folded into it.
  bool mayReplace(Row row, const Instr &gone) const {
    const Instr &instr = *after_.instr(row);
    if (isa::isSpillPseudo(instr.opcode()) && !isa::isSpillPseudo(gone.opcode()))
      return isa::isPlainCopy(gone.opcode()) && shareRegister(instr, gone);
    return shareRegister(instr, gone) || (after_.has(row, Trait::Return) &&
                                          before_.has(*before_.rowOf(gone.id()), Trait::Return));
  }

  void adopt(Row row, const Instr &parent, Descent descent = Descent::Replacement) {
    parents_.try_emplace(after_.instr(row)->id(), Parent{parent.id(), descent});
  }

  void followClones(const std::vector<Edit> &edits) {
    for (const Edit &edit : edits) {
      const auto *insert = std::get_if<InsertInstr>(&edit.action);
      if (insert == nullptr || !insert->clonedFrom)
        continue;
      if (before_.rowOf(*insert->clonedFrom))
        parents_[insert->instr->id()] = {*insert->clonedFrom, Descent::Clone, Provenance::Captured};
      else if (const auto older = parents_.find(*insert->clonedFrom); older != parents_.end())
        parents_[insert->instr->id()] = Parent(older->second);
    }
  }

  /// `%d = PHI %a, ...` becomes `%t = COPY %a` in each predecessor, and `%d = COPY %t`.
  void followPhis() {
    std::unordered_map<std::uint32_t, const Instr *> carriers;
    for (const Row row : added_) {
      const Instr &instr = *after_.instr(row);
      const Instr *gone = erasedDefinition(instr);
      const auto carrier = virtualOperand(instr, 1, false);
      if (gone != nullptr && isa::isPhi(gone->opcode()) && isa::isPlainCopy(instr.opcode()) &&
          carrier) {
        adopt(row, *gone, Descent::PhiCopy);
        carriers.emplace(*carrier, gone);
      }
    }
    for (const Row row : added_)
      if (const auto reg = virtualOperand(*after_.instr(row), 0, true))
        if (const auto phi = carriers.find(*reg); phi != carriers.end())
          adopt(row, *phi->second, Descent::PhiCopy);
  }

  /// The erased instruction that defined what `instr` now does, if there is just one.
  const Instr *erasedDefinition(const Instr &instr) const {
    const auto reg = virtualOperand(instr, 0, true);
    const auto found = reg ? erasedDefs_.find(*reg) : erasedDefs_.end();
    return found != erasedDefs_.end() && found->second.size() == 1 ? found->second.front()
                                                                   : nullptr;
  }

  void followDefinitions() {
    for (const Row row : added_)
      if (const Instr *gone = erasedDefinition(*after_.instr(row)))
        adopt(row, *gone);
  }

  /// A pass builds the new instructions and then erases the old one, so the order of the edits
  /// tells apart neighbours that share registers.
  void followErasures(const std::vector<Edit> &edits) {
    std::vector<Row> waiting;
    for (const Edit &edit : edits) {
      if (const auto *insert = std::get_if<InsertInstr>(&edit.action)) {
        if (const auto row = after_.rowOf(insert->instr->id()))
          waiting.push_back(*row);
      } else if (const auto *erase = std::get_if<EraseInstr>(&edit.action)) {
        const auto gone = before_.rowOf(erase->id);
        if (!gone || after_.rowOf(erase->id))
          continue;
        for (const Row row : std::span(waiting).last(std::min(waiting.size(), reach)))
          if (areBeside(*gone, row) && mayReplace(row, *before_.instr(*gone)))
            adopt(row, *before_.instr(*gone));
        waiting.clear();
      }
    }
  }

  bool isEdited(std::size_t index) const {
    const DiffLine &line = diff_.lines[index];
    return line.change == Change::Inserted || line.change == Change::Removed;
  }

  /// Whether nothing that the pass left alone stands between them.
  bool areBeside(Row erased, Row added) const {
    const std::size_t a = indexOf(diff_.lineOfBefore(erased));
    const std::size_t b = indexOf(diff_.lineOfAfter(added));
    for (std::size_t i = std::min(a, b); i < std::max(a, b); ++i)
      if (!isEdited(i))
        return false;
    return true;
  }

  /// The erased instructions in the run of edited lines around `row`.
  std::vector<const Instr *> erasedAround(Row row) const {
    const std::size_t line = indexOf(diff_.lineOfAfter(row));
    std::vector<const Instr *> erased;
    for (const std::ptrdiff_t step : {-1, 1})
      for (std::size_t i = line + step, seen = 0;
           i < diff_.lines.size() && isEdited(i) && seen < 4 * reach; i += step, ++seen)
        if (const Instr *gone = erasedAt(diff_.lines[i]))
          erased.push_back(gone);
    return erased;
  }

  /// Without an order to go by, the neighbour that wrote the same register is the better guess.
  void followNeighbours() {
    for (const Row row : added_) {
      if (!isOrphan(row))
        continue;
      const Instr &instr = *after_.instr(row);
      std::vector<const Instr *> erased = erasedAround(row);
      std::erase_if(erased, [&](const Instr *gone) { return !mayReplace(row, *gone); });
      if (erased.empty())
        continue;
      const auto sameResult = std::ranges::find_if(erased, [&](const Instr *gone) {
        return std::ranges::any_of(instr.operands(), [&](const Operand &result) {
          return result.isDef && !result.isImplicit && names(*gone, result.reg(), true);
        });
      });
      if (sameResult != erased.end() || erased.size() == 1)
        adopt(row, sameResult != erased.end() ? **sameResult : *erased.front());
    }
  }

  /// What only computes an input of a replacement is part of that replacement.
  void followTemporaries() {
    constexpr std::size_t window = 8;
    for (std::size_t i = added_.size(); i-- > 0;) {
      const Instr &instr = *after_.instr(added_[i]);
      if (isa::isSpillPseudo(instr.opcode()))
        continue;
      for (std::size_t j = i + 1; j < std::min(added_.size(), i + window); ++j) {
        const Instr &user = *after_.instr(added_[j]);
        const auto parent = parents_.find(user.id());
        if (indexOf(added_[j]) - indexOf(added_[i]) == j - i && parent != parents_.end() &&
            parent->second.descent == Descent::Replacement && feeds(instr, user))
          parents_.try_emplace(instr.id(), Parent(parent->second));
      }
    }
  }

  const Listing &before_;
  const Listing &after_;
  const Diff &diff_;
  std::vector<Row> added_;
  std::unordered_map<std::uint32_t, std::vector<const Instr *>> erasedDefs_;
  std::unordered_map<InstrId, Parent> parents_;
};

} // namespace

Lineage::Lineage(const PassRun &pass, const Listing &before, const Listing &after,
                 const Diff &diff) {
  Tracer tracer(before, after, diff);
  parents_ = tracer.run(pass);
  for (const Row row : tracer.added())
    if (const auto parent = parentOf(after.instr(row)->id()))
      children_[parent->instr].push_back(after.instr(row)->id());
}

std::optional<Parent> Lineage::parentOf(InstrId id) const {
  const auto found = parents_.find(id);
  return found == parents_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<InstrId> Lineage::childrenOf(InstrId id) const {
  const auto found = children_.find(id);
  return found == children_.end() ? std::vector<InstrId>() : found->second;
}

} // namespace mirscope
