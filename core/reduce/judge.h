/// Decides whether a smaller input still shows the symptom. `llvm-reduce` asks through a command of
/// ours, so the goal and the results pass through a folder.
#pragma once

#include "reduce/definedness.h"
#include "reduce/symptom.h"

#include <filesystem>

namespace mirscope {

/// `mirscope reduce-step FOLDER FILE` calls `judgeCandidate`.
inline constexpr std::string_view judgeCommand = "reduce-step";

struct Goal {
  Symptom symptom;
  /// The passes that had any symptom at the start. One in another pass is another bug.
  std::set<std::string> faultyPasses;
  Doubts doubts;
  InputKind kind = InputKind::Ir;
  std::vector<std::string> flags;
  /// Empty for the linked LLVM.
  std::string llc;
  unsigned passTimeoutSeconds = 0;

  /// The code as a test, with a RUN line and the symptom in comments. Empty unless that very file
  /// shows the symptom.
  std::optional<std::string> testOf(std::string_view code, const std::stop_token &stop = {}) const;

  void saveIn(const std::filesystem::path &folder) const;
};

/// A candidate that passes is kept in the folder, as a test.
bool judgeCandidate(const std::filesystem::path &folder, const std::filesystem::path &candidate);

/// Of those that were kept, the one of fewest lines and then bytes. The others are removed.
std::optional<std::string> smallestKept(const std::filesystem::path &folder);

} // namespace mirscope
