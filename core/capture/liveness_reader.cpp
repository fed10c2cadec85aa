#include "capture/liveness_reader.h"

#include "capture/function_tracker.h"
#include "capture/valid_after.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/VirtRegMap.h>

namespace mirscope::capture {
namespace {

/// Says slot indexes as instructions and blocks, and lanes as halves.
class RangeTranslator {
public:
  RangeTranslator(const FunctionTracker &tracker, const llvm::SlotIndexes &indexes)
      : tracker_(tracker), indexes_(indexes) {
    constexpr unsigned halfBits = 16;
    const llvm::TargetRegisterInfo &info = *tracker.function().getSubtarget().getRegisterInfo();
    for (unsigned index = 1; index < info.getNumSubRegIndices(); ++index) {
      const unsigned size = info.getSubRegIdxSize(index);
      const llvm::LaneBitmask lanes = info.getSubRegIndexLaneMask(index);
      if (lanes.getNumLanes() == 1)
        halvesOfLane_[lanes.getHighestLane()] =
            halfMask(info.getSubRegIdxOffset(index) / halfBits, size / halfBits);
    }
  }

  Fingerprint translate(const llvm::LiveInterval &interval, std::vector<CapturedRange> &ranges) {
    Fingerprint print;
    std::size_t count = 0;
    const auto add = [&](const llvm::LiveRange &range, HalfMask halves) {
      CapturedRange &out = count < ranges.size() ? ranges[count] : ranges.emplace_back();
      ++count;
      out.halves = halves;
      out.segments.clear();
      print.add(halves);
      for (const llvm::LiveRange::Segment &segment : range) {
        const auto &[from, to] =
            out.segments.emplace_back(point(segment.start, false), point(segment.end, true));
        print.add(from.id | (std::uint64_t(from.kind) << 32U));
        print.add(to.id | (std::uint64_t(to.kind) << 32U));
      }
    };
    add(interval, 0);
    for (const llvm::LiveInterval::SubRange &range : interval.subranges())
      add(range, halvesOf(range.LaneMask));
    ranges.resize(count);
    return print;
  }

private:
  HalfMask halvesOf(llvm::LaneBitmask lanes) const {
    HalfMask halves = 0;
    for (std::uint64_t rest = lanes.getAsInteger(); rest != 0; rest &= rest - 1)
      halves |= halvesOfLane_[std::countr_zero(rest)];
    return halves;
  }

  CapturedPoint point(llvm::SlotIndex index, bool isEnd) const {
    using Kind = CapturedPoint::Kind;
    if (const auto id = tracker_.find(indexes_.getInstructionFromIndex(index))) {
      const Kind early = index.isRegister() ? Kind::Register : Kind::EarlyClobber;
      return {index.isDead() ? Kind::Dead : early, static_cast<std::uint32_t>(*id)};
    }
    const llvm::MachineBasicBlock &block =
        *indexes_.getMBBFromIndex(isEnd ? index.getPrevSlot() : index);
    const auto blockId = static_cast<std::uint32_t>(tracker_.find(block).value_or(BlockId{}));
    if (index == indexes_.getMBBStartIdx(&block))
      return {Kind::BlockStart, blockId};
    // What remains is the end of the block, or the index of an instruction that was erased.
    const llvm::SlotIndex end = indexes_.getMBBEndIdx(&block);
    for (llvm::SlotIndex next = index.getBaseIndex(); next < end; next = next.getNextIndex())
      if (const auto id = tracker_.find(indexes_.getInstructionFromIndex(next)))
        return {Kind::EarlyClobber, static_cast<std::uint32_t>(*id)};
    return {Kind::BlockEnd, blockId};
  }

  const FunctionTracker &tracker_;
  const llvm::SlotIndexes &indexes_;
  std::array<HalfMask, llvm::LaneBitmask::BitWidth> halvesOfLane_{};
};

std::vector<Assignment> assignmentsOf(llvm::VirtRegMap &map) {
  const llvm::MachineRegisterInfo &registers = map.getRegInfo();
  llvm::DenseMap<llvm::MCRegister, Reg> places;
  std::vector<Assignment> assignments;
  map.grow();
  for (unsigned number = 0; number < registers.getNumVirtRegs(); ++number) {
    const llvm::Register reg = llvm::Register::index2VirtReg(number);
    if (map.hasPhys(reg) && !registers.reg_nodbg_empty(reg)) {
      const auto [place, added] = places.try_emplace(map.getPhys(reg));
      if (added)
        place->second = regOf(map.getPhys(reg), registers);
      assignments.push_back({regOf(reg, registers), place->second});
    } else if (!map.hasPhys(reg) && map.getStackSlot(reg) != llvm::VirtRegMap::NO_STACK_SLOT) {
      assignments.push_back({regOf(reg, registers), Reg::stackSlot(map.getStackSlot(reg))});
    }
  }
  return assignments;
}

} // namespace

Reg regOf(llvm::Register reg, const llvm::MachineRegisterInfo &registers) {
  if (reg.isVirtual() && registers.getVRegName(reg).empty())
    return Reg::virt(reg.virtRegIndex());
  std::string name;
  llvm::raw_string_ostream(name) << llvm::printReg(reg, registers.getTargetRegisterInfo(), 0,
                                                   &registers);
  return parseReg(name).value_or(Reg{});
}

std::shared_ptr<const CapturedLiveness>
LivenessReader::read(const FunctionTracker &tracker, llvm::Pass &pass, bool mayHaveChanged) {
  const llvm::MachineRegisterInfo &registers = tracker.function().getRegInfo();
  known_.resize(registers.getNumVirtRegs());
  auto *wrapper = known_.empty() ? nullptr : validAfter<llvm::LiveIntervalsWrapperPass>(pass);
  if (wrapper == nullptr || validAfter<llvm::SlotIndexesWrapperPass>(pass) == nullptr)
    return last_ = nullptr;
  auto *map = validAfter<llvm::VirtRegMapWrapperLegacy>(pass);
  CapturedLiveness now;
  if (map != nullptr)
    now.assignments = assignmentsOf(map->getVRM());
  if (last_ && !mayHaveChanged && wrapper != &pass && now.assignments == last_->assignments)
    return last_;

  const llvm::LiveIntervals &intervals = wrapper->getLIS();
  RangeTranslator translator(tracker, *intervals.getSlotIndexes());
  std::vector<CapturedRange> ranges;
  for (unsigned number = 0; number < known_.size(); ++number) {
    const llvm::Register reg = llvm::Register::index2VirtReg(number);
    if (registers.reg_nodbg_empty(reg) || !intervals.hasInterval(reg))
      continue;
    const Fingerprint print = translator.translate(intervals.getInterval(reg), ranges);
    Known &known = known_[number];
    if (!known.interval || known.fingerprint != print)
      known = {print, std::make_shared<const CapturedInterval>(
                          CapturedInterval{regOf(reg, registers), formatRanges(ranges)})};
    now.intervals.push_back(known.interval);
  }
  if (!last_ || now.intervals != last_->intervals || now.assignments != last_->assignments)
    last_ = std::make_shared<const CapturedLiveness>(std::move(now));
  return last_;
}

} // namespace mirscope::capture
