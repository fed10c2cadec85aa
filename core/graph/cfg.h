/// The control-flow graph after a pass, with what marks each block.
///
///   bb.0 -> bb.1, bb.2
///   bb.1 -> bb.1 (back), bb.2     loop header, depth 1     if: entry & %3     changed: +2
///   bb.2
#pragma once

#include "analysis/pass_view.h"
#include "graph/layout.h"

namespace mirscope::graph {

struct CfgBlock {
  /// The EXEC region that most of its instructions run in.
  RegionIndex region{};
  /// `12 instructions`
  std::string size;
  /// Each of these is empty where there is nothing to say: `loop header, depth 1`, `if: entry & %3`
  /// and `changed: +2 -1`.
  std::string loop;
  std::string exec;
  std::string change;
};

struct Cfg {
  /// Indexed by `BlockIndex` of the view's `after`.
  std::vector<CfgBlock> blocks;
  std::vector<Arrow> edges;
};

Cfg findCfg(const PassView &view);

} // namespace mirscope::graph
