#include "gui/state/navigation.h"

#include <algorithm>
#include <utility>

namespace mirscope::gui {
namespace {

constexpr std::size_t historyLimit = 500;

} // namespace

void Navigation::go(const Position &position) { pending_ = {Move::Jump, position, std::nullopt}; }

void Navigation::go(const Position &position, const Selection &selection) {
  pending_ = {Move::Jump, position, selection};
}

void Navigation::select(const Selection &selection) {
  go(pending_ ? pending_->position : position(), selection);
}

void Navigation::selectInPlace(const Selection &selection) {
  pending_ = {Move::InPlace, pending_ ? pending_->position : position(), selection};
}

void Navigation::showBlock(BlockId block) { reveal_ = {reveal_.serial + 1, block}; }

void Navigation::back() { pending_ = {Move::Back, position(), std::nullopt}; }

void Navigation::forward() { pending_ = {Move::Forward, position(), std::nullopt}; }

void Navigation::togglePin(Reg reg) {
  if (pinned_.erase(reg.whole()) == 0)
    pinned_.insert(reg.whole());
}

bool Navigation::commit(const Trace &trace) {
  if (!pending_)
    return false;
  const Pending move = *std::exchange(pending_, std::nullopt);
  if (move.move == Move::Back || move.move == Move::Forward) {
    auto &from = move.move == Move::Back ? back_ : forward_;
    auto &to = move.move == Move::Back ? forward_ : back_;
    if (from.empty())
      return true;
    to.push_back(place_);
    arrive(trace, from.back());
    from.pop_back();
    reveal_ = {reveal_.serial + 1, std::nullopt};
    return true;
  }
  if (!trace.contains(move.position))
    return true;

  const bool sameIds =
      move.position.run == position().run && move.position.function == position().function;
  const Place next{move.position, move.selection.value_or(sameIds ? selection() : Selection{})};
  if (move.move == Move::Jump && next != place_) {
    if (back_.size() == historyLimit)
      back_.erase(back_.begin());
    back_.push_back(place_);
    forward_.clear();
  }
  if (move.move == Move::Jump && move.selection)
    reveal_ = {reveal_.serial + 1, std::nullopt};
  arrive(trace, next);
  return true;
}

void Navigation::arrive(const Trace &trace, const Place &place) {
  if (!trace.contains(place.position))
    return;
  if (place.position.run != position().run || place.position.function != position().function)
    baseline_.reset();
  if (place.position.function != position().function)
    pinned_.clear();
  if (beside_ == place.position.run && place.position.run != position().run)
    beside_ = position().run;
  place_ = place;
}

void Navigation::reset(const Position &position) {
  const std::uint64_t serial = reveal_.serial;
  *this = {};
  reveal_.serial = serial;
  place_.position = position;
}

} // namespace mirscope::gui
