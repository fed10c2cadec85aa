#include "analysis/exec/exec.h"

#include "analysis/exec/exec_idioms.h"
#include "analysis/exec/mask_flow.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope {
namespace {

constexpr std::string_view unknownMask = "unknown";

std::string negated(const std::string &term) {
  return term.starts_with('~') ? term.substr(1) : "~" + term;
}

/// Turns the values of EXEC into a tree: a mask equal to that of an enclosing region restores it,
/// and any other opens a region inside the nearest one that holds all its lanes.
class RegionBuilder {
public:
  RegionBuilder(const Listing &listing, MaskFlow flow)
      : listing_(listing), flow_(std::move(flow)), atEnds_(listing.blocks().size()) {}

  ExecRegions run() {
    result_.regions.push_back({.mask = "entry"});
    facts_.push_back({flow_.entry});
    result_.rows.resize(listing_.size());
    for (const BlockIndex block : listing_.reversePostOrder())
      addBlock(block);
    for (const ListedBlock &block : listing_.blocks())
      if (!block.reachable)
        fill(block.label, block.end,
             open({}, RegionKind::Unknown, Mask::NoLanes, "unreachable", block.label));
    for (std::size_t i = 0; i < facts_.size(); ++i)
      if (ExecRegion &region = result_.regions[i];
          region.kind == RegionKind::If && region.restores.empty() && !facts_[i].guardsBranch)
        region.kind = RegionKind::Masked;
    return std::move(result_);
  }

private:
  struct Facts {
    Mask mask;
    /// What it adds to its parent's formula.
    std::string term;
    bool guardsBranch = false;
    std::optional<RegionIndex> lastChild;
    /// For a join: `entry & %2 from bb.1`.
    std::vector<std::string> choices;
  };

  ExecRegion &region(RegionIndex index) { return result_.regions[indexOf(index)]; }
  Facts &facts(RegionIndex index) { return facts_[indexOf(index)]; }
  const MaskComputation &computation(ComputationIndex index) const {
    return flow_.computations[indexOf(index)];
  }
  void fill(Row from, Row to, RegionIndex index) {
    for (Row row = from; row < to; ++row)
      result_.rows[indexOf(row)] = index;
  }

  RegionIndex open(RegionIndex parent, RegionKind kind, Mask mask, std::string text, Row row) {
    const auto index = idAt<RegionIndex>(facts_.size());
    result_.regions.push_back({kind, parent, region(parent).depth + 1, std::move(text), row});
    facts_.push_back({mask});
    facts(parent).lastChild = index;
    if (kind == RegionKind::Kill)
      lastKill_ = index;
    return index;
  }

  RegionIndex narrow(RegionIndex parent, RegionKind kind, Mask mask, const std::string &term,
                     Row row) {
    while (kind == RegionKind::Kill && region(parent).kind == RegionKind::Kill)
      parent = *region(parent).parent;
    const RegionIndex index = open(parent, kind, mask, region(parent).mask + " & " + term, row);
    facts(index).term = term;
    return index;
  }

  template <class Test> std::optional<RegionIndex> enclosing(RegionIndex from, Test test) {
    for (std::optional<RegionIndex> index = from; index; index = region(*index).parent)
      if (test(*index))
        return index;
    return std::nullopt;
  }

  std::optional<RegionIndex> withMask(RegionIndex from, Mask mask) {
    return enclosing(from, [&](RegionIndex index) { return facts(index).mask == mask; });
  }

  std::optional<RegionIndex> holding(RegionIndex from, Mask mask) {
    return enclosing(from, [&](RegionIndex index) {
      return region(index).kind != RegionKind::WholeWave &&
             flow_.algebra.isSubset(mask, facts(index).mask);
    });
  }

  bool followsKill(RegionIndex parent) {
    return lastKill_ > parent || region(parent).kind == RegionKind::Kill;
  }

  /// For a mask that no instruction's operands explain.
  RegionIndex openUnexplained(RegionIndex from, Mask mask, Row row) {
    const auto parent = holding(from, mask);
    if (!parent)
      return open(from, RegionKind::Unknown, mask, std::string(unknownMask), row);
    return followsKill(*parent)
               ? narrow(*parent, RegionKind::Kill, mask, "~killed", row)
               : narrow(*parent, RegionKind::Unknown, mask, std::string(unknownMask), row);
  }

