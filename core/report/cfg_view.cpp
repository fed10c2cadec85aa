#include "graph/cfg.h"
#include "report/view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {

std::string cfgText(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const graph::Cfg cfg = graph::findCfg(subject.view);
  std::vector<std::vector<std::string>> targets(cfg.blocks.size());
  for (const graph::Arrow &edge : cfg.edges)
    targets[edge.from].push_back(listing.blocks()[edge.to].name() + (edge.back ? " (back)" : ""));
  std::string text = fmt::format("{}: {} blocks, {} edges\n\n", subject.heading(),
                                 cfg.blocks.size(), cfg.edges.size());
  for (std::size_t i = 0; i < cfg.blocks.size(); ++i) {
    const ListedBlock &block = listing.blocks()[i];
    const std::string edges =
        block.name() +
        (targets[i].empty() ? "" : fmt::format(" -> {}", fmt::join(targets[i], ", ")));
    const graph::CfgBlock &marks = cfg.blocks[i];
    std::vector<std::string> notes{marks.size, marks.loop, marks.exec, marks.change};
    std::erase(notes, "");
    text += fmt::format("{:<32} {}\n", edges, fmt::join(notes, "; "));
  }
  return text;
}

Json cfgJson(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const graph::Cfg cfg = graph::findCfg(subject.view);
  Json blocks = Json::array();
  for (const ListedBlock &block : listing.blocks()) {
    const graph::CfgBlock &marks = cfg.blocks[blocks.size()];
    const ExecRegion &region = subject.view.exec().region(marks.region);
    blocks.push_back(
        {{"name", block.name()},
         {"label", block.block->header.label},
         {"instructions", block.block->instrs.size()},
         {"reachable", block.reachable},
         {"loop_depth", block.loopDepth},
         {"loop_header", block.loopHeader ? Json(listing.block(*block.loopHeader).name()) : Json()},
         {"exec_kind", regionKindName(region.kind)},
         {"exec_mask", region.mask},
         {"changed", !marks.change.empty()}});
  }
  Json edges = Json::array();
  for (const graph::Arrow &edge : cfg.edges)
    edges.push_back({{"from", listing.blocks()[edge.from].name()},
                     {"to", listing.blocks()[edge.to].name()},
                     {"back", edge.back}});
  const PassName &name = subject.view.pass().name;
  return {{"function", subject.function().info.name},
          {"pass", name.argument},
          {"instance", name.instance},
          {"blocks", std::move(blocks)},
          {"edges", std::move(edges)}};
}

} // namespace mirscope::report
