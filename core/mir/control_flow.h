/// Order, dominators and natural loops of a listing's blocks.
#pragma once

#include "mir/listing.h"

namespace mirscope {

/// Given the edges, fills in the rest of each block, and returns the reverse post-order.
std::vector<BlockIndex> analyseControlFlow(std::vector<ListedBlock> &blocks);

} // namespace mirscope
