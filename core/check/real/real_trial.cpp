#include "check/real/real_trial.h"

#include "check/real/convention.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope::check {
namespace {

bool keepsDenormals(const Program &program, const std::string &types) {
  const TargetInfo &info = *program.listing->snapshot().state.info;
  return std::ranges::all_of(std::array{"-input-denormals", "-output-denormals"},
                             [&](const char *which) {
                               const auto entry = info.find("mode." + types + which);
                               return entry != info.end() && entry->second == "true";
                             });
}

bool returnsSomewhere(const Program &program) {
  return std::ranges::any_of(program.ops, [](const Op &op) {
    return op.action == Action::End && op.as<Ending>() == Ending::Returned;
  });
}

/// Hand-written MIR may give the emergency slot a place that its own code uses for something else.
bool sharesEmergencySlot(const Recording &before, const Recording &after) {
  const auto slot = after.program->listing->snapshot().state.registerOf("scavengeFI");
  const auto usesSlot = [&](const Recording &side, const Touch &touch) {
    return side.program->instr(side.program->op(touch.op)).syntax().access.slot() == slot;
  };
  std::set<Location> places;
  for (const Touch &touch : after.memory.touches)
    if (slot && usesSlot(after, touch))
      places.insert(touch.location);
  return !places.empty() && std::ranges::any_of(before.memory.touches, [&](const Touch &touch) {
    return places.contains(touch.location) && !usesSlot(before, touch);
  });
}

bool hasLocalBlock(const Program &program) {
  return std::ranges::any_of(program.listing->snapshot().state.stack,
                             [](const StackObject &it) { return it.localOffset.has_value(); });
}

} // namespace

Effort effortFor(const Program &program) {
  constexpr std::size_t tiny = 60;
  constexpr std::size_t small = 300;
  constexpr std::size_t large = 3000;
  const std::size_t size = program.ops.size();
  if (size <= small)
    return size <= tiny ? Effort{16, 14, 28} : Effort{8, 7, 14};
  return size <= large ? Effort{4, 4, 7} : Effort{2, 2, 4};
}

isa::FloatRules floatRulesOf(const Program &first, const Program &second, const PassRules &rules) {
  isa::FloatRules floats{rules.hasFastMath, false, true, true};
  for (const Program *program : {&first, &second}) {
    floats.keepsSingleDenormals &= keepsDenormals(*program, "fp32");
    floats.keepsOtherDenormals &= keepsDenormals(*program, "fp64-fp16");
    program->listing->forEachInstr([&](Row, const Instr &instr) {
      floats.isFast = floats.isFast || isa::hasFastMath(instr.syntax());
      floats.setsRounding = floats.setsRounding || isa::maySetRounding(instr);
    });
  }
  return floats;
}

void chooseLaunchValue(const Program &program, std::string_view name, std::uint64_t value,
                       LaneMask lanes, ChosenInputs &chosen) {
  const auto place = isa::findLaunchValue(*program.listing, name);
  for (unsigned i = 0; place && i < std::min(place->reg.dwords(), 2U); ++i) {
    // The ids share a register, whose other bits are 0.
    if (name == "workItemIDX")
      chosen.registers.push_back({place->reg, 0, lanes});
    chosen.registers.push_back(
        {place->reg.part(i),
         static_cast<std::uint32_t>(value >> (32 * i)) << std::countr_zero(place->mask), lanes,
         place->mask});
  }
}

RealTrial::RealTrial(const Pairing &pairing, const PassRules &rules)
    : Trial(pairing), rules_(rules), palette_(pairing.before(), pairing.after()) {
  const Program &earlier = pairing.before();
  const Program &later = pairing.after();
  conventions_.floats = floatRulesOf(earlier, later, rules);
  conventions_.trustsCalls = !earlier.isGeneric;
  const bool staysInPlace = earlier.frame.addresses == later.frame.addresses &&
                            earlier.namesFrame == later.namesFrame &&
                            rules.keeps != PassRules::Keeps::All;
  placed_ = staysInPlace ? 0 : mark::frame;
}

