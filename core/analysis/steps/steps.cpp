#include "analysis/steps/steps.h"

#include "analysis/compare/diff.h"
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

} // namespace

PassSteps::PassSteps(SnapshotRef before, PassRef pass, TargetRef target, Subtarget subtarget)
    : before_(std::move(before)), pass_(std::move(pass)), target_(std::move(target)),
      subtarget_(std::move(subtarget)) {
  if (!pass_->mir || pass_->kind == PassKind::Input)
    return;
  subjects_ = findSubjects(before_, pass_->edits);
  if (pass_->decisions.empty())
    groups_ = groupEdits(*pass_, subjects_);
  for (const SnapshotRef &snapshot : {before_, pass_->mir})
    if (snapshot)
      for (const BlockRef &block : snapshot->blocks)
        blockNumbers_.emplace(block->header.id, block->header.number);
  const std::size_t done = editsDone(idAt<StepCount>(orderedSteps()));
  rest_ =
      findRest(replayEdits(before_, std::span(pass_->edits).first(done), *pass_->mir), pass_->mir);
}

std::size_t PassSteps::orderedSteps() const {
  return pass_->decisions.empty() ? groups_.size() : pass_->decisions.size();
}

std::size_t PassSteps::size() const { return orderedSteps() + (rest_ ? 1 : 0); }

std::size_t PassSteps::editsDone(StepCount count) const {
  const std::size_t steps = indexOf(count);
  if (steps > orderedSteps())
    return subjects_.size();
  if (steps == 0 || pass_->decisions.empty())
    return steps == 0 ? 0 : groups_[steps - 1].end;
  return std::min(pass_->decisions[steps - 1].editsDone, subjects_.size());
}

Step PassSteps::step(StepCount count) const {
  const std::size_t index = indexOf(count) - 1;
  if (index >= orderedSteps())
    return rest_.value_or(Step{});
  if (!pass_->decisions.empty())
    return {.sentence = pass_->decisions[index].sentence,
            .looksAt = pass_->decisions[index].looksAt,
            .source = pass_->decisions[index].source};
  const std::size_t lead = groups_[index].lead;
  Step step{describe(lead), {}, pass_->edits[lead].stack};
  if (subjects_[lead].instr != nullptr)
    step.looksAt.push_back(subjects_[lead].instr->id());
  std::size_t erased = 0;
  std::size_t changed = 0;
  for (std::size_t i = lead + 1; i < groups_[index].end; ++i) {
    const Instr &instr = *subjects_[i].instr;
    if (isa::isDebug(instr.text()) || instr.id() == step.looksAt.front())
      continue;
    step.looksAt.push_back(instr.id());
    ++(std::holds_alternative<EraseInstr>(pass_->edits[i].action) ? erased : changed);
  }
  if (erased > 0)
    step.sentence += fmt::format(" and {} more", erased);
  if (changed > 0)
    step.sentence += fmt::format("; {} with it", counted(changed, "instruction") +
                                                     (changed == 1 ? " changes" : " change"));
  return step;
}

std::string PassSteps::describe(std::size_t edit) const {
  const auto &action = pass_->edits[edit].action;
  const Instr *subject = subjects_[edit].instr;
  const std::string text =
      subject == nullptr
          ? "an instruction"
          : compactText(*subject, lookUp(target_->opcodes, subject->opcode()), subtarget_);
  const auto blockName = [&](BlockId id) {
    const auto number = blockNumbers_.find(id);
    return number == blockNumbers_.end() ? "a temporary block"
                                         : fmt::format("bb.{}", indexOf(number->second));
  };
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
  return replayEdits(before_, std::span(pass_->edits).first(editsDone(count)), *pass_->mir);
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
