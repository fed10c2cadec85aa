/// Which instruction a new one came from, inside one pass.
///
///   before                    after
///   a[0:1] = COPY v[0:1]      a0 = V_ACCVGPR_WRITE v0      replaces the COPY      inferred
///                             a1 = V_ACCVGPR_WRITE v1      replaces the COPY      inferred
///   %3 = S_MOV_B32 7          %9 = S_MOV_B32 7             a clone of %3's        captured
///
/// Only a clone is LLVM's own word. The rest is inferred: from a PHI's registers, from a virtual
/// register that changed its definition, or from an erased neighbour that shares a register. A
/// spill, a reload or a split copy stands for no earlier instruction and has no parent.
#pragma once

#include "analysis/compare/diff.h"
#include "trace/pass.h"

namespace mirscope {

enum class Descent : std::uint8_t { Clone, Replacement, PhiCopy };

struct Parent {
  /// Of the function that the pass was given.
  InstrId instr{};
  Descent descent = Descent::Replacement;
  Provenance provenance = Provenance::Inferred;
};

class Lineage {
public:
  Lineage(const PassRun &pass, const Listing &before, const Listing &after, const Diff &diff);

  /// Empty for an instruction that the pass did not add, or made from nothing.
  std::optional<Parent> parentOf(InstrId id) const;
  /// The new instructions that outlive the pass and have `id` as their parent, in row order.
  std::vector<InstrId> childrenOf(InstrId id) const;

private:
  std::unordered_map<InstrId, Parent> parents_;
  std::unordered_map<InstrId, std::vector<InstrId>> children_;
};

} // namespace mirscope
