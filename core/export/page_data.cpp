#include "export/page_data.h"

#include "analysis/figures/diagnosis.h"
#include "export/command.h"
#include "export/page_passes.h"
#include "fix_catalog/catalog.h"
#include "trace/other_runs.h"
#include "walkthrough/anchor.h"
#include "walkthrough/opening.h"

#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>

namespace mirscope::exports {
namespace {

Json fixJson(const RunHeader &header) {
  const FixInfo *fix = fixOf(header);
  const FixModeInfo *mode = fix != nullptr ? fix->find(header.fix->mode) : nullptr;
  if (mode == nullptr)
    return {};
  return {{"release", mode->release}, {"change", fix->change}, {"review", fix->reviewAddress()}};
}

class PageBuilder {
public:
  PageBuilder(JsonWriter &out, const Subject &subject)
      : out_(out), subject_(subject), trace_(subject.trace), shown_(passesToShow(subject)) {
    for (const Position &at : shown_)
      functions_[{at.run, at.function}];
  }

  void write() {
    const auto measureAll = [&] {
      tbb::parallel_for_each(functions_, [&](auto &it) { measure(it.first, it.second); });
    };
    out_.key("pieces").list([&] {
      tbb::parallel_invoke([&] { story_ = findStory(subject_); }, measureAll,
                           [&] { passes_.draw(); });
      // Which steps are drawn depends on the stops.
      for (auto &[start, function] : functions_)
        function.passes = passes_.fieldsOf(start, story_);
    });
    out_.field("title", titleOf(trace_))
        .field("writer", "mirscope " MIRSCOPE_VERSION)
        .field("narrowed", subject_.scope.pass || subject_.scope.function)
        .field("generated", story_.generated);
    out_.key("runs").list([&] {
      for (std::size_t i = 0; i < trace_.runs.size(); ++i)
        out_.object([&] { writeRun(out_, idAt<RunIndex>(i)); });
    });
    writeFieldsOf(out_, {{"stops", stops()}, {"opening", opening()}});
    tables_.write(out_.field("sources", passes_.sources()));
  }

private:
  /// The fields of a function, as JSON.
  struct FunctionFields {
    std::string figures;
    std::string passes;
  };

  /// A fix's story rests on the verdicts of all its passes.
  Json opening() {
    const std::optional<FixModes> modes =
        subject_.scope.pass ? std::nullopt
                            : findFixModes(trace_, story_.checks, subject_.scope.function);
    if (!modes)
      return {};
    const FixOpening found = findOpening(*modes);
    return {{"position", positionJson(found.position)},
            {"instr", orNull(found.selection.instr)},
            {"reg", found.selection.reg ? Json(named(*found.selection.reg)) : Json()},
            {"sentence", found.sentence},
            {"showsBug", found.showsBug}};
  }

  int named(Reg reg) { return tables_.reg(reg, Bank::Unknown); }

  Json stops() {
    Json out = Json::array();
    for (const Stop &stop : story_.stops)
      out.push_back({{"position", positionJson(stop.position)},
                     {"where", describePosition(trace_, stop.position)},
                     {"instr", orNull(stop.selection.instr)},
                     {"reg", stop.selection.reg ? Json(named(*stop.selection.reg)) : Json()},
                     {"columns", stop.columns},
                     {"title", stop.title},
                     {"note", stop.note}});
    return out;
  }

  Json checks(RunIndex index) const {
    const CheckReport &report = story_.checks[indexOf(index)];
    Json findings = Json::array();
    for (const Finding *finding : report.findings())
      findings.emplace_back(findingJson(*finding))["where"] =
          describePosition(trace_, finding->position);
    Json outside = Json::array();
    for (const Finding *finding : story_.outside[indexOf(index)].findings())
      outside.push_back({{"severity", severityName(finding->severity)},
                         {"message", finding->message},
                         {"where", describePosition(trace_, finding->position)}});
    Json unchecked = Json::array();
    for (const Unchecked &group : findUnchecked(report)) {
      Json passes = Json::array();
      for (const Position &at : group.passes)
        passes.push_back(describePosition(trace_, at));
      unchecked.push_back(
          {{"verdict", verdictName(group.verdict)}, {"reason", group.reason}, {"passes", passes}});
    }
    return {{"summary", describeCounts(subject_.scope, report.counts())},
            {"outside", std::move(outside)},
            {"findings", std::move(findings)},
            {"unchecked", std::move(unchecked)}};
  }

  void writeRun(JsonWriter &out, RunIndex index) {
    const Run &run = trace_.run(index);
    out.key("functions")
        .objectsOf(
            std::ranges::subrange(functions_.lower_bound({index}),
                                  functions_.lower_bound({idAt<RunIndex>(indexOf(index) + 1)})),
            [&](const auto &it) {
              out.raw(it.second.figures);
              out.raw(it.second.passes);
            });
    const Input &input = run.header.input;
    const bool repeated = index != RunIndex{} && input.content == trace_.run().header.input.content;
    writeFieldsOf(
        out, {{"name", describeRun(trace_, index)},
              {"fix", fixJson(run.header)},
              {"compiler", run.header.compiler.describe()},
              {"command", commandOf(run.header)},
              {"input", repeated ? Json() : inputJson(input)},
              {"notes", run.notes},
              {"failure", run.outcome.status == Outcome::Status::Done ? "" : run.outcome.message},
              {"checks", checks(index)}});
  }

  Json chart(const Position &start, const Metrics &metrics) const {
    const FunctionTrace &function = functionAt(trace_, start);
    Json points = Json::array();
    for (std::size_t i = 0; i < metrics.passes.size(); ++i) {
      const PassMetrics &figures = metrics.passes[i];
      const bool held = shown_.contains({start.run, start.function, idAt<PassIndex>(i)});
      if (figures.load && figures[Metric::Copies] &&
          function.passes[i]->kind != PassKind::Assembly && (function.passes[i]->changed || held))
        points.push_back({{"pass", i},
                          {"label", function.label(idAt<PassIndex>(i))},
                          {"vectors", figures.load->av},
                          {"copies", *figures[Metric::Copies]}});
    }
    return points;
  }

  void measure(const Position &start, FunctionFields &fields) const {
    const Run &run = trace_.run(start.run);
    const FunctionTrace &function = run.function(start.function);
    const Metrics metrics = findMetrics(run, start.function, {}, subject_.stop);
    subject_.throwIfStopped();
    JsonWriter out;
    writeFieldsOf(out, {{"index", start.function},
                        {"name", function.info.name},
                        {"cpu", function.info.subtarget.cpu},
                        {"waveSize", orNull(function.info.subtarget.waveSize)},
                        {"passCount", function.passes.size()},
                        {"chart", chart(start, metrics)},
                        {"answer", diagnose(run, start.function, metrics).sentence}});
    fields.figures = out.text();
  }

  JsonWriter &out_;
  const Subject &subject_;
  const Trace &trace_;
  std::set<Position> shown_;
  Story story_;
  /// By the position of its first pass.
  std::map<Position, FunctionFields> functions_;
  PageTables tables_;
  PagePasses passes_{out_, subject_, shown_, tables_};
};

} // namespace

void writePageData(JsonWriter &out, const Subject &subject) {
  out.object([&] { PageBuilder(out, subject).write(); });
}

} // namespace mirscope::exports
