#include "analysis/exec/mask_flow.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace mirscope {
namespace {

/// The content of one cell: one dword of a mask.
struct Value {
  enum class Dword : std::uint8_t { Unknown, Low, High, Either };
  Mask mask = Mask::NoLanes;
  Dword dword = Dword::Unknown;
  std::optional<ComputationIndex> origin;

  bool known() const { return dword != Dword::Unknown; }
  bool fits(Dword wanted) const { return dword == wanted || dword == Dword::Either; }
  bool isEmpty() const { return known() && mask == Mask::NoLanes; }
};

/// A value for each cell. A block changes few of them, so copies share the rest, a chunk at a time.
class State {
public:
  State() = default;
  explicit State(std::size_t cells)
      : chunks_((cells + chunkSize - 1) / chunkSize, std::make_shared<Chunk>()), size_(cells) {}

  std::size_t size() const { return size_; }
  const Value &operator[](std::size_t cell) const {
    return (*chunks_[cell / chunkSize])[cell % chunkSize];
  }
  Value &edit(std::size_t cell) {
    std::shared_ptr<Chunk> &chunk = chunks_[cell / chunkSize];
    if (chunk.use_count() > 1)
      chunk = std::make_shared<Chunk>(*chunk);
    return (*chunk)[cell % chunkSize];
  }
  template <class Merge> void mergeWith(const State &other, Merge merge) {
    for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk)
      if (chunks_[chunk] != other.chunks_[chunk])
        for (std::size_t cell = chunk * chunkSize; cell < (chunk + 1) * chunkSize; ++cell)
          merge(edit(cell), other[cell]);
  }

private:
  static constexpr std::size_t chunkSize = 64;
  using Chunk = std::array<Value, chunkSize>;

  std::vector<std::shared_ptr<Chunk>> chunks_;
  std::size_t size_ = 0;
};

Value::Dword dwordAt(unsigned index) { return index == 0 ? Value::Dword::Low : Value::Dword::High; }

/// What a cell holds at the top of a loop, from the strongest claim to the weakest.
struct Assumption {
  enum class Claim : std::uint8_t {
    Unchanged,
    /// For EXEC: some of the lanes that came in.
    Shrinks,
    /// Exactly the lanes that have left the loop.
    LanesThatLeft,
    /// Some of those, as a kill took the others.
    SomeThatLeft,
    Anything
  };
  Claim claim = Claim::Unchanged;
  Value::Dword dword = Value::Dword::Either;
  /// The `SomeThatLeft` cells of one group hold the same mask.
  std::size_t group = 0;
};
using Claim = Assumption::Claim;
using Assumptions = std::map<BlockIndex, std::map<Cell, Assumption>>;

/// Whether every lane is off when control takes this edge.
bool execIsEmptyOn(const Listing &listing, BlockIndex from, BlockIndex to) {
  const ListedBlock &block = listing.block(from);
  for (Row row = rowBefore(block.end); row > block.label; --row) {
    const Instr &instr = *listing.instr(row);
    const auto target = std::ranges::find(instr.operands(), OperandKind::Block, &Operand::kind);
    if (target == instr.operands().end())
      break;
    const bool taken = listing.findBlock(target->block()) == to;
    if (const isa::Opcode &opcode = isa::describe(instr); opcode.tested == RegFile::Exec)
      return taken == opcode.branchesIf(RegFile::Exec, isa::Condition::Zero) &&
             block.successors.size() == 2;
  }
  return false;
}

class Interpreter {
public:
  Interpreter(const Listing &listing, const MaskProgram &program, Assumptions &assumptions)
      : listing_(listing), program_(program), assumptions_(assumptions),
        arriving_(listing.blocks().size()), done_(listing.blocks().size()) {
    flow_.blocks.resize(listing.blocks().size());
    flow_.entry = algebra().fresh();
    for (unsigned i = 0; i < program.exec.dwords(); ++i)
      execCells_.push_back(program.cells.at({program.exec.part(i)}));
  }

  /// Empty where an assumption had to be weakened.
  std::optional<MaskFlow> run() {
    State entry(program_.cells.size());
    write(entry, program_.exec, flow_.entry, {});
    arriving_[0].push_back({std::move(entry), false});
    for (const BlockIndex block : listing_.reversePostOrder())
      runBlock(block);
    return weakened_ ? std::nullopt : std::optional(std::move(flow_));
  }

private:
  struct Arrival {
    State state;
    bool execIsEmpty;
  };

  MaskAlgebra &algebra() { return flow_.algebra; }

  void write(State &state, Reg reg, Mask mask, std::optional<ComputationIndex> origin) const {
    const bool uniform = mask == Mask::NoLanes || mask == Mask::AllLanes;
    for (unsigned i = 0; i < reg.dwords(); ++i)
      if (const auto cell = program_.cellOf({reg.part(i)}))
        state.edit(indexOf(*cell)) = {mask, uniform ? Value::Dword::Either : dwordAt(i), origin};
  }

