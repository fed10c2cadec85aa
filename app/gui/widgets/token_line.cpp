#include "gui/widgets/token_line.h"

#include "gui/widgets/explain.h"
#include "gui/widgets/mir_text.h"
#include "gui/widgets/widgets.h"
#include "support/text.h"

#include <algorithm>
#include <cmath>

namespace mirscope::gui {
namespace {

float widthOf(std::span<const Token> tokens) {
  float total = 0;
  for (const Token &token : tokens)
    total += textWidth(token.text);
  return total;
}

/// Leaves out the other operands, and then most of the opcode, until the essential ones fit.
void saveEssentials(std::vector<Token> &tokens, const std::vector<bool> &essential, float width) {
  constexpr float barestOpcode = 6;
  const auto isEssential = [&](const Token &token) {
    return token.operand && *token.operand < essential.size() && essential[*token.operand];
  };
  const auto excess = [&] {
    const auto end = std::find_if(tokens.rbegin(), tokens.rend(), isEssential).base();
    return widthOf({tokens.begin(), end}) + (end == tokens.end() ? 0 : textWidth(", …")) - width;
  };
  const auto opcode = static_cast<std::size_t>(
      std::ranges::find(tokens, TokenKind::Opcode, &Token::kind) - tokens.begin());
  if (opcode == tokens.size() || std::ranges::none_of(tokens, isEssential))
    return;
  for (std::size_t i = opcode + 1; i < tokens.size() && excess() > 0; ++i) {
    if (!tokens[i].operand || isEssential(tokens[i]))
      continue;
    std::size_t end = i + 1;
    while (end < tokens.size() && !isEssential(tokens[end]))
      ++end;
    tokens[i] = {.text = end == tokens.size() ? "…" : "… "};
    tokens.erase(tokens.begin() + static_cast<std::ptrdiff_t>(i) + 1,
                 tokens.begin() + static_cast<std::ptrdiff_t>(end));
  }
  if (std::string &text = tokens[opcode].text; excess() > 0)
    text = elide(text, std::max(textWidth(text) - excess(), barestOpcode * textWidth("M")));
}

void shorten(std::vector<Token> &tokens, const std::vector<bool> &essential, float width) {
  constexpr float shortestOpcode = 16;
  const float character = textWidth("M");
  const auto opcode = std::ranges::find(tokens, TokenKind::Opcode, &Token::kind);
  if (opcode != tokens.end() && widthOf(tokens) > width)
    opcode->text = elide(opcode->text, std::max(textWidth(opcode->text) - (widthOf(tokens) - width),
                                                shortestOpcode * character));
  if (widthOf(tokens) > width)
    saveEssentials(tokens, essential, width);
  if (widthOf(tokens) <= std::max(width, 0.0F))
    return;
  float left = width - character;
  auto last = tokens.begin();
  for (; textWidth(last->text) <= left; ++last)
    left -= textWidth(last->text);
  // A register or a number that is cut would read as another, so it goes whole, or all but its
  // subregister does.
  if (const std::string head = last->text.substr(0, last->text.find(".sub"));
      last->kind == TokenKind::Register && textWidth(head + ".") <= left)
    last->text = head + ".…";
  else if (last->kind == TokenKind::Register || last->kind == TokenKind::Value)
    *last = {.text = "…"};
  else
    last->text = elide(last->text + "…", left + character);
  tokens.erase(last + 1, tokens.end());
}

/// Moves the operands that do not fit to a second line.
std::vector<Token> takeOverflow(std::vector<Token> &tokens, float width) {
  auto breakAt = tokens.end();
  for (auto token = tokens.begin(); token != tokens.end() && width >= 0; ++token) {
    if (token != tokens.begin() && std::prev(token)->text.ends_with(' ') &&
        std::prev(token)->kind != TokenKind::Flag)
      breakAt = token;
    width -= textWidth(token->text);
  }
  // The opcode stays on the first line, shortened if need be.
  const auto opcode = std::ranges::find(tokens, TokenKind::Opcode, &Token::kind);
  if (breakAt == opcode && tokens.end() - opcode > 2)
    breakAt = opcode + 2;
  std::vector<Token> rest(breakAt, tokens.end());
  tokens.erase(breakAt, tokens.end());
  return rest;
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
  const Edited edited =
      token.operand && *token.operand < line.edits.size() ? line.edits[*token.operand] : Edited::No;
  if (edited == Edited::Really)
    list.AddRectFilled(from, to, fade(palette().changed, 0.2F));
  if (edited != Edited::No)
    list.AddRectFilled({from.x, to.y}, {to.x, to.y + px(1)},
                       edited == Edited::Really ? palette().changed : fade(palette().dim, 0.45F));
  if (token.reg && line.selected && token.reg->overlaps(*line.selected)) {
    const ImU32 colour = regColour(line.listing, *token.reg);
    const ImVec2 margin(px(2), px(1));
    const ImVec2 corner(from.x - margin.x, from.y - margin.y);
    list.AddRectFilled(corner, plus(to, margin), fade(colour, 0.22F), px(3));
    list.AddRect(corner, plus(to, margin), fade(colour, 0.8F), px(3));
  }
}

/// An opcode that the target table lacks is underlined with dots.
void markUnknown(ImVec2 from, ImVec2 to) {
  const auto dots = static_cast<int>((to.x - from.x) / px(4));
  for (int dot = 0; dot < dots; ++dot) {
    const ImVec2 corner(from.x + (static_cast<float>(dot) * px(4)), to.y);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, plus(corner, {px(2), px(1)}),
                                              palette().warning);
  }
}

void drawRun(const TokenLine &line, const std::vector<Token> &tokens, ImVec2 at, bool hovered,
             DrawnLine &drawn) {
  if (!line.found.empty())
    markFound(tokens, line.found, at);
  const float mouse = ImGui::GetIO().MousePos.x;
  for (const Token &token : tokens) {
    const ImVec2 to = plus(at, {textWidth(token.text), ImGui::GetTextLineHeight()});
    decorate(line, token, at, to);
    drawText(at, fade(tokenColour(line.listing, token), line.opacity), token.text);
    if (token.kind == TokenKind::Opcode && line.listing.opcodeInfo(line.row) == nullptr)
      markUnknown(at, to);
    if (hovered && mouse >= at.x && mouse < to.x)
      drawn.pointed = token;
    at.x = to.x;
  }
  drawn.end = std::max(drawn.end, at.x);
}

} // namespace

DrawnLine drawTokens(const TokenLine &line, ImVec2 at, float right) {
  std::vector<Token> tokens = tokenize(line.listing, line.row, line.style, line.spelt);
  const float width = right - at.x;
  DrawnLine drawn{at.x, widthOf(tokens), std::nullopt};
  std::vector<Token> rest;
  if (drawn.wanted > width && line.wraps)
    rest = takeOverflow(tokens, width + textWidth(" "));
  if (!rest.empty() && tokens.back().text.ends_with(' '))
    tokens.back().text.pop_back();
  if (drawn.wanted > width)
    shorten(tokens, line.essential, width);

  const float half = rest.empty() ? 0 : std::floor(ImGui::GetTextLineHeight() / 2);
  const bool below = !rest.empty() && ImGui::GetIO().MousePos.y >= at.y + half;
  drawRun(line, tokens, plus(at, {0, -half}), line.hovered && !below, drawn);
  if (!rest.empty()) {
    const float indent = textWidth("  ");
    shorten(rest, line.essential, width - indent);
    drawRun(line, rest, plus(at, {indent, half}), line.hovered && below, drawn);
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

} // namespace mirscope::gui
