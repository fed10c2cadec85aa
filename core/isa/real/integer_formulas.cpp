/// What integer opcodes compute, after AMD's ISA manuals and LLVM's reference of generic opcodes.
///
/// In a shape, `T` is the last type in the opcode's name and `R` the first, `N` has just the bits
/// that count a shift of `T`, `bit` is a carry or a selector, and `-` is no result but the flag. In
/// the types of a generic opcode, `u`, `i` and `f` are unsigned, signed and float, `U` and `I` have
/// 24 bits, the last stands for all the rest, and `!` saturates.
#include "isa/real/addresses.h"
#include "isa/real/formula.h"
#include "support/text.h"

#include <bit>
#include <stdexcept>

namespace mirscope::isa {
namespace {

using In = const Given &;
using UnsignedWide = unsigned __int128;

Answer poisonIf(bool isPoison, Answer answer) {
  answer.isPoison |= isPoison;
  return answer;
}

Answer flagged(bool flag, Answer answer = {}) {
  answer.flag = flag;
  return answer;
}

std::uint64_t bitsOf(Wide value, Format format) {
  return static_cast<std::uint64_t>(value) & lowBits(format.bits);
}

UnsignedWide product(In in) { return static_cast<UnsignedWide>(in.a) * in.b; }

Wide shiftLeft(Wide value, Wide count) { return static_cast<UnsignedWide>(value) << count; }

Answer shiftRight(Wide value, Wide count) {
  Answer answer(value >> count);
  answer.isInexact = shiftLeft(answer.integer, count) != value;
  return answer;
}

Answer divide(In in, bool wantsRemainder) {
  if (in.b == 0)
    return poisonIf(true, 0);
  Answer answer(wantsRemainder ? in.a % in.b : in.a / in.b);
  answer.isInexact = in.a % in.b != 0;
  return poisonIf(in.b == -1 && in.a == -(Wide{1} << (in.from.bits - 1U)), answer);
}

Wide extractField(In in, Wide offset, Wide width) {
  const unsigned kept = std::min<Wide>(width, in.to.bits);
  const auto bits = static_cast<std::uint64_t>(in.a >> offset % in.to.bits) & lowBits(kept);
  return in.to.type == NumberType::Signed ? Wide{signExtend(bits, kept)} : Wide{bits};
}

/// The high half of `high` and `low` joined, after a shift to the left of less than their width.
Wide funnel(Wide high, Wide low, Wide count, unsigned width) {
  return ((static_cast<UnsignedWide>(high) << width) | low) >> (width - count);
}

Wide funnelRight(Wide high, Wide low, Wide count, unsigned width) {
  return funnel(high, low, width - (count % width), width);
}

/// Of zeros, or for a signed number of copies of its sign; -1 where it has nothing else.
int leadingBits(In in) {
  const std::uint64_t bits = bitsOf(in.a < 0 ? ~in.a : in.a, in.from);
  return bits == 0 ? -1 : in.from.bits - std::bit_width(bits);
}

int trailingZeros(Wide value, Format format) {
  return bitsOf(value, format) == 0 ? -1 : std::countr_zero(bitsOf(value, format));
}

int countOnes(Wide value, Format format) { return std::popcount(bitsOf(value, format)); }

std::uint64_t reverse(In in, unsigned unit) {
  std::uint64_t reversed = 0;
  for (unsigned bit = 0; bit + unit <= in.from.bits; bit += unit)
    reversed = (reversed << unit) | (static_cast<std::uint64_t>(in.a >> bit) & lowBits(unit));
  return reversed;
}

std::uint64_t permuteBytes(In in) {
  constexpr unsigned firstSign = 8;
  constexpr unsigned zero = 12;
  const auto bytes = static_cast<std::uint64_t>((in.a << 32U) | in.b);
  std::uint64_t result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const auto choice = static_cast<std::uint8_t>(in.c >> (8 * i));
    std::uint64_t byte = choice == zero ? 0 : 0xFF;
    if (choice < firstSign)
      byte = (bytes >> (8 * choice)) & 0xFFU;
    else if (choice < zero)
      byte *= (bytes >> ((16 * (choice - firstSign)) + 15)) & 1U;
    result |= byte << (8 * i);
  }
  return result;
}

Wide byTable(In in) {
  Wide result = 0;
  for (unsigned row = 0; row < 8; ++row)
    if (((in.setting >> row) & 1U) != 0)
      result |= ((row & 4U) != 0 ? in.a : ~in.a) & ((row & 2U) != 0 ? in.b : ~in.b) &
                ((row & 1U) != 0 ? in.c : ~in.c);
  return result;
}

Answer compareNumbers(In in) {
  const auto relate = [](auto a, auto b) {
    if (a == b)
      return relation::equal;
    return a < b ? relation::less : (a > b ? relation::greater : relation::unordered);
  };
  return flagged(((in.from.isFloat() ? relate(in.x, in.y) : relate(in.a, in.b)) & in.setting) != 0);
}

Answer choose(bool takesSecond, Wide first, Wide second) {
  Answer answer(takesSecond ? second : first);
  answer.ignored = takesSecond ? 1 : 2;
  return answer;
}

Answer onlyWhere(bool writes, Answer answer) {
  answer.isSkipped = !writes;
  return answer;
}

Wide packSaturated(In in) {
  const bool isSigned = in.from.type == NumberType::Signed;
  const auto half = [&](Wide value) {
    return (isSigned ? std::clamp<Wide>(value, -0x8000, 0x7FFF) : std::min<Wide>(value, 0xFFFF)) &
           0xFFFF;
  };
  return half(in.a) | (half(in.b) << 16U);
}

Wide distance(Wide a, Wide b) { return a < b ? b - a : a - b; }

Wide median(In in) { return std::max(std::min(in.a, in.b), std::min(std::max(in.a, in.b), in.c)); }

Answer multiplyAdd(In in) {
  const auto sum = static_cast<Wide>(product(in) + in.c);
  return flagged(((sum >> in.to.bits) & 1) != 0, sum);
}

/// Null is 0 in flat memory, and all ones in LDS and scratch. `b` is the high dword.
Wide castAddress(In in) {
  constexpr Wide segmentNull = 0xFFFFFFFF;
  if (in.to.bits < in.from.bits)
    return in.a == 0 ? segmentNull : in.a;
  return in.a == segmentNull ? 0 : in.a | (in.b << 32U);
}

using enum Spread;
using enum Flag;

// clang-format off
const std::vector<Formula> integerRows{
    {"MOV G_ZEXT:u G_SEXT:i G_TRUNC:u G_PTRTOINT:u G_INTTOPTR:u G_TRUNC_SSAT_S:i! G_TRUNC_SSAT_U:ui! G_TRUNC_USAT_U:u!",
     "T T", [](In in) { return in.a; }, FromEach},
    {"SEXT CVT", "R T", [](In in) { return in.a; }, FromEach},
    {"CNDMASK", "T T T bit", [](In in) { return choose(in.c != 0, in.a, in.b); }, FromFirstTwo},
    {"CMP G_ICMP:u", "- T T", compareNumbers, All, Own},

    {"ADD ADD_CO ADD_NC G_ADD:u G_PTR_ADD:uui G_UADDO:u G_SADDO:i G_UADDSAT:u! G_SADDSAT:i!", "T T T",
     [](In in) { return in.a + in.b; }, Upward, Overflow},
    {"ADDC G_UADDE:u G_SADDE:iiiu", "T T T bit", [](In in) { return in.a + in.b + (in.c & 1); }, Upward, Overflow},
    {"SUB SUB_CO SUB_NC G_SUB:u G_USUBO:u G_SSUBO:i G_USUBSAT:u! G_SSUBSAT:i!", "T T T",
     [](In in) { return in.a - in.b; }, Upward, Overflow},
    {"SUBB G_USUBE:u G_SSUBE:iiiu", "T T T bit", [](In in) { return in.a - in.b - (in.c & 1); }, Upward, Overflow},
    {"ADD3", "T T T T", [](In in) { return in.a + in.b + in.c + in.d; }, Upward},
    {"MUL MUL_LO G_MUL:u G_UMULO:u G_SMULO:i amdgcn.mul.u24:uU amdgcn.mul.i24:iI", "R T T", product, Upward, Overflow},
    {"G_AMDGPU_S_MUL_U64_U32:u", "", [](In in) { return static_cast<std::uint32_t>(in.a) * Wide{static_cast<std::uint32_t>(in.b)}; }, Upward},
    {"G_AMDGPU_S_MUL_I64_I32:i", "", [](In in) { return static_cast<std::int32_t>(in.a) * Wide{static_cast<std::int32_t>(in.b)}; }, Upward},
    {"MUL_HI G_UMULH:u G_SMULH:i amdgcn.mulhi.u24:uU amdgcn.mulhi.i24:iI", "R T T", [](In in) { return product(in) >> in.to.bits; }},
    {"MAD MAD_NC MAD_CO G_AMDGPU_MAD_U64_U32:u G_AMDGPU_MAD_I64_I32:i", "R T T R", multiplyAdd, Upward, Own},
    {"G_UDIV:u G_SDIV:i", "", [](In in) { return divide(in, false); }},
    {"G_UREM:u G_SREM:i", "", [](In in) { return divide(in, true); }},
    {"ABS G_ABS:i", "T T", [](In in) { return distance(in.a, 0); }, All, NotZero},
    {"ABSDIFF", "T T T", [](In in) { return distance(static_cast<std::int32_t>(in.a - in.b), 0); }, All, NotZero},
    {"SAD", "u32 u32 u32 u32", [](In in) { return distance(in.a, in.b) + in.c; }},
    {"G_ABDS:i G_ABDU:u", "", [](In in) { return distance(in.a, in.b); }},
    {"G_SCMP:i G_UCMP:iu", "", [](In in) { return std::clamp<Wide>(in.a - in.b, -1, 1); }},

    {"MIN G_UMIN:u G_SMIN:i", "T T T", [](In in) { return std::min(in.a, in.b); }},
    {"MAX G_UMAX:u G_SMAX:i", "T T T", [](In in) { return std::max(in.a, in.b); }},
    {"MIN3", "T T T T", [](In in) { return std::min({in.a, in.b, in.c}); }},
    {"MAX3", "T T T T", [](In in) { return std::max({in.a, in.b, in.c}); }},
    {"MINMAX", "T T T T", [](In in) { return std::max(std::min(in.a, in.b), in.c); }},
    {"MAXMIN", "T T T T", [](In in) { return std::min(std::max(in.a, in.b), in.c); }},
    {"MED3 G_AMDGPU_SMED3:i G_AMDGPU_UMED3:u", "T T T T", median},
    {"CVT_PK G_AMDGPU_CVT_PK_I16_I32:ui", "u32 T T", packSaturated},

    {"AND G_AND:u G_PTRMASK:u", "T T T", [](In in) { return in.a & in.b; }, FromEach},
    {"OR G_OR:u", "T T T", [](In in) { return in.a | in.b; }, FromEach},
    {"XOR G_XOR:u", "T T T", [](In in) { return in.a ^ in.b; }, FromEach},
    {"XNOR", "T T T", [](In in) { return ~(in.a ^ in.b); }, FromEach},
    {"NOT", "T T", [](In in) { return ~in.a; }, FromEach},
    {"AND_OR", "T T T T", [](In in) { return (in.a & in.b) | in.c; }, FromEach},
    {"OR3", "T T T T", [](In in) { return in.a | in.b | in.c; }, FromEach},
    {"XOR3", "T T T T", [](In in) { return in.a ^ in.b ^ in.c; }, FromEach},
    {"XAD", "T T T T", [](In in) { return (in.a ^ in.b) + in.c; }, Upward},
    {"BFI", "T T T T", [](In in) { return (in.a & in.b) | (~in.a & in.c); }, FromEach},
    {"BITOP3", "T T T T", byTable, FromEach},

    {"LSHL", "T T N", [](In in) { return shiftLeft(in.a, in.b); }, FromFirst, NotZero},
    {"LSHR ASHR", "T T N", [](In in) { return shiftRight(in.a, in.b); }, FromFirst, NotZero},
    {"G_SHL:u G_USHLSAT:u! G_SSHLSAT:iiu!", "", [](In in) { return poisonIf(in.b >= in.to.bits, shiftLeft(in.a, in.b % in.to.bits)); }, FromFirst},
    {"G_LSHR:u G_ASHR:iiu", "", [](In in) { return poisonIf(in.b >= in.to.bits, shiftRight(in.a, in.b % in.to.bits)); }, FromFirst},
    {"LSHL_ADD", "T T N T", [](In in) { return shiftLeft(in.a, in.b) + in.c; }},
    {"ADD_LSHL", "T T T N", [](In in) { return shiftLeft(in.a + in.b, in.c); }},
    {"LSHL_OR", "T T N T", [](In in) { return shiftLeft(in.a, in.b) | in.c; }, FromEach},
    {"LSHL1_ADD", "T T T", [](In in) { return (2 * in.a) + in.b; }, Upward, Overflow},
    {"LSHL2_ADD", "T T T", [](In in) { return (4 * in.a) + in.b; }, Upward, Overflow},
    {"LSHL3_ADD", "T T T", [](In in) { return (8 * in.a) + in.b; }, Upward, Overflow},
    {"LSHL4_ADD", "T T T", [](In in) { return (16 * in.a) + in.b; }, Upward, Overflow},
    {"ALIGNBIT G_FSHR:u", "T T T N", [](In in) { return funnelRight(in.a, in.b, in.c, in.to.bits); }, FromFirstTwo},
    {"ALIGNBYTE amdgcn.alignbyte:u", "T T T u2", [](In in) { return funnelRight(in.a, in.b, 8 * in.c, in.to.bits); }, FromFirstTwo},
    {"G_FSHL:u", "", [](In in) { return funnel(in.a, in.b, in.c % in.to.bits, in.to.bits); }, FromFirstTwo},
    {"G_ROTL:u", "", [](In in) { return funnel(in.a, in.a, in.b % in.to.bits, in.to.bits); }, FromFirst},
    {"G_ROTR:u", "", [](In in) { return funnelRight(in.a, in.a, in.b, in.to.bits); }, FromFirst},

    {"S_BFE", "T T u32", [](In in) { return extractField(in, in.b, (in.b >> 16U) & 0x7F); }, FromFirst, NotZero},
    {"BFE", "T T N N", [](In in) { return extractField(in, in.b, in.c); }, FromFirst},
    {"G_UBFX:u G_SBFX:iiu amdgcn.ubfe:u amdgcn.sbfe:iiu", "",
     [](In in) { return poisonIf(in.b + in.c > in.to.bits || in.c % in.to.bits == 0, extractField(in, in.b, in.c)); }, FromFirst},
    {"G_SEXT_INREG:i", "", [](In in) { return extractField(in, 0, in.b); }, FromFirst},
    {"BFM", "T N N", [](In in) { return shiftLeft(lowBits(in.a % in.to.bits), in.b); }},
    {"BITSET0", "T N T", [](In in) { return in.b & ~shiftLeft(1, in.a); }, FromEach},
    {"BITSET1", "T N T", [](In in) { return in.b | shiftLeft(1, in.a); }, FromEach},
    {"BITCMP0", "- T N", [](In in) { return flagged(((in.a >> in.b) & 1) == 0); }, FromFirst, Own},
    {"BITCMP1", "- T N", [](In in) { return flagged(((in.a >> in.b) & 1) != 0); }, FromFirst, Own},
    {"PERM amdgcn.perm:u", "T T T T", permuteBytes, FromFirstTwo},
    {"PACK_LL", "R R R", [](In in) { return (in.a & 0xFFFF) | (in.b << 16U); }, FromEach},
    {"PACK_LH", "R R R", [](In in) { return (in.a & 0xFFFF) | (in.b & 0xFFFF0000); }, FromEach},
    {"PACK_HL", "R R R", [](In in) { return (in.a >> 16U) | (in.b << 16U); }, FromEach},
    {"PACK_HH", "R R R", [](In in) { return (in.a >> 16U) | (in.b & 0xFFFF0000); }, FromEach},
    {"BREV BFREV G_BITREVERSE:u", "T T", [](In in) { return reverse(in, 1); }, FromEach},
    {"G_BSWAP:u", "", [](In in) { return reverse(in, 8); }, FromEach},

    {"BCNT", "R T R", [](In in) { return countOnes(in.a, in.from) + in.b; }},
    {"BCNT1 G_CTPOP:u", "R T", [](In in) { return countOnes(in.a, in.from); }, All, NotZero},
    {"BCNT0", "R T", [](In in) { return countOnes(~in.a, in.from); }, All, NotZero},
    {"FFBH FLBIT G_AMDGPU_FFBH_U32:u amdgcn.sffbh:i", "R T", leadingBits},
    {"FFBL FF1 G_AMDGPU_FFBL_B32:u", "R T", [](In in) { return trailingZeros(in.a, in.from); }},
    {"FF0", "R T", [](In in) { return trailingZeros(~in.a, in.from); }},
    {"G_CTLZ:u", "", [](In in) { return in.a == 0 ? in.from.bits : leadingBits(in); }},
    {"G_CTTZ:u", "", [](In in) { return in.a == 0 ? in.from.bits : trailingZeros(in.a, in.from); }},
    {"G_CTLZ_ZERO_UNDEF:u", "", [](In in) { return poisonIf(in.a == 0, leadingBits(in)); }},
    {"G_CTTZ_ZERO_UNDEF:u", "", [](In in) { return poisonIf(in.a == 0, trailingZeros(in.a, in.from)); }},
    {"MBCNT_LO amdgcn.mbcnt.lo:u", "R T R", [](In in) { return countOnes(in.a & lowBits(in.lane), in.from) + in.b; }},
    {"MBCNT_HI amdgcn.mbcnt.hi:u", "R T R", [](In in) { return countOnes(in.a & (lowBits(in.lane) >> 32U), in.from) + in.b; }},

    {"G_FNEG:u", "", [](In in) { return in.a ^ shiftLeft(1, in.to.bits - 1); }, FromEach},
    {"G_FABS:u", "", [](In in) { return in.a & lowBits(in.to.bits - 1); }, FromEach},
    {"G_FCOPYSIGN:uui", "", [](In in) { return (in.a & lowBits(in.to.bits - 1)) | shiftLeft(in.b < 0 ? 1 : 0, in.to.bits - 1); }, FromEach},

    {"G_ASSERT_ZEXT:u G_ASSERT_SEXT:i", "", [](In in) { return poisonIf(extractField(in, 0, in.b) != in.a, in.a); }, FromFirst},
    {"G_ASSERT_ALIGN:u", "", [](In in) { return poisonIf((in.a & (in.b - 1)) != 0, in.a); }, FromFirst},
    // No opcode has these names.
    {"cast-address", "", castAddress},
    {"copy-if-index", "", [](In in) { return onlyWhere(in.b == in.setting, in.a); }, FromFirst},
    {"poison-from-index", "", [](In in) { return onlyWhere(in.a >= in.setting, poisonIf(true, 0)); }},
    {"copy-loosely", "", [](In in) { Answer answer(in.a); answer.isLoose = true; return answer; }, FromEach},
};
// clang-format on

} // namespace

std::span<const Formula> integerFormulas() { return integerRows; }

const Formula &formulaNamed(std::string_view name) {
  for (const Formula &formula : integerRows)
    if (formula.names.starts_with(name) &&
        formula.names.substr(0, formula.names.find_first_of(" :")) == name)
      return formula;
  throw std::logic_error("no formula has the name " + std::string(name));
}

} // namespace mirscope::isa