  /// Where the dwords are not those of one known mask, they become a new unknown.
  MaskReading read(State &state, const MaskOperand &operand) {
    if (operand.kind == MaskOperand::Kind::Constant) {
      const auto [known, added] = constants_.try_emplace(operand.constant);
      if (added)
        known->second = algebra().fresh();
      return {operand, known->second};
    }
    if (operand.kind == MaskOperand::Kind::Unknown)
      return {operand, algebra().fresh()};
    const auto at = [&](unsigned dword) {
      const auto cell = program_.cellOf({operand.reg.part(dword)});
      return cell ? state[indexOf(*cell)] : Value{};
    };
    const Value low = at(0);
    const unsigned last = operand.reg.dwords() - 1;
    if (low.fits(dwordAt(0)) && at(last).fits(dwordAt(last)) && at(last).mask == low.mask)
      return {operand, low.mask, low.origin};
    const Mask unknown = algebra().fresh();
    write(state, operand.reg, unknown, {});
    return {operand, unknown};
  }

  Mask exec(State &state) { return read(state, {MaskOperand::Kind::Register, program_.exec}).mask; }

  Mask widenToQuads(Mask mask) {
    if (mask == Mask::NoLanes || mask == Mask::AllLanes || flow_.quadsOf.contains(mask))
      return mask;
    const auto [known, added] = quads_.try_emplace(mask);
    if (added) {
      known->second = algebra().apply(Logic::Or, mask, algebra().fresh());
      flow_.quadsOf.emplace(known->second, mask);
    }
    return known->second;
  }

  ComputationIndex compute(State &state, Row row, const MaskOp &op) {
    const MaskReading a = read(state, op.a);
    const MaskReading b = op.logic == Logic::A ? MaskReading{} : read(state, op.b);
    const Mask plain = algebra().apply(op.logic, a.mask, b.mask);
    const auto index = idAt<ComputationIndex>(flow_.computations.size());
    flow_.computations.push_back({row, op, {a, b}, op.toQuads ? widenToQuads(plain) : plain});
    if (op.result.kind == MaskOperand::Kind::Register)
      write(state, op.result.reg, flow_.computations.back().result, index);
    return index;
  }

  static void move(State &state, const CellMoves &moves, std::optional<BlockIndex> edge) {
    std::vector<std::pair<Cell, Value>> results;
    for (const CellMoves::Move &move : moves.moves)
      if (!move.edge || move.edge == edge)
        results.emplace_back(move.to, move.from ? state[indexOf(*move.from)] : Value{});
    for (const auto &[cell, value] : results)
      state.edit(indexOf(cell)) = value;
  }

  void runBlock(BlockIndex index) {
    const ListedBlock &block = listing_.block(index);
    BlockMasks &masks = flow_.blocks[indexOf(index)];
    std::vector<Arrival> arrivals = std::exchange(arriving_[indexOf(index)], {});
    const bool enteredEmpty = arrivals.size() == block.predecessors.size() &&
                              std::ranges::all_of(arrivals, &Arrival::execIsEmpty);
    State state = join(std::move(arrivals));
    masks.onArrival = exec(state);
    if (std::ranges::any_of(block.predecessors, [&](auto from) {
          return listing_.block(from).reachable && !done_[indexOf(from)];
        }))
      enterLoop(index, state);
    Mask current = masks.atTop = exec(state);
    for (const MaskStep &step : program_.blocks[indexOf(index)].steps) {
      ExecWrite event{step.row, rowAfter(step.row)};
      if (const auto *op = std::get_if<MaskOp>(&step.action)) {
        event.computation = compute(state, step.row, *op);
        event.effective = op->atBlockTop ? block.firstInstr() : event.effective;
      } else {
        move(state, std::get<CellMoves>(step.action), {});
      }
      event.mask = exec(state);
      if (std::exchange(current, event.mask) != event.mask)
        masks.writes.push_back(event);
    }
    done_[indexOf(index)] = true;
    for (const BlockIndex &to : block.successors) {
      State next = &to == &block.successors.back() ? std::exchange(state, {}) : state;
      move(next, program_.blocks[indexOf(to)].phis, index);
      if (done_[indexOf(to)])
        checkBackEdge(to, next);
      else
        arriving_[indexOf(to)].push_back({std::move(next), (enteredEmpty && masks.writes.empty()) ||
                                                               execIsEmptyOn(listing_, index, to)});
    }
  }

  State join(std::vector<Arrival> arrivals) {
    // Where EXEC is empty so is any part of it, so such an edge agrees with a narrower mask.
    for (Arrival &arrival : arrivals)
      for (Arrival &other : arrivals)
        if (arrival.execIsEmpty && algebra().isSubset(exec(other.state), exec(arrival.state)))
          write(arrival.state, program_.exec, exec(other.state), {});
    State state = std::move(arrivals.front().state);
    for (std::size_t i = 1; i < arrivals.size(); ++i) {
      const Mask choice = algebra().fresh();
      state.mergeWith(arrivals[i].state,
                      [&](Value &value, const Value &other) { merge(value, other, choice); });
    }
    return state;
  }

