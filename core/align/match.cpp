#include "align/match.h"

#include "isa/opcode.h"
#include "support/text.h"

#include <algorithm>
#include <unordered_map>

namespace mirscope {
namespace {

MatchKey keyOf(std::string_view text) { return std::hash<std::string_view>{}(text); }

/// Where a register starts. Its size is left out, as the text of a virtual one does not give it.
MatchKey keyOf(Reg reg) {
  return combineKeys(combineKeys(indexOf(reg.file), reg.number), reg.firstHalf);
}

/// An instruction without its flags, classes, block numbers and implicit operands.
struct Outline {
  /// The same for the encodings of one operation.
  MatchKey opcode = 0;
  /// The opcode and all operands but registers.
  MatchKey shape = 0;
  /// The opcode and the memory operands; empty where there are none.
  std::optional<MatchKey> access;
  /// Results first.
  std::vector<Reg> regs;
  std::size_t results = 0;
  bool isCopy = false;
  bool namesSlot = false;
};

Outline outlineOf(std::string_view text) {
  const Syntax syntax = parseInstruction(text);
  const std::string_view opcode = isa::stemOf(syntax.opcode);
  Outline outline{.opcode = keyOf(opcode),
                  .isCopy = isa::isPlainCopy(opcode),
                  .namesSlot = syntax.access.namesSlot};
  outline.shape = combineKeys(outline.opcode, keyOf(syntax.memory));
  if (!syntax.memory.empty())
    outline.access = outline.shape;
  outline.regs.reserve(syntax.operands.size());
  for (const Operand &operand : syntax.operands) {
    if (operand.isImplicit)
      continue;
    const bool isNamed = operand.isReg() || operand.kind == OperandKind::Block;
    outline.shape = combineKeys(outline.shape, isNamed ? 0 : keyOf(syntax.valueText(operand)));
    if (operand.isReg()) {
      outline.results += operand.isDef && outline.results == outline.regs.size() ? 1 : 0;
      outline.regs.push_back(operand.reg());
    }
  }
  return outline;
}

/// One version, with its instructions counted through the whole function.
class Side {
public:
  explicit Side(const std::vector<DraftBlock> &drafts) {
    for (const DraftBlock &block : drafts) {
      starts.push_back(texts.size());
      for (const InstrContent &instr : block.instrs)
        texts.push_back(instr.text);
      blockOf.resize(texts.size(), starts.size() - 1);
    }
    starts.push_back(texts.size());
    partners.resize(texts.size());
    outlines_.resize(texts.size());
  }

  /// Worked out on first use, as most instructions are matched by their text alone.
  const Outline &outline(std::size_t instr) {
    if (!outlines_[instr])
      outlines_[instr] = std::make_unique<const Outline>(outlineOf(texts[instr]));
    return *outlines_[instr];
  }

  bool hasUnmatched(std::size_t block) const {
    return !std::all_of(partners.begin() + starts[block], partners.begin() + starts[block + 1],
                        [](Partner partner) { return partner.has_value(); });
  }

  /// Keys each instruction by its shape and by how its inputs were computed, in layout order. No
  /// name of a register or block goes into such a key, and copies are seen through.
  void traceFlow() {
    std::unordered_map<MatchKey, MatchKey> values;
    const auto valueOf = [&](Reg reg) {
      for (const Reg holder : {reg, reg.whole()})
        if (const auto found = values.find(keyOf(holder)); found != values.end())
          return found->second + reg.firstHalf - holder.firstHalf;
      return reg.isVirtual() ? 0 : keyOf(reg);
    };
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const Outline &instr = outline(i);
      MatchKey key = instr.shape;
      for (std::size_t input = instr.results; input < instr.regs.size(); ++input)
        key = combineKeys(key, valueOf(instr.regs[input]));
      flow.push_back(key);
      for (std::size_t result = 0; result < instr.results; ++result)
        values[keyOf(instr.regs[result])] =
            instr.isCopy ? valueOf(instr.regs.back()) : combineKeys(key, result);
    }
  }

  std::vector<std::string_view> texts;
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> blockOf;
  std::vector<Partner> partners;
  std::vector<MatchKey> flow;

private:
  std::vector<std::unique_ptr<const Outline>> outlines_;
};

/// What two instructions must have in common.
enum class Test : std::uint8_t {
  Text,
  Flow,
  /// The shape and all registers.
  Operands,
  /// The opcode and the first result.
  Result,
  /// As `Result`, for virtual registers, which have few defs.
  VirtualResult,
  /// For copies: the register that they read.
  Source,
  /// For all but copies, which all have one shape.
  Shape,
  /// The opcode and the memory that it names, as an address may get another form.
  Access,
  /// But a spill is never taken for another access.
  Opcode
};

struct Candidates {
  std::vector<MatchKey> keys;
  std::vector<std::uint32_t> instrs;

