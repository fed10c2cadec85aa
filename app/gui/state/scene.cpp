#include "gui/state/scene.h"

#include <tbb/parallel_invoke.h>
#include <tbb/task_group.h>

namespace mirscope::gui {
namespace {

SidesRef list(SidesRef sides) {
  tbb::parallel_invoke([&] { sides->listing(Side::Before); }, [&] { sides->listing(Side::After); });
  sides->quietStretches();
  return sides;
}

/// The longest come first, and no more run at once than there are cores.
void analyse(const Sides &sides, const std::stop_token &stop) {
  tbb::task_group tasks;
  const std::stop_callback cancel(stop, [&] { tasks.cancel(); });
  const PassView &after = *sides.view(Side::After);
  const PassView &before = *sides.view(Side::Before);
  const auto start = [&](const PassView &view, auto result) {
    tasks.run([&view, result] { (view.*result)(); });
  };
  start(after, &PassView::waits);
  start(after, &PassView::copies);
  start(before, &PassView::waits);
  start(before, &PassView::copies);
  start(after, &PassView::picks);
  start(before, &PassView::picks);
  start(after, &PassView::steps);
  start(after, &PassView::inserted);
  if (sides.isOfRuns())
    start(before, &PassView::inserted);
  // A task that has begun cannot be cancelled, so each stage is one of its own.
  tasks.run([&] {
    after.exec();
    tasks.run([&] { sides.maskChanges(); });
  });
  tasks.run_and_wait([&] {
    after.recomputedLiveness();
    start(after, &PassView::pressure);
    tasks.run([&] {
      before.recomputedLiveness();
      start(before, &PassView::pressure);
      tasks.run([&] { sides.lanes(); });
    });
  });
}

} // namespace

const std::string &Scene::error() const { return listed_ ? analysis_.error() : listing_.error(); }

void Scene::clear() {
  sides_ = nullptr;
  listed_ = analysed_ = nullptr;
  regions_ = nullptr;
}

const Region *Scene::regionAt(StepCount step) const {
  if (regions_ == nullptr)
    return nullptr;
  const auto region = std::ranges::lower_bound(*regions_, step, {}, &Region::step);
  return region != regions_->end() && region->step == step ? &*region : nullptr;
}

void Scene::update(Jobs &jobs, const Document &document,
                   const std::optional<SidesRequest> &request) {
  clear();
  if (!request)
    return;
  position_ = request->position;
  const PassRef &pass = document.trace()
                            .run(position_.run)
                            .function(position_.function)
                            .passes.at(indexOf(position_.pass));
  const bool related = lastGeneration_ == document.generation() && last_.run == position_.run &&
                       last_.function == position_.function;
  const SidesRef neighbour = related && listing_.latest() ? *listing_.latest() : nullptr;
  take(jobs, listing_.get(jobs, {document.generation(), *request, pass},
                          [trace = document.share(), request, neighbour](const std::stop_token &) {
                            return list(Sides::ofPass(*trace, *request, neighbour.get()));
                          }));
  if (sides_) {
    lastGeneration_ = document.generation();
    last_ = position_;
  }
  // The regions take longer than all the columns, so they wait for those.
  if (pass->details->schedule && (analysed_ || findingRegions_.has(pass)))
    regions_ = findingRegions_.get(
        jobs, pass, [trace = document.share(), at = position_](const std::stop_token &stop) {
          return findRegions(trace->run(at.run), at.function, at.pass, stop);
        });
}

void Scene::update(Jobs &jobs, const Scene &first, const Scene &second) {
  clear();
  if (!first.sides_ || !second.sides_)
    return;
  take(jobs, listing_.get(jobs, {.results = {first.listed_, second.listed_}},
                          [a = first.sides_, b = second.sides_](const std::stop_token &) {
                            return list(Sides::ofRuns(*a, *b));
                          }));
}

void Scene::take(Jobs &jobs, const SidesRef *sides) {
  if (sides == nullptr)
    return;
  sides_ = *sides;
  listed_ = sides_->view(Side::After);
  const auto complete = [own = sides_](const std::stop_token &stop) {
    analyse(*own, stop);
    return true;
  };
  if (analysis_.get(jobs, sides_, complete) != nullptr)
    analysed_ = listed_;
}

} // namespace mirscope::gui
