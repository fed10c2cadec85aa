/// The `PassView` of one position, computed off the UI thread in two stages so that the listing
/// need not wait for the analyses.
///
///   const PassViewRef &view = app.scene.analysed();
///   if (!view)
///     return pending();
///
/// Neither stage ever shows another position than the current one.
#pragma once

#include "gui/state/async.h"
#include "gui/state/document.h"
#include "gui/state/view_key.h"

namespace mirscope::gui {

class Scene {
public:
  /// Null until `before`, `after` and `diff` cost nothing to call; part way through a pass, `steps`
  /// too.
  const PassViewRef &listed() const { return listed_; }
  /// Null until every result costs nothing to call.
  const PassViewRef &analysed() const { return analysed_; }
  const Position &position() const { return position_; }
  /// Why a stage will never be ready; else empty.
  const std::string &error() const;

  /// Call before each frame. With no position it shows nothing.
  void update(Jobs &jobs, const Document &document, std::optional<Position> position,
              std::optional<PassIndex> baseline, DebugInstrs debug);

private:
  struct Key {
    Generation generation{};
    Position position;
    std::optional<PassIndex> baseline;
    DebugInstrs debug{};
    /// A trace that is still arriving may replace a pass.
    PassRef pass;

    bool operator==(const Key &) const = default;
  };

  Position position_;
  PassViewRef listed_;
  PassViewRef analysed_;
  Generation lastGeneration_{};
  RunIndex lastRun_{};
  Async<Key, PassViewRef> listing_;
  Async<ViewKey, bool> analysis_;
};

} // namespace mirscope::gui
