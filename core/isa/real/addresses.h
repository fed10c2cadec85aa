/// Where a simulated wave finds things in memory. The evaluator of IR uses the same places.
#pragma once

#include "mir/generic_type.h"
#include "support/hash.h"

namespace mirscope::isa {

enum class Space : std::uint8_t { Global, Lds, Scratch, Flat };

constexpr std::optional<Space> spaceOf(AddressSpace space) {
  switch (space) {
  case AddressSpace::Flat:
    return Space::Flat;
  case AddressSpace::Global:
  case AddressSpace::Constant:
  case AddressSpace::Constant32:
    return Space::Global;
  case AddressSpace::Local:
    return Space::Lds;
  case AddressSpace::Private:
    return Space::Scratch;
  default:
    return std::nullopt;
  }
}

/// The high dwords of the flat addresses of LDS and of scratch.
inline constexpr std::uint32_t ldsAperture = 0x10A50000;
inline constexpr std::uint32_t scratchAperture = 0x20C30000;

struct Location {
  Space space = Space::Global;
  std::uint64_t address = 0;

  /// Never flat, and with only the bits that the hardware decodes.
  static constexpr Location of(Space space, std::uint64_t address) {
    if (space == Space::Flat && (address >> 32U) == ldsAperture)
      space = Space::Lds;
    else if (space == Space::Flat)
      space = (address >> 32U) == scratchAperture ? Space::Scratch : Space::Global;
    return {space, address % (std::uint64_t{1} << (space == Space::Global ? 48U : 32U))};
  }
  constexpr Location operator+(std::int64_t bytes) const { return of(space, address + bytes); }
  /// One number for both.
  constexpr std::uint64_t key() const {
    return address | (static_cast<std::uint64_t>(space) << 56U);
  }
  auto operator<=>(const Location &) const = default;
};

/// For one lane, as a function that is no kernel finds it. The frames of its callers lie below.
inline constexpr std::uint32_t entryStackPointer = 0x10010;

inline constexpr std::uint64_t kernelArguments = 0x3E00'0000'0000;
inline constexpr std::uint64_t mostArgumentBytes = 0x1000;

/// A global's address, and its entry in the global offset table, follow from its name: `@table`.
namespace symbols {
inline constexpr std::uint64_t count = 1U << 22U;
inline constexpr std::uint64_t table = 0x3F00'0000'0000;
constexpr std::uint64_t addressAt(std::uint64_t index) { return 0x4000'0000'0000 + (index << 24U); }
inline std::uint64_t addressOf(std::string_view name) { return addressAt(hashText(name) % count); }
inline std::uint64_t entryOf(std::string_view name) {
  return table + (8 * (hashText(name) % count));
}
} // namespace symbols

} // namespace mirscope::isa
