/// The part of `Evaluator` that applies formulas: once for each set of lanes with equal inputs.
#include "check/wave/evaluator.h"

#include <algorithm>

namespace mirscope::wave {
namespace {

using isa::lowBits;

struct Bits {
  std::uint64_t value = 0;
  std::uint64_t undefined = 0;
  Marks marks = 0;
};

Bits fetch(std::span<const Word> words, const isa::Field &field) {
  Bits bits;
  for (unsigned done = 0; done < field.bits;) {
    const Word &word = words[(field.offset + done) / 32];
    const unsigned shift = (field.offset + done) % 32;
    bits.value |= std::uint64_t{word.bits >> shift} << done;
    bits.undefined |= std::uint64_t{word.undefined >> shift} << done;
    bits.marks = mark::join(bits.marks, word.marks);
    done += 32 - shift;
  }
  return {bits.value & lowBits(field.bits), bits.undefined & lowBits(field.bits), bits.marks};
}

void deposit(std::span<Word> words, const isa::Field &field, Bits bits) {
  for (unsigned done = 0; done < field.bits;) {
    Word &word = words[(field.offset + done) / 32];
    const unsigned shift = (field.offset + done) % 32;
    const auto place = static_cast<std::uint32_t>(lowBits(field.bits - done) << shift);
    word.undefined = (word.undefined & ~place) | (((bits.undefined >> done) << shift) & place);
    word.bits =
        ((word.bits & ~place) | (((bits.value >> done) << shift) & place)) & ~word.undefined;
    word.marks = mark::join(place == allBits ? 0 : word.marks, bits.marks);
    done += 32 - shift;
  }
}

/// One element in one lane.
class Application {
public:
  Application(const isa::Element &element, std::span<const Word> in, const Conventions &conventions,
              unsigned lane)
      : element_(element), conventions_(conventions), lane_(lane) {
    for (std::size_t i = 0; i < isa::mostSources; ++i) {
      sources_[i] = fetch(in, element.sources[i]);
      values_[i] = sources_[i].value;
    }
    answer_ = isa::calculate(element, values_, conventions.floats, lane);
  }

  void writeTo(std::span<Word> out) {
    if (std::ranges::any_of(sources_, [](const Bits &source) { return source.undefined != 0; }))
      spreadUndefined();
    if (answer_.isSkipped && undefined_ == 0)
      return;
    // The side after a pass gets what the hardware would give, and no benefit of doubt.
    const bool isReference = conventions_.isReference;
    const bool isPoison =
        answer_.isPoison || (isReference && element_.promises != EnumSet<isa::Promise>() &&
                             isa::breaksPromise(element_, values_));
    Marks marks = (isPoison ? mark::poison : 0) |
                  (answer_.isLoose || (isReference && answer_.isNan) ? mark::loose : 0);
    for (std::size_t i = 0; i < isa::mostSources; ++i)
      if (((answer_.ignored >> i) & 1U) == 0)
        marks = mark::join(marks, sources_[i].marks);
    deposit(out, element_.result,
            {answer_.bits, undefined_, marks | (element_.pads ? mark::padded : 0)});
    deposit(out, element_.flag,
            {answer_.flag ? 1U : 0U, isFlagUndefined_ ? 1U : 0U, marks & mark::provenance});
  }

private:
  /// Tries each source that is only copied from with its undefined bits all 0, and all 1.
  void tryFillings(unsigned copied) {
    for (unsigned filled = 1; filled < (1U << copied); ++filled) {
      isa::SourceBits values = values_;
      for (unsigned i = 0; i < copied; ++i)
        values[i] |= ((filled >> i) & 1U) != 0 ? sources_[i].undefined : 0;
      if (values == values_)
        continue;
      const isa::Calculated other = isa::calculate(element_, values, conventions_.floats, lane_);
      undefined_ |= other.bits ^ answer_.bits;
      isFlagUndefined_ |= other.flag != answer_.flag;
      answer_.isPoison |= other.isPoison;
    }
    isFlagUndefined_ |= undefined_ != 0 && (answer_.bits & ~undefined_) == 0;
    if (undefined_ != 0 && element_.result.format.isFloat())
      undefined_ = lowBits(64);
  }

  void spreadUndefined() {
    using isa::Spread;
    const Spread spread = element_.clamps ? Spread::All : element_.formula->spread;
    const unsigned copied =
        spread == Spread::FromEach
            ? isa::mostSources
            : (spread == Spread::FromFirstTwo ? 2 : (spread == Spread::FromFirst ? 1 : 0));
    std::uint64_t others = 0;
    for (std::size_t i = copied; i < isa::mostSources; ++i)
      others |= sources_[i].undefined;
    if (others == 0)
      return tryFillings(copied);
    undefined_ = spread == Spread::Upward ? others | (0 - others) : lowBits(64);
    isFlagUndefined_ = true;
  }

