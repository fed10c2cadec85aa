/// Evaluates each version of one IR function on the same inputs, holds it against the one before,
/// and at the end gives what instruction selection must keep.
#pragma once

#include "capture/evaluate/interpreter.h"

#include <deque>

namespace llvm {
class FunctionType;
class TargetMachine;
} // namespace llvm

namespace mirscope::capture {

class IrVersions {
public:
  IrVersions(const llvm::Function &input, bool keepsValues);

  /// After a pass that changed it.
  void add(const PassName &pass, const llvm::Function &function);
  /// Without its `textHash`.
  IrReference finish(const llvm::Function &function, const llvm::TargetMachine &target);

private:
  struct Lane {
    unsigned number = 0;
    Evaluation last;
  };
  struct Wave {
    World world;
    /// Those that have returned in every version.
    std::vector<Lane> lanes;
  };

  void start(const llvm::Function &function);

  bool keepsValues_;
  Setting setting_;
  const llvm::FunctionType *type_ = nullptr;
  std::deque<Wave> waves_;
  /// Why there are no lanes.
  std::string obstacle_;
  bool hasReachedAll_ = false;
  std::vector<IrPassResult> passes_;
};

} // namespace mirscope::capture
