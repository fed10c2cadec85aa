#include "gui/panels/lanes_inputs.h"

#include "gui/widgets/widgets.h"
#include "support/error.h"

#include <fmt/format.h>

namespace mirscope::gui {

void InputsDialog::open(std::vector<WaveInput> inputs, const LaneView &view) {
  isOpen_ = true;
  view_ = view;
  error_.clear();
  entries_.clear();
  for (WaveInput &input : inputs) {
    const std::string text = LaneNumber{input.bits}.text(view.style);
    entries_.push_back({std::move(input), text, text});
  }
}

/// Changes nothing unless every entry is a number.
bool InputsDialog::apply(WaveChoice &wave) {
  WaveChoice changed = wave;
  for (const Entry &entry : entries_)
    try {
      if (entry.typed != entry.shown)
        entry.input.set(changed, parseDword(entry.typed, view_.style),
                        setsAllLanes_ ? ~LaneMask{0} : LaneMask{1} << view_.lane);
    } catch (const UserError &error) {
      error_ = fmt::format("{}: {}.", entry.input.name, error.what());
      return false;
    }
  wave = std::move(changed);
  isOpen_ = false;
  return true;
}

bool InputsDialog::draw(WaveChoice &wave) {
  bool isApplied = false;
  dialog("Inputs of the wave", isOpen_, px(520), [&] {
    paragraph(
        entries_.empty()
            ? "This wave reads no input."
            : fmt::format("What lane {} reads before anything writes it. Type 42, 0x2a or 1.5.",
                          view_.lane),
        palette().dim);
    bool isEntered = false;
    child("inputs",
          {0, std::min<float>(entries_.size() + 0.5F, 10) * ImGui::GetFrameHeightWithSpacing()},
          [&] {
            for (Entry &entry : entries_) {
              ImGui::AlignTextToFramePadding();
              label(elide(entry.input.name, px(290)));
              ImGui::SameLine(px(300));
              ImGui::SetNextItemWidth(px(160));
              landmark("input " + entry.input.name,
                       plus(ImGui::GetCursorScreenPos(), {px(140), px(8)}));
              isEntered |= textField(("##" + entry.input.name).c_str(), entry.typed, "",
                                     ImGuiInputTextFlags_EnterReturnsTrue |
                                         ImGuiInputTextFlags_AutoSelectAll);
            }
          });
    label("Set vector registers in", palette().dim);
    for (const bool all : {true, false}) {
      ImGui::SameLine();
      if (chip(all ? "every lane" : fmt::format("lane {} only", view_.lane), setsAllLanes_ == all))
        setsAllLanes_ = all;
    }
    if (!error_.empty())
      paragraph(error_, palette().error);
    isApplied = (button("Run with these") || isEntered) && apply(wave);
    ImGui::SameLine();
    if (button("Cancel"))
      isOpen_ = false;
  });
  return isApplied;
}

} // namespace mirscope::gui
