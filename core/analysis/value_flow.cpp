#include "analysis/value_flow.h"

#include "analysis/place_table.h"
#include "analysis/reaching_writes.h"

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

using Role = ChainNode::Role;

bool isFollowed(const Listing &listing, Reg reg) {
  return reg.file != RegFile::None && listing.regInfo(reg).bank != Bank::Special;
}

/// Whether an implicit operand only tells liveness about the tuple around an explicit one.
bool onlyMarksLiveness(const Operand &operand, const std::vector<Operand> &operands) {
  return operand.isImplicit && std::ranges::any_of(operands, [&](const Operand &other) {
           return other.isReg() && !other.isImplicit && other.reg().overlaps(operand.reg());
         });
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
        addMoves(*next++);
      else
        addOther(row, instr);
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
  };
  struct MoveRow {
    Row row;
    MoveKind kind;
    /// In `moves_`.
    std::uint32_t first;
    std::uint32_t count;
  };

  void trackMoves(Row row) {
    if (!findMoves(listing_, row, found_) || !isFollowed(listing_, found_.dwords[0].from.reg) ||
        !isFollowed(listing_, found_.dwords[0].to.reg))
      return;
    const auto count = static_cast<std::uint32_t>(found_.dwords.size());
    moveRows_.push_back({row, found_.kind, static_cast<std::uint32_t>(moves_.size()), count});
    for (const DwordMove &move : found_.dwords) {
      const PlaceIndex from = table_.track(move.from.reg, 0);
      PlaceIndex to = table_.track(move.to.reg, count);
      if (move.to.lane)
        to = table_.trackLane(to, *move.to.lane);
      moves_.push_back({from, to, move.edge.value_or(BlockIndex{}), move.from.lane});
    }
  }

  NodeIndex nodeCount() const { return static_cast<NodeIndex>(flow_.nodes.size()); }

  NodeIndex addNode(Row row, Role role, PlaceIndex place, bool isRealMove = false) {
    flow_.nodes.push_back({row, place, role, isRealMove});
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

  void addMoves(const MoveRow &at) {
    const bool isPhi = at.kind == MoveKind::Phi;
    const NodeIndex first = nodeCount();
    for (const Move &move : std::span(moves_).subspan(at.first, at.count)) {
      // All the inputs of a PHI share its nodes.
      NodeIndex node = isPhi ? first : nodeCount();
      while (node < nodeCount() && flow_.nodes[node].place != move.to)
        ++node;
      if (node == nodeCount())
        addNode(at.row, Role::Move, move.to, !isPhi && at.kind != MoveKind::Tuple);
      const PlaceIndex from =
          move.fromLane ? table_.withLane(move.from, *move.fromLane) : move.from;
      if (isPhi)
        openReads_.push_back({from, move.edge, node, true});
      else
        read(from, at.row, node);
    }
    for (NodeIndex node = first, end = nodeCount(); node < end; ++node)
      write(node);
  }

  void addOther(Row row, const Instr &instr) {
    if (instr.opcode() == "BUNDLE" || instr.opcode() == "KILL" ||
        instr.opcode().starts_with("DBG_"))
      return;
    const std::vector<Operand> &operands = instr.operands();
    const auto counts = [&](const Operand &operand) {
      return operand.isReg() && !onlyMarksLiveness(operand, operands);
    };
    for (const Operand &operand : operands)
      if (!operand.isDef && !operand.isUndef && counts(operand))
        table_.forTrackedDwords(operand.reg(), [&](PlaceIndex place) {
          read(place, row, addNode(row, Role::Use, place));
          for (const PlaceIndex lane : table_.lanesOf(place))
            read(lane, row, addNode(row, Role::Use, lane));
        });
    for (const Operand &operand : operands)
      if (operand.isDef && counts(operand))
        table_.forTrackedDwords(operand.reg(),
                                [&](PlaceIndex place) { write(addNode(row, Role::Def, place)); });
  }

  const Listing &listing_;
  ValueFlow flow_;
  PlaceTable table_{flow_.places};
  Moves found_;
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
