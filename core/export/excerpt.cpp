#include "export/excerpt.h"

#include "analysis/compare/ir_diff.h"
#include "analysis/pass_view.h"
#include "analysis/tokens.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::exports {
namespace {

constexpr std::size_t excerptContext = 2;

std::string diffRow(char mark, const Listing &listing, Row row, const Listing &other) {
  const Instr *instr = listing.instr(row);
  const auto twin = instr != nullptr ? other.rowOf(instr->id()) : std::nullopt;
  const std::vector<bool> keep =
      twin ? changedOperands(*instr, *other.instr(*twin)) : std::vector<bool>();
  const bool wholeLabel = instr == nullptr && mark != ' ';
  std::string text = fmt::format("{} {}", mark, instr != nullptr ? "  " : "");
  for (const Token &token :
       tokenize(listing, row, wholeLabel ? TextStyle::Exact : TextStyle::Compact, keep))
    text += token.text;
  return text;
}

std::string diffRows(const PassView &view, const DiffLine &line, bool withRenames) {
  if (line.change == Change::Same || (line.renamed && !withRenames))
    return diffRow(' ', view.after(), *line.after, view.before());
  std::string text = line.before ? diffRow('-', view.before(), *line.before, view.after()) : "";
  if (line.after)
    text += (text.empty() ? "" : "\n") + diffRow('+', view.after(), *line.after, view.before());
  const bool moved = line.change == Change::MovedAway || line.change == Change::MovedHere;
  return moved ? text + "   ; moved" : text;
}

} // namespace

Excerpt::Excerpt(const Trace &trace, const Position &position, std::optional<InstrId> selected) {
  const Run &run = trace.run(position.run);
  const PassRun &pass = run.function(position.function).pass(position.pass);
  if (pass.kind == PassKind::Assembly)
    for (const AssemblyLine &line : pass.details->assembly) {
      if (selected && line.instr == selected)
        focus_ = entries_.size();
      entries_.push_back({"  " + line.text});
    }
  else if (pass.mir)
    addMachineCode(run, position, selected);
  else
    addText(run.function(position.function), position.pass);
  if (focus_)
    entries_[*focus_].text += "   ; <- here";
}

void Excerpt::addMachineCode(const Run &run, const Position &position,
                             std::optional<InstrId> selected) {
  const PassView view(run, position.function, position.pass, position.step, nullptr,
                      DebugInstrs::Hidden);
  const bool withRenames = std::ranges::all_of(view.diff().lines, &DiffLine::isQuiet);
  for (const DiffLine &line : view.diff().lines) {
    const Instr *instr =
        line.after ? view.after().instr(*line.after) : view.before().instr(*line.before);
    if (instr != nullptr && instr->id() == selected && (line.after || !focus_))
      focus_ = entries_.size();
    entries_.push_back({diffRows(view, line, withRenames),
                        withRenames ? line.renamed : !line.isQuiet(), instr == nullptr});
  }
}

void Excerpt::addText(const FunctionTrace &function, PassIndex pass) {
  const TextDiff diff = findIrDiff(function.irBefore(pass), function.pass(pass).ir);
  for (const TextPair &line : diff.lines) {
    const bool changed = line.change != Change::Same;
    std::string text = changed && line.before ? "- " + diff.before[*line.before] : "";
    if (line.after)
      text += fmt::format("{}{} {}", text.empty() ? "" : "\n", changed ? '+' : ' ',
                          diff.after[*line.after]);
    entries_.push_back({std::move(text), changed});
  }
}

std::vector<bool> Excerpt::choose(std::size_t room) const {
  std::vector<bool> shown(entries_.size());
  const auto show = [&](std::size_t index) {
    if (room > 0 && index < shown.size() && !shown[index]) {
      shown[index] = true;
      --room;
    }
  };
  const auto showAround = [&](std::size_t middle, std::size_t reach) {
    for (std::size_t distance = 0; distance <= reach; ++distance) {
      show(middle - std::min(middle, distance));
      show(middle + distance);
    }
    for (std::size_t i = middle + 1; room > 0 && i-- > 0;)
      if (entries_[i].isLabel)
        return show(i);
  };
  if (focus_)
    showAround(*focus_, 2 * excerptContext);
  for (std::size_t i = 0; i < entries_.size() && room > 0; ++i)
    if (entries_[i].changed)
      showAround(i, excerptContext);
  if (std::ranges::none_of(entries_, &Entry::changed) && !focus_)
    showAround(0, room);
  // A line that says what is left out is no shorter than one line.
  for (std::size_t i = 0; i < shown.size(); ++i)
    if ((i == 0 || shown[i - 1]) && (i + 1 == shown.size() || shown[i + 1]))
      shown[i] = true;
  return shown;
}

std::string Excerpt::print(std::size_t room) const {
  const std::vector<bool> shown = choose(room);
  std::string out;
  for (std::size_t i = 0; i < entries_.size();) {
    if (shown[i]) {
      out += entries_[i++].text + '\n';
      continue;
    }
    const std::size_t first = i;
    std::size_t changed = 0;
    for (; i < entries_.size() && !shown[i]; ++i)
      changed += entries_[i].changed ? 1 : 0;
    out += fmt::format("@@ {} lines left out{} @@\n", i - first,
                       changed > 0 ? fmt::format(", {} of them changed", changed) : "");
  }
  return out;
}

} // namespace mirscope::exports
