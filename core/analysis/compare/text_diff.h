/// Two texts of IR, MIR or assembly on shared lines, in spite of renumbering.
///
///   %4 = load ptr %0         %5 = load ptr %0          Same
///                            %6 = fneg %5              Inserted
///   store %4, ptr %1         store %6, ptr %1          Changed: %4 is now %5, not %6
///
/// Numbered values, virtual registers, blocks and stack slots may be renamed, one for one. Numbers
/// of metadata and attribute groups are ignored, as what they stand for is not in the text.
/// Physical registers are never renamed.
#pragma once

#include "align/sequence.h"
#include "analysis/compare/diff.h"

namespace mirscope {

using Lines = std::vector<std::string>;
/// Positions of lines that correspond, rising on both sides.
using LinePairs = std::vector<IndexPair>;

struct TextPair {
  std::optional<std::size_t> before;
  std::optional<std::size_t> after;
  Change change = Change::Same;
};

struct TextDiff {
  Lines before;
  Lines after;
  std::vector<TextPair> lines;
  DiffCounts counts;

  /// As `diff -u` would, with `context` unchanged lines around each change.
  std::string print(std::size_t context = 3) const;
  /// The start of that, and a line that says how much is left out.
  std::string printAtMost(std::size_t count) const;
};

/// Pairs the lines that differ only in numbering, then between those the ones that do the same
/// operation.
LinePairs pairLines(const Lines &before, const Lines &after);

TextDiff findTextDiff(Lines before, Lines after, const LinePairs &pairs);

bool sameButForNumbering(const Lines &a, const Lines &b);

} // namespace mirscope
