#include "import/spelling.h"

#include "isa/opcode.h"
#include "mir/syntax.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

std::size_t findComment(std::string_view line) {
  std::size_t from = 0;
  for (std::size_t at = line.find(';'); at != std::string::npos; at = line.find(';', from)) {
    const std::size_t quote = line.substr(0, at).find('"', from);
    if (quote == std::string::npos)
      return at;
    from = std::min(line.find('"', quote + 1), line.size() - 1) + 1;
  }
  return std::string::npos;
}

/// MIR shows ties only where they are not the opcode's own, which means on implicit operands.
std::string withoutPlainTies(std::string text) {
  const Syntax syntax = parseInstruction(text);
  if (std::ranges::any_of(syntax.operands,
                          [](const Operand &it) { return it.isTied && it.isImplicit; }))
    return text;
  std::string plain;
  std::string_view rest = text;
  for (std::size_t at = rest.find("(tied-def "); at != std::string::npos;
       at = rest.find("(tied-def ")) {
    plain += rest.substr(0, at);
    rest.remove_prefix(std::min(rest.find(')', at), rest.size() - 1) + 1);
  }
  return plain.append(rest);
}

struct NamedMask {
  std::size_t registers;
  std::string_view name;
};

/// A dump cuts a mask short but says how long it is. The lengths differ between releases, as the
/// masks do.
constexpr auto llvm22Masks = std::to_array<NamedMask>({{956, "csr_amdgpu"},
                                                       {1167, "csr_amdgpu_si_gfx"},
                                                       {4428, "csr_amdgpu_gfx90ainsts"},
                                                       {4639, "csr_amdgpu_si_gfx_gfx90ainsts"}});

bool isWholeRegister(std::string_view name) {
  const auto reg = parseReg(name);
  return reg && reg->halves == 2 && bankOf(*reg) != Bank::Special;
}

/// `list` is what follows `<regmask`.
std::string nameMask(std::string_view list, Vocabulary &vocabulary) {
  std::size_t more = 0;
  if (const std::size_t at = list.rfind(" and "); at != std::string::npos) {
    const std::string_view count = list.substr(at + 5);
    more = parseNumber<std::uint32_t>(count.substr(0, count.find(' '))).value_or(1);
    list = list.substr(0, at);
  }
  std::vector<std::string_view> names = split(trim(list), ' ');
  const std::size_t total = names.size() + more;
  if (const auto *known = std::ranges::find(llvm22Masks, total, &NamedMask::registers);
      known != llvm22Masks.end() && contains(list, " $src_flat_scratch_base "))
    return std::string(known->name);

  // LLVM lists the 32-bit registers before their halves and tuples.
  const auto last = names.empty() ? std::nullopt : parseReg(names.back());
  const bool whole = more == 0 || (last && bankOf(*last) != Bank::Special && last->halves != 2);
  std::vector<std::string> preserved;
  for (const std::string_view name : whole ? names : std::vector<std::string_view>())
    if (isWholeRegister(name))
      preserved.emplace_back(name);
  constexpr std::size_t usuallyShown = 33;
  names.resize(std::min(names.size(), usuallyShown));
  std::string name =
      fmt::format("<regmask{}{}{}>", names.empty() ? "" : " ", fmt::join(names, " "),
                  total > names.size() ? fmt::format(" and {} more...", total - names.size()) : "");
  if (whole)
    vocabulary.listedMasks.try_emplace(name, std::move(preserved));
  return name;
}

std::string withNamedMask(std::string_view code, Vocabulary &vocabulary) {
  constexpr std::string_view opening = "<regmask";
  const std::size_t begin = code.find(opening);
  const std::size_t end = code.find('>', begin);
  if (end == std::string::npos)
    return std::string(code);
  return fmt::format("{}{}{}", code.substr(0, begin),
                     nameMask(code.substr(0, end).substr(begin + opening.size()), vocabulary),
                     code.substr(end + 1));
}

/// Takes ` [sideeffect] [attdialect]` off the front of `rest`.
std::string takeAsmProperties(std::string_view &rest) {
  constexpr auto bits =
      std::to_array<std::string_view>({"sideeffect", "alignstack", "inteldialect", "mayload",
                                       "maystore", "isconvergent", "unwind"});
  std::vector<std::string_view> words;
  unsigned value = 0;
  while (contains(rest, "]") && consume(rest, " [")) {
    words.push_back(rest.substr(0, rest.find(']')));
    rest.remove_prefix(words.back().size() + 1);
    if (const auto *bit = std::ranges::find(bits, words.back()); bit != bits.end())
      value |= 1U << static_cast<unsigned>(bit - bits.begin());
  }
  return fmt::format(", {} /* {} */", value, fmt::join(words, " "));
}

