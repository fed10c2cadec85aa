/// What the waves so far have not run of the changes that a pass made.
#pragma once

#include "check/trial.h"

namespace mirscope::check {

class Coverage {
public:
  explicit Coverage(const Pairing &pairing);

  void add(const Trial &trial);
  bool isComplete() const;

private:
  /// By block after the pass: it has an edit, and has not run.
  std::vector<bool> isWanted_;
  /// The ways between two blocks that the pass closed, and that no wave has yet taken before it. A
  /// branch that was dropped shows only in a wave that would have taken it.
  std::set<std::pair<BlockIndex, BlockIndex>> untaken_;
};

inline constexpr std::string_view leavesCodeUnreached =
    "no simulated wave reached some of the changed code";
inline constexpr std::string_view needsEqualLanes =
    "illegal copies from VGPRs to SGPRs allow only equal lanes";
inline constexpr std::string_view hasNoEffect = "no store, call, export or returned value";

} // namespace mirscope::check
