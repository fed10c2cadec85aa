/// Arithmetic on real bits. An instruction is a `Calculation`: a formula for each element of its
/// result, applied to fields of its inputs.
///
///   V_PK_ADD_F16 %1, neg_hi %2     bits 0-15  = ADD(bits 0-15 of %1, bits 0-15 of %2)
///                                  bits 16-31 = ADD(bits 16-31 of %1, -(bits 16-31 of %2))
///
/// So modifiers, packed forms, SDWA and generic vectors are said once, around every formula. The
/// formulas are rows of `integer_formulas.cpp` and `float_formulas.cpp`.
#pragma once

#include "support/enum_set.h"

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace mirscope::isa {

namespace relation {
inline constexpr std::uint8_t less = 1;
inline constexpr std::uint8_t equal = 2;
inline constexpr std::uint8_t greater = 4;
inline constexpr std::uint8_t unordered = 8;
} // namespace relation

enum class NumberType : std::uint8_t { Unsigned, Signed, Float };

struct Format {
  /// At most 64.
  std::uint8_t bits = 32;
  NumberType type = NumberType::Unsigned;

  bool isFloat() const { return type == NumberType::Float; }
};

constexpr std::uint64_t lowBits(unsigned count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

constexpr std::int64_t signExtend(std::uint64_t value, unsigned bits) {
  return bits == 0 ? 0 : static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// `bits` is 16, 32 or 64.
double decodeFloat(std::uint64_t value, unsigned bits);
std::uint64_t encodeFloat(double value, unsigned bits);
bool isDenormal(double value, unsigned bits);

/// Holds any sum or product of two numbers of 64 bits without overflow, but for the top bit of the
/// largest unsigned products.
using Wide = __int128;

inline constexpr std::size_t mostSources = 4;

/// The sources of a formula: integers extended as their formats say, and floats as doubles.
struct Given {
  Wide a = 0;
  Wide b = 0;
  Wide c = 0;
  Wide d = 0;
  double x = 0;
  double y = 0;
  double z = 0;
  /// Of the result, and of the first source.
  Format to;
  Format from;
  unsigned setting = 0;
  unsigned lane = 0;
};

struct Answer {
  Answer() = default;
  template <class Number> Answer(Number value) {
    if constexpr (std::is_floating_point_v<Number>)
      real = value;
    else
      integer = value;
  }

  /// Before it is cut, or rounded, to the format of the result.
  Wide integer = 0;
  double real = 0;
  bool flag = false;
  /// Bits were lost already.
  bool isInexact = false;
  /// The hardware may give another result.
  bool isLoose = false;
  bool isPoison = false;
  /// It writes nothing.
  bool isSkipped = false;
  /// A bit for each source on which it does not depend.
  std::uint8_t ignored = 0;
};

/// Which bits of a result an undefined bit of a source can reach.
enum class Spread : std::uint8_t {
  All,
  /// Its own place and those above.
  Upward,
  /// Each bit of the result depends on at most one bit of the first source, of each of the first
  /// two, or of each. The other sources choose which.
  FromFirst,
  FromFirstTwo,
  FromEach
};

/// What goes to SCC or to a carry.
enum class Flag : std::uint8_t {
  Undefined,
  /// `Answer::flag`.
  Own,
  NotZero,
  /// The result does not fit.
  Overflow
};

struct Formula {
  /// Machine opcodes without `V_` or `S_` and types; generic ones with the types of their result
  /// and sources after a colon.
  std::string_view names;
  /// The formats of the result and the sources of a machine opcode.
  std::string_view shape;
  std::function<Answer(const Given &)> compute;
  Spread spread = Spread::All;
  Flag flag = Flag::Undefined;
};

/// Bits of the inputs of an operation, or of its results, counted on through all their dwords.
struct Field {
  std::uint16_t offset = 0;
  /// 0 for no field. Where the format has more, they are extended.
  std::uint8_t bits = 0;
  Format format;
  bool extendsSign = false;
  bool dropsSign = false;
  bool negates = false;

  /// `count` bits from `first` on, as an unsigned number.
  Field part(unsigned first, unsigned count) const {
    const auto size = static_cast<std::uint8_t>(count);
    return {static_cast<std::uint16_t>(offset + first), size, {size}};
  }
  Field as(Format other) const {
    Field field = *this;
    field.format = other;
    field.bits = std::min(bits, other.bits);
    return field;
  }
};

/// The flags of an instruction that make its result poison where they are untrue.
enum class Promise : std::uint8_t {
  NoUnsignedWrap,
  NoSignedWrap,
  NoWrap,
  Exact,
  Disjoint,
  NotNegative,
  SameSign
};

struct Element {
  const Formula *formula = nullptr;
  std::array<Field, mostSources> sources;
  Field result;
  Field flag;
  /// A predicate, a truth table or an index.
  std::uint16_t setting = 0;
  bool clamps = false;
  /// `omod`: times 2, 4 or a half.
  std::uint8_t scale = 0;
  /// Zeros fill the rest of its dword, whether or not anything needs them.
  bool pads = false;
  /// It is computed as a single, and then rounded to a half.
  bool roundsTwice = false;
  EnumSet<Promise> promises;
};

/// DPP: the lanes from which the first source comes.
struct Shuffle {
  std::uint16_t pattern = 0;
  std::uint8_t rowMask = 0;
  std::uint8_t bankMask = 0;
  /// A lane without a source reads 0, instead of keeping what it had.
  bool readsZero = false;
  /// Among the dwords that the operation reads: the source, and what a lane that is left out keeps.
  std::uint8_t source = 0;
  std::uint8_t sourceDwords = 1;
  std::uint8_t old = 0;

  bool isKnown() const;
  bool writes(unsigned lane) const {
    return ((rowMask >> (lane / 16)) & (bankMask >> (lane / 4 % 4)) & 1) != 0;
  }
  std::optional<unsigned> sourceOf(unsigned lane) const;
};

/// Its results are undefined but for what its elements write, in order.
struct Calculation {
  std::vector<Element> elements;
  std::optional<Shuffle> shuffle;
  /// Its results differ between lanes with equal inputs.
  bool usesLane = false;
  /// It only rearranges bits.
  bool onlyCopies = false;
};

/// How freely a function may treat floats.
struct FloatRules {
  /// It has fast-math flags, so rounding, infinities and the sign of zero may change.
  bool isFast = false;
  bool setsRounding = false;
  bool keepsSingleDenormals = false;
  bool keepsOtherDenormals = false;
};

struct Calculated {
  std::uint64_t bits = 0;
  bool flag = false;
  /// Other bits would be as right.
  bool isLoose = false;
  /// Any other NaN would be as right.
  bool isNan = false;
  bool isPoison = false;
  bool isSkipped = false;
  std::uint8_t ignored = 0;
};

using SourceBits = std::array<std::uint64_t, mostSources>;

Calculated calculate(const Element &element, const SourceBits &sources, FloatRules rules,
                     unsigned lane);
bool breaksPromise(const Element &element, const SourceBits &sources);

/// By the first of its names, which must be one of the integer formulas.
const Formula &formulaNamed(std::string_view name);
/// Those on integers, and those that read or give floats.
std::span<const Formula> integerFormulas();
std::span<const Formula> floatFormulas();

} // namespace mirscope::isa
