#include "walkthrough/editor.h"

#include <algorithm>
#include <utility>

namespace mirscope {

void StopEditor::choose(std::size_t index) {
  if (index >= stops().size() || index == current())
    return;
  now_.current = index;
  typing_ = nullptr;
}

void StopEditor::remember() {
  past_.push_back(now_);
  future_.clear();
  typing_ = nullptr;
}

void StopEditor::insert(const std::vector<Stop> &stops) {
  if (stops.empty())
    return;
  remember();
  now_.current += now_.stops.empty() ? 0 : 1;
  now_.stops.insert(now_.stops.begin() + current(), stops.begin(), stops.end());
}

void StopEditor::replaceAll(std::vector<Stop> stops) {
  if (stops == now_.stops)
    return;
  remember();
  now_ = {std::move(stops), 0};
}

void StopEditor::remove() {
  if (stops().empty())
    return;
  remember();
  now_.stops.erase(now_.stops.begin() + current());
  if (current() > 0 && current() == stops().size())
    --now_.current;
}

void StopEditor::moveTo(std::size_t index) {
  if (index >= stops().size() || index == current())
    return;
  remember();
  Stop moved = std::move(now_.stops[current()]);
  now_.stops.erase(now_.stops.begin() + current());
  now_.stops.insert(now_.stops.begin() + index, std::move(moved));
  now_.current = index;
}

void StopEditor::type(std::string Stop::*field, std::string text) {
  if (stops().empty() || stops()[current()].*field == text)
    return;
  if (typing_ != field)
    remember();
  typing_ = field;
  now_.stops[current()].*field = std::move(text);
}

void StopEditor::setTitle(std::string title) { type(&Stop::title, std::move(title)); }

void StopEditor::setNote(std::string note) { type(&Stop::note, std::move(note)); }

void StopEditor::setView(const Stop &view) {
  if (stops().empty())
    return;
  const Stop &old = stops()[current()];
  Stop changed{view.position, view.selection, view.columns, old.title, old.note};
  if (changed == old)
    return;
  remember();
  now_.stops[current()] = std::move(changed);
}

void StopEditor::travel(std::vector<Version> &from, std::vector<Version> &to) {
  if (from.empty())
    return;
  to.push_back(std::exchange(now_, std::move(from.back())));
  from.pop_back();
  typing_ = nullptr;
}

void StopEditor::undo() { travel(past_, future_); }

void StopEditor::redo() { travel(future_, past_); }

void StopEditor::rewrite(const std::function<Stop(const Stop &)> &change) {
  const auto apply = [&](Version &version) {
    std::ranges::transform(version.stops, version.stops.begin(), change);
  };
  apply(now_);
  std::ranges::for_each(past_, apply);
  std::ranges::for_each(future_, apply);
}

} // namespace mirscope
