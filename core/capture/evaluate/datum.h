/// A value of the IR, as the list of its scalars. A pointer is an integer that knows its object.
#pragma once

#include "isa/real/addresses.h"

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Constant;
class DataLayout;
class Type;
} // namespace llvm

namespace mirscope::capture {

using Doubts = std::uint8_t;
namespace doubt {
/// It comes from a call, or from memory, that cannot be evaluated.
inline constexpr Doubts unknown = 1;
/// Floats allow another result.
inline constexpr Doubts loose = 2;
/// An address that the compiler is still to choose. It serves for an access, and for nothing else.
inline constexpr Doubts placed = 4;
} // namespace doubt

/// The addresses that a pointer may reach.
struct Extent {
  std::uint64_t begin = 0;
  std::uint64_t end = ~std::uint64_t{0};

  bool holds(std::uint64_t address, std::uint64_t bytes) const {
    return address >= begin && address <= end && bytes <= end - address;
  }
};

struct Scalar {
  /// A `ConstantInt` or a `ConstantFP`; null for poison, and for `undef`.
  llvm::Constant *value = nullptr;
  Doubts doubts = 0;
  Extent extent;

  llvm::APInt bits() const;
};
using Datum = llvm::SmallVector<Scalar, 1>;

/// One scalar of a type.
struct Leaf {
  llvm::Type *type = nullptr;
  /// In memory. The elements of a vector have no padding.
  std::uint64_t offsetInBits = 0;
  unsigned bits = 0;
};
llvm::SmallVector<Leaf, 1> leavesOf(llvm::Type *type, const llvm::DataLayout &layout);

/// Of an integer, float or pointer type with that many bits.
Scalar scalarOf(llvm::Type *type, const llvm::APInt &bits, Doubts doubts = 0);

/// All zeros, with a doubt.
Datum unknownDatum(llvm::Type *type, const llvm::DataLayout &layout);

/// The bits of some scalars, side by side.
struct BitString {
  explicit BitString(unsigned size)
      : bits(size, 0), undefined(llvm::APInt::getAllOnes(size)), doubts((size + 7) / 8) {}
  BitString(const Datum &datum, llvm::Type *type, const llvm::DataLayout &layout, unsigned size);

  Doubts doubtsOf(std::uint64_t first, unsigned count) const;
  /// Poison where any of its bits is undefined.
  Scalar read(const Leaf &leaf) const;

  llvm::APInt bits;
  llvm::APInt undefined;
  /// By byte.
  llvm::SmallVector<Doubts, 16> doubts;
};

} // namespace mirscope::capture
