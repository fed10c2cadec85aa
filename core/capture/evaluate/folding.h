/// The instructions that touch neither memory nor control. LLVM's constant folder gives their
/// values; this adds the poison of their flags, and says where floats leave a choice.
#pragma once

#include "capture/evaluate/datum.h"

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class CallBase;
class Function;
class Operator;
} // namespace llvm

namespace mirscope::capture {

class Folder {
public:
  explicit Folder(const llvm::Function &function);

  /// Of an instruction or a constant expression. Empty for undefined behaviour.
  std::optional<Datum> fold(const llvm::Operator &op, llvm::ArrayRef<Datum> operands) const;
  /// Empty where it is no intrinsic that can be folded.
  std::optional<Datum> foldCall(const llvm::CallBase &call, llvm::ArrayRef<Datum> arguments) const;

private:
  Scalar foldScalars(const llvm::Operator &op, llvm::ArrayRef<Scalar> in) const;
  Scalar foldAddress(const llvm::Operator &op, llvm::ArrayRef<Scalar> in) const;
  Scalar foldCast(const llvm::Operator &op, const Scalar &in) const;
  Datum rearrange(const llvm::Operator &op, llvm::ArrayRef<Datum> operands) const;
  std::optional<Scalar> foldOwnIntrinsic(const llvm::CallBase &call,
                                         llvm::ArrayRef<Scalar> in) const;
  Doubts floatDoubts(llvm::ArrayRef<Scalar> in, const Scalar &result, bool isInexact) const;

  const llvm::Function &function_;
  const llvm::DataLayout &layout_;
  bool isFast_ = false;
};

} // namespace mirscope::capture
