#include "load/paste.h"

#include "load/sniff.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace mirscope {
namespace {

using PastedLines = std::vector<std::string_view>;

std::string joinLines(std::span<const std::string_view> lines) {
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

bool isCode(std::span<const std::string_view> lines) { return holdsCode(joinLines(lines)); }

/// Each of these takes off one layer, and returns whether there was one.
bool dropQuoting(PastedLines &lines) {
  const auto isQuoted = [](std::string_view line) { return line.starts_with('>'); };
  PastedLines own = lines;
  if (std::erase_if(own, isQuoted) == 0 || isCode(own))
    return false;
  const bool spaced = std::ranges::all_of(lines, [&](std::string_view line) {
    return !isQuoted(line) || line == ">" || startsWithAny(line, {"> ", ">>"});
  });
  for (std::string_view &line : lines)
    if (!consume(line, ">"))
      line = {};
    else if (spaced)
      consume(line, " ");
  return true;
}

bool dropFences(PastedLines &lines, const std::string &name) {
  const auto isFence = [](std::string_view line) {
    return startsWithAny(trim(line), {"```", "~~~"});
  };
  std::vector<std::span<std::string_view>> pieces;
  for (auto start = lines.begin();;) {
    const auto end = std::find_if(start, lines.end(), isFence);
    pieces.emplace_back(start, end);
    if (end == lines.end())
      break;
    start = end + 1;
  }
  if (pieces.size() == 1)
    return false;
  // A paste may lack its first fence, so what is outside counts where no block holds code.
  std::vector<std::span<std::string_view>> blocks;
  for (const std::size_t first : {1, 0})
    for (std::size_t i = first, found = blocks.size(); i < pieces.size() && found == 0; i += 2)
      if (isCode(pieces[i]) || (first == 1 && pieces.size() <= 3 && !isCode(pieces[0])))
        blocks.push_back(pieces[i]);
  if (blocks.empty())
    return false;
  const auto startOf = [&](std::size_t i) { return blocks[i].data() - lines.data(); };
  if (blocks.size() > 1)
    throw UserError(fmt::format("{}: this is Markdown with code in {} fenced blocks, the first two "
                                "at lines {} and {}; save the one that you mean by itself",
                                name, blocks.size(), startOf(0), startOf(1)));
  std::fill_n(lines.begin(), startOf(0), std::string_view());
  lines.resize(startOf(0) + blocks[0].size());
  return true;
}

bool dropDiffMarks(PastedLines &lines, const std::string &name) {
  const auto isHunk = [](std::string_view line) { return line.starts_with("@@ -"); };
  const auto isMarked = [](std::string_view line) {
    return line.empty() || startsWithAny(line, {"+", "-", " ", "\\ "});
  };
  const auto hunk = std::ranges::find_if(lines, isHunk);
  const auto first = hunk == lines.end() ? lines.begin() : hunk + 1;
  const auto last = std::find_if(
      first, lines.end(), [&](std::string_view line) { return !isMarked(line) || line == "-- "; });
  if (hunk == lines.end() && (last != lines.end() || std::ranges::none_of(lines, [](auto line) {
                                return line.starts_with('+');
                              })))
    return false;
  const bool removes = std::any_of(first, last, [](auto line) { return line.starts_with('-'); });
  if (removes || (hunk != lines.end() &&
                  (!hunk->starts_with("@@ -0,0 ") || std::any_of(first, lines.end(), isHunk))))
    throw UserError(name + ": this is a diff, and not one that adds a single whole file; apply it "
                           "and open the result");
  std::fill(lines.begin(), first, std::string_view());
  lines.erase(last, lines.end());
  for (std::string_view &line : lines)
    line = line.empty() || line.starts_with('\\') ? std::string_view() : line.substr(1);
  return true;
}

bool dropLineNumbers(PastedLines &lines) {
  PastedLines rests;
  std::optional<std::string_view> separator;
  std::size_t last = 0;
  for (std::string_view line : lines) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    const std::string_view digits = line.substr(0, line.find_first_not_of("0123456789"));
    const auto number = parseNumber<std::size_t>(digits);
    if (!line.empty() && number.value_or(0) <= last)
      return false;
    last = number.value_or(last);
    line.remove_prefix(digits.size());
    rests.push_back(line);
    // What all lines have between their number and their text.
    const std::size_t gap = line.find_first_not_of(" \t:|");
    if (gap != std::string_view::npos && (!separator || gap < separator->size()))
      separator = line.substr(0, gap);
  }
  if (!separator || separator->empty())
    return false;
  for (std::size_t i = 0; i < lines.size(); ++i)
    lines[i] = rests[i].substr(std::min(separator->size(), rests[i].size()));
  return true;
}

} // namespace

std::string unwrapPaste(std::string text, const std::string &name) {
  constexpr unsigned mostLayers = 16;
  PastedLines lines = split(text, '\n');
  unsigned layers = 0;
  while (layers < mostLayers && (dropLineNumbers(lines) || dropFences(lines, name) ||
                                 dropQuoting(lines) || dropDiffMarks(lines, name)))
    ++layers;
  if (layers > 0)
    text = joinLines(lines);
  return text;
}

} // namespace mirscope
