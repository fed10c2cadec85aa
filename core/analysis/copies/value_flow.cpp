#include "analysis/copies/value_flow.h"

#include "analysis/copies/place_table.h"
#include "analysis/copies/reaching_writes.h"
#include "isa/decoder.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace mirscope {
namespace {

using Role = ChainNode::Role;

bool isFollowed(const Listing &listing, Reg reg) {
  return reg.file != RegFile::None && listing.regInfo(reg).bank != Bank::Special;
}

class FlowBuilder {
public:
  explicit FlowBuilder(const Listing &listing) : listing_(listing) {}

  ValueFlow run() {
    listing_.forEachInstr([&](Row row, const Instr &) { trackMoves(row); });
    lastWrites_.resize(flow_.places.size());
    constexpr std::size_t usualNodesForEachMove = 3;
    flow_.nodes.reserve(usualNodesForEachMove * moves_.size());
    flow_.edges.reserve(usualNodesForEachMove * moves_.size());
    auto next = moveRows_.begin();
    listing_.forEachInstr([&](Row row, const Instr &instr) {
      if (next != moveRows_.end() && next->row == row)
        addMoves(*next++, instr);
      else if (!isa::isDebug(instr.opcode()) && !isa::isBundleHeader(instr.opcode()) &&
               !isa::isKillMarker(instr.opcode()))
        for (const bool results : {false, true})
          for (const Operand &operand : instr.operands())
            if (operand.isDef == results)
              addOther(row, instr, operand);
    });
    joinAcrossBlocks(listing_, writes_, openReads_, flow_);
    return std::move(flow_);
  }

private:
  struct Move {
    PlaceIndex from;
    PlaceIndex to;
    /// Only for a PHI.
    BlockIndex edge;
    std::optional<std::uint8_t> fromLane;
    isa::Part fromPart;
    isa::Part toPart;
  };
  struct MoveRow {
    Row row;
    MoveKind kind;
    /// In `moves_`.
    std::uint32_t first;
    std::uint32_t count;
    /// A bit for each of `Moves::computing`.
    std::uint32_t computing = 0;
  };

  void trackMoves(Row row) {
    if (!findMoves(listing_, row, found_) || !isFollowed(listing_, found_.dwords[0].from.reg) ||
        !isFollowed(listing_, found_.dwords[0].to.reg))
      return;
    const auto count = static_cast<std::uint32_t>(found_.dwords.size());
    moveRows_.push_back({row, found_.kind, static_cast<std::uint32_t>(moves_.size()), count});
    for (const unsigned operand : found_.computing)
      moveRows_.back().computing |= 1U << (operand % 32);
    for (const DwordMove &move : found_.dwords) {
      const PlaceIndex from = table_.track(move.from.reg, 0);
      PlaceIndex to = table_.track(move.to.reg, count);
      if (move.to.lane)
        to = table_.trackLane(to, *move.to.lane);
      moves_.push_back({from, to, move.edge.value_or(BlockIndex{}), move.from.lane,
                        isa::partOf(move.from.reg), isa::partOf(move.to.reg)});
    }
  }

  NodeIndex nodeCount() const { return static_cast<NodeIndex>(flow_.nodes.size()); }

  NodeIndex addNode(Row row, Role role, PlaceIndex place, bool isRealMove = false) {
    flow_.nodes.push_back({row, place, role, isRealMove, tuple_});
    return nodeCount() - 1;
  }

  BlockWrite *lastWriteIn(BlockIndex block, PlaceIndex place) {
    const std::uint32_t last = lastWrites_[indexOf(place)];
    return last > 0 && writes_[last - 1].block == block ? &writes_[last - 1] : nullptr;
  }

  void read(PlaceIndex place, Row row, NodeIndex reader) {
    const BlockIndex block = listing_.blockOf(row);
    if (const BlockWrite *write = lastWriteIn(block, place))
      flow_.edges.push_back({write->node, reader});
    else
      openReads_.push_back({place, block, reader, false});
  }

