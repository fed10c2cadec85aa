#include "export/arriving_story.h"

#include "check/check.h"

namespace mirscope::exports {

ArrivingStory::ArrivingStory(const Subject &subject)
    : subject_(subject), story_(std::async(std::launch::async, [this] {
        try {
          Story story = findStory(subject_, std::bind_front(&ArrivingStory::arrive, this));
          end();
          return story;
        } catch (...) {
          end();
          throw;
        }
      })) {}

void ArrivingStory::arrive(const PassCheck &check) {
  const std::scoped_lock lock(mutex_);
  const Position &at = check.position;
  arrived_.emplace(at, check);
  reached_[{at.run, at.function}] = at.pass;
  changed_.notify_all();
}

void ArrivingStory::end() {
  const std::scoped_lock lock(mutex_);
  hasEnded_ = true;
  arrived_.clear();
  changed_.notify_all();
}

std::optional<PassCheck> ArrivingStory::takeCheck(const Position &at) {
  if (!needsCheck(functionAt(subject_.trace, at).pass(at.pass)))
    return std::nullopt;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    const auto reached = reached_.find({at.run, at.function});
    return hasEnded_ || (reached != reached_.end() && reached->second >= at.pass);
  });
  if (!hasEnded_) {
    auto node = arrived_.extract(at);
    return node ? std::optional(std::move(node.mapped())) : std::nullopt;
  }
  lock.unlock();
  const PassCheck *check = whole().checks[indexOf(at.run)].find(at);
  return check != nullptr ? std::optional(*check) : std::nullopt;
}

} // namespace mirscope::exports
