#include "check/real/ir_trial.h"

#include "check/coverage.h"
#include "check/real/example.h"
#include "check/real/real_finding.h"
#include "check/real/suspect.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace mirscope::check {
namespace {

Word wordOf(IrWord word) {
  return {word.bits, word.undefined,
          (word.isUnknown ? mark::standIn : 0) | (word.isLoose ? mark::loose : 0)};
}

Location locationAt(std::uint64_t key) {
  return {static_cast<Space>(key >> 56U), key & isa::lowBits(56)};
}

/// Of a store that differs, what its register should hold. `held` is what it does hold.
Word wantedInRegister(const Mismatch &mismatch, Word held) {
  const std::uint32_t wrong = (mismatch.was.bits ^ mismatch.is.bits) | mismatch.is.undefined;
  const std::uint32_t shown = isa::lowBits(std::bit_width(wrong | mismatch.is.bits));
  unsigned shift = 0;
  while (shift < 24 && ((held.bits >> shift) & shown) != mismatch.is.bits)
    shift += 8;
  return {(mismatch.was.bits & shown) << shift, ~((shown & ~mismatch.was.undefined) << shift)};
}

Reg registerAt(ArgumentPlace place) {
  return Reg::physical(place.kind == ArgumentPlace::Kind::Sgpr ? RegFile::Sgpr : RegFile::Vgpr,
                       place.number);
}

} // namespace

IrTrial::IrTrial(const Program &program, const IrReference &reference, const PassRules &rules)
    : program_(program), reference_(reference),
      conventions_{.sccCopiesAreMasks = copiesSccAsMask(program),
                   .forgetsMemory = true,
                   .floats = floatRulesOf(program, program, rules)},
      palette_(program, program) {}

/// The places of the arguments are worked out, not read, so they are held against the live-ins.
std::string_view IrTrial::obstacle() const {
  if (reference_.waves.empty())
    return reference_.obstacle;
  const FunctionState &state = program_.listing->snapshot().state;
  std::vector<Reg> known{program_.frame.descriptor, program_.frame.stackPointer};
  for (const isa::LaunchValue &id : isa::architectedGroupIds())
    known.push_back(id.reg);
  for (const auto &entry : *state.info)
    if (const auto place = entry.first.starts_with("argumentInfo.")
                               ? isa::findLaunchValue(*program_.listing,
                                                      entry.first.substr(entry.first.find('.') + 1))
                               : std::nullopt)
      known.push_back(place->reg);
  std::ranges::transform(reference_.arguments, std::back_inserter(known), registerAt);
  const bool isExplained = std::ranges::all_of(
      *program_.listing->blocks().front().block->header.liveIns, [&](const std::string &name) {
        const auto reg = parseListedReg(name);
        return !reg || std::ranges::any_of(known, [&](Reg it) { return it.overlaps(*reg); });
      });
  return isExplained || reference_.arguments.empty()
             ? ""
             : "arguments or results are passed in a way that is not modelled";
}

const IrLane &IrTrial::laneAt(const IrWave &wave, unsigned lane) const {
  return wave.lanes[(request_.onlyLane.value_or(lane) % launch_->waveSize) % wave.lanes.size()];
}

void IrTrial::shareOutLanes() {
  const IrWave &wave = reference_.waves[request_.wave];
  std::vector<LaneMask> masks(wave.lanes.size());
  for (unsigned lane = 0; lane < 64; ++lane)
    masks[&laneAt(wave, lane) - wave.lanes.data()] |= LaneMask{1} << lane;
  lanes_.clear();
  for (std::size_t index = 0; index < masks.size(); ++index)
    if (masks[index] != 0)
      lanes_.emplace_back(masks[index], &wave.lanes[index]);
}

