/// The words that the terminal, the window and the exports share for a review.
#pragma once

#include "review/review.h"

namespace mirscope {

/// Something that the reader must see before any figure.
struct Headline {
  /// The gravest first.
  enum class Kind : std::uint8_t { NewWrong, NewSuspicious, Gone, NewFailure, GoneFailure };
  Kind kind;
  const ReviewedCompile *compile;
  /// Null for a failure.
  const ReviewedFunction *function;
  /// `new in B: wrong: postrapseudos on wrong_lane`
  std::string title;
  /// One sentence, and the indented lines that `check` prints.
  std::string sentence;
  std::string details;
};

std::vector<Headline> findHeadlines(const Review &review);

/// Each compile that gave no result on either side, with the first line of the reason.
std::vector<std::pair<const ReviewedCompile *, std::string>> findUncompared(const Review &review);

/// Over the functions where it differs.
struct CostTotal {
  const CostRow *row;
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::size_t worse = 0;
  std::size_t better = 0;
};

/// Only the costs that differ anywhere.
std::vector<CostTotal> findTotals(const Review &review);

/// `24`, `24 → 32`, or empty where unknown.
std::string costCell(const ReviewedFunction &function, Cost cost, std::string_view arrow = "→");

/// `from greedy,2`, for a cost that differs.
std::string sinceText(const ReviewedFunction &function, Cost cost);

/// `3 of 40 functions differ, in 2 of 12 compiles. ...`
std::string summaryOf(const Review &review);

/// `LLVM 22.1.8 (llc-22)`, and with one compile its input and flags too.
std::string describeSide(const Review &review, Run ReviewedCompile::*side);

} // namespace mirscope
