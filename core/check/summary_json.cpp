#include "check/summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope {
namespace {

using Json = nlohmann::ordered_json;

/// As text, since a JSON number holds only 53 bits.
std::string maskJson(LaneMask lanes) { return fmt::format("{:#x}", lanes); }

Json siteJson(const std::optional<Site> &site) { return site ? Json(site->text) : Json(); }

Json exampleJson(const Example &example) {
  Json inputs = Json::object();
  for (const auto &[name, bits] : example.inputs)
    inputs[name] = fmt::format("{:#x}", bits);
  return {{"text", example.sentence},
          {"seed", example.wave.seed},
          {"lane", example.lane},
          {"inputs", inputs}};
}

Json witnessJson(const Witness &witness) {
  Json masks = Json::array();
  for (const WitnessMask &mask : witness.masks)
    masks.push_back({{"label", mask.label}, {"lanes", maskJson(mask.lanes)}});
  return {{"seed", witness.seed},
          {"wave_size", witness.waveSize},
          {"path", witness.path},
          {"lanes", maskJson(witness.lanes)},
          {"value_before", witness.valueBefore},
          {"value_after", witness.valueAfter},
          {"register", witness.reg ? Json(mirName(*witness.reg)) : Json()},
          {"read", siteJson(witness.read)},
          {"write", siteJson(witness.write)},
          {"effect", siteJson(witness.effect)},
          {"masks", masks},
          {"example", witness.example ? exampleJson(*witness.example) : Json()}};
}

Json brokenRuleJson(const BrokenRule &broken) {
  return {{"rule", broken.rule},
          {"source", broken.source},
          {"producer", siteJson(broken.producer)},
          {"register", broken.reg ? Json(mirName(*broken.reg)) : Json()},
          {"path", broken.path},
          {"cure", broken.cure}};
}

Json withOrigin(Json entry, const CheckedInput::Origin &origin) {
  entry["input"] = origin.name;
  entry["run_line"] = origin.runLine ? Json(*origin.runLine) : Json();
  entry["run"] = indexOf(origin.run);
  return entry;
}

} // namespace

Json findingJson(const Finding &finding, const CheckedInput::Origin &origin,
                 const std::string &compiler, const std::vector<std::string> &flags) {
  Json entry{{"severity", severityName(finding.severity)},
             {"compiler", compiler},
             {"flags", flags},
             {"function", finding.function},
             {"pass", finding.pass.argument},
             {"instance", finding.pass.instance},
             {"instruction", finding.instr ? finding.instr->text : ""},
             {"removed", finding.instr && finding.instr->removed},
             {"message", finding.message},
             {"note", finding.note},
             {"witness", finding.witness ? witnessJson(*finding.witness) : Json()},
             {"broken_rule", finding.broken ? brokenRuleJson(*finding.broken) : Json()}};
  return withOrigin(std::move(entry), origin);
}

std::string summaryJson(const std::vector<CheckedInput> &inputs) {
  Json findings = Json::array();
  Json doubts = Json::array();
  Json irDoubts = Json::array();
  Json errors = Json::array();
  for (const CheckedInput &input : inputs) {
    for (const Finding *finding : input.report.findings())
      findings.push_back(findingJson(*finding, input.origin, input.compiler, input.flags));
    for (std::size_t i = 0; i < input.passes.size(); ++i)
      if (const PassCheck &pass = input.report.passes[i]; !pass.reason.empty())
        (pass.isIr ? irDoubts : doubts)
            .push_back(withOrigin({{"function", input.passes[i].function},
                                   {"pass", input.passes[i].name.argument},
                                   {"instance", input.passes[i].name.instance},
                                   {"verdict", verdictName(pass.verdict)},
                                   {"reason", pass.reason}},
                                  input.origin));
    if (!input.error.empty())
      errors.push_back(withOrigin({{"message", input.error}}, input.origin));
  }
  const CheckCounts counts = totalCounts(inputs);
  const CheckCounts ir = totalCounts(inputs, true);
  const Json all{{"findings", findings},
                 {"checked", counts.checked},
                 {"partly_checked", counts.partlyChecked},
                 {"not_checked", counts.notChecked},
                 {"not_fully_checked", doubts},
                 {"ir_passes",
                  {{"checked", ir.checked},
                   {"partly_checked", ir.partlyChecked},
                   {"not_checked", ir.notChecked},
                   {"not_fully_checked", irDoubts}}},
                 {"errors", errors}};
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace mirscope
