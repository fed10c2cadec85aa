#include "analysis/exec/mask_algebra.h"

#include <algorithm>

namespace mirscope {
namespace {

constexpr std::size_t maxSteps = std::size_t{1} << 22U;
constexpr unsigned maxDepth = 10000;

std::uint32_t numberOf(Mask mask) { return static_cast<std::uint32_t>(mask); }

} // namespace

Mask MaskAlgebra::fresh() { return node(++unknowns_, Mask::NoLanes, Mask::AllLanes); }

Mask MaskAlgebra::node(std::uint32_t unknown, Mask off, Mask on) {
  if (off == on)
    return off;
  const auto [known, added] =
      unique_.try_emplace({unknown, numberOf(off), numberOf(on)}, static_cast<Mask>(nodes_.size()));
  if (added)
    nodes_.push_back({unknown, off, on});
  return known->second;
}

Mask MaskAlgebra::apply(Logic logic, Mask a, Mask b) {
  if (logic == Logic::A)
    return a;
  const auto table = static_cast<std::uint32_t>(logic);
  const Node left = nodes_[numberOf(a)];
  const Node right = nodes_[numberOf(b)];
  const std::uint32_t top = std::max(left.unknown, right.unknown);
  if (top == 0)
    return static_cast<Mask>((table >> ((2 * numberOf(a)) + numberOf(b))) & 1U);
  const Key key{table, numberOf(a), numberOf(b)};
  if (const auto known = applied_.find(key); known != applied_.end())
    return known->second;
  if (applied_.size() > maxSteps || ++depth_ > maxDepth)
    throw MasksTooComplex();
  const bool splitA = left.unknown == top;
  const bool splitB = right.unknown == top;
  const Mask off = apply(logic, splitA ? left.off : a, splitB ? right.off : b);
  const Mask on = apply(logic, splitA ? left.on : a, splitB ? right.on : b);
  --depth_;
  return applied_[key] = node(top, off, on);
}

Mask MaskAlgebra::select(Mask choice, Mask a, Mask b) {
  return a == b ? a
                : apply(Logic::Or, apply(Logic::And, choice, a), apply(Logic::NotAAndB, choice, b));
}

} // namespace mirscope
