/// A story that is found on another thread. The check of one large function keeps only one core
/// busy, so an export goes on beside it, and waits for each verdict where it needs it.
#pragma once

#include "export/scope.h"

#include <condition_variable>
#include <future>

namespace mirscope::exports {

/// Any thread may ask. Both questions throw what `findStory` threw.
class ArrivingStory {
public:
  /// `subject` must outlive this.
  explicit ArrivingStory(const Subject &subject);

  const Story &whole() const { return story_.get(); }
  /// Of a pass in scope. Empty where the check has nothing to tell of it.
  std::optional<PassCheck> takeCheck(const Position &at);

private:
  void arrive(const PassCheck &check);
  void end();

  const Subject &subject_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Position, PassCheck> arrived_;
  /// By the first pass of each function, the last that has arrived. They come in order.
  std::map<Position, PassIndex> reached_;
  bool hasEnded_ = false;
  /// Last, as its end waits for the thread.
  std::shared_future<Story> story_;
};

} // namespace mirscope::exports
