#include "check/wave/evaluator.h"

#include <algorithm>

namespace mirscope::wave {
namespace {

bool isScc(const Program &program, const Access &access) {
  return program.cell(access.cell).reg.file == RegFile::Scc;
}

} // namespace

void Evaluator::findRegions(const Instance &instance, Role role, Results results) {
  const Op &op = instance.op;
  const auto reads = program_.reads(op);
  std::uint32_t base = (op.identity ^ launch_.salt) + (op.readsMemory ? memoryEpoch_ : 0);
  if (op.isVolatile && instance.exec != 0)
    base = isTrustedCall(op) ? mix(launch_.salt, ++volatileRuns_[0])
                             : mix(base, ++volatileRuns_[op.signature]);
  const bool isNew = role.adds != 0 && !conventions_.isReference;
  // The inputs of an effect are compared where it runs, and an undefined one spoils no result.
  const std::size_t inputs = op.effect == Effect::None ? reads.size() : 0;
  regions_.clear();
  for (LaneMask rest = op.isVector ? instance.exec : allLanes; rest != 0;) {
    const unsigned lane = firstLane(rest);
    Region region{rest, base, role.adds | (op.diverges ? launch_.varying() : 0)};
    for (std::size_t i = 0; i < inputs; ++i) {
      if (results == Results::FirstDword && reads[i].isHighAddend)
        continue;
      const auto [lanes, word] = store_.pieceAt(instance.in[i], lane);
      region.lanes &= lanes;
      // A sum, so that sources which commute may come in either order.
      region.hash += mix(word.bits ^ (word.undefined & 0x5A5A5A5AU),
                         reads[i].salt ^ ((word.marks & mark::varies) << 30U));
      region.marks |= (word.has(mark::varies) ? mark::varies : 0) | (word.marks & role.inherits);
      const bool isIgnored = isNew && (conventions_.rewritesIgnoreUndefined || reads[i].isTied);
      // What a pass rewrites, it may fold to nothing where an operand is `undef`.
      const bool isFiller = word.has(mark::placeholder) &&
                            (!conventions_.isReference || (role.adds & mark::rewritten) == 0);
      region.isUndefined |= word.undefined != 0 && !isFiller && !isIgnored;
    }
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
    return region.isUndefined ? Word::unknown((region.marks & mark::provenance) | mark::standIn)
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
  if (instance.out.empty() && !op.isVolatile)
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
  if (op.testsResult && writes.size() > 1 && isScc(program_, writes.back()))
    instance.out.back() = {isNotZero(instance.out.first(writes.size() - 1))};
}

} // namespace mirscope::wave
