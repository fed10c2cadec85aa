/// What the window remembers between launches: its layout, its theme and the recent files.
///
/// Sizes are in pixels at a zoom of 1. The file is versioned JSON; `docs/window.md` lists its keys.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mirscope::gui {

enum class Column : std::uint8_t {
  Before,
  Exec,
  After,
  Inserted,
  Intervals,
  Pressure,
  Copies,
  Waits,
  Picks
};

/// Indexed by `Column`, and as `Stop::columns` has them.
inline constexpr std::array<std::string_view, 9> columnNames{
    "before", "exec", "after", "inserted", "intervals", "pressure", "copies", "waits", "picks"};

struct ColumnLayout {
  bool visible = true;
  /// Its share of the width against the others; 0 lets its content decide.
  float width = 0;

  bool operator==(const ColumnLayout &) const = default;
};

enum class Theme : std::uint8_t { Dark, Light };

inline constexpr float minZoom = 0.6F;
inline constexpr float maxZoom = 3;
inline constexpr int minWindowWidth = 640;
inline constexpr int minWindowHeight = 400;
inline constexpr int maxWindowSide = 8192;

struct Settings {
  Theme theme = Theme::Dark;
  float zoom = 1;
  int windowWidth = 1600;
  int windowHeight = 900;
  float sidebarWidth = 244;
  /// The share of the height that the panels below the listing take.
  float panelShare = 0.3F;
  /// The share of their width that the chart takes.
  float chartShare = 0.36F;
  bool showSidebar = true;
  bool showPanels = true;
  /// The id of the tab in front.
  std::string panel = "findings";
  std::array<ColumnLayout, columnNames.size()> columns;
  bool changedPassesOnly = true;
  bool exactText = false;
  bool debugInstrs = false;
  /// Whether even a long function has two lines a row.
  bool wrapLines = false;
  bool allIntervals = false;
  bool foldUnchanged = true;
  bool reloadOnChange = true;
  /// Whether two runs are shown one above the other even where they would fit side by side.
  bool stackRuns = false;
  /// The latest first.
  std::vector<std::string> recent;

  ColumnLayout &column(Column which) { return columns[static_cast<std::size_t>(which)]; }
  /// As `Stop::columns` has them: none where all are visible.
  std::vector<std::string> visibleColumns() const;
  void showColumns(const std::vector<std::string> &names);
  void addRecent(const std::filesystem::path &file);

  bool operator==(const Settings &) const = default;
};

/// `$XDG_CONFIG_HOME/mirscope/settings.json`, or under `~/.config`.
std::filesystem::path settingsPath();

/// `$XDG_STATE_HOME/mirscope`, or under `~/.local/state`.
std::filesystem::path statePath();

/// A missing file gives the defaults. Throws `UserError` for a damaged file or a newer version.
Settings readSettings(const std::filesystem::path &path);
void writeSettings(const Settings &settings, const std::filesystem::path &path);

} // namespace mirscope::gui
