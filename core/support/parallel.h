/// Independent pieces of work on several threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace mirscope {

inline unsigned coreCount() { return std::max(1U, std::thread::hardware_concurrency()); }

/// Calls `work(i)` for each `i` below `count`, on at most `threads` threads, this one among them.
/// Throws what one of the calls threw.
template <class Work> void forEachInParallel(std::size_t count, unsigned threads, Work work) {
  std::atomic<std::size_t> next = 0;
  const auto workOn = [&] {
    for (std::size_t i = next++; i < count; i = next++)
      work(i);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(threads, count))
    others.push_back(std::async(workOn));
  workOn();
  for (std::future<void> &other : others)
    other.get();
}

/// Runs tasks on other threads, and hands their results to `take` in order, on this one.
template <class Result> class InOrder {
public:
  InOrder(std::size_t mostAtOnce, std::function<void(Result)> take)
      : mostAtOnce_(mostAtOnce), take_(std::move(take)) {}

  template <class Task> void add(Task task) {
    if (running_.size() >= mostAtOnce_)
      takeOne();
    running_.push_back(std::async(std::launch::async, std::move(task)));
  }
  void finish() {
    while (!running_.empty())
      takeOne();
  }

private:
  void takeOne() {
    std::future<Result> first = std::move(running_.front());
    running_.pop_front();
    take_(first.get());
  }

  std::size_t mostAtOnce_;
  std::function<void(Result)> take_;
  std::deque<std::future<Result>> running_;
};

} // namespace mirscope