  const isa::Element &element_;
  const Conventions &conventions_;
  unsigned lane_;
  std::array<Bits, isa::mostSources> sources_;
  isa::SourceBits values_{};
  isa::Calculated answer_;
  std::uint64_t undefined_ = 0;
  bool isFlagUndefined_ = false;
};

} // namespace

void applyCalculation(const isa::Calculation &calculation, std::span<const Word> in,
                      std::span<Word> out, const Conventions &conventions, unsigned lane) {
  std::ranges::fill(out, Word::unknown());
  for (const isa::Element &element : calculation.elements)
    Application(element, in, conventions, lane).writeTo(out);
}

LaneMask Evaluator::shuffle(const isa::Shuffle &shuffle, LaneMask exec) {
  LaneMask written = 0;
  for (unsigned dword = shuffle.source; dword < shuffle.source + shuffle.sourceDwords; ++dword) {
    for (unsigned lane = 0; lane < launch_.waveSize; ++lane) {
      const auto from = shuffle.sourceOf(lane);
      const bool exists = from && *from < launch_.waveSize && hasLane(exec, *from);
      store_.add(launch_.only(lane), exists ? store_.at(sources_[dword], *from) : Word::exact(0));
      written |= shuffle.writes(lane) && (exists || shuffle.readsZero) ? launch_.only(lane) : 0;
    }
    sources_[dword] = store_.finish();
  }
  return written & exec;
}

void Evaluator::gatherCalculated(const Instance &instance, LaneMask lanes) {
  const auto writes = program_.writes(instance.op);
  std::optional<Mask> mask;
  for (std::size_t i = 0; i < writes.size(); ++i) {
    const auto eachPiece = [&](auto visit) {
      for (std::size_t k = 0; k < calculatedLanes_.size(); ++k)
        visit(calculatedLanes_[k], calculated_[(k * writes.size()) + i]);
    };
    if (writes[i].isMask && !mask) {
      mask.emplace();
      eachPiece([&](LaneMask some, Word word) {
        mask->bits |= (word.bits & 1U) != 0 ? some : 0;
        mask->undefined |= (word.undefined & 1U) != 0 ? some : 0;
        mask->provenance |= word.marks & mark::provenance;
      });
    }
    instance.out[i] = writes[i].isMask ? mask->dword(writes[i].salt) : store_.within(lanes, [&] {
      eachPiece([&](LaneMask some, Word word) { store_.add(some, word); });
    });
  }
}

void Evaluator::calculate(const Instance &instance, Role role) {
  const isa::Calculation &calculation = program_.calculation(instance.op);
  LaneMask lanes = instance.op.isVector ? instance.exec : allLanes;
  sources_.assign(instance.in.begin(), instance.in.end());
  if (calculation.shuffle)
    lanes = shuffle(*calculation.shuffle, lanes);
  sourceWords_.resize(sources_.size());
  calculatedLanes_.clear();
  calculated_.clear();
  for (LaneMask rest = lanes; rest != 0; rest &= ~calculatedLanes_.back()) {
    const unsigned lane = firstLane(rest);
    LaneMask alike = calculation.usesLane ? launch_.only(lane) : rest;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const Piece piece = store_.pieceAt(sources_[i], lane);
      alike &= piece.lanes;
      sourceWords_[i] = launch_.concrete(piece.word, lane);
    }
    calculatedLanes_.push_back(alike);
    calculated_.resize(calculated_.size() + instance.out.size());
    applyCalculation(calculation, sourceWords_, std::span(calculated_).last(instance.out.size()),
                     conventions_, lane);
  }
  if (!launch_.isReal) {
    const bool isExact =
        std::ranges::all_of(sourceWords_, [](Word word) { return word.has(mark::exact); });
    for (Word &word : calculated_)
      word.marks = (word.marks & role.inherits) | role.adds |
                   (isExact || std::popcount(word.bits) <= 1 ? mark::exact : 0);
  }
  gatherCalculated(instance, lanes);
  for (std::size_t i = 0; calculation.shuffle && i < instance.out.size(); ++i)
    instance.out[i] =
        store_.blend(instance.in[calculation.shuffle->old + i], instance.out[i], lanes);
}

} // namespace mirscope::wave
