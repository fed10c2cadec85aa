#include "mir/syntax.h"

#include "support/text.h"

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

constexpr std::size_t npos = std::string_view::npos;

constexpr std::array<std::string_view, 10> annotations{"debug-location ",
                                                       "debug-instr-number ",
                                                       "pre-instr-symbol ",
                                                       "post-instr-symbol ",
                                                       "pcsections ",
                                                       "heap-alloc-marker ",
                                                       "cfi-type ",
                                                       "mmra ",
                                                       "deactivation-symbol ",
                                                       "dbg-"};

/// Where the operand at the front of `text` ends: at a comma, ` = ` or ` :: ` that is outside
/// quotes, comments and brackets.
std::size_t operandEnd(std::string_view text) {
  unsigned depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
    case '"':
      at = std::min(text.find('"', at + 1), text.size());
      break;
    case '/':
      if (text.substr(at).starts_with("/*"))
        at = std::min(text.find("*/", at), text.size());
      break;
    case '(':
    case '<':
    case '{':
      ++depth;
      break;
    case ')':
    case '>':
    case '}':
      depth -= depth > 0 ? 1 : 0;
      break;
    case ',':
      if (depth == 0)
        return at;
      break;
    case ' ':
      if (depth == 0 && (text.substr(at).starts_with(" = ") || text.substr(at).starts_with(" :: ")))
        return at;
      break;
    default:
      break;
    }
  }
  return text.size();
}

bool takeRegisterFlag(std::string_view &text, Operand &operand) {
  if (text.empty() || text.front() < 'a')
    return false;
  if (consume(text, "implicit "))
    operand.isImplicit = true;
  else if (consume(text, "killed "))
    operand.isKill = true;
  else if (consume(text, "implicit-def "))
    operand.isImplicit = operand.isDef = true;
  else if (consume(text, "dead "))
    operand.isDead = true;
  else if (consume(text, "undef "))
    operand.isUndef = true;
  else if (consume(text, "early-clobber "))
    operand.isEarlyClobber = true;
  else if (consume(text, "internal "))
    operand.isInternal = true;
  else if (consume(text, "def "))
    operand.isDef = true;
  else if (consume(text, "renamable "))
    operand.isRenamable = true;
  else
    return consume(text, "debug-use ");
  return true;
}

template <class Value> void setValue(Operand &operand, OperandKind kind, Value value) {
  operand.kind = kind;
  operand.payload = std::bit_cast<std::uint64_t>(value);
}

void readRegister(std::string_view text, Operand &operand) {
  const auto *nameEnd = std::ranges::find_if(text, [](char c) { return c == ':' || c == '('; });
  const auto reg = parseReg({text.begin(), nameEnd});
  if (!reg)
    return;
  setValue(operand, reg->isStack() ? OperandKind::StackSlot : OperandKind::Register, *reg);
  const std::string_view rest(nameEnd, text.end());
  constexpr std::string_view tie = "(tied-def ";
  if (const std::size_t at = rest.find(tie); at != npos) {
    const std::string_view number = rest.substr(at + tie.size());
    operand.isTied = true;
    operand.tiedDef = parseNumber<std::uint8_t>(number.substr(0, number.find(')'))).value_or(0);
  }
}

void readValue(std::string_view text, Operand &operand) {
  if (consume(text, "%bb.")) {
    if (const auto number = parseNumber<std::uint32_t>(text.substr(0, text.find('.'))))
      setValue(operand, OperandKind::Block, std::uint64_t{*number});
  } else if (consume(text, "%subreg.")) {
    if (const auto part = withSubRegIndex(Reg::virt(0), text))
      setValue(operand, OperandKind::SubRegIndex, *part);
  } else if (text.starts_with('%') || text.starts_with('$')) {
    readRegister(text, operand);
  } else if (const auto value = parseNumber<std::int64_t>(text.substr(0, text.find(" /*")))) {
    setValue(operand, OperandKind::Immediate, *value);
  } else if (text.starts_with("csr_") || text.starts_with("amdgpu_") ||
             text.starts_with("CustomRegMask(") || text.starts_with("<regmask")) {
    operand.kind = OperandKind::RegMask;
  }
}

std::uint32_t offsetIn(std::string_view line, std::string_view piece) {
  return static_cast<std::uint32_t>(piece.begin() - line.begin());
}

Operand parseOperand(std::string_view line, std::string_view text) {
  Operand operand;
  operand.begin = offsetIn(line, text);
  operand.end = operand.begin + static_cast<std::uint32_t>(text.size());
  while (takeRegisterFlag(text, operand)) {
  }
  operand.valueBegin = offsetIn(line, text);
  readValue(text, operand);
  return operand;
}

