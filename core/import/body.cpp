#include "import/body.h"

#include "import/spelling.h"
#include "isa/opcode.h"
#include "support/text.h"

#include <algorithm>
#include <span>
#include <unordered_set>

namespace mirscope {
namespace {

std::optional<std::uint32_t> leadingNumber(std::string_view text) {
  return parseNumber<std::uint32_t>(text.substr(0, text.find_first_not_of("0123456789")));
}

bool isOpcode(std::string_view word) {
  const auto isCapital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
  return word.size() > 1 && isCapital(word[0]) &&
         (isCapital(word[1]) || isDigit(word[1]) || word[1] == '_') && word.back() != ':';
}

bool looksLikeInstr(std::string_view line, const Syntax &syntax) {
  const bool firmName = contains(syntax.opcode, "_") || isa::startsLikeOpcode(syntax.opcode);
  const bool hasResult = !syntax.operands.empty() && syntax.operands.front().isDef;
  return isOpcode(syntax.opcode) && (line.starts_with(' ') || firmName || hasResult);
}

/// After register allocation most instructions have nothing of interest but their opcode, and
/// parsing operands is the larger part of reading a log.
std::string_view partWorthParsing(std::string_view code) {
  if (contains(code.substr(0, code.rfind(" :: ")), "%"))
    return code;
  const std::size_t equals = code.find(" = ");
  const std::string_view head =
      code.substr(0, code.find(',', equals == std::string::npos ? 0 : equals));
  return isa::mayCall(head) ? code : head;
}

class BodyReader {
public:
  BodyReader(const BodyOptions &options, Vocabulary &vocabulary)
      : options_(options), vocabulary_(vocabulary) {
    for (const auto &[number, regClass] : options.classes)
      registers_[number].regClass = regClass;
  }

  Body read(std::string_view text) {
    for (const std::string_view line : split(text, '\n'))
      readLine(withoutSlotIndex(line));
    placeClasses();
    dropMissingSuccessors();
    return std::move(body_);
  }

private:
  struct Register {
    std::string_view regClass;
    unsigned defs = 0;
  };

  /// A virtual register in an instruction. Its class, with the colon, is or would be at `begin`.
  struct Mention {
    const Register *reg;
    std::uint32_t begin;
    std::uint32_t end;
    bool isDef;
  };

  DraftBlock &block() {
    if (body_.blocks.empty())
      addBlock("bb.0", 0);
    return body_.blocks.back();
  }

  void addBlock(std::string_view label, std::uint32_t number) {
    body_.blocks.push_back(
        {{idAt<BlockId>(number), idAt<BlockNumber>(number), std::string(label)}});
    body_.listsSuccessors.push_back(false);
    inBundle_ = false;
  }

  void readLine(std::string_view line) {
    const InstrLine parts = splitInstrLine(line);
    std::string_view code = parts.code;
    if (code.empty() || code.front() == '#')
      return;
    if (code == "}")
      inBundle_ = false;
    else if (consume(code, "successors:"))
      readSuccessors(code);
    else if (consume(code, "liveins:"))
      readLiveIns(code);
    else if (code.starts_with("bb.") && leadingNumber(code.substr(3)))
      addBlock(code.substr(0, code.size() - (code.ends_with(':') ? 1 : 0)),
               *leadingNumber(code.substr(3)));
    else
      readInstr(line, parts);
  }

  void readSuccessors(std::string_view list) {
    BlockHeader &header = block().header;
    body_.listsSuccessors.back() = true;
    for (std::string_view item : split(list, ',')) {
      item = trim(item);
      const auto number = consume(item, "%bb.") ? leadingNumber(item) : std::nullopt;
      if (!number)
        continue;
      header.successors.push_back(idAt<BlockId>(*number));
      if (const std::size_t at = item.rfind("(0x"); at != std::string::npos && item.ends_with(')'))
        if (const auto weight =
                parseNumber<std::uint32_t>(item.substr(0, item.size() - 1).substr(at + 3), 16))
          header.probabilities.push_back(*weight);
    }
  }

  void readLiveIns(std::string_view list) {
    std::vector<std::string> names = *block().header.liveIns;
    for (const std::string_view item : split(list, ','))
      if (!trim(item).empty())
        names.emplace_back(trim(item));
    block().header.liveIns = Shared(std::move(names));
  }

  void readInstr(std::string_view line, InstrLine parts) {
    if (auto text = respell(parts.code, vocabulary_))
      parts.code = body_.texts.emplace_back(std::move(*text));
    const Syntax syntax = parseInstruction(partWorthParsing(parts.code));
    if (options_.skipForeignLines && !looksLikeInstr(line, syntax))
      return;
    block().instrs.push_back(
        {.text = parts.code, .source = parts.source, .insideBundle = inBundle_});
    inBundle_ |= parts.opensBundle;
    if (!syntax.opcode.empty())
      vocabulary_.opcodes.add(syntax.opcode);
    body_.hasPhis |= isa::isPhi(syntax.opcode);
    for (const Operand &operand : syntax.operands) {
      if (operand.isReg() && operand.reg().isVirtual())
        noteRegister(syntax, operand);
      else if (operand.kind == OperandKind::RegMask)
        vocabulary_.regMasks.add(syntax.valueText(operand));
      else if (operand.kind == OperandKind::StackSlot && isa::isSpillPseudo(syntax.opcode))
        body_.spillSlots.insert(operand.reg().number);
    }
    mentionsEnd_.push_back(mentions_.size());
  }

