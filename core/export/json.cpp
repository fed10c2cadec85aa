/// The whole trace with the results of its analyses. `assets/export.schema.json` describes it.
#include "analysis/figures/metrics.h"
#include "export/command.h"
#include "export/formats.h"
#include "export/json_text.h"
#include "report/written_views.h"
#include "support/parallel.h"

#include <algorithm>
#include <array>
#include <utility>

namespace mirscope::exports {
namespace {

constexpr unsigned jsonVersion = 1;

/// All of `object` but its closing brace, and then the start of the array `key` in it.
std::string opening(const Json &object, std::string_view key) {
  std::string text = jsonText(object);
  text.back() = ',';
  return text.append("\"").append(key).append("\":[");
}

void writeViews(JsonWriter &out, const report::Subject &subject) {
  using namespace report;
  for (const auto &[name, write] : {std::pair("mir", &writeMir),
                                    {"steps", writeSteps},
                                    {"intervals", writeIntervals},
                                    {"pressure", writePressure},
                                    {"exec", writeExec},
                                    {"copies", writeCopies},
                                    {"inserted", writeInserted}})
    write(subject, out.key(name));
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

/// `view` is null for a pass that has nothing new to show.
std::string passText(const Run &run, const Position &at, const Json &facts, const PassViewRef &view,
                     bool hasNews) {
  const PassRun &pass = run.function(at.function).pass(at.pass);
  JsonWriter out;
  out.object([&] {
    writeFieldsOf(out, facts);
    if (pass.kind == PassKind::Assembly)
      out.key("assembly").objectsOf(pass.assembly, [&](const AssemblyLine &line) {
        out.field("text", line.text).field("id", line.instr);
      });
    if (view)
      out.key("views").object(
          [&] { writeViews(out, {run, true, at.function, at.pass, *view, {}}); });
    if (pass.ir && hasNews)
      out.field("ir", pass.ir->text);
  });
  return std::string(out.text());
}

/// The text is far larger than the trace. It is made on all cores, and leaves as it is made.
class JsonExport {
public:
  explicit JsonExport(const Subject &subject) : subject_(subject), story_(findStory(subject)) {}

  std::string write() {
    const std::vector<Position> passes = passesInScope(subject_);
    add(opening({{"format", "mirscope-export"},
                 {"version", jsonVersion},
                 {"walkthrough_generated", story_.generated},
                 {"walkthrough", walkthroughJson(story_)}},
                "runs"));
    auto next = passes.begin();
    for (std::size_t run = 0; run < subject_.trace.runs.size(); ++run) {
      Json facts = runFacts(subject_.trace.runs[run]);
      Json &outside = facts["findings_outside"] = Json::array();
      for (const Finding *finding : story_.outside[run].findings())
        outside.push_back(findingJson(*finding));
      add((run == 0 ? "\n" : ",\n") + opening(facts, "functions"));
      for (const auto first = next; next != passes.end() && indexOf(next->run) == run;) {
        const auto end = std::find_if(next, passes.end(), [&](const Position &at) {
          return at.run != next->run || at.function != next->function;
        });
        add(next == first ? "\n" : ",\n");
        addFunction({next, end});
        next = end;
      }
      add("]}");
    }
    add("]}\n");
    flush();
    parts_.finish();
    return std::move(rest_);
  }

private:
  using Part = std::function<std::string()>;

  void add(std::string text) {
    batch_.emplace_back([text = std::move(text)] { return text; });
  }

  void flush() {
    weight_ = 0;
    parts_.add([batch = std::exchange(batch_, {})]() mutable {
      std::vector<std::string> texts(batch.size());
      std::ranges::transform(batch, texts.begin(),
                             [](Part &part) { return std::exchange(part, {})(); });
      return texts;
    });
  }

  void take(const std::vector<std::string> &texts) {
    constexpr std::size_t longText = 1 << 20;
    for (const std::string &text : texts)
      if (rest_.append(text).size() > longText && subject_.leadingParts) {
        subject_.leadingParts(rest_);
        rest_.clear();
      }
  }

  /// `passes` are of one function.
  void addFunction(std::span<const Position> passes) {
    constexpr std::size_t rowsInABatch = 2000;
    const Run &run = subject_.trace.run(passes.front().run);
    const FunctionIndex index = passes.front().function;
    add(opening(functionFacts(run.function(index).info, index), "passes"));
    const Metrics metrics = findMetrics(run, index, {}, subject_.stop);
    PassViewRef view;
    for (const Position &at : passes) {
      subject_.throwIfStopped();
      const PassRun &pass = run.function(index).pass(at.pass);
      const bool hasNews = pass.changed || pass.decisionCount() > 0 || &at == passes.data();
      const bool hasViews =
          pass.givesMir() && (hasNews || !view || pass.liveness != view->pass().liveness);
      if (hasViews)
        view = std::make_shared<const PassView>(run, index, at.pass, std::nullopt, view.get());
      add(&at == passes.data() ? "\n" : ",\n");
      batch_.emplace_back([&run, &pass, at, hasNews, shown = hasViews ? view : nullptr,
                           figures = metrics.passes.at(indexOf(at.pass)),
                           check = story_.checks[indexOf(at.run)].find(at)] {
        Json facts = passFacts(pass, at.pass);
        facts["metrics"] = figuresJson(figures);
        facts["check"] = verdictJson(check);
        return passText(run, at, facts, shown, hasNews);
      });
      weight_ += 1 + (hasViews ? pass.mir->instrCount() : 0);
      if (weight_ > rowsInABatch)
        flush();
    }
    add("]}");
  }

  const Subject &subject_;
  Story story_;
  std::string rest_;
  std::vector<Part> batch_;
  std::size_t weight_ = 0;
  /// Each holds the analyses and the text of a pass, so there are only a few.
  InOrder<std::vector<std::string>> parts_{std::min(coreCount(), 4U),
                                           std::bind_front(&JsonExport::take, this)};
};

} // namespace

Exported writeJson(const Subject &subject) { return {JsonExport(subject).write()}; }

} // namespace mirscope::exports