ChosenInputs IrTrial::choose() const {
  const IrWave &wave = reference_.waves[request_.wave];
  ChosenInputs chosen{.memory = {wave.memory.begin(), wave.memory.end()}, .areValid = true};
  const bool isKernel = program_.frame.isEntry;
  for (const auto &[some, lane] : lanes_)
    chooseLaunchValue(program_, "workItemIDX", lane->workItem, some, chosen);
  for (const auto &[name, value] : {std::pair("workItemIDY", wave.workItem[0]),
                                    {"workItemIDZ", wave.workItem[1]},
                                    {"workGroupIDX", wave.workGroup[0]},
                                    {"workGroupIDY", wave.workGroup[1]},
                                    {"workGroupIDZ", wave.workGroup[2]}})
    chooseLaunchValue(program_, name, value, allLanes, chosen);
  if (isKernel)
    chooseLaunchValue(program_, "kernargSegmentPtr", isa::kernelArguments, allLanes, chosen);
  for (std::size_t axis = 0; const isa::LaunchValue &id : isa::architectedGroupIds())
    chosen.registers.push_back(
        {id.reg, wave.workGroup.at(axis++) << std::countr_zero(id.mask), allLanes, id.mask});
  for (const auto &[some, lane] : lanes_)
    for (std::size_t i = 0; i < reference_.arguments.size(); ++i)
      if (const ArgumentPlace place = reference_.arguments[i];
          place.kind == ArgumentPlace::Kind::Stack)
        chosen.memory[Location{Space::Scratch, isa::entryStackPointer + (4 * place.number)}.key()] =
            lane->arguments[i];
      else
        chosen.registers.push_back({registerAt(place), lane->arguments[i], some});
  return chosen;
}

Behaviour IrTrial::expected() {
  const IrWave &wave = reference_.waves[request_.wave];
  Behaviour behaviour;
  for (const auto &[some, lane] : lanes_) {
    behaviour.steering |= lane->isUnsteady ? mark::standIn : 0;
    behaviour.isOpen |= lane->isOpen;
    for (const IrStore &store : lane->stores)
      behaviour.stored.push_back({locationAt(store.location), some, store.written,
                                  wordOf(store.word), 0, store.isOrdered});
  }
  Handed returned{.effect = Effect::Return, .exec = allLanes};
  for (std::size_t i = 0; i < wave.lanes.front().returned.size(); ++i) {
    for (const auto &[some, lane] : lanes_)
      store_.add(some, wordOf(lane->returned[i]));
    returned.values.push_back(store_.finish());
  }
  if (!returned.values.empty() || !program_.frame.isEntry)
    behaviour.handed.push_back(returned);
  expectedResults_ = returned.values;
  return behaviour;
}

std::optional<Comparison> IrTrial::run(const Request &request) {
  request_ = request;
  // The memory of a wave starts the same for all its lanes, and so do arguments on the stack.
  if (std::ranges::count(reference_.arguments, ArgumentPlace::Kind::Stack, &ArgumentPlace::kind) >
      0)
    request_.onlyLane = request.onlyLane.value_or(0);
  launch_.emplace(0, program_.waveSize, false, 1);
  launch_->seed = request.wave;
  launch_->salt = mix(request.wave, 0);
  store_.clear();
  shareOutLanes();
  const Inputs inputs(*launch_, palette_, choose());
  WaveSetup setup{program_,     *launch_,
                  store_,       20000 + (80 * program_.ops.size()),
                  conventions_, request.recordsAll ? Recorded::All : Recorded::Effects};
  setup.inputs = &inputs;
  runWave(setup, recording_);
  const Behaviour ir = expected();
  if (recording_.ending != Ending::Returned &&
      (recording_.ending != Ending::FellOff || !ir.handed.empty()))
    return std::nullopt;
  Behaviour code = behaviourOf(recording_);
  code.isOpen |= std::ranges::any_of(
      code.handed, [&](const Handed &it) { return recording_.op(*it.step).ordersMemory; });
  return compare(ir, code, store_, inputs, 0);
}

