/// Numbers the dwords that moves touch, and the lanes and halves that they move by themselves.
#pragma once

#include "analysis/copies/value_flow.h"

namespace mirscope {

class PlaceTable {
public:
  explicit PlaceTable(std::vector<Place> &places) : places_(places) {}

  /// `dwords` is a guess at how many of the register's will be asked for.
  PlaceIndex track(Reg dword, std::uint32_t dwords) {
    Span &span = spans_[dword];
    if (dword.firstDword() >= span.size)
      widen(span, std::max({dword.firstDword() + 1, 2 * span.size, dwords}));
    PlaceIndex &place = slots_[span.first + dword.firstDword()];
    if (place == untracked)
      place = add({dword.part(0)});
    if (dword.halves == 1 && !halves_.contains(place)) {
      Reg half = dword;
      half.firstHalf = 2 * dword.firstDword();
      halves_[place] = add({half});
      ++half.firstHalf;
      add({half});
    }
    return place;
  }

  /// Visits the dword, or where its halves are moved apart, those of `part`.
  template <class Visit> void forParts(PlaceIndex dword, isa::Part part, Visit visit) const {
    const auto low = halves_.empty() ? halves_.end() : halves_.find(dword);
    if (low == halves_.end())
      return visit(dword);
    for (const unsigned half : {0U, 1U})
      if (part == isa::Part::Whole || indexOf(part) == 1 + half)
        visit(idAt<PlaceIndex>(indexOf(low->second) + half));
  }

  PlaceIndex trackLane(PlaceIndex dword, std::uint8_t lane) {
    const PlaceIndex known = withLane(dword, lane);
    if (known != dword)
      return known;
    hasLanes_[indexOf(dword)] = true;
    return lanes_[dword].emplace_back(add({places_[indexOf(dword)].reg, lane}));
  }

  /// A lane that nothing writes by itself is just part of its register.
  PlaceIndex withLane(PlaceIndex dword, std::uint8_t lane) const {
    for (const PlaceIndex known : lanesOf(dword))
      if (places_[indexOf(known)].lane == lane)
        return known;
    return dword;
  }

  /// The lanes of a dword that hold an SGPR's value.
  std::span<const PlaceIndex> lanesOf(PlaceIndex dword) const {
    return hasLanes_[indexOf(dword)] ? lanes_.at(dword) : std::span<const PlaceIndex>();
  }

  template <class Visit> void forTrackedDwords(Reg reg, Visit visit) const {
    const Span span = spans_.get(reg);
    const std::uint32_t end = reg.isWhole() ? span.size : reg.firstDword() + reg.dwords();
    for (std::uint32_t dword = reg.firstDword(); dword < std::min(end, span.size); ++dword)
      if (const PlaceIndex place = slots_[span.first + dword]; place != untracked)
        forParts(place, isa::partOf(reg), visit);
  }

private:
  static constexpr PlaceIndex untracked{~0U};
  /// A register's dwords in `slots_`.
  struct Span {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };

  void widen(Span &span, std::uint32_t size) {
    const auto first = static_cast<std::uint32_t>(slots_.size());
    slots_.resize(first + size, untracked);
    std::copy_n(slots_.begin() + span.first, span.size, slots_.begin() + first);
    span = {first, size};
  }

  PlaceIndex add(const Place &place) {
    places_.push_back(place);
    hasLanes_.push_back(false);
    return idAt<PlaceIndex>(places_.size() - 1);
  }

  std::vector<Place> &places_;
  RegisterMap<Span> spans_;
  std::vector<PlaceIndex> slots_;
  std::vector<bool> hasLanes_;
  FlatMap<PlaceIndex, std::vector<PlaceIndex>> lanes_;
  /// The low half of a dword; the high one is next.
  FlatMap<PlaceIndex, PlaceIndex> halves_;
};

} // namespace mirscope
