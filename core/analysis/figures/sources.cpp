#include "analysis/figures/sources.h"

#include "analysis/pass_view.h"
#include "passes/passes.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

bool namesVariables(const SnapshotRef &snapshot) {
  return snapshot && std::ranges::any_of(snapshot->blocks, [](const BlockRef &block) {
           return std::ranges::any_of(
               block->instrs, [](const Instr *instr) { return !instr->variable().empty(); });
         });
}

} // namespace

std::string SourceName::describe() const {
  const std::string place = line == 0 ? "no source line" : fmt::format("{}:{}", file, line);
  return variable.empty() ? place : variable + ", " + place;
}

SourceName lineOf(const Instr &instr) {
  std::string_view place = instr.ownSource();
  unsigned line = 0;
  // The last number is the column, where there are two.
  for (int i = 0; i < 2 && contains(place, ":"); ++i)
    if (const auto number = parseNumber<unsigned>(place.substr(place.rfind(':') + 1))) {
      line = *number;
      place = place.substr(0, place.rfind(':'));
    }
  return {std::string(place.substr(place.find_last_of("/\\") + 1)), line};
}

bool hasDebugLocations(const Listing &listing) {
  for (Row row{}; row < listing.end(); ++row)
    if (listing.instr(row) != nullptr && !listing.instr(row)->source().empty())
      return true;
  return false;
}

SourceNames::SourceNames(const FunctionTrace &function, PassIndex pass, const Listing &listing) {
  // LLVM takes the debug instructions out before it allocates, and puts back fewer.
  std::size_t last = 0;
  while (last < indexOf(pass) && !allocatesRegisters(function.passes[last + 1]->name.argument))
    ++last;
  while (last > 0 && function.passes[last]->mir && !namesVariables(function.passes[last]->mir))
    --last;
  readVariables(listing.withSnapshot(function.passes[last]->mir));
  if (last != indexOf(pass) && namesVariables(function.pass(pass).mir))
    readVariables(listing.withSnapshot(function.pass(pass).mir));
  for (std::size_t i = last + 1; i <= indexOf(pass); ++i)
    for (const Edit &edit : function.passes[i]->details->edits)
      if (const auto *made = std::get_if<InsertInstr>(&edit.action);
          made != nullptr && made->clonedFrom && variables_.contains(*made->clonedFrom))
        variables_.emplace(made->instr->id(), variables_.at(*made->clonedFrom));
}

void SourceNames::readVariables(const Listing &listing) {
  const ValueTrails trails(listing);
  listing.forEachInstr([&](Row row, const Instr &instr) {
    // A list of operands, or an expression, computes the variable from other values.
    if (instr.variable().empty() || !instr.caller().empty() || instr.operands().empty() ||
        !instr.operands().front().isReg() ||
        containsAny(instr.text(), {"DW_OP_stack_value", "DW_OP_deref", "DW_OP_plus"}))
      return;
    const Reg reg = instr.operands().front().reg();
    for (unsigned dword = 0; dword < listing.regInfo(reg).dwords(); ++dword)
      if (const std::optional<Row> def = trails.into(row, {reg.part(dword)}).computed)
        variables_.emplace(listing.instr(*def)->id(), instr.variable());
  });
}

SourceName SourceNames::of(const Instr &instr) const {
  SourceName name = lineOf(instr);
  if (const auto variable = variables_.find(instr.id()); variable != variables_.end())
    name.variable = variable->second;
  return name;
}

const Instr *findMovedValue(const Listing &listing, const ValueTrails &trails, Row row) {
  const std::optional<Moves> moves = findMoves(listing, row);
  const std::optional<Row> def = moves && !moves->dwords.empty()
                                     ? trails.outOf(row, moves->dwords.front().to).computed
                                     : std::nullopt;
  return def ? listing.instr(*def) : nullptr;
}

std::vector<SourceGroup> sumBySource(const std::vector<SourceGroup> &parts) {
  std::map<SourceName, SourceGroup> byName;
  for (const SourceGroup &part : parts)
    if (const auto [group, isNew] = byName.emplace(part.name, part); !isNew)
      group->second.dwords += part.dwords;
  std::vector<SourceGroup> groups;
  groups.reserve(byName.size());
  for (auto &[name, group] : byName)
    groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(), &SourceGroup::dwords);
  return groups;
}

std::vector<SourceGroup> findSpillsBySource(const Run &run, FunctionIndex function,
                                            const std::stop_token &stop) {
  const FunctionTrace &trace = run.function(function);
  std::vector<SourceGroup> parts;
  for (std::size_t i = 1; i < trace.passes.size() && !stop.stop_requested(); ++i) {
    const auto pass = idAt<PassIndex>(i);
    if (!trace.pass(pass).changed || !hasRole(trace.pass(pass).name.argument, PassRole::Assigns))
      continue;
    const PassView view(run, function, pass);
    const Listing &listing = view.after();
    if (!hasDebugLocations(listing))
      return {};
    const SourceNames names(trace, pass, listing);
    const ValueTrails trails(listing);
    for (const InsertedCopy &copy : view.inserted())
      if (const auto moves =
              copy.kind == CopyKind::Spill ? findMoves(listing, copy.row) : std::nullopt)
        for (const DwordMove &move : moves->dwords) {
          const std::optional<Row> def = trails.into(copy.row, move.from).computed;
          parts.push_back({def ? names.of(*listing.instr(*def)) : SourceName(), 1,
                           listing.instr(copy.row)->id(), pass});
        }
  }
  return sumBySource(parts);
}

} // namespace mirscope
