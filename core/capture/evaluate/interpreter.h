/// Runs an IR function for one work-item.
///
/// A call that cannot be folded gives zeros with a doubt, as do atomics and whatever crosses lanes.
#pragma once

#include "capture/evaluate/folding.h"
#include "capture/evaluate/lane_memory.h"

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class BasicBlock;
class Value;
} // namespace llvm

namespace mirscope::capture {

struct Evaluation {
  enum class End : std::uint8_t { Returned, UndefinedBehaviour, OutOfFuel, Stopped };

  End end = End::Returned;
  /// Without its arguments and what it returns, which are below in the IR's own form.
  IrLane lane;
  llvm::SmallVector<Datum, 4> arguments;
  Datum returned;
  /// The return, and the instruction of each of the stores.
  const llvm::Instruction *last = nullptr;
  std::vector<const llvm::Instruction *> storers;
  /// Another lane of the wave could have had other results.
  bool dependsOnLane = false;
  std::size_t steps = 0;
};

/// One version of a function.
class Interpreter {
public:
  Interpreter(const llvm::Function &function, bool keepsValues);

  Evaluation run(World &world, unsigned lane);
  std::size_t size() const { return slots_.size(); }
  /// Whether each block that does anything has run, in a lane that returned.
  bool hasReachedAll() const;

private:
  class Activation;

  const llvm::Function &function_;
  Folder folder_;
  bool keepsValues_;
  /// Of arguments and instructions.
  llvm::DenseMap<const llvm::Value *, unsigned> slots_;
  std::vector<Datum> values_;
  llvm::DenseSet<const llvm::BasicBlock *> reached_;
};

} // namespace mirscope::capture
