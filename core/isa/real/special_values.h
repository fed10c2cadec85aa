/// The inputs on which arithmetic goes wrong. Random bits rarely hit one.
#pragma once

#include "support/hash.h"

#include <array>
#include <limits>
#include <span>

namespace mirscope::isa {

/// The low `bits` count. `constants` are those of the function under test.
inline std::uint64_t drawInteger(std::uint32_t random, unsigned bits,
                                 std::span<const std::uint64_t> constants) {
  const std::uint32_t choice = mix(random, 1);
  const std::uint64_t noise = (std::uint64_t{mix(random, 2)} << 32U) | mix(random, 3);
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  const std::uint64_t nudge = std::array<std::uint64_t, 4>{0, 0, 1, ~0ULL}[noise % 4];
  switch (random % 8) {
  case 0:
    return std::array<std::uint64_t, 6>{0, 1, ~0ULL, sign, sign - 1, 2}[choice % 6];
  case 1:
    return (std::uint64_t{1} << (choice % bits)) + nudge;
  case 2:
    return choice % 2 == 0 ? noise % 70 : 0 - (noise % 70);
  case 3: {
    std::uint64_t bytes = 0;
    for (unsigned i = 0; i < 8; ++i)
      bytes = (bytes << 8U) | std::array{0U, 0xFFU, 0x80U, 0x7FU}[(choice >> (2 * i)) % 4];
    return bytes;
  }
  case 4:
  case 5:
    return constants.empty() ? noise >> (choice % 64)
                             : constants[choice % constants.size()] + nudge;
  default:
    return noise;
  }
}

/// A tame one is a small multiple of a quarter, so that short computations on it are exact.
inline double drawFloat(std::uint32_t random, unsigned bits, bool isTame) {
  const std::uint32_t choice = mix(random, 1);
  const double sign = mix(random, 2) % 2 == 0 ? 1 : -1;
  if (random % 4 == 0)
    return sign * std::array{0.5, 1.0, 2.0, 0.0}[choice % 4];
  if (isTame || random % 4 == 1)
    return sign * (1 + (choice % 24)) / 4;
  if (random % 4 == 2)
    return sign * (1 + (choice % 100000)) / 317;
  const double denormal = bits == 16 ? 0x1p-20 : (bits == 32 ? 0x1p-140 : 0x1p-1050);
  return sign * std::array{std::numeric_limits<double>::quiet_NaN(),
                           std::numeric_limits<double>::infinity(),
                           denormal,
                           0.0,
                           65504.0,
                           0x1p31,
                           0x1p-10}[choice % 7];
}

} // namespace mirscope::isa
