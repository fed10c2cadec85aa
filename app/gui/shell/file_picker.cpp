#include "gui/shell/file_picker.h"

#include "gui/widgets/token_line.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope::gui {

namespace fs = std::filesystem;

void FilePicker::open(std::string title, std::optional<std::string> newName, FileChosen chosen) {
  title_ = std::move(title) + "##picker";
  writing_ = newName.has_value();
  typed_ = std::move(newName).value_or("");
  chosen_ = std::move(chosen);
  open_ = true;
  std::error_code ignored;
  const fs::path start = app_.document.fromFile()
                             ? fs::absolute(app_.document.request().input, ignored).parent_path()
                             : fs::current_path(ignored);
  enter(folder_.empty() ? start : folder_);
}

void FilePicker::enter(const fs::path &folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(folder, error);
  entries_ = {{false, ".."}};
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code unreadable;
    if (std::string name = entry->path().filename(); !name.starts_with('.'))
      entries_.push_back({!entry->is_directory(unreadable), std::move(name)});
  }
  std::sort(entries_.begin() + 1, entries_.end());
  remark_ = error ? "This folder cannot be read: " + error.message() : "";
  warned_.clear();
  wantsFocus_ = true;
}

void FilePicker::accept(const std::string &name) {
  const char *home = std::getenv("HOME");
  const fs::path path =
      name.starts_with("~/") && home != nullptr ? fs::path(home) / name.substr(2) : folder_ / name;
  std::error_code ignored;
  wantsFocus_ = true;
  if (fs::is_directory(path, ignored)) {
    if (!writing_ || name == typed_)
      typed_.clear();
    return enter(path);
  }
  const bool exists = fs::exists(path, ignored);
  if (!writing_ && !exists) {
    remark_ = "There is no such file.";
  } else if (writing_ && exists && std::exchange(warned_, path) != path) {
    remark_ = "This file exists. Choose Replace, or press Enter again, to replace it.";
  } else {
    open_ = false;
    app_.commands.defer([chosen = chosen_, path] { chosen(path); });
  }
}

void FilePicker::drawEntries() {
  const std::string filter = writing_ || contains(typed_, "/") ? "" : lowerCase(typed_);
  std::vector<const Entry *> shown;
  for (const Entry &entry : entries_)
    if (filter.empty() || contains(lowerCase(entry.name), filter))
      shown.push_back(&entry);
  std::optional<Entry> clicked;
  ImGui::SetCursorPosY(px(4));
  visibleRows(shown.size(), [&](std::size_t i) {
    if (listRow(shown[i]->name == typed_))
      clicked = *shown[i];
    ImGui::SetCursorPosX(px(8));
    label(shown[i]->name + (shown[i]->isFile ? "" : "/"), shown[i]->isFile ? 0 : palette().accent);
  });
  if (clicked && clicked->isFile && writing_)
    typed_ = clicked->name;
  else if (clicked)
    accept(clicked->name);
}

void FilePicker::drawContent() {
  label(elide(folder_.string(), ImGui::GetContentRegionAvail().x), palette().dim);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, palette().canvas);
  child(("files of " + folder_.string()).c_str(),
        {0, std::min(px(320), ImGui::GetIO().DisplaySize.y * 0.45F)}, [this] { drawEntries(); });
  ImGui::PopStyleColor();
  if (std::exchange(wantsFocus_, false))
    ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  if (textField("##name", typed_, "A name, or a whole path", ImGuiInputTextFlags_AutoSelectAll)) {
    remark_.clear();
    warned_.clear();
  }
  if (!remark_.empty())
    paragraph(remark_, palette().warning);
  const char *verb = writing_ ? "Save" : "Open";
  if (button(warned_.empty() ? verb : "Replace", !typed_.empty()) || keyPressed("Enter"))
    accept(std::string(typed_));
  ImGui::SameLine();
  if (button("Cancel"))
    open_ = false;
}

void FilePicker::draw() {
  if (!title_.empty())
    dialog(title_.c_str(), open_, px(640), [this] { drawContent(); });
}

} // namespace mirscope::gui
