#include "analysis/figures/peak.h"
#include "gui/panels/panel.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <fmt/format.h>

#include <utility>

namespace mirscope::gui {
namespace {

class PeakPanel : public Panel {
public:
  explicit PeakPanel(App &app) : app_(app) {
    app.commands.add({.id = "peak.go",
                      .title = "Go to the pressure peak that the allocator met",
                      .menu = Menu::Go,
                      .keys = {"F4"},
                      .run = [this] {
                        app_.host.showPanel("peak");
                        wantsPeak_ = wantsMet_ = true;
                      }});
  }

  std::string title() const override { return "Peak"; }

  /// F4 may come before the figures and the pressure are known.
  void update() override {
    if (std::exchange(opening_, app_.document.opening()) != app_.document.opening()) {
      bank_.reset();
      const std::optional<unsigned> bytes = app_.document.request().launch.ldsBytes;
      lds_ = bytes ? std::to_string(*bytes) : "";
    }
    if (app_.hasPass())
      app_.figures.launch.ldsBytes =
          ldsFault().empty() ? parseNumber<unsigned>(lds_) : std::nullopt;
    const Figures::OfFunction *figures =
        wantsPeak_ && app_.hasPass() ? app_.currentFigures() : nullptr;
    if (figures == nullptr)
      return;
    const Diagnosis &diagnosis = figures->diagnosis;
    if (std::exchange(wantsMet_, false) &&
        (app_.position().pass > diagnosis.met || !app_.pass().mir)) {
      bank_.reset();
      return app_.navigation.go(app_.at(diagnosis.met));
    }
    const PassViewRef &view = app_.scene.analysed();
    if (!view || app_.scene.position() != app_.position())
      return;
    wantsPeak_ = false;
    if (const Bank bank = bankFor(diagnosis, *view); view->pressure().load[bank] > 0)
      app_.commands.defer(
          [this, view, bank] { selectRow(view->after(), rowAt(view->pressure().peakAt[bank])); });
  }

  void draw() override {
    const Figures::OfFunction *figures = app_.currentFigures();
    if (figures == nullptr)
      return pending(app_.figures.error());
    const Diagnosis &diagnosis = figures->diagnosis;
    paragraph(diagnosis.sentence, diagnosis.isTrouble() ? palette().warning : 0);
    const PassViewRef view = app_.scene.analysed();
    if (!app_.pass().mir)
      return paragraph("There is no pressure until the function has MIR.", palette().dim);
    if (!view)
      return pending(app_.scene.error());
    if (!view->halfDone().empty())
      return paragraph(view->halfDone(), palette().dim);
    const Bank bank = bankFor(diagnosis, *view);
    drawChoices(diagnosis, view->pressure(), bank);
    const Launch launch = app_.figures.launch;
    const auto *peak = peak_.get(app_.jobs, {view, bank, launch},
                                 [trace = app_.document.share(), at = app_.position(), view, bank,
                                  launch](const auto &stop) {
                                   return explainPeak(trace->run(at.run), at.function, at.pass,
                                                      *view, bank, launch, stop);
                                 });
    if (peak == nullptr)
      return pending(peak_.error());
    if (!*peak)
      return label("None is ever live.", palette().dim);
    drawPeak(*view, **peak);
  }

private:
  Bank bankFor(const Diagnosis &diagnosis, const PassView &view) const {
    return bank_ ? *bank_ : diagnosis.bankToExplain(app_.position().pass, view);
  }

  void drawChoices(const Diagnosis &diagnosis, const Pressure &pressure, Bank bank) {
    for (const Bank each : {Bank::Vgpr, Bank::Agpr, Bank::Av, Bank::Sgpr}) {
      if (each == Bank::Av && each != bank && pressure.peak.av == 0)
        continue;
      const std::string_view name = each == Bank::Av ? "All vector" : bankName(each);
      if (chip(fmt::format("{} {}", name, pressure.load[each]), each == bank)) {
        bank_ = each;
        wantsPeak_ = true;
      }
      ImGui::SameLine();
    }
    if (app_.function().info.dynamicLds != false) {
      drawLdsField();
      ImGui::SameLine();
    }
    if (app_.position().pass <= diagnosis.met)
      label(app_.position().pass == diagnosis.met && diagnosis.spilled ? "as the allocator met it"
                                                                       : "",
            palette().dim);
    else if (link("Show what the allocator met"))
      app_.commands.request("peak.go");
  }

  void drawLdsField() {
    ImGui::SetNextItemWidth(textWidth("Dynamic LDS, in bytes") + px(16));
    textField("##lds", lds_, "Dynamic LDS, in bytes", ImGuiInputTextFlags_CharsDecimal);
    tooltip("The bytes of LDS that each work-group is launched with, on top of the kernel's own.");
    landmark("peak:lds", plus(ImGui::GetItemRectMin(), {px(6), px(6)}));
    if (lds_.empty())
      return;
    const std::string fault = ldsFault();
    ImGui::SameLine();
    label(fault.empty() ? "bytes of LDS" : fault, fault.empty() ? palette().dim : palette().error);
  }

