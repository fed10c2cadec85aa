#include "analysis/history/wait_origins.h"

#include "analysis/pass_view.h"

#include <algorithm>

namespace mirscope {
namespace {

bool waitsFor(const Listing &listing, Row row, const isa::CounterWait &wait) {
  return std::ranges::count(isa::findWaits(*listing.instr(row), listing.subtarget()), wait) > 0;
}

/// A wait for the same that the pass erased, with nothing but waits between it and `row`.
std::optional<InstrId> foldedInto(const PassView &view, Row row, const isa::CounterWait &wait) {
  const std::vector<DiffLine> &lines = view.diff().lines;
  for (const int direction : {-1, 1})
    for (std::size_t i = indexOf(view.diff().lineOfAfter(row)) + direction; i < lines.size();
         i += direction) {
      const DiffLine &line = lines[i];
      const Instr *instr =
          line.after ? view.after().instr(*line.after) : view.before().instr(*line.before);
      if (instr == nullptr ||
          (line.change == Change::Same && isa::findWaits(*instr, view.after().subtarget()).empty()))
        break;
      if (line.change == Change::Removed && waitsFor(view.before(), *line.before, wait))
        return instr->id();
    }
  return std::nullopt;
}

} // namespace

std::vector<WaitOrigin> findWaitOrigins(const Run &run, FunctionIndex function, PassIndex pass,
                                        const Instr &instr) {
  const FunctionTrace &trace = run.function(function);
  std::vector<WaitOrigin> origins;
  // For each, the instruction that holds it after its `pass`; empty once that pass is its origin.
  std::vector<std::optional<InstrId>> holders;
  for (const isa::CounterWait &wait : isa::findWaits(instr, trace.info.subtarget)) {
    origins.push_back({wait, pass, trace.pass(pass).identity});
    holders.emplace_back(instr.id());
  }
  const auto open = [](const std::optional<InstrId> &holder) { return holder.has_value(); };
  while (std::ranges::any_of(holders, open) && trace.mirBefore(pass)) {
    const PassView view(run, function, pass);
    const bool same = trace.mirBefore(pass) == trace.pass(pass).mir;
    pass = idAt<PassIndex>(indexOf(pass) - 1);
    for (std::size_t i = 0; i < origins.size(); ++i) {
      WaitOrigin &origin = origins[i];
      if (holders[i] && !same)
        if (const auto row = view.before().rowOf(*holders[i]);
            !row || !waitsFor(view.before(), *row, origin.wait)) {
          holders[i] = foldedInto(view, *view.after().rowOf(*holders[i]), origin.wait);
          origin.provenance = holders[i] ? Provenance::Inferred : origin.provenance;
        }
      origin.pass = holders[i] ? pass : origin.pass;
    }
  }
  return origins;
}

} // namespace mirscope
