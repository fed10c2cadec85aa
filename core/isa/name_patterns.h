/// The rows of the opcode tables: names between spaces, of which a `*` at either end stands for any
/// text.
#pragma once

#include "support/text.h"

namespace mirscope::isa {

template <class Value> struct Rule {
  Value value;
  std::string_view names;
};
template <class Value> using Table = std::initializer_list<Rule<Value>>;

inline bool fits(std::string_view name, std::string_view patterns) {
  while (!patterns.empty()) {
    std::string_view pattern = patterns.substr(0, patterns.find(' '));
    patterns.remove_prefix(std::min(patterns.size(), pattern.size() + 1));
    const bool anyStart = consume(pattern, "*");
    const bool anyEnd = consumeEnd(pattern, "*");
    if (anyStart ? (anyEnd ? contains(name, pattern) : name.ends_with(pattern))
                 : (anyEnd ? name.starts_with(pattern) : name == pattern))
      return true;
  }
  return false;
}

template <class Value> std::optional<Value> firstFit(Table<Value> table, std::string_view name) {
  for (const Rule<Value> &rule : table)
    if (fits(name, rule.names))
      return rule.value;
  return std::nullopt;
}

} // namespace mirscope::isa
