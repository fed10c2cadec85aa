#include "analysis/history/history.h"

#include "analysis/copies/value_trail.h"
#include "analysis/history/lineage.h"
#include "analysis/pass_view.h"
#include "analysis/tokens.h"
#include "passes/passes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace mirscope {
namespace {

struct Sighting {
  const Instr *instr = nullptr;
  const BlockHeader *block = nullptr;

  explicit operator bool() const { return instr != nullptr; }
};

/// Most passes only need this, which is far cheaper than a listing.
Sighting sight(const SnapshotRef &snapshot, InstrId id) {
  if (snapshot)
    for (const BlockRef &block : snapshot->blocks)
      for (const Instr *instr : block->instrs)
        if (instr->id() == id)
          return {instr, &block->header};
  return {};
}

/// The call stack of the pass's last edit of that kind to the instruction.
template <class Action> std::optional<CallStackRef> lastEdit(const PassRun &pass, InstrId id) {
  for (const Edit &edit : std::views::reverse(pass.details->edits)) {
    const auto *action = std::get_if<Action>(&edit.action);
    if constexpr (requires { action->id; }) {
      if (action != nullptr && action->id == id)
        return edit.stack;
    } else if (action != nullptr && action->instr->id() == id) {
      return edit.stack;
    }
  }
  return std::nullopt;
}

Lineage lineageOf(const PassView &view) {
  return {view.pass(), view.before(), view.after(), view.diff()};
}

class Historian {
public:
  Historian(const Run &run, FunctionIndex function, const std::stop_token &stop)
      : run_(run), index_(function), function_(run.function(function)), stop_(stop) {}

  History write(PassIndex pass, InstrId id, std::optional<Reg> reg) {
    walkForward(pass, id);
    std::ranges::reverse(history_.steps);
    const std::size_t later = history_.steps.size();
    walkBack(pass, id);
    history_.birth = birth_.value_or(history_.steps.size() - 1);
    addSource(later);
    for (std::size_t i = 1; i < function_.passes.size(); ++i)
      if (function_.passes[i]->details->allocation)
        addStory(idAt<PassIndex>(i), reg);
    const HistoryStep &oldest = history_.steps.back();
    if (oldest.event == HistoryEvent::Selected)
      history_.ir = findIrOrigin(function_, oldest.pass, *oldest.instr,
                                 *sight(function_.pass(oldest.pass).mir, oldest.instr->id()).block);
    if (const HistoryStep &latest = history_.steps.front(); latest.event != HistoryEvent::Erased)
      history_.counters = findWaitOrigins(run_, index_, latest.pass, *latest.instr);
    history_.summary = summarize(later) + summarizeCounters();
    return std::move(history_);
  }

private:
  std::string textOf(const Instr &instr) const {
    return compactText(instr, lookUp(run_.target->opcodes, instr.opcode()),
                       function_.info.subtarget);
  }

  HistoryStep &add(PassIndex pass, HistoryEvent event, const Instr &instr, std::string sentence) {
    const PassRun &run = function_.pass(pass);
    history_.steps.push_back({.pass = pass,
                              .event = event,
                              .instr = &instr,
                              .text = textOf(instr),
                              .sentence = std::move(sentence),
                              .provenance = run.identity,
                              .stack = lastEdit<InsertInstr>(run, instr.id()).value_or(nullptr)});
    return history_.steps.back();
  }

  /// A spill's own debug location is only that of its neighbour.
  void addSource(std::size_t later) {
    const std::vector<HistoryStep> &steps = history_.steps;
    const bool isOfValue = isSpillCode_ && history_.birth + 1 < steps.size();
    for (std::size_t i = isOfValue ? history_.birth + 1 : later;
         i < (isOfValue ? steps.size() : history_.birth + 1) && history_.source.empty(); ++i) {
      history_.source = steps[i].instr->source();
      const PassRun &pass = function_.pass(steps[i].pass);
      if (!steps[i].instr->ownSource().empty())
        history_.name = SourceNames(function_, steps[i].pass,
                                    Listing(pass.mir, run_.target, function_.info.subtarget))
                            .of(*steps[i].instr);
    }
  }

