#include "random_ir.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <random>
#include <vector>

namespace mirscope::test {
namespace {

struct Type {
  bool isFloat = false;
  unsigned bits = 32;
  unsigned elements = 1;

  std::string text() const {
    std::string scalar = fmt::format("i{}", bits);
    if (isFloat)
      scalar = bits == 16 ? "half" : (bits == 32 ? "float" : "double");
    return elements == 1 ? scalar : fmt::format("<{} x {}>", elements, scalar);
  }
  /// In the name of an intrinsic.
  std::string suffix() const {
    return fmt::format("{}{}{}", elements == 1 ? "" : fmt::format("v{}", elements),
                       isFloat ? 'f' : 'i', bits);
  }
  bool operator==(const Type &) const = default;
};

constexpr auto commonTypes = std::to_array<Type>({{false, 32},
                                                  {false, 32},
                                                  {false, 32},
                                                  {false, 64},
                                                  {false, 64},
                                                  {false, 16},
                                                  {false, 8},
                                                  {false, 16, 2},
                                                  {false, 8, 4},
                                                  {false, 32, 2},
                                                  {true, 32},
                                                  {true, 32},
                                                  {true, 16},
                                                  {true, 64},
                                                  {true, 16, 2},
                                                  {true, 32, 2}});

struct Named {
  std::string name;
  Type type;

  std::string typed() const { return type.text() + " " + name; }
};

class Generator {
public:
  explicit Generator(unsigned seed) : seed_(seed), random_(seed) {}

  std::string run() {
    const unsigned kind = below(6);
    const bool isKernel = kind == 0;
    const Type first = pick(commonTypes);
    std::vector<std::string> arguments;
    for (unsigned i = 0, count = 2 + below(2); i < count; ++i) {
      const Type type = below(3) == 0 ? pick(commonTypes) : first;
      values_.push_back({fmt::format("%a{}", i), type});
      arguments.push_back(fmt::format("{} {}%a{}", type.text(),
                                      kind == 1 || (kind == 2 && i == 0) ? "inreg " : "", i));
    }
    for (unsigned i = 0, count = 2 + below(8); i < count; ++i)
      step();
    const Named result = values_.back();
    if (isKernel)
      return fmt::format("define amdgpu_kernel void @f{}(ptr addrspace(1) %out, {}) {{\n{}  store "
                         "{}, ptr addrspace(1) %out\n  ret void\n}}\n",
                         seed_, fmt::join(arguments, ", "), body_, result.typed());
    return fmt::format("define {} @f{}({}) {{\n{}  ret {}\n}}\n", result.type.text(), seed_,
                       fmt::join(arguments, ", "), body_, result.typed());
  }

private:
  unsigned below(std::size_t count) { return random_() % count; }
  template <class List> List::value_type pick(const List &list) { return list[below(list.size())]; }
  std::string word(std::initializer_list<const char *> words) {
    return words.begin()[below(words.size())];
  }

  Named emit(Type type, const std::string &text) {
    const Named value{fmt::format("%v{}", names_++), type};
    body_ += fmt::format("  {} = {}\n", value.name, text);
    return value;
  }

  static std::string splat(Type type, const std::string &scalar) {
    return type.elements == 1
               ? scalar
               : fmt::format("splat ({} {})", Type{type.isFloat, type.bits}.text(), scalar);
  }

  std::string scalarConstant(Type type) {
    if (type.isFloat)
      return word(
          {"0.0", "-0.0", "0.5", "1.0", "-1.0", "2.0", "4.0", "-2.0", "3.0", "0.25", "10.0"});
    const std::uint64_t noise = (std::uint64_t{random_()} << 32U) | random_();
    const std::array<std::uint64_t, 8> kinds{below(9),
                                             0 - std::uint64_t{below(17)},
                                             1ULL << below(type.bits),
                                             (1ULL << below(type.bits)) - 1,
                                             0xFFULL << (8 * below(type.bits / 8)),
                                             ~(0xFFFFULL << (8 * below(type.bits / 8))),
                                             noise,
                                             below(300)};
    return std::to_string(static_cast<std::int64_t>(pick(kinds) << (64 - type.bits)) >>
                          (64 - type.bits));
  }