  RegionIndex regionOnArrival(BlockIndex index) {
    const ListedBlock &block = listing_.block(index);
    const Mask mask = flow_.blocks[indexOf(index)].onArrival;
    RegionIndex last{};
    for (const BlockIndex from : block.predecessors)
      if (const auto atEnd = atEnds_[indexOf(from)]) {
        if (facts(*atEnd).mask == mask)
          return *atEnd;
        last = *atEnd;
      }
    if (mask == flow_.entry)
      return RegionIndex{};
    const std::optional<RegionIndex> parent = holding(last, mask);
    if (!parent || !followsKill(*parent))
      if (const auto join = openJoin(block, parent.value_or(RegionIndex{}), mask))
        return *join;
    return openUnexplained(last, mask, block.label);
  }

  /// Empty where some path brings a mask that is not known.
  std::optional<RegionIndex> openJoin(const ListedBlock &block, RegionIndex parent, Mask mask) {
    constexpr std::size_t longestFormula = 200;
    std::vector<std::string> choices;
    for (const BlockIndex from : block.predecessors) {
      const std::optional<RegionIndex> atEnd = atEnds_[indexOf(from)];
      if (!atEnd)
        continue;
      if (contains(region(*atEnd).mask, unknownMask))
        return std::nullopt;
      const std::vector own{
          fmt::format("{} from {}", region(*atEnd).mask, listing_.block(from).name())};
      for (const std::string &choice : facts(*atEnd).choices.empty() ? own : facts(*atEnd).choices)
        if (std::ranges::count(choices, choice) == 0)
          choices.push_back(choice);
    }
    std::string text = fmt::format("({})", fmt::join(choices, ", or "));
    if (text.size() > longestFormula) {
      text = fmt::format("joined({})", block.name());
      choices.clear();
    }
    const RegionIndex index = open(parent, RegionKind::Join, mask, std::move(text), block.label);
    facts(index).choices = std::move(choices);
    return index;
  }

  void addBlock(BlockIndex index) {
    const ListedBlock &block = listing_.block(index);
    const BlockMasks &masks = flow_.blocks[indexOf(index)];
    RegionIndex current = regionOnArrival(index);
    if (masks.atTop != masks.onArrival)
      current =
          flow_.algebra.isSubset(masks.atTop, masks.onArrival)
              ? narrow(current,
                       isWaterfall(listing_, index) ? RegionKind::Waterfall : RegionKind::Loop,
                       masks.atTop, fmt::format("looping({})", block.name()), block.label)
              : openUnexplained(current, masks.atTop, block.label);
    Row from = block.label;
    for (const ExecWrite &write : masks.writes) {
      fill(from, write.effective, current);
      from = write.effective;
      current = follow(current, write);
    }
    fill(from, block.end, current);
    atEnds_[indexOf(index)] = current;
  }

  RegionIndex follow(RegionIndex current, const ExecWrite &write) {
    const MaskComputation *how = write.computation ? &computation(*write.computation) : nullptr;
    const auto same = withMask(current, write.mask);
    if (same && how != nullptr && region(current).kind == RegionKind::WholeQuad &&
        how->op.logic == Logic::And)
      return open(current, RegionKind::Exact, write.mask, region(*same).mask, write.row);
    if (same) {
      restore(current, *same, write);
      return *same;
    }
    if (how == nullptr)
      return openUnexplained(current, write.mask, write.row);
    if (const auto special = openSpecial(current, *how))
      return *special;
    if (const auto narrowed = openNarrowed(current, write))
      return *narrowed;
    if (const auto parent = holding(current, write.mask))
      restore(current, *parent, write);
    else if (const auto widened = openWidened(current, *how))
      return *widened;
    return openUnexplained(current, write.mask, write.row);
  }

  std::optional<RegionIndex> openWidened(RegionIndex current, const MaskComputation &how) {
    const Mask own = facts(current).mask;
    const MaskReading &added = how.inputs[how.inputs[0].mask == own ? 1 : 0];
    if (added.operand.reg.file == RegFile::None || contains(region(current).mask, unknownMask) ||
        how.op.logic != Logic::Or || flow_.algebra.apply(Logic::Or, own, added.mask) != how.result)
      return std::nullopt;
    return open(current, RegionKind::Widened, how.result,
                fmt::format("({} | {})", region(current).mask, nameOf(added, how.row)), how.row);
  }

