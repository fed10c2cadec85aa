/// The stops that are being edited, kept in step with the document and with the crash journal.
#pragma once

#include "gui/state/app.h"
#include "walkthrough/editor.h"
#include "walkthrough/journal.h"

namespace mirscope::gui {

class Draft {
public:
  explicit Draft(App &app) : app_(app) {}

  const StopEditor &editor() const { return editor_; }
  /// False until the input has loaded, as a trace's own stops come last in its file.
  bool ready() const { return app_.hasPass() && !awaitingLoad_; }
  void edit(const std::function<void(StopEditor &)> &change);

  /// Call before each frame. Returns whether the stops are now those of another input.
  bool update();
  /// Forgets the journal, as the user chose to lose what it holds.
  void discard();

private:
  std::string subject() const;
  void recover();
  void writeJournal();

  App &app_;
  StopEditor editor_;
  std::uint64_t opening_ = 0;
  Generation generation_{};
  /// What the positions of the stops refer to.
  TraceRef trace_;
  bool awaitingLoad_ = false;
  std::optional<Journal> journal_;
  std::filesystem::path journalledTrace_;
  /// Empty while the journal is.
  std::optional<std::vector<Stop>> journalled_;
};

} // namespace mirscope::gui
