#include "analysis/figures/live_set.h"

#include "analysis/copies/value_trail.h"
#include "analysis/pass_view.h"

#include <algorithm>

namespace mirscope {
namespace {

struct LiveDword {
  const Interval *interval;
  Reg reg;
  ValueTrail trail;
};

Point fullestPoint(const std::vector<const Interval *> &intervals, const PassView &view, Row row) {
  const auto dwordsAt = [&](Slot slot) {
    std::set<Reg> dwords;
    for (const Interval *interval : intervals) {
      const HalfMask halves = interval->liveHalves(pointAt(row, slot));
      const bool isMask = halves != 0 && interval->info.bank == Bank::Mask;
      for (unsigned i = 0; halves != 0 && i < dwordsTaken(*interval, view.after().subtarget()); ++i)
        if (isMask || (halves & halfMask(2 * i, 2)) != 0)
          dwords.insert(view.banks().placeOf(interval->reg).part(i));
    }
    return dwords.size();
  };
  return pointAt(row,
                 std::ranges::max({Slot::Start, Slot::EarlyClobber, Slot::Register, Slot::Dead}, {},
                                  dwordsAt));
}

class LiveSetFinder {
public:
  LiveSetFinder(const PassView &view, Row row)
      : view_(view), listing_(view.after()), trails_(listing_), row_(row) {}

  /// As in `findPressure`, each bank is taken at its own fullest point of the row, and before
  /// allocation so are its `av` registers.
  void addBank(Bank bank) {
    const PressureScope scope = view_.pressure().scope;
    std::array<std::vector<const Interval *>, 2> kinds;
    for (const Interval &interval : view_.recomputedLiveness().intervals)
      if (pressureBank(interval, view_.banks(), scope) == bank)
        kinds.at(scope == PressureScope::VirtualOnly && interval.info.bank == Bank::Av ? 1 : 0)
            .push_back(&interval);
    for (const std::vector<const Interval *> &intervals : kinds) {
      const Point point = fullestPoint(intervals, view_, row_);
      for (const Interval *interval : intervals)
        addInterval(*interval, point);
    }
  }

  LiveSet gather() const {
    const std::vector<std::size_t> leaders = findLeaders();
    std::vector<std::size_t> valueOf(dwords_.size());
    LiveSet live;
    for (std::size_t i = 0; i < dwords_.size(); ++i) {
      const LiveDword &dword = dwords_[i];
      valueOf[i] = leaders[i] == i ? live.values.size() : valueOf[leaders[i]];
      if (leaders[i] == i) {
        live.values.push_back({.def = dword.trail.computed});
        live.origins.emplace_back();
      }
      addTo(live.values[valueOf[i]], dword);
      if (dword.trail.computed)
        live.origins[valueOf[i]].push_back(
            originAt(listing_, *dword.trail.computed, dword.trail.place.reg));
    }
    return live;
  }

private:
  void addInterval(const Interval &interval, Point point) {
    const HalfMask halves = interval.liveHalves(point);
    const Reg assigned = view_.banks().placeOf(interval.reg);
    const bool written =
        slotAt(point) >= Slot::Register || !covers(interval.segments, pointAt(row_, Slot::Start));
    for (unsigned dword = 0; dword < interval.info.dwords(); ++dword)
      if ((halves & halfMask(2 * dword, 2)) != 0 && taken_.insert(assigned.part(dword)).second) {
        const Place place{interval.reg.part(dword)};
        dwords_.push_back({&interval, place.reg,
                           written ? trails_.outOf(row_, place) : trails_.into(row_, place)});
      }
  }

  std::string_view opcodeOf(const LiveDword &dword) const {
    return dword.trail.computed ? listing_.instr(*dword.trail.computed)->opcode() : "";
  }

  /// Physical registers are a tuple where the next instruction to read one reads them as one.
  bool shareTuple(const LiveDword &first, const LiveDword &second) const {
    const std::vector<Row> &uses = first.interval->uses;
    if (first.interval == second.interval || !first.reg.isPhysical() || uses.empty())
      return first.interval == second.interval;
    const auto next = std::ranges::lower_bound(uses, row_);
    const Instr *reader = listing_.instr(next != uses.end() ? *next : uses.back());
    return reader != nullptr &&
           std::ranges::any_of(reader->operands(), [&](const Operand &operand) {
             return operand.isReg() && !operand.isDef && operand.reg().overlaps(first.reg) &&
                    operand.reg().overlaps(second.reg);
           });
  }

  /// For each dword, the first of its value.
  std::vector<std::size_t> findLeaders() const {
    std::vector<std::size_t> leaders(dwords_.size());
    // A value and a copy of it that is live too are told apart by how often they have been seen.
    std::map<std::pair<Row, Place>, unsigned> seen;
    std::map<std::pair<Row, unsigned>, std::size_t> byDef;
    for (std::size_t i = 0; i < dwords_.size(); ++i) {
      const LiveDword &dword = dwords_[i];
      const bool continues =
          i > 0 && opcodeOf(dwords_[i - 1]) == opcodeOf(dword) && shareTuple(dwords_[i - 1], dword);
      leaders[i] = continues ? leaders[i - 1] : i;
      if (const std::optional<Row> def = dword.trail.computed) {
        const std::size_t first =
            byDef.try_emplace({*def, seen[{*def, dword.trail.place}]++}, leaders[i]).first->second;
        leaders[i] = continues ? leaders[i] : first;
      }
    }
    return leaders;
  }

  void addTo(LiveValue &value, const LiveDword &dword) const {
    const RegInfo &info = dword.interval->info;
    value.dwords +=
        info.bank == Bank::Mask ? dwordsTaken(*dword.interval, listing_.subtarget()) : 1;
    if (!value.regs.empty() && !value.regs.back().isWhole() &&
        value.regs.back().part(value.regs.back().dwords()) == dword.reg)
      value.regs.back().halves += 2;
    else
      value.regs.push_back(dword.reg);
    if (Reg &last = value.regs.back(); last.isVirtual() && last.dwords() == info.dwords())
      last = last.whole();
  }

  const PassView &view_;
  const Listing &listing_;
  ValueTrails trails_;
  Row row_;
  std::vector<LiveDword> dwords_;
  /// Of two registers that are assigned to one dword, the first stands for both.
  std::set<Reg> taken_;
};

} // namespace

LiveSet findLiveAtPeak(const PassView &view, Bank bank) {
  LiveSetFinder finder(view, rowAt(view.pressure().peakAt[bank]));
  for (const Bank each : pressureBanks)
    if (each == bank || (bank == Bank::Av && each != Bank::Sgpr))
      finder.addBank(each);
  return finder.gather();
}

} // namespace mirscope
