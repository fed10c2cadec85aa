#include "analysis/decisions/picks.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

struct ReasonRow {
  Pick::Reason reason;
  std::string_view name;
  std::string_view text;
};

const ReasonRow &rowOf(Pick::Reason reason) {
  using enum Pick::Reason;
  static constexpr auto rows =
      std::to_array<ReasonRow>({{OnlyReady, "ONLY1", "only one ready"},
                                {PhysReg, "PHYS-REG", "near its physical register"},
                                {RegExcess, "REG-EXCESS", "less pressure over the limit"},
                                {RegCritical, "REG-CRIT", "less pressure, for occupancy"},
                                {Stall, "STALL", "fewer stalls"},
                                {Cluster, "CLUSTER", "next in its cluster"},
                                {Weak, "WEAK", "fewer wishes left open"},
                                {RegMax, "REG-MAX", "lower peak pressure"},
                                {ResourceReduce, "RES-REDUCE", "spares a busy unit"},
                                {ResourceDemand, "RES-DEMAND", "uses a unit in demand"},
                                {HeightReduce, "BOT-HEIGHT", "ready sooner"},
                                {BottomPathReduce, "BOT-PATH", "on the longer path"},
                                {DepthReduce, "TOP-DEPTH", "ready sooner"},
                                {TopPathReduce, "TOP-PATH", "on the longer path"},
                                {NodeOrder, "ORDER", "keeps the order"},
                                {FirstValid, "FIRST", "first, and never beaten"},
                                {Unknown, "", "no reason kept"}});
  return *std::ranges::find(rows.begin(), rows.end() - 1, reason, &ReasonRow::reason);
}

} // namespace

std::string_view pickReasonText(Pick::Reason reason) { return rowOf(reason).text; }

std::string_view pickReasonName(Pick::Reason reason) { return rowOf(reason).name; }

std::string_view dependenceName(Dependence::Kind kind) {
  using enum Dependence::Kind;
  constexpr auto names =
      std::to_array<std::pair<Dependence::Kind, std::string_view>>({{Data, "data"},
                                                                    {Output, "output"},
                                                                    {Anti, "anti"},
                                                                    {Memory, "memory"},
                                                                    {Barrier, "barrier"},
                                                                    {Artificial, "artificial"},
                                                                    {Cluster, "cluster"},
                                                                    {Weak, "weak"}});
  const auto *found = std::ranges::find(names, kind, &decltype(names)::value_type::first);
  return found != names.end() ? found->second : "unknown";
}

std::string PlacedPick::describe() const {
  const std::string_view name = pickReasonName(reason);
  return fmt::format("Pick {} of {}, from the {}: {}{}{}", order, of, isFromTop ? "top" : "bottom",
                     pickReasonText(reason), name.empty() ? "" : fmt::format(" ({})", name),
                     isKept ? "" : ". That order was not kept");
}

Picks::Picks(PassRef pass, const Listing &listing, std::size_t steps) : pass_(std::move(pass)) {
  if (!pass_->details->schedule || pass_->details->schedule->empty())
    return;
  byRow_.resize(listing.size());
  const std::span done =
      std::span(*pass_->details->schedule).first(std::min(steps, pass_->details->schedule->size()));
  for (std::size_t i = 0; i < done.size(); ++i) {
    const bool isKept = i + 1 == done.size() || done[i + 1].kind != SchedulerDecision::Kind::Revert;
    const std::vector<Pick> picks = parsePicks(done[i].picks);
    unsigned order = 0;
    for (const Pick &pick : picks) {
      ++order;
      const std::optional<Row> row = listing.rowOf(pick.instr);
      if (row && (isKept || at(*row) == nullptr || !at(*row)->isKept))
        byRow_[indexOf(*row)] = {pick, order, static_cast<unsigned>(picks.size()),
                                 idAt<StepCount>(i + 1), isKept};
    }
  }
}

const PlacedPick *Picks::at(Row row) const {
  return empty() || byRow_[indexOf(row)].order == 0 ? nullptr : &byRow_[indexOf(row)];
}

std::vector<Dependence> Picks::dependencesOf(const PlacedPick &pick) const {
  const std::scoped_lock lock(last_->mutex);
  if (std::exchange(last_->pick, &pick) != &pick) {
    last_->dependences =
        parseDependences(pass_->details->schedule->at(indexOf(pick.step) - 1).needs);
    std::erase_if(last_->dependences, [&](const Dependence &it) {
      return it.instr != pick.instr && it.on != pick.instr;
    });
  }
  return last_->dependences;
}

} // namespace mirscope
