/// The state of the window, as the small parts that panels read and command. It draws nothing.
#pragma once

#include "gui/state/commands.h"
#include "gui/state/figures.h"
#include "gui/state/findings.h"
#include "gui/state/fix_story.h"
#include "gui/state/host.h"
#include "gui/state/messages.h"
#include "gui/state/navigation.h"
#include "gui/state/overview.h"
#include "gui/state/scene.h"
#include "gui/state/settings.h"

namespace mirscope::gui {

struct App {
  App(Host &window, Settings saved, std::function<void()> wake)
      : host(window), settings(std::move(saved)), jobs(messages, std::move(wake)) {}

  Host &host;
  Settings settings;
  Messages messages;
  Jobs jobs;
  Commands commands{[this] { return hasPass(); }};
  Document document{jobs, messages};
  Navigation navigation;
  /// Of `navigation.position()`.
  Scene scene;
  /// Of its counterpart in `navigation.beside()`.
  Scene besideScene;
  /// Those two on shared lines.
  Scene pairScene;
  Findings findings;
  FixStory fixStory;
  Figures figures;
  Overview overview;

  /// Whether there is anything to show. `run`, `function` and `pass` need this.
  bool hasPass() const { return trace().contains(position()); }
  const Trace &trace() const { return document.trace(); }
  const Position &position() const { return navigation.position(); }
  const Selection &selection() const { return navigation.selection(); }
  const Run &run() const { return trace().run(position().run); }
  const FunctionTrace &function() const { return run().function(position().function); }
  const PassRun &pass() const { return function().pass(position().pass); }
  bool showsOverview() const {
    return hasPass() ? overview.isShownAt(position()) : overview.plan().has_value();
  }
  /// Whether the listing shows two runs, and the side that the current run then has.
  bool showsPair() const {
    return navigation.beside() && hasPass() &&
           counterpart(trace(), position(), *navigation.beside());
  }
  Side ownSide() const {
    return showsPair() && standsLeftOf(trace(), position().run, *navigation.beside()) ? Side::Before
                                                                                      : Side::After;
  }
  /// Of the current function; null until they are there.
  const Figures::OfFunction *currentFigures() { return figures.get(jobs, document, position()); }
  /// Another pass of the current function, whole.
  Position at(PassIndex other) const { return {position().run, position().function, other, {}}; }
};

} // namespace mirscope::gui
