/// Puts the user somewhere sensible when a trace arrives, and back where they were after a rerun.
/// Also reruns when the input file changes.
#pragma once

#include "gui/state/app.h"

namespace mirscope::gui {

class Arrival {
public:
  static constexpr std::chrono::milliseconds watchInterval{300};

  explicit Arrival(App &app) : app_(app) {}

  /// Call whenever the document may have changed, before anything reads the position.
  void update();
  /// Call once the position is final for a frame.
  void notePlace();
  /// Looks at the input file now and then. Returns whether it began a rerun.
  bool watchInput();

  /// Once the checker has found where a fix goes wrong, goes there, unless the user has moved.
  /// Returns whether it did.
  bool openOnTheBug();

private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  std::optional<Stamp> stampOfInput() const;
  void goHome();
  void goBack();

  App &app_;
  std::optional<Position> home_;
  std::uint64_t opening_ = 0;
  Generation generation_{};
  /// Whether to go to the most telling pass once the recording ends, if the user has not moved.
  bool homing_ = false;
  std::string function_;
  PassName pass_;

  std::chrono::steady_clock::time_point watched_;
  std::optional<Stamp> loaded_;
  /// A file is read only once it has stopped changing.
  std::optional<Stamp> seen_;
};

} // namespace mirscope::gui
