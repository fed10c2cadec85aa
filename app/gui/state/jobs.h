/// Work off the UI thread.
///
///   job_ = app.jobs.start("Exporting", [this, trace](JobContext &job) {
///     std::string page = render(*trace);
///     job.post([this, page] { page_ = page; });
///   });
///
/// The work may outlive whoever started it, so it reads only what it captured by value. What it
/// posts runs on the UI thread, and only while its `Job` exists, so that may use `this`.
#pragma once

#include "driver/request.h"

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace mirscope::gui {

class Jobs;
class Messages;

/// What the work itself sees.
class JobContext {
public:
  JobContext(Jobs &jobs, std::string title) : jobs_(jobs), title_(std::move(title)) {}

  std::stop_token stop() const { return stop_.get_token(); }
  void report(Progress progress);
  void post(std::function<void()> action);

private:
  friend class Job;
  friend class Jobs;

  Jobs &jobs_;
  std::string title_;
  std::stop_source stop_;
  /// These belong to the UI thread.
  Progress progress_;
  bool abandoned_ = false;
  bool finished_ = false;
};

/// Dropping or replacing this stops the work and discards what it posts.
class Job {
public:
  Job() = default;
  explicit Job(std::shared_ptr<JobContext> context) : context_(std::move(context)) {}
  Job(Job &&) = default;
  Job &operator=(Job &&other) noexcept;
  ~Job();

  /// Until all that it posted has run.
  bool running() const { return context_ && !context_->finished_; }
  /// Asks the work to stop. What it still posts is delivered.
  void cancel();

private:
  std::shared_ptr<JobContext> context_;
};

class Jobs {
public:
  /// `wake` is called from any thread when there is something to `deliver`.
  Jobs(Messages &messages, std::function<void()> wake);
  Jobs(const Jobs &) = delete;
  Jobs &operator=(const Jobs &) = delete;
  /// Stops all work and waits for it.
  ~Jobs();

  /// With a title, the status bar shows its progress and a Cancel button. What the work throws is
  /// shown as an error.
  [[nodiscard]] Job start(std::string title, std::function<void(JobContext &)> work);

  struct Activity {
    std::string title;
    Progress progress;
  };
  /// The running jobs that have a title, oldest first.
  std::vector<Activity> activities() const;
  /// Cancels the first of `activities`.
  void cancelOldest();
  bool busy() const { return !running_.empty(); }
  /// Whether a job without a title has only just begun. A frame that waits for it does not flicker.
  bool preparingView() const;

  /// Runs what was posted. Returns whether there was anything.
  bool deliver();
  /// Returns once there is something to `deliver`, or after `limit`.
  void wait(std::chrono::milliseconds limit);

private:
  friend class JobContext;
  struct Running {
    std::shared_ptr<JobContext> context;
    std::chrono::steady_clock::time_point began;
    std::jthread thread;
  };
  void enqueue(std::function<void()> action);

  Messages &messages_;
  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<std::function<void()>> queue_;
  std::list<Running> running_;
};

/// For a job that goes through every pass: lets the view that the user waits for have the cores.
void runAtLowPriority();

} // namespace mirscope::gui
