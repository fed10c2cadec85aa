#include "trace/captured_liveness.h"

#include "support/text.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

void appendPoint(CapturedPoint point, std::string &out) {
  out += fmt::format_int(point.id).c_str();
  out += static_cast<char>(point.kind);
}

std::optional<CapturedPoint> parsePoint(std::string_view text) {
  if (text.empty() || std::string_view("BEerd").find(text.back()) == std::string_view::npos)
    return std::nullopt;
  const auto id = parseNumber<std::uint32_t>(text.substr(0, text.size() - 1));
  if (!id)
    return std::nullopt;
  return CapturedPoint{static_cast<CapturedPoint::Kind>(text.back()), *id};
}

} // namespace

std::string formatRanges(const std::vector<CapturedRange> &ranges) {
  std::string out;
  for (const CapturedRange &range : ranges) {
    if (range.halves != 0)
      out += fmt::format("|{:x}:", range.halves);
    for (const auto &segment : range.segments) {
      if (&segment != range.segments.data())
        out += ' ';
      appendPoint(segment.first, out);
      out += '-';
      appendPoint(segment.second, out);
    }
  }
  out.shrink_to_fit();
  return out;
}

std::vector<CapturedRange> parseRanges(std::string_view text) {
  std::vector<CapturedRange> ranges;
  for (std::string_view piece : split(text, '|')) {
    CapturedRange &range = ranges.emplace_back();
    if (const std::size_t colon = piece.find(':'); colon != std::string_view::npos) {
      range.halves = parseNumber<HalfMask>(piece.substr(0, colon), 16).value_or(0);
      piece.remove_prefix(colon + 1);
    }
    for (const std::string_view segment : split(piece, ' ')) {
      const std::size_t dash = segment.find('-');
      const auto from = parsePoint(segment.substr(0, dash));
      const auto to = parsePoint(segment.substr(dash + 1));
      if (from && to)
        range.segments.emplace_back(*from, *to);
    }
  }
  return ranges;
}

} // namespace mirscope
