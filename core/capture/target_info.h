/// Follows the `machineFunctionInfo` of one function.
///
/// The target's headers are private, so the only way to read it is as YAML, which takes longer than
/// most passes do on a small function. That is put off until the object's bytes have changed.
#pragma once

#include "mir/snapshot.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirscope::capture {

class TargetInfoReader {
public:
  /// Nested entries are named as `argumentInfo.workItemIDX`. Lists and stack slots lie partly
  /// outside the object, so with `mayHaveChanged` those are read again in any case.
  const Shared<TargetInfo> &read(const llvm::MachineFunction &function, bool mayHaveChanged);

private:
  std::string bytes_;
  std::string yaml_;
  bool reachesOutside_ = false;
  Shared<TargetInfo> info_;
};

} // namespace mirscope::capture
