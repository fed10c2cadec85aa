/// Independent pieces of work on several threads.
#pragma once

#include <algorithm>
#include <atomic>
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

} // namespace mirscope
