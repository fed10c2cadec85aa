#include "analysis/tokens.h"

#include "isa/opcode.h"
#include "isa/timing/counters.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

Token valueToken(const Operand &operand, unsigned index, std::string_view text) {
  Token token{std::string(text), TokenKind::Value, index};
  if (operand.isReg() || operand.kind == OperandKind::StackSlot) {
    token.kind = TokenKind::Register;
    if (operand.reg().file != RegFile::None)
      token.reg = operand.reg();
  } else if (operand.kind == OperandKind::Block) {
    token.kind = TokenKind::Block;
  }
  return token;
}

std::vector<Token> exactTokens(const Syntax &syntax) {
  std::vector<Token> tokens;
  std::size_t done = 0;
  const auto upTo = [&](std::size_t end, TokenKind kind, std::optional<unsigned> operand = {}) {
    if (end > done)
      tokens.push_back({std::string(syntax.line.substr(done, end - done)), kind, operand});
    done = std::max(done, end);
  };
  const auto opcodeAt = static_cast<std::size_t>(syntax.opcode.data() - syntax.line.data());
  const auto addOpcode = [&] {
    upTo(opcodeAt, TokenKind::Punctuation);
    upTo(opcodeAt + syntax.opcode.size(), TokenKind::Opcode);
  };
  for (unsigned i = 0; i < syntax.operands.size(); ++i) {
    const Operand &operand = syntax.operands[i];
    if (operand.begin > opcodeAt)
      addOpcode();
    upTo(operand.begin, TokenKind::Punctuation);
    upTo(operand.valueBegin, TokenKind::Flag, i);
    tokens.push_back(valueToken(operand, i, syntax.valueText(operand)));
    done = operand.end;
  }
  addOpcode();
  upTo(syntax.line.size(), TokenKind::Memory);
  return tokens;
}

/// Whether every instance of the opcode has this implicit operand.
bool isRoutine(const Syntax &syntax, const Operand &operand, const OpcodeInfo *info) {
  if (!operand.isImplicit)
    return false;
  const std::string_view name = syntax.valueText(operand);
  if (!operand.isDef && (name == "$exec" || name == "$mode"))
    return true;
  // In wave32 the opcode's `$vcc` is written `$vcc_lo`.
  const auto matches = [name](const std::string &routine) {
    return name == routine || name == routine + "_lo";
  };
  return info != nullptr &&
         std::ranges::any_of(operand.isDef ? info->implicitDefs : info->implicitUses, matches);
}

std::string compactFlags(const Operand &operand, bool kept) {
  std::string flags;
  if (operand.isImplicit)
    flags = operand.isDef ? "implicit-def " : "implicit ";
  for (const auto &[shown, word] : {std::pair(kept && operand.isDead, "dead "),
                                    {kept && operand.isKill, "killed "},
                                    {kept && operand.isEarlyClobber, "early-clobber "},
                                    {operand.isUndef, "undef "}})
    if (shown)
      flags += word;
  return flags;
}

std::string compactValue(const Instr &instr, const Operand &operand, const Subtarget &subtarget) {
  if (operand.isReg())
    return compactName(operand.reg());
  const std::string_view text = instr.syntax().valueText(operand);
  if (!instr.variable().empty() && text.starts_with('!') && parseNumber<unsigned>(text.substr(1)))
    return fmt::format("!\"{}\"", instr.variable());
  if (!operand.isImm())
    return std::string(text);
  std::string waits;
  for (const isa::CounterWait &wait : isa::findWaits(instr, subtarget))
    waits.append(waits.empty() ? "" : " ").append(wait.text());
  // The flag words of inline assembly are numbers that only their comments make readable.
  const std::size_t comment = text.find("/*");
  return !waits.empty() ? waits
                        : std::string(text.substr(comment != std::string_view::npos ? comment : 0));
}

