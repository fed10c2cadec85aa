#include "export/page_data.h"

#include "analysis/compare/ir_diff.h"
#include "analysis/figures/diagnosis.h"
#include "analysis/steps/parting.h"
#include "export/command.h"
#include "export/page_frame.h"
#include "fix_catalog/catalog.h"
#include "fix_catalog/marked_source.h"
#include "trace/other_runs.h"
#include "walkthrough/anchor.h"
#include "walkthrough/opening.h"

#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_pipeline.h>

#include <algorithm>

namespace mirscope::exports {
namespace {

/// The steps of one fix pass hold at most about this many instructions together.
constexpr std::size_t stepBudget = 40'000;
constexpr std::size_t fewestSteps = 3;
/// A stock pass at a stop brings all its steps if they hold no more than this together.
constexpr std::size_t smallPass = 4'000;

std::string changeSummary(const FunctionTrace &function, PassIndex index, const Sides &sides) {
  const PassRun &pass = function.pass(index);
  if (!pass.changed || pass.kind == PassKind::Input || pass.kind == PassKind::Assembly)
    return {};
  return pass.mir ? sides.diff().counts.summary()
                  : findIrDiff(function.irBefore(index), pass.ir).counts.summary();
}

Json fixJson(const RunHeader &header) {
  const FixInfo *fix = fixOf(header);
  const FixModeInfo *mode = fix != nullptr ? fix->find(header.fix->mode) : nullptr;
  if (mode == nullptr)
    return {};
  return {{"release", mode->release}, {"change", fix->change}, {"review", fix->reviewAddress()}};
}

Json markedSourceJson(std::string_view file, std::string_view text) {
  Json lines = Json::array();
  for (const MarkedLine &line : markSource(text))
    lines.push_back({line.number, line.text, std::string(1, line.sign()), line.modeNames()});
  return {{"file", file}, {"lines", std::move(lines)}};
}

class PageBuilder {
public:
  PageBuilder(JsonWriter &out, const Subject &subject)
      : out_(out), subject_(subject), trace_(subject.trace), shown_(passesToShow(subject)) {
    for (const Position &at : shown_)
      functions_[{at.run, at.function}];
  }

  void write() {
    JsonWriter &out = out_;
    out.key("pieces").list([&] {
      tbb::parallel_invoke([&] { story_ = findStory(subject_); },
                           [&] {
                             tbb::parallel_for_each(
                                 functions_, [&](auto &it) { measure(it.first, it.second); });
                           },
                           [&] { drawPasses(); });
      // Which steps are drawn depends on the stops.
      for (auto &[start, function] : functions_)
        function.passes = passesText(start);
    });
    out.field("title", titleOf(trace_))
        .field("writer", "mirscope " MIRSCOPE_VERSION)
        .field("narrowed", subject_.scope.pass || subject_.scope.function)
        .field("generated", story_.generated);
    out.key("runs").list([&] {
      for (std::size_t i = 0; i < trace_.runs.size(); ++i)
        out.object([&] { writeRun(out, idAt<RunIndex>(i)); });
    });
    writeFieldsOf(out, {{"stops", stops()}, {"opening", opening()}});
    tables_.write(out.field("sources", sourceList_));
  }

private:
  /// The fields of a function, as JSON.
  struct FunctionFields {
    std::string figures;
    std::string passes;
  };
  struct DrawnPass {
    int frame = 0;
    std::size_t stepCount = 0;
    std::string summary;
    Json beside;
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

  Json sourceOf(const Run &run, const std::optional<CodeLine> &line) {
    const auto file = line ? run.sources.find(line->file) : run.sources.end();
    if (file == run.sources.end())
      return {};
    const auto [known, isNew] = sourcePositions_.try_emplace(&file->second);
    if (isNew)
      known->second = sources_.add(
          [&](JsonWriter &out) { out.raw(jsonText(markedSourceJson(file->first, file->second))); });
    return {known->second, line->line};
  }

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