Finding IrTrial::explain(const Mismatch &mismatch, const IrReference *detailed) const {
  const History history(recording_, store_, *launch_);
  const IrWave &wave = reference_.waves[request_.wave];
  StepIndex culprit = mismatch.after.value_or(idAt<StepIndex>(recording_.steps.size() - 1));
  std::string message = mismatch.after ? fmt::format("{} writes memory that the IR does not write",
                                                     history.name(culprit))
                                       : "a store of the IR is missing, or goes elsewhere";
  if (mismatch.kind == Mismatch::Kind::Value) {
    const Spot read = history.readSpot(culprit, mismatch.readAfter, firstLane(mismatch.lanes));
    Suspicion suspicion{.lanes = {read.lane}};
    for (unsigned lane = 0; lane < wave.lanes.size() && !request_.onlyLane; ++lane)
      suspicion.lanes.push_back(lane);
    for (const unsigned lane : suspicion.lanes) {
      const Word wanted = mismatch.location
                              ? Word::unknown()
                              : store_.at(expectedResults_[mismatch.readBefore], lane);
      suspicion.wanted.push_back(wanted.has(mark::provenance) ? Word::unknown() : wanted);
    }
    if (mismatch.location)
      suspicion.wanted[0] = wantedInRegister(mismatch, history.word(read));
    const std::size_t count =
        detailed != nullptr && detailed->waves.size() == reference_.waves.size()
            ? detailed->waves[request_.wave].lanes.front().values.size()
            : 0;
    suspicion.known.resize(count);
    for (std::size_t i = 0; i < count; ++i)
      for (const unsigned lane : suspicion.lanes)
        suspicion.known[i].push_back(
            wordOf(laneAt(detailed->waves[request_.wave], lane).values[i]));
    const StepIndex effect = culprit;
    culprit = findSuspect(history, read, std::move(suspicion), conventions_).value_or(effect);
    message = culprit == effect
                  ? fmt::format("{} reads another value than the IR gives", history.name(effect))
                  : fmt::format("{} gives another value than the IR does, which {} reads",
                                history.name(culprit), history.name(effect));
  }
  Finding finding = findingAt(history, culprit, mismatch, message);
  finding.witness->example = describeExample(nullptr, history, mismatch);
  const ChosenInputs chosen = choose();
  finding.witness->example->wave = {.registers = chosen.registers,
                                    .memory = {chosen.memory.begin(), chosen.memory.end()}};
  return finding;
}

Simulation simulateAgainstIr(const Program &program, const IrReference &reference,
                             const PassRules &rules,
                             const std::function<std::optional<IrReference>()> &withValues) {
  IrTrial trial(program, reference, rules);
  if (!trial.obstacle().empty())
    return {Verdict::NotChecked, trial.obstacle()};
  bool observed = false;
  bool hasEnded = false;
  std::string_view reason = reference.leavesCodeUnreached ? leavesCodeUnreached : "";
  for (std::size_t wave = 0; wave < reference.waves.size(); ++wave) {
    const std::optional<Comparison> result = trial.run({wave});
    hasEnded |= result.has_value();
    observed |= result && result->observed;
    if (std::ranges::any_of(reference.waves[wave].lanes, &IrLane::doesMore))
      reason = "the IR has effects that cannot be evaluated, such as calls, atomics and exports";
    if (!result || !result->mismatch) {
      reason = result ? reason : "the code does not end on some inputs on which the IR does";
      continue;
    }
    if (result->mismatch->doubts != 0) {
      reason = doubtOf(result->mismatch->doubts);
      continue;
    }
    // An illegal copy from a VGPR to an SGPR has a meaning only where all lanes agree.
    const auto again =
        trial.run({wave, true,
                   program.copiesVectorToScalar ? std::optional(firstLane(result->mismatch->lanes))
                                                : std::nullopt});
    if (again && again->mismatch && again->mismatch->doubts == 0) {
      const std::optional<IrReference> detailed = withValues();
      return {Verdict::Differs, "",
              trial.explain(*again->mismatch, detailed ? &*detailed : nullptr)};
    }
    reason = needsEqualLanes;
  }
  if (!observed)
    return {Verdict::NothingObserved,
            reason.empty() || (hasEnded && reason == leavesCodeUnreached) ? hasNoEffect : reason};
  return {reason.empty() ? Verdict::NoDifference : Verdict::PartlyChecked, reason};
}

} // namespace mirscope::check
