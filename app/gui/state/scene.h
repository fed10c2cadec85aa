/// What the listing shows of one position, or of two runs, computed off the UI thread in two stages
/// so that the text need not wait for the analyses.
///
///   const PassViewRef &view = app.scene.analysed();
///   if (!view)
///     return pending();
///
/// Neither stage ever shows another position than the current one.
#pragma once

#include "analysis/decisions/regions.h"
#include "analysis/sides/sides.h"
#include "gui/state/async.h"
#include "gui/state/document.h"
#include "gui/state/view_key.h"

namespace mirscope::gui {

class Scene {
public:
  /// Null until the listings and the diff cost nothing to call; part way through a pass, `steps`
  /// too.
  const SidesRef &sides() const { return sides_; }
  /// The later of them.
  const PassViewRef &listed() const { return listed_; }
  /// Null until every result of both sides costs nothing to call.
  const PassViewRef &analysed() const { return analysed_; }
  /// The scheduler's region that this step orders. Null for any other step, and until it is known.
  const Region *regionAt(StepCount step) const;
  const Position &position() const { return position_; }
  /// Why a stage will never be ready; else empty.
  const std::string &error() const;

  /// Call one of these before each frame. With no request, or no two scenes, it shows nothing.
  void update(Jobs &jobs, const Document &document, const std::optional<SidesRequest> &request);
  void update(Jobs &jobs, const Scene &first, const Scene &second);

private:
  struct Key {
    Generation generation{};
    SidesRequest request;
    /// A trace that is still arriving may replace a pass.
    PassRef pass;
    /// Of two runs.
    std::array<std::optional<ViewKey>, 2> results;

    bool operator==(const Key &) const = default;
  };
  void clear();
  void take(Jobs &jobs, const SidesRef *sides);

  Position position_;
  SidesRef sides_;
  PassViewRef listed_;
  PassViewRef analysed_;
  Generation lastGeneration_{};
  Position last_;
  Async<Key, SidesRef> listing_;
  Async<SidesKey, bool> analysis_;
  Async<PassRef, std::vector<Region>> findingRegions_;
  const std::vector<Region> *regions_ = nullptr;
};

} // namespace mirscope::gui
