#include "analysis/steps/steps.h"

#include "analysis/compare/diff.h"
#include "analysis/decisions/allocation.h"
#include "analysis/decisions/regions.h"
#include "analysis/steps/replay.h"
#include "analysis/tokens.h"
#include "isa/opcode.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

/// What is left to do between the function after the ordered steps and the recorded result.
std::optional<Step> findRest(const SnapshotRef &replayed, const SnapshotRef &result) {
  const DiffCounts counts = countChanges(replayed, result);
  std::string sentence;
  const auto mention = [&](std::size_t count, std::string_view noun, std::string_view verb) {
    if (count > 0)
      sentence += fmt::format("{}{} {}", sentence.empty() ? "" : ", ", counted(count, noun), verb);
  };
  mention(counts.inserted, "instruction", "inserted");
  mention(counts.removed, "instruction", "erased");
  mention(counts.moved, "instruction", "moved");
  mention(counts.changed + counts.renamed, "instruction", "edited in place");
  mention(counts.blocks, "block", "changed");
  if (sentence.empty())
    return std::nullopt;
  return Step{.sentence = sentence + " (order unknown)", .orderKnown = false};
}

NumberMap<const Instr *> findWriters(const SnapshotRef &before,
                                     const std::vector<EditSubject> &subjects) {
  NumberMap<const Instr *> writers;
  const auto add = [&](const Instr *instr) {
    for (const Operand &operand : instr->operands())
      if (operand.isDef && operand.reg().isVirtual() &&
          writers.get(operand.reg().number) == nullptr)
        writers[operand.reg().number] = instr;
  };
  if (before)
    for (const BlockRef &block : before->blocks)
      std::ranges::for_each(block->instrs, add);
  for (const EditSubject &subject : subjects)
    if (subject.instr != nullptr)
      add(subject.instr);
  return writers;
}

} // namespace

PassSteps::PassSteps(SnapshotRef before, PassRef pass, TargetRef target, Subtarget subtarget)
    : before_(std::move(before)), pass_(std::move(pass)), target_(std::move(target)),
      subtarget_(std::move(subtarget)) {
  if (!pass_->mir || pass_->kind == PassKind::Input)
    return;
  subjects_ = findSubjects(before_, pass_->details->edits);
  if (pass_->decisionCount() == 0)
    groups_ = groupEdits(*pass_, subjects_);
  if (pass_->details->allocation && pass_->decisionCount() > 0)
    writers_ = findWriters(before_, subjects_);
  for (const SnapshotRef &snapshot : {before_, pass_->mir})
    if (snapshot)
      for (const BlockRef &block : snapshot->blocks)
        blockNumbers_.emplace(block->header.id, block->header.number);
  const std::size_t done = editsDone(idAt<StepCount>(orderedSteps()));
  rest_ = findRest(replayEdits(before_, std::span(pass_->details->edits).first(done), *pass_->mir),
                   pass_->mir);
}

std::size_t PassSteps::orderedSteps() const { return groups_.size() + pass_->decisionCount(); }

std::size_t PassSteps::size() const { return orderedSteps() + (rest_ ? 1 : 0); }

std::size_t PassSteps::editsDone(StepCount count) const {
  const std::size_t steps = indexOf(count);
  if (steps > orderedSteps())
    return subjects_.size();
  if (steps == 0 || !groups_.empty())
    return steps == 0 ? 0 : groups_[steps - 1].end;
  const auto doneBy = [&](const auto &decisions) {
    return std::min(decisions[steps - 1].editsDone, subjects_.size());
  };
  if (pass_->details->allocation)
    return doneBy(*pass_->details->allocation);
  return pass_->details->schedule ? doneBy(*pass_->details->schedule)
                                  : doneBy(pass_->details->decisions);
}

void PassSteps::addInsertions(std::size_t index, Step &step) const {
  for (std::size_t i = editsDone(idAt<StepCount>(index)); i < editsDone(idAt<StepCount>(index + 1));
       ++i)
    if (std::holds_alternative<InsertInstr>(pass_->details->edits[i].action)) {
      step.looksAt.push_back(subjects_[i].instr->id());
      step.stack = step.stack ? step.stack : pass_->details->edits[i].stack;
    }
}

Step PassSteps::allocatorStep(std::size_t index) const {
  const AllocatorDecision &decision = (*pass_->details->allocation)[index];
  Step step{.sentence = describeDecision(*pass_->details->allocation, index),
            .registers = registersOf(decision),
            .brief = summarizeDecision(decision)};
  std::ranges::transform(decision.holders, std::back_inserter(step.details), describeHolder);
  addInsertions(index, step);
  if (decision.instr)
    step.looksAt.push_back(*decision.instr);
  if (step.looksAt.empty() && !step.registers.empty())
    if (const Instr *writer = writers_.get(step.registers.front().number))
      step.looksAt.push_back(writer->id());
  return step;
}

