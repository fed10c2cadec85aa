#include "gui/state/figures.h"

namespace mirscope::gui {
namespace {

std::vector<PassIndex> findChanges(const FunctionTrace &function, const Metrics &metrics) {
  std::vector<PassIndex> changes;
  for (std::size_t i = 0; i < metrics.passes.size(); ++i) {
    const PassRun &pass = *function.passes[i];
    if (pass.mir && (changes.empty() || pass.changed || pass.kind == PassKind::Assembly ||
                     metrics.passes[i].values != metrics.passes[i - 1].values))
      changes.push_back(idAt<PassIndex>(i));
  }
  return changes;
}

} // namespace

const Figures::OfFunction *Figures::get(Jobs &jobs, const Document &document, const Position &at) {
  const Generation generation = document.generation();
  const Launch given = launch;
  // While the trace grows, each new pass would throw the work away.
  if (!document.loading())
    figures_.get(jobs, {document.revision(), at.run, at.function, given},
                 [trace = document.share(), at, generation, given](const std::stop_token &stop) {
                   runAtLowPriority();
                   const Run &run = trace->run(at.run);
                   OfFunction found{generation, at.run, at.function,
                                    findMetrics(run, at.function, given, stop)};
                   found.diagnosis = diagnose(run, at.function, found.metrics);
                   found.changes = findChanges(run.function(at.function), found.metrics);
                   return found;
                 });
  const OfFunction *found = figures_.latest().get();
  const bool fits = found != nullptr && found->generation == generation && found->run == at.run &&
                    found->function == at.function;
  return fits ? found : nullptr;
}

} // namespace mirscope::gui
