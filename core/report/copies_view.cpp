#include "report/rows.h"
#include "report/table.h"
#include "support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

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

Json copiesJson(const Subject &subject) {
  const auto orNull = [](std::optional<std::uint32_t> node) { return node ? Json(*node) : Json(); };
  Json out = placeJson(subject);
  Json &chains = out["chains"] = Json::array();
  for (const CopyChain &chain : subject.view.copies().chains) {
    Json nodes = Json::array();
    for (const ChainNode &node : chain.nodes) {
      Json &entry = nodes.emplace_back(rowJson(subject.view.after(), node.row));
      entry["role"] = roleName(node.role);
      entry["register"] = mirName(node.place.reg);
      entry["dwords"] = node.dwords;
      entry["lane"] = orNull(node.place.lane);
      entry["bank"] = bankName(node.bank);
      entry["sources"] = node.sources;
      entry["crosses_banks"] = node.crossesBanks;
      entry["round_trip"] = node.roundTrip;
    }
    chains.push_back({{"cost", chain.cost},
                      {"dwords", chain.dwords},
                      {"moves", chain.moves},
                      {"crossings", chain.crossings},
                      {"round_trips", chain.roundTrips},
                      {"loop_depth", chain.loopDepth},
                      {"forcing_def", orNull(chain.forcingDef)},
                      {"forcing_use", orNull(chain.forcingUse)},
                      {"nodes", std::move(nodes)}});
  }
  return out;
}

} // namespace mirscope::report
