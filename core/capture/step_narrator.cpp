#include "capture/step_narrator.h"

#include "capture/channel.h"
#include "capture/function_tracker.h"

#include <algorithm>

namespace mirscope::capture {

using Instrs = std::vector<const llvm::MachineInstr *>;

void Narrator::refuse(const std::string &sentence) { reject(sentence); }

void StepNarrator::begin(FunctionTracker &tracker, PassRun &pass) {
  tracker_ = &tracker;
  pass_ = &pass;
  tracker.keepDeleted(pass.kind == PassKind::Fix);
}

void StepNarrator::end() {
  tracker_->keepDeleted(false);
  tracker_ = nullptr;
  pass_ = nullptr;
}

void StepNarrator::decide(Decision decision, const Instrs &looksAt) {
  if (tracker_ == nullptr)
    return;
  tracker_->syncStep(looksAt);
  decision.editsDone = tracker_->edits().size();
  add(std::move(decision), looksAt);
}

void StepNarrator::decideAt(const llvm::MachineInstr &inserted, Decision decision,
                            const Instrs &looksAt) {
  if (tracker_ == nullptr)
    return;
  tracker_->settleEdits();
  const std::optional<InstrId> id = tracker_->find(&inserted);
  const auto inserts = [&](const Edit &edit) {
    const auto *insertion = std::get_if<InsertInstr>(&edit.action);
    return insertion != nullptr && insertion->instr->id() == id;
  };
  // Steps only go forward, so one that is told late takes no edits.
  const std::vector<Edit> &edits = tracker_->edits();
  const std::size_t done =
      pass_->details->decisions.empty() ? 0 : pass_->details->decisions.back().editsDone;
  const auto found = std::find_if(edits.begin() + done, edits.end(), inserts);
  decision.editsDone = found == edits.end() ? done : found - edits.begin() + 1;
  add(std::move(decision), looksAt);
}

void StepNarrator::add(Decision decision, const Instrs &looksAt) {
  for (const llvm::MachineInstr *instr : looksAt)
    if (const std::optional<InstrId> id = tracker_->find(instr))
      decision.looksAt.push_back(*id);
  pass_->details.edit().decisions.push_back(std::move(decision));
}

void StepNarrator::note(std::string sentence) {
  if (pass_ != nullptr &&
      std::ranges::find(pass_->details->notes, sentence) == pass_->details->notes.end())
    pass_->details.edit().notes.push_back(std::move(sentence));
}

std::string StepNarrator::text(const llvm::MachineInstr &instr) {
  return tracker_ != nullptr ? std::string(tracker_->text(instr)) : std::string();
}

} // namespace mirscope::capture
