/// What the frames of a page share. Each register, token and line of text is stored once, and is
/// named by its position.
///
///   registers   ["v[0:1]", "vgpr", "p3.0", 0, 4]     name, bank, file, first half, end half
///   tokens      ["v[0:1]", "vgpr", 7]                text, style, register or -1
///   texts       [[3, 4, 9], [5, 4, 9, 2]]            tokens of the compact and the exact text
#pragma once

#include "analysis/compare/renaming.h"
#include "analysis/tokens.h"
#include "export/json_text.h"

namespace mirscope::exports {

/// A JSON array without repeats.
class Interned {
public:
  /// `make` gives the value, and is called only for a new key.
  template <class Make> int add(std::string key, Make make) {
    const auto [entry, isNew] = positions_.emplace(std::move(key), values_.size());
    const auto position = static_cast<int>(entry->second);
    if (isNew)
      values_.push_back(make());
    return position;
  }
  Json take() { return std::move(values_); }

private:
  std::unordered_map<std::string, std::size_t> positions_;
  Json values_ = Json::array();
};

/// The name of a bank's colour in the page's style sheet.
std::string_view bankStyle(Bank bank);

class PageTables {
public:
  int reg(Reg reg, Bank bank);
  /// Operands are marked as `edits` says, and those that really changed are never left out.
  int text(const Listing &listing, Row row, const std::vector<Edited> &edits);
  int plainText(const std::string &line);

  void moveInto(Json &page);

private:
  int token(const std::string &text, const std::string &style, int reg);
  std::vector<int> tokens(const Listing &listing, Row row, TextStyle style,
                          const std::vector<Edited> &edits);
  int pair(const std::vector<int> &compact, const std::vector<int> &exact);

  Interned registers_;
  Interned tokens_;
  Interned texts_;
};

} // namespace mirscope::exports