Step PassSteps::schedulerStep(std::size_t index) const {
  const Schedule &schedule = *pass_->details->schedule;
  Step step{describeDecision(schedule, index, blockName(schedule[index].block))};
  step.brief = summarizeDecision(schedule, index, blockName(schedule[index].block));
  addInsertions(index, step);
  const bool reverts = index > 0 && schedule[index].kind == SchedulerDecision::Kind::Revert;
  const std::string_view picks = schedule[index - (reverts ? 1 : 0)].picks;
  for (const Pick &first : parsePicks(picks.substr(0, picks.find(' '))))
    step.looksAt.push_back(first.instr);
  return step;
}

Step PassSteps::step(StepCount count) const {
  const std::size_t index = indexOf(count) - 1;
  if (index >= orderedSteps())
    return rest_.value_or(Step{});
  if (groups_.empty() && pass_->details->decisions.empty())
    return pass_->details->allocation ? allocatorStep(index) : schedulerStep(index);
  if (groups_.empty())
    return {.sentence = pass_->details->decisions[index].sentence,
            .looksAt = pass_->details->decisions[index].looksAt,
            .source = pass_->details->decisions[index].source};
  const std::size_t lead = groups_[index].lead;
  Step step{describe(lead), {}, pass_->details->edits[lead].stack};
  if (subjects_[lead].instr != nullptr)
    step.looksAt.push_back(subjects_[lead].instr->id());
  std::size_t erased = 0;
  std::size_t changed = 0;
  for (std::size_t i = lead + 1; i < groups_[index].end; ++i) {
    const Instr &instr = *subjects_[i].instr;
    if (isa::isDebug(instr.text()) || instr.id() == step.looksAt.front())
      continue;
    step.looksAt.push_back(instr.id());
    ++(std::holds_alternative<EraseInstr>(pass_->details->edits[i].action) ? erased : changed);
  }
  if (erased > 0)
    step.sentence += fmt::format(" and {} more", erased);
  if (changed > 0)
    step.sentence += fmt::format("; {} with it", counted(changed, "instruction") +
                                                     (changed == 1 ? " changes" : " change"));
  return step;
}

std::string PassSteps::blockName(BlockId id) const {
  const auto number = blockNumbers_.find(id);
  return number == blockNumbers_.end() ? "a temporary block"
                                       : fmt::format("bb.{}", indexOf(number->second));
}

std::string PassSteps::describe(std::size_t edit) const {
  const auto &action = pass_->details->edits[edit].action;
  const Instr *subject = subjects_[edit].instr;
  const std::string text =
      subject == nullptr
          ? "an instruction"
          : compactText(*subject, lookUp(target_->opcodes, subject->opcode()), subtarget_);
  if (const auto *insert = std::get_if<InsertInstr>(&action))
    return fmt::format("{} {} in {}", insert->clonedFrom ? "clone" : "insert", text,
                       blockName(insert->place.block));
  if (const auto *move = std::get_if<MoveInstr>(&action))
    return fmt::format("move {} to {}", text, blockName(move->place.block));
  if (const auto *place = std::get_if<PlaceBlock>(&action))
    return fmt::format("place {}", place->header->label);
  if (const auto *erase = std::get_if<EraseBlock>(&action))
    return fmt::format("erase {}", blockName(erase->id));
  return (std::holds_alternative<EraseInstr>(action) ? "erase " : "change to ") + text;
}

SnapshotRef PassSteps::snapshotAfter(StepCount count) const {
  if (indexOf(count) >= size() || !pass_->mir)
    return pass_->mir;
  return replayEdits(before_, std::span(pass_->details->edits).first(editsDone(count)),
                     *pass_->mir);
}

std::string_view responsibleFunction(const CallStackRef &stack) {
  constexpr auto builders = std::to_array<std::string_view>(
      {"BuildMI", "ilist", "iplist", "MachineBasicBlock::", "MachineFunction::", "MachineInstr::",
       "MachineInstrBuilder", "MachineOperand::", "MachineRegisterInfo::", "MachineIRBuilder",
       "CSEMIRBuilder", "MIBundleBuilder"});
  if (!stack)
    return {};
  for (const std::string &frame : *stack)
    if (std::ranges::none_of(builders, [&](auto builder) { return contains(frame, builder); }))
      return frame;
  return {};
}

} // namespace mirscope