  void add(MatchKey key, std::size_t instr) {
    keys.push_back(key);
    instrs.push_back(instr);
  }
};

class Matcher {
public:
  Matcher(const std::vector<DraftBlock> &first, const std::vector<DraftBlock> &second)
      : firstBlocks_(first), secondBlocks_(second), first_(first), second_(second) {}

  Matching run(Numbering numbering) {
    if (numbering == Numbering::Unknown) {
      first_.traceFlow();
      second_.traceFlow();
      renumbered_ = anywhere(Test::Flow, Repeats::None).size() >
                    anywhere(Test::Operands, Repeats::None).size();
    }
    if (renumbered_)
      matchByFlow();
    else
      matchByName();
    linkInOrder(Test::Shape);
    learnRenaming();
    linkWherever(Test::Operands);
    for (const Test test : {Test::Result, Test::Source, Test::Access, Test::Opcode})
      linkInOrder(test);
    return {std::move(blocks_), std::move(second_.partners)};
  }

private:
  void matchByName() {
    linkEqualBlocks();
    link(anywhere(Test::Text, Repeats::None));
    pairBlocks();
    linkInOrder(Test::Text);
    linkWherever(Test::Operands);
    linkInOrder(Test::VirtualResult);
    link(anywhere(Test::VirtualResult, Repeats::None));
  }

  void matchByFlow() {
    link(anywhere(Test::Flow, Repeats::None));
    pairBlocks();
    learnRenaming();
    link(anywhere(Test::Operands, Repeats::None));
    linkWherever(Test::Flow);
  }

  void link(const std::vector<IndexPair> &pairs) {
    for (const auto [a, b] : pairs) {
      first_.partners[a] = b;
      second_.partners[b] = a;
    }
  }

  void linkEqualBlocks() {
    for (std::size_t i = 0; i < std::min(firstBlocks_.size(), secondBlocks_.size()); ++i) {
      const DraftBlock &a = firstBlocks_[i];
      const DraftBlock &b = secondBlocks_[i];
      if (a.header.label != b.header.label ||
          !std::ranges::equal(a.instrs, b.instrs, {}, &InstrContent::text, &InstrContent::text))
        continue;
      for (std::size_t at = 0; at < a.instrs.size(); ++at) {
        first_.partners[first_.starts[i] + at] = second_.starts[i] + at;
        second_.partners[second_.starts[i] + at] = first_.starts[i] + at;
      }
    }
  }

  void pairBlocks() {
    std::vector<IndexPair> shared;
    for (std::size_t i = 0; i < second_.texts.size(); ++i)
      if (const Partner partner = second_.partners[i])
        shared.push_back({first_.blockOf[*partner], second_.blockOf[i]});
    blocks_ = matchBlocks(firstBlocks_, secondBlocks_, shared);
  }

  /// Notes what each virtual register has become in the pairs so far. A result outweighs an input,
  /// which may have been commuted or folded.
  void learnRenaming() {
    if (std::ranges::all_of(second_.partners, [](Partner partner) { return partner.has_value(); }))
      return;
    for (std::size_t i = 0; i < first_.texts.size(); ++i) {
      const Partner partner = first_.partners[i];
      if (!partner || (!renumbered_ && first_.texts[i] == second_.texts[*partner]))
        continue;
      const Outline &a = first_.outline(i);
      const Outline &b = second_.outline(*partner);
      for (std::size_t at = 0; a.shape == b.shape && at < a.regs.size() && at < b.regs.size();
           ++at) {
        if (!a.regs[at].isVirtual() || (at >= a.results && renaming_.contains(a.regs[at].number)))
          continue;
        Reg start = b.regs[at];
        start.firstHalf -= a.regs[at].firstHalf;
        renaming_[a.regs[at].number] = start;
      }
    }
  }

  MatchKey renamedKey(const Side &side, Reg reg) const {
    if (&side == &second_ || !reg.isVirtual())
      return keyOf(reg);
    const auto found = renaming_.find(reg.number);
    if (found == renaming_.end())
      return renumbered_ ? ~keyOf(reg) : keyOf(reg);
    Reg renamed = found->second;
    renamed.firstHalf += reg.firstHalf;
    return keyOf(renamed);
  }

