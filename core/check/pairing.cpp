#include "check/pairing.h"

#include <numeric>
#include <unordered_set>

namespace mirscope::check {
namespace {

constexpr Role rewrittenRole{mark::rewritten, mark::provenance};
constexpr Role passingRole{0, mark::provenance};

/// The main operation before `last` of the same instruction, where that has two.
std::optional<OpIndex> earlierMain(const Program &program, OpIndex last) {
  for (std::size_t i = indexOf(last); i > 0 && program.ops[i - 1].row == program.op(last).row; --i)
    if (program.ops[i - 1].isMain)
      return idAt<OpIndex>(i - 1);
  return std::nullopt;
}

/// Calls `visit(before, after)` for the main operations of each instruction that both sides have.
template <class Visit> void eachCommon(const Program &before, const Program &after, Visit visit) {
  const Listing &earlier = *before.listing;
  Row guess{};
  for (std::size_t row = 0; row < after.mainOps.size(); ++row) {
    const Instr *instr = after.listing->instr(idAt<Row>(row));
    const bool isNext = guess < earlier.end() && earlier.instr(guess) == instr;
    const auto found =
        isNext || instr == nullptr ? std::optional(guess) : earlier.rowOf(instr->id());
    if (instr != nullptr && found)
      for (auto first = before.mainOps[indexOf(*found)], second = after.mainOps[row];
           first && second;
           first = earlierMain(before, *first), second = earlierMain(after, *second))
        visit(*first, *second);
    guess = found ? rowAfter(*found) : guess;
  }
}

/// The addresses among its operands that are not yet numbers.
std::size_t countSymbols(const Program &program, const Op &op) {
  return std::ranges::count_if(program.reads(op), [&](const Access &read) {
    const Cell &cell = program.cell(read.cell);
    return cell.isConstant && cell.initial.has(mark::rewritten | mark::frame);
  });
}

/// Equal for operations whose results agree wherever they should. Comparisons do, whatever they
/// ask.
std::uint32_t familyOf(const Op &op) {
  return op.action == Action::Compare ? mix(op.reads, op.isVector ? 1 : 0) : op.signature;
}

bool isWidened(const Instr &before, const Instr &after) {
  const auto isPart = [](const Operand &it) {
    return it.isImplicit && it.isUse() && it.reg().isVirtual() && !it.reg().isWhole();
  };
  const auto isKilledTuple = [](const Operand &it) {
    return it.isImplicit && it.isKill && it.reg().isPhysical() && it.reg().dwords() > 1;
  };
  return std::ranges::any_of(before.operands(), isPart) &&
         std::ranges::any_of(after.operands(), isKilledTuple);
}

Reg resultOf(const Program &program, const Op &op) {
  return op.writes == 0 ? Reg{} : program.cell(program.writes(op).front().cell).reg;
}

} // namespace

Renaming::Renaming(const Program &before, const Program &after) {
  eachCommon(before, after, [&](OpIndex earlier, OpIndex later) {
    const auto from = before.writes(before.op(earlier));
    const auto to = after.writes(after.op(later));
    for (std::size_t i = 0; from.size() == to.size() && i < to.size(); ++i) {
      const Reg oldName = before.cell(from[i].cell).reg;
      const Reg newName = after.cell(to[i].cell).reg;
      if (!oldName.isVirtual())
        continue;
      std::vector<Reg> &names = earlierNames_[newName];
      if (names.empty() || names.back() != oldName)
        names.push_back(oldName);
      renamesVirtual_ |= newName.isVirtual() && oldName.number != newName.number;
    }
  });
}

bool Renaming::isSame(Reg before, Reg after) const {
  const auto names = before.isVirtual() ? earlierNames_.find(after) : earlierNames_.end();
  if (names == earlierNames_.end())
    return before.overlaps(after) && before.firstDword() == after.firstDword() &&
           !(after.isVirtual() && renamesVirtual_);
  return std::ranges::find(names->second, before) != names->second.end();
}

Pairing::Pairing(ProgramRef before, ProgramRef after, Tolerance tolerance, UndefFlags undefFlags)
    : before_(std::move(before)), after_(std::move(after)), tolerance_(tolerance),
      undefFlags_(undefFlags), links_(after_->ops.size()), successors_(before_->ops.size()) {
  eachCommon(*before_, *after_, [this](OpIndex earlier, OpIndex later) { pair(earlier, later); });
  if (isTolerant()) {
    pairByResult();
    assignRolesBefore(assignRolesAfter());
  }
}

const Renaming &Pairing::renaming() const {
  if (!renaming_)
    renaming_.emplace(*before_, *after_);
  return *renaming_;
}

void Pairing::pair(OpIndex before, OpIndex after) {
  const Op &earlier = before_->op(before);
  const Op &later = after_->op(after);
  const Instr &oldInstr = before_->instr(earlier);
  const Instr &newInstr = after_->instr(later);
  Link link{before};
  if (earlier.reads < later.reads && earlier.effect != Effect::None &&
      earlier.identity == later.identity && isWidened(oldInstr, newInstr)) {
    link.isWidened = true;
  } else if (earlier.action != later.action || earlier.signature != later.signature ||
             earlier.reads != later.reads ||
             (isTolerant() && earlier.isComputed() &&
              countSymbols(*before_, earlier) != countSymbols(*after_, later))) {
    if (isTolerant() && (earlier.isComputed() || later.isComputed()))
      link = rewrite(before, after);
    else
      link.kind = Link::Kind::Altered;
  }
  links_[indexOf(after)] = std::move(link);
  successors_[indexOf(before)] = after;
}

Link Pairing::rewrite(OpIndex before, OpIndex after) const {
  const auto match = [&](std::span<const Access> earlier, std::span<const Access> later) {
    std::vector<std::optional<std::uint16_t>> matches(later.size());
    for (std::size_t i = 0; i < later.size(); ++i)
      for (std::size_t j = 0; j < earlier.size() && !matches[i]; ++j)
        if (earlier[j].part == later[i].part && earlier[j].isLaneBit == later[i].isLaneBit &&
            earlier[j].isUndef == later[i].isUndef &&
            renaming().isSame(before_->cell(earlier[j].cell).reg, after_->cell(later[i].cell).reg))
          matches[i] = j;
    return matches;
  };
  const Op &earlier = before_->op(before);
  const Op &later = after_->op(after);
  return {.before = before,
          .kind = Link::Kind::Rewritten,
          .reads = match(before_->reads(earlier), after_->reads(later)),
          .writes = match(before_->writes(earlier), after_->writes(later))};
}

void Pairing::pairByResult() {
  // Empty where several removed operations define the register.
  std::unordered_map<Reg, std::optional<OpIndex>> removed;
  for (std::size_t i = 0; i < before_->ops.size(); ++i) {
    const Op &op = before_->ops[i];
    if (op.isMain && op.isComputed() && !successors_[i] && resultOf(*before_, op).isVirtual())
      if (const auto [entry, isNew] = removed.try_emplace(resultOf(*before_, op), idAt<OpIndex>(i));
          !isNew)
        entry->second.reset();
  }
  if (removed.empty() || !before_->listing->snapshot().state.properties.contains("IsSSA"))
    return;
  for (std::size_t i = 0; i < after_->ops.size(); ++i) {
    const Op &op = after_->ops[i];
    if (!op.isMain || !op.isComputed() || links_[i])
      continue;
    const auto entry = removed.find(resultOf(*after_, op));
    if (entry != removed.end() && entry->second &&
        before_->op(*entry->second).signature == op.signature)
      pair(*std::exchange(entry->second, std::nullopt), idAt<OpIndex>(i));
  }
}

bool Pairing::changesComputation() const {
  for (std::size_t i = 0; i < after_->ops.size(); ++i)
    if (after_->ops[i].isComputed() && after_->ops[i].isMain && !links_[i])
      return true;
  for (std::size_t i = 0; i < before_->ops.size(); ++i)
    if (const Op &op = before_->ops[i];
        op.isMain && op.action != Action::Move &&
        (!successors_[i] || link(*successors_[i])->kind != Link::Kind::Kept))
      return true;
  return false;
}

std::optional<Link::Kind> Pairing::kindOf(std::optional<OpIndex> after) const {
  const Link *found = after ? link(*after) : nullptr;
  return found != nullptr ? std::optional(found->kind) : std::nullopt;
}

std::unordered_set<Reg> Pairing::assignRolesAfter() {
  std::unordered_set<std::uint32_t> removedSignatures;
  for (std::size_t i = 0; i < before_->ops.size(); ++i)
    if (before_->ops[i].isComputed() && !successors_[i])
      removedSignatures.insert(familyOf(before_->ops[i]));

  std::unordered_set<Reg> newResults;
  rolesAfter_.resize(after_->ops.size());
  for (std::size_t i = 0; i < after_->ops.size(); ++i) {
    const Op &op = after_->ops[i];
    const auto kind = kindOf(idAt<OpIndex>(i));
    if (kind == Link::Kind::Kept || !op.isMain ||
        (!op.isComputed() && kind != Link::Kind::Rewritten))
      continue;
    // A new spelling of a removed operation must give the same result from the same inputs.
    const bool isFamiliar =
        kind ? kind == Link::Kind::Altered : removedSignatures.contains(familyOf(op));
    rolesAfter_[i] = isFamiliar ? passingRole : rewrittenRole;
    for (const Access &write : after_->writes(op))
      newResults.insert(after_->cell(write.cell).reg);
  }

  return newResults;
}

void Pairing::assignRolesBefore(const std::unordered_set<Reg> &newResults) {
  rolesBefore_.resize(before_->ops.size());
  for (std::size_t i = 0; i < before_->ops.size(); ++i) {
    const Op &op = before_->ops[i];
    if (!op.isMain ||
        kindOf(successors_[i]).value_or(Link::Kind::Rewritten) != Link::Kind::Rewritten)
      continue;
    const auto isReplaced = [&](const Access &write) {
      return newResults.contains(before_->cell(write.cell).reg);
    };
    if (op.action != Action::Move || std::ranges::any_of(before_->writes(op), isReplaced))
      rolesBefore_[i] = rewrittenRole;
  }
}

} // namespace mirscope::check
