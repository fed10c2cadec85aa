#include "export/page_data.h"

#include "analysis/compare/ir_diff.h"
#include "analysis/figures/diagnosis.h"
#include "export/command.h"
#include "export/page_frame.h"
#include "fix_catalog/catalog.h"
#include "walkthrough/anchor.h"

#include <algorithm>

namespace mirscope::exports {
namespace {

/// The steps of one fix pass hold at most about this many instructions together.
constexpr std::size_t stepBudget = 40'000;
constexpr std::size_t fewestSteps = 3;
/// A stock pass at a stop brings all its steps if they hold no more than this together.
constexpr std::size_t smallPass = 4'000;

/// The nth fix pass of the same function in another mode.
const PassRun *counterpartIn(const Run &other, const FunctionTrace &function, PassIndex index) {
  const auto isFix = [](const PassRef &pass) { return pass->kind == PassKind::Fix; };
  auto nth =
      std::count_if(function.passes.begin(), function.passes.begin() + indexOf(index), isFix);
  for (const FunctionTrace &it : other.functions)
    if (it.info.name == function.info.name)
      for (const PassRef &pass : it.passes)
        if (isFix(pass) && nth-- == 0)
          return pass.get();
  return nullptr;
}

/// Against on, or for on against off.
std::optional<StepCount> partingStep(const Trace &trace, const Position &at) {
  const auto &fix = trace.run(at.run).header.fix;
  const FunctionTrace &function = functionAt(trace, at);
  if (!fix || function.pass(at.pass).kind != PassKind::Fix)
    return std::nullopt;
  const FixChoice wanted{fix->name, fix->mode == FixMode::On ? FixMode::Off : FixMode::On};
  for (const Run &run : trace.runs)
    if (run.header.fix == wanted)
      if (const PassRun *other = counterpartIn(run, function, at.pass))
        return firstDifferentDecision(function.pass(at.pass), *other);
  return std::nullopt;
}

std::string changeSummary(const FunctionTrace &function, PassIndex index) {
  const PassRun &pass = function.pass(index);
  if (!pass.changed || pass.kind == PassKind::Input || pass.kind == PassKind::Assembly)
    return {};
  return pass.mir ? countChanges(function.mirBefore(index), pass.mir).summary()
                  : findIrDiff(function.irBefore(index), pass.ir).counts.summary();
}

Json releaseOf(const RunHeader &header) {
  for (const FixInfo &fix : fixCatalog())
    if (header.fix && header.fix->name == fix.name)
      if (const FixModeInfo *mode = fix.find(header.fix->mode))
        return mode->release;
  return {};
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
    page["frames"] = frames_.take();
    tables_.moveInto(page);
    return page;
  }

private:
  Json stops() {
    Json out = Json::array();
    for (const Stop &stop : story_.stops)
      out.push_back(
          {{"position", positionJson(stop.position)},
           {"where", describePosition(trace_, stop.position)},
           {"instr", orNull(stop.selection.instr)},
           {"reg",
            stop.selection.reg ? Json(tables_.reg(*stop.selection.reg, Bank::Unknown)) : Json()},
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
            {"release", releaseOf(run.header)},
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
            {"chart", chart(at, metrics)},
            {"answer", diagnose(trace_.run(at.run), at.function, metrics).sentence},
            {"passes", std::move(passes)}};
  }

  /// Makes `at` the current view, and returns the position of its frame.
  int frame(const Position &at) {
    subject_.throwIfStopped();
    const bool sameFunction = view_ && viewed_.run == at.run && viewed_.function == at.function;
    view_ =
        std::make_shared<const PassView>(trace_.run(at.run), at.function, at.pass, at.step,
                                         sameFunction ? view_.get() : nullptr, DebugInstrs::Hidden);
    viewed_ = at;
    Json drawn = frameJson(functionAt(trace_, at), at.pass, *view_, tables_);
    return frames_.add(jsonText(drawn), [&] { return std::move(drawn); });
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
    const std::size_t middle = indexOf(partingStep(trace_, at).value_or(StepCount{}));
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
      const Step step =
          number == StepCount{} ? Step{"before the first step"} : view_->steps().step(number);
      out.push_back({{"number", number},
                     {"sentence", step.sentence},
                     {"by", responsibleFunction(step.stack)},
                     {"looksAt", step.looksAt},
                     {"frame", drawn}});
    }
    return out;
  }

  Json pass(const Position &at) {
    const FunctionTrace &function = functionAt(trace_, at);
    const PassRun &pass = function.pass(at.pass);
    const PassCheck *check = story_.checks[indexOf(at.run)].find(at);
    const int whole = frame(at);
    const std::size_t count = view_->steps().size();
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
            {"stepCount", count},
            {"parting", orNull(partingStep(trace_, at))},
            {"steps", steps(at, count)}};
  }

  const Subject &subject_;
  const Trace &trace_;
  const Story &story_;
  PageTables tables_;
  Interned frames_;
  PassViewRef view_;
  Position viewed_;
};

} // namespace

std::string pageData(const Subject &subject, const Story &story) {
  return jsonText(PageBuilder(subject, story).build());
}

} // namespace mirscope::exports
