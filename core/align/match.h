/// The matching behind `align.h`: which block and instruction of one version each of the next
/// stands for. Strict tests go first, and each looser one sees only what is left.
#pragma once

#include "align/align.h"
#include "align/sequence.h"

namespace mirscope {

/// A position on the other side.
using Partner = std::optional<std::uint32_t>;

/// For each block and instruction of the second version, its partner in the first. Instructions are
/// counted through the whole function.
struct Matching {
  std::vector<Partner> blocks;
  std::vector<Partner> instrs;
};

Matching matchFunctions(const std::vector<DraftBlock> &first, const std::vector<DraftBlock> &second,
                        Numbering numbering);

/// `shared` has, for each instruction already known to be on both sides, its block on each.
std::vector<Partner> matchBlocks(const std::vector<DraftBlock> &first,
                                 const std::vector<DraftBlock> &second,
                                 const std::vector<IndexPair> &shared);

} // namespace mirscope
