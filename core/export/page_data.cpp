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
#include <future>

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
  PageBuilder(const Subject &subject, const Story &story)
      : subject_(subject), trace_(subject.trace), story_(story) {}

  void write(JsonWriter &out) {
    out.field("title", titleOf(trace_))
        .field("writer", "mirscope " MIRSCOPE_VERSION)
        .field("narrowed", subject_.scope.pass || subject_.scope.function)
        .field("generated", story_.generated);
    out.key("runs").list([&] {
      for (std::size_t i = 0; i < trace_.runs.size(); ++i)
        out.object([&] { writeRun(out, idAt<RunIndex>(i)); });
    });
    writeFieldsOf(out, {{"stops", stops()}, {"opening", opening()}});
    sources_.moveInto(out.key("sources"));
    frames_.moveInto(out);
    tables_.moveInto(out);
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
    out.key("functions").list([&] {
      for (std::size_t i = 0; i < run.functions.size(); ++i) {
        const Position start{index, idAt<FunctionIndex>(i)};
        const auto first = story_.passes.lower_bound(start);
        if (first != story_.passes.end() && first->run == index &&
            first->function == start.function)
          out.raw(jsonText(function(start)));
      }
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

  Json function(const Position &at) {
    const FunctionTrace &function = functionAt(trace_, at);
    const std::optional<RunIndex> partner = partnerOf(trace_, at.run);
    parting_ = partner ? findParting(trace_, at, *partner) : std::nullopt;
    sides_ = besideSides_ = nullptr;
    // A thread of its own pays only for a large function.
    constexpr std::size_t manyInstrs = 300;
    const SnapshotRef &last = function.passes.back()->mir;
    const std::launch launch =
        last && last->instrCount() > manyInstrs ? std::launch::async : std::launch::deferred;
    auto measuring = std::async(launch, [&, at] {
      return findMetrics(trace_.run(at.run), at.function, {}, subject_.stop);
    });
    Json passes = Json::array();
    const auto end =
        story_.passes.lower_bound({at.run, idAt<FunctionIndex>(indexOf(at.function) + 1)});
    auto held = story_.passes.lower_bound(at);
    for (SidesRef next = Sides::ofPass(trace_, {*held}); held != end; ++held) {
      const SidesRef sides = next;
      if (std::next(held) != end)
        next = Sides::ofPass(trace_, {*std::next(held)}, sides.get());
      auto ahead = std::async(launch, [next] { analyseAhead(*next); });
      passes.push_back(pass(*held, sides));
      ahead.get();
    }
    const Subtarget &target = function.info.subtarget;
    const Metrics metrics = measuring.get();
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

  Json pass(const Position &at, const SidesRef &sides) {
    const FunctionTrace &function = functionAt(trace_, at);
    const PassRun &pass = function.pass(at.pass);
    const PassCheck *check = story_.checks[indexOf(at.run)].find(at);
    const int whole = frame(at, sides);
    const std::size_t count = sides_->view(Side::After)->steps().size();
    return {{"index", at.pass},
            {"label", function.label(at.pass)},
            {"title", pass.title},
            {"kind", passKindName(pass.kind)},
            {"summary", changeSummary(function, at.pass, *sides)},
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
  std::map<const std::string *, int> sourcePositions_;
  /// Off beside on is on beside off.
  std::map<std::pair<Position, Position>, int> pairFrames_;
  /// Of the function that is being written.
  std::optional<Position> parting_;
  SidesRef sides_;
  SidesRef besideSides_;
};

} // namespace

void writePageData(JsonWriter &out, const Subject &subject, const Story &story) {
  out.object([&] { PageBuilder(subject, story).write(out); });
}

} // namespace mirscope::exports
