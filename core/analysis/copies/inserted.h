/// The copies that a pass added, and why.
///
///   greedy,2    SI_SPILL_AV32_SAVE %4, %stack.0     spill   1 dword   depth 0 InlineSpiller::spill
///
/// The kind follows from the instruction, the pass and what the pass removed. It never rests on the
/// names in the call stack, which vary with inlining.
#pragma once

#include "analysis/compare/diff.h"
#include "trace/pass.h"

namespace mirscope {

enum class CopyKind : std::uint8_t {
  Phi,
  TwoAddress,
  Split,
  Spill,
  Reload,
  Remat,
  BankCrossing,
  /// A piece of a wider copy or a pseudo that the pass lowered.
  Expansion,
  /// None of the above.
  Copy
};

/// "phi", "two-address", "split", "spill", "reload", "remat", "bank-crossing", "expansion", "copy".
std::string_view copyKindName(CopyKind kind);

struct InsertedCopy {
  /// In the later listing.
  Row row{};
  CopyKind kind = CopyKind::Copy;
  unsigned dwords = 0;
  unsigned loopDepth = 0;
  /// `Unknown` where it reads no register.
  Bank from = Bank::Unknown;
  Bank to = Bank::Unknown;
  /// Null where the trace does not say.
  CallStackRef insertedBy;
};

/// In row order. An instruction that the pass turned into a copy in place counts too.
std::vector<InsertedCopy> findInsertedCopies(const PassRun &pass, const Listing &before,
                                             const Listing &after, const Diff &diff);

} // namespace mirscope