  Named constant(Type type) {
    if (type.elements == 1 || below(2) == 0)
      return {splat(type, scalarConstant(type)), type};
    std::vector<std::string> elements(type.elements);
    for (std::string &element : elements)
      element = Type{type.isFloat, type.bits}.text() + " " + scalarConstant(type);
    return {fmt::format("<{}>", fmt::join(elements, ", ")), type};
  }

  /// Most often one of the latest values.
  Named operand(Type type, bool mayBeConstant = true) {
    for (unsigned tries = 0; tries < 8 && (!mayBeConstant || tries > 0 || below(3) != 0); ++tries)
      if (const Named value = pick(values_); value.type == type)
        return value;
    return mayBeConstant ? constant(type) : convert(pick(values_), type);
  }

  Named cast(const std::string &how, const Named &from, Type to) {
    return emit(to, fmt::format("{} {} to {}", how, from.typed(), to.text()));
  }

  Named convert(const Named &from, Type to) {
    const Type type = from.type;
    if (type == to)
      return from;
    if (type.bits * type.elements == to.bits * to.elements &&
        (type.elements != to.elements || below(2) == 0))
      return cast("bitcast", from, to);
    if (type.elements != to.elements) {
      if (type.elements > 1)
        return convert(
            emit({type.isFloat, type.bits},
                 fmt::format("extractelement {}, i32 {}", from.typed(), below(type.elements))),
            to);
      const Named element = convert(from, {to.isFloat, to.bits});
      return emit(to, fmt::format("insertelement {}, {}, i32 {}", operand(to).typed(),
                                  element.typed(), below(to.elements)));
    }
    if (type.isFloat && !to.isFloat && below(2) == 0)
      return emit(to, fmt::format("call {} @llvm.fpto{}i.sat.{}.{}({})", to.text(),
                                  word({"s", "u"}), to.suffix(), type.suffix(), from.typed()));
    if (type.isFloat != to.isFloat)
      return cast(to.isFloat ? word({"sitofp", "uitofp"}) : word({"fptosi", "fptosi", "fptoui"}),
                  from, to);
    if (type.isFloat)
      return cast(to.bits > type.bits ? "fpext" : "fptrunc", from, to);
    return cast(to.bits > type.bits ? word({"zext", "sext"}) : "trunc", from, to);
  }

  Named binary(const std::string &opcode, const Named &a, const Named &b) {
    return emit(a.type, fmt::format("{} {}, {}", opcode, a.typed(), b.name));
  }

  Named intrinsic(const std::string &name, const std::vector<Named> &operands,
                  const std::string &more = "") {
    std::vector<std::string> typed;
    typed.reserve(operands.size());
    for (const Named &each : operands)
      typed.push_back(each.typed());
    const Type type = operands[0].type;
    return emit(type, fmt::format("call {} @llvm.{}.{}({}{})", type.text(), name, type.suffix(),
                                  fmt::join(typed, ", "), more));
  }

  Named condition(const Named &a) {
    const std::string predicate =
        a.type.isFloat
            ? "fcmp " + word({"oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge",
                              "ult", "ule", "une", "uno"})
            : "icmp " + word({"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"});
    const Named b = operand(a.type);
    return emit({false, 1, a.type.elements},
                fmt::format("{} {}, {}", predicate, a.typed(), b.name));
  }

  Named choose(const Named &a) {
    Named test = condition(below(2) == 0 ? a : operand(a.type, false));
    if (below(4) == 0) {
      const Named other = condition(operand(a.type, false));
      test = binary(word({"and", "or", "xor"}), test, other);
    }
    if (!a.type.isFloat && below(4) == 0) {
      const Named bit = cast(word({"zext", "sext"}), test, a.type);
      return binary(word({"add", "sub", "and"}), a, bit);
    }
    const Named other = operand(a.type);
    const bool isFirst = below(2) == 0;
    return emit(a.type, fmt::format("select {}, {}, {}", test.typed(),
                                    (isFirst ? a : other).typed(), (isFirst ? other : a).typed()));
  }

