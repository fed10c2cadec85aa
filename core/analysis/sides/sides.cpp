#include "analysis/sides/sides.h"

#include "analysis/sides/mask_changes.h"

#include <algorithm>

namespace mirscope {

SidesRef Sides::ofPass(const Trace &trace, const SidesRequest &request, const Sides *neighbour) {
  const Position &at = request.position;
  const Run &run = trace.run(at.run);
  const FunctionTrace &function = run.function(at.function);
  const PassView *near = neighbour != nullptr ? neighbour->view(Side::After).get() : nullptr;
  const bool compared =
      request.baseline && !at.step && indexOf(*request.baseline) < function.passes.size();
  const PassIndex previous =
      at.pass == PassIndex{} ? at.pass : idAt<PassIndex>(indexOf(at.pass) - 1);
  auto after = compared ? std::make_shared<const PassView>(run, at.function, at.pass,
                                                           function.pass(*request.baseline).mir,
                                                           request.debug)
                        : std::make_shared<const PassView>(run, at.function, at.pass, at.step, near,
                                                           request.debug);
  auto before =
      std::make_shared<const PassView>(run, at.function, compared ? *request.baseline : previous,
                                       std::nullopt, after.get(), request.debug);
  return std::make_shared<const Sides>(std::move(before), std::move(after), Across::Passes);
}

SidesRef Sides::ofRuns(const Sides &first, const Sides &second) {
  return std::make_shared<const Sides>(first.view(Side::After), second.view(Side::After),
                                       Across::Runs);
}

Sides::Sides(PassViewRef before, PassViewRef after, Across across)
    : views_{std::move(before), std::move(after)}, across_(across) {}

const Diff &Sides::diff() const {
  if (!isOfRuns())
    return view(Side::After)->diff();
  return diff_.get([&] { return findDiffAcrossRuns(listing(Side::Before), listing(Side::After)); });
}

std::pair<Side, Row> Sides::subjectOf(Line line) const {
  const DiffLine &rows = diff().line(line);
  return rows.after ? std::pair(Side::After, *rows.after) : std::pair(Side::Before, *rows.before);
}

const Instr *Sides::instrAt(Side side, Line line) const {
  const std::optional<Row> row = diff().line(line).on(side);
  return row ? listing(side).instr(*row) : nullptr;
}

std::optional<Line> Sides::lineOf(Side side, InstrId id) const {
  if (const auto row = listing(side).rowOf(id))
    return diff().lineOf(side, *row);
  const auto row = isOfRuns() ? std::nullopt : listing(otherSide(side)).rowOf(id);
  return row ? std::optional(diff().lineOf(otherSide(side), *row)) : std::nullopt;
}

std::vector<Edited> Sides::editsAt(Side side, Row row) const {
  const Instr *own = listing(side).instr(row);
  const std::optional<Row> twin = diff().twinOf(side, row);
  const Instr *other = twin ? listing(otherSide(side)).instr(*twin) : nullptr;
  if (own == nullptr || other == nullptr || own == other)
    return {};
  return side == Side::Before ? diff().renaming.compare(*own, *other).before
                              : diff().renaming.compare(*other, *own).after;
}

const std::vector<LineRange> &Sides::quietStretches() const {
  return quiet_.get([&] { return findQuietStretches(diff()); });
}

const IntervalLanes &Sides::lanes() const {
  return lanes_.get([&] { return IntervalLanes(*view(Side::Before), *view(Side::After), diff()); });
}

const std::vector<Row> &Sides::maskChanges() const {
  return maskChanges_.get([&] {
    return isUnchanged() ? std::vector<Row>()
                         : findMaskChanges(*view(Side::Before), *view(Side::After), diff());
  });
}

bool Sides::countSameRegisters() const {
  const Pressure &was = view(Side::Before)->pressure();
  const Pressure &is = view(Side::After)->pressure();
  return was.scope == is.scope && was.uncounted + is.uncounted == 0 &&
         view(Side::Before)->halfDone().empty() && view(Side::After)->halfDone().empty();
}

std::optional<int> Sides::pressureChange(Row row, Bank bank) const {
  const std::optional<Row> twin = diff().twinOf(Side::After, row);
  const Pressure &was = view(Side::Before)->pressure();
  const Pressure &is = view(Side::After)->pressure();
  if (!twin || !countSameRegisters())
    return std::nullopt;
  return static_cast<int>(is.rows[indexOf(row)][bank]) -
         static_cast<int>(was.rows[indexOf(*twin)][bank]);
}

bool Sides::isOwnLink(Side side, Row from, Row to) const {
  const Side other = otherSide(side);
  if (listing(other).size() == 0 || !view(other)->halfDone().empty())
    return false;
  const std::optional<Row> start = diff().twinOf(side, from);
  const std::optional<Row> end = diff().twinOf(side, to);
  if (!start || !end)
    return true;
  // A value that is never moved has no chain, and so no link to miss.
  const CopyChains &copies = view(other)->copies();
  bool startIsChained = false;
  for (const ChainIndex index : copies.through(*end)) {
    const std::span<const ChainNode> nodes = copies.chain(index).nodes;
    for (const ChainNode &node : std::ranges::equal_range(nodes, *end, {}, &ChainNode::row))
      if (std::ranges::any_of(node.sources,
                              [&](std::uint32_t it) { return nodes[it].row == *start; }))
        return false;
    startIsChained =
        startIsChained || std::ranges::binary_search(nodes, *start, {}, &ChainNode::row);
  }
  return startIsChained || findMoves(listing(side), from) || findMoves(listing(side), to);
}

} // namespace mirscope
