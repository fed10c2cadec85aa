/// Puts a pass's edits together into steps, so that a step ends where the code is whole again.
///
///   erase %4 = COPY %1
///   change V_ADD %4 to V_ADD %1        these three are one step
///   change STORE %4 to STORE %1
#pragma once

#include "trace/pass.h"

namespace mirscope {

/// The instruction of an edit.
struct EditSubject {
  /// As the edit leaves it, or finds it if it erases it. Null for a block.
  const Instr *instr = nullptr;
  /// For a change, the version before.
  const Instr *earlier = nullptr;
};

std::vector<EditSubject> findSubjects(const SnapshotRef &before, const std::vector<Edit> &edits);

struct EditGroup {
  /// The edit that it is named after.
  std::size_t lead = 0;
  /// How many edits are done with it.
  std::size_t end = 0;
};

/// The changes that follow an edit join it where they gain or lose one of its registers, and take
/// in the erasures just before that do too. Edits to debug instructions join the step before.
std::vector<EditGroup> groupEdits(const PassRun &pass, const std::vector<EditSubject> &subjects);

} // namespace mirscope
