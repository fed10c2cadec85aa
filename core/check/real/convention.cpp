#include "check/real/convention.h"

#include "isa/processor.h"

#include <algorithm>

namespace mirscope::check {
namespace {

/// What one side holds at its return.
class Returned {
public:
  explicit Returned(const Recording &recording) : recording_(recording) {
    if (recording.steps.empty() || recording.ending != Ending::Returned)
      return;
    // Only the end of the wave follows it.
    const std::size_t end = recording.steps.size();
    for (std::size_t i = end - std::min<std::size_t>(end, 2); i < end && !step; ++i)
      if (recording.op(idAt<StepIndex>(i)).handsBack)
        step = idAt<StepIndex>(i);
  }

  std::span<const Access> reads() const { return recording_.program->reads(recording_.op(*step)); }
  Reg reg(std::size_t read) const { return recording_.program->cell(reads()[read].cell).reg; }
  Value initial(std::size_t read) const { return recording_.initial[indexOf(reads()[read].cell)]; }
  Value last(std::size_t read) const { return recording_.in(*step)[read]; }

  /// The reads are in the order of their registers.
  std::optional<std::size_t> find(Reg wanted) const {
    const auto found = std::ranges::lower_bound(reads(), wanted, {}, [&](const Access &it) {
      return recording_.program->cell(it.cell).reg;
    });
    const std::size_t read = found - reads().begin();
    return found != reads().end() && reg(read) == wanted ? std::optional(read) : std::nullopt;
  }

  bool returns(Reg wanted) const {
    return std::ranges::any_of(recording_.program->instr(recording_.op(*step)).operands(),
                               [&](const Operand &it) {
                                 return it.isUse() && it.isImplicit && it.reg().overlaps(wanted);
                               });
  }

  std::optional<StepIndex> step;

private:
  const Recording &recording_;
};

LaneMask lanesToKeep(const Trial &trial, const PassRules &rules, Reg reg, bool isReturned) {
  const Program &program = trial.pairing().after();
  if (reg.file == RegFile::Sgpr) {
    const bool isAlways = isa::isReturnAddress(reg) || reg == program.frame.stackPointer ||
                          reg == program.frame.framePointer;
    return isAlways || (rules.savesScalars && !isReturned) ? allLanes : 0;
  }
  const auto processor = isa::findProcessor(program.listing->subtarget());
  if (!rules.savesVectors || (reg.file == RegFile::Agpr && !(processor && processor->unifiedFile)))
    return 0;
  return isa::isCalleeSaved(reg) && !isReturned ? allLanes : ~trial.launch().exec;
}

bool hasVariableObject(const Program &program) {
  return std::ranges::count(program.listing->snapshot().state.stack, 0U, &StackObject::bytes) > 0;
}

bool mayHaveMoved(Fences was, Fences is) {
  return was.barriers == is.barriers && was.acquires <= is.acquires && was.releases >= is.releases;
}

} // namespace

std::optional<Mismatch> findChangedRegister(const Trial &trial, const PassRules &rules) {
  const Returned before(trial.before());
  const Returned after(trial.after());
  if (rules.keeps == PassRules::Keeps::None || !before.step || !after.step)
    return std::nullopt;
  const Program &program = trial.pairing().after();
  const ValueStore &store = trial.store();
  for (std::size_t read = 0; read < after.reads().size(); ++read) {
    const Reg reg = after.reg(read);
    LaneMask lanes = store.differing(after.initial(read), after.last(read), allLanes);
    if (lanes == 0)
      continue;
    lanes &= lanesToKeep(trial, rules, reg, after.returns(reg));
    // Scalar registers were saved by an earlier pass.
    const bool isSavedHere =
        rules.keeps == PassRules::Keeps::All &&
        (reg == program.frame.stackPointer ? hasVariableObject(program)
                                           : reg.file != RegFile::Sgpr && isa::isCalleeSaved(reg));
    if (const auto old = before.find(reg);
        old && !isSavedHere && store.differing(before.initial(*old), before.last(*old), lanes) != 0)
      continue;
    if (lanes == 0)
      continue;
    const Word is = store.at(after.last(read), firstLane(lanes));
    const Marks steering = doubtsOf(trial.before().steering | trial.before().memory.addressing,
                                    trial.after().memory.addressing, 0);
    return Mismatch{.kind = Mismatch::Kind::Register,
                    .doubts = reg.file == RegFile::Sgpr && !is.has(mark::standIn)
                                  ? steering & mark::poison
                                  : steering & ~mark::ambient,
                    .lanes = lanes,
                    .was = store.at(after.initial(read), firstLane(lanes)),
                    .is = is,
                    .after = after.step,
                    .readAfter = read};
  }
  return std::nullopt;
}

bool mayBreakConvention(const Trial &trial, const PassRules &rules) {
  if (rules.keeps == PassRules::Keeps::None)
    return false;
  const Returned before(trial.before());
  const Returned after(trial.after());
  if (!before.step || !after.step)
    return false;
  for (const Reg reg :
       {trial.pairing().after().frame.stackPointer, trial.pairing().after().frame.framePointer})
    if (const auto was = before.find(reg), is = after.find(reg);
        was && is && !refines(before.last(*was).word, after.last(*is).word))
      return true;
  return findChangedRegister(trial, rules).has_value();
}

std::optional<Mismatch> findCrossedFence(const Trial &trial) {
  const MemoryLog &before = trial.before().memory;
  const MemoryLog &after = trial.after().memory;
  if (before.fences != after.fences || before.fences == Fences{})
    return std::nullopt;
  const auto keyOf = [](const Program &program, const Touch &touch) {
    return std::pair(program.instr(program.op(touch.op)).id(), touch.location);
  };
  std::map<std::pair<InstrId, Location>, std::vector<const Touch *>> earlier;
  for (const Touch &touch : before.touches)
    if (const Op &op = trial.pairing().before().op(touch.op);
        touch.location.space != Space::Scratch && (op.readsMemory || op.action == Action::Store))
      earlier[keyOf(trial.pairing().before(), touch)].push_back(&touch);
  for (const Touch &touch : after.touches)
    if (const auto runs = earlier.find(keyOf(trial.pairing().after(), touch));
        runs != earlier.end() && std::ranges::none_of(runs->second, [&](const Touch *old) {
          return mayHaveMoved(old->fences, touch.fences);
        }))
      return Mismatch{.kind = Mismatch::Kind::Order,
                      .doubts = doubtsOf(trial.before().steering, trial.after().steering, 0) &
                                mark::standIn,
                      .lanes = touch.lanes,
                      .before = runs->second.front()->step,
                      .after = touch.step,
                      .location = touch.location};
  return std::nullopt;
}

} // namespace mirscope::check
