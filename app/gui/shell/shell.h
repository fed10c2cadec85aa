/// The whole window but for the desktop: it takes input, and builds ImGui frames when there is a
/// reason to. One may exist at a time, as it owns the ImGui context.
///
///   if (shell.wantsFrame()) {
///     shell.advance();
///     show(ImGui::GetDrawData());
///   }
#pragma once

#include "gui/platform/frame_report.h"
#include "gui/platform/input.h"
#include "gui/shell/arrival.h"
#include "gui/shell/file_picker.h"
#include "gui/shell/workbench.h"

namespace mirscope::gui {

struct Surroundings {
  /// Called from any thread when a job has something to deliver.
  std::function<void()> wake;
  std::function<void()> fontsChanged;
  std::function<void()> rendered;
  std::filesystem::path stateFolder;
  std::chrono::milliseconds tooltipDelay{};
  /// If set, frames are this many seconds apart for ImGui, whatever the clock says.
  std::optional<float> frameSeconds;
};

class Shell final : public Host {
public:
  Shell(Settings settings, Surroundings surroundings);

  App &app() { return app_; }
  Workbench &workbench() { return workbench_; }
  void push(InputEvent event) { input_.push(std::move(event)); }
  void drop(const std::filesystem::path &file);
  /// In pixels, and how many of those the desktop wants for one of ours.
  void resize(ImVec2 size, float density);
  ImVec2 size() const { return size_; }

  /// Takes in what jobs have posted, and says whether the picture may have changed.
  bool wantsFrame();
  /// How long the caller may sleep before asking again, unless there is input or a wake.
  std::chrono::milliseconds sleepLimit() const;
  /// Builds frames until the picture is worth showing: ImGui takes a few to settle after a click.
  void advance();
  /// Builds exactly one.
  void buildFrame();

  bool closed() const { return closed_; }
  std::string title() const;
  FrameReport report() const;

  void showPanel(std::string_view id) override { workbench_.showPanel(id); }
  void pickFile(std::string title, FileChosen chosen) override;
  void pickNewFile(std::string title, std::string suggestedName, FileChosen chosen) override;
  void savePicture(std::filesystem::path path) override;
  void afterClosing(std::function<void()> action) override;
  std::filesystem::path stateFolder() const override { return surroundings_.stateFolder; }
  void redrawAfter(std::chrono::milliseconds delay) override;

private:
  using Clock = std::chrono::steady_clock;

  FrameInput takeInput();
  bool runKey(const KeyPress &press);
  void update();
  /// Brings all that depends on the trace and the position up to date.
  void follow();
  void guarded(const std::function<void()> &action);
  void askToClose(std::size_t firstPanel, const std::function<void()> &action);
  void unsettle();
  bool unsettled() const;

  std::unique_ptr<ImGuiContext, void (*)(ImGuiContext *)> context_;
  Surroundings surroundings_;
  App app_;
  Arrival arrival_;
  Generation followed_{};
  Workbench workbench_;
  FilePicker picker_;

  InputQueue input_;
  ImVec2 size_;
  float density_ = 1;
  /// How many more frames to build before the picture stands still.
  unsigned settling_ = 0;
  std::optional<Clock::time_point> redrawAt_;
  /// When tooltips may show. Empty from a click or key until the mouse moves.
  std::optional<Clock::time_point> restedAt_;
  Clock::time_point lastFrame_;
  std::optional<std::filesystem::path> picture_;
  bool closed_ = false;
  std::size_t frames_ = 0;
  std::size_t presses_ = 0;
};

} // namespace mirscope::gui
