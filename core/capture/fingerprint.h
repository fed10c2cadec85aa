/// A quick hash of all that a text would be printed from, to tell whether to print it again.
#pragma once

#include <bit>
#include <cstdint>

namespace mirscope::capture {

class Fingerprint {
public:
  /// Each step is one to one, so a change to a single value always shows.
  void add(std::uint64_t value) {
    constexpr std::uint64_t oddMultiplier = 0x9E3779B97F4A7C15;
    constexpr int rotation = 27;
    state_ = std::rotl((state_ ^ value) * oddMultiplier, rotation);
  }
  void add(const void *pointer) { add(std::bit_cast<std::uintptr_t>(pointer)); }

  /// For the rest of the process, no two are equal.
  static void distrust() { trusted = false; }

  bool operator==(const Fingerprint &other) const { return state_ == other.state_ && trusted; }

private:
  static inline bool trusted = true;
  std::uint64_t state_ = 1;
};

} // namespace mirscope::capture