  std::string formulaOf(RegionIndex from, Mask mask) {
    const auto known = withMask(from, mask);
    if (known)
      return region(*known).mask;
    return lastKill_ && flow_.algebra.isSubset(mask, flow_.entry) ? "live"
                                                                  : std::string(unknownMask);
  }

  /// The masks that are no part of the current one.
  std::optional<RegionIndex> openSpecial(RegionIndex current, const MaskComputation &how) {
    const auto with = [&](RegionKind kind, std::string text) {
      return open(current, how.op.kind.value_or(kind), how.result, std::move(text), how.row);
    };
    const MaskOperand &source = how.inputs[0].operand;
    if (how.result == Mask::AllLanes)
      return with(RegionKind::WholeWave, "all lanes");
    if (how.result == Mask::NoLanes && !how.op.kind && how.op.logic == Logic::A)
      return with(RegionKind::Set, "no lanes");
    if (how.op.logic == Logic::A && source.kind == MaskOperand::Kind::Constant)
      return with(RegionKind::Set,
                  fmt::format("{:#x}", static_cast<std::uint64_t>(source.constant)));
    if (how.op.kind == RegionKind::Set)
      return with(RegionKind::Set, "the first n lanes");
    if (const auto narrow = flow_.quadsOf.find(how.result); narrow != flow_.quadsOf.end())
      return with(RegionKind::WholeQuad,
                  fmt::format("wqm({})", formulaOf(current, narrow->second)));
    if (how.result == flow_.algebra.apply(Logic::NotA, facts(current).mask, Mask::NoLanes))
      return with(RegionKind::WholeWave, fmt::format("~({})", region(current).mask));
    return std::nullopt;
  }

  std::string nameOf(const MaskReading &input, Row row) const {
    if (input.operand.kind == MaskOperand::Kind::Constant)
      return fmt::format("{:#x}", static_cast<std::uint64_t>(input.operand.constant));
    if (input.mask == flow_.entry)
      return "entry";
    const Reg reg = input.operand.reg;
    if (reg.file == RegFile::None)
      return isa::describe(*listing_.instr(row)).form == isa::Form::Compare
                 ? "cmpx"
                 : std::string(unknownMask);
    return compactName(listing_.regInfo(reg.whole()).dwords() <= reg.dwords() ? reg.whole() : reg);
  }

  /// The input, or its complement, that narrows `outer` to `mask`. Looks through an operation that
  /// only combines something with `outer`, as the lowering of `SI_IF` does.
  std::optional<std::string> findTerm(const MaskComputation &how, Mask outer, Mask mask) {
    for (const MaskReading &input : how.inputs) {
      const bool direct = flow_.algebra.apply(Logic::And, outer, input.mask) == mask;
      if (input.mask == outer || (&input != how.inputs.data() && how.op.logic == Logic::A) ||
          (!direct && flow_.algebra.apply(Logic::AAndNotB, outer, input.mask) != mask))
        continue;
      if (input.origin) {
        const MaskComputation &earlier = computation(*input.origin);
        if (earlier.op.logic != Logic::A && earlier.op.a.kind != MaskOperand::Kind::Unknown &&
            std::ranges::count(earlier.inputs, outer, &MaskReading::mask) > 0)
          if (auto term = findTerm(earlier, outer, mask))
            return term;
      }
      return direct ? nameOf(input, how.row) : negated(nameOf(input, how.row));
    }
    return std::nullopt;
  }

  RegionKind kindOfNarrowing(RegionIndex parent, const MaskComputation &how,
                             const std::string &term) {
    const RegionKind outer = region(parent).kind;
    if (outer == RegionKind::Waterfall ||
        (outer == RegionKind::Loop && endsTrip(listing_, how.row)))
      return outer;
    const auto isQuads = [&](RegionIndex index) {
      return region(index).kind == RegionKind::WholeQuad;
    };
    return term == "entry" && enclosing(parent, isQuads) ? RegionKind::Exact : RegionKind::If;
  }

