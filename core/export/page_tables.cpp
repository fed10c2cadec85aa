#include "export/page_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace mirscope::exports {

std::string_view bankStyle(Bank bank) {
  constexpr std::array<std::string_view, 8> styles{"sgpr", "vgpr",  "agpr", "vgpr",
                                                   "sgpr", "stack", "exec", "dim"};
  return styles.at(indexOf(bank));
}

int PageTables::reg(Reg reg, Bank bank) {
  const std::string_view style = bankStyle(reg.file == RegFile::Vcc ? Bank::Sgpr : bank);
  return registers_.add(mirName(reg).append(" ").append(style), [&] {
    constexpr unsigned allHalves = 64;
    // The numbers of named registers hold in this process only, and a page must be reproducible.
    const std::string file = reg.file == RegFile::Other
                                 ? mirName(reg)
                                 : fmt::format("{}.{}", indexOf(reg.file), reg.number);
    return Json{compactName(reg), style, file, reg.firstHalf,
                reg.isWhole() ? allHalves : unsigned{reg.firstHalf} + reg.halves};
  });
}

int PageTables::token(const std::string &text, const std::string &style, int reg) {
  return tokens_.add(fmt::format("{} {}|{}", reg, style, text),
                     [&] { return Json{text, style, reg}; });
}

std::vector<int> PageTables::tokens(const Listing &listing, Row row, TextStyle style,
                                    const std::vector<Edited> &edits) {
  const std::vector<bool> spelt = speltOperands(listing.instr(row), edits);
  std::vector<int> positions;
  for (const Token &it : tokenize(listing, row, style, spelt)) {
    const bool isReg = it.reg && it.reg->file != RegFile::None;
    std::string look =
        it.kind == TokenKind::Opcode ? "op" : (it.kind == TokenKind::Value ? "" : "dim");
    if (isReg)
      look.clear();
    if (it.operand && *it.operand < edits.size() && edits[*it.operand] != Edited::No)
      look += edits[*it.operand] == Edited::Really ? " edited" : " reworded";
    positions.push_back(
        token(it.text, look, isReg ? reg(*it.reg, listing.regInfo(*it.reg).bank) : -1));
  }
  return positions;
}

int PageTables::pair(const std::vector<int> &compact, const std::vector<int> &exact) {
  return texts_.add(fmt::format("{}|{}", fmt::join(compact, " "), fmt::join(exact, " ")),
                    [&] { return Json::array({Json(compact), Json(exact)}); });
}

int PageTables::text(const Listing &listing, Row row, const std::vector<Edited> &edits) {
  const std::vector<int> compact = tokens(listing, row, TextStyle::Compact, edits);
  return pair(compact, tokens(listing, row, TextStyle::Exact, edits));
}

int PageTables::plainText(const std::string &line) {
  const std::vector<int> only{token(line, "", -1)};
  return pair(only, only);
}

void PageTables::moveInto(Json &page) {
  page["registers"] = registers_.take();
  page["tokens"] = tokens_.take();
  page["texts"] = texts_.take();
}

} // namespace mirscope::exports
