#include "check/lanes.h"

#include "align/sequence.h"
#include "check/cause.h"
#include "check/pass_rules.h"
#include "check/real/example.h"
#include "check/real/real_finding.h"
#include "check/sides.h"
#include "check/stand_in_trial.h"
#include "support/error.h"

#include <algorithm>

namespace mirscope {

using namespace check;

/// The steps of one run of one instruction.
struct StepRange {
  StepIndex begin{};
  StepIndex end{};
};

namespace {

std::vector<StepRange> groupByInstruction(const Recording &recording) {
  std::vector<StepRange> ranges;
  for (std::size_t i = 0; i < recording.steps.size(); ++i) {
    const auto step = idAt<StepIndex>(i);
    if (ranges.empty() || recording.op(step).row != recording.op(ranges.back().begin).row ||
        recording.steps[i].op <= recording.steps[i - 1].op)
      ranges.push_back({step});
    ranges.back().end = idAt<StepIndex>(i + 1);
  }
  return ranges;
}

} // namespace

struct WaveReplay::State {
  State(ProgramRef before, ProgramRef after, const PassRules &rules, bool isReal)
      : pairing(std::move(before), std::move(after), rules.tolerance),
        owned(isReal ? std::unique_ptr<Trial>(std::make_unique<RealTrial>(pairing, rules))
                     : std::make_unique<StandInTrial>(pairing)),
        trial(*owned) {}

  std::optional<Cause> run(const WaveChoice &wave) {
    if (!wave.isReal) {
      const auto difference =
          static_cast<StandInTrial &>(trial).run(wave.seed, StandInTrial::Depth::Replay).difference;
      return difference ? std::optional(findCause(trial, *difference)) : std::nullopt;
    }
    auto &real = static_cast<RealTrial &>(trial);
    const auto mismatch = real.run(wave, true).mismatch;
    if (!mismatch || mismatch->kind == Mismatch::Kind::Effects || !explainMismatch(real, *mismatch))
      return std::nullopt;
    return findRealCause(real, *mismatch);
  }

  LaneNumber numberOf(Word word) const {
    using Quality = LaneNumber::Quality;
    Quality quality = word.has(mark::frame) ? Quality::Placed : Quality::Real;
    if (trial.launch().isReal ? word.has(mark::standIn) : !word.has(mark::exact))
      quality = Quality::StandIn;
    else if (word.has(mark::loose | mark::poison))
      quality = Quality::Uncertain;
    return {word.bits, word.undefined, quality};
  }

  /// By lane, one half of a cell and the step that wrote it.
  using Halves = std::array<std::pair<Word, std::optional<StepIndex>>, 64>;
  Halves heldHalf(const History &history, Spot spot) const {
    Halves halves;
    const auto fill = [&](Value value, LaneMask lanes, Part part, std::optional<StepIndex> step) {
      for (; lanes != 0; lanes &= lanes - 1)
        halves.at(firstLane(lanes)) = {extract(trial.store().at(value, firstLane(lanes)), part),
                                       step};
    };
    LaneMask rest = allLanes;
    for (auto write = history.previousWrite(spot); write && rest != 0;
         write = history.previousWrite(spot)) {
      const bool isWhole =
          history.program().writes(history.recording().op(write->step))[write->index].part ==
          Part::Whole;
      fill(history.recording().out(write->step)[write->index], rest & history.reachedLanes(*write),
           isWhole ? spot.half : Part::Low, write->step);
      rest &= ~history.reachedLanes(*write);
      spot.step = write->step;
    }
    fill(history.recording().initial[indexOf(spot.cell)], rest, spot.half, std::nullopt);
    return halves;
  }

  const Recording &recording(PassSide side) const {
    return side == PassSide::Before ? trial.before() : trial.after();
  }

