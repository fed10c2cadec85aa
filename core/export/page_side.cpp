#include "export/page_side.h"

#include "analysis/liveness/halves_name.h"

#include <numeric>
#include <utility>

namespace mirscope::exports {
namespace {

/// In half rows: 2n is the top of row n, and 2n + 1 its middle.
Json spansOf(const Segments &segments, Row end) {
  const auto halfOf = [](Point point) {
    return (2 * static_cast<int>(rowAt(point))) + (slotAt(point) == Slot::Start ? 0 : 1);
  };
  Numbers ends;
  for (const auto [from, to] : segments)
    if (rowAt(from) < end && from < to)
      ends.insert(ends.end(), {halfOf(from), halfOf(to)});
  return differences(ends);
}

Json rowsJson(const std::vector<Row> &rows) {
  Numbers numbers;
  numbers.reserve(rows.size());
  for (const Row row : rows)
    numbers.push_back(static_cast<int>(row));
  return differences(numbers);
}

class StateWriter {
public:
  StateWriter(const Sides &sides, Side side, PageTables &tables)
      : sides_(sides), side_(side), view_(*sides.view(side)), tables_(tables) {}

  Json json() const {
    const Listing &listing = view_.after();
    std::string kinds;
    Numbers ids;
    for (Row row{}; row != listing.end(); ++row) {
      const Instr *instr = listing.instr(row);
      kinds += instr == nullptr ? 'l' : (instr->insideBundle() ? 'b' : 'i');
      if (instr != nullptr)
        ids.push_back(static_cast<int>(instr->id()));
    }
    return {{"kinds", kinds},
            {"ids", differences(ids)},
            {"analyses",
             {{"halfDone", view_.halfDone()},
              {"exec", exec()},
              {"intervals", intervals()},
              {"pressure", pressure()},
              {"chains", chains()},
              {"waits", waits()}}}};
  }

private:
  Json exec() const {
    const ExecRegions &exec = view_.exec();
    Json regions = Json::array();
    for (const ExecRegion &region : exec.regions)
      regions.push_back({{"kind", regionKindName(region.kind)},
                         {"mask", region.mask},
                         {"parent", orNull(region.parent)}});
    Json remarks = Json::array();
    for (const auto &[row, remark] : exec.remarks)
      remarks.push_back({row, remark});
    Numbers rows;
    for (const RegionIndex region : exec.rows)
      rows.push_back(static_cast<int>(region));
    return {{"regions", regions}, {"rows", differences(rows)}, {"remarks", remarks}};
  }

  /// One list for each field, so that like numbers stand together.
  Json intervals() const {
    const std::vector<Interval> &all = view_.liveness().intervals;
    Numbers registers;
    Numbers assigned;
    Numbers places(3 * all.size(), -1);
    std::string sources;
    Json segments = Json::array();
    Json defs = Json::array();
    Json uses = Json::array();
    Json parts = Json::array();
    for (const Interval &interval : all) {
      registers.push_back(tables_.reg(interval.reg, interval.bank()));
      assigned.push_back(
          interval.assigned ? tables_.reg(*interval.assigned, bankOf(*interval.assigned)) : -1);
      sources += provenanceName(interval.provenance).front();
      segments.push_back(spansOf(interval.segments, view_.after().end()));
      defs.push_back(rowsJson(interval.defs));
      uses.push_back(rowsJson(interval.uses));
      Json &own = parts.emplace_back(Json::array());
      for (const SubRange &range : interval.subRanges)
        own.push_back(
            Json::array({halvesName(range.halves), spansOf(range.segments, view_.after().end())}));
    }
    for (const IntervalLane &lane : sides_.lanes().lanes())
      if (const std::optional<MapPlace> &place = lane.places.at(indexOf(side_));
          place && lane.on(side_) != nullptr)
        std::ranges::copy(
            std::array<int, 3>{place->file, static_cast<int>(place->firstDword), place->dwords},
            places.begin() + (3 * (lane.on(side_) - all.data())));
    return {{"registers", differences(registers)},
            {"assigned", assigned},
            {"places", places},
            {"sources", sources},
            {"segments", std::move(segments)},
            {"defs", std::move(defs)},
            {"uses", std::move(uses)},
            {"parts", std::move(parts)}};
  }

  Json pressure() const {
    const Pressure &pressure = view_.pressure();
    const Limits limits = limitsOf(view_.function().subtarget);
    Json banks = Json::array();
    for (const Bank bank : {Bank::Vgpr, Bank::Agpr, Bank::Av, Bank::Sgpr}) {
      Numbers rows;
      for (const PerBank<unsigned> &row : pressure.rows)
        rows.push_back(static_cast<int>(row[bank]));
      if (pressure.peak[bank] > 0)
        banks.push_back({{"bank", bankStyle(bank)},
                         {"name", bankName(bank)},
                         {"peak", pressure.load[bank]},
                         {"limit", orNull(limits[bank])},
                         {"rows", differences(rows)}});
    }
    return {{"banks", std::move(banks)},
            {"virtualOnly", pressure.scope == PressureScope::VirtualOnly},
            {"splitUnknown", pressure.splitUnknown},
            {"uncounted", pressure.uncounted}};
  }

  Json chains() const {
    Json out = Json::array();
    for (const CopyChain &chain : view_.copies().chains) {
      Json &nodes = out.emplace_back(Json::array());
      int last = 0;
      for (const ChainNode &node : chain.nodes) {
        const auto row = static_cast<int>(node.row);
        nodes.push_back({row - std::exchange(last, row), node.role,
                         tables_.reg(node.place.reg, node.bank),
                         node.place.lane ? *node.place.lane : -1, node.sources,
                         node.roundTrip ? 2 : static_cast<int>(node.crossesBanks)});
      }
    }
    return out;
  }

  Json waits() const {
    const Waits &waits = view_.waits();
    const auto numberOf = [](std::optional<Row> row) { return row ? static_cast<int>(*row) : -1; };
    Json counters = Json::array();
    for (const isa::Counter counter : waits.counters) {
      Numbers rows;
      for (const auto &counts : waits.inFlight)
        rows.push_back(counts[indexOf(counter)]);
      counters.push_back(
          {{"name", isa::counterName(counter, *waits.chip)}, {"rows", differences(rows)}});
    }
    Json list = Json::array();
    for (const Wait &wait : waits.list) {
      Json arcs = Json::array();
      for (const Awaited &awaited : wait.awaited)
        if (awaited.row != Row{})
          arcs.push_back(
              {awaited.row, numberOf(awaited.use),
               std::ranges::find(waits.counters, awaited.counter) - waits.counters.begin(),
               awaited.row == wait.producer});
      list.push_back({{"row", wait.row},
                      {"label", wait.label},
                      {"story", wait.story()},
                      {"isStrong", !wait.enough.empty()},
                      {"arcs", std::move(arcs)}});
    }
    return {{"counters", std::move(counters)}, {"list", std::move(list)}};
  }

  const Sides &sides_;
  Side side_;
  const PassView &view_;
  PageTables &tables_;
};

} // namespace

Json differences(Numbers values) {
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  return values;
}

Json stateJson(const Sides &sides, Side side, PageTables &tables) {
  return StateWriter(sides, side, tables).json();
}

} // namespace mirscope::exports
