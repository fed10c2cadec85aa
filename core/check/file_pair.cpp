#include "check/file_pair.h"

#include "align/align.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

TargetRef mergeTargets(const TargetTable &first, const TargetTable &second) {
  auto merged = std::make_shared<TargetTable>(first);
  merged->opcodes.insert(second.opcodes.begin(), second.opcodes.end());
  merged->classes.insert(second.classes.begin(), second.classes.end());
  merged->regMasks.insert(second.regMasks.begin(), second.regMasks.end());
  return merged;
}

/// The last MIR of a function, with what the verifier last said.
PassRun lastState(const FunctionTrace &function) {
  PassRun state;
  for (const PassRef &pass : function.passes) {
    if (pass->mir != nullptr)
      state.mir = pass->mir;
    if (pass->details->complaints || pass->changed)
      state.details.edit().complaints = pass->details->complaints;
  }
  return state;
}

/// Gives complaints the ids that their instructions have after alignment.
void renumber(std::vector<Complaint> &complaints, const Snapshot &own, const Snapshot &aligned) {
  std::map<InstrId, InstrId> ids;
  for (std::size_t block = 0; block < own.blocks.size(); ++block)
    for (std::size_t i = 0; i < own.blocks[block]->instrs.size(); ++i)
      ids[own.blocks[block]->instrs[i]->id()] = aligned.blocks[block]->instrs[i]->id();
  for (Complaint &complaint : complaints)
    if (complaint.instr)
      complaint.instr = ids[*complaint.instr];
}

std::optional<FunctionTrace> joinFunctions(const FunctionTrace &before, const FunctionTrace &after,
                                           const std::vector<std::string> &passes) {
  PassRun first = lastState(before);
  PassRun second = lastState(after);
  if (first.mir == nullptr || second.mir == nullptr)
    return std::nullopt;
  first.name = {"input"};
  first.kind = PassKind::Input;
  second.name = {std::string(pairPassName)};
  second.title = Shared<std::string>("The second file");
  second.details.edit().standsFor = passes;
  second.identity = Provenance::Inferred;
  second.changed = printBody(*first.mir) != printBody(*second.mir);
  const SnapshotRef aligned = alignTo(first.mir, *second.mir);
  if (second.details->complaints && !second.details->complaints->empty())
    renumber(*second.details.edit().complaints, *second.mir, *aligned);
  second.mir = aligned;
  return FunctionTrace{before.info.subtarget.waveSize ? before.info : after.info,
                       {std::make_shared<const PassRun>(std::move(first)),
                        std::make_shared<const PassRun>(std::move(second))}};
}

const FunctionTrace *findNamed(const Run &run, const std::string &name) {
  const auto found = std::ranges::find_if(
      run.functions, [&](const FunctionTrace &function) { return function.info.name == name; });
  return found == run.functions.end() ? nullptr : &*found;
}

} // namespace

Run joinPair(const Run &before, const Run &after, const std::vector<std::string> &passes) {
  Run joined{.header = after.header, .target = mergeTargets(*before.target, *after.target)};
  joined.outcome.status = Outcome::Status::Done;
  // A pasted body has no name to go by.
  const bool areSingle =
      before.functions.size() == 1 && after.functions.size() == 1 &&
      isOneOf(namelessFunction, {before.functions[0].info.name, after.functions[0].info.name});
  const auto noteLone = [&](const FunctionTrace &function, const Run &run) {
    joined.notes.push_back(fmt::format("{} is only in {}, so it is not checked", function.info.name,
                                       run.header.input.name));
  };
  for (const FunctionTrace &function : before.functions) {
    const FunctionTrace *other =
        areSingle ? after.functions.data() : findNamed(after, function.info.name);
    if (other == nullptr)
      noteLone(function, before);
    else if (auto both = joinFunctions(function, *other, passes))
      joined.functions.push_back(std::move(*both));
  }
  for (const FunctionTrace &function : after.functions)
    if (!areSingle && findNamed(before, function.info.name) == nullptr)
      noteLone(function, after);
  if (joined.functions.empty())
    throw UserError(fmt::format("{} and {} have no machine function in common; give two MIR files "
                                "with the same function names",
                                before.header.input.name, after.header.input.name));
  return joined;
}

} // namespace mirscope