ChosenInputs RealTrial::choose(const WaveChoice &wave) const {
  const Program &program = pairing_.before();
  ChosenInputs chosen{.memory = {wave.memory.begin(), wave.memory.end()},
                      .onlyLane = wave.onlyLane};
  if (rules_.isKernel) {
    chooseLaunchValue(program, "kernargSegmentPtr", isa::kernelArguments, allLanes, chosen);
    for (const char *name : {"workGroupIDX", "workGroupIDY", "workGroupIDZ"})
      chooseLaunchValue(program, name, mix(launch_->salt, hashText(name)) % 4, allLanes, chosen);
  }
  // The hardware clears z for an entry function that does not ask for it, and llc relies on that.
  if (const isa::LaunchValue z = isa::architectedGroupIds().back(); program.frame.isEntry)
    chosen.registers.push_back({z.reg, 0, allLanes, z.mask});
  for (const LaneMask group : launch_->groups)
    chooseLaunchValue(program, "workItemIDX", firstLane(group) % rules_.workItems, group, chosen);
  for (const char *name : {"workItemIDY", "workItemIDZ"})
    chooseLaunchValue(program, name, 0, allLanes, chosen);
  chosen.registers.insert(chosen.registers.end(), wave.registers.begin(), wave.registers.end());
  return chosen;
}

void RealTrial::runBefore(const ChosenInputs &chosen, Recorded recorded) {
  inputs_.emplace(*launch_, palette_, chosen);
  store_.clear();
  WaveSetup setup{pairing_.before(), *launch_, store_, fuelBefore(), conventions_, recorded};
  setup.conventions.isReference = true;
  setup.inputs = &*inputs_;
  runWave(setup, before_);
}

/// Chance rarely makes two numbers equal. So some inputs that were compared get the other's value.
void RealTrial::addHints(ChosenInputs &chosen) const {
  for (std::size_t i = 0; i < before_.steps.size(); ++i) {
    const Op &op = before_.op(idAt<StepIndex>(i));
    const std::uint32_t random = mix(indexOf(before_.steps[i].op), launch_->salt);
    if (!pairing_.before().compares(op) || random % 2 == 0)
      continue;
    const isa::Element &element = pairing_.before().calculation(op).elements.front();
    const auto word = [&](std::size_t source, unsigned dword) {
      return store_.at(
          before_.in(idAt<StepIndex>(i))[(element.sources.at(source).offset / 32) + dword],
          firstLane(before_.steps[i].exec));
    };
    for (unsigned dword = 0;
         32 * dword < std::min(element.sources[0].bits, element.sources[1].bits); ++dword) {
      const std::size_t input = word(0, dword).has(mark::origin) ? 0 : 1;
      if (word(input, dword).has(mark::origin))
        chosen.hints.try_emplace(word(input, dword).marks & mark::origin,
                                 word(1 - input, dword).bits);
    }
  }
}

RealTrial::Result RealTrial::run(const WaveChoice &wave, bool recordsAll) {
  const Program &earlier = pairing_.before();
  const Program &later = pairing_.after();
  const Effort effort = effortFor(earlier);
  launch_.emplace(wave.seed, earlier.waveSize, earlier.usesQuads || later.usesQuads, effort.groups);
  partners_.clear();
  ChosenInputs chosen = choose(wave);
  // The second round reaches the comparisons behind those of the first.
  const unsigned rounds = wave.seed >= effort.leastSeeds ? 2 : (wave.seed % 4 == 3 ? 1 : 0);
  for (unsigned round = 0; round < rounds; ++round) {
    runBefore(chosen, Recorded::Comparisons);
    addHints(chosen);
  }
  const Recorded recorded = recordsAll ? Recorded::All : Recorded::Effects;
  runBefore(chosen, recorded);
  after_.clear();
  const bool hasEnded = before_.ending == Ending::Returned ||
                        (before_.ending == Ending::FellOff && !returnsSomewhere(earlier));
  if (!hasEnded && !recordsAll)
    return {{},
            shortfallOf(before_.ending).empty() ? "the wave traps, or reaches unreachable code"
                                                : shortfallOf(before_.ending)};

  WaveSetup second{later, *launch_, store_, fuelAfter(), conventions_, recorded};
  // Generic code that SelectionDAG's code is held against has no such copies.
  second.conventions.sccCopiesAreMasks |= earlier.isGeneric && copiesSccAsMask(later);
  second.inputs = &*inputs_;
  runWave(second, after_);
  if (recordsAll)
    findPartners();
  return hasEnded ? conclude() : Result{};
}