  /// `reg` may be the physical register that an operand has become since.
  void addStory(PassIndex pass, std::optional<Reg> reg) {
    const PassRun &run = function_.pass(pass);
    const std::span own = std::span(history_.steps).first(history_.birth + 1);
    const auto step = std::ranges::find_if(own, [&](const auto &it) { return it.pass <= pass; });
    const Instr *instr = step != own.end() ? sight(run.mir, step->instr->id()).instr : nullptr;
    if (instr == nullptr)
      return;
    const auto isAsked = [&](Reg virt) {
      return reg && (virt == reg->whole() ||
                     (run.liveness &&
                      std::ranges::any_of(run.liveness->assignments, [&](const Assignment &it) {
                        return it.virt == virt && it.place.overlaps(*reg);
                      })));
    };
    const isa::Opcode &opcode = isa::describe(*instr);
    std::vector<Reg> registers;
    for (const Operand &operand : instr->operands())
      if (operand.isReg() && operand.reg().isVirtual() &&
          (opcode.isMove() || (reg ? isAsked(operand.reg().whole()) : operand.isDef)))
        registers.push_back(operand.reg().whole());
    if (auto story = findStory(function_, pass, registers, instr->id()))
      history_.stories.push_back(std::move(*story));
  }

  void addConflict(PassIndex pass, const Instr &instr) {
    if (!hasRole(function_.pass(pass).name.argument, PassRole::Coalesces) ||
        isa::describe(instr).form != isa::Form::Copy)
      return;
    const PassView view(run_, index_, pass);
    if (const auto conflict = view.conflictAt(*view.after().rowOf(instr.id()))) {
      HistoryStep &step = add(pass, HistoryEvent::Kept, instr, "left it. " + conflict->sentence);
      step.provenance = Provenance::Recomputed;
      step.stack = nullptr;
    }
  }

  /// For an instruction that the pass was given and kept.
  void addEdits(PassIndex pass, const Sighting &was, const Sighting &is) {
    addConflict(pass, *is.instr);
    const std::optional<CallStackRef> move =
        lastEdit<MoveInstr>(function_.pass(pass), is.instr->id());
    const bool otherBlock = was.block->id != is.block->id;
    const bool edited = was.instr->text() != is.instr->text();
    const bool visibly = edited && textOf(*was.instr) != textOf(*is.instr);
    std::vector<std::string> parts;
    if (otherBlock)
      parts.push_back(fmt::format("moved from bb.{} to bb.{}", indexOf(was.block->number),
                                  indexOf(is.block->number)));
    else if (move)
      parts.emplace_back("moved in its block");
    if (was.instr->opcode() != is.instr->opcode())
      parts.push_back(fmt::format("was {}", was.instr->opcode()));
    else if (edited)
      parts.emplace_back(visibly ? "operands change" : "flags or classes change");
    if (parts.empty())
      return;
    const bool moved = otherBlock || move;
    HistoryStep &step = add(pass, moved ? HistoryEvent::Moved : HistoryEvent::Changed, *is.instr,
                            fmt::format("{}", fmt::join(parts, "; ")));
    step.minor = !moved && !visibly;
    step.stack = move.value_or(
        lastEdit<ChangeInstr>(function_.pass(pass), is.instr->id()).value_or(nullptr));
  }

  void addDescent(PassIndex pass, const PassView &view, const Lineage &lineage, InstrId id) {
    const Parent parent = *lineage.parentOf(id);
    const Instr &instr = *view.after().instr(*view.after().rowOf(id));
    const std::string_view old = view.before().instr(*view.before().rowOf(parent.instr))->opcode();
    const std::size_t siblings = lineage.childrenOf(parent.instr).size();
    HistoryEvent event = HistoryEvent::Replaced;
    std::string sentence = siblings == 1 ? fmt::format("replaces {}", old)
                                         : fmt::format("one of {} that replace {}", siblings, old);
    if (parent.descent == Descent::Clone) {
      event = HistoryEvent::Cloned;
      sentence = fmt::format("a clone of {}", old);
    } else if (parent.descent == Descent::PhiCopy) {
      event = HistoryEvent::PhiCopy;
      sentence = "a copy for a PHI";
    }
    add(pass, event, instr, sentence).provenance = parent.provenance;
  }

