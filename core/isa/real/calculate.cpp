/// What surrounds every formula: source modifiers, rounding, `omod`, `clamp`, and the cases in
/// which floats allow more than one result.
#include "isa/real/formula.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace mirscope::isa {
namespace {

std::uint64_t modified(const Field &field, std::uint64_t raw) {
  const std::uint64_t sign = std::uint64_t{1} << (field.format.bits - 1U);
  std::uint64_t bits =
      (field.extendsSign ? signExtend(raw, field.bits) : raw) & lowBits(field.format.bits);
  bits &= field.dropsSign ? ~sign : bits;
  return field.negates ? bits ^ sign : bits;
}

Wide integerOf(std::uint64_t bits, Format format) {
  return format.type == NumberType::Signed ? Wide{signExtend(bits, format.bits)} : Wide{bits};
}

Wide saturate(Wide value, Format format) {
  const bool isSigned = format.type == NumberType::Signed;
  const Wide most = lowBits(format.bits - (isSigned ? 1 : 0));
  return std::clamp(value, isSigned ? -most - 1 : 0, most);
}

unsigned fractionBits(unsigned bits) { return bits == 16 ? 10 : (bits == 32 ? 23 : 52); }

bool mayBeFlushed(double value, unsigned bits, FloatRules rules) {
  return isDenormal(value, bits) &&
         !(bits == 32 ? rules.keepsSingleDenormals : rules.keepsOtherDenormals);
}

bool isLooseInput(double value, std::uint64_t raw, unsigned bits, FloatRules rules) {
  const bool signals = std::isnan(value) && ((raw >> (fractionBits(bits) - 1)) & 1U) == 0;
  return signals || mayBeFlushed(value, bits, rules) || (rules.isFast && !std::isfinite(value));
}

double rounded(double value, unsigned bits) { return decodeFloat(encodeFloat(value, bits), bits); }

void finishFloat(const Element &element, const Answer &answer, FloatRules rules, Calculated &out) {
  constexpr std::array scales{1.0, 2.0, 4.0, 0.5};
  const unsigned bits = element.result.format.bits;
  double value = rounded(answer.real, bits);
  const bool isInexact = answer.isInexact || value != answer.real;
  out.isLoose |= mayBeFlushed(answer.real, bits, rules) ||
                 ((rules.setsRounding || element.roundsTwice) && isInexact) ||
                 (rules.isFast && (isInexact || value == 0 || std::isinf(value)));
  if (element.scale != 0) {
    value = rounded(value * scales.at(element.scale % scales.size()), bits);
    out.isLoose |= value == 0 || mayBeFlushed(value, bits, {});
  }
  if (element.clamps) {
    out.isLoose |= std::isnan(value) || (value == 0 && std::signbit(value));
    value = value > 0 ? std::min(value, 1.0) : 0;
  }
  out.isNan = std::isnan(value);
  out.bits = encodeFloat(value, bits);
}

/// With `type`, as if the sources and the result all had that one.
Given gather(const Element &element, const SourceBits &sources,
             std::optional<NumberType> type = {}) {
  Given given{
      .to = element.result.format, .from = element.sources[0].format, .setting = element.setting};
  given.to.type = type.value_or(given.to.type);
  const std::array integers{&given.a, &given.b, &given.c, &given.d};
  const std::array floats{&given.x, &given.y, &given.z, &given.z};
  for (std::size_t i = 0; i < mostSources && element.sources[i].bits != 0; ++i) {
    const Format format = element.sources[i].format;
    const std::uint64_t bits = modified(element.sources[i], sources[i]);
    // The amount of a shift stays unsigned.
    const bool keepsType = !type || (i > 0 && element.formula->spread == Spread::FromFirst);
    *integers[i] = integerOf(bits, {format.bits, keepsType ? format.type : *type});
    if (format.isFloat())
      *floats[i] = decodeFloat(bits, format.bits);
  }
  return given;
}

} // namespace

double decodeFloat(std::uint64_t value, unsigned bits) {
  if (bits == 16)
    return std::bit_cast<_Float16>(static_cast<std::uint16_t>(value));
  return bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(value))
                    : std::bit_cast<double>(value);
}

std::uint64_t encodeFloat(double value, unsigned bits) {
  if (bits == 16)
    return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
  return bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                    : std::bit_cast<std::uint64_t>(value);
}

bool isDenormal(double value, unsigned bits) {
  const double leastNormal = bits == 16 ? 0x1p-14 : (bits == 32 ? 0x1p-126 : 0x1p-1022);
  return value != 0 && std::fabs(value) < leastNormal;
}

Calculated calculate(const Element &element, const SourceBits &sources, FloatRules rules,
                     unsigned lane) {
  Given given = gather(element, sources);
  given.lane = lane;
  given.to.bits = element.roundsTwice ? 32 : given.to.bits;
  const Answer answer = element.formula->compute(given);
  Calculated out{.isLoose = answer.isLoose,
                 .isPoison = answer.isPoison,
                 .isSkipped = answer.isSkipped,
                 .ignored = answer.ignored};
  const std::array floats{given.x, given.y, given.z, given.z};
  for (std::size_t i = 0; i < mostSources; ++i)
    if (const Format format = element.sources[i].format; format.isFloat())
      out.isLoose |= isLooseInput(floats[i], sources[i], format.bits, rules);
  if (given.to.isFloat()) {
    finishFloat(element, answer, rules, out);
    return out;
  }
  const Wide fitted = saturate(answer.integer, given.to);
  out.bits =
      static_cast<std::uint64_t>(element.clamps ? fitted : answer.integer) & lowBits(given.to.bits);
  if (element.formula->flag == Flag::Own)
    out.flag = answer.flag;
  else
    out.flag = element.formula->flag == Flag::NotZero ? out.bits != 0 : fitted != answer.integer;
  return out;
}

bool breaksPromise(const Element &element, const SourceBits &sources) {
  const auto wraps = [&](Promise promise, std::optional<NumberType> type) {
    if (!element.promises.has(promise))
      return false;
    const Given given = gather(element, sources, type);
    const Wide result = element.formula->compute(given).integer;
    return saturate(result, given.to) != result;
  };
  const Given given = gather(element, sources, NumberType::Signed);
  return wraps(Promise::NoUnsignedWrap, NumberType::Unsigned) ||
         wraps(Promise::NoSignedWrap, NumberType::Signed) || wraps(Promise::NoWrap, {}) ||
         (element.promises.has(Promise::Exact) &&
          element.formula->compute(gather(element, sources)).isInexact) ||
         (element.promises.has(Promise::Disjoint) && (given.a & given.b) != 0) ||
         (element.promises.has(Promise::NotNegative) && given.a < 0) ||
         (element.promises.has(Promise::SameSign) && (given.a < 0) != (given.b < 0));
}

} // namespace mirscope::isa
