#include "report/rows.h"
#include "report/table.h"
#include "report/written_views.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope::report {
namespace {

std::string roleName(ChainNode::Role role) {
  if (role == ChainNode::Role::Move)
    return "move";
  return role == ChainNode::Role::Def ? "def" : "use";
}

std::string remarkOn(const CopyChain &chain, std::uint32_t index) {
  const ChainNode &node = chain.nodes[index];
  if (chain.forcingDef == index || chain.forcingUse == index)
    return "forces the bank";
  if (node.roundTrip)
    return "round trip";
  return node.crossesBanks ? "crosses banks" : "";
}

} // namespace

std::string copiesText(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const std::vector<CopyChain> &chains = subject.view.copies().chains;
  std::string out =
      fmt::format("{}: {}\n", subject.heading(), counted(chains.size(), "copy chain"));
  for (const CopyChain &chain : chains) {
    out += fmt::format("\ncost {}: {}\n", chain.cost, chain.describe());
    Table table({"block", "role", "place", "bank", "", "instruction"});
    for (std::uint32_t i = 0; i < chain.nodes.size(); ++i) {
      const ChainNode &node = chain.nodes[i];
      table.add({listing.block(listing.blockOf(node.row)).name(), roleName(node.role),
                 placeName(node.place), std::string(bankName(node.bank)), remarkOn(chain, i),
                 listing.instr(node.row) != nullptr ? rowText(listing, node.row, TextStyle::Compact)
                                                    : "live on entry"});
    }
    out += table.text();
  }
  return out;
}

void writeCopies(const Subject &subject, JsonWriter &out) {
  const auto writeNode = [&](const ChainNode &node) {
    writeRow(out, subject.view.after(), node.row)
        .field("role", roleName(node.role))
        .field("register", mirName(node.place.reg))
        .field("dwords", node.dwords)
        .field("lane", node.place.lane)
        .field("bank", bankName(node.bank))
        .field("sources", node.sources)
        .field("crosses_banks", node.crossesBanks)
        .field("round_trip", node.roundTrip);
  };
  const auto writeChain = [&](const CopyChain &chain) {
    out.field("cost", chain.cost)
        .field("dwords", chain.dwords)
        .field("moves", chain.moves)
        .field("crossings", chain.crossings)
        .field("round_trips", chain.roundTrips)
        .field("loop_depth", chain.loopDepth)
        .field("forcing_def", chain.forcingDef)
        .field("forcing_use", chain.forcingUse)
        .key("nodes")
        .objectsOf(chain.nodes, writeNode);
  };
  out.object([&] {
    writePlace(out, subject).key("chains").objectsOf(subject.view.copies().chains, writeChain);
  });
}

} // namespace mirscope::report
