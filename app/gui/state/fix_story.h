/// Where the fix of the open trace goes wrong, once its runs are checked.
#pragma once

#include "gui/state/async.h"
#include "gui/state/findings.h"

namespace mirscope::gui {

class FixStory {
public:
  struct Told {
    Position position;
    Selection selection;
    std::string sentence;
    bool showsBug = false;
    /// For each run, the first decision in which it parts from the one that it stands beside.
    std::map<RunIndex, Position> partings;
  };

  /// Null until it is known, and for a trace of no fix.
  const Told *told() const { return told_ != nullptr && *told_ ? &**told_ : nullptr; }
  /// Call before each frame.
  void update(Jobs &jobs, const Document &document, const Findings &findings);

private:
  Async<std::pair<Generation, std::size_t>, std::optional<Told>> find_;
  const std::optional<Told> *told_ = nullptr;
};

} // namespace mirscope::gui
