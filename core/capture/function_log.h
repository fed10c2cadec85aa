/// The passes of one function, written to the trace as each ends.
#pragma once

#include "capture/evaluate/versions.h"
#include "capture/function_tracker.h"
#include "capture/ir_text.h"
#include "capture/liveness_reader.h"
#include "capture/target_info.h"
#include "capture/target_table.h"
#include "trace/format/encoder.h"

#include <llvm/ADT/BitVector.h>

namespace mirscope::capture {

class FunctionLog {
public:
  FunctionLog(Encoder &encoder, TargetTableBuilder &target, std::string name,
              const llvm::Function &function);
  FunctionLog(const FunctionLog &) = delete;
  FunctionLog &operator=(const FunctionLog &) = delete;
  ~FunctionLog();

  const std::string &name() const { return name_; }

  /// Null until there is a machine function.
  FunctionTracker *tracker() { return tracker_.get(); }
  void track(const llvm::MachineFunction &function, IrNumbering &numbering);
  const IrRef &ir() const { return ir_; }
  bool hasMir() const { return mir_ != nullptr; }

  /// These fill in what `pass` left, and whether that differs.
  void readIr(const llvm::Function &function, IrPrinter &printer, PassRun &pass);
  void readMir(bool claimedChange, PassRun &pass);
  void readLiveness(llvm::Pass &ran, bool claimedChange, PassRun &pass);

  /// Does nothing unless the function has changed since the last time, or with `always`. Returns
  /// whether there are more complaints than there were.
  bool verify(llvm::Pass *ran, bool always, PassRun &pass);

  void write(const PassRun &pass);

  /// Set for a function that a fix left invalid, on which no further pass is run.
  bool abandoned = false;
  /// Only in a job that evaluates.
  std::unique_ptr<IrVersions> versions;

private:
  void readFacts(const PassRun &pass);
  std::optional<FunctionState> readState(bool mayHaveChanged);

  Encoder &encoder_;
  TargetTableBuilder &target_;
  std::string name_;
  FunctionIndex index_{};
  IrTracker irTracker_;
  IrRef ir_;
  std::unique_ptr<FunctionTracker> tracker_;
  SnapshotRef mir_;
  Fingerprint state_;
  llvm::BitVector reserved_;
  bool allocating_ = false;
  TargetInfoReader targetInfo_;
  LivenessReader liveness_;
  /// What the verifier saw last, besides the code.
  std::vector<const void *> analyses_;
  std::shared_ptr<const CapturedLiveness> intervals_;
  bool unverified_ = true;
  std::size_t complaints_ = 0;
};

} // namespace mirscope::capture
