#include "export/page_frame.h"

#include "analysis/compare/ir_diff.h"

#include <algorithm>

namespace mirscope::exports {
namespace {

int intern(Interned &table, Json value) {
  return table.add(jsonText(value), [&] { return std::move(value); });
}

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
  Json json(int earlier, int later) const {
    return {{"changes", changes},
            {"before", differences(before)},
            {"after", differences(after)},
            {"states", {earlier, later}}};
  }
};

Json plainState(const std::string &kinds, const Numbers &ids = {}) {
  return {{"kinds", kinds}, {"ids", differences(ids)}};
}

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

Json insertedJson(const PassView &view) {
  Json out = Json::array();
  for (const InsertedCopy &copy : view.inserted())
    out.push_back({copy.row, copyKindName(copy.kind), copy.dwords, copy.loopDepth,
                   responsibleFunction(copy.insertedBy)});
  return out;
}

Json lanesJson(const Sides &sides) {
  std::array<Numbers, 2> intervals;
  std::string changed;
  Json gone = Json::array();
  for (const IntervalLane &lane : sides.lanes().lanes()) {
    for (const Side side : bothSides)
      intervals.at(indexOf(side))
          .push_back(
              lane.on(side) != nullptr
                  ? static_cast<int>(lane.on(side) - sides.view(side)->liveness().intervals.data())
                  : -1);
    if (const std::optional<MapPlace> &place = lane.places[1];
        place && lane.on(Side::After) == nullptr)
      gone.push_back({changed.size(), place->file, place->firstDword, place->dwords});
    changed += lane.changed ? '1' : '0';
  }
  Json files = Json::array();
  for (const MapFile &file : sides.lanes().files())
    files.push_back({file.name(), bankStyle(file.bank), file.placed, file.dwords});
  return {{"intervals", Json::array({differences(intervals[0]), differences(intervals[1])})},
          {"changed", changed},
          {"gone", std::move(gone)},
          {"files", std::move(files)}};
}

Json ownLinksJson(const Sides &sides, Side side) {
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
  return Json::array({differences(ends), Json(lengths)});
}

Json contrastJson(const Sides &sides) {
  Numbers twins;
  for (const Row twin : sides.diff().twins[indexOf(Side::After)])
    twins.push_back(twin == Diff::noTwin ? -1 : static_cast<int>(twin));
  Json folds = Json::array();
  for (const LineRange range : sides.quietStretches())
    folds.push_back({range.first, range.end});
  return {{"summary", sides.diff().counts.summary()},
          {"twins", differences(twins)},
          {"folds", std::move(folds)},
          {"inserted",
           Json::array({sides.isOfRuns() ? insertedJson(*sides.view(Side::Before)) : Json::array(),
                        insertedJson(*sides.view(Side::After))})},
          {"maskChanges", sides.maskChanges()},
          {"lanes", lanesJson(sides)},
          {"samePressureScope", sides.countSameRegisters()},
          {"ownLinks",
           Json::array({ownLinksJson(sides, Side::Before), ownLinksJson(sides, Side::After)})}};
}

} // namespace

int PageFrames::addText(const FunctionTrace &function, PassIndex pass) {
  SharedLines lines;
  if (function.pass(pass).kind == PassKind::Assembly) {
    std::string kinds;
    Numbers ids;
    for (const AssemblyLine &line : function.pass(pass).assembly) {
      const int text = tables_.plainText(line.text);
      lines.add(Change::Same, false, text, text);
      kinds += line.instr ? 'a' : 't';
      if (line.instr)
        ids.push_back(static_cast<int>(*line.instr));
    }
    const int state = intern(states_, plainState(kinds, ids));
    return intern(frames_, lines.json(state, state));
  }
  const TextDiff diff = findIrDiff(function.irBefore(pass), function.pass(pass).ir);
  for (const TextPair &line : diff.lines) {
    const auto earlier =
        line.before ? std::optional(tables_.plainText(diff.before[*line.before])) : std::nullopt;
    lines.add(line.change, false, earlier,
              line.after ? std::optional(tables_.plainText(diff.after[*line.after]))
                         : std::nullopt);
  }
  const int earlier = intern(states_, plainState(std::string(diff.before.size(), 't')));
  return intern(
      frames_,
      lines.json(earlier, intern(states_, plainState(std::string(diff.after.size(), 't')))));
}

int PageFrames::addState(const Sides &sides, Side side) {
  constexpr std::size_t remembered = 4;
  const PassViewRef &view = sides.view(side);
  const auto known = std::ranges::find_if(recent_, [&](const auto &it) {
    return &it.first->after() == &view->after() && &it.first->liveness() == &view->liveness();
  });
  const int state =
      known != recent_.end() ? known->second : intern(states_, stateJson(sides, side, tables_));
  recent_.emplace_front(view, state);
  recent_.resize(std::min(recent_.size(), remembered));
  return state;
}

int PageFrames::add(const Sides &sides) {
  const int earlier = addState(sides, Side::Before);
  const int later = addState(sides, Side::After);
  Json frame = linesOf(sides, tables_).json(earlier, later);
  frame["contrast"] = contrastJson(sides);
  return intern(frames_, std::move(frame));
}

void PageFrames::moveInto(Json &page) {
  page["frames"] = frames_.take();
  page["states"] = states_.take();
}

} // namespace mirscope::exports