RealTrial::Result RealTrial::conclude() const {
  if (((before_.steering | before_.memory.addressing) & mark::poison) != 0)
    return {{}, "the inputs that were tried lead to undefined behaviour"};
  if (rules_.keeps == PassRules::Keeps::AsBefore && sharesEmergencySlot(before_, after_))
    return {{}, "the function keeps something else in its emergency slot"};
  Behaviour later = behaviourOf(after_, placed_ == 0);
  // Without their places, an address that crosses from one object to another cannot be followed.
  if (rules_.placesObjects && !hasLocalBlock(pairing_.after()))
    later.steering |= mark::standIn;
  const Behaviour earlier = behaviourOf(before_, placed_ == 0);
  if (after_.ending == Ending::OutOfFuel)
    return {{Mismatch{.kind = Mismatch::Kind::Hang,
                      .doubts = doubtsOf(earlier.steering, later.steering, placed_),
                      .lanes = launch_->exec}}};
  if (!shortfallOf(after_.ending).empty())
    return {{}, shortfallOf(after_.ending)};
  Result result{compare(earlier, later, store_, *inputs_, placed_)};
  for (const auto &other : {findChangedRegister(*this, rules_), findCrossedFence(*this)})
    if (other && (!result.mismatch || (result.mismatch->doubts != 0 && other->doubts == 0)))
      result.mismatch = other;
  return result;
}

/// The Nth run of an operation stands for the Nth run of the one that it was made from.
void RealTrial::findPartners() {
  std::vector<std::vector<StepIndex>> runs(pairing_.before().ops.size());
  for (std::size_t i = before_.steps.size(); i-- > 0;)
    if (isLive(before_.op(idAt<StepIndex>(i)), before_.steps[i].exec))
      runs[indexOf(before_.steps[i].op)].push_back(idAt<StepIndex>(i));
  partners_.resize(after_.steps.size());
  for (std::size_t i = 0; i < after_.steps.size(); ++i) {
    const Link *link = pairing_.link(after_.steps[i].op);
    if (link == nullptr || !isLive(after_.op(idAt<StepIndex>(i)), after_.steps[i].exec))
      continue;
    if (std::vector<StepIndex> &left = runs[indexOf(link->before)]; !left.empty()) {
      partners_[i] = left.back();
      left.pop_back();
    }
  }
}

LaneMask RealTrial::wrongLanes(Value before, StepIndex after, std::size_t read,
                               LaneMask lanes) const {
  const Op &op = after_.op(after);
  if (op.action == Action::Compute && op.effect == Effect::None &&
      pairing_.after().reads(op)[read].mayBeReadInPart)
    return 0;
  LaneMask wrong = 0;
  store_.eachPair(before, after_.in(after)[read], lanes, [&](LaneMask some, Word was, Word is) {
    wrong |= !refines(was, is) && (doubtsOf(was.marks, is.marks, placed_) & ~mark::standIn) == 0
                 ? some
                 : 0;
  });
  return wrong;
}

Difference RealTrial::differenceOf(const Mismatch &mismatch) const {
  Difference difference{
      Difference::Kind::Changed, mismatch.before, mismatch.after, {}, mismatch.lanes};
  if (mismatch.kind == Mismatch::Kind::Value)
    difference.reads = {mismatch.readBefore, mismatch.readAfter};
  if (mismatch.kind == Mismatch::Kind::ExtraStore)
    difference.before = partner(*mismatch.after);
  if (const auto run = std::ranges::find(partners_, mismatch.before);
      mismatch.kind == Mismatch::Kind::MissingStore && run != partners_.end())
    difference.after = idAt<StepIndex>(run - partners_.begin());
  if (difference.before && difference.after && mismatch.kind == Mismatch::Kind::ExtraStore &&
      before_.op(*difference.before).action != Action::Store)
    difference.before.reset();
  if (!difference.before || !difference.after)
    difference.kind = difference.before
                          ? Difference::Kind::Missing
                          : (difference.after ? Difference::Kind::Added : Difference::Kind::Hang);
  return difference;
}

} // namespace mirscope::check
