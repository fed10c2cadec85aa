#include "report/table.h"
#include "report/view.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::report {
namespace {

template <class Visit> void forEachFunction(const Subject &subject, Visit visit) {
  for (const FunctionTrace &function : subject.run.functions)
    if (!subject.functionNamed || &function == &subject.function())
      visit(function);
}

std::string changeSummary(const FunctionTrace &function, PassIndex index) {
  const PassRun &pass = function.pass(index);
  if (pass.kind == PassKind::Input || !pass.changed)
    return "";
  const std::string counts = countChanges(function.mirBefore(index), pass.mir).summary();
  return counts.empty() ? "changed" : counts;
}

} // namespace

std::string passesText(const Subject &subject) {
  std::string out;
  forEachFunction(subject, [&](const FunctionTrace &function) {
    const Subtarget &target = function.info.subtarget;
    out +=
        fmt::format("{}{} ({}, {}, {})\n", out.empty() ? "" : "\n", function.info.name,
                    target.cpu.empty() ? "CPU unknown" : target.cpu,
                    target.waveSize ? fmt::format("wave{}", *target.waveSize) : "wave size unknown",
                    subject.run.header.compiler.describe());
    Table table({"pass", "kind", "change", ""});
    for (std::size_t i = 0; i < function.passes.size(); ++i) {
      const PassRun &pass = *function.passes[i];
      const bool complained = pass.details->complaints && !pass.details->complaints->empty();
      table.add({function.label(idAt<PassIndex>(i)), std::string(passKindName(pass.kind)),
                 changeSummary(function, idAt<PassIndex>(i)),
                 complained ? "verifier: " + pass.details->complaints->front().message : ""});
    }
    out += table.text();
  });
  return out;
}

Json passesJson(const Subject &subject) {
  Json out = Json::array();
  forEachFunction(subject, [&](const FunctionTrace &function) {
    for (const PassRef &pass : function.passes) {
      if (pass->kind == PassKind::Input)
        continue;
      Json complaints = pass->details->complaints ? Json::array() : Json();
      for (const Complaint &complaint :
           pass->details->complaints.value_or(std::vector<Complaint>()))
        complaints.push_back(complaint.message);
      out.push_back({{"function", function.info.name},
                     {"pass", pass->name.argument},
                     {"instance", pass->name.instance},
                     {"changed", pass->changed},
                     {"kind", passKindName(pass->kind)},
                     {"title", *pass->title},
                     {"complaints", std::move(complaints)}});
    }
  });
  return out;
}

} // namespace mirscope::report