/// A generic result keeps its bank and type, as they are what GlobalISel's passes decide.
std::string compactClass(const Syntax &syntax, const Operand &operand, bool kept) {
  const std::string_view regClass = operand.isReg() ? syntax.regClass(operand) : "";
  const std::string_view type = operand.isReg() ? syntax.type(operand) : "";
  // A class says more than a type, which some arguments keep after selection.
  const bool selected =
      regClass.size() > 1 && contains(regClass, "_") && !isa::isGeneric(syntax.opcode);
  if (type.empty() || (!kept && (!operand.isDef || selected)))
    return kept && !regClass.empty() ? fmt::format(":{}", regClass) : "";
  return regClass.empty() || regClass == "_" ? fmt::format("({})", type)
                                             : fmt::format(":{}({})", regClass, type);
}

std::vector<Token> compactTokens(const Instr &instr, const OpcodeInfo *info,
                                 const Subtarget &subtarget, const std::vector<bool> &keep) {
  const Syntax &syntax = instr.syntax();
  std::vector<Token> tokens;
  const char *separator = "";
  bool opcodeDone = false;
  const auto addOpcode = [&] {
    if (std::exchange(opcodeDone, true))
      return;
    if (!tokens.empty())
      tokens.push_back({" = "});
    tokens.push_back({std::string(syntax.opcode), TokenKind::Opcode});
    separator = " ";
  };
  for (unsigned i = 0; i < syntax.operands.size(); ++i) {
    const Operand &operand = syntax.operands[i];
    const bool kept = i < keep.size() && keep[i];
    if (syntax.line.data() + operand.begin > syntax.opcode.data())
      addOpcode();
    if (!kept && isRoutine(syntax, operand, info))
      continue;
    if (*separator != '\0')
      tokens.push_back({separator});
    separator = ", ";
    if (std::string flags = compactFlags(operand, kept); !flags.empty())
      tokens.push_back({std::move(flags), TokenKind::Flag, i});
    tokens.push_back(valueToken(operand, i, syntax.valueText(operand)));
    tokens.back().text = compactValue(instr, operand, subtarget);
    if (std::string suffix = compactClass(syntax, operand, kept); !suffix.empty())
      tokens.push_back({std::move(suffix), TokenKind::Flag, i});
  }
  addOpcode();
  return tokens;
}

std::vector<Token> labelTokens(const Listing &listing, const ListedBlock &block, TextStyle style) {
  const BlockHeader &header = block.block->header;
  std::vector<Token> tokens{{header.label, TokenKind::Block}};
  if (style == TextStyle::Compact)
    return tokens;
  tokens.push_back({":"});
  const char *separator = "  successors: ";
  for (const BlockIndex successor : block.successors) {
    tokens.push_back({std::exchange(separator, ", ")});
    tokens.push_back({"%" + listing.block(successor).name(), TokenKind::Block});
  }
  separator = "  liveins: ";
  for (const std::string &liveIn : *header.liveIns) {
    tokens.push_back({std::exchange(separator, ", ")});
    tokens.push_back(
        {liveIn, TokenKind::Register, {}, parseReg(liveIn.substr(0, liveIn.find(':')))});
  }
  return tokens;
}

std::string joined(const std::vector<Token> &tokens) {
  std::string text;
  for (const Token &token : tokens)
    text += token.text;
  return text;
}

} // namespace

std::vector<Token> tokenize(const Listing &listing, Row row, TextStyle style,
                            const std::vector<bool> &keep) {
  const Instr *instr = listing.instr(row);
  if (instr == nullptr)
    return labelTokens(listing, listing.block(listing.blockOf(row)), style);
  return style == TextStyle::Exact
             ? exactTokens(instr->syntax())
             : compactTokens(*instr, listing.opcodeInfo(row), listing.subtarget(), keep);
}

std::string rowText(const Listing &listing, Row row, TextStyle style) {
  const Instr *instr = style == TextStyle::Exact ? listing.instr(row) : nullptr;
  return instr != nullptr ? std::string(instr->text()) : joined(tokenize(listing, row, style));
}

std::string compactText(const Instr &instr, const OpcodeInfo *info, const Subtarget &subtarget) {
  return joined(compactTokens(instr, info, subtarget, {}));
}

} // namespace mirscope
