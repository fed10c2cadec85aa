#include "trace/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace mirscope {
namespace {

void appendNumber(std::int64_t number, std::string &out) {
  const fmt::format_int digits(number);
  out.append(digits.data(), digits.size());
}

std::int64_t difference(InstrId a, InstrId b) {
  return static_cast<std::int64_t>(a) - static_cast<std::int64_t>(b);
}

/// Unsigned, so that a damaged number wraps and no more.
InstrId moved(InstrId id, std::int64_t by) {
  return idAt<InstrId>(static_cast<std::uint32_t>(indexOf(id) + static_cast<std::uint64_t>(by)));
}

class Cursor {
public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  std::optional<std::int32_t> number() {
    std::int32_t value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    rest_ = {end, rest_.end()};
    return error == std::errc() ? std::optional(value) : std::nullopt;
  }
  /// A space at the end.
  char letter() {
    const char first = rest_.empty() ? ' ' : rest_.front();
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return first;
  }

private:
  std::string_view rest_;
};

} // namespace

std::string formatPicks(const std::vector<Pick> &picks) {
  std::string out;
  std::array<InstrId, 2> last{};
  for (const Pick &pick : picks) {
    appendNumber(difference(pick.instr, std::exchange(last.at(pick.isFromTop), pick.instr)), out);
    out += {pick.isFromTop ? 'T' : 'B', static_cast<char>(pick.reason), ' '};
  }
  return out;
}

std::string formatDependences(std::vector<Dependence> &dependences) {
  std::ranges::sort(dependences, {}, [](const Dependence &it) {
    return (std::uint64_t{indexOf(it.instr)} << 32U) | indexOf(it.on);
  });
  std::string out;
  InstrId last{};
  for (const Dependence &each : dependences) {
    if (out.empty() || each.instr != last) {
      out.append(out.empty() ? 0 : 1, ' ');
      appendNumber(difference(each.instr, std::exchange(last, each.instr)), out);
    }
    out += static_cast<char>(each.kind);
    appendNumber(difference(each.instr, each.on), out);
    if (each.latency != 0) {
      out += ':';
      appendNumber(each.latency, out);
    }
  }
  return out;
}

std::vector<Pick> parsePicks(std::string_view text) {
  std::vector<Pick> picks;
  std::array<InstrId, 2> last{};
  Cursor in(text);
  while (const auto step = in.number()) {
    const bool isFromTop = in.letter() == 'T';
    last.at(isFromTop) = moved(last.at(isFromTop), *step);
    picks.push_back({last.at(isFromTop), isFromTop, static_cast<Pick::Reason>(in.letter())});
    in.letter();
  }
  return picks;
}

std::vector<Dependence> parseDependences(std::string_view text) {
  std::vector<Dependence> dependences;
  InstrId instr{};
  Cursor in(text);
  while (const auto step = in.number()) {
    instr = moved(instr, *step);
    for (char mark = in.letter(); mark != ' '; mark = in.letter()) {
      const std::optional<std::int32_t> number = in.number();
      if (!number)
        return dependences;
      if (mark != ':')
        dependences.push_back(
            {instr, moved(instr, -std::int64_t{*number}), static_cast<Dependence::Kind>(mark)});
      else if (!dependences.empty())
        dependences.back().latency = *number;
    }
  }
  return dependences;
}

} // namespace mirscope
