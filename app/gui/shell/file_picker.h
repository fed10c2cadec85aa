/// A dialog that asks for a file: browse, or type a path.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

class FilePicker {
public:
  explicit FilePicker(App &app) : app_(app) {}

  /// With `newName` it asks where to write, and else for a file that exists.
  void open(std::string title, std::optional<std::string> newName, FileChosen chosen);
  /// Call in every frame.
  void draw();

private:
  struct Entry {
    bool isFile = false;
    std::string name;

    auto operator<=>(const Entry &) const = default;
  };

  void enter(const std::filesystem::path &folder);
  void drawEntries();
  void drawContent();
  void accept(const std::string &name);

  App &app_;
  bool open_ = false;
  std::string title_;
  bool writing_ = false;
  FileChosen chosen_;
  std::filesystem::path folder_;
  /// Folders first.
  std::vector<Entry> entries_;
  std::string typed_;
  std::string remark_;
  /// The existing file that the user has been warned of.
  std::filesystem::path warned_;
  bool wantsFocus_ = false;
};

} // namespace mirscope::gui
