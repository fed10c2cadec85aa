#include "gui/state/fix_story.h"

#include "analysis/steps/parting.h"
#include "trace/other_runs.h"
#include "walkthrough/opening.h"

namespace mirscope::gui {
namespace {

std::optional<FixStory::Told> tellStory(const Trace &trace, const std::vector<CheckReport> &checks,
                                        const std::optional<std::string> &function) {
  const std::optional<FixModes> modes = findFixModes(trace, checks, function);
  if (!modes)
    return std::nullopt;
  const FixOpening opening = findOpening(*modes);
  FixStory::Told told{opening.position, opening.selection, opening.sentence, opening.showsBug};
  for (const auto *mode : {&modes->off, &modes->on, &modes->review})
    if (const auto other = *mode ? partnerOf(trace, (*mode)->run) : std::nullopt)
      if (const std::optional<Position> parting = findParting(trace, (*mode)->at({}), *other))
        told.partings[(*mode)->run] = *parting;
  return told;
}

} // namespace

void FixStory::update(Jobs &jobs, const Document &document, const Findings &findings) {
  told_ = nullptr;
  const std::vector<Run> &runs = document.trace().runs;
  if (document.loading() || runs.empty() || !runs.front().header.fix)
    return;
  for (std::size_t i = 0; i < runs.size(); ++i)
    if (!findings.of(idAt<RunIndex>(i)).complete)
      return;
  const std::pair key(document.generation(), runs.size());
  std::vector<CheckReport> checks;
  for (std::size_t i = 0; i < runs.size() && !find_.has(key); ++i)
    checks.push_back(findings.of(idAt<RunIndex>(i)).report);
  told_ = find_.get(jobs, key,
                    [trace = document.share(), checks = std::move(checks),
                     function = document.request().function](const std::stop_token &) {
                      return tellStory(*trace, checks, function);
                    });
}

} // namespace mirscope::gui
