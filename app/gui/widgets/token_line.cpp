#include "gui/widgets/token_line.h"

#include "gui/widgets/explain.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"

#include <algorithm>

namespace mirscope::gui {
namespace {

/// Returns whether anything had to go.
bool fit(std::vector<Token> &tokens, float width) {
  constexpr float shortestOpcode = 16;
  const float character = textWidth("M");
  float total = 0;
  for (const Token &token : tokens)
    total += textWidth(token.text);
  if (total <= width)
    return false;
  const auto opcode = std::ranges::find(tokens, TokenKind::Opcode, &Token::kind);
  if (opcode != tokens.end()) {
    const float whole = textWidth(opcode->text);
    const float room = std::max(whole - (total - width), shortestOpcode * character);
    opcode->text = elide(opcode->text, room);
    total -= whole - textWidth(opcode->text);
  }
  if (total <= width)
    return true;
  // A register that is cut would read as another, so it goes whole.
  while (tokens.size() > 1 && total + character > width) {
    total -= textWidth(tokens.back().text);
    tokens.pop_back();
  }
  if (tokens.size() == 1 && total + character > width)
    tokens.back().text = elide(tokens.back().text, width);
  else
    tokens.push_back({.text = "…"});
  return true;
}

void explainToken(const TokenLine &line, const std::optional<Token> &token) {
  const Instr *instr = line.listing.instr(line.row);
  std::vector<std::string> lines;
  if (instr == nullptr) {
    lines = explainBlock(line.listing, line.listing.blockOf(line.row));
  } else if (token && token->operand && *token->operand < instr->operands().size()) {
    const std::string_view text = instr->syntax().text(instr->operands()[*token->operand]);
    lines = explainFlags(text);
    lines.insert(lines.begin(), explainOperand(line.listing, line.row, *token->operand));
  } else if (token && token->kind == TokenKind::Opcode) {
    lines = {explainOpcode(line.listing, line.row)};
  } else if (token && token->kind == TokenKind::Memory) {
    lines = {"What the instruction loads or stores: size, source, alignment and address space."};
  } else if (token) {
    lines = explainFlags(token->text);
  }
  showTooltip([&] {
    {
      const UseFont font(Font::Code);
      paragraph(instr != nullptr
                    ? instr->text()
                    : line.listing.block(line.listing.blockOf(line.row)).block->header.label);
    }
    for (const std::string &text : lines)
      paragraph(text, palette().dim);
  });
}

void markFound(const std::vector<Token> &tokens, std::string_view found, ImVec2 at) {
  std::string text;
  for (const Token &token : tokens)
    text += token.text;
  const std::size_t start = lowerCase(text).find(found);
  if (start == std::string::npos)
    return;
  const float left = at.x + textWidth(std::string_view(text).substr(0, start));
  ImGui::GetWindowDrawList()->AddRectFilled(
      {left, at.y}, {left + textWidth(found), at.y + ImGui::GetTextLineHeight()},
      fade(palette().warning, 0.4F), px(2));
}

void decorate(const TokenLine &line, const Token &token, ImVec2 from, ImVec2 to) {
  ImDrawList &list = *ImGui::GetWindowDrawList();
  if (token.operand && *token.operand < line.changed.size() && line.changed[*token.operand]) {
    list.AddRectFilled(from, to, fade(palette().changed, 0.2F));
    list.AddRectFilled({from.x, to.y}, {to.x, to.y + px(1)}, palette().changed);
  }
  if (token.reg && line.selected && token.reg->overlaps(*line.selected)) {
    const ImU32 colour = regColour(line.listing, *token.reg);
    const ImVec2 margin(px(2), px(1));
    const ImVec2 corner(from.x - margin.x, from.y - margin.y);
    list.AddRectFilled(corner, plus(to, margin), fade(colour, 0.22F), px(3));
    list.AddRect(corner, plus(to, margin), fade(colour, 0.8F), px(3));
  }
}

} // namespace

DrawnLine drawTokens(const TokenLine &line, ImVec2 at, float right) {
  std::vector<Token> tokens = tokenize(line.listing, line.row, line.style, line.changed);
  DrawnLine drawn{at.x, fit(tokens, right - at.x), std::nullopt};
  if (!line.found.empty())
    markFound(tokens, line.found, at);
  const float mouse = ImGui::GetIO().MousePos.x;
  const bool unknown =
      line.listing.instr(line.row) != nullptr && line.listing.opcodeInfo(line.row) == nullptr;
  for (const Token &token : tokens) {
    const ImVec2 from(drawn.end, at.y);
    const ImVec2 to = plus(from, {textWidth(token.text), ImGui::GetTextLineHeight()});
    decorate(line, token, from, to);
    drawText(from, fade(tokenColour(line.listing, token), line.opacity), token.text);
    if (unknown && token.kind == TokenKind::Opcode)
      for (int dot = 0; from.x + (static_cast<float>(dot) * px(4)) < to.x; ++dot) {
        const ImVec2 corner(from.x + (static_cast<float>(dot) * px(4)), to.y);
        ImGui::GetWindowDrawList()->AddRectFilled(corner, plus(corner, {px(2), px(1)}),
                                                  palette().warning);
      }
    if (line.hovered && mouse >= from.x && mouse < to.x)
      drawn.pointed = token;
    drawn.end = to.x;
  }
  if (drawn.pointed && tooltipDue())
    explainToken(line, drawn.pointed);
  return drawn;
}

Selection selectionAt(const Listing &listing, Row row, const std::optional<Token> &token) {
  Selection selection;
  if (const Instr *instr = listing.instr(row))
    selection.instr = instr->id();
  if (token && token->reg && token->reg->file != RegFile::None)
    selection.reg = token->reg->whole();
  return selection;
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char &letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

} // namespace mirscope::gui
