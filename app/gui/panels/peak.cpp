#include "analysis/figures/peak.h"
#include "gui/panels/panel.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"

#include <fmt/format.h>

#include <utility>

namespace mirscope::gui {
namespace {

class PeakPanel : public Panel {
public:
  explicit PeakPanel(App &app) : app_(app) {
    app.commands.add({.id = "peak.go",
                      .title = "Go to the pressure peak",
                      .menu = Menu::Go,
                      .keys = {"F4"},
                      .run = [this] {
                        app_.host.showPanel("peak");
                        wantsPeak_ = true;
                      }});
  }

  std::string title() const override { return "Peak"; }

  /// F4 may come before the pressure is known.
  void update() override {
    if (std::exchange(opening_, app_.document.opening()) != app_.document.opening())
      bank_.reset();
    const PassViewRef &view = app_.scene.analysed();
    if (!wantsPeak_ || !view || app_.scene.position() != app_.position())
      return;
    wantsPeak_ = false;
    if (const Bank bank = bankFor(*view); view->pressure().peak[bank] > 0)
      app_.commands.defer(
          [this, view, bank] { selectRow(view->after(), rowAt(view->pressure().peakAt[bank])); });
  }

  void draw() override {
    const PassViewRef view = app_.scene.analysed();
    if (!app_.pass().mir)
      return paragraph("There is no pressure until the function has MIR.", palette().dim);
    if (!view)
      return pending(app_.scene.error());
    const Bank bank = bankFor(*view);
    for (const Bank each : {Bank::Vgpr, Bank::Agpr, Bank::Sgpr}) {
      if (chip(fmt::format("{} {}", bankName(each), view->pressure().peak[each]), each == bank)) {
        bank_ = each;
        app_.commands.request("peak.go");
      }
      ImGui::SameLine();
    }
    const auto *peak = peak_.get(
        app_.jobs, {view, bank},
        [trace = app_.document.share(), at = app_.position(), view, bank](const auto &stop) {
          return explainPeak(trace->run(at.run), at.function, at.pass, *view, bank, stop);
        });
    if (peak == nullptr)
      return pending(peak_.error());
    if (!*peak)
      return label("None is ever live.", palette().dim);
    drawPeak(*view, **peak);
  }

private:
  Bank bankFor(const PassView &view) const { return bank_ ? *bank_ : tightestBank(view); }

  /// A peak at a label is what is live into the block.
  void selectRow(const Listing &listing, Row row) {
    const ListedBlock &block = listing.block(listing.blockOf(row));
    if (block.firstInstr() == block.end)
      app_.navigation.showBlock(block.block->header.id);
    else
      app_.navigation.select({.instr = listing.instr(std::max(row, block.firstInstr()))->id()});
  }

  void drawPeak(const PassView &view, const Peak &peak) {
    const Listing &listing = view.after();
    label(peak.describe(), peak.dwords > peak.limit.value_or(peak.dwords) ? palette().warning : 0);
    ImGui::SameLine();
    if (link("in " + listing.block(listing.blockOf(peak.row)).name()))
      selectRow(listing, peak.row);
    paragraph("Occupancy: " + (peak.occupancy ? peak.occupancy->describe() : "unknown"),
              palette().dim);
    if (view.pressure().uncounted > 0)
      paragraph(fmt::format("{} registers have no bank yet, and are not counted.",
                            view.pressure().uncounted),
                palette().warning);
    for (const LiveGroup &group : peak.groups) {
      ImGui::PushID(&group);
      drawGroup(listing, peak, group);
      ImGui::PopID();
    }
  }

  void drawGroup(const Listing &listing, const Peak &peak, const LiveGroup &group) {
    const bool open = unfolded_.contains(group.opcode);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float share = static_cast<float>(group.dwords) / static_cast<float>(peak.dwords);
    ImGui::GetWindowDrawList()->AddRectFilled(
        plus(at, {0, px(3)}),
        plus(at, {std::max(share * px(70), px(2)), ImGui::GetTextLineHeight() - px(2)}),
        palette().bank(peak.bank));
    ImGui::Dummy({px(70), ImGui::GetTextLineHeight()});
    ImGui::SameLine();
    if (link((open ? "− " : "+ ") + group.describe()) && unfolded_.erase(group.opcode) == 0)
      unfolded_.insert(group.opcode);
    if (group.lengthenedBy) {
      ImGui::SameLine();
      label(fmt::format("{} lengthened by", group.lengthenedDwords), palette().dim);
      ImGui::SameLine();
      passLink(app_, app_.at(*group.lengthenedBy));
    }
    if (!open || !ImGui::BeginTable("values", 3))
      return;
    ImGui::TableSetupColumn("register", ImGuiTableColumnFlags_WidthFixed, px(130));
    visibleRows(group.values.size(), [&](std::size_t i) { drawValue(listing, group.values[i]); });
    ImGui::EndTable();
  }

  void drawValue(const Listing &listing, const LiveValue &value) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    regLink(app_, listing, value.reg);
    ImGui::TableNextColumn();
    if (value.def)
      if (const std::optional<Selection> clicked = mirText(app_, listing, *value.def))
        app_.navigation.select(*clicked);
    ImGui::TableNextColumn();
    if (!value.lengthened)
      return label("no pass lengthened it", palette().dim);
    passLink(app_, app_.at(value.lengthened->pass));
    ImGui::SameLine();
    label(fmt::format("{} → {} instructions", value.lengthened->from, value.lengthened->to),
          palette().dim);
  }

  App &app_;
  /// Empty until the user picks one.
  std::optional<Bank> bank_;
  std::uint64_t opening_ = 0;
  bool wantsPeak_ = false;
  std::set<std::string> unfolded_;
  Async<std::pair<ViewKey, Bank>, std::optional<Peak>> peak_;
};

} // namespace

std::unique_ptr<Panel> makePeakPanel(App &app) { return std::make_unique<PeakPanel>(app); }

} // namespace mirscope::gui
