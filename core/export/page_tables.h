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
#include "support/flat_map.h"

#include <deque>

namespace mirscope::exports {

/// A JSON array without repeats, as text.
class Interned {
public:
  /// `write` is given a writer for one value. Returns the position of that.
  template <class Write> int add(Write write) {
    JsonWriter out;
    write(out);
    if (const auto known = positions_.find(out.text()); known != positions_.end())
      return known->second;
    const auto position = static_cast<int>(values_.size());
    positions_.emplace(values_.emplace_back(out.text()), position);
    return position;
  }
  void moveInto(JsonWriter &out) {
    positions_.clear();
    out.list([&] {
      for (; !values_.empty(); values_.pop_front())
        out.raw(values_.front());
    });
  }

private:
  std::deque<std::string> values_;
  FlatMap<std::string_view, int> positions_;
};

/// The name of a bank's colour in the page's style sheet.
std::string_view bankStyle(Bank bank);

class PageTables {
public:
  int reg(Reg reg, Bank bank);
  /// Operands are marked as `edits` says, and those that really changed are never left out.
  int text(const Listing &listing, Row row, const std::vector<Edited> &edits);
  int plainText(const std::string &line);

  void moveInto(JsonWriter &page);

private:
  int token(std::string_view text, std::string_view style, int reg);
  std::vector<int> tokens(const Listing &listing, Row row, TextStyle style,
                          const std::vector<Edited> &edits);
  int pair(const std::vector<int> &compact, const std::vector<int> &exact);

  Interned registers_;
  Interned tokens_;
  Interned texts_;
  /// Most lines come again after every pass. One looks the same while its registers keep their
  /// banks.
  FlatMap<const Instr *, std::pair<std::string, int>> plainLines_;
  std::array<FlatMap<Reg, int>, indexOf(Bank::Unknown) + 1> knownRegisters_;
};

} // namespace mirscope::exports
