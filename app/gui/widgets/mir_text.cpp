#include "gui/widgets/mir_text.h"

#include "gui/widgets/explain.h"
#include "gui/widgets/token_line.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope::gui {

ImU32 regColour(const Listing &listing, Reg reg) {
  if (reg.file == RegFile::None)
    return palette().dim;
  return reg.file == RegFile::Vcc ? palette().sgpr : palette().bank(listing.regInfo(reg).bank);
}

ImU32 tokenColour(const Listing &listing, const Token &token) {
  switch (token.kind) {
  case TokenKind::Register:
    return token.reg ? regColour(listing, *token.reg) : palette().text;
  case TokenKind::Opcode:
  case TokenKind::Value:
    return palette().text;
  default:
    return palette().dim;
  }
}

std::optional<Selection> mirText(const App &app, const Listing &listing, Row row) {
  const UseFont font(Font::Code);
  const float room = std::max(ImGui::GetContentRegionAvail().x, px(160));
  label("");
  const ImVec2 at = ImGui::GetItemRectMin();
  const ImVec2 corner = plus(at, {room, ImGui::GetTextLineHeight()});
  const DrawnLine drawn =
      drawTokens({.listing = listing,
                  .row = row,
                  .style = app.settings.exactText ? TextStyle::Exact : TextStyle::Compact,
                  .selected = app.selection().reg,
                  .hovered = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(at, corner)},
                 at, corner.x);
  ImGui::SameLine(0, 0);
  ImGui::Dummy({drawn.end - at.x, ImGui::GetTextLineHeight()});
  if (!drawn.pointed || !ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    return std::nullopt;
  return selectionAt(listing, row, drawn.pointed);
}

std::optional<Selection> mirText(const App &app, const Instr &instr) {
  auto alone = std::make_shared<Snapshot>();
  alone->blocks.push_back(std::make_shared<const Block>(Block{{}, {&instr}}));
  const Listing listing(std::move(alone), app.run().target, {});
  return mirText(app, listing, listing.blocks().front().firstInstr());
}

void regLink(App &app, const Listing &listing, Reg reg) {
  code(compactName(reg), regColour(listing, reg));
  if (!ImGui::IsItemHovered())
    return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  tooltip(explainReg(listing, reg));
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    app.navigation.select({.reg = reg.whole()});
}

void passLink(App &app, const Position &position, const std::optional<Selection> &selection) {
  if (!app.trace().contains(position))
    return label("a pass that is not in this trace", palette().faint);
  if (!link(app.trace().run(position.run).function(position.function).label(position.pass)))
    return;
  if (selection)
    app.navigation.go(position, *selection);
  else
    app.navigation.go(position);
}

std::string runName(const Trace &trace, RunIndex run) {
  const auto &fix = trace.run(run).header.fix;
  const auto sameMode = [&](const Run &other) { return other.header.fix == fix; };
  if (fix && std::none_of(trace.runs.data(), &trace.run(run), sameMode))
    return std::string(fixModeName(fix->mode));
  return fmt::format("run {}", indexOf(run) + 1);
}

} // namespace mirscope::gui