/// For `reguse tiedto:$0` and the like, which describes the `operands` that follow it.
std::string asmDescriptor(std::string_view words, std::size_t operands) {
  constexpr auto kinds =
      std::to_array<std::string_view>({"reguse", "regdef", "regdef-ec", "clobber", "imm"});
  constexpr std::string_view tie = " tiedto:$";
  const std::size_t tieAt = words.find(tie);
  const auto *kind = std::ranges::find(kinds, words.substr(0, tieAt));
  if (kind == kinds.end())
    return fmt::format("/* {} */", words);
  std::uint64_t value = static_cast<std::size_t>(kind - kinds.begin() + 1) | operands << 3U;
  if (tieAt != std::string::npos)
    value |= 0x80000000U | parseNumber<std::uint32_t>(words.substr(tieAt + tie.size())).value_or(0)
                               << 16U;
  return fmt::format("{} /* {} */", value, words);
}

std::optional<std::string> respellInlineAsm(std::string_view code) {
  const std::size_t start = code.find('&');
  const std::size_t quote = code.substr(start + 1).starts_with('"') ? start + 1 : std::string::npos;
  const std::size_t end =
      quote != std::string::npos ? code.find('"', quote + 1) : code.find_first_of(" ,", start);
  if (start == std::string::npos || end == std::string::npos)
    return std::nullopt;
  std::string_view rest = code.substr(quote != std::string::npos ? end + 1 : end);
  if (!rest.starts_with(" ["))
    return std::nullopt;
  std::string text(code.substr(0, code.size() - rest.size()));
  text += takeAsmProperties(rest);
  const std::vector<std::string_view> pieces = split(rest, ',');
  const auto isDescriptor = [](std::string_view it) {
    return it.starts_with(" $") && contains(it, ":[") && it.ends_with(']');
  };
  // What follows the last group is implicit operands, metadata and the location.
  const auto endsGroup = [&](std::string_view it) {
    return isDescriptor(it) || it.starts_with(" implicit $") || it.starts_with(" !") ||
           it.starts_with(" debug-") || it.starts_with(" <0x");
  };
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    if (piece != pieces.begin())
      text += ',';
    if (!isDescriptor(*piece)) {
      text += *piece;
      continue;
    }
    const std::string_view words = piece->substr(0, piece->size() - 1).substr(piece->find('[') + 1);
    text +=
        ' ' + asmDescriptor(words, std::find_if(piece + 1, pieces.end(), endsGroup) - piece - 1);
  }
  return text;
}

} // namespace

InstrLine splitInstrLine(std::string_view line) {
  InstrLine parts;
  line = trim(line);
  const std::size_t semicolon = findComment(line);
  parts.code = trim(line.substr(0, semicolon));
  // A dump puts its brace after the comment, and MIR before it.
  const bool located = semicolon != std::string::npos && contains(parts.code, "debug-location ");
  const bool dumpComment = located || (semicolon != std::string::npos && contains(line, " ; 0x"));
  parts.opensBundle = parts.code.ends_with('{') || (dumpComment && line.ends_with(" {"));
  if (parts.code.ends_with('{'))
    parts.code = trim(parts.code.substr(0, parts.code.size() - 1));
  if (located && line[semicolon - 1] != ' ') {
    parts.source = trim(line.substr(semicolon + 1));
    for (const std::string_view end : {" @[", " line no:", " ; 0x", " {"})
      parts.source = parts.source.substr(0, parts.source.find(end));
  }
  return parts;
}

std::optional<std::string> respell(std::string_view code, Vocabulary &vocabulary) {
  if (isa::isInlineAssembly(code))
    return respellInlineAsm(code);
  if (contains(code, "<regmask"))
    return withNamedMask(code, vocabulary);
  if (contains(code, "(tied-def "))
    return withoutPlainTies(std::string(code));
  return std::nullopt;
}

std::string_view withoutSlotIndex(std::string_view line) {
  std::size_t digits = 0;
  while (digits < line.size() && line[digits] >= '0' && line[digits] <= '9')
    ++digits;
  const std::string_view rest = line.substr(digits);
  if (digits > 0 && (rest.starts_with("B\t") || rest.starts_with("B ")))
    return rest.substr(2);
  return line.starts_with("\t ") || line.starts_with("\t;") ? line.substr(1) : line;
}

} // namespace mirscope