  void noteWrite(NodeIndex node) {
    const PlaceIndex place = flow_.nodes[node].place;
    const BlockIndex block = listing_.blockOf(flow_.nodes[node].row);
    if (BlockWrite *write = lastWriteIn(block, place)) {
      *write = {place, block, node, false};
    } else {
      writes_.push_back({place, block, node, true});
      lastWrites_[indexOf(place)] = static_cast<std::uint32_t>(writes_.size());
    }
  }

  void write(NodeIndex node) {
    noteWrite(node);
    for (const PlaceIndex lane : table_.lanesOf(flow_.nodes[node].place))
      noteWrite(addNode(flow_.nodes[node].row, Role::Def, lane));
  }

  void addMove(const MoveRow &at, const Move &move, PlaceIndex to, NodeIndex first) {
    const bool isPhi = at.kind == MoveKind::Phi;
    // All the inputs of a PHI share its nodes.
    NodeIndex node = isPhi ? first : nodeCount();
    while (node < nodeCount() && flow_.nodes[node].place != to)
      ++node;
    if (node == nodeCount())
      addNode(at.row, Role::Move, to, !isPhi && at.kind != MoveKind::Tuple);
    const bool isWhole = move.fromPart == isa::Part::Whole && move.toPart == isa::Part::Whole;
    table_.forParts(move.fromLane ? table_.withLane(move.from, *move.fromLane) : move.from,
                    isWhole ? isa::partOf(flow_.places[indexOf(to)].reg) : move.fromPart,
                    [&](PlaceIndex from) {
                      if (isPhi)
                        openReads_.push_back({from, move.edge, node, true});
                      else
                        read(from, at.row, node);
                    });
  }

  void addMoves(const MoveRow &at, const Instr &instr) {
    const auto addComputing = [&](bool results) {
      for (std::uint32_t rest = at.computing; rest != 0; rest &= rest - 1)
        if (const Operand &operand = instr.operands()[std::countr_zero(rest)];
            operand.isDef == results)
          addOther(at.row, instr, operand);
    };
    addComputing(false);
    const NodeIndex first = nodeCount();
    const isa::Form form = isa::describe(instr).form;
    ++tuple_;
    for (const Move &move : std::span(moves_).subspan(at.first, at.count)) {
      tuple_ += form == isa::Form::Dual || form == isa::Form::Swap ? 1 : 0;
      table_.forParts(move.to, move.toPart, [&](PlaceIndex to) { addMove(at, move, to, first); });
    }
    for (NodeIndex node = first, end = nodeCount(); node < end; ++node)
      write(node);
    addComputing(true);
  }

  void addOther(Row row, const Instr &instr, const Operand &operand) {
    if (!operand.isReg() || (operand.isUndef && !operand.isDef) ||
        (operand.isImplicit && isa::onlyMarksLiveness(instr, operand)))
      return;
    ++tuple_;
    table_.forTrackedDwords(operand.reg(), [&](PlaceIndex place) {
      if (operand.isDef)
        return write(addNode(row, Role::Def, place));
      read(place, row, addNode(row, Role::Use, place));
      for (const PlaceIndex lane : table_.lanesOf(place))
        read(lane, row, addNode(row, Role::Use, lane));
    });
  }

  const Listing &listing_;
  ValueFlow flow_;
  PlaceTable table_{flow_.places};
  Moves found_;
  std::uint16_t tuple_ = 0;
  std::vector<Move> moves_;
  std::vector<MoveRow> moveRows_;
  /// By place: a position in `writes_` from 1, or 0.
  std::vector<std::uint32_t> lastWrites_;
  std::vector<BlockWrite> writes_;
  std::vector<OpenRead> openReads_;
};

} // namespace

ValueFlow findValueFlow(const Listing &listing) { return FlowBuilder(listing).run(); }

} // namespace mirscope
