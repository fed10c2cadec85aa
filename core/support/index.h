/// Enums that serve as index types, so that one kind of number is never passed as another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace mirscope {

template <class Id>
  requires std::is_enum_v<Id>
constexpr std::size_t indexOf(Id id) {
  return static_cast<std::size_t>(id);
}

template <class Id>
  requires std::is_enum_v<Id>
constexpr Id idAt(std::size_t index) {
  return static_cast<Id>(index);
}

} // namespace mirscope
