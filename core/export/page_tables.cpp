#include "export/page_tables.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <utility>

namespace mirscope::exports {
namespace {

std::size_t hashOf(std::string_view text, std::size_t seed) {
  constexpr std::size_t odd = 0x9E3779B97F4A7C15U;
  return std::hash<std::string_view>()(text) + std::rotl(seed * odd, 29);
}

std::string_view bytesOf(const std::vector<int> &numbers) {
  return {reinterpret_cast<const char *>(numbers.data()), numbers.size() * sizeof(int)};
}

} // namespace

std::string_view bankStyle(Bank bank) {
  constexpr std::array<std::string_view, 8> styles{"sgpr", "vgpr",  "agpr", "vgpr",
                                                   "sgpr", "stack", "exec", "dim"};
  return styles.at(indexOf(bank));
}

int PageTables::reg(Reg reg, Bank bank) {
  FlatMap<Reg, int> &known = knownRegisters_.at(indexOf(bank));
  if (const auto found = known.find(reg); found != known.end())
    return found->second;
  return known[reg] = registers_.add([&](JsonWriter &out) {
    constexpr unsigned allHalves = 64;
    // The numbers of named registers hold in this process only, and a page must be reproducible.
    const std::string file = reg.file == RegFile::Other
                                 ? mirName(reg)
                                 : fmt::format("{}.{}", indexOf(reg.file), reg.number);
    out.row(compactName(reg), bankStyle(reg.file == RegFile::Vcc ? Bank::Sgpr : bank), file,
            unsigned{reg.firstHalf},
            reg.isWhole() ? allHalves : unsigned{reg.firstHalf} + reg.halves);
  });
}

int PageTables::token(std::string_view text, std::string_view style, int reg) {
  return tokens_.add(hashOf(text, hashOf(style, reg)),
                     [&](JsonWriter &out) { out.row(text, style, reg); });
}

std::vector<int> PageTables::tokens(const Listing &listing, Row row, TextStyle style,
                                    const std::vector<Edited> &edits) {
  const std::vector<bool> spelt = speltOperands(listing.instr(row), edits);
  const std::vector<Token> all = tokenize(listing, row, style, spelt);
  std::vector<int> positions;
  positions.reserve(all.size());
  for (const Token &it : all) {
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
  return texts_.add(hashOf(bytesOf(compact), hashOf(bytesOf(exact), 0)),
                    [&](JsonWriter &out) { out.row(compact, exact); });
}

int PageTables::text(const Listing &listing, Row row, const std::vector<Edited> &edits) {
  const auto make = [&] {
    const std::vector<int> compact = tokens(listing, row, TextStyle::Compact, edits);
    return pair(compact, tokens(listing, row, TextStyle::Exact, edits));
  };
  const Instr *instr = listing.instr(row);
  if (instr == nullptr || !edits.empty())
    return make();
  std::string banks(1, '=');
  for (const Operand &operand : instr->operands())
    if (operand.isReg() && operand.reg().isVirtual())
      banks += static_cast<char>(listing.regInfo(operand.reg()).bank);
  auto &[knownBanks, position] = plainLines_[instr];
  if (const std::size_t hash = hashOf(banks, 0); std::exchange(knownBanks, hash) != hash)
    position = make();
  return position;
}

int PageTables::plainText(const std::string &line) {
  const std::vector<int> only{token(line, "", -1)};
  return pair(only, only);
}

void PageTables::write(JsonWriter &page) const {
  page.field("registers", registerList_).field("tokens", tokenList_).field("texts", textList_);
}

} // namespace mirscope::exports