  void addMoment(std::optional<StepRange> before, std::optional<StepRange> after) {
    WaveMoment moment;
    for (const PassSide side : {PassSide::Before, PassSide::After}) {
      const auto &range = side == PassSide::Before ? before : after;
      std::vector<StepRange> &own = ranges.at(indexOf(side));
      const StepIndex reached = own.empty() ? StepIndex{} : own.back().end;
      own.push_back(range.value_or(StepRange{reached, reached}));
      if (range)
        moment.runs.at(indexOf(side)) = {
            recording(side).op(range->begin).row,
            trial.launch().real(recording(side).step(range->begin).exec)};
    }
    moments.push_back(moment);
  }

  void interleave() {
    const std::array groups{groupByInstruction(trial.before()), groupByInstruction(trial.after())};
    std::array<std::vector<std::uint64_t>, 2> ids;
    for (std::size_t side = 0; side < 2; ++side)
      for (const StepRange &range : groups.at(side)) {
        const Recording &own = recording(idAt<PassSide>(side));
        ids.at(side).push_back(indexOf(own.program->instr(own.op(range.begin)).id()));
      }
    std::size_t before = 0;
    std::size_t after = 0;
    const auto catchUp = [&](std::size_t beforeEnd, std::size_t afterEnd) {
      while (before < beforeEnd)
        addMoment(groups[0][before++], std::nullopt);
      while (after < afterEnd)
        addMoment(std::nullopt, groups[1][after++]);
    };
    for (const auto &[first, second] : matchSequences(ids[0], ids[1])) {
      catchUp(first, second);
      addMoment(groups[0][before++], groups[1][after++]);
    }
    catchUp(groups[0].size(), groups[1].size());
  }

  MomentIndex momentOf(PassSide side, StepIndex step) const {
    const std::vector<StepRange> &own = ranges.at(indexOf(side));
    return idAt<MomentIndex>(std::ranges::upper_bound(own, step, {}, &StepRange::end) -
                             own.begin());
  }

  LaneValues held(PassSide side, CellIndex cell, StepIndex step, LaneValues::Role role) const {
    const History history(recording(side), trial.store(), trial.launch());
    const Cell &info = history.program().cell(cell);
    const bool isWholeSlot =
        info.reg.isStack() && history.program().listing->regInfo(info.reg.whole()).bits == 32;
    LaneValues values{role, isWholeSlot ? info.reg.whole() : info.reg, info.isVector};
    const Halves low = heldHalf(history, {.step = step, .cell = cell, .half = Part::Low});
    const Halves high = heldHalf(history, {.step = step, .cell = cell, .half = Part::High});
    for (unsigned lane = 0; lane < trial.launch().waveSize; ++lane) {
      const LaneNumber number =
          numberOf(insert(low.at(lane).first, high.at(lane).first, Part::High));
      const auto writer = std::max(low.at(lane).second, high.at(lane).second);
      const auto written = writer ? std::optional(momentOf(side, *writer)) : std::nullopt;
      auto source = std::ranges::find_if(values.sources, [&](const LaneSource &it) {
        return it.number == number && it.written == written;
      });
      if (source == values.sources.end())
        source = values.sources.insert(source,
                                       {0, number, history.describe({step, cell, lane}), written});
      source->lanes |= LaneMask{1} << lane;
    }
    return values;
  }

  LaneMask differing(StepIndex step, std::size_t read) const {
    const auto partner = trial.partner(step);
    const Op &op = trial.after().op(step);
    if (!partner || trial.before().op(*partner).signature != op.signature ||
        trial.before().op(*partner).reads != op.reads)
      return 0;
    const auto against = [&](std::size_t other) {
      return trial.wrongLanes(trial.before().in(*partner)[other], step, read,
                              trial.after().step(step).exec & trial.before().step(*partner).exec);
    };
    const LaneMask lanes = against(read);
    return trial.launch().real(
        op.commutes ? lanes & against(swappedRead(trial.before().op(*partner), read)) : lanes);
  }

