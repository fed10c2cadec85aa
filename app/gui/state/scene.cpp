#include "gui/state/scene.h"

#include <tbb/parallel_invoke.h>
#include <tbb/task_group.h>

namespace mirscope::gui {
namespace {

PassViewRef makeView(const Trace &trace, const Position &position,
                     std::optional<PassIndex> baseline, const PassView *neighbour,
                     DebugInstrs debug) {
  const Run &run = trace.run(position.run);
  const FunctionTrace &function = run.function(position.function);
  const bool compared = baseline && !position.step && indexOf(*baseline) < function.passes.size();
  PassViewRef view = compared
                         ? std::make_shared<const PassView>(run, position.function, position.pass,
                                                            function.pass(*baseline).mir, debug)
                         : std::make_shared<const PassView>(run, position.function, position.pass,
                                                            position.step, neighbour, debug);
  tbb::parallel_invoke([&] { view->before(); }, [&] { view->after(); });
  view->diff();
  return view;
}

/// The longest come first, and no more run at once than there are cores.
void analyse(const PassView &view, const std::stop_token &stop) {
  tbb::task_group tasks;
  const std::stop_callback cancel(stop, [&] { tasks.cancel(); });
  const auto start = [&](auto result) { tasks.run([&view, result] { (view.*result)(); }); };
  start(&PassView::copies);
  start(&PassView::steps);
  start(&PassView::exec);
  start(&PassView::inserted);
  tasks.run_and_wait([&] {
    view.recomputedLiveness();
    start(&PassView::pressure);
    start(&PassView::touchedIntervals);
  });
}

} // namespace

const std::string &Scene::error() const { return listed_ ? analysis_.error() : listing_.error(); }

void Scene::update(Jobs &jobs, const Document &document, std::optional<Position> position,
                   std::optional<PassIndex> baseline, DebugInstrs debug) {
  listed_ = analysed_ = nullptr;
  if (!position)
    return;
  position_ = *position;

  const PassRef &pass = document.trace()
                            .run(position->run)
                            .function(position->function)
                            .passes.at(indexOf(position->pass));
  const bool sameRun = lastGeneration_ == document.generation() && lastRun_ == position->run;
  const PassViewRef neighbour = sameRun && listing_.latest() ? *listing_.latest() : nullptr;
  const Key key{document.generation(), *position, baseline, debug, pass};
  const PassViewRef *view = listing_.get(
      jobs, key,
      [trace = document.share(), position, baseline, neighbour, debug](const std::stop_token &) {
        return makeView(*trace, *position, baseline, neighbour.get(), debug);
      });
  if (view == nullptr)
    return;
  listed_ = *view;
  lastGeneration_ = document.generation();
  lastRun_ = position->run;

  const auto complete = [listed = listed_](const std::stop_token &stop) {
    analyse(*listed, stop);
    return true;
  };
  if (analysis_.get(jobs, listed_, complete) != nullptr)
    analysed_ = listed_;
}

} // namespace mirscope::gui
