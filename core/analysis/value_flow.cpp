#include "analysis/value_flow.h"

#include "analysis/accesses.h"

#include <algorithm>
#include <map>
#include <utility>

namespace mirscope {
namespace {

using Role = ChainNode::Role;
using NodeIndex = std::uint32_t;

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
  explicit FlowBuilder(const Listing &listing)
      : listing_(listing), visited_(listing.blocks().size()) {}

  ValueFlow run() {
    std::vector<std::pair<Row, Moves>> moves;
    for (Row row{}; row < listing_.end(); ++row)
      if (auto found = followedMoves(row))
        moves.emplace_back(row, std::move(*found));
    auto next = moves.begin();
    for (Row row{}; row < listing_.end(); ++row) {
      if (next != moves.end() && next->first == row)
        addMoves(row, (next++)->second);
      else if (const Instr *instr = listing_.instr(row))
        addOther(row, *instr);
    }
    for (Location &location : locations_)
      resolve(location);
    return std::move(flow_);
  }

private:
  struct OpenRead {
    BlockIndex block;
    bool atBlockEnd;
    NodeIndex reader;
  };
  struct Location {
    Place place;
    /// In row order.
    std::vector<NodeIndex> writes;
    /// Reads of a value from another block.
    std::vector<OpenRead> openReads;
    /// The lanes of this dword that hold an SGPR's value.
    std::vector<Location *> lanes;
  };

  static Reg fileOf(Reg reg) { return {reg.file, 0, 0, reg.number}; }

  Location &track(Reg dword) {
    // A wide move asks for many dwords of its two registers in turn.
    auto recent = std::ranges::find(recent_, fileOf(dword), &Recent::first);
    if (recent == recent_.end()) {
      recent_ = {Recent{fileOf(dword), &byRegister_[fileOf(dword)]}, recent_[0]};
      recent = recent_.begin();
    }
    std::vector<Location *> &file = *recent->second;
    file.resize(std::max<std::size_t>(file.size(), dword.firstDword() + 1));
    Location *&location = file[dword.firstDword()];
    if (location == nullptr)
      location = &locations_.emplace_back(Location{{dword}});
    return *location;
  }

  /// A lane that nothing writes by itself is just part of its register.
  Location &locate(const Place &place) {
    Location &whole = track(place.reg);
    const auto lane = std::ranges::find(whole.lanes, place, &Location::place);
    return lane == whole.lanes.end() ? whole : **lane;
  }

  std::optional<Moves> followedMoves(Row row) {
    std::optional<Moves> moves = findMoves(listing_, row);
    if (!moves || !isFollowed(listing_, moves->dwords[0].from.reg) ||
        !isFollowed(listing_, moves->dwords[0].to.reg))
      return std::nullopt;
    for (const DwordMove &move : moves->dwords) {
      track(move.from.reg);
      if (Location &to = locate(move.to); to.place != move.to)
        to.lanes.push_back(&locations_.emplace_back(Location{move.to}));
    }
    return moves;
  }

  NodeIndex addNode(Row row, Role role, const Place &place, bool isRealMove = false) {
    flow_.nodes.push_back({row, role, isRealMove, place});
    return static_cast<NodeIndex>(flow_.nodes.size() - 1);
  }

  void read(Location &location, Row row, NodeIndex reader) {
    const BlockIndex block = listing_.blockOf(row);
    if (!location.writes.empty() &&
        flow_.nodes[location.writes.back()].row > listing_.block(block).label)
      flow_.edges.push_back({location.writes.back(), reader});
    else
      location.openReads.push_back({block, false, reader});
  }

  void write(Location &location, NodeIndex node) {
    location.writes.push_back(node);
    for (Location *lane : location.lanes)
      lane->writes.push_back(addNode(flow_.nodes[node].row, Role::Def, lane->place));
  }

  void addMoves(Row row, const Moves &moves) {
    const bool isReal = moves.kind != MoveKind::Phi && moves.kind != MoveKind::Tuple;
    const auto first = static_cast<NodeIndex>(flow_.nodes.size());
    for (const DwordMove &move : moves.dwords) {
      NodeIndex node = move.edge ? first : static_cast<NodeIndex>(flow_.nodes.size());
      while (node < flow_.nodes.size() && flow_.nodes[node].place != move.to)
        ++node;
      if (node == flow_.nodes.size())
        addNode(row, Role::Move, move.to, isReal);
      if (move.edge)
        locate(move.from).openReads.push_back({*move.edge, true, node});
      else
        read(locate(move.from), row, node);
    }
    for (NodeIndex node = first, end = static_cast<NodeIndex>(flow_.nodes.size()); node < end;
         ++node)
      write(locate(flow_.nodes[node].place), node);
  }

