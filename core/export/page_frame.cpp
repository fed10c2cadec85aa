#include "export/page_frame.h"

#include "analysis/compare/ir_diff.h"

#include <algorithm>

namespace mirscope::exports {
namespace {

/// The two columns of text. A line whose two texts are one has it in `after` only.
struct SharedLines {
  std::string changes;
  Numbers before;
  Numbers after;

  void add(Change change, bool renamed, std::optional<int> earlier, std::optional<int> later) {
    changes += renamed ? 'r' : std::string_view("=~+-<>").at(indexOf(change));
    if (change == Change::Same && earlier != later)
      changes.back() = '#';
    if (earlier && changes.back() != '=')
      before.push_back(*earlier);
    if (later)
      after.push_back(*later);
  }
  void write(JsonWriter &out, int earlier, int later) const {
    out.field("changes", changes)
        .field("before", differences(before))
        .field("after", differences(after))
        .key("states")
        .row(earlier, later);
  }
};

SharedLines linesOf(const Sides &sides, PageTables &tables) {
  SharedLines lines;
  for (const DiffLine &line : sides.diff().lines) {
    const auto textOn = [&](Side side) {
      return line.on(side) ? std::optional(tables.text(sides.listing(side), *line.on(side),
                                                       sides.editsAt(side, *line.on(side))))
                           : std::nullopt;
    };
    const std::optional<int> later = textOn(Side::After);
    lines.add(line.change, line.renamed,
              line.change == Change::Same && !sides.isOfRuns() ? later : textOn(Side::Before),
              later);
  }
  return lines;
}

void writeInserted(JsonWriter &out, std::span<const InsertedCopy> copies) {
  out.listOf(copies, [&](const InsertedCopy &copy) {
    out.row(copy.row, copyKindName(copy.kind), copy.dwords, copy.loopDepth,
            responsibleFunction(copy.insertedBy));
  });
}

void writeLanes(JsonWriter &out, const Sides &sides) {
  std::array<Numbers, 2> intervals;
  std::string changed;
  JsonWriter gone;
  for (const IntervalLane &lane : sides.lanes().lanes()) {
    for (const Side side : bothSides)
      intervals.at(indexOf(side))
          .push_back(
              lane.on(side) != nullptr
                  ? static_cast<int>(lane.on(side) - sides.view(side)->liveness().intervals.data())
                  : -1);
    if (const std::optional<MapPlace> &place = lane.places[1];
        place && lane.on(Side::After) == nullptr)
      gone.row(changed.size(), place->file, place->firstDword, place->dwords);
    changed += lane.changed ? '1' : '0';
  }
  out.key("intervals").row(differences(intervals[0]), differences(intervals[1]));
  out.field("changed", changed).field("gone", gone);
  out.key("files").listOf(sides.lanes().files(), [&](const MapFile &file) {
    out.row(file.name(), bankStyle(file.bank), file.placed, file.dwords);
  });
}

void writeOwnLinks(JsonWriter &out, const Sides &sides, Side side) {
  std::set<std::pair<Row, Row>> links;
  for (const CopyChain &chain : sides.view(side)->copies().chains)
    for (const ChainNode &node : chain.nodes)
      for (const std::uint32_t source : node.sources)
        if (!sides.isUnchanged() && sides.isOwnLink(side, chain.nodes[source].row, node.row))
          links.emplace(node.row, chain.nodes[source].row);
  Numbers ends;
  Numbers lengths;
  for (const auto &[to, from] : links) {
    ends.push_back(static_cast<int>(to));
    lengths.push_back(static_cast<int>(to) - static_cast<int>(from));
  }
  out.row(differences(ends), lengths);
}

void writeContrast(JsonWriter &out, const Sides &sides) {
  Numbers twins;
  for (const Row twin : sides.diff().twins[indexOf(Side::After)])
    twins.push_back(twin == Diff::noTwin ? -1 : static_cast<int>(twin));
  out.field("summary", sides.diff().counts.summary()).field("twins", differences(twins));
  out.key("folds").listOf(sides.quietStretches(), [&](LineRange it) { out.row(it.first, it.end); });
  out.key("inserted").listOf(bothSides, [&](Side side) {
    writeInserted(out, side == Side::After || sides.isOfRuns() ? sides.view(side)->inserted()
                                                               : std::span<const InsertedCopy>());
  });
  out.field("maskChanges", sides.maskChanges()).key("lanes").object([&] {
    writeLanes(out, sides);
  });
  out.field("samePressureScope", sides.countSameRegisters());
  out.key("ownLinks").listOf(bothSides, [&](Side side) { writeOwnLinks(out, sides, side); });
}

} // namespace

void analyseAhead(const Sides &sides) {
  const PassView &view = *sides.view(Side::After);
  view.exec();
  view.pressure();
  view.copies();
  view.waits();
  view.inserted();
  view.steps();
  sides.lanes();
  sides.maskChanges();
}

int PageFrames::addPiece(const std::function<void(JsonWriter &)> &writeFields) {
  return pieces_.add([&](JsonWriter &out) { out.object([&] { writeFields(out); }); });
}

int PageFrames::addPlainState(const std::string &kinds, const Numbers &ids) {
  return addPiece(
      [&](JsonWriter &out) { out.field("kinds", kinds).field("ids", differences(ids)); });
}

int PageFrames::addText(const FunctionTrace &function, PassIndex pass) {
  SharedLines lines;
  if (function.pass(pass).kind == PassKind::Assembly) {
    std::string kinds;
    Numbers ids;
    for (const AssemblyLine &line : function.pass(pass).details->assembly) {
      const int text = tables_.plainText(line.text);
      lines.add(Change::Same, false, text, text);
      kinds += line.instr ? 'a' : 't';
      if (line.instr)
        ids.push_back(static_cast<int>(*line.instr));
    }
    const int state = addPlainState(kinds, ids);
    return addPiece([&](JsonWriter &out) { lines.write(out, state, state); });
  }
  const TextDiff diff = findIrDiff(function.irBefore(pass), function.pass(pass).ir);
  for (const TextPair &line : diff.lines) {
    const auto earlier =
        line.before ? std::optional(tables_.plainText(diff.before[*line.before])) : std::nullopt;
    lines.add(line.change, false, earlier,
              line.after ? std::optional(tables_.plainText(diff.after[*line.after]))
                         : std::nullopt);
  }
  const int earlier = addPlainState(std::string(diff.before.size(), 't'));
  const int later = addPlainState(std::string(diff.after.size(), 't'));
  return addPiece([&](JsonWriter &out) { lines.write(out, earlier, later); });
}

int PageFrames::addState(const Sides &sides, Side side) {
  constexpr std::size_t remembered = 2;
  const PassViewRef &view = sides.view(side);
  const auto known = std::ranges::find_if(recent_, [&](const auto &it) {
    return &it.first->after() == &view->after() && &it.first->liveness() == &view->liveness();
  });
  const int state = known != recent_.end()
                        ? known->second
                        : addPiece([&](JsonWriter &out) { writeState(out, sides, side, tables_); });
  if (known != recent_.end())
    recent_.erase(known);
  recent_.emplace_front(view, state);
  recent_.resize(std::min(recent_.size(), remembered));
  return state;
}

int PageFrames::add(const Sides &sides) {
  const int earlier = addState(sides, Side::Before);
  const int later = addState(sides, Side::After);
  return addPiece([&](JsonWriter &out) {
    linesOf(sides, tables_).write(out, earlier, later);
    out.key("contrast").object([&] { writeContrast(out, sides); });
  });
}

} // namespace mirscope::exports
