/// Hashes of 32 bits that are the same in every run.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace mirscope {

constexpr std::uint32_t mix(std::uint32_t a, std::uint32_t b) {
  std::uint64_t x = ((std::uint64_t{a} << 32U) | b) * 0x9E3779B97F4A7C15U;
  x = (x ^ (x >> 32U) ^ 0x2545F491U) * 0xD6E8FEB86659FD93U;
  return static_cast<std::uint32_t>(x >> 32U);
}

inline std::uint32_t hashText(std::string_view text) {
  const std::uint64_t hash = std::hash<std::string_view>{}(text);
  return mix(hash >> 32U, hash);
}

} // namespace mirscope
