/// Tables by the number of a register or an instruction. Compilers hand those out in order, so a
/// look-up is one index; a file may hold any number, so large ones are hashed.
#pragma once

#include "mir/ids.h"
#include "mir/register.h"
#include "support/flat_map.h"

#include <array>
#include <vector>

namespace mirscope {

/// Every number has a value, at first the default one.
template <class Value> class NumberMap {
public:
  Value get(std::uint32_t number) const {
    if (number < small_.size())
      return small_[number];
    const auto found = large_.find(number);
    return found == large_.end() ? Value{} : found->second;
  }

  /// Valid until the next call.
  Value &operator[](std::uint32_t number) {
    constexpr std::uint32_t firstLarge = 1U << 21U;
    if (number >= firstLarge)
      return large_[number];
    if (number >= small_.size())
      small_.resize(number + 1);
    return small_[number];
  }

private:
  std::vector<Value> small_;
  FlatMap<std::uint32_t, Value> large_;
};

/// One value for all the parts of a virtual register or slot, and one for all of a physical file.
template <class Value> class RegisterMap {
public:
  Value get(Reg reg) const { return files_[indexOf(reg.file)].get(reg.number); }
  Value &operator[](Reg reg) { return files_[indexOf(reg.file)][reg.number]; }

private:
  std::array<NumberMap<Value>, indexOf(RegFile::Stack) + 1> files_;
};

} // namespace mirscope
