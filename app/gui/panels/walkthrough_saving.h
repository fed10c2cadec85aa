/// Save, Save as, and the questions before stops would be lost: our own, or another window's.
#pragma once

#include "gui/panels/walkthrough_draft.h"

namespace mirscope::gui {

class Saving {
public:
  Saving(App &app, Draft &draft);

  /// As `Panel::allowClose`.
  bool allowClose(const std::function<void()> &proceed);
  void drawDialog();

private:
  bool mayOverwrite() const;
  void save(const std::function<void()> &done);
  void saveAs(const std::function<void()> &done);
  void saveTo(const std::filesystem::path &path, const std::function<void()> &done);
  void choice(std::string_view text, std::function<void()> action);

  App &app_;
  Draft &draft_;
  /// The opening of the document that was last saved from here.
  std::optional<std::uint64_t> saved_;
  bool asking_ = false;
  std::function<void()> proceed_;
  bool inConflict_ = false;
  std::function<void()> afterConflict_;
};

/// A name for a file that is made from what is open: `k` for `k.ll`, or the name of the fix.
std::string suggestedStem(const App &app);

} // namespace mirscope::gui