  void merge(Value &value, const Value &other, Mask choice) {
    const Value::Dword dword = value.dword == Value::Dword::Either ? other.dword : value.dword;
    if (dword == Value::Dword::Unknown || !other.fits(dword)) {
      value = {};
      return;
    }
    if (value.origin != other.origin && !other.isEmpty())
      value.origin = value.isEmpty() ? other.origin : std::nullopt;
    value.mask = algebra().select(choice, value.mask, other.mask);
    value.dword = dword;
  }

  void enterLoop(BlockIndex header, State &state) {
    const Mask arrived = exec(state);
    std::map<Cell, Assumption> &assumed = assumptions_[header];
    const Claim ofExec = assumed[execCells_.front()].claim;
    Mask looping = ofExec == Claim::Unchanged ? arrived : algebra().fresh();
    if (ofExec == Claim::Shrinks)
      looping = algebra().apply(Logic::And, arrived, looping);
    const Mask left = algebra().apply(Logic::AAndNotB, arrived, looping);
    std::map<std::size_t, Mask> groups;
    for (const auto &[cell, assumption] : assumed) {
      if (assumption.claim == Claim::Unchanged)
        continue;
      Value &value = state.edit(indexOf(cell));
      if (assumption.claim == Claim::Anything || !value.isEmpty())
        value = {};
      else if (assumption.claim == Claim::LanesThatLeft)
        value = {left, assumption.dword};
      else
        value = {
            groups
                .try_emplace(assumption.group, algebra().apply(Logic::And, left, algebra().fresh()))
                .first->second,
            assumption.dword};
    }
    write(state, program_.exec, looping, {});
    atLoopTops_[header] = state;
  }

  void weaken(Assumption &assumption, Claim claim) {
    assumption.claim = claim;
    weakened_ = true;
  }

  void checkBackEdge(BlockIndex header, State &state) {
    const BlockMasks &masks = flow_.blocks[indexOf(header)];
    std::map<Cell, Assumption> &assumed = assumptions_[header];
    const Mask looping = exec(state);
    Assumption &ofExec = assumed[execCells_.front()];
    if (ofExec.claim != Claim::Anything && !algebra().isSubset(looping, masks.onArrival))
      weaken(ofExec, Claim::Anything);
    else if (ofExec.claim == Claim::Unchanged && looping != masks.onArrival)
      weaken(ofExec, Claim::Shrinks);
    const Mask left = algebra().apply(Logic::AAndNotB, masks.onArrival, looping);
    const State &atTop = atLoopTops_.at(header);
    std::map<std::size_t, Mask> groups;
    for (std::size_t i = 0; i < state.size(); ++i) {
      const auto cell = idAt<Cell>(i);
      const bool same = state[i].fits(atTop[i].dword) && state[i].mask == atTop[i].mask;
      if (atTop[i].known() && (!same || assumed.contains(cell)) &&
          std::ranges::count(execCells_, cell) == 0)
        checkCell(assumed[cell], state[i], left, groups);
    }
  }

  void checkCell(Assumption &assumption, const Value &value, Mask left,
                 std::map<std::size_t, Mask> &groups) {
    if (assumption.dword == Value::Dword::Either && value.dword != Value::Dword::Either) {
      assumption.dword = value.dword;
      weakened_ = true;
    }
    const bool exact = assumption.claim != Claim::SomeThatLeft && value.mask == left;
    if (!value.known() || !value.fits(assumption.dword) || !algebra().isSubset(value.mask, left) ||
        (assumption.claim == Claim::SomeThatLeft &&
         groups.try_emplace(assumption.group, value.mask).first->second != value.mask)) {
      weaken(assumption, Claim::Anything);
    } else if (exact && assumption.claim == Claim::Unchanged) {
      weaken(assumption, Claim::LanesThatLeft);
    } else if (!exact && assumption.claim < Claim::SomeThatLeft) {
      assumption.group = indexOf(value.mask);
      weaken(assumption, Claim::SomeThatLeft);
    }
  }

  const Listing &listing_;
  const MaskProgram &program_;
  Assumptions &assumptions_;
  MaskFlow flow_;
  std::vector<Cell> execCells_;
  std::vector<std::vector<Arrival>> arriving_;
  std::vector<bool> done_;
  std::map<BlockIndex, State> atLoopTops_;
  std::unordered_map<Mask, Mask> quads_;
  std::map<std::int64_t, Mask> constants_{{0, Mask::NoLanes}, {-1, Mask::AllLanes}};
  bool weakened_ = false;
};

} // namespace

MaskFlow runMaskProgram(const Listing &listing, const MaskProgram &program) {
  // Each round weakens something, and real code settles in three or four.
  constexpr unsigned maxRounds = 64;
  Assumptions assumptions;
  for (unsigned round = 0; round < maxRounds; ++round)
    if (std::optional<MaskFlow> flow = Interpreter(listing, program, assumptions).run())
      return std::move(*flow);
  throw MasksTooComplex();
}

} // namespace mirscope
