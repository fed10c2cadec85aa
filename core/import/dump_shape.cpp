#include "import/dump_shape.h"

#include "import/logged_function.h"
#include "support/text.h"

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

bool isLabelLine(std::string_view code) { return code.starts_with("bb.") && code.ends_with(':'); }

bool endsInBracket(std::string_view code) {
  const std::size_t open = code.find('(');
  if (open == std::string_view::npos || containsAny(code, {"\"", ";"}))
    return false;
  code.remove_prefix(open);
  return std::ranges::count(code, '(') != std::ranges::count(code, ')');
}

/// Whether an opcode comes before any operand: first, or after the results and the flags.
bool hasOpcode(std::string_view code) {
  const auto isCapital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const std::size_t equals = code.find(" = ");
  if (equals != std::string_view::npos && !isCapital(code.front()) &&
      !contains(code.substr(0, equals), "\""))
    code.remove_prefix(equals + 3);
  const std::size_t opcode = code.find_first_not_of("abcdefghijklmnopqrstuvwxyz- ");
  return opcode != std::string_view::npos && isCapital(code[opcode]) &&
         (opcode == 0 || code[opcode - 1] == ' ');
}

} // namespace

bool DumpShape::accepts(std::string_view line) {
  const std::string_view code = trim(line);
  if (code.empty())
    return true;
  if (isLabelLine(code)) {
    place_ = Place::Body;
    return true;
  }
  if (place_ != Place::Body)
    return acceptsInHead(code);
  if (code == "}" || code.starts_with(';'))
    return true;
  const bool indented = code.begin() != line.begin();
  if (indented != isIndented_.value_or(indented) || code.ends_with(',') || endsInBracket(code))
    return false;
  isIndented_ = indented;
  return startsWithAny(code, {"successors:", "liveins:"}) || hasOpcode(code);
}

bool DumpShape::acceptsInHead(std::string_view line) {
  const Place before = std::exchange(place_, Place::Head);
  if (line.starts_with(dumpOpening)) {
    place_ = Place::AfterOpening;
    return contains(line, ":") && !line.ends_with(',');
  }
  if (line.starts_with("Function Live Ins:")) {
    place_ = Place::AfterLiveIns;
    return !line.ends_with(',');
  }
  return before != Place::AfterLiveIns && !line.starts_with("bb.") &&
         (before != Place::AfterOpening || contains(line, ":"));
}

bool isBuildOutput(std::string_view line) {
  if (line.starts_with('['))
    return line.find_first_not_of("0123456789/% ", 1) == line.find("] ") && contains(line, "] ");
  const std::size_t text = line.find_first_not_of("0123456789 ");
  return text != std::string_view::npos &&
         startsWithAny(line.substr(text), {"| ", "warning generated", "warnings generated", "make[",
                                           "make: ", "ninja: ", "In file included from "});
}

} // namespace mirscope