  std::optional<RegionIndex> openNarrowed(RegionIndex current, const ExecWrite &write) {
    const MaskComputation &how = computation(*write.computation);
    if (how.op.kind == RegionKind::Kill ||
        (isLoweredKill(listing_, how.row) &&
         flow_.algebra.isSubset(how.result, facts(current).mask)))
      return narrow(current, RegionKind::Kill, how.result, "~killed", how.row);
    const RegionIndex parent =
        region(current).kind == RegionKind::WholeWave && how.op.logic == Logic::And
            ? current
            : holding(current, how.result).value_or(current);
    const Mask outer = facts(parent).mask;
    const auto sibling =
        parent == current
            ? facts(parent).lastChild
            : enclosing(current, [&](auto index) { return region(index).parent == parent; });
    const bool isRest =
        sibling && !facts(*sibling).term.empty() &&
        (how.op.logic == Logic::Xor || parent != current) &&
        flow_.algebra.apply(Logic::AAndNotB, outer, facts(*sibling).mask) == how.result;
    std::optional<std::string> term;
    if (isRest)
      term = negated(facts(*sibling).term);
    else if (parent == current)
      term = findTerm(how, outer, how.result);
    if (!term)
      return std::nullopt;
    // `$vcc & ~$vcc` would read as no lanes, where the register only holds another value by now.
    if (enclosing(parent, [&](auto index) {
          return facts(index).term == *term || facts(index).term == negated(*term);
        }))
      *term += "@" + listing_.block(listing_.blockOf(how.row)).name();
    RegionKind kind = kindOfNarrowing(parent, how, *term);
    if (kind == RegionKind::If && (isRest || how.op.logic == Logic::Xor))
      kind = RegionKind::Else;
    restore(current, parent, write);
    const RegionIndex index =
        narrow(parent, how.op.kind.value_or(kind), how.result, *term, how.row);
    facts(index).guardsBranch = how.op.kind || branchesOnExec(listing_, how.row);
    return index;
  }

  /// Ends the regions from `current` out to, but not including, `target`.
  void restore(RegionIndex current, RegionIndex target, const ExecWrite &write) {
    RegionIndex outermost = current;
    for (RegionIndex index = current; index != target; index = *region(index).parent) {
      region(index).restores.push_back(write.row);
      outermost = index;
    }
    if (current == target || !write.computation)
      return;
    for (const MaskReading &input : computation(*write.computation).inputs) {
      if (input.operand.kind != MaskOperand::Kind::Register ||
          input.operand.reg.file == RegFile::Exec)
        continue;
      result_.remarks[write.row] = "restore from " + nameOf({input.operand}, write.row);
      if (input.origin)
        pairSave(outermost, computation(*input.origin), write.row);
    }
  }

  void pairSave(RegionIndex index, const MaskComputation &save, Row restoreRow) {
    const Reg reg = save.op.result.reg;
    region(index).save = save.row;
    region(index).savedIn =
        listing_.regInfo(reg.whole()).dwords() <= reg.dwords() ? reg.whole() : reg;
    std::string &remark = result_.remarks[save.row];
    if (save.row != restoreRow && !remark.ends_with(compactName(*region(index).savedIn)))
      remark +=
          fmt::format("{}save {}", remark.empty() ? "" : ", ", compactName(*region(index).savedIn));
  }

  const Listing &listing_;
  MaskFlow flow_;
  ExecRegions result_;
  std::vector<Facts> facts_;
  std::vector<std::optional<RegionIndex>> atEnds_;
  std::optional<RegionIndex> lastKill_;
};

} // namespace

std::string_view regionKindName(RegionKind kind) {
  constexpr auto names = std::to_array<std::string_view>(
      {"entry", "if", "else", "loop", "waterfall", "wwm", "wqm", "exact", "kill", "masked", "set",
       "join", "widened", "unknown"});
  return names.at(indexOf(kind));
}

std::vector<RegionIndex> ExecRegions::bandsAt(Row row) const {
  std::vector<RegionIndex> bands;
  for (std::optional<RegionIndex> index = rows[indexOf(row)]; index; index = region(*index).parent)
    bands.push_back(*index);
  std::ranges::reverse(bands);
  return bands;
}

ExecRegions findExecRegions(const Listing &listing) {
  if (listing.size() == 0)
    return {{{.mask = "entry"}}};
  try {
    return RegionBuilder(listing, runMaskProgram(listing, sliceMaskProgram(listing))).run();
  } catch (const MasksTooComplex &) {
    return {{{.mask = "entry"}, {RegionKind::Unknown, RegionIndex{}, 1, std::string(unknownMask)}},
            std::vector(listing.size(), RegionIndex{1})};
  }
}

} // namespace mirscope
