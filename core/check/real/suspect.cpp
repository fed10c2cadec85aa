#include "check/real/suspect.h"

#include <algorithm>

namespace mirscope::check {
namespace {

class Search {
public:
  Search(const History &history, Suspicion suspicion, const Conventions &conventions)
      : history_(history), recording_(history.recording()), conventions_(conventions),
        lanes_(std::move(suspicion.lanes)), wanted_(std::move(suspicion.wanted)),
        known_(std::move(suspicion.known)) {}

  std::optional<StepIndex> run(Spot spot) {
    std::optional<StepIndex> suspect;
    while (const auto writer = history_.trace(spot).back().writer) {
      const Op &op = recording_.op(writer->step);
      const bool onlyCopies =
          op.action == Action::Calculate && history_.program().calculation(op).onlyCopies;
      suspect = writer->step;
      std::optional<std::size_t> read;
      if (op.action == Action::LaneSelect)
        read = throughSelect(*writer);
      else if (op.action == Action::Calculate)
        read = onlyCopies ? throughCopy(*writer) : throughFormula(*writer);
      if (!read || history_.program().cell(history_.program().reads(op)[*read].cell).isConstant)
        break;
      spot = history_.readSpot(writer->step, *read, lanes_.front());
    }
    return suspect;
  }

private:
  Word input(StepIndex step, std::size_t read, std::size_t sample) const {
    return history_.store().at(recording_.in(step)[read], lanes_[sample]);
  }

  bool isKnown(StepIndex step, std::size_t read) const {
    return std::ranges::any_of(known_, [&](const Samples &values) {
      for (std::size_t i = 0; i < lanes_.size(); ++i)
        if (!refines(values[i], input(step, read, i)))
          return false;
      return values.front().undefined == 0;
    });
  }

  /// From here on only the first lane is followed.
  std::size_t throughSelect(const Write &write) {
    const std::size_t size = recording_.op(write.step).writes;
    const std::size_t selector = 2 * size;
    const bool takesSecond = input(write.step, selector, 0).bits != 0;
    std::fill(wanted_.begin() + 1, wanted_.end(), Word::unknown());
    if (!refines(wanted_[0], input(write.step, write.index + (takesSecond ? 0 : size), 0)))
      return write.index + (takesSecond ? size : 0);
    wanted_[0] = {takesSecond ? 0U : 1U};
    return selector;
  }

  std::optional<std::size_t> throughCopy(const Write &write) {
    const Word is = history_.written(write, lanes_.front());
    const unsigned bit =
        (32 * write.index) +
        std::countr_zero(((is.bits ^ wanted_[0].bits) | is.undefined) & ~wanted_[0].undefined);
    const auto &elements = history_.program().calculation(recording_.op(write.step)).elements;
    const auto element =
        std::find_if(elements.rbegin(), elements.rend(), [&](const isa::Element &it) {
          return bit >= it.result.offset &&
                 bit < it.result.offset + std::min(it.result.bits, it.sources[0].bits);
        });
    if (element == elements.rend())
      return std::nullopt;
    const unsigned from = element->sources[0].offset + bit - element->result.offset;
    const unsigned count =
        element->result.offset + std::min(element->result.bits, element->sources[0].bits) - bit;
    for (Word &word : wanted_) {
      const auto moved = [&](std::uint32_t bits) -> std::uint32_t {
        return ((bits >> (bit % 32)) & isa::lowBits(count)) << (from % 32);
      };
      word = {moved(word.bits), ~moved(~word.undefined)};
    }
    return from / 32;
  }

  bool wouldMend(const Write &write, std::size_t read, const Samples &values) const {
    const Op &op = recording_.op(write.step);
    const auto writes = history_.program().writes(op);
    const std::size_t index =
        writes[write.index].isMask ? write.index - writes[write.index].salt : write.index;
    std::vector<Word> in(op.reads);
    std::vector<Word> out(op.writes);
    for (std::size_t sample = 0; sample < lanes_.size(); ++sample) {
      for (std::size_t i = 0; i < in.size(); ++i)
        in[i] = i == read ? values[sample] : input(write.step, i, sample);
      applyCalculation(history_.program().calculation(op), in, out, conventions_, lanes_[sample]);
      if (!refines(wanted_[sample], out[index]))
        return false;
    }
    return true;
  }

  std::optional<std::size_t> throughFormula(const Write &write) {
    const Op &op = recording_.op(write.step);
    for (std::size_t read = 0; read < op.reads && !op.isCrossLane; ++read) {
      const auto source =
          history_.trace(history_.readSpot(write.step, read, lanes_.front())).back().writer;
      if (!source || isKnown(write.step, read))
        continue;
      if (const auto cure = std::ranges::find_if(
              known_,
              [&](const Samples &it) {
                // That the result itself would pass through says nothing.
                return !std::ranges::equal(wanted_, it, refines) && wouldMend(write, read, it);
              });
          cure != known_.end()) {
        wanted_ = *cure;
        return read;
      }
    }
    return std::nullopt;
  }

  const History &history_;
  const Recording &recording_;
  Conventions conventions_;
  std::vector<unsigned> lanes_;
  Samples wanted_;
  std::vector<Samples> known_;
};

} // namespace

std::optional<StepIndex> findSuspect(const History &history, Spot read, Suspicion suspicion,
                                     const Conventions &conventions) {
  return Search(history, std::move(suspicion), conventions).run(read);
}

} // namespace mirscope::check
