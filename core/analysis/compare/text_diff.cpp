#include "analysis/compare/text_diff.h"

#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_set>
#include <utility>

namespace mirscope {
namespace {

/// A number that may be renamed, with its kind in the top half.
using Name = std::uint64_t;

struct Shape {
  /// The line without the numbers that do not matter.
  std::string text;
  std::vector<Name> names;
  /// Whether the line defines the first of `names`.
  bool defines = false;
};

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

Shape shapeOf(std::string_view line) {
  constexpr std::array<std::string_view, 4> renamed{"%", "bb.", "%stack.", ".LBB_"};
  constexpr std::array<std::string_view, 5> ignored{"!", "#", "%ir.", "%ir-block.", ".LBB"};
  if (const std::size_t comment = line.find("; preds ="); comment != std::string_view::npos)
    line = trim(line.substr(0, comment));
  Shape shape;
  const auto follows = [&](std::string_view prefix) { return shape.text.ends_with(prefix); };
  for (std::size_t i = 0; i < line.size();) {
    if (!isDigit(line[i])) {
      shape.text += line[i++];
      continue;
    }
    const std::string_view digits = line.substr(i, line.find_first_not_of("0123456789", i) - i);
    const bool isLabel = i == 0 && line.substr(digits.size()).starts_with(':');
    const auto *kind = isLabel ? renamed.begin() : std::ranges::find_if(renamed, follows);
    const auto number = parseNumber<std::uint32_t>(digits);
    if (kind != renamed.end() && number) {
      if (shape.names.empty())
        shape.defines = !line.starts_with(' ') || contains(line.substr(i), " = ");
      shape.names.push_back((static_cast<Name>(kind - renamed.begin()) << 32U) | *number);
    } else if (std::ranges::none_of(ignored, follows)) {
      shape.text += digits;
    }
    i += digits.size();
  }
  return shape;
}

std::vector<Shape> shapesOf(const Lines &lines) {
  std::vector<Shape> shapes(lines.size());
  std::ranges::transform(lines, shapes.begin(), shapeOf);
  return shapes;
}

class Renumbering {
public:
  /// Binds the two if both are free. Returns whether they are bound to each other.
  bool bind(Name a, Name b) {
    if (const auto known = forward_.find(a); known != forward_.end())
      return known->second == b;
    if (!taken_.insert(b).second)
      return false;
    forward_.emplace(a, b);
    return true;
  }

  bool agree(const Shape &a, const Shape &b) {
    return a.text == b.text &&
           std::ranges::equal(a.names, b.names, [this](Name x, Name y) { return bind(x, y); });
  }

private:
  std::unordered_map<Name, Name> forward_;
  std::unordered_set<Name> taken_;
};

/// The first word after any results. In IR a named result is kept too, as it names the instruction.
std::string_view operationOf(std::string_view text) {
  text = trim(text);
  const std::size_t equals = text.find(" = ");
  if (equals == std::string_view::npos)
    return text.substr(0, text.find(' '));
  if (text.starts_with('%') && equals > 1 && !contains(text.substr(0, equals), ":"))
    return text.substr(0, equals);
  text.remove_prefix(equals + 3);
  return text.substr(0, text.find(' '));
}

template <class Key>
LinePairs pairBy(std::span<const Shape> before, std::span<const Shape> after, Key key) {
  const auto hashes = [&key](std::span<const Shape> shapes) {
    std::vector<std::uint64_t> keys;
    for (const Shape &shape : shapes)
      keys.push_back(std::hash<std::string_view>{}(key(shape.text)));
    return keys;
  };
  return matchSequences(hashes(before), hashes(after));
}

void printHunk(const TextDiff &diff, std::span<const TextPair> hunk, std::string &text) {
  std::string added;
  for (const TextPair &line : hunk) {
    if (line.change == Change::Same) {
      text += std::exchange(added, "") + ' ' + diff.after[*line.after] + '\n';
      continue;
    }
    if (line.before)
      text += '-' + diff.before[*line.before] + '\n';
    if (line.after)
      added += '+' + diff.after[*line.after] + '\n';
  }
  text += added;
}

} // namespace

std::string TextDiff::print(std::size_t context) const {
  std::vector<std::pair<std::size_t, std::size_t>> hunks;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].change == Change::Same)
      continue;
    const std::size_t from = i - std::min(i, context);
    if (hunks.empty() || hunks.back().second < from)
      hunks.emplace_back(from, from);
    hunks.back().second = std::min(lines.size(), i + context + 1);
  }
  std::string text;
  std::size_t beforeLine = 1;
  std::size_t afterLine = 1;
  std::size_t counted = 0;
  for (const auto &[from, to] : hunks) {
    for (; counted < from; ++counted) {
      beforeLine += lines[counted].before ? 1 : 0;
      afterLine += lines[counted].after ? 1 : 0;
    }
    text += fmt::format("@@ -{} +{} @@\n", beforeLine, afterLine);
    printHunk(*this, std::span(lines).subspan(from, to - from), text);
  }
  return text;
}

