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

#include <algorithm>

namespace mirscope::exports {
namespace {

/// The steps of one fix pass hold at most about this many instructions together.
constexpr std::size_t stepBudget = 40'000;
constexpr std::size_t fewestSteps = 3;
/// A stock pass at a stop brings all its steps if they hold no more than this together.
constexpr std::size_t smallPass = 4'000;

std::string changeSummary(const FunctionTrace &function, PassIndex index) {
  const PassRun &pass = function.pass(index);
  if (!pass.changed || pass.kind == PassKind::Input || pass.kind == PassKind::Assembly)
    return {};
  return pass.mir ? countChanges(function.mirBefore(index), pass.mir).summary()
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
  PageBuilder(const Subject &subject, const Story &story)
      : subject_(subject), trace_(subject.trace), story_(story) {}

  Json build() {
    Json page{{"title", titleOf(trace_)},
              {"writer", "mirscope " MIRSCOPE_VERSION},
              {"narrowed", subject_.scope.pass || subject_.scope.function},
              {"generated", story_.generated}};
    Json &runs = page["runs"] = Json::array();
    for (std::size_t i = 0; i < trace_.runs.size(); ++i)
      runs.push_back(run(idAt<RunIndex>(i)));
    page["stops"] = stops();
    page["opening"] = opening();
    page["sources"] = sources_.take();
    frames_.moveInto(page);
    tables_.moveInto(page);
    return page;
  }

private:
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
    return {sources_.add(file->first + '\n' + file->second,
                         [&] { return markedSourceJson(file->first, file->second); }),
            line->line};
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

  Json run(RunIndex index) {
    const Run &run = trace_.run(index);
    Json functions = Json::array();
    for (std::size_t i = 0; i < run.functions.size(); ++i) {
      const Position start{index, idAt<FunctionIndex>(i)};
      const auto first = story_.passes.lower_bound(start);
      if (first != story_.passes.end() && first->run == index && first->function == start.function)
        functions.push_back(function(start));
    }
    const Input &input = run.header.input;
    const bool repeated = index != RunIndex{} && input.content == trace_.run().header.input.content;
    return {{"name", describeRun(trace_, index)},
            {"fix", fixJson(run.header)},
            {"compiler", run.header.compiler.describe()},
            {"command", commandOf(run.header)},
            {"input", repeated ? Json() : inputJson(input)},
            {"notes", run.notes},
            {"failure", run.outcome.status == Outcome::Status::Done ? "" : run.outcome.message},
            {"checks", checks(index)},
            {"functions", std::move(functions)}};
  }

  Json chart(const Position &start, const Metrics &metrics) const {
    const FunctionTrace &function = functionAt(trace_, start);
    Json points = Json::array();
    for (std::size_t i = 0; i < metrics.passes.size(); ++i) {
      const PassMetrics &figures = metrics.passes[i];
      const bool held = story_.passes.contains({start.run, start.function, idAt<PassIndex>(i)});
      if (figures.load && figures[Metric::Copies] &&
          function.passes[i]->kind != PassKind::Assembly && (function.passes[i]->changed || held))
        points.push_back({{"pass", i},
                          {"label", function.label(idAt<PassIndex>(i))},
                          {"vectors", figures.load->av},
                          {"copies", *figures[Metric::Copies]}});
    }
    return points;
  }

  Json function(Position at) {
    const FunctionTrace &function = functionAt(trace_, at);
    const std::optional<RunIndex> partner = partnerOf(trace_, at.run);
    parting_ = partner ? findParting(trace_, at, *partner) : std::nullopt;
    sides_ = besideSides_ = nullptr;
    Json passes = Json::array();
    for (std::size_t i = 0; i < function.passes.size(); ++i) {
      at.pass = idAt<PassIndex>(i);
      if (story_.passes.contains(at))
        passes.push_back(pass(at));
    }
    const Subtarget &target = function.info.subtarget;
    const Metrics metrics = findMetrics(trace_.run(at.run), at.function, {}, subject_.stop);
    subject_.throwIfStopped();
    return {{"index", at.function},
            {"name", function.info.name},
            {"cpu", target.cpu},
            {"waveSize", orNull(target.waveSize)},
            {"passCount", function.passes.size()},
            {"parting", partingJson()},
            {"chart", chart(at, metrics)},
            {"answer", diagnose(trace_.run(at.run), at.function, metrics).sentence},
            {"passes", std::move(passes)}};
  }

  Json partingJson() {
    if (!parting_ || !story_.passes.contains(wholePass(*parting_)))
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
  int frame(const Position &at) {
    subject_.throwIfStopped();
    sides_ = Sides::ofPass(trace_, {at}, sides_.get());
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
        !story_.passes.contains(wholePass(*other)))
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
      const int drawn = frame(at);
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

  Json pass(const Position &at) {
    const FunctionTrace &function = functionAt(trace_, at);
    const PassRun &pass = function.pass(at.pass);
    const PassCheck *check = story_.checks[indexOf(at.run)].find(at);
    const int whole = frame(at);
    const std::size_t count = sides_->view(Side::After)->steps().size();
    return {{"index", at.pass},
            {"label", function.label(at.pass)},
            {"title", pass.title},
            {"kind", passKindName(pass.kind)},
            {"summary", changeSummary(function, at.pass)},
            {"inferred", pass.identity == Provenance::Inferred && pass.kind != PassKind::Input},
            {"notes", pass.notes},
            {"verdict", check != nullptr ? verdictName(check->verdict) : ""},
            {"reason", check != nullptr ? check->reason : ""},
            {"frame", whole},
            {"beside", beside(at)},
            {"stepCount", count},
            {"steps", steps(at, count)}};
  }

  const Subject &subject_;
  const Trace &trace_;
  const Story &story_;
  PageTables tables_;
  PageFrames frames_{tables_};
  Interned sources_;
  /// Off beside on is on beside off.
  std::map<std::pair<Position, Position>, int> pairFrames_;
  /// Of the function that is being written.
  std::optional<Position> parting_;
  SidesRef sides_;
  SidesRef besideSides_;
};

} // namespace

std::string pageData(const Subject &subject, const Story &story) {
  return jsonText(PageBuilder(subject, story).build());
}

} // namespace mirscope::exports