  /// Returns the older instruction that computes what the new one moves, if it is such a move.
  std::optional<InstrId> addInsertion(PassIndex pass, const PassView &view, Row row) {
    const Listing &listing = view.after();
    const auto copy = std::ranges::find(view.inserted(), row, &InsertedCopy::row);
    add(pass, HistoryEvent::Inserted, *listing.instr(row),
        copy == view.inserted().end() ? "inserted"
                                      : fmt::format("inserted: {}", copyKindName(copy->kind)));
    if (!birth_ && copy != view.inserted().end())
      isSpillCode_ = copy->kind == CopyKind::Spill || copy->kind == CopyKind::Reload;
    birth_ = birth_.value_or(history_.steps.size() - 1);
    const std::optional<Moves> moves = findMoves(listing, row);
    if (!moves || moves->dwords.empty())
      return std::nullopt;
    const ValueTrail trail = ValueTrails(listing).outOf(row, moves->dwords.front().to);
    if (!trail.computed && trail.moves.size() < 2)
      return std::nullopt;
    const Instr &source =
        *listing.instr(trail.computed.value_or(trail.moves.empty() ? row : trail.moves.back()));
    if (!followed_.insert(source.id()).second || &source == listing.instr(row))
      return std::nullopt;
    const std::string sentence =
        fmt::format("{} {}{}", trail.computed ? "computes" : "brings in",
                    moves->dwords.size() > 1 ? "its first dword" : "what it moves",
                    trail.oneOfSeveral ? ", on one path" : "");
    HistoryStep &step = add(pass, HistoryEvent::Computes, source, sentence);
    step.provenance = Provenance::Recomputed;
    step.stack = nullptr;
    return source.id();
  }

  void addFirstSighting(PassIndex pass, const Instr &instr) {
    const PassRun &run = function_.pass(pass);
    if (run.kind == PassKind::Input)
      add(pass, HistoryEvent::Read, instr, "in the input");
    else if (function_.irBefore(pass) || !run.details->edits.empty())
      add(pass, HistoryEvent::Selected, instr, "made from the IR");
    else
      add(pass, HistoryEvent::Read, instr, "in the first MIR that the trace has");
  }

  void walkBack(PassIndex pass, InstrId id) {
    for (Sighting is = sight(function_.pass(pass).mir, id); is;) {
      const SnapshotRef before = function_.mirBefore(pass);
      if (!before || before->instrCount() == 0 || stop_.stop_requested())
        return addFirstSighting(pass, *is.instr);
      const Sighting was = before == function_.pass(pass).mir ? is : sight(before, is.instr->id());
      if (was) {
        addEdits(pass, was, is);
        is = was;
        pass = idAt<PassIndex>(indexOf(pass) - 1);
        continue;
      }
      const PassView view(run_, index_, pass);
      const Lineage lineage = lineageOf(view);
      if (const std::optional<Parent> parent = lineage.parentOf(is.instr->id())) {
        addDescent(pass, view, lineage, is.instr->id());
        is = sight(before, parent->instr);
        pass = idAt<PassIndex>(indexOf(pass) - 1);
      } else {
        const auto source = addInsertion(pass, view, *view.after().rowOf(is.instr->id()));
        is = source ? sight(function_.pass(pass).mir, *source) : Sighting{};
      }
    }
  }

  /// Puts the replacements in the place of those of `heirs` that the pass erased. Only the first
  /// heir gets steps; the others are followed for their lines of assembly.
  void inherit(PassIndex pass, std::vector<InstrId> &heirs) {
    const PassView view(run_, index_, pass);
    const Lineage lineage = lineageOf(view);
    std::vector<InstrId> next;
    for (const InstrId id : heirs) {
      const bool kept = view.after().rowOf(id).has_value();
      const std::vector<InstrId> children = kept ? std::vector{id} : lineage.childrenOf(id);
      if (!kept && next.empty() && !children.empty())
        addDescent(pass, view, lineage, children.front());
      next.insert(next.end(), children.begin(), children.end());
    }
    if (next.empty())
      add(pass, HistoryEvent::Erased, *sight(function_.mirBefore(pass), heirs.front()).instr,
          "erased")
          .stack = lastEdit<EraseInstr>(view.pass(), heirs.front()).value_or(nullptr);
    heirs = std::move(next);
  }

