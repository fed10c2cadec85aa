#include "report/view.h"

#include "report/rows.h"
#include "report/written_views.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>

namespace mirscope::report {

#define MIRSCOPE_DECLARE_VIEW(name)                                                                \
  std::string name##Text(const Subject &subject);                                                  \
  Json name##Json(const Subject &subject)

MIRSCOPE_DECLARE_VIEW(functions);
MIRSCOPE_DECLARE_VIEW(passes);
MIRSCOPE_DECLARE_VIEW(diff);
MIRSCOPE_DECLARE_VIEW(decisions);
MIRSCOPE_DECLARE_VIEW(schedule);
MIRSCOPE_DECLARE_VIEW(waits);
MIRSCOPE_DECLARE_VIEW(history);
MIRSCOPE_DECLARE_VIEW(metrics);
MIRSCOPE_DECLARE_VIEW(peak);
MIRSCOPE_DECLARE_VIEW(loops);
MIRSCOPE_DECLARE_VIEW(cfg);

std::string mirText(const Subject &subject);
std::string stepsText(const Subject &subject);
std::string intervalsText(const Subject &subject);
std::string pressureText(const Subject &subject);
std::string execText(const Subject &subject);
std::string copiesText(const Subject &subject);
std::string insertedText(const Subject &subject);

std::optional<PassIndex> lastAllocator(const FunctionTrace &function);
std::optional<PassIndex> firstScheduler(const FunctionTrace &function);
std::string decisionsLack(const Subject &subject);
std::string scheduleLack(const Subject &subject);

template <void (*Write)(const Subject &, JsonWriter &)> Json parsed(const Subject &subject) {
  JsonWriter out;
  Write(subject, out);
  return Json::parse(out.text());
}

std::span<const View> views() {
  using enum ViewInput;
  static constexpr std::array table{
      View{"functions", "what each function costs in the end", Any, functionsText, functionsJson},
      View{"passes", "every pass, and what it changed", Any, passesText, passesJson},
      View{"mir", "the function after the pass", Any, mirText, parsed<writeMir>, true},
      View{"diff", "before and after, paired by instruction", Any, diffText, diffJson},
      View{"steps", "the edits or decisions inside the pass", Mir, stepsText, parsed<writeSteps>},
      View{"decisions", "what the register allocator decided, and why", Mir, decisionsText,
           decisionsJson, false, lastAllocator, decisionsLack},
      View{"schedule", "what the scheduler did with each region", Mir, scheduleText, scheduleJson,
           false, firstScheduler, scheduleLack},
      View{"intervals", "live intervals", WholeMir, intervalsText, parsed<writeIntervals>, true},
      View{"pressure", "live dwords by bank", WholeMir, pressureText, parsed<writePressure>, true},
      View{"exec", "EXEC regions", Mir, execText, parsed<writeExec>, true},
      View{"copies", "copy chains, the costliest first", WholeMir, copiesText, parsed<writeCopies>,
           true},
      View{"inserted", "the copies that the pass added", Mir, insertedText, parsed<writeInserted>},
      View{"waits", "why each wait and nop is there", Mir, waitsText, waitsJson, true},
      View{"history", "where an instruction came from", Mir, historyText, historyJson},
      View{"metrics", "pressure, occupancy and copies across passes", Any, metricsText,
           metricsJson},
      View{"peak", "what is live at the pressure peak, and why", WholeMir, peakText, peakJson,
           true},
      View{"loops", "what each loop spends on spills, moves and waits", Mir, loopsText, loopsJson,
           true},
      View{"cfg", "the control-flow graph", Mir, cfgText, cfgJson, true},
  };
  return table;
}

const View &halfDoneView() {
  static constexpr View view{.text =
                                 [](const Subject &subject) {
                                   return fmt::format("{}\n{}\n", subject.heading(),
                                                      subject.view.halfDone());
                                 },
                             .json =
                                 [](const Subject &subject) {
                                   Json json = placeJson(subject);
                                   json["half_done"] = subject.view.halfDone();
                                   return json;
                                 }};
  return view;
}

std::string Subject::heading() const {
  const std::string &name = function().info.name;
  if (beforePass)
    return fmt::format("{} before {}", name, function().label(*beforePass));
  if (view.pass().kind == PassKind::Input)
    return name + " as it was read";
  if (const auto step = view.step())
    return fmt::format("{} after step {} of {}", name, indexOf(*step), function().label(passIndex));
  return fmt::format("{} after {}", name, function().label(passIndex));
}

} // namespace mirscope::report