  std::string ldsFault() const {
    const Launch launch{parseNumber<unsigned>(lds_)};
    return launch.ldsBytes ? findLaunchFault(app_.function(), launch) : "is no number of bytes";
  }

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
    if (link(listing.block(listing.blockOf(peak.row)).name()))
      selectRow(listing, peak.row);
    ImGui::SameLine();
    paragraph(peak.describe(),
              peak.dwords > peak.limit.value_or(peak.dwords) ? palette().warning : 0);
    if (view.pressure().splitUnknown)
      paragraph(unknownSplit, palette().dim);
    paragraph("Occupancy: " + (peak.occupancy ? peak.occupancy->describe() : "unknown"),
              palette().dim);
    if (view.pressure().uncounted > 0)
      paragraph(fmt::format("{} registers have no bank yet, and are not counted.",
                            view.pressure().uncounted),
                palette().warning);
    if (!peak.bySource.empty()) {
      for (const bool choice : {true, false}) {
        if (chip(choice ? "By source" : "By opcode", choice == isBySource_))
          isBySource_ = choice;
        if (choice)
          ImGui::SameLine();
      }
      if (isBySource_)
        return drawSources(peak);
    }
    for (const LiveGroup &group : peak.groups) {
      ImGui::PushID(&group);
      drawGroup(listing, peak, group);
      ImGui::PopID();
    }
  }

  static void drawShare(unsigned dwords, unsigned of, ImU32 colour) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float share = std::min(static_cast<float>(dwords) / static_cast<float>(of), 1.0F);
    ImGui::GetWindowDrawList()->AddRectFilled(
        plus(at, {0, px(3)}),
        plus(at, {std::max(share * px(70), px(2)), ImGui::GetTextLineHeight() - px(2)}), colour);
    ImGui::Dummy({px(70), ImGui::GetTextLineHeight()});
    ImGui::SameLine();
  }

  void drawSources(const Peak &peak) {
    const auto *spills = spills_.get(
        app_.jobs, app_.function().passes.back(),
        [trace = app_.document.share(), at = app_.position()](const std::stop_token &stop) {
          return findSpillsBySource(trace->run(at.run), at.function, stop);
        });
    if (!ImGui::BeginTable("sources", spills != nullptr && !spills->empty() ? 2 : 1))
      return;
    const auto drawGroups = [&](std::string_view title, const std::vector<SourceGroup> &groups,
                                ImU32 colour) {
      ImGui::TableNextColumn();
      heading(title);
      for (const SourceGroup &group : groups) {
        ImGui::PushID(&group);
        drawShare(group.dwords, peak.dwords, colour);
        if (link(fmt::format("{}  {}", group.dwords, group.name.describe())) && group.instr)
          app_.navigation.go(app_.at(group.pass), {.instr = group.instr});
        ImGui::PopID();
      }
    };
    drawGroups("Dwords live", peak.bySource, palette().bank(peak.bank));
    if (spills != nullptr && !spills->empty())
      drawGroups("Dwords spilled", *spills, palette().stack);
    ImGui::EndTable();
  }

  void drawGroup(const Listing &listing, const Peak &peak, const LiveGroup &group) {
    const bool open = unfolded_.contains(group.opcode);
    drawShare(group.dwords, peak.dwords, palette().bank(peak.bank));
    if (link((open ? "− " : "+ ") + group.describe()) && unfolded_.erase(group.opcode) == 0)
      unfolded_.insert(group.opcode);
    if (group.lengthenedBy) {
      ImGui::SameLine();
      label(fmt::format("{} lengthened by", counted(group.lengthenedDwords, "dword")),
            palette().dim);
      ImGui::SameLine();
      passLink(app_, app_.at(*group.lengthenedBy));
    }
    if (!open || !ImGui::BeginTable("values", 3))
      return;
    ImGui::TableSetupColumn("register", ImGuiTableColumnFlags_WidthFixed, px(160));
    visibleRows(group.values.size(), [&](std::size_t i) { drawValue(listing, group.values[i]); });
    ImGui::EndTable();
  }

  void drawValue(const Listing &listing, const LiveValue &value) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    regLink(app_, listing, value.regs.front());
    if (value.regs.size() > 1) {
      ImGui::SameLine();
      label(fmt::format("and {} more", value.regs.size() - 1), palette().dim);
    }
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
  /// After allocation, F4 first goes back to the code that the allocator was given.
  bool wantsMet_ = false;
  bool isBySource_ = true;
  std::string lds_;
  std::set<std::string> unfolded_;
  Async<std::tuple<ViewKey, Bank, Launch>, std::optional<Peak>> peak_;
  Async<PassRef, std::vector<SourceGroup>> spills_;
};

} // namespace

std::unique_ptr<Panel> makePeakPanel(App &app) { return std::make_unique<PeakPanel>(app); }

} // namespace mirscope::gui
