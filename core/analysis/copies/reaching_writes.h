/// The edges of a value flow that go from one block to another.
#pragma once

#include "analysis/copies/value_flow.h"

namespace mirscope {

/// The last write to a place in a block.
struct BlockWrite {
  PlaceIndex place;
  BlockIndex block;
  NodeIndex node;
  /// In its block.
  bool isOnlyWrite;
};

/// A read of a value from another block, or from the end of `block` for a PHI.
struct OpenRead {
  PlaceIndex place;
  BlockIndex block;
  NodeIndex reader;
  bool atBlockEnd;
};

/// Joins each read to the writes that reach it, and adds a node for a value that is live on entry.
void joinAcrossBlocks(const Listing &listing, const std::vector<BlockWrite> &writes,
                      const std::vector<OpenRead> &reads, ValueFlow &flow);

} // namespace mirscope
