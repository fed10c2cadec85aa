/// Compiles a file or a folder as A and as B, with every RUN line, and reviews the results.
///
/// Each compile first runs plainly, and passes are recorded only where a function ends otherwise.
#pragma once

#include "driver/request.h"
#include "review/review_runs.h"

namespace mirscope {

/// What is particular to A or to B.
struct SideChoice {
  std::optional<std::filesystem::path> input;
  /// Parted by spaces, and added to those that the side has.
  std::optional<std::string> flags;
  std::optional<std::filesystem::path> llc;
  std::optional<unsigned> runLine;

  bool changesRun() const { return flags || llc || runLine; }
};

/// Reads the input, where the side adds flags.
Request requestOfSide(Request both, const SideChoice &side);

struct ReviewPlan {
  /// Its input is the file or the folder.
  Request both;
  SideChoice a;
  /// With none, the review is an overview of A.
  std::optional<SideChoice> b;
  ReviewDetail detail;

  /// What makes one side of one compile.
  Request requestFor(const CheckedInput::Origin &origin, const SideChoice &side) const;
};

/// In a folder, a file that cannot be read or compiled stops nothing, and the review says why. A
/// stop gives the compiles that were finished.
Review makeReview(const ReviewPlan &plan, const Observer &observer = {});

} // namespace mirscope
