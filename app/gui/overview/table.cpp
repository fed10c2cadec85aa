#include "gui/overview/table.h"

#include "gui/widgets/widgets.h"
#include "review/wording.h"
#include "support/demangle.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

std::string_view partingOf(const ReviewedFunction &function) {
  if (function.partsAt)
    return function.partsAt->label;
  if (!function.differs)
    return {};
  return function.a && function.b ? "the printer" : std::string_view(function.verdict);
}

std::string describeEntry(const ReviewEntry &entry) {
  const ReviewedFunction &function = *entry.function;
  std::string text = fmt::format("{}\n{}\n{}", demangled(function.name),
                                 entry.compile->origin.describe(), function.verdict);
  for (const CostRow &row : costTable)
    if (function.differsIn(row.cost))
      text += fmt::format("\n{} {}, {}", costCell(function, row.cost), row.name,
                          sinceText(function, row.cost));
  return text;
}

ImU32 colourOfCell(const ReviewedFunction &function, Cost cost, std::string_view text) {
  if (function.gains(cost))
    return palette().good;
  if (const std::int64_t change = function.worsening(cost); change != 0)
    return change > 0 ? palette().error : palette().text;
  return function.b || text == "0" ? palette().dim : palette().text;
}

/// The worse the greater.
std::pair<std::int64_t, std::int64_t> weightOf(const ReviewedFunction &function, Cost cost) {
  const std::optional<unsigned> value = (function.b ? *function.b : *function.a)[cost];
  if (!value)
    return {0, std::numeric_limits<std::int64_t>::min()};
  return {function.worsening(cost), cost == Cost::Waves ? -std::int64_t{*value} : *value};
}

} // namespace

void FunctionTable::drawControls(const Review &review) {
  ImGui::SetNextItemWidth(px(260));
  if (textField("##filter", filter_, "Filter by name, file or pass"))
    arrange();
  landmark("overview:filter", plus(ImGui::GetItemRectMin(), {px(20), px(8)}));
  if (!review.differs())
    return;
  ImGui::SameLine();
  if (chip("Only those that differ", onlyDiffering_)) {
    onlyDiffering_ = !onlyDiffering_;
    arrange();
  }
}

std::string_view FunctionTable::markOf(const ReviewEntry &entry) const {
  const ReviewedFunction &function = *entry.function;
  if (!function.newFindings.empty())
    return "NEW FINDING";
  if (!function.goneFindings.empty())
    return "FINDING GONE";
  if (review_->hasTwoSides || app_.overview.plan())
    return {};
  for (const Finding *finding : app_.findings.of(app_.position().run).list)
    if (finding->function == function.name)
      return finding->severity == Severity::Wrong ? "WRONG" : "SUSPICIOUS";
  return {};
}

void FunctionTable::gather() {
  lines_.clear();
  for (const ReviewEntry &entry : review_->worstFirst()) {
    Line &line = lines_.emplace_back(Line{entry, demangled(entry.function->name),
                                          entry.compile->origin.describe(), markOf(entry)});
    const std::string folder = (review_->folder / "").string();
    line.input.erase(0, line.input.starts_with(folder) ? folder.size() : 0);
    line.words = fmt::format("{} {} {} {}", line.name, entry.function->name, line.input,
                             partingOf(*entry.function));
    for (const std::optional<ReviewedPass> &pass : entry.function->since)
      line.words += pass ? ' ' + pass->label : "";
    line.words = lowerCase(line.words);
  }
  if (!review_->hasTwoSides)
    std::ranges::stable_partition(lines_, [](const Line &line) { return !line.mark.empty(); });
  costs_.clear();
  for (const CostRow &row : costTable)
    if (std::ranges::any_of(lines_, [&](const Line &line) {
          return !costCell(*line.entry.function, row.cost).empty();
        }))
      costs_.push_back(row.cost);
  arrange();
}

bool FunctionTable::comesBefore(const Line &a, const Line &b) const {
  if (const Cost *cost = std::get_if<Cost>(&*sortedBy_))
    return weightOf(*a.entry.function, *cost) > weightOf(*b.entry.function, *cost);
  if (*sortedBy_ == Key(Text::Parting))
    return partingOf(*a.entry.function) < partingOf(*b.entry.function);
  return *sortedBy_ == Key(Text::Name) ? a.name < b.name : a.input < b.input;
}

void FunctionTable::arrange() {
  shown_.clear();
  const std::string wanted = lowerCase(trim(filter_));
  const bool dropsSame = onlyDiffering_ && review_ && review_->differs();
  for (const Line &line : lines_)
    if (contains(line.words, wanted) && (line.entry.function->differs || !dropsSame))
      shown_.push_back(&line);
  if (sortedBy_)
    std::ranges::stable_sort(shown_, [&](const Line *a, const Line *b) {
      return reversed_ ? comesBefore(*b, *a) : comesBefore(*a, *b);
    });
}

