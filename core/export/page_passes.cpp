#include "export/page_passes.h"

#include "analysis/compare/ir_diff.h"
#include "analysis/steps/parting.h"
#include "fix_catalog/marked_source.h"
#include "trace/other_runs.h"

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

Json markedSourceJson(std::string_view file, std::string_view text) {
  Json lines = Json::array();
  for (const MarkedLine &line : markSource(text))
    lines.push_back({line.number, line.text, std::string(1, line.sign()), line.modeNames()});
  return {{"file", file}, {"lines", std::move(lines)}};
}

} // namespace

Json PagePasses::sourceOf(const Run &run, const std::optional<CodeLine> &line) {
  const auto file = line ? run.sources.find(line->file) : run.sources.end();
  if (file == run.sources.end())
    return {};
  const auto [known, isNew] = sourcePositions_.try_emplace(&file->second);
  if (isNew)
    known->second = sources_.add(
        [&](JsonWriter &out) { out.raw(jsonText(markedSourceJson(file->first, file->second))); });
  return {known->second, line->line};
}

/// Passes are analysed on any core, and drawn in order. Each holds much, so only a few are ahead.
void PagePasses::draw() {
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
  const auto add = [&](const Pass &pass) {
    const auto &[at, sides] = pass;
    drawn_[at] = {frame(at, sides), sides->view(Side::After)->steps().size(),
                  changeSummary(functionAt(trace_, at), at.pass, *sides), beside(at)};
  };
  constexpr auto inOrder = tbb::filter_mode::serial_in_order;
  tbb::parallel_pipeline(mostAhead,
                         tbb::make_filter<void, Pass>(inOrder, take) &
                             tbb::make_filter<Pass, Pass>(tbb::filter_mode::parallel, analyse) &
                             tbb::make_filter<Pass, void>(inOrder, add));
}

std::string PagePasses::fieldsOf(const Position &start, const Story &story) {
  const std::optional<RunIndex> partner = partnerOf(trace_, start.run);
  parting_ = partner ? findParting(trace_, start, *partner) : std::nullopt;
  sides_ = besideSides_ = nullptr;
  JsonWriter out;
  out.key("parting").raw(jsonText(partingJson()));
  out.key("passes").objectsOf(
      std::ranges::subrange(
          drawn_.lower_bound(start),
          drawn_.lower_bound({start.run, idAt<FunctionIndex>(indexOf(start.function) + 1)})),
      [&](const auto &it) { writePass(out, it.first, it.second, story); });
  return std::string(out.text());
}

Json PagePasses::partingJson() {
  if (!parting_ || !shown_.contains(wholePass(*parting_)))
    return {};
  const Decision &decision = functionAt(trace_, *parting_)
                                 .pass(parting_->pass)
                                 .details->decisions.at(indexOf(*parting_->step) - 1);
  return {{"pass", parting_->pass},
          {"step", *parting_->step},
          {"sentence", decision.sentence},
          {"source", sourceOf(trace_.run(parting_->run), decision.source)}};
}

/// Makes `at` the current moment, and returns the position of its frame.
int PagePasses::frame(const Position &at, SidesRef sides) {
  subject_.throwIfStopped();
  sides_ = std::move(sides);
  const FunctionTrace &function = functionAt(trace_, at);
  return isMachineCode(at) ? frames_.add(*sides_) : frames_.addText(function, at.pass);
}

bool PagePasses::isMachineCode(const Position &at) const {
  return functionAt(trace_, at).pass(at.pass).givesMir();
}

/// The current moment on shared lines with that of the other mode, where the page holds that.
Json PagePasses::beside(const Position &at) {
  const std::optional<RunIndex> partner =
      trace_.run(at.run).header.fix ? partnerOf(trace_, at.run) : std::nullopt;
  const std::optional<Position> other = partner ? counterpart(trace_, at, *partner) : std::nullopt;
  if (!other || at.step == StepCount{} || !isMachineCode(at) || !isMachineCode(*other) ||
      !shown_.contains(wholePass(*other)))
    return {};
  const bool isLeft = standsLeftOf(trace_, at.run, *partner);
  const auto [pair, isNew] =
      pairFrames_.try_emplace(isLeft ? std::pair(at, *other) : std::pair(*other, at));
  if (isNew) {
    besideSides_ = Sides::ofPass(trace_, {*other}, besideSides_.get());
    pair->second = frames_.add(
        *(isLeft ? Sides::ofRuns(*sides_, *besideSides_) : Sides::ofRuns(*besideSides_, *sides_)));
  }
  return {{"frame", pair->second},
          {"place", positionJson(*other)},
          {"own", isLeft ? Side::Before : Side::After}};
}

std::set<StepCount> PagePasses::heldSteps(const Position &at, std::size_t count,
                                          const Story &story) const {
  std::set<StepCount> held;
  for (const Stop &stop : story.stops)
    if (wholePass(stop.position) == at && stop.position.step &&
        indexOf(*stop.position.step) <= count)
      held.insert(*stop.position.step);
  const PassRun &pass = functionAt(trace_, at).pass(at.pass);
  if (!pass.mir || count == 0)
    return held;
  const bool atStop = std::ranges::any_of(
      story.stops, [&](const Stop &stop) { return wholePass(stop.position) == at; });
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

Json PagePasses::steps(Position at, std::size_t count, const Story &story) {
  Json out = Json::array();
  for (const StepCount number : heldSteps(at, count, story)) {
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

void PagePasses::writePass(JsonWriter &out, const Position &at, const DrawnPass &drawn,
                           const Story &story) {
  const FunctionTrace &function = functionAt(trace_, at);
  const PassRun &pass = function.pass(at.pass);
  const PassCheck *check = story.checks[indexOf(at.run)].find(at);
  out.field("index", at.pass)
      .field("label", function.label(at.pass))
      .field("title", pass.title)
      .field("kind", passKindName(pass.kind))
      .field("summary", drawn.summary)
      .field("inferred", pass.identity == Provenance::Inferred && pass.kind != PassKind::Input)
      .field("notes", pass.details->notes)
      .field("verdict", check != nullptr ? verdictName(check->verdict) : "")
      .field("reason", check != nullptr ? check->reason : "")
      .field("frame", drawn.frame)
      .field("stepCount", drawn.stepCount);
  out.key("beside").raw(jsonText(drawn.beside));
  out.key("steps").raw(jsonText(steps(at, drawn.stepCount, story)));
}

} // namespace mirscope::exports
