/// Opens a trace in the window without a display, visits every pass that changed its largest
/// function, and prints what that took as one JSON object. `bench.py` runs this.
#include "gui/shell/headless.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ctime>

using namespace mirscope;

namespace {

double wallSeconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double threadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
}

void report(const char *name, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  fmt::print(R"("{0}_median": {1}, "{0}_worst": {2}, )", name, seconds.at(seconds.size() / 2),
             seconds.back());
}

FunctionIndex largestFunction(const Run &run) {
  const auto size = [](const FunctionTrace &function) {
    return function.passes.back()->mir ? function.passes.back()->mir->instrCount() : 0;
  };
  return idAt<FunctionIndex>(static_cast<std::size_t>(
      std::ranges::max_element(run.functions, {}, size) - run.functions.begin()));
}

/// The mean over a few pages of the listing.
double frameSeconds(gui::Headless &window) {
  constexpr int frames = 10;
  const double start = threadSeconds();
  for (int i = 0; i < frames; ++i) {
    window.shell().push(gui::KeyPress::parse(i < frames / 2 ? "PageDown" : "PageUp"));
    window.shell().buildFrame();
  }
  return (threadSeconds() - start) / frames;
}

void visitPasses(gui::Headless &window) {
  gui::App &app = window.app();
  const FunctionIndex index = largestFunction(app.trace().run());
  const FunctionTrace function = app.trace().run().function(index);
  std::vector<double> listed;
  std::vector<double> analysed;
  std::vector<double> frames;
  for (std::size_t i = 0; i < function.passes.size(); ++i) {
    const PassRun &pass = *function.passes[i];
    if (!pass.changed || pass.kind != PassKind::Machine || !pass.mir)
      continue;
    const Position position{{}, index, idAt<PassIndex>(i), {}};
    const double start = wallSeconds();
    app.navigation.go(position);
    window.runUntil([&] { return app.scene.position() == position && app.scene.listed(); });
    listed.push_back(wallSeconds() - start);
    window.runUntil([&] { return app.scene.analysed() != nullptr; });
    analysed.push_back(wallSeconds() - start);
    frames.push_back(frameSeconds(window));
  }
  report("listing", listed);
  report("step", analysed);
  report("frame", frames);
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: bench_window TRACE\n");
    return 2;
  }
  gui::Headless window({.windowWidth = 1920, .windowHeight = 1080});
  gui::App &app = window.app();
  const double start = wallSeconds();
  app.document.open({.input = argv[1]});
  window.runUntil([&] { return app.hasPass(); });
  fmt::print(R"({{"first_frame": {}, )", wallSeconds() - start);
  window.runUntil([&] { return !app.document.loading() && app.scene.listed(); });
  fmt::print(R"("opened": {}, )", wallSeconds() - start);
  visitPasses(window);
  // The check of the last and largest passes belongs in the peak of memory.
  window.settle();
  fmt::print("\"functions\": {}}}\n", app.run().functions.size());
}