/// Reads a list of operands from the front of `rest`, and leaves what follows it.
void takeOperands(std::string_view line, std::string_view &rest, std::vector<Operand> &operands) {
  do {
    const std::size_t end = operandEnd(rest);
    const std::string_view text = trim(rest.substr(0, end));
    rest.remove_prefix(end);
    const auto starts = [text](std::string_view word) { return text.starts_with(word); };
    const Operand operand = parseOperand(line, text);
    if (operand.kind != OperandKind::Other ||
        (!text.empty() && std::ranges::none_of(annotations, starts)))
      operands.push_back(operand);
  } while (consume(rest, ","));
}

bool startsWithResult(std::string_view text) {
  Operand ignored;
  while (takeRegisterFlag(text, ignored)) {
  }
  return text.starts_with('%') || text.starts_with('$');
}

/// Flags such as `nsw` and `frame-setup` are lower case, and opcodes are not.
std::string_view takeOpcode(std::string_view &rest) {
  while (true) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(word.size());
    if (rest.empty() || (!word.empty() && (word.front() < 'a' || word.front() > 'z')))
      return word;
    rest.remove_prefix(1);
  }
}

void readOrdering(std::string_view flags, MemoryAccess &access) {
  using Scope = MemoryAccess::Scope;
  const bool isBoth = containsAny(flags, {" acq_rel", " seq_cst"});
  access.isVolatile = contains(flags, "volatile ");
  access.acquires = contains(flags, " acquire") || (isBoth && contains(flags, "load"));
  access.releases = contains(flags, " release") || (isBoth && contains(flags, "store"));
  access.isAtomic = access.acquires || access.releases || contains(flags, " monotonic");
  access.isOrdered = access.isVolatile || access.isAtomic;
  access.isOfOneSpace = contains(flags, "one-as\"");
  if (access.isAtomic && !containsAny(flags, {"\"singlethread", "\"wavefront"}))
    access.scope = contains(flags, "\"workgroup") ? Scope::Group : Scope::Device;
}

void readSpaces(std::string_view text, MemoryAccess &access) {
  access.mayBeLds = access.mayBeMemory = false;
  access.hasAliasScopes = containsAny(text, {"!alias.scope ", "!noalias "});
  while (!text.empty()) {
    const std::string_view operand = text.substr(0, text.find("), ("));
    text.remove_prefix(std::min(operand.size() + 3, text.size()));
    const bool isLds = contains(operand, ", addrspace 3");
    access.mayBeLds |= isLds || !contains(operand, ", addrspace ");
    access.mayBeMemory |= !isLds;
  }
}

MemoryAccess parseMemory(std::string_view text) {
  // The flags and the ordering come before the type, and so before any name.
  const std::string_view flags = text.substr(0, text.find(" (", 1));
  const bool isSingle = !contains(text, "), (");
  MemoryAccess access{.isInvariant = isSingle && contains(flags, "invariant load")};
  readOrdering(isSingle ? flags : text, access);
  readSpaces(text, access);
  text.remove_prefix(std::min(text.find("%stack."), text.size()));
  const std::string_view name = text.substr(0, text.find_first_of(" ,)"));
  text.remove_prefix(name.size());
  if (const auto slot = parseReg(name)) {
    access.namesSlot = true;
    access.slotNumber = slot->number;
    if (consume(text, " + "))
      access.slotOffset =
          parseNumber<std::uint16_t>(text.substr(0, text.find_first_of(",)"))).value_or(0);
  }
  return access;
}

} // namespace

Syntax parseInstruction(std::string_view line) {
  thread_local std::vector<Operand> operands;
  operands.clear();
  Syntax syntax;
  syntax.line = line;
  std::string_view rest = trim(line);
  if (startsWithResult(rest)) {
    takeOperands(line, rest, operands);
    for (Operand &result : operands)
      result.isDef = result.isReg();
    consume(rest, " = ");
  }
  syntax.opcode = takeOpcode(rest);
  takeOperands(line, rest, operands);
  if (consume(rest, " :: ")) {
    syntax.memory = rest;
    syntax.access = parseMemory(rest);
  }
  syntax.operands = operands;
  return syntax;
}

std::string_view Syntax::regClass(const Operand &operand) const {
  const std::string_view value = valueText(operand);
  const std::size_t colon = value.find(':');
  if (!operand.isReg() || colon == npos)
    return {};
  const std::string_view rest = value.substr(colon + 1);
  return rest.substr(0, rest.find('('));
}

std::string_view Syntax::type(const Operand &operand) const {
  const std::string_view value = valueText(operand);
  const std::size_t open = value.rfind('(');
  if (!operand.isReg() || open == npos || value.substr(open).starts_with("(tied-def"))
    return {};
  const std::string_view rest = value.substr(open + 1);
  return rest.substr(0, rest.find(')'));
}

} // namespace mirscope
