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

namespace mirscope::exports {

/// Adds values to a JSON array, and none twice. It knows them by hashes of 64 bits.
class Interned {
public:
  explicit Interned(JsonWriter &list) : list_(list) {}

  /// `write` is given a writer for one value. Returns the position of that.
  template <class Write> int add(Write write) {
    JsonWriter value;
    write(value);
    return add(std::hash<std::string_view>()(value.text()),
               [&](JsonWriter &list) { list.raw(value.text()); });
  }
  /// `write` is called only for a new hash.
  template <class Write> int add(std::size_t hash, Write write) {
    const auto position = static_cast<int>(positions_.size());
    const auto [known, isNew] = positions_.try_emplace(hash, position);
    if (isNew)
      write(list_);
    return known->second;
  }

private:
  JsonWriter &list_;
  FlatMap<std::size_t, int> positions_;
};

/// The name of a bank's colour in the page's style sheet.
std::string_view bankStyle(Bank bank);

class PageTables {
public:
  int reg(Reg reg, Bank bank);
  /// Operands are marked as `edits` says, and those that really changed are never left out.
  int text(const Listing &listing, Row row, const std::vector<Edited> &edits);
  int plainText(const std::string &line);

  void write(JsonWriter &page) const;

private:
  int token(std::string_view text, std::string_view style, int reg);
  std::vector<int> tokens(const Listing &listing, Row row, TextStyle style,
                          const std::vector<Edited> &edits);
  int pair(const std::vector<int> &compact, const std::vector<int> &exact);

  JsonWriter registerList_;
  JsonWriter tokenList_;
  JsonWriter textList_;
  Interned registers_{registerList_};
  Interned tokens_{tokenList_};
  Interned texts_{textList_};
  /// Most lines come again after every pass. One looks the same while its registers keep their
  /// banks.
  FlatMap<const Instr *, std::pair<std::size_t, int>> plainLines_;
  std::array<FlatMap<Reg, int>, indexOf(Bank::Unknown) + 1> knownRegisters_;
};

} // namespace mirscope::exports
