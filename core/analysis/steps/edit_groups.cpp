#include "analysis/steps/edit_groups.h"

#include "analysis/steps/edited_ids.h"
#include "isa/opcode.h"

#include <algorithm>
#include <set>
#include <utility>

namespace mirscope {
namespace {

template <class Test> bool namesRegister(const Instr &instr, Test test) {
  return std::ranges::any_of(instr.operands(), [&](const Operand &operand) {
    return operand.isReg() && operand.reg().isVirtual() && test(operand.reg().whole());
  });
}

class Grouper {
public:
  Grouper(const PassRun &pass, const std::vector<EditSubject> &subjects)
      : edits_(pass.details->edits), subjects_(subjects) {}

  std::vector<EditGroup> run() {
    for (std::size_t first = 0; first < edits_.size();) {
      std::size_t end = first + 1;
      while (end < edits_.size() &&
             (isDebug(end) || (is<ChangeInstr>(first) && is<ChangeInstr>(end))))
        ++end;
      add(first, end);
      first = end;
    }
    return std::move(groups_);
  }

private:
  template <class Action> bool is(std::size_t edit) const {
    return std::holds_alternative<Action>(edits_[edit].action);
  }
  bool isDebug(std::size_t edit) const {
    return subjects_[edit].instr != nullptr && isa::isDebug(subjects_[edit].instr->text());
  }

  /// The virtual registers that these changes add to an instruction or take from it.
  std::set<Reg> swappedRegisters(std::size_t first, std::size_t end) const {
    std::set<Reg> swapped;
    const auto addMissing = [&](const Instr &instr, const Instr &other) {
      for (const Operand &operand : instr.operands())
        if (operand.isReg() && operand.reg().isVirtual() &&
            !namesRegister(other, [&](Reg reg) { return reg == operand.reg().whole(); }))
          swapped.insert(operand.reg().whole());
    };
    for (std::size_t i = first; i < end; ++i)
      if (const EditSubject &subject = subjects_[i]; subject.earlier != nullptr) {
        addMissing(*subject.instr, *subject.earlier);
        addMissing(*subject.earlier, *subject.instr);
      }
    return swapped;
  }

  /// Whether the last group is one edit to one of these registers.
  bool lastTouches(const std::set<Reg> &registers) const {
    const Instr *instr = groups_.empty() ? nullptr : subjects_[groups_.back().lead].instr;
    return instr != nullptr && !is<ChangeInstr>(groups_.back().lead) &&
           groups_.back().end > joined_ &&
           namesRegister(*instr, [&](Reg reg) { return registers.contains(reg); });
  }

  bool changesOnlyTheLast(std::size_t first, std::size_t end) const {
    const Instr *last = groups_.empty() ? nullptr : subjects_[groups_.back().lead].instr;
    return last != nullptr && end == first + 1 && subjects_[first].instr->id() == last->id();
  }

  void add(std::size_t first, std::size_t end) {
    EditGroup group{first, end};
    if (is<ChangeInstr>(first)) {
      const std::set<Reg> swapped =
          changesOnlyTheLast(first, end) ? std::set<Reg>() : swappedRegisters(first, end);
      if (changesOnlyTheLast(first, end) || lastTouches(swapped)) {
        const bool erases = is<EraseInstr>(groups_.back().lead);
        do {
          group.lead = groups_.back().lead;
          groups_.pop_back();
        } while (erases && lastTouches(swapped) && is<EraseInstr>(groups_.back().lead));
      }
      joined_ = end;
    }
    // Debug edits at the very start have no step before them.
    if (groups_.size() == 1 && isDebug(groups_.front().lead))
      groups_.clear();
    groups_.push_back(group);
  }

  const std::vector<Edit> &edits_;
  const std::vector<EditSubject> &subjects_;
  std::vector<EditGroup> groups_;
  /// Groups that end by here already have their changes.
  std::size_t joined_ = 0;
};

} // namespace

std::vector<EditSubject> findSubjects(const SnapshotRef &before, const std::vector<Edit> &edits) {
  const EditedIds edited(edits);
  NumberMap<const Instr *> current;
  if (before && !edits.empty())
    for (const BlockRef &block : before->blocks)
      for (const Instr *instr : block->instrs)
        if (edited.mayContain(instr->id()))
          current[indexOf(instr->id())] = instr;
  std::vector<EditSubject> subjects;
  subjects.reserve(edits.size());
  for (const Edit &edit : edits)
    subjects.push_back(std::visit(
        [&]<class Action>(const Action &action) -> EditSubject {
          if constexpr (requires { action.instr; })
            return {action.instr,
                    std::exchange(current[indexOf(action.instr->id())], action.instr)};
          else if constexpr (std::is_same_v<Action, EraseInstr> ||
                             std::is_same_v<Action, MoveInstr>)
            return {current.get(indexOf(action.id))};
          else
            return {};
        },
        edit.action));
  return subjects;
}

std::vector<EditGroup> groupEdits(const PassRun &pass, const std::vector<EditSubject> &subjects) {
  if (pass.groupsEdits)
    return Grouper(pass, subjects).run();
  std::vector<EditGroup> groups;
  groups.reserve(subjects.size());
  for (std::size_t i = 0; i < subjects.size(); ++i)
    groups.push_back({i, i + 1});
  return groups;
}

} // namespace mirscope
