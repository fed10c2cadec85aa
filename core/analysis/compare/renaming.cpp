#include "analysis/compare/renaming.h"

#include "isa/decoder.h"
#include "support/text.h"

#include <algorithm>
#include <charconv>

namespace mirscope {
namespace {

bool isNumbered(const Operand &operand) {
  return operand.kind == OperandKind::StackSlot || (operand.isReg() && operand.reg().isVirtual());
}

std::size_t explicitOperands(const Instr &instr) {
  return std::ranges::find_if(instr.operands(), [](const Operand &it) { return it.isImplicit; }) -
         instr.operands().begin();
}

std::string withoutDigits(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  return kept;
}

} // namespace

std::vector<bool> speltOperands(const Instr *instr, const std::vector<Edited> &edits) {
  std::vector<bool> spelt(edits.size());
  for (std::size_t i = 0; i < edits.size(); ++i)
    spelt[i] = edits[i] == Edited::Really &&
               (instr->operands()[i].isImplicit || !instr->operands()[i].isReg());
  return spelt;
}

Renaming::Renaming(const Snapshot &before, const Snapshot &after, Across across) : across_(across) {
  for (const Snapshot *side : {&before, &after})
    for (const BlockRef &block : side->blocks)
      blocks_.at(side == &before ? 0 : 1).emplace(block->header.number, block->header.id);
  if (&before == &after)
    blocks_[1] = blocks_[0];
}

// By the text, as most instructions need not be parsed for a count of changes.
void Renaming::findSurvivors(const Snapshot &after) {
  if (survivors_)
    return;
  NumberMap<std::uint8_t> &survivors = survivors_.emplace();
  const auto note = [&](const Instr &instr) {
    const std::string_view text = instr.text();
    for (std::size_t at = text.find('%'); at != std::string_view::npos;
         at = text.find('%', at + 1)) {
      std::uint32_t number = 0;
      if (std::from_chars(text.data() + at + 1, text.data() + text.size(), number).ec ==
          std::errc{})
        survivors[number] = 1;
      else if (!startsWithAny(text.substr(at + 1),
                              {"ir.", "bb.", "stack.", "subreg.", "fixed-stack."}))
        for (const Operand &operand : instr.operands())
          if (operand.isReg() && operand.reg().isVirtual())
            survivors[operand.reg().number] = 1;
    }
  };
  for (const BlockRef &block : after.blocks)
    for (const Instr *instr : block->instrs)
      if (!isa::isDebug(instr->text()))
        note(*instr);
}

void Renaming::match(const Instr &was, const Instr &is, bool results) {
  for (std::size_t i = 0; i < std::min(was.operands().size(), is.operands().size()); ++i) {
    const Operand &a = was.operands()[i];
    const Operand &b = is.operands()[i];
    if (isNumbered(a) && isNumbered(b) && a.kind == b.kind && a.isDef == results &&
        b.isDef == results && !forward_.contains(a.reg().whole()) &&
        !backward_.contains(b.reg().whole())) {
      forward_[a.reg().whole()] = b.reg().whole();
      backward_[b.reg().whole()] = a.reg().whole();
    }
  }
}

std::optional<Reg> Renaming::lookUpIn(const FlatMap<Reg, Reg> &names, Reg reg) const {
  if (across_ == Across::Passes || reg.isPhysical())
    return reg;
  const auto found = names.find(reg);
  return found != names.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<Reg> Renaming::counterpartOf(Reg reg) const { return lookUpIn(forward_, reg); }

std::optional<Reg> Renaming::originOf(Reg reg) const { return lookUpIn(backward_, reg); }

Edited Renaming::compareRegisters(const Syntax &was, const Operand &a, const Syntax &is,
                                  const Operand &b) const {
  const Reg old = a.reg();
  const Reg now = b.reg();
  if (a.isDef != b.isDef)
    return Edited::Really;
  if (counterpartOf(old.whole()) == now.whole() && old.firstHalf == now.firstHalf &&
      old.halves == now.halves) {
    const auto flagsOf = [](const Syntax &syntax, const Operand &operand) {
      return syntax.line.substr(operand.begin, operand.valueBegin - operand.begin);
    };
    return flagsOf(was, a) == flagsOf(is, b) && was.regClass(a) == is.regClass(b) &&
                   was.type(a) == is.type(b)
               ? Edited::No
               : Edited::Quietly;
  }
  const bool gone = old.isVirtual() && survivors_ && survivors_->get(old.number) == 0;
  return across_ == Across::Passes && gone ? Edited::Quietly : Edited::Really;
}

Edited Renaming::compare(const Syntax &was, const Operand &a, const Syntax &is,
                         const Operand &b) const {
  if (a.kind != b.kind)
    return Edited::Really;
  if (a.isReg() || a.kind == OperandKind::StackSlot)
    return compareRegisters(was, a, is, b);
  if (a.kind == OperandKind::Block) {
    const auto old = blocks_[0].find(a.block());
    const auto now = blocks_[1].find(b.block());
    if (old != blocks_[0].end() && now != blocks_[1].end() && old->second == now->second)
      return a.block() == b.block() || across_ == Across::Runs ? Edited::No : Edited::Quietly;
  }
  if (was.text(a) == is.text(b))
    return a.kind == OperandKind::Block && across_ == Across::Runs ? Edited::Really : Edited::No;
  const bool metadata =
      was.text(a).starts_with('!') && withoutDigits(was.text(a)) == withoutDigits(is.text(b));
  return metadata && across_ == Across::Runs ? Edited::No : Edited::Really;
}

/// Pairs what it can of the operands from `from` on, in their order.
void Renaming::compareRest(const Instr &was, const Instr &is, std::size_t from,
                           InstrEdits &edits) const {
  std::size_t next = from;
  for (std::size_t i = from; i < edits.after.size(); ++i)
    for (std::size_t j = next; j < edits.before.size(); ++j)
      if (const Edited edited =
              compare(was.syntax(), was.operands()[j], is.syntax(), is.operands()[i]);
          edited != Edited::Really) {
        edits.before[j] = edits.after[i] = edited;
        next = j + 1;
        break;
      }
  // The rewriter says with such operands what the subregisters of a virtual register used to.
  const bool rewritten =
      across_ == Across::Passes && std::ranges::any_of(was.operands(), [&](const Operand &it) {
        return it.isReg() && it.reg().isVirtual() && !it.reg().isWhole() && survivors_ &&
               survivors_->get(it.reg().number) == 0;
      });
  for (const auto &[instr, marks] : {std::pair(&was, &edits.before), {&is, &edits.after}})
    for (std::size_t i = from; i < marks->size(); ++i)
      if (const Operand &operand = instr->operands()[i];
          (*marks)[i] == Edited::Really && operand.isImplicit &&
          (isa::onlyMarksLiveness(*instr, operand) ||
           (rewritten && bankOf(operand.reg()) != Bank::Special)))
        (*marks)[i] = Edited::Quietly;
}

InstrEdits Renaming::compare(const Instr &was, const Instr &is) const {
  InstrEdits edits{std::vector(was.operands().size(), Edited::Really),
                   std::vector(is.operands().size(), Edited::Really)};
  const std::size_t inStep =
      explicitOperands(was) == explicitOperands(is) ? explicitOperands(is) : 0;
  for (std::size_t i = 0; i < inStep; ++i)
    edits.before[i] = edits.after[i] =
        compare(was.syntax(), was.operands()[i], is.syntax(), is.operands()[i]);
  compareRest(was, is, inStep, edits);
  const bool details = across_ == Across::Passes ? was.text() != is.text()
                                                 : withoutDigits(was.syntax().memory) !=
                                                       withoutDigits(is.syntax().memory);
  edits.whole = details || was.insideBundle() != is.insideBundle() ? Edited::Quietly : Edited::No;
  if (was.opcode() != is.opcode())
    edits.whole = Edited::Really;
  for (const std::vector<Edited> *marks : {&edits.before, &edits.after})
    for (const Edited edited : *marks)
      edits.whole = std::max(edits.whole, edited);
  return edits;
}

Edited Renaming::compare(const BlockHeader &was, const BlockHeader &is) const {
  if (!std::ranges::is_permutation(was.successors, is.successors))
    return Edited::Really;
  return was == is || across_ == Across::Runs ? Edited::No : Edited::Quietly;
}

} // namespace mirscope