  std::optional<MatchKey> key(Side &side, std::size_t instr, Test test) const {
    if (test == Test::Text)
      return keyOf(side.texts[instr]);
    const Outline &outline = side.outline(instr);
    MatchKey sum = outline.shape;
    switch (test) {
    case Test::Flow:
      return side.flow[instr];
    case Test::Operands:
      for (const Reg reg : outline.regs)
        sum = combineKeys(sum, renamedKey(side, reg));
      return sum;
    case Test::Result:
    case Test::VirtualResult:
      if (outline.results == 0 || (test == Test::VirtualResult && !outline.regs[0].isVirtual()))
        return std::nullopt;
      return combineKeys(outline.opcode, renamedKey(side, outline.regs[0]));
    case Test::Source:
      if (!outline.isCopy || outline.regs.empty())
        return std::nullopt;
      return renamedKey(side, outline.regs.back());
    case Test::Access:
      return outline.access;
    case Test::Shape:
      return outline.isCopy ? std::nullopt : std::optional(sum);
    default:
      return combineKeys(outline.opcode, outline.namesSlot ? 1 : 0);
    }
  }

  /// The text of a branch changes with the numbers of blocks, so it proves nothing by itself.
  Candidates unmatched(Side &side, Test test, std::size_t begin, std::size_t end) const {
    Candidates candidates;
    for (std::size_t i = begin; i < end; ++i)
      if (!side.partners[i] && (test != Test::Text || !contains(side.texts[i], "%bb.")))
        if (const auto found = key(side, i, test))
          candidates.add(*found, i);
    return candidates;
  }

  static std::vector<IndexPair> instrsOf(std::vector<IndexPair> pairs, const Candidates &a,
                                         const Candidates &b) {
    for (IndexPair &pair : pairs)
      pair = {a.instrs[pair.first], b.instrs[pair.second]};
    return pairs;
  }

  std::vector<IndexPair> anywhere(Test test, Repeats repeats) {
    const Candidates a = unmatched(first_, test, 0, first_.texts.size());
    if (a.keys.empty())
      return {};
    const Candidates b = unmatched(second_, test, 0, second_.texts.size());
    return instrsOf(matchOccurrences(a.keys, b.keys, repeats), a, b);
  }

  /// The paired blocks that have instructions left on both sides.
  std::vector<IndexPair> openBlocks() const {
    std::vector<IndexPair> open;
    for (std::size_t i = 0; i < blocks_.size(); ++i)
      if (blocks_[i] && first_.hasUnmatched(*blocks_[i]) && second_.hasUnmatched(i))
        open.push_back({*blocks_[i], i});
    return open;
  }

  /// In place, then moved within a block, then moved to another.
  void linkWherever(Test test) {
    linkInOrder(test);
    for (const auto [from, to] : openBlocks()) {
      const Candidates a = unmatched(first_, test, first_.starts[from], first_.starts[from + 1]);
      const Candidates b = unmatched(second_, test, second_.starts[to], second_.starts[to + 1]);
      link(instrsOf(matchOccurrences(a.keys, b.keys, Repeats::Any), a, b));
    }
    link(anywhere(test, Repeats::Equal));
  }

  /// Pairs get a key of their own, so that they hold the others in place.
  Candidates sequence(Side &side, std::size_t block, Test test) const {
    Candidates candidates;
    for (std::size_t i = side.starts[block]; i < side.starts[block + 1]; ++i) {
      if (side.partners[i])
        candidates.add(&side == &first_ ? i : *side.partners[i], i);
      else if (const auto found = key(side, i, test))
        candidates.add(*found, i);
    }
    return candidates;
  }

  /// Two copies with no register in common are one only where registers were given new names.
  bool mayBeOne(IndexPair pair) {
    const Outline &a = first_.outline(pair.first);
    const Outline &b = second_.outline(pair.second);
    const auto virtuals = [](const Outline &outline) {
      return std::ranges::count_if(outline.regs, &Reg::isVirtual);
    };
    return !a.isCopy || renumbered_ || virtuals(b) < virtuals(a);
  }

  void linkInOrder(Test test) {
    for (const auto [from, to] : openBlocks()) {
      const Candidates a = sequence(first_, from, test);
      const Candidates b = sequence(second_, to, test);
      std::vector<IndexPair> pairs = instrsOf(matchSequences(a.keys, b.keys), a, b);
      std::erase_if(pairs, [&](IndexPair pair) {
        return first_.partners[pair.first] || second_.partners[pair.second] ||
               (test == Test::Opcode && !mayBeOne(pair));
      });
      link(pairs);
    }
  }

  const std::vector<DraftBlock> &firstBlocks_;
  const std::vector<DraftBlock> &secondBlocks_;
  Side first_;
  Side second_;
  std::vector<Partner> blocks_;
  bool renumbered_ = false;
  /// From a virtual register of the first side to where it starts on the second.
  std::unordered_map<std::uint32_t, Reg> renaming_;
};

} // namespace

Matching matchFunctions(const std::vector<DraftBlock> &first, const std::vector<DraftBlock> &second,
                        Numbering numbering) {
  return Matcher(first, second).run(numbering);
}

} // namespace mirscope
