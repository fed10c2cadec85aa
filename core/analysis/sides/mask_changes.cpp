#include "analysis/sides/mask_changes.h"

#include "isa/opcode.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope {
namespace {

bool dependsOnExec(const Listing &listing, Row row) {
  const Instr *instr = listing.instr(row);
  if (instr == nullptr || listing.has(row, Trait::Terminator))
    return false;
  using enum isa::Form;
  constexpr std::array indifferent{Phi, ImplicitDef, EndControlFlow, ReadLane, WriteLane};
  return std::ranges::count(indifferent, isa::describe(*instr).form) == 0 &&
         std::ranges::any_of(instr->operands(), [&](const Operand &operand) {
           const Bank bank = operand.isReg() ? listing.regInfo(operand.reg()).bank : Bank::Unknown;
           return bank == Bank::Vgpr || bank == Bank::Agpr || bank == Bank::Av;
         });
}

/// What a pass that lowers control flow keeps of a region's kind.
RegionKind familyOf(RegionKind kind) {
  if (kind == RegionKind::Masked || kind == RegionKind::Else)
    return RegionKind::If;
  return kind == RegionKind::Waterfall ? RegionKind::Loop : kind;
}

class RegionMatcher {
public:
  RegionMatcher(const ExecRegions &was, const ExecRegions &is, const Diff &diff)
      : was_(was), is_(is), diff_(diff) {
    std::map<std::pair<RegionIndex, RegionIndex>, std::size_t> shared;
    auto last = shared.end();
    for (Row row{}; indexOf(row) < is.rows.size(); ++row)
      if (const std::optional<Row> twin = diff.twinOf(Side::After, row)) {
        const std::pair regions(was.rows[indexOf(*twin)], is.rows[indexOf(row)]);
        if (last == shared.end() || last->first != regions)
          last = shared.try_emplace(regions).first;
        ++last->second;
      }
    std::array<std::vector<std::size_t>, 2> most{std::vector<std::size_t>(was.regions.size()),
                                                 std::vector<std::size_t>(is.regions.size())};
    for (const auto &[regions, rows] : shared) {
      most[0][indexOf(regions.first)] = std::max(most[0][indexOf(regions.first)], rows);
      most[1][indexOf(regions.second)] = std::max(most[1][indexOf(regions.second)], rows);
    }
    for (const auto &[regions, rows] : shared)
      if (!areAlike(regions.first, regions.second,
                    rows == most[0][indexOf(regions.first)] ||
                        rows == most[1][indexOf(regions.second)]))
        different_.insert(regions);
  }

  bool differ(Row before, Row after) const {
    return different_.contains({was_.rows[indexOf(before)], is_.rows[indexOf(after)]});
  }
  /// Whether the row, and all the writes to EXEC that bound its regions, are as they were. Then
  /// only what is known of the masks can differ.
  bool standsStill(Row before, Row after) const {
    return isStill(Side::After, after) && isBoundedAsBefore(Side::Before, was_, before) &&
           isBoundedAsBefore(Side::After, is_, after);
  }
  bool allAlike() const { return different_.empty(); }

private:
  bool isStill(Side side, Row row) const { return diff_.line(diff_.lineOf(side, row)).isQuiet(); }

  bool isBoundedAsBefore(Side side, const ExecRegions &exec, Row row) const {
    return std::ranges::all_of(exec.bandsAt(row), [&](RegionIndex index) {
      const ExecRegion &region = exec.region(index);
      return (!region.opened || isStill(side, *region.opened)) &&
             std::ranges::all_of(region.restores,
                                 [&](Row restore) { return isStill(side, restore); });
    });
  }

  bool areAlike(RegionIndex earlier, RegionIndex later, bool shareMost) const {
    const ExecRegion &a = was_.region(earlier);
    const ExecRegion &b = is_.region(later);
    if (containsAny(a.mask, {"unknown", "|"}) || containsAny(b.mask, {"unknown", "|"}))
      return true;
    const auto namesNoRegister = [](const std::string &mask) {
      return mask.find_first_of("%$[&") == std::string::npos;
    };
    if (namesNoRegister(a.mask) || namesNoRegister(b.mask))
      return a.mask == b.mask || (shareMost && a.kind == b.kind);
    const bool sameShape = familyOf(a.kind) == familyOf(b.kind) && a.depth == b.depth;
    return shareMost && (sameShape || a.kind == RegionKind::Join || b.kind == RegionKind::Join ||
                         a.mask == b.mask);
  }

  const ExecRegions &was_;
  const ExecRegions &is_;
  const Diff &diff_;
  std::set<std::pair<RegionIndex, RegionIndex>> different_;
};

} // namespace

std::vector<Row> findMaskChanges(const PassView &before, const PassView &after, const Diff &diff) {
  const Listing &listing = after.after();
  std::vector<Row> rows;
  if (before.after().size() == 0)
    return rows;
  const RegionMatcher matcher(before.exec(), after.exec(), diff);
  for (Row row{}; row != listing.end() && !matcher.allAlike(); ++row)
    if (const std::optional<Row> twin = diff.twinOf(Side::After, row);
        twin && matcher.differ(*twin, row) && dependsOnExec(listing, row) &&
        !matcher.standsStill(*twin, row))
      rows.push_back(row);
  return rows;
}

} // namespace mirscope
