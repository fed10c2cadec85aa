/// Which lanes are on at each instruction, as a formula over the entry mask.
///
///   %1 = SI_IF %0, %bb.2      entry           opens a region, saved in %1
///   V_ADD_U32 ...             entry & %0
///   SI_END_CF %1              entry & %0      restores
///   S_ENDPGM                  entry
///
/// Masks are followed as Boolean functions through mask logic, copies, PHIs and spills, so the
/// pseudos and their lowered forms give the same regions, and a restore is paired with its save
/// only where it provably brings that mask back. Any other write gives an `Unknown` region, never a
/// guess. In a block that a branch on EXEC may skip, the formula still holds: it may be empty.
#pragma once

#include "mir/listing.h"

namespace mirscope {

enum class RegionIndex : std::uint32_t {};

enum class RegionKind : std::uint8_t {
  /// The whole function; always region 0.
  Entry,
  If,
  Else,
  /// A loop that lanes leave one by one.
  Loop,
  /// A loop over the distinct values of a vector register.
  Waterfall,
  WholeWave,
  WholeQuad,
  /// Back to the lanes that are really live, inside whole-quad code.
  Exact,
  /// After a kill or a demote.
  Kill,
  /// Narrowed, with no branch and no restore.
  Masked,
  /// EXEC was given a constant, or initialised.
  Set,
  /// Paths with different known masks meet, and the mask is that of the path taken.
  Join,
  /// Lanes were turned on from a mask that is no saved one.
  Widened,
  Unknown
};

/// "entry", "if", "else", "loop", "waterfall", "wwm", "wqm", "exact", "kill", "masked", "set",
/// "join", "widened" or "unknown".
std::string_view regionKindName(RegionKind kind);

struct ExecRegion {
  RegionKind kind = RegionKind::Entry;
  std::optional<RegionIndex> parent;
  /// 0 for the entry.
  unsigned depth = 0;
  /// `entry & %0 & ~%7`. A name is the value that the register had when it was used; where it
  /// comes twice, the second has its block: `$vcc@bb.4`.
  std::string mask;
  /// The write to EXEC that begins it, or the label of a loop or a join.
  std::optional<Row> opened;
  /// The instruction that saved the mask which the restore reads, and where it put it.
  std::optional<Row> save;
  std::optional<Reg> savedIn;
  /// The writes to EXEC that end it.
  std::vector<Row> restores;
};

struct ExecRegions {
  std::vector<ExecRegion> regions;
  /// Indexed by row: the innermost region in force as that row starts to execute.
  std::vector<RegionIndex> rows;
  /// A few words for the rows that matter: `save s[6:7]`, `restore from s[6:7]`.
  std::map<Row, std::string> remarks;

  const ExecRegion &region(RegionIndex index) const { return regions[indexOf(index)]; }
  const ExecRegion &regionAt(Row row) const { return region(rows[indexOf(row)]); }
  /// The regions that hold `row`, outermost first: one band each.
  std::vector<RegionIndex> bandsAt(Row row) const;
};

ExecRegions findExecRegions(const Listing &listing);

} // namespace mirscope
