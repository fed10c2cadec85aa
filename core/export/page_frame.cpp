#include "export/page_frame.h"

#include "analysis/compare/ir_diff.h"
#include "analysis/liveness/halves_name.h"

#include <numeric>
#include <utility>

namespace mirscope::exports {
namespace {

using Numbers = std::vector<int>;

Json differences(Numbers values) {
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  return values;
}

char changeLetter(Change change) { return std::string_view("=~+-<>").at(indexOf(change)); }

/// The two columns of text. A line that is the same has its text in `after` only.
struct SharedLines {
  std::string changes;
  std::string kinds;
  Numbers ids;
  Numbers before;
  Numbers after;

  void add(Change change, const Instr *instr) {
    changes += changeLetter(change);
    kinds += instr == nullptr ? 'l' : (instr->insideBundle() ? 'b' : 'i');
    if (instr != nullptr)
      ids.push_back(static_cast<int>(instr->id()));
  }
  Json json() const {
    return {{"changes", changes},
            {"kinds", kinds},
            {"ids", differences(ids)},
            {"before", differences(before)},
            {"after", differences(after)}};
  }
};

Json textFrame(const TextDiff &diff, PageTables &tables) {
  SharedLines lines;
  for (const TextPair &line : diff.lines) {
    lines.changes += changeLetter(line.change);
    // A line that was only renumbered is the same, yet has two texts.
    if (line.change == Change::Same && diff.before[*line.before] != diff.after[*line.after])
      lines.changes.back() = '#';
    lines.kinds += 't';
    if (line.before && lines.changes.back() != '=')
      lines.before.push_back(tables.plainText(diff.before[*line.before]));
    if (line.after)
      lines.after.push_back(tables.plainText(diff.after[*line.after]));
  }
  return lines.json();
}

Json assemblyFrame(const PassRun &pass, PageTables &tables) {
  SharedLines lines;
  for (const AssemblyLine &line : pass.assembly) {
    lines.changes += '=';
    lines.kinds += line.instr ? 'a' : 't';
    if (line.instr)
      lines.ids.push_back(static_cast<int>(*line.instr));
    lines.after.push_back(tables.plainText(line.text));
  }
  return lines.json();
}

class MachineFrame {
public:
  MachineFrame(const PassView &view, PageTables &tables) : view_(view), tables_(tables) {}

  Json json() const {
    Json frame = lines();
    if (!view_.halfDone().empty())
      frame["halfDone"] = view_.halfDone();
    frame["analyses"] = {{"exec", exec()},
                         {"inserted", inserted()},
                         {"intervals", intervals()},
                         {"pressure", pressure()},
                         {"chains", chains()}};
    return frame;
  }

private:
  int lineOf(Row row) const { return static_cast<int>(view_.diff().lineOfAfter(row)); }

  int textOf(const Listing &listing, Row row, const Listing &other) const {
    const Instr *instr = listing.instr(row);
    const auto twin = instr != nullptr ? other.rowOf(instr->id()) : std::nullopt;
    const bool edited = twin && other.instr(*twin) != instr;
    return tables_.text(
        listing, row, edited ? changedOperands(*instr, *other.instr(*twin)) : std::vector<bool>());
  }

  Json lines() const {
    const Listing &before = view_.before();
    const Listing &after = view_.after();
    SharedLines lines;
    for (const DiffLine &line : view_.diff().lines) {
      lines.add(line.change, line.after ? after.instr(*line.after) : before.instr(*line.before));
      if (line.before && line.change != Change::Same)
        lines.before.push_back(textOf(before, *line.before, after));
      if (line.after)
        lines.after.push_back(textOf(after, *line.after, before));
    }
    return lines.json();
  }

  Json exec() const {
    const ExecRegions &exec = view_.exec();
    Json regions = Json::array();
    for (const ExecRegion &region : exec.regions)
      regions.push_back({{"kind", regionKindName(region.kind)},
                         {"mask", region.mask},
                         {"parent", orNull(region.parent)}});
    Json remarks = Json::array();
    for (const auto &[row, remark] : exec.remarks)
      remarks.push_back({lineOf(row), remark});
    Numbers rows;
    for (const RegionIndex region : exec.rows)
      rows.push_back(static_cast<int>(region));
    return {{"regions", regions}, {"rows", differences(rows)}, {"remarks", remarks}};
  }

  Json inserted() const {
    Json out = Json::array();
    for (const InsertedCopy &copy : view_.inserted())
      out.push_back({lineOf(copy.row), copyKindName(copy.kind), copy.dwords, copy.loopDepth,
                     responsibleFunction(copy.insertedBy)});
    return out;
  }

  /// In half lines: 2n is the top of line n, and 2n + 1 its middle.
  Json spans(const Segments &segments) const {
    Numbers ends;
    for (const auto [from, to] : segments) {
      if (rowAt(from) >= view_.after().end() || to <= from)
        continue;
      ends.push_back((2 * lineOf(rowAt(from))) + (slotAt(from) == Slot::Start ? 0 : 1));
      ends.push_back(slotAt(to) == Slot::Start ? (2 * lineOf(rowBefore(rowAt(to)))) + 2
                                               : (2 * lineOf(rowAt(to))) + 1);
    }
    return differences(ends);
  }

  Json linesOf(const std::vector<Row> &rows) const {
    Numbers lines;
    for (const Row row : rows)
      lines.push_back(lineOf(row));
    return differences(lines);
  }

  /// One list for each field, so that like numbers stand together.
  Json intervals() const {
    Numbers registers;
    Numbers assigned;
    std::string sources;
    Json segments = Json::array();
    Json defs = Json::array();
    Json uses = Json::array();
    Json parts = Json::array();
    for (const Interval &interval : view_.liveness().intervals) {
      registers.push_back(tables_.reg(interval.reg, interval.bank()));
      assigned.push_back(
          interval.assigned ? tables_.reg(*interval.assigned, bankOf(*interval.assigned)) : -1);
      sources += provenanceName(interval.provenance).front();
      segments.push_back(spans(interval.segments));
      defs.push_back(linesOf(interval.defs));
      uses.push_back(linesOf(interval.uses));
      Json &own = parts.emplace_back(Json::array());
      for (const SubRange &range : interval.subRanges)
        own.push_back(Json::array({halvesName(range.halves), spans(range.segments)}));
    }
    const std::vector<std::size_t> &touched = view_.touchedIntervals();
    return {{"registers", differences(registers)},
            {"assigned", assigned},
            {"sources", sources},
            {"segments", std::move(segments)},
            {"defs", std::move(defs)},
            {"uses", std::move(uses)},
            {"parts", std::move(parts)},
            {"touched", differences({touched.begin(), touched.end()})}};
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
        const int line = lineOf(node.row);
        nodes.push_back({line - std::exchange(last, line), node.role,
                         tables_.reg(node.place.reg, node.bank),
                         node.place.lane ? *node.place.lane : -1, node.sources,
                         node.roundTrip ? 2 : static_cast<int>(node.crossesBanks)});
      }
    }
    return out;
  }

  const PassView &view_;
  PageTables &tables_;
};

} // namespace

Json frameJson(const FunctionTrace &function, PassIndex pass, const PassView &view,
               PageTables &tables) {
  if (view.pass().kind == PassKind::Assembly)
    return assemblyFrame(view.pass(), tables);
  if (!view.pass().mir)
    return textFrame(findIrDiff(function.irBefore(pass), view.pass().ir), tables);
  return MachineFrame(view, tables).json();
}

} // namespace mirscope::exports
