#include "export/page_side.h"

#include "analysis/liveness/halves_name.h"

#include <numeric>
#include <utility>

namespace mirscope::exports {
namespace {

/// In half rows: 2n is the top of row n, and 2n + 1 its middle.
Numbers spansOf(const Segments &segments, Row end) {
  const auto halfOf = [](Point point) {
    return (2 * static_cast<int>(rowAt(point))) + (slotAt(point) == Slot::Start ? 0 : 1);
  };
  Numbers ends;
  for (const auto [from, to] : segments)
    if (rowAt(from) < end && from < to)
      ends.insert(ends.end(), {halfOf(from), halfOf(to)});
  return differences(ends);
}

template <class Ids> Numbers differencesOf(const Ids &ids) {
  Numbers numbers(ids.size());
  std::ranges::transform(ids, numbers.begin(), [](auto id) { return static_cast<int>(id); });
  return differences(std::move(numbers));
}

class StateWriter {
public:
  StateWriter(JsonWriter &out, const Sides &sides, Side side, PageTables &tables)
      : out_(out), sides_(sides), side_(side), view_(*sides.view(side)), tables_(tables) {}

  void write() const {
    const Listing &listing = view_.after();
    std::string kinds;
    Numbers ids;
    for (Row row{}; row != listing.end(); ++row) {
      const Instr *instr = listing.instr(row);
      kinds += instr == nullptr ? 'l' : (instr->insideBundle() ? 'b' : 'i');
      if (instr != nullptr)
        ids.push_back(static_cast<int>(instr->id()));
    }
    out_.field("kinds", kinds).field("ids", differences(ids)).key("analyses").object([&] {
      out_.field("halfDone", view_.halfDone()).key("exec").object([&] { exec(); });
      out_.key("intervals").object([&] { intervals(); });
      out_.key("pressure").object([&] { pressure(); });
      out_.key("chains").listOf(view_.copies().chains, [&](const CopyChain &it) { chain(it); });
      out_.key("waits").object([&] { waits(); });
    });
  }

private:
  void exec() const {
    const ExecRegions &exec = view_.exec();
    out_.key("regions").objectsOf(exec.regions, [&](const ExecRegion &region) {
      out_.field("kind", regionKindName(region.kind))
          .field("mask", region.mask)
          .field("parent", region.parent);
    });
    out_.field("rows", differencesOf(exec.rows));
    out_.key("remarks").listOf(exec.remarks,
                               [&](const auto &it) { out_.row(it.first, it.second); });
  }

  /// One list for each field, so that like numbers stand together.
  void intervals() const {
    const std::vector<Interval> &all = view_.liveness().intervals;
    const Row end = view_.after().end();
    Numbers registers;
    Numbers assigned;
    Numbers places(3 * all.size(), -1);
    std::string sources;
    for (const Interval &interval : all) {
      registers.push_back(tables_.reg(interval.reg, interval.bank()));
      assigned.push_back(
          interval.assigned ? tables_.reg(*interval.assigned, bankOf(*interval.assigned)) : -1);
      sources += provenanceName(interval.provenance).front();
    }
    for (const IntervalLane &lane : sides_.lanes().lanes())
      if (const std::optional<MapPlace> &place = lane.places.at(indexOf(side_));
          place && lane.on(side_) != nullptr)
        std::ranges::copy(
            std::array<int, 3>{place->file, static_cast<int>(place->firstDword), place->dwords},
            places.begin() + (3 * (lane.on(side_) - all.data())));
    out_.field("registers", differences(registers))
        .field("assigned", assigned)
        .field("places", places)
        .field("sources", sources);
    out_.key("segments").listOf(all, [&](const Interval &it) {
      out_.value(spansOf(it.segments, end));
    });
    out_.key("defs").listOf(all, [&](const Interval &it) { out_.value(differencesOf(it.defs)); });
    out_.key("uses").listOf(all, [&](const Interval &it) { out_.value(differencesOf(it.uses)); });
    out_.key("parts").listOf(all, [&](const Interval &it) {
      out_.listOf(it.subRanges, [&](const SubRange &range) {
        out_.row(halvesName(range.halves), spansOf(range.segments, end));
      });
    });
  }

  void pressure() const {
    const Pressure &pressure = view_.pressure();
    std::vector banks{Bank::Vgpr, Bank::Agpr, Bank::Av, Bank::Sgpr};
    std::erase_if(banks, [&](Bank bank) { return pressure.peak[bank] == 0; });
    out_.key("banks").objectsOf(banks, [&](Bank bank) {
      Numbers rows;
      for (const PerBank<unsigned> &row : pressure.rows)
        rows.push_back(static_cast<int>(row[bank]));
      out_.field("bank", bankStyle(bank))
          .field("name", bankName(bank))
          .field("peak", pressure.load[bank])
          .field("limit", limitsOf(view_.function().subtarget)[bank])
          .field("rows", differences(rows));
    });
    out_.field("virtualOnly", pressure.scope == PressureScope::VirtualOnly)
        .field("splitUnknown", pressure.splitUnknown)
        .field("uncounted", pressure.uncounted);
  }

  void chain(const CopyChain &chain) const {
    int last = 0;
    out_.listOf(chain.nodes, [&](const ChainNode &node) {
      const auto row = static_cast<int>(node.row);
      out_.row(row - std::exchange(last, row), node.role, tables_.reg(node.place.reg, node.bank),
               node.place.lane ? *node.place.lane : -1, node.sources,
               node.roundTrip ? 2 : static_cast<int>(node.crossesBanks));
    });
  }

  void waits() const {
    const Waits &waits = view_.waits();
    out_.key("counters").objectsOf(waits.counters, [&](isa::Counter counter) {
      Numbers rows;
      for (const auto &counts : waits.inFlight)
        rows.push_back(counts[indexOf(counter)]);
      out_.field("name", isa::counterName(counter, *waits.chip)).field("rows", differences(rows));
    });
    out_.key("list").objectsOf(waits.list, [&](const Wait &wait) {
      out_.field("row", wait.row)
          .field("label", wait.label)
          .field("story", wait.story())
          .field("isStrong", !wait.enough.empty());
      out_.key("arcs").listOf(wait.awaited, [&](const Awaited &awaited) {
        if (awaited.row != Row{})
          out_.row(awaited.row, awaited.use ? static_cast<int>(*awaited.use) : -1,
                   std::ranges::find(waits.counters, awaited.counter) - waits.counters.begin(),
                   awaited.row == wait.producer);
      });
    });
  }

  JsonWriter &out_;
  const Sides &sides_;
  Side side_;
  const PassView &view_;
  PageTables &tables_;
};

} // namespace

Numbers differences(Numbers values) {
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  return values;
}

void writeState(JsonWriter &out, const Sides &sides, Side side, PageTables &tables) {
  StateWriter(out, sides, side, tables).write();
}

} // namespace mirscope::exports
