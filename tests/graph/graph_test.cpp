#include "analysis/recordings.h"
#include "graph/cfg.h"

#include <gmock/gmock.h>

#include <cmath>

namespace mirscope::test {
namespace {

constexpr graph::Coordinate boxSize{200, 50};

void expectSound(const graph::Layout &layout, const std::vector<graph::Arrow> &arrows) {
  const auto touches = [&](graph::Coordinate point, std::size_t node) {
    constexpr float slack = 3;
    return std::abs(point.x - layout.nodes[node].x) <= (boxSize.x / 2) + slack &&
           std::abs(point.y - layout.nodes[node].y) <= (boxSize.y / 2) + slack;
  };
  for (std::size_t i = 0; i < arrows.size(); ++i) {
    EXPECT_TRUE(touches(layout.arrows[i].front(), arrows[i].from)) << i;
    EXPECT_TRUE(touches(layout.arrows[i].back(), arrows[i].to)) << i;
    EXPECT_EQ(layout.nodes[arrows[i].to].y <= layout.nodes[arrows[i].from].y, arrows[i].back) << i;
  }
}

TEST(GraphLayout, PutsTheArmsOfADiamondSideBySideAndLoopsUpwards) {
  const std::vector<graph::Arrow> arrows{{0, 1}, {0, 2},       {1, 3},
                                         {2, 3}, {3, 0, true}, {2, 2, true}};
  const graph::Layout layout = graph::layOut(std::vector(4, boxSize), arrows);
  EXPECT_TRUE(layout.byGraphviz);
  expectSound(layout, arrows);
  EXPECT_EQ(layout.nodes[1].y, layout.nodes[2].y);
  EXPECT_GT(std::abs(layout.nodes[1].x - layout.nodes[2].x), boxSize.x);
}

TEST(GraphLayout, StacksAGraphThatWouldKeepGraphvizLong) {
  constexpr std::size_t blocks = 1000;
  std::vector<graph::Arrow> arrows;
  for (std::size_t i = 0; i + 1 < blocks; ++i)
    arrows.insert(arrows.end(), {{i, i + 1}, {i, blocks - 1}});
  const graph::Layout layout = graph::layOut(std::vector(blocks, boxSize), arrows);
  EXPECT_FALSE(layout.byGraphviz);
  expectSound(layout, arrows);
}

TEST(Cfg, MarksTheRegionAndTheBlocksThatAPassChanged) {
  const graph::Cfg cfg =
      graph::findCfg(PassView(sinkPressure(), {}, passNamed(sinkPressure(), "machine-sink")));
  ASSERT_EQ(cfg.blocks.size(), 3U);
  EXPECT_EQ(cfg.blocks[0].exec, "");
  EXPECT_THAT(cfg.blocks[1].exec, testing::StartsWith("if: entry & "));
  EXPECT_THAT(cfg.blocks[0].change, testing::HasSubstr("moved"));
  EXPECT_THAT(cfg.blocks[1].change, testing::HasSubstr("moved"));
  EXPECT_EQ(cfg.blocks[2].change, "");
}

TEST(Cfg, MarksTheLoopAndItsBackEdge) {
  const graph::Cfg cfg = graph::findCfg(PassView(mfmaSplit(), {}, lastPass(mfmaSplit())));
  ASSERT_EQ(std::ranges::count_if(cfg.edges, &graph::Arrow::back), 1);
  const graph::Arrow &back = *std::ranges::find_if(cfg.edges, &graph::Arrow::back);
  EXPECT_EQ(cfg.blocks[back.to].loop, "loop header, depth 1");
}

} // namespace
} // namespace mirscope::test
