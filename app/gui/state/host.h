/// What a panel may ask of the window around it.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

namespace mirscope::gui {

using FileChosen = std::function<void(const std::filesystem::path &)>;

class Host {
public:
  virtual ~Host() = default;

  /// Brings a tab to the front, by its id in `panels/panel_table.cpp`.
  virtual void showPanel(std::string_view id) = 0;
  /// Asks for a file that exists. `chosen` runs as a command would, unless the user cancels.
  virtual void pickFile(std::string title, FileChosen chosen) = 0;
  /// Asks where to write, and whether to replace a file that is there.
  virtual void pickNewFile(std::string title, std::string suggestedName, FileChosen chosen) = 0;
  /// Writes the window as a PNG, once its menus and dialogs have closed.
  virtual void savePicture(std::filesystem::path path) = 0;
  /// Runs `action`, which drops the open document, once every panel allows that.
  virtual void afterClosing(std::function<void()> action) = 0;
  /// Where to keep what must survive a crash. Empty without a desktop, as for a screenshot.
  virtual std::filesystem::path stateFolder() const = 0;
  /// The window sleeps until there is input or a job posts. This asks for a frame regardless.
  virtual void redrawAfter(std::chrono::milliseconds delay) = 0;
};

} // namespace mirscope::gui