  void addAccesses(PassSide side, StepRange range, LaneValues::Role role,
                   std::vector<LaneValues> &all) const {
    const Program &program = *recording(side).program;
    const bool reads = role == LaneValues::Role::Read;
    for (std::size_t i = indexOf(range.begin); i < indexOf(range.end); ++i) {
      const Op &op = recording(side).op(idAt<StepIndex>(i));
      const auto accesses = reads ? program.reads(op) : program.writes(op);
      for (std::size_t k = 0; k < accesses.size() && (op.isMain || op.action != Action::Undefine);
           ++k) {
        const Reg reg = program.cell(accesses[k].cell).reg;
        const auto isShown = [&](const LaneValues &values) {
          return values.role == role && values.reg.overlaps(reg);
        };
        if (reg.file == RegFile::None || std::ranges::any_of(all, isShown))
          continue;
        all.push_back(held(side, accesses[k].cell, reads ? range.begin : range.end, role));
        if (reads && side == PassSide::After)
          all.back().differing = differing(idAt<StepIndex>(i), k);
      }
    }
  }

  Pairing pairing;
  std::unique_ptr<Trial> owned;
  Trial &trial;
  std::vector<WaveMoment> moments;
  /// By side and moment; empty ranges where a side stands still.
  std::array<std::vector<StepRange>, 2> ranges;
  std::optional<MomentIndex> fault;
};

WaveReplay::WaveReplay(const Run &run, const Position &position, const WaveChoice &wave) {
  const FunctionTrace &function = run.function(position.function);
  const PassRun &pass = function.pass(position.pass);
  if (pass.mir == nullptr)
    throw UserError("There is no machine code to run until instruction selection.");
  Sides sides(run, position.function);
  ProgramRef before = function.mirBefore(position.pass) ? sides.before(position.pass) : nullptr;
  ProgramRef after = sides.after(position.pass);
  if (before == nullptr || !before->obstacle.empty())
    before = after;
  if (!wave.isReal && (before->isGeneric || after->isGeneric))
    throw UserError("Generic MIR runs only on real values.");
  const isa::Depth depth = wave.isReal ? isa::Depth::Values : isa::Depth::Flow;
  const auto decodeBoth = [&](const ResultRegisters &results) {
    before = sides.again(*before, depth, results);
    after = sides.again(*after, depth, results);
  };
  decodeBoth({});
  if (!after->obstacle.empty())
    throw UserError("The simulator cannot run this: " + std::string(after->obstacle) + ".");
  if (before->obstacle.empty() &&
      std::ranges::none_of(before->ops, [](const Op &op) { return op.effect != Effect::None; }))
    decodeBoth(findResultRegisters(*before, *after));
  state_ = std::make_unique<State>(before->obstacle.empty() ? before : after, after,
                                   rulesOf(run, function, position.pass), wave.isReal);
  const std::optional<Cause> cause = state_->run(wave);
  state_->interleave();
  if (cause)
    state_->fault =
        state_->momentOf(cause->isRemoved ? PassSide::Before : PassSide::After, cause->culprit);
}

WaveReplay::WaveReplay(WaveReplay &&other) noexcept = default;
WaveReplay::~WaveReplay() = default;

bool WaveReplay::hasBefore() const {
  return state_->pairing.before().listing != state_->pairing.after().listing;
}

unsigned WaveReplay::waveSize() const { return state_->trial.launch().waveSize; }

const Listing &WaveReplay::listing(PassSide side) const {
  return *state_->recording(side).program->listing;
}

const std::vector<WaveMoment> &WaveReplay::moments() const { return state_->moments; }

std::optional<MomentIndex> WaveReplay::fault() const { return state_->fault; }

std::optional<MomentIndex> WaveReplay::find(InstrId instr, std::optional<MomentIndex> from) const {
  const std::size_t start = from ? indexOf(*from) + 1 : 0;
  for (const PassSide side : {PassSide::After, PassSide::Before}) {
    const auto row = listing(side).rowOf(instr);
    for (std::size_t i = 0; row && i < moments().size(); ++i) {
      const std::size_t index = (start + i) % moments().size();
      if (const auto &run = moments()[index].on(side); run && run->row == row)
        return idAt<MomentIndex>(index);
    }
  }
  return std::nullopt;
}

std::string_view WaveReplay::ending(PassSide side) const {
  constexpr std::array<std::string_view, 6> phrases{
      "returns",
      "traps",
      "runs off the end of a block",
      "is stopped in a loop that does not end on these values",
      "stops at a branch on an undefined value",
      "stops at a branch that the simulator cannot follow"};
  return phrases.at(indexOf(state_->recording(side).ending));
}

std::vector<LaneValues> WaveReplay::inspect(MomentIndex moment, PassSide side,
                                            std::optional<Reg> watched) const {
  const StepRange range = state_->ranges.at(indexOf(side)).at(indexOf(moment));
  std::vector<LaneValues> all;
  state_->addAccesses(side, range, LaneValues::Role::Read, all);
  state_->addAccesses(side, range, LaneValues::Role::Written, all);
  const std::vector<Cell> &cells = state_->recording(side).program->cells;
  for (std::size_t i = 0; watched && i < cells.size(); ++i)
    if (cells[i].reg.overlaps(*watched))
      all.push_back(state_->held(side, idAt<CellIndex>(i), range.end, LaneValues::Role::Watched));
  return all;
}

std::vector<LaneAccess> WaveReplay::accesses(MomentIndex moment, PassSide side) const {
  const StepRange range = state_->ranges.at(indexOf(side)).at(indexOf(moment));
  const Recording &recording = state_->recording(side);
  std::vector<LaneAccess> all;
  for (auto touch =
           std::ranges::lower_bound(recording.memory.touches, range.begin, {}, &Touch::step);
       touch != recording.memory.touches.end() && touch->step < range.end; ++touch) {
    const Op &op = recording.program->op(touch->op);
    all.push_back({op.action == Action::Store, state_->trial.launch().real(touch->lanes), op.detail,
                   locationText(touch->location)});
  }
  return all;
}

std::vector<WaveInput> WaveReplay::inputs(unsigned lane) const {
  constexpr std::size_t mostInputs = 48;
  const Recording &recording = state_->trial.after();
  const History history(recording, state_->trial.store(), state_->trial.launch());
  std::vector<WaveInput> all;
  std::set<CellIndex> seen;
  for (std::size_t i = 0;
       state_->trial.launch().isReal && i < recording.steps.size() && all.size() < mostInputs;
       ++i) {
    const auto step = idAt<StepIndex>(i);
    const Op &op = recording.op(step);
    for (const Access &read :
         op.handsBack ? std::span<const Access>() : recording.program->reads(op))
      if (const Cell &cell = recording.program->cell(read.cell);
          cell.start == Cell::Start::Seeded && cell.reg.isPhysical() &&
          cell.reg.file != RegFile::Scc && !cell.initial.has(mark::frame | mark::standIn) &&
          seen.insert(read.cell).second)
        all.push_back({compactName(cell.reg), cell.reg, 0, cell.isVector,
                       history.store().at(recording.initial[indexOf(read.cell)], lane).bits});
    for (const Access &write : recording.program->writes(op))
      seen.insert(write.cell);
    const auto start =
        op.action == Action::Load && op.detail >= 4 ? history.locationOf(step, lane) : std::nullopt;
    for (std::size_t dword = 0; start && start->address % 4 == 0 && dword < op.writes; ++dword) {
      const Location at = *start + static_cast<std::int64_t>(4 * dword);
      if (history.storesRead({step, dword}, lane).empty() &&
          std::ranges::count(all, locationText(at), &WaveInput::name) == 0)
        all.push_back(
            {locationText(at), {}, at.key(), false, history.written({step, dword}, lane).bits});
    }
  }
  return all;
}

} // namespace mirscope