  void noteRegister(const Syntax &syntax, const Operand &operand) {
    Register &reg = registers_[operand.reg().number];
    const std::string_view value = syntax.valueText(operand);
    const std::size_t end = std::min(value.find('('), value.size());
    const std::size_t begin = std::min(value.find(':'), end);
    if (begin < end && reg.regClass.empty())
      reg.regClass = value.substr(begin + 1, end - begin - 1);
    if (operand.isDef && (++reg.defs > 1 || !operand.reg().isWhole()))
      body_.isSsa = false;
    body_.hasVirtualRegisters = true;
    mentions_.push_back({&reg, static_cast<std::uint32_t>(operand.valueBegin + begin),
                         static_cast<std::uint32_t>(operand.valueBegin + end), operand.isDef});
  }

  void placeClasses() {
    std::size_t next = 0;
    auto end = mentionsEnd_.begin();
    for (DraftBlock &draft : body_.blocks)
      for (InstrContent &instr : draft.instrs) {
        placeClasses(instr, std::span(mentions_).subspan(next, *end - next));
        next = *end++;
      }
    for (const auto &entry : registers_)
      if (!entry.second.regClass.empty())
        vocabulary_.classes.add(entry.second.regClass);
  }

  void placeClasses(InstrContent &instr, std::span<const Mention> mentions) {
    std::string text;
    std::size_t copied = 0;
    for (const Mention &mention : mentions) {
      const bool wanted =
          (mention.isDef || mention.reg->defs == 0) && !mention.reg->regClass.empty();
      if (wanted == (mention.begin < mention.end))
        continue;
      text.reserve(instr.text.size());
      text += instr.text.substr(copied, mention.begin - copied);
      if (wanted)
        text.append(":").append(mention.reg->regClass);
      copied = mention.end;
    }
    if (copied > 0)
      instr.text = body_.texts.emplace_back(std::move(text.append(instr.text.substr(copied))));
  }

  void dropMissingSuccessors() {
    std::unordered_set<BlockId> present;
    for (const DraftBlock &draft : body_.blocks)
      present.insert(draft.header.id);
    for (DraftBlock &draft : body_.blocks) {
      BlockHeader &header = draft.header;
      const std::size_t listed = header.successors.size();
      if (std::erase_if(header.successors, [&](BlockId id) { return !present.contains(id); }) > 0 ||
          header.probabilities.size() != listed)
        header.probabilities.clear();
    }
  }

  const BodyOptions &options_;
  Vocabulary &vocabulary_;
  Body body_;
  bool inBundle_ = false;
  std::unordered_map<std::uint32_t, Register> registers_;
  std::vector<Mention> mentions_;
  /// For each instruction, where its mentions end.
  std::vector<std::size_t> mentionsEnd_;
};

bool fallsThrough(const DraftBlock &block, const TargetTable &target) {
  for (std::size_t i = block.instrs.size(); i-- > 0;) {
    const std::string_view opcode = parseInstruction(block.instrs[i].text).opcode;
    const OpcodeInfo *info = lookUp(target.opcodes, opcode);
    if (info != nullptr && info->traits.has(Trait::Barrier))
      return false;
    if (!isa::isDebug(opcode) && !block.instrs[i].insideBundle)
      break;
  }
  return true;
}

} // namespace

Body readBody(std::string_view text, const BodyOptions &options, Vocabulary &vocabulary) {
  return BodyReader(options, vocabulary).read(text);
}

void inferSuccessors(Body &body, const TargetTable &target) {
  std::unordered_set<BlockId> present;
  for (const DraftBlock &block : body.blocks)
    present.insert(block.header.id);
  for (std::size_t i = 0; i < body.blocks.size(); ++i) {
    if (body.listsSuccessors[i])
      continue;
    DraftBlock &block = body.blocks[i];
    std::unordered_set<BlockId> added;
    const auto add = [&](BlockId id) {
      if (present.contains(id) && added.insert(id).second)
        block.header.successors.push_back(id);
    };
    for (const InstrContent &instr : block.instrs) {
      const Syntax syntax = parseInstruction(instr.text);
      for (const Operand &operand : syntax.operands)
        if (operand.kind == OperandKind::Block && !isa::isPhi(syntax.opcode))
          add(idAt<BlockId>(indexOf(operand.block())));
    }
    if (i + 1 < body.blocks.size() && fallsThrough(block, target))
      add(body.blocks[i + 1].header.id);
  }
}

} // namespace mirscope