std::vector<FunctionTable::Column> FunctionTable::layOut() const {
  const bool hasTwo = review_->hasTwoSides;
  const bool hasInputs = !review_->isOfOneCompile();
  const float room = ImGui::GetContentRegionAvail().x - px(16);
  const auto count = static_cast<float>(costs_.size());
  const float figure = std::min(px(hasTwo ? 96 : 88), room * 0.6F / std::max(count, 1.0F));
  const float parting = hasTwo ? std::min(px(190), room / 8) : 0;
  const float words = std::min(room - (figure * count) - parting, px(hasInputs ? 900 : 640));
  std::vector<Column> columns{{Text::Name, "function", 0, hasInputs ? words / 2 : words}};
  if (hasInputs)
    columns.push_back({Text::Input, "input", 0, words / 2});
  for (const Cost cost : costs_)
    columns.push_back({cost, costTable.at(indexOf(cost)).title, 0, figure});
  if (hasTwo)
    columns.push_back({Text::Parting, "they part at", 0, parting});
  float left = ImGui::GetCursorScreenPos().x;
  for (Column &column : columns)
    column.left = std::floor(std::exchange(left, left + column.width));
  return columns;
}

void FunctionTable::drawHeading(const Column &column) {
  const UseFont font(Font::Small);
  const bool isSorted = sortedBy_ == column.key;
  const std::string_view arrow = reversed_ ? " ↑" : " ↓";
  const std::string title =
      elide(fmt::format("{}{}", column.title, isSorted ? arrow : ""), column.width - px(6));
  const Cost *cost = std::get_if<Cost>(&column.key);
  const float indent = cost != nullptr ? column.width - px(14) - textWidth(title) : 0;
  ImGui::SetCursorScreenPos({column.left + std::floor(indent), ImGui::GetCursorScreenPos().y});
  if (link(title)) {
    // Down, up, and then worst first again.
    sortedBy_ = isSorted && reversed_ ? std::nullopt : std::optional(column.key);
    reversed_ = isSorted && !reversed_;
    arrange();
  }
  tooltip(cost != nullptr ? costTable.at(indexOf(*cost)).name : "");
  ImGui::SameLine();
}

void FunctionTable::drawLine(const Line &line, const std::vector<Column> &columns) {
  const ReviewedFunction &function = *line.entry.function;
  const float top = ImGui::GetCursorScreenPos().y;
  const bool clicked = listRow(false);
  std::optional<Cost> pointed;
  for (const Column &column : columns) {
    const float right = column.left + column.width - px(14);
    if (const Cost *cost = std::get_if<Cost>(&column.key)) {
      const std::string text = elide(costCell(function, *cost), column.width - px(4));
      drawText({std::floor(right - textWidth(text)), top}, colourOfCell(function, *cost, text),
               text);
      const float mouse = ImGui::GetMousePos().x;
      pointed = mouse >= column.left && mouse < column.left + column.width ? *cost : pointed;
    } else if (column.key != Key(Text::Name)) {
      drawText({column.left, top}, palette().dim,
               elide(column.key == Key(Text::Input) ? line.input : partingOf(function),
                     right - column.left));
    } else {
      const bool isKernel = (function.a ? *function.a : *function.b).isKernel == true;
      const std::string_view aside = line.mark.empty() && isKernel ? "kernel" : line.mark;
      const ImU32 alarm = function.goneFindings.empty() || !function.newFindings.empty()
                              ? palette().error
                              : palette().good;
      const float end = drawText({column.left, top}, palette().text,
                                 elide(line.name, right - column.left - textWidth(aside)));
      const UseFont font(Font::Small);
      drawText({end + px(8), top + px(1)}, line.mark.empty() ? palette().faint : alarm, aside);
    }
  }
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
  if (ImGui::IsItemHovered())
    tooltip(describeEntry(line.entry));
  if (clicked)
    opener_.open(line.entry, pointed);
}

void FunctionTable::draw(const std::shared_ptr<const Review> &review) {
  const std::size_t findings = app_.findings.of(app_.position().run).list.size();
  if (review != review_ || findings != findings_) {
    review_ = review;
    findings_ = findings;
    gather();
  }
  const std::vector<Column> columns = layOut();
  for (const Column &column : columns)
    drawHeading(column);
  ImGui::NewLine();
  ImGui::Separator();
  child("functions", {0, 0}, [&] {
    ImGui::Dummy({0, 0});
    if (shown_.empty())
      label(filter_.empty() ? "No function differs." : "No function matches.", palette().dim);
    visibleRows(shown_.size(), [&](std::size_t i) { drawLine(*shown_[i], columns); });
  });
}

} // namespace mirscope::gui
