/// Checks many compiles on several threads, and prints their findings in the order of the inputs.
#pragma once

#include "check/streamed.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "load/load_each.h"

#include <deque>
#include <mutex>

namespace mirscope::cli {

class Batch {
public:
  struct Item {
    /// As the user named it.
    std::string name;
    /// May throw, as may each case.
    std::function<std::vector<Case>()> cases;
  };

  Batch(std::vector<Item> items, bool json) : items_(std::move(items)), json_(json) {}

  /// Exit status 0 only if every item was read whole and compiled.
  ExitStatus run(unsigned jobs);

private:
  struct Task {
    std::size_t item = 0;
    Case compile;
    /// One for each run; empty until it is done.
    std::vector<CheckedInput> results;
    /// For standard error.
    std::string remarks;
    ExitStatus status = ExitStatus::Done;
    bool isDone = false;
  };

  Task *take();
  void work(Task &task);
  void checkRunOf(Task &task, const Run &run, CheckedInput::Origin origin, StreamedCheck &check);
  void finish(Task &task);
  bool isAlone(const Task &task) const {
    return items_.size() == 1 && !task.compile.isOneOfSeveral;
  }
  void showProgress(std::size_t done, std::size_t total, std::string_view unit);

  std::vector<Item> items_;
  bool json_;
  unsigned jobs_ = 1;
  std::mutex mutex_;
  std::deque<Task> tasks_;
  std::size_t itemsOpened_ = 0;
  std::size_t taken_ = 0;
  std::size_t printed_ = 0;
  /// A failure to print, which ends the work.
  std::exception_ptr failure_;
  ProgressLine progress_;
};

} // namespace mirscope::cli
