/// An instruction as pieces to colour and click.
///
///   exact     renamable $vgpr0_vgpr1 = GLOBAL_LOAD_DWORDX2 killed %3, 0, 0, implicit $exec ::
///   (...) compact   v[0:1] = GLOBAL_LOAD_DWORDX2 %3, 0, 0
///
/// Compact text drops classes, liveness flags other than `undef`, memory operands and the implicit
/// operands that every instance of the opcode has. It keeps the bank and type of a generic result,
/// and spells out the counters of a wait.
#pragma once

#include "mir/listing.h"

namespace mirscope {

enum class TextStyle : std::uint8_t { Compact, Exact };

enum class TokenKind : std::uint8_t { Punctuation, Opcode, Flag, Register, Block, Value, Memory };

struct Token {
  std::string text;
  TokenKind kind = TokenKind::Punctuation;
  /// The operand that it is part of.
  std::optional<unsigned> operand;
  /// For `Register`, which takes in stack slots.
  std::optional<Reg> reg;
};

/// Joined, the tokens give the row's text. A label is one `Block` token, with its successors and
/// live-ins after it in the exact style. Operands set in `keep` appear even in compact text, with
/// all their flags, so that a change is never hidden.
std::vector<Token> tokenize(const Listing &listing, Row row, TextStyle style,
                            const std::vector<bool> &keep = {});

std::string rowText(const Listing &listing, Row row, TextStyle style);

/// Compact text where there is no listing. `info` may be null.
std::string compactText(const Instr &instr, const OpcodeInfo *info, const Subtarget &subtarget);

} // namespace mirscope