  /// Passes are analysed on any core, and drawn in order. Each holds much, so only a few are ahead.
  void drawPasses() {
    using Pass = std::pair<Position, SidesRef>;
    constexpr std::size_t mostAhead = 3;
    auto next = shown_.begin();
    Pass last;
    const auto take = [&](tbb::flow_control &control) {
      if (next == shown_.end()) {
        control.stop();
        return Pass();
      }
      const Position at = *next++;
      const bool isNear = last.first.run == at.run && last.first.function == at.function;
      return last = {at, Sides::ofPass(trace_, {at}, isNear ? last.second.get() : nullptr)};
    };
    const auto analyse = [](Pass pass) {
      analyseAhead(*pass.second);
      return pass;
    };
    const auto draw = [&](const Pass &pass) {
      const auto &[at, sides] = pass;
      drawn_[at] = {frame(at, sides), sides->view(Side::After)->steps().size(),
                    changeSummary(functionAt(trace_, at), at.pass, *sides), beside(at)};
    };
    constexpr auto inOrder = tbb::filter_mode::serial_in_order;
    tbb::parallel_pipeline(mostAhead,
                           tbb::make_filter<void, Pass>(inOrder, take) &
                               tbb::make_filter<Pass, Pass>(tbb::filter_mode::parallel, analyse) &
                               tbb::make_filter<Pass, void>(inOrder, draw));
  }

  std::string passesText(const Position &start) {
    const std::optional<RunIndex> partner = partnerOf(trace_, start.run);
    parting_ = partner ? findParting(trace_, start, *partner) : std::nullopt;
    sides_ = besideSides_ = nullptr;
    JsonWriter out;
    out.key("parting").raw(jsonText(partingJson()));
    out.key("passes").objectsOf(
        std::ranges::subrange(
            drawn_.lower_bound(start),
            drawn_.lower_bound({start.run, idAt<FunctionIndex>(indexOf(start.function) + 1)})),
        [&](const auto &it) { writePass(out, it.first, it.second); });
    return std::string(out.text());
  }

  Json partingJson() {
    if (!parting_ || !shown_.contains(wholePass(*parting_)))
      return {};
    const Decision &decision = functionAt(trace_, *parting_)
                                   .pass(parting_->pass)
                                   .decisions.at(indexOf(*parting_->step) - 1);
    return {{"pass", parting_->pass},
            {"step", *parting_->step},
            {"sentence", decision.sentence},
            {"source", sourceOf(trace_.run(parting_->run), decision.source)}};
  }

  /// Makes `at` the current moment, and returns the position of its frame.
  int frame(const Position &at, SidesRef sides) {
    subject_.throwIfStopped();
    sides_ = std::move(sides);
    const FunctionTrace &function = functionAt(trace_, at);
    return isMachineCode(at) ? frames_.add(*sides_) : frames_.addText(function, at.pass);
  }

  bool isMachineCode(const Position &at) const {
    return functionAt(trace_, at).pass(at.pass).givesMir();
  }

  /// The current moment on shared lines with that of the other mode, where the page holds that.
  Json beside(const Position &at) {
    const std::optional<RunIndex> partner =
        trace_.run(at.run).header.fix ? partnerOf(trace_, at.run) : std::nullopt;
    const std::optional<Position> other =
        partner ? counterpart(trace_, at, *partner) : std::nullopt;
    if (!other || at.step == StepCount{} || !isMachineCode(at) || !isMachineCode(*other) ||
        !shown_.contains(wholePass(*other)))
      return {};
    const bool isLeft = standsLeftOf(trace_, at.run, *partner);
    const auto [pair, isNew] =
        pairFrames_.try_emplace(isLeft ? std::pair(at, *other) : std::pair(*other, at));
    if (isNew) {
      besideSides_ = Sides::ofPass(trace_, {*other}, besideSides_.get());
      pair->second = frames_.add(*(isLeft ? Sides::ofRuns(*sides_, *besideSides_)
                                          : Sides::ofRuns(*besideSides_, *sides_)));
    }
    return {{"frame", pair->second},
            {"place", positionJson(*other)},
            {"own", isLeft ? Side::Before : Side::After}};
  }