  void walkForward(PassIndex from, InstrId id) {
    std::vector<InstrId> heirs{id};
    for (std::size_t i = indexOf(from);
         i < function_.passes.size() && !heirs.empty() && !stop_.stop_requested(); ++i) {
      const auto pass = idAt<PassIndex>(i);
      const SnapshotRef &after = function_.pass(pass).mir;
      if (pass != from && after &&
          (after != function_.mirBefore(pass) ||
           hasRole(function_.pass(pass).name.argument, PassRole::Coalesces))) {
        const Sighting was = sight(function_.mirBefore(pass), heirs.front());
        if (const Sighting is = sight(after, heirs.front()); was && is)
          addEdits(pass, was, is);
        if (was &&
            !std::ranges::all_of(heirs, [&](InstrId heir) { return bool(sight(after, heir)); }))
          inherit(pass, heirs);
      }
      const std::vector<AssemblyLine> &assembly = function_.pass(pass).details->assembly;
      for (std::size_t line = 0; line < assembly.size(); ++line)
        if (assembly[line].instr && std::ranges::count(heirs, *assembly[line].instr) > 0) {
          history_.printer = pass;
          history_.assemblyLines.push_back(line);
        }
    }
  }

  /// `later` is how many steps come after the version that was asked about.
  std::string summarize(std::size_t later) const {
    const auto where = [&](const HistoryStep &step) {
      const std::string_view maker = responsibleFunction(step.stack);
      return function_.label(step.pass) + (maker.empty() ? "" : fmt::format(" ({})", maker));
    };
    const HistoryStep &birth = history_.steps[history_.birth];
    std::string text = birth.event == HistoryEvent::Read
                           ? "Already there at " + function_.label(birth.pass)
                           : "Born in " + where(birth);
    for (std::size_t i = history_.birth; i-- > 0;) {
      const HistoryStep &step = history_.steps[i];
      if (step.event == HistoryEvent::Erased || (i >= later && step.event < HistoryEvent::Computes))
        text += fmt::format(", {} in {}",
                            step.event == HistoryEvent::PhiCopy ? "made a copy"
                                                                : historyEventName(step.event),
                            function_.label(step.pass));
    }
    const bool inferred = std::any_of(
        history_.steps.begin() + later, history_.steps.begin() + history_.birth + 1,
        [](const HistoryStep &step) { return step.provenance == Provenance::Inferred; });
    return text + (inferred ? " (partly inferred)." : ".");
  }

  std::string summarizeCounters() const {
    std::vector<std::string> parts;
    parts.reserve(history_.counters.size());
    for (const WaitOrigin &origin : history_.counters)
      parts.push_back(
          fmt::format("{} from {}{}", origin.wait.text(),
                      origin.pass == PassIndex{} ? "the input" : function_.label(origin.pass),
                      origin.provenance == Provenance::Inferred ? " (inferred)" : ""));
    return parts.empty() ? "" : fmt::format(" It has {}.", fmt::join(parts, " and "));
  }

  const Run &run_;
  FunctionIndex index_;
  const FunctionTrace &function_;
  const std::stop_token &stop_;
  History history_;
  std::optional<std::size_t> birth_;
  bool isSpillCode_ = false;
  std::set<InstrId> followed_;
};

} // namespace

std::string_view historyEventName(HistoryEvent event) {
  constexpr auto names = std::to_array<std::string_view>({"read", "selected", "inserted", "cloned",
                                                          "replaced", "phi-copy", "computes",
                                                          "kept", "changed", "moved", "erased"});
  return names.at(indexOf(event));
}

std::optional<History> findHistory(const Run &run, FunctionIndex function, PassIndex pass,
                                   InstrId id, std::optional<Reg> reg,
                                   const std::stop_token &stop) {
  const std::vector<PassRef> &passes = run.function(function).passes;
  std::set<const Snapshot *> searched;
  for (std::size_t distance = 0; distance < passes.size(); ++distance)
    for (const std::size_t i : {indexOf(pass) - distance, indexOf(pass) + distance})
      if (i < passes.size() && searched.insert(passes[i]->mir.get()).second &&
          sight(passes[i]->mir, id))
        return Historian(run, function, stop).write(idAt<PassIndex>(i), id, reg);
  return std::nullopt;
}

} // namespace mirscope
