#include "gui/shell/arrival.h"

#include "trace/lookup.h"

#include <algorithm>

namespace mirscope::gui {
namespace {

/// A fix's first pass that decides anything, or else the last pass that changed anything.
Position homeOf(const Run &run, const std::optional<std::string> &wanted) {
  const auto named = std::ranges::find_if(run.functions, [&](const FunctionTrace &function) {
    return function.info.name == wanted && !function.passes.empty();
  });
  const bool chosen = named != run.functions.end();
  Position home{.function = idAt<FunctionIndex>(chosen ? named - run.functions.begin() : 0)};
  for (std::size_t f = 0; f < run.functions.size(); ++f)
    for (std::size_t p = 0; p < run.functions[f].passes.size(); ++p) {
      const PassRun &pass = *run.functions[f].passes[p];
      if (pass.kind == PassKind::Fix && !pass.details->decisions.empty() &&
          (!chosen || f == indexOf(home.function)))
        return {{}, idAt<FunctionIndex>(f), idAt<PassIndex>(p), {}};
    }
  const FunctionTrace &function = run.function(home.function);
  if (const PassIndex last = findPass(function, std::nullopt); function.pass(last).changed)
    home.pass = last;
  return home;
}

bool opensOnOverview(const App &app) {
  constexpr std::size_t manyFunctions = 5;
  return app.run().functions.size() >= manyFunctions && !app.run().header.fix &&
         !app.document.request().function && app.document.stops().empty() &&
         app.selection() == Selection{};
}

} // namespace

void Arrival::update() {
  const Document &document = app_.document;
  if (std::exchange(generation_, document.generation()) != generation_) {
    loaded_ = seen_ = stampOfInput();
    app_.overview.hide();
    homing_ = std::exchange(opening_, document.opening()) != opening_;
    if (homing_)
      app_.navigation.reset({});
    else
      goBack();
    if (homing_ && document.fromFile())
      app_.settings.addRecent(document.request().input);
  }
  if (!app_.hasPass() && app_.trace().contains({}))
    goHome();
  if (homing_ && !document.loading()) {
    homing_ = false;
    if (app_.hasPass() && app_.position() == Position{} && app_.selection() == Selection{})
      goHome();
    if (app_.hasPass() && home_ == app_.position() && opensOnOverview(app_))
      app_.overview.showAt(app_.position());
  }
}

void Arrival::goHome() {
  app_.navigation.reset(homeOf(app_.trace().run(), app_.document.request().function));
  if (app_.run().header.fix)
    app_.navigation.setBeside(partnerOf(app_.trace(), {}));
  home_ = app_.position();
}

bool Arrival::openOnTheBug() {
  const FixStory::Told *told = app_.fixStory.told();
  if (told == nullptr || homing_ || !home_)
    return false;
  const bool stayed = std::exchange(home_, std::nullopt) == app_.position() &&
                      app_.selection() == Selection{} && !app_.navigation.canGoBack();
  if (stayed)
    app_.navigation.go(told->position, told->selection);
  return stayed;
}

void Arrival::goBack() {
  home_.reset();
  const Trace &trace = app_.trace();
  const RunIndex run =
      trace.contains({.run = app_.position().run}) ? app_.position().run : RunIndex{};
  Position place = homeOf(trace.run(run), function_);
  place.run = run;
  const auto &passes = trace.run(run).function(place.function).passes;
  const auto same = std::ranges::find(passes, pass_, &PassRun::name);
  // One who stood on the input before any pass was run wants to see what the new ones did.
  if (same != passes.end() && same != passes.begin())
    place.pass = idAt<PassIndex>(same - passes.begin());
  const bool paired = app_.navigation.beside().has_value();
  app_.navigation.reset(place);
  if (paired)
    app_.navigation.setBeside(partnerOf(trace, run));
}

void Arrival::notePlace() {
  if (!app_.hasPass())
    return;
  function_ = app_.function().info.name;
  pass_ = app_.pass().name;
  const auto beside = app_.navigation.beside();
  if (beside && (beside == app_.position().run || indexOf(*beside) >= app_.trace().runs.size()))
    app_.navigation.setBeside(std::nullopt);
}

std::optional<Arrival::Stamp> Arrival::stampOfInput() const {
  const Document &document = app_.document;
  // Saving the walkthrough changes a trace file, and that is no reason to read it again.
  if (!document.fromFile() || document.tracePath() == document.request().input)
    return std::nullopt;
  std::error_code gone;
  const std::filesystem::path &file = document.request().input;
  return Stamp(std::filesystem::last_write_time(file, gone),
               std::filesystem::file_size(file, gone));
}

bool Arrival::watchInput() {
  const auto now = std::chrono::steady_clock::now();
  if (!app_.settings.reloadOnChange || app_.document.loading() ||
      now - watched_ < watchInterval / 2 || generation_ != app_.document.generation())
    return false;
  watched_ = now;
  const auto stamp = stampOfInput();
  if (std::exchange(seen_, stamp) != stamp || !stamp || stamp == loaded_)
    return false;
  loaded_ = stamp;
  app_.document.rerun(app_.document.request());
  app_.messages.inform(app_.document.request().input.filename().string() +
                       " changed, and was read again");
  return true;
}

} // namespace mirscope::gui