  std::set<StepCount> heldSteps(const Position &at, std::size_t count) const {
    std::set<StepCount> held;
    for (const Stop &stop : story_.stops)
      if (wholePass(stop.position) == at && stop.position.step &&
          indexOf(*stop.position.step) <= count)
        held.insert(*stop.position.step);
    const PassRun &pass = functionAt(trace_, at).pass(at.pass);
    if (!pass.mir || count == 0)
      return held;
    const bool atStop = std::ranges::any_of(
        story_.stops, [&](const Stop &stop) { return wholePass(stop.position) == at; });
    if (pass.kind != PassKind::Fix && (!atStop || count * pass.mir->instrCount() > smallPass))
      return held;
    const std::size_t room =
        std::min(count + 1, std::max(fewestSteps, stepBudget / (pass.mir->instrCount() + 1)));
    const std::size_t middle = parting_ && parting_->pass == at.pass ? indexOf(*parting_->step) : 0;
    const std::size_t first = std::min(middle - std::min(middle, room / 2), count + 1 - room);
    for (std::size_t i = first; i < first + room; ++i)
      held.insert(idAt<StepCount>(i));
    return held;
  }

  Json steps(Position at, std::size_t count) {
    Json out = Json::array();
    for (const StepCount number : heldSteps(at, count)) {
      at.step = number;
      const int drawn = frame(at, Sides::ofPass(trace_, {at}, sides_.get()));
      const Step step = number == StepCount{} ? Step{"before the first step"}
                                              : sides_->view(Side::After)->steps().step(number);
      out.push_back({{"number", number},
                     {"sentence", step.sentence},
                     {"by", responsibleFunction(step.stack)},
                     {"looksAt", step.looksAt},
                     {"source", sourceOf(trace_.run(at.run), step.source)},
                     {"frame", drawn},
                     {"beside", beside(at)}});
    }
    return out;
  }

  void writePass(JsonWriter &out, const Position &at, const DrawnPass &drawn) {
    const FunctionTrace &function = functionAt(trace_, at);
    const PassRun &pass = function.pass(at.pass);
    const PassCheck *check = story_.checks[indexOf(at.run)].find(at);
    out.field("index", at.pass)
        .field("label", function.label(at.pass))
        .field("title", pass.title)
        .field("kind", passKindName(pass.kind))
        .field("summary", drawn.summary)
        .field("inferred", pass.identity == Provenance::Inferred && pass.kind != PassKind::Input)
        .field("notes", pass.notes)
        .field("verdict", check != nullptr ? verdictName(check->verdict) : "")
        .field("reason", check != nullptr ? check->reason : "")
        .field("frame", drawn.frame)
        .field("stepCount", drawn.stepCount);
    out.key("beside").raw(jsonText(drawn.beside));
    out.key("steps").raw(jsonText(steps(at, drawn.stepCount)));
  }

  JsonWriter &out_;
  const Subject &subject_;
  const Trace &trace_;
  std::set<Position> shown_;
  Story story_;
  /// By the position of its first pass.
  std::map<Position, FunctionFields> functions_;
  std::map<Position, DrawnPass> drawn_;
  PageTables tables_;
  PageFrames frames_{out_, tables_};
  JsonWriter sourceList_;
  Interned sources_{sourceList_};
  std::map<const std::string *, int> sourcePositions_;
  /// Off beside on is on beside off.
  std::map<std::pair<Position, Position>, int> pairFrames_;
  /// Of the function that is being written.
  std::optional<Position> parting_;
  SidesRef sides_;
  SidesRef besideSides_;
};

} // namespace

void writePageData(JsonWriter &out, const Subject &subject) {
  out.object([&] { PageBuilder(out, subject).write(); });
}

} // namespace mirscope::exports