  template <class Visit> void forTrackedDwords(Reg reg, Visit visit) {
    const auto file = byRegister_.find(fileOf(reg));
    if (file == byRegister_.end())
      return;
    const std::size_t size = file->second.size();
    const std::size_t end = reg.isWhole() ? size : reg.firstDword() + reg.dwords();
    for (std::size_t dword = reg.firstDword(); dword < std::min(end, size); ++dword)
      if (Location *location = file->second[dword])
        visit(*location);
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
        forTrackedDwords(operand.reg(), [&](Location &location) {
          read(location, row, addNode(row, Role::Use, location.place));
          for (Location *lane : location.lanes)
            read(*lane, row, addNode(row, Role::Use, lane->place));
        });
    for (const Operand &operand : operands)
      if (operand.isDef && counts(operand))
        forTrackedDwords(operand.reg(), [&](Location &location) {
          write(location, addNode(row, Role::Def, location.place));
        });
  }

  std::optional<NodeIndex> lastWriteIn(const Location &location, BlockIndex index) const {
    const ListedBlock &block = listing_.block(index);
    const auto rowOf = [&](NodeIndex node) { return flow_.nodes[node].row; };
    const auto after = std::ranges::lower_bound(location.writes, block.end, {}, rowOf);
    if (after == location.writes.begin() || rowOf(after[-1]) < block.label)
      return std::nullopt;
    return after[-1];
  }

  /// Walks back from the top of `start` to the writes, or to blocks whose answer is known.
  const std::vector<NodeIndex> &reaching(const Location &location, BlockIndex start) {
    if (const auto known = answers_.find(start); known != answers_.end())
      return known->second;
    std::vector<NodeIndex> writes;
    std::vector<BlockIndex> work{start};
    ++stamp_;
    while (!work.empty()) {
      const BlockIndex block = work.back();
      work.pop_back();
      if (block == BlockIndex{} && location.place.reg.isPhysical() && isLiveIn(location.place.reg))
        writes.push_back(liveIn_ ? *liveIn_
                                 : liveIn_.emplace(addNode(Row{}, Role::Def, location.place)));
      for (const BlockIndex from : listing_.block(block).predecessors) {
        if (std::exchange(visited_[indexOf(from)], stamp_) == stamp_)
          continue;
        if (const auto write = lastWriteIn(location, from))
          writes.push_back(*write);
        else if (const auto known = answers_.find(from); known != answers_.end())
          writes.insert(writes.end(), known->second.begin(), known->second.end());
        else
          work.push_back(from);
      }
    }
    std::ranges::sort(writes);
    writes.erase(std::unique(writes.begin(), writes.end()), writes.end());
    return answers_[start] = std::move(writes);
  }

  bool isLiveIn(Reg reg) const {
    return !listing_.snapshot().state.properties.contains("TracksLiveness") ||
           std::ranges::count(liveInDwords(listing_.blocks().front()), reg) > 0;
  }

  void resolve(const Location &location) {
    answers_.clear();
    liveIn_.reset();
    const bool writtenOnce = location.place.reg.isVirtual() && location.writes.size() == 1;
    for (const OpenRead &open : location.openReads) {
      std::optional<NodeIndex> only;
      if (writtenOnce)
        only = location.writes[0];
      else if (open.atBlockEnd)
        only = lastWriteIn(location, open.block);
      if (only)
        flow_.edges.push_back({*only, open.reader});
      else
        for (const NodeIndex write : reaching(location, open.block))
          flow_.edges.push_back({write, open.reader});
    }
  }

  const Listing &listing_;
  ValueFlow flow_;
  std::deque<Location> locations_;
  /// For each virtual register, slot and physical file, the location of each dword, or null.
  std::unordered_map<Reg, std::vector<Location *>> byRegister_;

  using Recent = std::pair<Reg, std::vector<Location *> *>;
  std::array<Recent, 2> recent_{};

  std::map<BlockIndex, std::vector<NodeIndex>> answers_;
  std::optional<NodeIndex> liveIn_;
  std::vector<std::uint32_t> visited_;
  std::uint32_t stamp_ = 0;
};

} // namespace

ValueFlow findValueFlow(const Listing &listing) { return FlowBuilder(listing).run(); }

} // namespace mirscope