  Named overflow(const Named &a, const Named &b) {
    const Type flag{false, 1, a.type.elements};
    const std::string pair = fmt::format("{{{}, {}}}", a.type.text(), flag.text());
    const Named both = emit({}, fmt::format("call {} @llvm.{}.with.overflow.{}({}, {})", pair,
                                            word({"uadd", "sadd", "usub", "ssub", "umul", "smul"}),
                                            a.type.suffix(), a.typed(), b.typed()));
    const Named sum = emit(a.type, fmt::format("extractvalue {} {}, 0", pair, both.name));
    const Named carry =
        cast("zext", emit(flag, fmt::format("extractvalue {} {}, 1", pair, both.name)), a.type);
    return binary(word({"add", "xor"}), sum, carry);
  }

  Named integerStep(const Named &a) {
    const Type type = a.type;
    const Named b = operand(type);
    switch (below(12)) {
    case 0:
    case 1:
      return binary(
          word({"shl", "lshr", "ashr"}), a,
          {splat(type, std::to_string(below(2) == 0 ? below(type.bits) : 8 * below(type.bits / 8))),
           type});
    case 2: {
      const Named count = binary("and", b, {splat(type, std::to_string(type.bits - 1)), type});
      return binary(word({"shl", "lshr", "ashr"}), a, count);
    }
    case 3:
      return intrinsic(
          word({"umin", "umax", "smin", "smax", "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat"}),
          {a, b});
    case 4:
      if (below(2) == 0)
        return intrinsic(word({"abs", "ctlz", "cttz"}), {a}, ", i1 false");
      return intrinsic(word({"ctpop", "bitreverse", type.bits > 8 ? "bswap" : "ctpop"}), {a});
    case 5:
      if (below(3) == 0)
        return overflow(a, b);
      if (below(2) == 0)
        return intrinsic(word({"fshl", "fshr"}), {a, b, operand(type)});
      return binary(word({"udiv", "sdiv", "urem", "srem"}), a,
                    {splat(type, std::to_string(2 + below(30))), type});
    default:
      return below(4) == 0
                 ? binary("sub", b, a)
                 : binary(word({"add", "sub", "mul", "and", "and", "or", "or", "xor"}), a, b);
    }
  }

  Named floatStep(const Named &a) {
    const Named b = operand(a.type);
    switch (below(9)) {
    case 0:
      return emit(a.type, "fneg " + a.typed());
    case 1:
      return intrinsic(
          word({"fabs", "fabs", "floor", "ceil", "trunc", "rint", "round", "canonicalize"}), {a});
    case 2:
    case 3:
      return intrinsic(
          word({"minnum", "maxnum", "minnum", "maxnum", "minimum", "maximum", "copysign"}), {a, b});
    case 4:
      return intrinsic(word({"fma", "fmuladd"}), {a, b, operand(a.type)});
    default:
      return below(4) == 0 ? binary("fsub", b, a) : binary(word({"fadd", "fsub", "fmul"}), a, b);
    }
  }

  void step() {
    const Named a = below(4) == 0 ? pick(values_) : values_.back();
    const unsigned kind = below(12);
    if (kind < 2)
      values_.push_back(convert(a, pick(commonTypes)));
    else if (kind == 2)
      values_.push_back(choose(a));
    else if (kind == 3 && a.type.elements == 2) {
      const Named b = operand(a.type);
      const unsigned low = below(4);
      values_.push_back(emit(a.type, fmt::format("shufflevector {}, {}, <2 x i32> <i32 {}, i32 {}>",
                                                 a.typed(), b.typed(), low, below(4))));
    } else
      values_.push_back(a.type.isFloat ? floatStep(a) : integerStep(a));
  }

  unsigned seed_;
  std::mt19937 random_;
  std::vector<Named> values_;
  std::string body_;
  unsigned names_ = 0;
};

} // namespace

std::string randomFunction(unsigned seed) { return Generator(seed).run(); }

} // namespace mirscope::test
