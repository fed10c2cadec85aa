#include "gui/state/jobs.h"

#include "gui/state/messages.h"

#include <algorithm>
#include <pthread.h>
#include <utility>

namespace mirscope::gui {

void JobContext::report(Progress progress) {
  post([this, progress = std::move(progress)] { progress_ = progress; });
}

// The context outlives all that it posts, as its end is posted last.
void JobContext::post(std::function<void()> action) {
  jobs_.enqueue([this, action = std::move(action)] {
    if (!abandoned_)
      action();
  });
}

Job &Job::operator=(Job &&other) noexcept {
  const Job replaced(std::exchange(context_, std::move(other.context_)));
  return *this;
}

Job::~Job() {
  cancel();
  if (context_)
    context_->abandoned_ = true;
}

void Job::cancel() {
  if (context_)
    context_->stop_.request_stop();
}

Jobs::Jobs(Messages &messages, std::function<void()> wake)
    : messages_(messages), wake_(std::move(wake)) {}

Jobs::~Jobs() {
  for (const Running &job : running_)
    job.context->stop_.request_stop();
  running_.clear();
}

Job Jobs::start(std::string title, std::function<void(JobContext &)> work) {
  const auto context = std::make_shared<JobContext>(*this, std::move(title));
  const auto run = [this, context](std::function<void(JobContext &)> ownWork) {
    try {
      ownWork(*context);
    } catch (const std::exception &error) {
      context->post([this, text = std::string(error.what())] { messages_.fail(text); });
    }
    // What the work held may be large, and is freed here rather than while the UI waits.
    ownWork = nullptr;
    enqueue([this, context] {
      context->finished_ = true;
      running_.remove_if([&](const Running &job) { return job.context == context; });
    });
  };
  running_.push_back(
      {context, std::chrono::steady_clock::now(), std::jthread(run, std::move(work))});
  return Job(context);
}

std::vector<Jobs::Activity> Jobs::activities() const {
  std::vector<Activity> list;
  for (const Running &job : running_)
    if (!job.context->title_.empty() && !job.context->stop_.stop_requested())
      list.push_back({job.context->title_, job.context->progress_});
  return list;
}

void Jobs::cancelOldest() {
  for (const Running &job : running_)
    if (!job.context->title_.empty() && job.context->stop_.request_stop())
      return;
}

bool Jobs::preparingView() const {
  constexpr std::chrono::milliseconds patience(40);
  const auto now = std::chrono::steady_clock::now();
  return std::ranges::any_of(running_, [&](const Running &job) {
    return job.context->title_.empty() && now - job.began < patience;
  });
}

bool Jobs::deliver() {
  std::vector<std::function<void()>> actions;
  {
    const std::scoped_lock lock(mutex_);
    actions.swap(queue_);
  }
  for (const auto &action : actions) {
    try {
      action();
    } catch (const std::exception &error) {
      messages_.fail(error.what());
    }
  }
  return !actions.empty();
}

void Jobs::wait(std::chrono::milliseconds limit) {
  std::unique_lock lock(mutex_);
  posted_.wait_for(lock, limit, [this] { return !queue_.empty(); });
}

void Jobs::enqueue(std::function<void()> action) {
  {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(action));
  }
  posted_.notify_all();
  if (wake_)
    wake_();
}

// Each job has its own thread. With a mere nice value its core would count as busy, and the threads
// of a view would wake up together on another.
void runAtLowPriority() {
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_IDLE, &none);
}

} // namespace mirscope::gui
