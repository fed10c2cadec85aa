#include "check/wave/evaluator.h"

#include <algorithm>

namespace mirscope::wave {
namespace {

/// The result of real arithmetic on `a` and `b`, where the inputs allow it. `width` is in bits.
std::optional<std::uint64_t> compute(Arithmetic kind, std::uint64_t a, bool aIsExact,
                                     std::uint64_t b, bool bIsExact, unsigned width) {
  const auto lowBits = [](unsigned count) { return (std::uint64_t{1} << count) - 1; };
  const bool takesIndexFirst = kind == Arithmetic::SetBit || kind == Arithmetic::ClearBit;
  if (!(takesIndexFirst ? aIsExact : bIsExact))
    return std::nullopt;
  const unsigned fieldWidth = (b >> 16U) & 0x7FU;
  switch (kind) {
  case Arithmetic::SetBit:
    return b | (std::uint64_t{1} << (a % width));
  case Arithmetic::ClearBit:
    return b & ~(std::uint64_t{1} << (a % width));
  case Arithmetic::TestSet:
    return (a >> (b % width)) & 1U;
  case Arithmetic::TestClear:
    return (~a >> (b % width)) & 1U;
  case Arithmetic::BitField:
    // A thread count, which becomes EXEC.
    return fieldWidth == 7 ? std::optional((a >> (b % 32)) & lowBits(fieldWidth)) : std::nullopt;
  case Arithmetic::BitMask:
    return aIsExact ? std::optional(lowBits(a % width) << (b % width)) : std::nullopt;
  case Arithmetic::FindFirst:
    return aIsExact ? std::optional<std::uint64_t>(a == 0 ? allBits : std::countr_zero(a))
                    : std::nullopt;
  case Arithmetic::ShiftLeft:
    return aIsExact && a == 1 ? std::optional(a << (b % width)) : std::nullopt;
  default:
    return std::nullopt;
  }
}

bool isScc(const Program &program, const Access &access) {
  return program.cell(access.cell).reg.file == RegFile::Scc;
}

} // namespace

bool Evaluator::arithmetic(const Instance &instance, Role role) {
  const Op &op = instance.op;
  const auto kind = static_cast<Arithmetic>(op.variant);
  const std::size_t split = std::min<std::size_t>(std::max<unsigned>(op.firstSource, 1), op.reads);
  const Number a = number(instance.in.first(split), 0);
  const Number b = number(instance.in.subspan(split), 0);
  const auto writes = program_.writes(op);
  if (op.isVector || writes.empty() || op.reads == 0 || (a.undefined | b.undefined) != 0)
    return false;
  const bool onlyTests = isScc(program_, writes.front());
  const std::size_t size = writes.size() - (!onlyTests && isScc(program_, writes.back()) ? 1 : 0);
  const auto result =
      compute(kind, a.bits, a.isExact, b.bits, b.isExact, onlyTests ? a.width : 32 * size);
  if (!result || size > 2)
    return false;
  for (std::size_t i = 0; i < size; ++i) {
    const auto bits = static_cast<std::uint32_t>(*result >> (32 * i));
    instance.out[i] = {{bits, 0,
                        (b.isExact ? mark::exact : 0) | role.adds |
                            ((a.provenance | b.provenance) & role.inherits)}};
  }
  if (size < writes.size())
    instance.out[size] = {isNotZero(instance.out.first(size))};
  return true;
}

/// The low bits of a stack address are real, so that its alignment shows.
void Evaluator::alignAddress(const Instance &instance) {
  constexpr std::uint32_t realBits = 0xFFFF;
  const auto kind = instance.op.as<Arithmetic>();
  Word &result = instance.out[0].word;
  if (kind < Arithmetic::Add || instance.op.isVector || instance.in.size() < 2 ||
      result.undefined != 0)
    return;
  const auto input = [&](std::size_t i) {
    return i < instance.in.size() ? instance.in[i].word.bits : 0;
  };
  const std::uint32_t real =
      kind == Arithmetic::Add ? input(0) + input(1) + input(2) : input(0) >> (input(1) % 32);
  const std::uint32_t mask = kind == Arithmetic::Add ? realBits : 1;
  result.bits = (result.bits & ~mask) | (real & mask);
}

void Evaluator::findRegions(const Instance &instance, Role role, Results results) {
  const Op &op = instance.op;
  const auto reads = program_.reads(op);
  std::uint32_t base = (op.identity ^ launch_.salt) + (op.readsMemory ? memoryEpoch_ : 0);
  if (op.isVolatile && instance.exec != 0)
    base = mix(base, ++volatileRuns_[op.signature]);
  const bool isNew = role.adds != 0 && !conventions_.isReference;
  // The inputs of an effect are compared where it runs, and an undefined one spoils no result.
  const std::size_t inputs = op.effect == Effect::None ? reads.size() : 0;
  regions_.clear();
  for (LaneMask rest = op.isVector ? instance.exec : allLanes; rest != 0;) {
    const unsigned lane = firstLane(rest);
    Region region{rest, base, role.adds | (op.diverges ? launch_.varying() : 0)};
    std::size_t constants = 0;
    for (std::size_t i = 0; i < inputs; ++i) {
      if (results == Results::FirstDword && reads[i].isHighAddend)
        continue;
      const auto [lanes, word] = store_.pieceAt(instance.in[i], lane);
      region.lanes &= lanes;
      // A sum, so that sources which commute may come in either order.
      region.hash += mix(word.bits ^ (word.undefined & 0x5A5A5A5AU),
                         reads[i].salt ^ ((word.marks & mark::varies) << 30U));
      region.marks |= (word.has(mark::varies) ? mark::varies : 0) | (word.marks & role.inherits);
      constants += word.has(mark::exact) ? 1 : 0;
      const bool isIgnored = isNew && (conventions_.rewritesIgnoreUndefined || reads[i].isTied);
      region.isUndefined |=
          word.undefined != 0 && (op.isFoldable || !word.has(mark::placeholder)) && !isIgnored;
    }
    if (role.adds != 0 && constants > 0 && (op.isFoldable || constants == reads.size()))
      region.marks |= mark::foldable;
    regions_.push_back(region);
    rest &= ~region.lanes;
  }
}

Evaluator::Region Evaluator::mergedRegions(bool dependsOnLanes) const {
  Region merged{.isUndefined = regions_.empty()};
  for (const Region &region : regions_) {
    // Linear in the lanes, so that the sum is the same however they are split.
    const std::uint32_t weight = (region.lanes & allBits) + (0x9E3779B1U * (region.lanes >> 32U));
    merged.hash += dependsOnLanes ? (mix(region.hash, 0) | 1U) * weight : region.hash;
    merged.lanes |= region.lanes;
    merged.marks |= region.marks;
    merged.isUndefined |= region.isUndefined;
  }
  return merged;
}

Value Evaluator::opaqueResult(const Access &write, const Instance &instance) {
  const auto wordOf = [&](const Region &region) {
    return region.isUndefined ? Word::unknown(region.marks & mark::provenance)
                              : Word{mix(region.hash, write.salt), 0, region.marks};
  };
  if (write.isMask) {
    Mask mask;
    for (const Region &region : regions_) {
      mask.provenance |= region.marks & mark::provenance;
      mask.undefined |= region.isUndefined ? region.lanes : 0;
      for (std::size_t group = 0; group < launch_.groups.size(); ++group)
        if (mix(region.hash, (region.marks & mark::varies) != 0 ? ~group : ~0U) % 2 != 0)
          mask.bits |= region.lanes & launch_.groups[group];
    }
    return mask.dword(write.salt);
  }
  if (!write.isVector) {
    const bool isUniform = regions_.size() == 1 && (regions_[0].marks & mark::varies) == 0;
    Word word = wordOf(mergedRegions(!isUniform));
    word.marks &= ~mark::varies;
    if (isScc(program_, write) && word.undefined == 0)
      word = {word.bits & 1U, 0, word.marks | mark::exact};
    return {word};
  }
  if (regions_.size() <= 1)
    return {regions_.empty() ? Word::unknown() : wordOf(regions_[0])};
  for (const Region &region : regions_)
    store_.add(region.lanes, wordOf(region));
  store_.add(~instance.exec, Word::unknown());
  return store_.finish();
}

void Evaluator::opaque(const Instance &instance, Role role) {
  const Op &op = instance.op;
  if ((instance.out.empty() && !op.isVolatile) || (op.variant != 0 && arithmetic(instance, role)))
    return;
  findRegions(instance, role);
  if (op.isCrossLane && !regions_.empty())
    regions_ = {mergedRegions(true)};
  const auto writes = program_.writes(op);
  for (std::size_t i = 0; i < writes.size(); ++i)
    instance.out[i] = opaqueResult(writes[i], instance);
  if (!writes.empty() && op.reads > 0 && program_.reads(op).back().isHighAddend) {
    findRegions(instance, role, Results::FirstDword);
    instance.out[0] = opaqueResult(writes[0], instance);
  }
  if (!writes.empty())
    alignAddress(instance);
  if (op.testsResult && writes.size() > 1 && isScc(program_, writes.back()))
    instance.out.back() = {isNotZero(instance.out.first(writes.size() - 1))};
}

} // namespace mirscope::wave