std::string TextDiff::printAtMost(std::size_t count) const {
  std::string whole = print();
  const std::vector<std::string_view> printed = split(whole, '\n');
  if (printed.size() <= count)
    return whole;
  return fmt::format("{}... and {}\n", whole.substr(0, printed[count].data() - whole.data()),
                     counted(printed.size() - count, "more line"));
}

LinePairs pairLines(const Lines &before, const Lines &after) {
  const std::vector<Shape> a = shapesOf(before);
  const std::vector<Shape> b = shapesOf(after);
  LinePairs anchors = pairBy(a, b, [](std::string_view text) { return text; });
  anchors.push_back({a.size(), b.size()});
  LinePairs pairs;
  std::size_t i = 0;
  std::size_t j = 0;
  for (const auto &[anchorA, anchorB] : anchors) {
    if (i < anchorA && j < anchorB)
      for (const auto &[x, y] : pairBy(std::span(a).subspan(i, anchorA - i),
                                       std::span(b).subspan(j, anchorB - j), operationOf))
        pairs.push_back({i + x, j + y});
    pairs.push_back({anchorA, anchorB});
    i = anchorA + 1;
    j = anchorB + 1;
  }
  pairs.pop_back();
  return pairs;
}

TextDiff findTextDiff(Lines before, Lines after, const LinePairs &pairs) {
  const std::vector<Shape> a = shapesOf(before);
  const std::vector<Shape> b = shapesOf(after);
  Renumbering renaming;
  // Definitions first, so that a use which now reads another value is the line that is marked.
  for (const auto &[i, j] : pairs)
    if (a[i].defines && b[j].defines)
      renaming.bind(a[i].names.front(), b[j].names.front());
  TextDiff diff{.before = std::move(before), .after = std::move(after)};
  std::size_t nextA = 0;
  std::size_t nextB = 0;
  const auto addUnpaired = [&](std::size_t endA, std::size_t endB) {
    for (; nextA < endA; ++diff.counts.removed)
      diff.lines.push_back({nextA++, std::nullopt, Change::Removed});
    for (; nextB < endB; ++diff.counts.inserted)
      diff.lines.push_back({std::nullopt, nextB++, Change::Inserted});
  };
  for (const auto &[i, j] : pairs) {
    addUnpaired(i, j);
    const bool same = renaming.agree(a[i], b[j]);
    diff.counts.changed += same ? 0 : 1;
    diff.lines.push_back({nextA++, nextB++, same ? Change::Same : Change::Changed});
  }
  addUnpaired(a.size(), b.size());
  return diff;
}

bool sameButForNumbering(const Lines &a, const Lines &b) {
  Renumbering renaming;
  return a == b || std::ranges::equal(a, b, [&](const std::string &x, const std::string &y) {
           return renaming.agree(shapeOf(x), shapeOf(y));
         });
}

} // namespace mirscope
