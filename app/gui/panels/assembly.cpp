#include "gui/panels/line_finder.h"
#include "gui/panels/panel.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <algorithm>
#include <utility>

namespace mirscope::gui {
namespace {

/// Takes the place of the listing at the assembly printer: each line beside the MIR behind it.
class AssemblyPanel : public Panel {
public:
  explicit AssemblyPanel(App &app) : app_(app) {
    app.commands.add(
        {.id = "assembly.go",
         .title = "Go to the assembly",
         .menu = Menu::Go,
         .keys = {"A"},
         .run =
             [this] {
               const std::size_t last = app_.function().passes.size() - 1;
               app_.navigation.go(app_.at(idAt<PassIndex>(last)), app_.selection());
             },
         .enabled = [this] { return !app_.function().passes.back()->details->assembly.empty(); }});
    addFindCommands(app, "assembly", "the assembly", finder_, [this] { return wantsMainArea(); });
  }

  bool wantsMainArea() const override { return !app_.pass().details->assembly.empty(); }

  void drawMain() override {
    const std::vector<AssemblyLine> &lines = app_.pass().details->assembly;
    const float split = ImGui::GetContentRegionAvail().x / 2;
    ImGui::AlignTextToFramePadding();
    label("Assembly", palette().dim);
    ImGui::SameLine();
    if (button("Copy all")) {
      std::string text;
      for (const AssemblyLine &line : lines)
        text += line.text + '\n';
      ImGui::SetClipboardText(text.c_str());
    }
    const std::optional<std::size_t> found =
        finder_.draw(lines.size(), [&](std::size_t index) { return lines[index].text; });
    if (found)
      app_.navigation.selectInPlace({.instr = lines[*found].instr});
    ImGui::SameLine(split);
    label("The MIR that each line was printed for", palette().dim);
    const UseFont font(Font::Code);
    child("lines", {0, -ImGui::GetStyle().ItemSpacing.y}, [&] {
      if (const std::optional<std::size_t> line = found ? found : lineToReveal(lines))
        scrollTo(*line);
      visibleRows(lines.size(), [&](std::size_t index) { drawLine(lines[index], split); });
    });
  }

private:
  std::optional<std::size_t> lineToReveal(const std::vector<AssemblyLine> &lines) {
    const std::pair asked(app_.navigation.reveal().serial, app_.position());
    if (std::exchange(revealed_, asked) == asked || !app_.selection().instr)
      return std::nullopt;
    const auto line = std::ranges::find(lines, app_.selection().instr, &AssemblyLine::instr);
    return line == lines.end() ? std::nullopt : std::optional(line - lines.begin());
  }

  static void scrollTo(std::size_t line) {
    const float height = ImGui::GetTextLineHeightWithSpacing();
    const float top = static_cast<float>(line) * height;
    const float view = ImGui::GetWindowHeight();
    if (top < ImGui::GetScrollY() || top + height > ImGui::GetScrollY() + view)
      ImGui::SetScrollY(std::max(0.0F, top - (view / 3)));
  }

  void drawLine(const AssemblyLine &line, float split) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    if (listRow(line.instr && line.instr == app_.selection().instr) && line.instr)
      app_.navigation.selectInPlace({.instr = line.instr});
    std::string text(trim(line.text));
    std::ranges::replace(text, '\t', ' ');
    const float indent = line.text.starts_with('\t') || line.text.starts_with(' ') ? px(24) : px(6);
    drawText(plus(at, {indent, 0}), line.instr ? palette().text : palette().dim,
             elide(text, line.instr ? split - indent - px(12) : 2 * split));
    const PassViewRef &view = app_.scene.listed();
    const std::optional<Row> row =
        view && line.instr ? view->after().rowOf(*line.instr) : std::nullopt;
    ImGui::SetCursorScreenPos(plus(at, {split, 0}));
    if (!row)
      ImGui::Dummy({1, ImGui::GetTextLineHeight()});
    else if (const std::optional<Selection> clicked = mirText(app_, view->after(), *row))
      app_.navigation.selectInPlace(*clicked);
  }

  App &app_;
  LineFinder finder_;
  std::optional<std::pair<std::uint64_t, Position>> revealed_;
};

} // namespace

std::unique_ptr<Panel> makeAssemblyPanel(App &app) { return std::make_unique<AssemblyPanel>(app); }

} // namespace mirscope::gui
