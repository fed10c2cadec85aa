/// The table of the historical LLVM fixes that can be run off and on, and what to say about each.
/// Their algorithms are in core/fixes, which needs LLVM; this does not.
#pragma once

#include "trace/trace.h"

#include <filesystem>
#include <span>

namespace mirscope {

struct FixModeInfo {
  FixMode mode = FixMode::On;
  /// Where LLVM behaved so: `LLVM 16`, `LLVM 17 and later`, `as first mailed`.
  std::string_view release;
  /// A sentence or two on the rule that this mode follows.
  std::string_view rule;
};

struct FixInfo {
  /// `agpr-copy`. Also the name of the fix's first pass in a trace.
  std::string_view name;
  /// `D140708`
  std::string_view change;
  /// One line, with no full stop.
  std::string_view title;
  /// A clause to follow "Off:", such as `a neighbour's value is forwarded`.
  std::string_view offShows;
  /// Sentences on what the algorithm is for.
  std::string_view background;
  /// Sentences on what goes wrong with the fix off, and who would notice.
  std::string_view symptom;
  /// One sentence each: what goes wrong with the fix off, for a newcomer, and why on is right.
  std::string_view bug;
  std::string_view cure;
  /// Off, on, and then review where the mailed patch differed from the released one.
  std::vector<FixModeInfo> modes;
  /// The pass of LLVM 22 that holds the algorithm.
  std::string_view stockPass;
  /// Taken where neither the flags nor the input name a CPU.
  std::string_view defaultCpu;
  /// Under `samples`. Its RUN line has its flags.
  std::string_view sample;

  /// Null where the fix has no such mode.
  const FixModeInfo *find(FixMode mode) const;
  std::filesystem::path samplePath() const;
  /// Of the upstream review.
  std::string reviewAddress() const;
};

/// The first is the program's default sample.
std::span<const FixInfo> fixCatalog();

/// Of a run; null for a plain one, and for a fix that this release does not have.
const FixInfo *fixOf(const RunHeader &header);

/// Throws a `UserError` that lists the names there are.
const FixInfo &findFix(std::string_view name);

/// Also throws a `UserError` where the fix has no such mode.
const FixInfo &findFix(const FixChoice &choice);

/// The inverse of `fixModeName`.
std::optional<FixMode> parseFixMode(std::string_view name);

} // namespace mirscope
