#include "capture/verify/verifier.h"

#include "capture/failures.h"
#include "capture/function_tracker.h"
#include "capture/valid_after.h"
#include "capture/verify/fewer_live.h"
#include "capture/verify/live_variables_check.h"
#include "support/text.h"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/LiveStacks.h>
#include <llvm/CodeGen/LiveVariables.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/ModuleSlotTracker.h>

namespace mirscope::capture {
namespace {

/// The verifier itself crashes on some MIR, most often just after saying what is wrong with it.
std::string runVerifier(const llvm::MachineFunction &function, llvm::Pass *pass) {
  std::string report;
  llvm::raw_string_ostream out(report);
  if (!survives([&] { function.verify(pass, nullptr, &out, false); }))
    out << "\n*** Bad machine code: The verifier crashed before it was done ***\n";
  return report;
}

using Analyses = llvm::DenseMap<llvm::AnalysisID, llvm::Pass *>;

/// The verifier asks the pass manager for analyses, which has not yet struck off the stale ones.
std::string runVerifier(const llvm::MachineFunction &function, llvm::Pass &pass, Analyses valid) {
  Analyses &available = *pass.getResolver()->getPMDataManager().getAvailableAnalysis();
  available.swap(valid);
  std::string report = runVerifier(function, &pass);
  available.swap(valid);
  return report;
}

/// Three of the verifier's checks cost the blocks times the registers. This goes round them, and
/// can only say that there is no complaint: any complaint comes from the plain verifier.
bool isSurelyValid(const llvm::MachineFunction &function, llvm::Pass &pass, Analyses valid) {
  constexpr std::size_t fewBlocks = 16;
  const bool large = function.size() >= fewBlocks && function.getRegInfo().getNumVirtRegs() > 0;
  if (!large && !function.getFrameInfo().isCalleeSavedInfoValid())
    return false;
  if (auto *variables = validAfter<llvm::LiveVariablesWrapperPass>(pass);
      variables != nullptr && !describes(variables->getLV(), function))
    return false;
  valid.erase(&llvm::LiveVariablesWrapperPass::ID);
  const FewerLive stricter(function, large);
  return runVerifier(function, pass, std::move(valid)).empty();
}

std::string verifierReport(const llvm::MachineFunction &function, llvm::Pass *pass) {
  if (pass == nullptr)
    return runVerifier(function, pass);
  Analyses valid;
  for (const llvm::AnalysisID id : verifiedAnalyses(pass))
    valid[id] = validAfter(*pass, id);
  return isSurelyValid(function, *pass, valid) ? "" : runVerifier(function, *pass, valid);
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

} // namespace

std::vector<const void *> verifiedAnalyses(llvm::Pass *pass) {
  std::vector<const void *> ids{
      &llvm::LiveIntervalsWrapperPass::ID, &llvm::LiveVariablesWrapperPass::ID,
      &llvm::LiveStacksWrapperLegacy::ID, &llvm::SlotIndexesWrapperPass::ID};
  std::erase_if(ids, [&](auto id) { return pass == nullptr || validAfter(*pass, id) == nullptr; });
  return ids;
}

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

} // namespace mirscope::capture
