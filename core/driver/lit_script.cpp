#include "driver/lit_script.h"

#include "support/text.h"

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

/// Real commands have some hundreds of bytes.
constexpr std::size_t maxCommandBytes = 1 << 16;

/// Keeps the first branch of each `%if CONDITION %{ A %} %else %{ B %}`.
std::string takeFirstBranches(std::string_view rest) {
  std::string text;
  // For each open brace, whether what it holds is kept.
  std::vector<bool> kept{true};
  while (!rest.empty()) {
    const bool isElse = rest.starts_with("%else");
    if (const std::size_t brace = isElse || rest.starts_with("%if ") ? rest.find("%{") : 0;
        brace != 0 && brace != std::string_view::npos) {
      kept.push_back(kept.back() && !isElse);
      rest.remove_prefix(brace + 2);
    } else if (kept.size() > 1 && consume(rest, "%}")) {
      kept.pop_back();
    } else {
      text.append(rest.substr(0, kept.back() ? 1 : 0));
      rest.remove_prefix(1);
    }
  }
  return text;
}

class ScriptReader {
public:
  std::vector<LitCommand> read(std::string_view text) {
    std::size_t number = 0;
    for (std::string_view line : split(text, '\n')) {
      ++number;
      line = trim(line.substr(std::min(line.size(), line.find_first_not_of(" \t;#/"))));
      if (line == "END." && !commands_.empty())
        break;
      if (!startsWithAny(line, {"RUN:", "DEFINE:", "REDEFINE:"}))
        continue;
      defines_ = !line.starts_with("RUN:");
      line.remove_prefix(line.find(':') + 1);
      const bool continued = consumeEnd(line, "\\");
      current_.line = current_.line == 0 ? number : current_.line;
      current_.text.append(trim(line)).push_back(' ');
      if (!continued)
        finish();
    }
    finish();
    return std::move(commands_);
  }

private:
  struct Definition {
    std::string name;
    std::string value;
  };

  void finish() {
    LitCommand ended = std::exchange(current_, {});
    if (defines_)
      return define(ended.text);
    for (const Definition &definition : definitions_)
      if (ended.text.size() <= maxCommandBytes)
        ended.text = replaceAll(ended.text, definition.name, definition.value);
    if (!ended.text.empty() && ended.text.size() <= maxCommandBytes)
      commands_.push_back({ended.line, std::string(trim(takeFirstBranches(ended.text)))});
  }

  void define(std::string_view text) {
    constexpr std::size_t mostDefinitions = 256;
    constexpr std::size_t longestValue = 4096;
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || !text.starts_with("%{") || text.size() > longestValue)
      return;
    Definition made{std::string(trim(text.substr(0, equals))),
                    std::string(trim(text.substr(equals + 1)))};
    if (const auto old = std::ranges::find(definitions_, made.name, &Definition::name);
        old != definitions_.end())
      *old = std::move(made);
    else if (definitions_.size() < mostDefinitions)
      definitions_.insert(definitions_.begin(), std::move(made));
  }

  std::vector<LitCommand> commands_;
  /// The latest first, as it may use those before it.
  std::vector<Definition> definitions_;
  LitCommand current_;
  bool defines_ = false;
};

} // namespace

std::vector<LitCommand> readLitScript(std::string_view text) { return ScriptReader().read(text); }

} // namespace mirscope
