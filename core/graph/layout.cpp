#include "graph/layout.h"

#include <gvc.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>

namespace mirscope::graph {
namespace {

constexpr float pointsPerInch = 72;
constexpr float gap = 26;
/// `dot` recurses once for each rank.
constexpr std::size_t mostNodes = 2000;
/// `dot` makes a node of its own for each rank that an edge crosses.
constexpr std::size_t mostCrossedRanks = 6000;

std::size_t crossedRanks(std::size_t nodes, const std::vector<Arrow> &arrows) {
  std::vector<std::size_t> waiting(nodes);
  std::vector<std::vector<std::size_t>> targets(nodes);
  for (const Arrow &arrow : arrows)
    if (!arrow.back) {
      ++waiting[arrow.to];
      targets[arrow.from].push_back(arrow.to);
    }
  std::vector<std::size_t> ready;
  for (std::size_t node = 0; node < nodes; ++node)
    if (waiting[node] == 0)
      ready.push_back(node);
  std::vector<std::size_t> rank(nodes);
  for (std::size_t i = 0; i < ready.size(); ++i)
    for (const std::size_t target : targets[ready[i]]) {
      rank[target] = std::max(rank[target], rank[ready[i]] + 1);
      if (--waiting[target] == 0)
        ready.push_back(target);
    }
  std::size_t total = 0;
  for (const Arrow &arrow : arrows)
    total +=
        std::max(rank[arrow.from], rank[arrow.to]) - std::min(rank[arrow.from], rank[arrow.to]);
  return total;
}

/// One column, with forward jumps bowed to the right and backward ones to the left.
Layout stack(const std::vector<Coordinate> &sizes, const std::vector<Arrow> &arrows) {
  constexpr float widestBow = 10 * gap;
  Layout layout{.byGraphviz = false};
  for (const Coordinate &size : sizes)
    layout.size.x = std::max(layout.size.x, size.x + (2 * widestBow));
  for (const Coordinate &size : sizes) {
    layout.nodes.push_back({layout.size.x / 2, layout.size.y + (size.y / 2)});
    layout.size.y += size.y + gap;
  }
  for (const Arrow &arrow : arrows) {
    Coordinate from = layout.nodes[arrow.from];
    Coordinate to = layout.nodes[arrow.to];
    if (arrow.to == arrow.from + 1) {
      from.y += sizes[arrow.from].y / 2;
      to.y -= sizes[arrow.to].y / 2;
      layout.arrows.push_back({from, from, from, to});
      continue;
    }
    const float side = arrow.to > arrow.from ? 1 : -1;
    const float bow = side * std::min(widestBow, gap + (3 * std::sqrt(std::abs(to.y - from.y))));
    from = {from.x + (side * sizes[arrow.from].x / 2), from.y + (sizes[arrow.from].y / 4)};
    to = {to.x + (side * sizes[arrow.to].x / 2), to.y - (sizes[arrow.to].y / 4)};
    layout.arrows.push_back({from, {from.x + bow, from.y}, {to.x + bow, to.y}, to});
  }
  return layout;
}

/// Graphviz's older releases take every string as `char *`.
void declare(Agraph_t *graph, int kind, std::string name, std::string value) {
  agattr(graph, kind, name.data(), value.data());
}

void set(void *object, std::string name, std::string value) {
  agset(object, name.data(), value.data());
}

/// In thousandths, since a decimal point would depend on the locale.
std::string inches(float points) {
  return std::to_string(std::lround(1000 * points / pointsPerInch)) + "e-3";
}

void declareAttributes(Agraph_t *graph) {
  declare(graph, AGRAPH, "ranksep", inches(gap));
  declare(graph, AGRAPH, "nodesep", inches(gap));
  // Bounds on the two searches that would otherwise take most of the time on a large graph.
  declare(graph, AGRAPH, "nslimit", "4");
  declare(graph, AGRAPH, "mclimit", "5e-1");
  declare(graph, AGNODE, "shape", "box");
  declare(graph, AGNODE, "label", "");
  declare(graph, AGNODE, "fixedsize", "true");
  declare(graph, AGNODE, "width", "1");
  declare(graph, AGNODE, "height", "1");
  declare(graph, AGEDGE, "dir", "none");
}

Layout runDot(GVC_t *context, const std::vector<Coordinate> &sizes,
              const std::vector<Arrow> &arrows) {
  std::string name = "cfg";
  const std::unique_ptr<Agraph_t, int (*)(Agraph_t *)> graph(
      agopen(name.data(), Agdirected, nullptr), agclose);
  declareAttributes(graph.get());
  std::vector<Agnode_t *> nodes;
  for (const Coordinate &size : sizes) {
    nodes.push_back(agnode(graph.get(), std::to_string(nodes.size()).data(), 1));
    set(nodes.back(), "width", inches(size.x));
    set(nodes.back(), "height", inches(size.y));
  }
  std::vector<Agedge_t *> edges;
  edges.reserve(arrows.size());
  for (const Arrow &arrow : arrows)
    edges.push_back(agedge(graph.get(), nodes[arrow.back ? arrow.to : arrow.from],
                           nodes[arrow.back ? arrow.from : arrow.to], nullptr, 1));
  if (gvLayout(context, graph.get(), "dot") != 0)
    throw std::runtime_error("Graphviz has no dot layout; install its plugins, or run dot -c");

  const boxf bounds = GD_bb(graph.get());
  const auto place = [&bounds](pointf point) {
    return Coordinate{static_cast<float>(point.x - bounds.LL.x),
                      static_cast<float>(bounds.UR.y - point.y)};
  };
  Layout layout{.size = place({bounds.UR.x, bounds.LL.y})};
  for (Agnode_t *node : nodes)
    layout.nodes.push_back(place(ND_coord(node)));
  for (std::size_t i = 0; i < edges.size(); ++i) {
    std::vector<Coordinate> &points = layout.arrows.emplace_back();
    const splines *curve = ED_spl(edges[i]);
    if (curve == nullptr || curve->size == 0) {
      const Coordinate from = layout.nodes[arrows[i].from];
      points = {from, from, from, layout.nodes[arrows[i].to]};
      continue;
    }
    for (const pointf point : std::span(curve->list->list, curve->list->size))
      points.push_back(place(point));
    if (arrows[i].back)
      std::ranges::reverse(points);
  }
  gvFreeLayout(context, graph.get());
  return layout;
}

} // namespace

Layout layOut(const std::vector<Coordinate> &nodeSizes, const std::vector<Arrow> &arrows) {
  if (nodeSizes.empty())
    return {};
  if (nodeSizes.size() > mostNodes || crossedRanks(nodeSizes.size(), arrows) > mostCrossedRanks)
    return stack(nodeSizes, arrows);
  // Graphviz keeps its state in globals.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static GVC_t *const context = gvContext();
  return runDot(context, nodeSizes, arrows);
}

} // namespace mirscope::graph
