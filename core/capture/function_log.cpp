#include "capture/function_log.h"

#include "capture/channel.h"
#include "capture/function_facts.h"
#include "capture/verify/verifier.h"
#include "passes/passes.h"

#include <llvm/CodeGen/MachineFunction.h>

#include <llvm/CodeGen/MachineRegisterInfo.h>

namespace mirscope::capture {

FunctionLog::FunctionLog(Encoder &encoder, TargetTableBuilder &target, std::string name,
                         const llvm::Function &function)
    : encoder_(encoder), target_(target), name_(std::move(name)) {
  FunctionInfo info = describeFunction(function);
  info.name = name_;
  index_ = encoder_.addFunction(info);
}

FunctionLog::~FunctionLog() { encoder_.finishFunction(index_); }

void FunctionLog::track(const llvm::MachineFunction &function, IrNumbering &numbering) {
  tracker_ = std::make_unique<FunctionTracker>(function, target_, numbering);
}

void FunctionLog::readIr(const llvm::Function &function, IrPrinter &printer, PassRun &pass) {
  pass.ir = irTracker_.read(function, printer);
  pass.changed = ir_ != nullptr && pass.ir != ir_;
  ir_ = pass.ir;
}

void FunctionLog::readMir(bool claimedChange, PassRun &pass) {
  const std::vector<BlockRef> &blocks = tracker_->sync();
  pass.details.edit().edits = tracker_->takeEdits();
  if (!mir_ && blocks.empty()) {
    pass.ir = ir_;
    pass.details.edit().edits.clear();
    return;
  }
  pass.groupsEdits = !pass.details->edits.empty();
  readFacts(pass);
  if (!mir_) {
    ir_ = nullptr;
    irTracker_ = {};
  }
  const auto same = [](const BlockRef &a, const BlockRef &b) { return a == b || *a == *b; };
  const bool differs = !mir_ || !std::ranges::equal(blocks, mir_->blocks, same);
  std::optional<FunctionState> state = readState(differs || claimedChange);
  unverified_ |= differs || (state && state->properties != mir_->state.properties);
  if (differs || state)
    mir_ = std::make_shared<const Snapshot>(
        Snapshot{blocks, state ? std::move(*state) : FunctionState(mir_->state), tracker_->pool()});
  pass.mir = mir_;
  pass.changed = differs && pass.kind != PassKind::Input;
}

/// Passes reserve registers, and so lower the limits, until the first allocator.
void FunctionLog::readFacts(const PassRun &pass) {
  const llvm::MachineFunction &function = tracker_->function();
  const llvm::MachineRegisterInfo &registers = function.getRegInfo();
  allocating_ = allocating_ || allocatesRegisters(pass.name.argument);
  const bool reserves =
      !allocating_ && registers.reservedRegsFrozen() && registers.getReservedRegs() != reserved_;
  if (mir_ && !reserves)
    return;
  if (reserves)
    reserved_ = registers.getReservedRegs();
  FunctionInfo info = describeFunction(function.getFunction());
  info.name = name_;
  info.subtarget = describeSubtarget(function);
  info.dynamicLds = usesDynamicLds(function.getFunction());
  encoder_.updateFunction(index_, info);
}

/// Empty where the state is as it was.
std::optional<FunctionState> FunctionLog::readState(bool mayHaveChanged) {
  const llvm::MachineFunction &function = tracker_->function();
  const Fingerprint print = stateFingerprint(function);
  const Shared<TargetInfo> &info = targetInfo_.read(function, mayHaveChanged);
  if (print == std::exchange(state_, print) && mir_ && info == mir_->state.info)
    return std::nullopt;
  FunctionState state = stateOf(function);
  state.info = info;
  return state;
}

void FunctionLog::readLiveness(llvm::Pass &ran, bool claimedChange, PassRun &pass) {
  if (mir_)
    pass.liveness = liveness_.read(*tracker_, ran, claimedChange || pass.changed);
}

bool FunctionLog::verify(llvm::Pass *ran, bool always, PassRun &pass) {
  if (!mir_ || tracker_->function().getProperties().hasFailsVerification())
    return false;
  // The verifier also checks the analyses that are there, so it may have more to say of the same
  // code.
  const std::vector<const void *> analyses = verifiedAnalyses(ran);
  const bool newIntervals =
      pass.liveness && (!intervals_ || intervals_->intervals != pass.liveness->intervals);
  if (!always && !unverified_ && !newIntervals &&
      std::ranges::all_of(analyses, [&](auto id) { return llvm::is_contained(analyses_, id); }))
    return false;
  analyses_ = analyses;
  intervals_ = pass.liveness;
  announce(pass.name, name_, true);
  pass.details.edit().complaints = capture::verify(*tracker_, ran);
  unverified_ = false;
  return pass.details->complaints->size() >
         std::exchange(complaints_, pass.details->complaints->size());
}

void FunctionLog::write(const PassRun &pass) {
  if (const std::optional<TargetTable> entries = target_.takeNew())
    encoder_.extendTarget(*entries);
  encoder_.addPass(index_, pass);
}

} // namespace mirscope::capture
