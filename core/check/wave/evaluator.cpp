#include "check/wave/evaluator.h"

#include <algorithm>

namespace mirscope::wave {
namespace {

Word logicWord(std::uint8_t table, Word a, Word b) {
  std::uint32_t mayBeOne = 0;
  std::uint32_t mayBeZero = 0;
  for (unsigned entry = 0; entry < 4; ++entry) {
    const std::uint32_t where = (((entry & 2U) != 0 ? a.bits : ~a.bits) | a.undefined) &
                                (((entry & 1U) != 0 ? b.bits : ~b.bits) | b.undefined);
    (((table >> entry) & 1U) != 0 ? mayBeOne : mayBeZero) |= where;
  }
  const std::uint32_t bits = mayBeOne & ~mayBeZero;
  const auto isTrusted = [](Word word) {
    return word.has(mark::exact) || word.undefined == allBits;
  };
  const bool isExact =
      (isTrusted(a) && isTrusted(b)) || std::popcount(bits) <= 1 || bits == allBits;
  return {bits, mayBeOne & mayBeZero, mark::join(a.marks, b.marks) | (isExact ? mark::exact : 0)};
}

std::uint32_t spreadOverQuads(std::uint32_t bits) {
  bits |= bits >> 1U;
  bits |= bits >> 2U;
  return (bits & 0x11111111U) * 0xFU;
}

Word truthWord(bool value, Marks provenance) {
  return {value ? 1U : 0U, 0, mark::exact | provenance};
}

Word chosen(Word word, Word condition) {
  word.marks = (word.marks & ~mark::placeholder) | (condition.marks & mark::provenance);
  return word;
}

} // namespace

void Evaluator::Number::append(Word word) {
  bits |= std::uint64_t{word.bits} << width;
  undefined |= std::uint64_t{word.undefined} << width;
  provenance |= word.marks & mark::provenance;
  isExact &= word.has(mark::exact) || word.undefined == allBits;
  width += 32;
}

Value Evaluator::Mask::dword(unsigned index) const {
  const unsigned shift = index == 0 ? 0 : 32;
  return {{static_cast<std::uint32_t>((bits & ~undefined) >> shift),
           static_cast<std::uint32_t>(undefined >> shift), mark::exact | provenance}};
}

Word Evaluator::scalar(Value value, LaneMask exec) const {
  if (!value.isSplit() && !value.word.has(mark::varies))
    return value.word;
  return launch_.concrete(store_.at(value, firstLane(exec)), firstLane(exec));
}

Evaluator::Number Evaluator::number(std::span<const Value> values, unsigned lane) const {
  Number result;
  for (const Value &value : values.first(std::min<std::size_t>(values.size(), 2)))
    result.append(launch_.concrete(store_.at(value, lane), lane));
  return result;
}

std::uint8_t Evaluator::relate(const Number &a, const Number &b, NumberType type) const {
  const bool isPlain = a.modifiers == 0 && b.modifiers == 0;
  if (a.bits == b.bits && a.modifiers == b.modifiers)
    return relation::equal;
  if ((launch_.isReal || (a.isExact && b.isExact)) && isPlain && type != NumberType::Float) {
    const std::uint64_t sign = type == NumberType::Signed ? std::uint64_t{1} << (a.width - 1) : 0;
    return (a.bits ^ sign) < (b.bits ^ sign) ? relation::less : relation::greater;
  }
  const auto key = [](const Number &n) { return mix(mix(n.bits >> 32U, n.bits), n.modifiers); };
  const std::uint32_t pair = mix(launch_.salt, key(a) + key(b));
  if (pair % 3 == 0)
    return relation::equal;
  const std::uint32_t order = mix(pair, indexOf(type));
  if (type == NumberType::Float && order % 8 == 0)
    return relation::unordered;
  return (key(a) < key(b)) == ((order & 16U) != 0) ? relation::less : relation::greater;
}

Word Evaluator::isNotZero(std::span<const Value> values) const {
  const Number value = number(values, 0);
  if (value.undefined != 0 && ((!value.isExact && !launch_.isReal) || value.bits == 0))
    return Word::unknown(value.provenance);
  const Number zero{.width = value.width};
  return truthWord(relate(value, zero, NumberType::Unsigned) != relation::equal, value.provenance);
}

void Evaluator::logic(const Instance &instance) {
  const unsigned size = instance.op.firstSource;
  for (unsigned i = 0; i < size; ++i)
    instance.out[i] = {logicWord(instance.op.variant, scalar(instance.in[i], instance.exec),
                                 scalar(instance.in[size + i], instance.exec))};
  if (instance.out.size() > size)
    instance.out[size] = {isNotZero(instance.out.first(size))};
}

void Evaluator::select(const Instance &instance) {
  const Word condition = scalar(instance.in.back(), instance.exec);
  const std::size_t size = instance.out.size();
  for (std::size_t i = 0; i < size; ++i) {
    const Word word = scalar(instance.in[(condition.bits & 1U) != 0 ? i : size + i], instance.exec);
    instance.out[i] = {chosen(condition.undefined != 0 ? Word::unknown() : word, condition)};
  }
}

void Evaluator::laneSelect(const Instance &instance) {
  const std::size_t size = instance.out.size();
  for (std::size_t i = 0; i < size; ++i) {
    store_.each(instance.in.back(), allLanes, [&](LaneMask lanes, Word bit) {
      const Value source =
          bit.undefined != 0 ? Value{Word::unknown()} : instance.in[bit.bits != 0 ? size + i : i];
      store_.each(source, lanes,
                  [&](LaneMask some, Word word) { store_.add(some, chosen(word, bit)); });
    });
    instance.out[i] = store_.finish();
  }
}

void Evaluator::compare(const Instance &instance, Role role) {
  const Op &op = instance.op;
  const auto reads = program_.reads(op);
  Mask mask{.provenance = role.adds};
  for (LaneMask rest = op.isVector ? instance.exec : allLanes; rest != 0;) {
    const unsigned lane = firstLane(op.isVector ? rest : instance.exec);
    LaneMask lanes = rest;
    for (std::size_t i = 0; op.isVector && i < instance.in.size(); ++i) {
      const Piece piece = store_.pieceAt(instance.in[i], lane);
      lanes &= piece.lanes;
      if (piece.word.has(mark::varies))
        lanes &= *std::ranges::find_if(launch_.groups,
                                       [&](LaneMask group) { return hasLane(group, lane); });
    }
    Number a = number(instance.in.first(op.firstSource), lane);
    Number b = number(instance.in.subspan(op.firstSource), lane);
    a.modifiers = reads.front().salt;
    b.modifiers = reads.back().salt;
    if (reads.front().part != Part::Whole)
      a.width = 16;
    // Whether a half is exact is lost when it comes to share a register with another.
    if (reads.front().part != Part::Whole || reads.back().part != Part::Whole)
      a.isExact = b.isExact = true;
    mask.provenance |= (a.provenance | b.provenance) & role.inherits;
    if ((a.undefined | b.undefined) != 0)
      mask.undefined |= lanes;
    else if ((relate(a, b, op.type) & op.variant) != 0)
      mask.bits |= lanes;
    rest &= ~lanes;
  }
  const auto writes = program_.writes(op);
  for (std::size_t i = 0; i < writes.size(); ++i)
    if (op.isVector)
      instance.out[i] = mask.dword(writes[i].salt);
    else
      instance.out[i] = {mask.undefined != 0 ? Word::unknown(mask.provenance)
                                             : truthWord(mask.bits != 0, mask.provenance)};
}

void Evaluator::readLane(const Instance &instance) {
  const bool isFirst = instance.op.action == Action::ReadFirstLane;
  const Word index =
      isFirst ? Word::exact(firstLane(instance.exec)) : scalar(instance.in[1], instance.exec);
  const unsigned lane = index.bits % launch_.waveSize;
  Word word = launch_.concrete(store_.at(instance.in[0], lane), lane);
  // No pass keeps the lanes that are off, but for the SGPRs that it parked there.
  const bool isPromised = hasLane(instance.exec, lane) || word.has(mark::parked);
  if (index.undefined != 0 || (conventions_.isReference && !isPromised))
    word = Word::unknown();
  word.marks &= ~mark::parked;
  instance.out[0] = {chosen(word, index)};
}

void Evaluator::writeLane(const Instance &instance) {
  const Word index = scalar(instance.in[1], instance.exec);
  Word word = chosen(scalar(instance.in[0], instance.exec), index);
  word.marks |= instance.op.variant != 0 ? mark::parked : 0;
  instance.out[0] = index.undefined != 0
                        ? Value{Word::unknown()}
                        : store_.blend(instance.in[2], {word}, launch_.only(index.bits));
}

/// An index beyond the tuple is undefined behaviour, so a stand-in may go round.
void Evaluator::indexed(const Instance &instance) {
  constexpr std::uint32_t indexBits = 0xFF;
  const bool writes = instance.op.action == Action::IndexedWrite;
  const std::size_t tuple = writes ? instance.out.size() : instance.in.size() - 1;
  const std::size_t element = writes ? instance.in.size() - 1 - tuple : instance.out.size();
  const Word index = scalar(instance.in.back(), instance.exec);
  const bool isKnown = (index.undefined & indexBits) == 0 && element <= tuple;
  const bool isBeyond =
      launch_.isReal && instance.op.variant + std::uint64_t{index.bits} + element > tuple;
  const std::size_t first =
      isKnown ? (instance.op.variant + (index.bits & indexBits)) % (tuple - element + 1) : 0;
  for (std::size_t i = 0; i < instance.out.size(); ++i) {
    const std::size_t written = i >= first && i < first + element ? tuple + i - first : i;
    instance.out[i] = isKnown ? store_.map(instance.in[writes ? written : first + i],
                                           [&](Word word) { return chosen(word, index); })
                              : Value{Word::unknown()};
    instance.out[i] = isBeyond ? store_.remark(instance.out[i], mark::poison) : instance.out[i];
  }
}

void Evaluator::wholeQuads(const Instance &instance) {
  const std::size_t size = instance.in.size();
  for (std::size_t i = 0; i < size; ++i) {
    const Word word = scalar(instance.in[i], instance.exec);
    const std::uint32_t bits = spreadOverQuads(word.bits);
    instance.out[i] = {{bits, spreadOverQuads(word.undefined) & ~bits,
                        mark::exact | (word.marks & mark::provenance)}};
  }
  if (instance.out.size() > size)
    instance.out[size] = {isNotZero(instance.out.first(size))};
}

void Evaluator::toMask(const Instance &instance) {
  Mask mask{.undefined = ~instance.exec};
  store_.each(instance.in[0], instance.exec, [&](LaneMask lanes, Word word) {
    mask.provenance |= word.marks & mark::provenance;
    mask.undefined |= word.undefined != 0 ? lanes : 0;
    mask.bits |= word.bits != 0 ? lanes : 0;
  });
  for (std::size_t i = 0; i < instance.out.size(); ++i)
    instance.out[i] = mask.dword(i);
}

void Evaluator::copyScc(const Instance &instance) {
  const bool isMask = conventions_.sccCopiesAreMasks;
  if (instance.op.as<Conversion>() == Conversion::FromScc) {
    const Word scc = instance.in[0].word;
    const LaneMask set = isMask ? allLanes : 1;
    const Mask mask{(scc.bits & 1U) != 0 ? set : 0, scc.undefined != 0 ? allLanes : 0,
                    scc.marks & mark::provenance};
    for (std::size_t i = 0; i < instance.out.size(); ++i)
      instance.out[i] = mask.dword(i);
    return;
  }
  std::vector<Value> tested;
  for (std::size_t i = 0; i < instance.in.size() && i < 2; ++i) {
    const Word word = scalar(instance.in[i], instance.exec);
    tested.push_back(
        {isMask ? logicWord(0b1000, word, Word::exact(instance.exec >> (32 * i))) : word});
  }
  instance.out[0] = {isNotZero(tested)};
}

void Evaluator::evaluate(const Instance &instance, Role role) {
  switch (instance.op.action) {
  case Action::Move:
    for (std::size_t i = 0; i < instance.out.size(); ++i) {
      instance.out[i] = instance.in[i];
      instance.out[i].word.marks &= ~mark::placeholder;
    }
    break;
  case Action::Undefine:
    std::ranges::fill(instance.out, Value{Word::unknown()});
    break;
  case Action::Logic:
    logic(instance);
    break;
  case Action::Select:
    select(instance);
    break;
  case Action::LaneSelect:
    laneSelect(instance);
    break;
  case Action::ReadLane:
  case Action::ReadFirstLane:
    readLane(instance);
    break;
  case Action::WriteLane:
    writeLane(instance);
    break;
  case Action::WholeQuads:
    wholeQuads(instance);
    break;
  case Action::IndexedRead:
  case Action::IndexedWrite:
    indexed(instance);
    break;
  case Action::Convert:
    instance.op.as<Conversion>() == Conversion::ToMask ? toMask(instance) : copyScc(instance);
    break;
  case Action::Compare:
    compare(instance, role);
    return;
  case Action::Compute:
    opaque(instance, launch_.isReal
                         ? Role{isTrustedCall(instance.op) ? 0 : mark::standIn, mark::provenance}
                         : role);
    return;
  case Action::Calculate:
    calculate(instance, role);
    return;
  case Action::Load:
  case Action::Store:
  case Action::Wait:
  case Action::Branch:
  case Action::End:
    return;
  }
  if (role.adds != 0)
    for (Value &value : instance.out)
      value = store_.remark(value, role.adds);
}

} // namespace mirscope::wave
