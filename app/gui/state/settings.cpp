#include "gui/state/settings.h"

#include "support/error.h"
#include "support/files.h"
#include "support/json_reader.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace mirscope::gui {
namespace {

constexpr unsigned settingsVersion = 1;
constexpr std::size_t recentLimit = 10;

/// Calls `field` with each plain setting and its key.
template <class Self, class Field> void eachField(Self &settings, Field field) {
  field("zoom", settings.zoom);
  field("window_width", settings.windowWidth);
  field("window_height", settings.windowHeight);
  field("sidebar_width", settings.sidebarWidth);
  field("panel_share", settings.panelShare);
  field("chart_share", settings.chartShare);
  field("show_sidebar", settings.showSidebar);
  field("show_panels", settings.showPanels);
  field("panel", settings.panel);
  field("changed_passes_only", settings.changedPassesOnly);
  field("fold_unchanged", settings.foldUnchanged);
  field("exact_text", settings.exactText);
  field("debug_instrs", settings.debugInstrs);
  field("wrap_lines", settings.wrapLines);
  field("all_intervals", settings.allIntervals);
  field("reload_on_change", settings.reloadOnChange);
  field("stack_runs", settings.stackRuns);
  field("recent", settings.recent);
}

Settings fromJson(const nlohmann::json &json) {
  Settings settings;
  eachField(settings, [&](const char *key, auto &value) { value = json.value(key, value); });
  settings.theme = json.value("theme", "dark") == "light" ? Theme::Light : Theme::Dark;
  const auto none = nlohmann::json::object();
  for (std::size_t i = 0; i < columnNames.size(); ++i) {
    const auto column = json.value("columns", none).value(std::string(columnNames[i]), none);
    settings.columns[i] = {column.value("visible", true),
                           std::clamp(column.value("width", 0.0F), 0.0F, 10000.0F)};
  }
  settings.zoom = std::clamp(settings.zoom, minZoom, maxZoom);
  settings.windowWidth = std::clamp(settings.windowWidth, minWindowWidth, maxWindowSide);
  settings.windowHeight = std::clamp(settings.windowHeight, minWindowHeight, maxWindowSide);
  return settings;
}

std::filesystem::path ownFolder(const char *variable, const char *underHome) {
  const char *named = std::getenv(variable);
  const char *home = std::getenv("HOME");
  if (named != nullptr && *named != '\0')
    return std::filesystem::path(named) / "mirscope";
  return std::filesystem::path(home != nullptr ? home : ".") / underHome / "mirscope";
}

} // namespace

std::vector<std::string> Settings::visibleColumns() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < columns.size(); ++i)
    if (columns[i].visible)
      names.emplace_back(columnNames[i]);
  return names.size() == columns.size() ? std::vector<std::string>() : names;
}

void Settings::showColumns(const std::vector<std::string> &names) {
  for (std::size_t i = 0; i < columns.size(); ++i)
    columns[i].visible = names.empty() || std::ranges::count(names, columnNames[i]) != 0;
}

void Settings::addRecent(const std::filesystem::path &file) {
  const std::string name = std::filesystem::absolute(file).lexically_normal().string();
  std::erase(recent, name);
  recent.insert(recent.begin(), name);
  recent.resize(std::min(recent.size(), recentLimit));
}

std::filesystem::path settingsPath() {
  return ownFolder("XDG_CONFIG_HOME", ".config") / "settings.json";
}

std::filesystem::path statePath() { return ownFolder("XDG_STATE_HOME", ".local/state"); }

Settings readSettings(const std::filesystem::path &path) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored))
    return {};
  try {
    const auto json = parseJson(readFile(path));
    const unsigned version = json.at("version");
    if (version > settingsVersion)
      throw UserError(fmt::format("{}: these settings are of version {}, from a newer mirscope; "
                                  "this one reads version {}",
                                  path.string(), version, settingsVersion));
    return fromJson(json);
  } catch (const nlohmann::json::exception &error) {
    throw UserError(fmt::format("{}: the settings are damaged ({}); mend or delete the file",
                                path.string(), error.what()));
  }
}

void writeSettings(const Settings &settings, const std::filesystem::path &path) {
  nlohmann::json json{{"version", settingsVersion},
                      {"theme", settings.theme == Theme::Light ? "light" : "dark"}};
  eachField(settings, [&](const char *key, const auto &value) { json[key] = value; });
  for (std::size_t i = 0; i < columnNames.size(); ++i)
    json["columns"][std::string(columnNames[i])] = {{"visible", settings.columns[i].visible},
                                                    {"width", settings.columns[i].width}};
  std::error_code reportedByTheWrite;
  std::filesystem::create_directories(path.parent_path(), reportedByTheWrite);
  writeFile(path, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

} // namespace mirscope::gui
