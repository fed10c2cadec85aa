/// What float opcodes compute, in rows like those of `integer_formulas.cpp`. A double holds the
/// sum, product or quotient of narrower floats so closely that rounding it again gives the right
/// result.
#include "isa/real/formula.h"

#include <algorithm>
#include <cmath>

namespace mirscope::isa {
namespace {

using Floats = const Given &;

Answer inexactIf(bool isInexact, Answer answer) {
  answer.isInexact |= isInexact;
  return answer;
}

Answer looseIf(bool isLoose, Answer answer) {
  answer.isLoose |= isLoose;
  return answer;
}

Answer addFloats(double x, double y) {
  const double sum = x + y;
  return inexactIf(sum - x != y || sum - y != x, sum);
}

Answer multiplyFloats(double x, double y) {
  return inexactIf(std::fma(x, y, -(x * y)) != 0, x * y);
}

Answer divideFloats(double x, double y) { return inexactIf(std::fma(x / y, y, -x) != 0, x / y); }

Answer fuse(Floats in) {
  const bool isInexact =
      multiplyFloats(in.x, in.y).isInexact || addFloats(in.x * in.y, in.z).isInexact;
  if (in.to.bits == 32)
    return inexactIf(isInexact || static_cast<float>((in.x * in.y) + in.z) != (in.x * in.y) + in.z,
                     std::fmaf(in.x, in.y, in.z));
  return looseIf(in.to.bits == 16 && isInexact, inexactIf(isInexact, std::fma(in.x, in.y, in.z)));
}

/// It rounds twice, and flushes denormals in every mode.
Answer multiplyThenAdd(Floats in) {
  const unsigned bits = in.to.bits;
  const double exact = in.x * in.y;
  const double rounded = decodeFloat(encodeFloat(exact, bits), bits);
  const Answer sum = inexactIf(rounded != exact, addFloats(rounded, in.z));
  return looseIf(std::ranges::any_of(std::array{in.x, in.y, in.z, exact, sum.real},
                                     [&](double value) { return isDenormal(value, bits); }),
                 sum);
}

/// Which of two zeros wins depends on the processor.
Answer extreme(const Answer &first, double y, bool isMaximum, bool spreadsNan) {
  const double x = first.real;
  Answer answer(isMaximum ? std::fmax(x, y) : std::fmin(x, y));
  if (spreadsNan && std::isunordered(x, y))
    answer.real = x + y;
  return looseIf(first.isLoose || (x == y && std::signbit(x) != std::signbit(y)), answer);
}

Answer least(const Answer &x, double y) { return extreme(x, y, false, false); }
Answer greatest(const Answer &x, double y) { return extreme(x, y, true, false); }
Answer minimum(const Answer &x, double y) { return extreme(x, y, false, true); }
Answer maximum(const Answer &x, double y) { return extreme(x, y, true, true); }

Answer middle(Floats in) {
  const Answer upper = least(greatest(in.x, in.y), in.z);
  return looseIf(upper.isLoose || std::isunordered(in.x, in.y) || std::isnan(in.z),
                 greatest(least(in.x, in.y), upper.real));
}

/// The hardware saturates, and gives 0 for a NaN.
Answer toInteger(Floats in) {
  const bool isSigned = in.to.type == NumberType::Signed;
  const Wide most = lowBits(in.to.bits - (isSigned ? 1 : 0));
  const auto whole = static_cast<Wide>(std::isnan(in.x) ? 0 : std::clamp(in.x, -0x1p65, 0x1p65));
  Answer answer(std::clamp(whole, isSigned ? -most - 1 : 0, most));
  answer.flag = std::isnan(in.x) || answer.integer != whole;
  return answer;
}

Answer toIntegerOrPoison(Floats in) {
  Answer answer = toInteger(in);
  answer.isPoison = answer.flag;
  return answer;
}

Answer convert(Floats in) {
  if (in.from.isFloat())
    return in.to.isFloat() ? Answer(in.x) : toInteger(in);
  const double value = in.to.bits == 32 ? static_cast<float>(in.a) : static_cast<double>(in.a);
  return inexactIf(static_cast<Wide>(value) != in.a, value);
}

Answer byteToFloat(Floats in, unsigned byte) {
  return static_cast<double>((in.a >> (8 * byte)) & 0xFF);
}

/// The bits of a mask of classes, from signalling NaNs through -inf up to +inf.
Answer testClass(Floats in) {
  unsigned magnitude = isDenormal(in.x, in.from.bits) ? 1 : 2;
  if (in.x == 0 || std::isinf(in.x))
    magnitude = in.x == 0 ? 0 : 3;
  const unsigned ordinary = std::signbit(in.x) ? 5 - magnitude : 6 + magnitude;
  Answer answer;
  answer.flag = ((in.b >> (std::isnan(in.x) ? 1 : ordinary)) & 1) != 0;
  return answer;
}

Answer packHalves(Floats in) { return looseIf(std::isunordered(in.x, in.y), in.a | (in.b << 16U)); }

Answer scaleByPower(Floats in) {
  constexpr Wide beyondAny = 4096;
  return std::ldexp(in.x, static_cast<int>(std::clamp(in.b, -beyondAny, beyondAny)));
}

// clang-format off
const std::vector<Formula> floatRows{
    {"ADD G_FADD:f", "T T T", [](Floats in) { return addFloats(in.x, in.y); }},
    {"SUB G_FSUB:f", "T T T", [](Floats in) { return addFloats(in.x, -in.y); }},
    {"MUL G_FMUL:f", "T T T", [](Floats in) { return multiplyFloats(in.x, in.y); }},
    {"MUL_LEGACY amdgcn.fmul.legacy:f", "T T T", [](Floats in) { return in.x == 0 || in.y == 0 ? looseIf(true, 0.0) : multiplyFloats(in.x, in.y); }},
    {"FMA FMAC FMA_MIX FMA_MIXLO FMA_MIXHI G_FMA:f", "T T T T", fuse},
    {"MAD MAD_MIX MAD_MIXLO MAD_MIXHI G_FMAD:f", "T T T T", multiplyThenAdd},
    // A division may be an approximation, by a flag or by metadata, and a reciprocal always is.
    {"G_FDIV:f", "", [](Floats in) { return looseIf(true, divideFloats(in.x, in.y)); }},
    {"RCP RCP_IFLAG G_AMDGPU_RCP_IFLAG:f amdgcn.rcp:f", "T T", [](Floats in) { return looseIf(true, divideFloats(1, in.x)); }},
    {"LDEXP G_FLDEXP:ffi", "T T S", scaleByPower},
    {"G_FCANONICALIZE:f G_AMDGPU_CLAMP:f!", "", [](Floats in) { return in.x; }},

    {"MIN G_FMINNUM:f G_FMINNUM_IEEE:f G_FMINIMUMNUM:f", "T T T", [](Floats in) { return least(in.x, in.y); }},
    {"MAX G_FMAXNUM:f G_FMAXNUM_IEEE:f G_FMAXIMUMNUM:f", "T T T", [](Floats in) { return greatest(in.x, in.y); }},
    {"MINIMUM G_FMINIMUM:f", "T T T", [](Floats in) { return minimum(in.x, in.y); }},
    {"MAXIMUM G_FMAXIMUM:f", "T T T", [](Floats in) { return maximum(in.x, in.y); }},
    {"MIN_LEGACY G_AMDGPU_FMIN_LEGACY:f", "T T T", [](Floats in) { return looseIf(in.x == in.y && in.a != in.b, in.x < in.y ? in.x : in.y); }},
    {"MAX_LEGACY G_AMDGPU_FMAX_LEGACY:f", "T T T", [](Floats in) { return looseIf(in.x == in.y && in.a != in.b, in.x > in.y ? in.x : in.y); }},
    {"MIN3", "T T T T", [](Floats in) { return least(least(in.x, in.y), in.z); }},
    {"MAX3", "T T T T", [](Floats in) { return greatest(greatest(in.x, in.y), in.z); }},
    {"MINMAX", "T T T T", [](Floats in) { return greatest(least(in.x, in.y), in.z); }},
    {"MAXMIN", "T T T T", [](Floats in) { return least(greatest(in.x, in.y), in.z); }},
    {"MINIMUM3", "T T T T", [](Floats in) { return minimum(minimum(in.x, in.y), in.z); }},
    {"MAXIMUM3", "T T T T", [](Floats in) { return maximum(maximum(in.x, in.y), in.z); }},
    {"MINIMUMMAXIMUM", "T T T T", [](Floats in) { return maximum(minimum(in.x, in.y), in.z); }},
    {"MAXIMUMMINIMUM", "T T T T", [](Floats in) { return minimum(maximum(in.x, in.y), in.z); }},
    {"MED3 G_AMDGPU_FMED3:f amdgcn.fmed3:f", "T T T T", middle},

    {"FLOOR G_FFLOOR:f", "T T", [](Floats in) { return std::floor(in.x); }},
    {"CEIL G_FCEIL:f", "T T", [](Floats in) { return std::ceil(in.x); }},
    {"TRUNC G_INTRINSIC_TRUNC:f", "T T", [](Floats in) { return std::trunc(in.x); }},
    {"RNDNE G_FRINT:f G_FNEARBYINT:f G_INTRINSIC_ROUNDEVEN:f", "T T", [](Floats in) { return std::nearbyint(in.x); }},
    {"G_INTRINSIC_ROUND:f", "", [](Floats in) { return std::round(in.x); }},

    {"CVT G_FPEXT:f G_FPTRUNC:f G_SITOFP:fi G_UITOFP:fu G_FPTOSI_SAT:if G_FPTOUI_SAT:uf", "R T", convert},
    {"G_FPTOSI:if G_FPTOUI:uf", "", toIntegerOrPoison},
    {"CVT_UBYTE0 G_AMDGPU_CVT_F32_UBYTE0:fu", "T u32", [](Floats in) { return byteToFloat(in, 0); }, Spread::FromFirst},
    {"CVT_UBYTE1 G_AMDGPU_CVT_F32_UBYTE1:fu", "T u32", [](Floats in) { return byteToFloat(in, 1); }, Spread::FromFirst},
    {"CVT_UBYTE2 G_AMDGPU_CVT_F32_UBYTE2:fu", "T u32", [](Floats in) { return byteToFloat(in, 2); }, Spread::FromFirst},
    {"CVT_UBYTE3 G_AMDGPU_CVT_F32_UBYTE3:fu", "T u32", [](Floats in) { return byteToFloat(in, 3); }, Spread::FromFirst},
    {"PACK", "R T T", packHalves},
    {"CMP_CLASS CMPX_CLASS G_IS_FPCLASS:ufu amdgcn.class:ufu", "- T u10", testClass, Spread::All, Flag::Own},
};
// clang-format on

} // namespace

std::span<const Formula> floatFormulas() { return floatRows; }

} // namespace mirscope::isa
