#include "gui/shell/screenshot.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "fix_catalog/catalog.h"
#include "load/load.h"
#include "support/error.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <fmt/format.h>

namespace mirscope::cli {
namespace {

struct ScreenshotOptions {
  Request request;
  std::filesystem::path output;
  std::optional<std::string> fix;
  std::optional<std::string> pass;
  std::optional<unsigned> step;
  std::string size = "1600x900";
  std::string theme = "dark";
  unsigned zoom = 100;
  SideChoice a;
  SideChoice b;
  gui::Shot shot;
};

gui::Settings settingsOf(const ScreenshotOptions &options) {
  const std::vector<std::string_view> sides = split(options.size, 'x');
  const int width = sides.size() == 2 ? parseNumber<int>(sides[0]).value_or(0) : 0;
  const int height = sides.size() == 2 ? parseNumber<int>(sides[1]).value_or(0) : 0;
  if (width < gui::minWindowWidth || height < gui::minWindowHeight ||
      std::max(width, height) > gui::maxWindowSide)
    throw UserError(fmt::format("--size {}: give WIDTHxHEIGHT, from {}x{} to {}x{}", options.size,
                                gui::minWindowWidth, gui::minWindowHeight, gui::maxWindowSide,
                                gui::maxWindowSide));
  const float zoom = static_cast<float>(options.zoom) / 100;
  if (zoom < gui::minZoom || zoom > gui::maxZoom)
    throw UserError(fmt::format("--zoom {}: give a percentage from {:.0f} to {:.0f}", options.zoom,
                                gui::minZoom * 100, gui::maxZoom * 100));
  return {.theme = options.theme == "light" ? gui::Theme::Light : gui::Theme::Dark,
          .zoom = zoom,
          .windowWidth = width,
          .windowHeight = height};
}

/// Empty for where the window opens by itself.
std::optional<Position> positionOf(const Run &run, const ScreenshotOptions &options) {
  const FunctionIndex function = findFunction(run, options.request.function);
  if (!options.pass)
    return std::nullopt;
  return Position{{}, function, findPass(run.function(function), options.pass), {}};
}

ExitStatus screenshot(ScreenshotOptions options) {
  Request &request = options.request;
  gui::Shot &shot = options.shot;
  shot.settings = settingsOf(options);
  if (options.step)
    shot.step = StepCount{*options.step};
  if (options.fix) {
    request.fix = FixChoice{std::string(findFix(*options.fix).name), FixMode::Off};
    request.withOtherModes = true;
  }
  checkOutputs(request, options.output);
  Trace trace;
  ExitStatus status = ExitStatus::Done;
  shot.plan = planForWindow(request, options.a, options.b);
  if (!shot.plan && (request.fix || !request.input.empty())) {
    trace = load(request);
    status = reportOutcome(trace.run());
    if (status != ExitStatus::Done && trace.run().functions.empty())
      return status;
    shot.position = positionOf(trace.run(), options);
  } else if (options.pass || options.step) {
    throw UserError("--pass and --step need one INPUT or --fix");
  }
  shot.request = request;
  gui::saveScreenshot(std::move(trace), shot, options.output);
  return status;
}

} // namespace

Action declareScreenshot(Options &options) {
  auto values = std::make_shared<ScreenshotOptions>();
  options.add("INPUT", values->request.input,
              std::string(inputHelp) + ". With neither this nor --fix, the gallery");
  addRequestOptions(options, values->request);
  addSideOptions(options, values->a, values->b);
  options.add("-o,--output", values->output, "The PNG file to write").valueName("FILE").required();
  options.add("--fix", values->fix, "Show this fix, off beside on").valueName("NAME");
  addPassOption(options, values->pass);
  addLaunchOptions(options, values->request.launch);
  options.add("--step", values->step, "Show the function after this many steps of the pass");
  options.add("--select", values->shot.select, "Select the first instruction that has this text")
      .valueName("TEXT");
  options.add("--register", values->shot.reg, "Select this register: %4, $vgpr0 or %stack.0")
      .valueName("REG");
  options.add("--panel", values->shot.panel, "Bring this panel to the front").valueName("NAME");
  options
      .add("--do", values->shot.actions,
           "Then 'press KEY', 'click TEXT', 'hover TEXT' or 'type TEXT'; may be repeated")
      .valueName("ACTION");
  options.add("--size", values->size, "In pixels (default 1600x900)").valueName("WxH");
  options.add("--zoom", values->zoom, "As a percentage (default 100)");
  options.add("--theme", values->theme, "The colours (default dark)").oneOf({"dark", "light"});
  options.examples("  mirscope screenshot k.ll --pass greedy,2 -o k.png -- -mcpu=gfx90a\n"
                   "  mirscope screenshot --fix agpr-copy --do 'press F6' -o fix.png");
  return [values] { return screenshot(*values); };
}

} // namespace mirscope::cli
