/// The whole trace with the results of its analyses. `assets/export.schema.json` describes it.
#include "analysis/figures/metrics.h"
#include "export/command.h"
#include "export/formats.h"
#include "export/json_text.h"
#include "report/view.h"

#include <algorithm>
#include <array>

namespace mirscope::exports {
namespace {

constexpr unsigned jsonVersion = 1;

/// Appends `object` but for its closing brace, and opens the array `key` in it. A big trace is thus
/// never in memory as a tree, which takes many times the room of its text.
void openList(std::string &out, const Json &object, std::string_view key) {
  out += out.empty() || out.back() == '[' ? "\n" : ",\n";
  out += jsonText(object);
  out.back() = ',';
  out.append("\"").append(key).append("\":[");
}

Json viewsJson(const Run &run, const Position &at, const PassView &view) {
  const report::Subject subject{run, true, at.function, at.pass, view, {}};
  Json out = Json::object();
  for (const std::string_view name :
       {"mir", "steps", "intervals", "pressure", "exec", "copies", "inserted"})
    out[std::string(name)] =
        std::ranges::find(report::views(), name, &report::View::name)->json(subject);
  return out;
}

Json figuresJson(const PassMetrics &figures) {
  Json out{{"instructions", figures.instrs}, {"phis", figures.phis}};
  for (const Metric metric : allMetrics)
    out[std::string(metricKey(metric))] = orNull(figures[metric]);
  out["joint"] = figures.load ? Json(figures.load->av) : Json();
  out["occupancy_estimated"] = figures.occupancy && figures.occupancy->estimated;
  out["occupancy_upper_bound"] = figures.isUpperBound();
  return out;
}

Json complaintsJson(const PassRun &pass) {
  if (!pass.complaints)
    return {};
  Json out = Json::array();
  for (const Complaint &it : *pass.complaints)
    out.push_back({{"message", it.message}, {"detail", it.detail}, {"id", orNull(it.instr)}});
  return out;
}

Json verdictJson(const PassCheck *check) {
  if (check == nullptr)
    return {};
  Json findings = Json::array();
  for (const Finding &finding : check->findings)
    findings.push_back(findingJson(finding));
  return {{"verdict", verdictName(check->verdict)},
          {"reason", check->reason},
          {"findings", std::move(findings)}};
}

Json passFacts(const PassRun &pass, PassIndex index) {
  return {{"index", index},
          {"pass", pass.name.argument},
          {"instance", pass.name.instance},
          {"title", pass.title},
          {"kind", passKindName(pass.kind)},
          {"changed", pass.changed},
          {"identity", provenanceName(pass.identity)},
          {"start_seconds", pass.time ? Json(pass.time->startSeconds) : Json()},
          {"seconds", pass.time ? Json(pass.time->seconds) : Json()},
          {"notes", pass.notes},
          {"complaints", complaintsJson(pass)}};
}

Json functionFacts(const FunctionInfo &info, FunctionIndex index) {
  const Subtarget &target = info.subtarget;
  return {{"index", index},
          {"name", info.name},
          {"calling_convention", info.callingConvention},
          {"attributes", info.attributes},
          {"triple", target.triple},
          {"cpu", target.cpu},
          {"features", target.features},
          {"wave_size", orNull(target.waveSize)}};
}

Json runFacts(const Run &run) {
  constexpr std::array<std::string_view, 5> statuses{"unfinished", "done", "failed", "timed-out",
                                                     "cancelled"};
  const RunHeader &header = run.header;
  return {{"compiler", header.compiler.describe()},
          {"command", commandOf(header)},
          {"flags", header.flags},
          {"fix", header.fix
                      ? Json{{"name", header.fix->name}, {"mode", fixModeName(header.fix->mode)}}
                      : Json()},
          {"input", inputJson(header.input)},
          {"notes", run.notes},
          {"outcome",
           {{"status", statuses.at(indexOf(run.outcome.status))},
            {"message", run.outcome.message},
            {"diagnostics", run.outcome.diagnostics}}}};
}

Json walkthroughJson(const Story &story) {
  Json out = Json::array();
  for (const Stop &stop : story.stops)
    out.push_back({{"title", stop.title},
                   {"note", stop.note},
                   {"position", positionJson(stop.position)},
                   {"instruction", orNull(stop.selection.instr)},
                   {"register", stop.selection.reg ? Json(mirName(*stop.selection.reg)) : Json()},
                   {"columns", stop.columns}});
  return out;
}

/// `passes` are of one function.
void appendFunction(std::string &out, const Subject &subject, const CheckReport &checks,
                    std::span<const Position> passes) {
  const Run &run = subject.trace.run(passes.front().run);
  const FunctionIndex index = passes.front().function;
  const Metrics metrics = findMetrics(run, index, {}, subject.stop);
  openList(out, functionFacts(run.function(index).info, index), "passes");
  PassViewRef view;
  for (const Position &at : passes) {
    subject.throwIfStopped();
    const PassRun &pass = run.function(index).pass(at.pass);
    Json entry = passFacts(pass, at.pass);
    entry["metrics"] = figuresJson(metrics.passes.at(indexOf(at.pass)));
    entry["check"] = verdictJson(checks.find(at));
    const bool hasNews = pass.changed || pass.decisionCount() > 0 || &at == passes.data();
    if (pass.kind == PassKind::Assembly) {
      Json &lines = entry["assembly"] = Json::array();
      for (const AssemblyLine &line : pass.assembly)
        lines.push_back({{"text", line.text}, {"id", orNull(line.instr)}});
    } else if (pass.mir && (hasNews || !view || pass.liveness != view->pass().liveness)) {
      view = std::make_shared<const PassView>(run, index, at.pass, std::nullopt, view.get());
      entry["views"] = viewsJson(run, at, *view);
    }
    if (pass.ir && hasNews)
      entry["ir"] = pass.ir->text;
    out.append(&at == passes.data() ? "\n" : ",\n").append(jsonText(entry));
  }
  out += "]}";
}

} // namespace

Exported writeJson(const Subject &subject) {
  const Story story = findStory(subject);
  const std::vector<Position> passes = passesInScope(subject);
  std::string out;
  openList(out,
           {{"format", "mirscope-export"},
            {"version", jsonVersion},
            {"walkthrough_generated", story.generated},
            {"walkthrough", walkthroughJson(story)}},
           "runs");
  auto next = passes.begin();
  for (std::size_t run = 0; run < subject.trace.runs.size(); ++run) {
    Json facts = runFacts(subject.trace.runs[run]);
    Json &outside = facts["findings_outside"] = Json::array();
    for (const Finding *finding : story.outside[run].findings())
      outside.push_back(findingJson(*finding));
    openList(out, facts, "functions");
    while (next != passes.end() && indexOf(next->run) == run) {
      const auto end = std::find_if(next, passes.end(), [&](const Position &at) {
        return at.run != next->run || at.function != next->function;
      });
      appendFunction(out, subject, story.checks[run], {next, end});
      next = end;
    }
    out += "]}";
  }
  out += "]}\n";
  return {std::move(out).substr(1)};
}

} // namespace mirscope::exports
