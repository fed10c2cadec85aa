/// A set of the values of a small enum.
#pragma once

#include "support/index.h"

#include <initializer_list>

namespace mirscope {

template <class Enum> class EnumSet {
public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members)
      add(member);
  }

  constexpr bool has(Enum member) const { return ((bits_ >> indexOf(member)) & 1U) != 0; }
  constexpr bool meets(EnumSet other) const { return (bits_ & other.bits_) != 0; }
  constexpr EnumSet operator|(EnumSet other) const {
    other.bits_ |= bits_;
    return other;
  }
  constexpr void add(Enum member, bool wanted = true) {
    bits_ |= std::uint64_t{wanted} << indexOf(member);
  }

  bool operator==(const EnumSet &) const = default;

private:
  std::uint64_t bits_ = 0;
};

} // namespace mirscope
