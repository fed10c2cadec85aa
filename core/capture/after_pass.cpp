#include "capture/after_pass.h"

#include "capture/function_tracker.h"
#include "trace/text.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/LiveStacks.h>
#include <llvm/CodeGen/LiveVariables.h>
#include <llvm/CodeGen/VirtRegMap.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/Support/CrashRecoveryContext.h>

namespace mirscope::capture {
namespace {

llvm::Pass *validAfter(llvm::Pass &pass, llvm::AnalysisID analysis) {
  if (pass.getPassID() == analysis)
    return &pass;
  llvm::PMDataManager &manager = pass.getResolver()->getPMDataManager();
  const llvm::AnalysisUsage &usage = *manager.getTopLevelManager()->findAnalysisUsage(&pass);
  const bool kept =
      usage.getPreservesAll() || llvm::is_contained(usage.getPreservedSet(), analysis);
  return kept ? manager.getAvailableAnalysis()->lookup(analysis) : nullptr;
}

template <class Wrapper> Wrapper *validAfter(llvm::Pass &pass) {
  return static_cast<Wrapper *>(validAfter(pass, &Wrapper::ID));
}

/// The verifier itself crashes on some MIR, most often just after saying what is wrong with it.
std::string runVerifier(const llvm::MachineFunction &function, llvm::Pass *pass) {
  std::string report;
  llvm::raw_string_ostream out(report);
  llvm::CrashRecoveryContext::Enable();
  if (!llvm::CrashRecoveryContext().RunSafely([&] { function.verify(pass, nullptr, &out, false); }))
    out << "\n*** Bad machine code: The verifier crashed before it was done ***\n";
  llvm::CrashRecoveryContext::Disable();
  return report;
}

/// The verifier asks the pass manager for analyses, which has not yet struck off the stale ones.
std::string verifierReport(const llvm::MachineFunction &function, llvm::Pass *pass) {
  if (pass == nullptr)
    return runVerifier(function, pass);
  llvm::DenseMap<llvm::AnalysisID, llvm::Pass *> valid;
  for (const llvm::AnalysisID id :
       {&llvm::LiveIntervalsWrapperPass::ID, &llvm::SlotIndexesWrapperPass::ID,
        &llvm::LiveVariablesWrapperPass::ID, &llvm::LiveStacksWrapperLegacy::ID})
    if (llvm::Pass *analysis = validAfter(*pass, id))
      valid[id] = analysis;
  auto &available = *pass->getResolver()->getPMDataManager().getAvailableAnalysis();
  available.swap(valid);
  std::string report = runVerifier(function, pass);
  available.swap(valid);
  return report;
}

/// The report gives an instruction as text, and its block by address.
class ComplaintPlaces {
public:
  explicit ComplaintPlaces(const FunctionTracker &tracker) : tracker_(tracker) {}

  void readBlock(std::string_view line) {
    consume(line, "%bb.");
    const auto number = parseNumber<unsigned>(line.substr(0, line.find(' ')));
    const llvm::MachineFunction &function = tracker_.function();
    const llvm::MachineBasicBlock *block = number && *number < function.getNumBlockIDs()
                                               ? function.getBlockNumbered(*number)
                                               : nullptr;
    if (block == std::exchange(block_, block))
      return;
    instrs_.clear();
    if (block == nullptr)
      return;
    llvm::ModuleSlotTracker slots(function.getFunction().getParent());
    slots.incorporateFunction(function.getFunction());
    for (const llvm::MachineInstr &instr : block->instrs()) {
      std::string text;
      llvm::raw_string_ostream out(text);
      instr.print(out, slots, true, false, false, false, function.getSubtarget().getInstrInfo());
      instrs_.emplace(std::move(text), tracker_.find(&instr));
    }
  }

  /// Where the block has several with this text, it is not known which is meant.
  std::optional<InstrId> instrOf(std::string_view line) const {
    line.remove_prefix(line.find('\t') + 1);
    const auto [first, end] = instrs_.equal_range(line);
    return first != end && std::next(first) == end ? first->second : std::nullopt;
  }

private:
  const FunctionTracker &tracker_;
  const llvm::MachineBasicBlock *block_ = nullptr;
  std::multimap<std::string, std::optional<InstrId>, std::less<>> instrs_;
};

/// An address would make two runs differ.
std::string withoutAddress(std::string_view line) {
  const std::size_t open = line.find(" (0x");
  const std::size_t close = line.find(')', open);
  if (close == std::string_view::npos)
    return std::string(line);
  return std::string(line.substr(0, open)).append(line.substr(close + 1));
}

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

Reg regOf(llvm::Register reg, const llvm::MachineRegisterInfo &registers) {
  if (reg.isVirtual() && registers.getVRegName(reg).empty())
    return Reg::virt(reg.virtRegIndex());
  std::string name;
  llvm::raw_string_ostream(name) << llvm::printReg(reg, registers.getTargetRegisterInfo(), 0,
                                                   &registers);
  return parseReg(name).value_or(Reg{});
}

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

std::vector<Complaint> verify(const FunctionTracker &tracker, llvm::Pass *pass) {
  const std::string report = verifierReport(tracker.function(), pass);
  std::vector<Complaint> complaints;
  ComplaintPlaces places(tracker);
  for (const std::string_view line : split(report, '\n')) {
    std::string_view rest = line;
    if (consume(rest, "*** Bad machine code: ")) {
      complaints.push_back({std::string(rest.substr(0, rest.rfind(" ***")))});
      continue;
    }
    if (complaints.empty() || line.empty() || line.starts_with("- function:"))
      continue;
    if (consume(rest, "- basic block: "))
      places.readBlock(rest);
    else if (consume(rest, "- instruction: "))
      complaints.back().instr = places.instrOf(rest);
    std::string &detail = complaints.back().detail;
    detail.append(detail.empty() ? "" : "\n").append(withoutAddress(line));
  }
  return complaints;
}

std::shared_ptr<const CapturedLiveness>
LivenessReader::read(const FunctionTracker &tracker, llvm::Pass &pass, bool mayHaveChanged) {
  auto *wrapper = validAfter<llvm::LiveIntervalsWrapperPass>(pass);
  const llvm::MachineRegisterInfo &registers = tracker.function().getRegInfo();
  if (wrapper == nullptr || registers.getNumVirtRegs() == 0 ||
      validAfter<llvm::SlotIndexesWrapperPass>(pass) == nullptr)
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
  known_.resize(registers.getNumVirtRegs());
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
