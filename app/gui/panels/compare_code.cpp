#include "gui/panels/compare_code.h"

#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <utility>

namespace mirscope::gui {
namespace {

std::string sideTitle(const Trace &trace, std::string_view side, const Position &at) {
  return fmt::format("{} ({}) after {}", side, runName(trace, at.run),
                     trace.run(at.run).function(at.function).label(at.pass));
}

} // namespace

void ComparedCode::draw(App &app, const Position &a, const Position &b) {
  const PassComparison *result =
      result_.get(app.jobs, {app.document.generation(), a, b},
                  [trace = app.document.share(), a, b](const auto &) {
                    return comparePasses({trace->run(a.run), a.function, a.pass},
                                         {trace->run(b.run), b.function, b.pass});
                  });
  if (result == nullptr)
    return pending(result_.error());
  const PassComparison &comparison = *result;
  if (std::exchange(shown_, result_.latest()) != result_.latest())
    lines_.reset(comparison.diff);
  ImGui::AlignTextToFramePadding();
  if (comparison.same) {
    label(fmt::format("The {} is the same, numbering aside", formName(comparison.form)));
  } else {
    label(fmt::format("The {} differs: {}", formName(comparison.form),
                      comparison.diff.counts.summary()));
    ImGui::SameLine();
    label("lines paired:", palette().dim);
    ImGui::SameLine();
    provenanceBadge(comparison.pairing);
  }
  lines_.drawControls(comparison.diff);
  lines_.draw(comparison.diff, sideTitle(app.trace(), "A", a), sideTitle(app.trace(), "B", b),
              [](const TextPair &) { return false; });
}

} // namespace mirscope::gui
