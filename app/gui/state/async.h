/// A result that a panel wants to draw, computed off the UI thread and kept until its key changes.
///
///   Async<std::pair<Revision, FunctionIndex>, Metrics> metrics_;
///   ...
///   const Metrics *metrics = metrics_.get(app.jobs, {app.document.revision(), function},
///       [trace = app.document.share(), function](const std::stop_token &stop) { return ...; });
///   if (metrics == nullptr)
///     return pending(metrics_.error());
///
/// Ask in every frame. One computation runs at a time, so keys that pass quickly are skipped. A
/// `ViewKey` is the key for what depends on one moment.
#pragma once

#include "gui/state/jobs.h"

#include <utility>

namespace mirscope::gui {

template <class Key, class Value> class Async {
public:
  Async() = default;
  Async(const Async &) = delete;
  Async &operator=(const Async &) = delete;

  /// Null until the value for `key` is there, and where `compute` threw. `compute` takes a
  /// `std::stop_token`, which says that its result is no longer wanted.
  template <class Compute> const Value *get(Jobs &jobs, const Key &key, Compute compute) {
    if (doneKey_ == key)
      return error_.empty() ? value_.get() : nullptr;
    if (job_.running()) {
      if (runningKey_ != key)
        job_.cancel();
      return nullptr;
    }
    runningKey_ = key;
    job_ = jobs.start("", [this, compute = std::move(compute)](JobContext &job) {
      std::shared_ptr<const Value> value;
      std::string error;
      try {
        value = std::make_shared<const Value>(compute(job.stop()));
      } catch (const std::exception &failure) {
        error = failure.what();
      }
      if (!job.stop().stop_requested())
        job.post([this, value, error] { finish(value, error); });
    });
    return nullptr;
  }

  /// Whether `get` would start nothing for `key`.
  bool has(const Key &key) const { return doneKey_ == key || job_.running(); }

  /// The last value that was computed, whatever its key: for drawing while the next is on its way.
  const std::shared_ptr<const Value> &latest() const { return value_; }
  /// What the last computation threw.
  const std::string &error() const { return error_; }

private:
  void finish(std::shared_ptr<const Value> value, std::string error) {
    doneKey_ = std::exchange(runningKey_, std::nullopt);
    value_ = std::move(value);
    error_ = std::move(error);
  }

  std::optional<Key> doneKey_;
  std::optional<Key> runningKey_;
  std::shared_ptr<const Value> value_;
  std::string error_;
  Job job_;
};

} // namespace mirscope::gui
