#include "export/json_text.h"

#include "export/base64.h"

#include <fmt/format.h>

#include <array>

namespace mirscope::exports {
namespace {

/// In hexadecimal, as many readers of JSON keep only 53 bits of a number.
std::string laneMaskText(LaneMask lanes) { return fmt::format("0x{:x}", lanes); }

Json siteJson(const std::optional<Site> &site) {
  return site ? Json{{"id", site->id}, {"text", site->text}, {"removed", site->removed}} : Json();
}

Json witnessJson(const Witness &witness) {
  Json masks = Json::array();
  for (const WitnessMask &mask : witness.masks)
    masks.push_back({{"label", mask.label},
                     {"mask", laneMaskText(mask.lanes)},
                     {"lanes", laneRanges(mask.lanes)},
                     {"faulty", mask.faulty}});
  return {{"seed", witness.seed},
          {"wave_size", witness.waveSize},
          {"path", witness.path},
          {"lanes", laneRanges(witness.lanes)},
          {"value_before", witness.valueBefore},
          {"value_after", witness.valueAfter},
          {"register", witness.reg ? Json(mirName(*witness.reg)) : Json()},
          {"write", siteJson(witness.write)},
          {"read", siteJson(witness.read)},
          {"effect", siteJson(witness.effect)},
          {"masks", std::move(masks)},
          {"example", witness.example ? Json(witness.example->sentence) : Json()}};
}

Json brokenRuleJson(const BrokenRule &broken) {
  return {{"rule", broken.rule},
          {"source", broken.source},
          {"producer", siteJson(broken.producer)},
          {"register", broken.reg ? Json(mirName(*broken.reg)) : Json()},
          {"path", broken.path},
          {"cure", broken.cure}};
}

} // namespace

Json positionJson(const Position &position) {
  return {{"run", position.run},
          {"function", position.function},
          {"pass", position.pass},
          {"step", orNull(position.step)}};
}

Json inputJson(const Input &input) {
  constexpr std::array<std::string_view, 4> kinds{"mir", "ir", "bitcode", "log"};
  Json out{{"name", input.name}, {"kind", kinds.at(indexOf(input.kind))}};
  if (input.kind == InputKind::Bitcode)
    out["base64"] = base64(input.content);
  else
    out["text"] = input.content;
  return out;
}

Json findingJson(const Finding &finding) {
  return {{"severity", severityName(finding.severity)},
          {"position", positionJson(finding.position)},
          {"instruction", siteJson(finding.instr)},
          {"message", finding.message},
          {"note", finding.note},
          {"witness", finding.witness ? witnessJson(*finding.witness) : Json()},
          {"broken_rule", finding.broken ? brokenRuleJson(*finding.broken) : Json()}};
}

} // namespace mirscope::exports
