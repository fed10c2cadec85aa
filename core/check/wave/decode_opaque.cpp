#include "check/wave/opaque_shape.h"
#include "check/wave/opcodes.h"
#include "trace/text.h"

#include <array>
#include <unordered_set>

namespace mirscope::wave {
namespace {

constexpr std::array<std::string_view, 4> orderedAccesses{"volatile ", " monotonic ", " acquire ",
                                                          " seq_cst "};

bool isAllocatable(RegFile file) {
  return file == RegFile::Virtual || file == RegFile::Sgpr || file == RegFile::Vgpr ||
         file == RegFile::Agpr;
}

/// The two oldest generations count the offset of a scalar load in dwords.
unsigned offsetPerDword(const Subtarget &subtarget) {
  const std::string_view cpu = subtarget.cpu;
  const bool isOld = startsWithAny(cpu, {"gfx6", "gfx7", "generic"}) ||
                     isOneOf(cpu, {"", "tahiti", "pitcairn", "verde", "oland", "hainan", "kaveri",
                                   "hawaii", "kabini", "mullins", "bonaire"});
  return isOld ? 1 : 4;
}

using RegSet = std::shared_ptr<const std::unordered_set<Reg>>;

template <class Names> RegSet dwordsNamed(const Names &names) {
  auto regs = std::make_shared<std::unordered_set<Reg>>();
  for (const auto &name : names)
    if (const auto reg = parseReg(trim(name)); reg && reg->halves == 2)
      regs->insert(*reg);
  return regs;
}

/// The registers that a call leaves as they were; null where the trace does not say.
RegSet preservedRegisters(const Builder &builder, std::string_view mask) {
  if (const auto *listed = lookUp(builder.listing().target().regMasks, mask))
    return dwordsNamed(*listed);
  if (!consume(mask, "CustomRegMask("))
    return nullptr;
  // Such a mask names thousands of tuples, and recurs after every pass.
  constexpr std::size_t mostMasks = 64;
  thread_local ByName<RegSet> recent;
  if (const RegSet *known = lookUp(recent, mask))
    return *known;
  if (recent.size() == mostMasks)
    recent.clear();
  return recent[std::string(mask)] = dwordsNamed(split(mask.substr(0, mask.find(')')), ','));
}

class OpaqueDecoder {
public:
  OpaqueDecoder(Builder &builder, const OpaqueShape &shape)
      : builder_(builder), shape_(shape), operands_(builder.syntax().operands),
        isAssembly_(shape.name.starts_with("INLINEASM")), hash_(hashText(shape.name)) {
    const auto explicitEnd = operands_.begin() + builder.explicitOperands();
    usesImplicit_ = shape.usesImplicit || isAssembly_ || shape.effect >= Effect::Call ||
                    std::none_of(operands_.begin(), explicitEnd,
                                 [](const Operand &operand) { return operand.isReg(); });
  }

  void run() {
    if (isAssembly_)
      readAssembly();
    else
      readExplicit();
    for (unsigned index = builder_.explicitOperands(); index < operands_.size(); ++index)
      if (operands_[index].isUse() && !isAssembly_ && matters(index))
        sources_.push_back({implicitWords(index, builder_.read(index)), 0});
    findResults();
    const bool readsRegister = std::ranges::any_of(sources_, [&](const Source &source) {
      return operands_[source.words.front().operand].isReg();
    });
    if (!writes_.empty() || readsRegister || shape_.effect >= Effect::Call)
      emit(readsRegister);
  }

private:
  struct Source {
    Words words;
    std::uint32_t modifiers;
  };

  /// Whether an implicit operand is read or written, as against marking what is live.
  bool matters(unsigned index) const {
    const Operand &operand = operands_[index];
    const Reg reg = operand.reg();
    if (reg.file == RegFile::Exec)
      return operand.isDef && shape_.name.starts_with("V_CMPX");
    if (reg.file == RegFile::Other || reg.file == RegFile::None)
      return false;
    const auto isInside = [&](const Operand &other) {
      return other.isReg() && other.isDef == operand.isDef && reg.isPhysical() &&
             other.reg().overlaps(reg) && other.reg().halves < reg.halves;
    };
    if (usesImplicit_)
      return shape_.usesImplicit || std::ranges::none_of(operands_, isInside);
    if (isAllocatable(reg.file))
      return false;
    const OpcodeInfo *info = builder_.info();
    if (info == nullptr)
      return true;
    const auto sameFile = [&](const Operand &other) {
      return other.isImplicit && other.isDef == operand.isDef && other.reg().file == reg.file;
    };
    return std::none_of(operands_.begin(), operands_.begin() + index, sameFile) &&
           std::ranges::any_of(operand.isDef ? info->implicitDefs : info->implicitUses,
                               [&](const std::string &name) {
                                 return parseReg(name).value_or(Reg{}).file == reg.file;
                               });
  }

  /// A wave of 32 uses half of an implicit VCC or EXEC, however the operand is spelt.
  Words implicitWords(unsigned index, Words words) const {
    const RegFile file = operands_[index].reg().file;
    if (!usesImplicit_ && (file == RegFile::Vcc || file == RegFile::Exec))
      words.resize(std::min<std::size_t>(words.size(), builder_.maskWords()));
    return words;
  }

  void readAssembly() {
    // The immediates name register classes, which passes may narrow.
    for (unsigned index = 0; index < operands_.size(); ++index)
      if (operands_[index].isUse() && operands_[index].reg().file != RegFile::Exec)
        sources_.push_back({builder_.read(index), 0});
    if (!operands_.empty())
      hash_ = mix(hash_, hashText(builder_.syntax().valueText(operands_[0])));
  }

  void readExplicit() {
    if (shape_.effect == Effect::Return) {
      hash_ = hashText(shape_.name.starts_with("S_ENDPGM") ? "end" : "return");
      if (shape_.name != "SI_RETURN_TO_EPILOG")
        return;
    }
    Sources sources = findSources(builder_, shape_.hasLiteral);
    if (shape_.loadsDwords && !sources.trailing.empty())
      loadOffset_ = std::exchange(sources.trailing.front(), 0);
    for (std::size_t i = 0; i < sources.trailing.size(); ++i)
      if (sources.trailing[i] != 0)
        hash_ = mix(hash_ + i, sources.trailing[i]);
    const OpcodeInfo *info = builder_.info();
    for (const auto &[index, modifiers] : sources.list) {
      Words words = readSource(builder_, index);
      if (shape_.hasShortLiteral && operands_[index].isImm())
        words[0].cell =
            builder_.constant(static_cast<std::int16_t>(operands_[index].imm()), 1)[0].cell;
      for (Access &access : words)
        access.isTied =
            (shape_.isDpp && sources_.empty()) ||
            (info != nullptr && index < info->operands.size() && info->operands[index].tiedTo);
      // A 32-bit multiply-add is selected as one of these, with that dword left undefined.
      if (sources_.size() == 2 && words.size() == 2 &&
          startsWithAny(shape_.name, {"V_MAD_U64_U32", "V_MAD_I64_I32"}))
        words[1].isHighAddend = true;
      sources_.push_back({std::move(words), modifiers});
    }
  }

  void findResults() {
    const bool isValu = shape_.name.starts_with("V_");
    std::uint32_t count = 0;
    for (unsigned index = 0; index < operands_.size(); ++index) {
      const Operand &operand = operands_[index];
      if (!operand.isDef || (operand.isImplicit && !matters(index)))
        continue;
      const bool mayBeMask = isValu && (count > 0 || shape_.name.starts_with("V_CMP"));
      Words words = builder_.write(index, mayBeMask ? builder_.maskWords() : 1);
      if (operand.isImplicit)
        words = implicitWords(index, words);
      const RegFile file = operand.reg().file;
      if (mayBeMask && !words.front().isVector && file != RegFile::Scc && file != RegFile::M0)
        words = asMask(words);
      for (Access &access : words) {
        if (!access.isMask)
          access.salt = resultSalt(access, count);
        ++count;
        writes_.push_back(access);
      }
    }
  }

  std::uint32_t resultSalt(const Access &access, std::uint32_t position) const {
    if (shape_.loadsDwords)
      return loadOffset_ + (position * offsetPerDword(builder_.listing().subtarget()));
    const Reg reg = builder_.program().cell(access.cell).reg;
    const bool byRegister = shape_.effect == Effect::Call && reg.isPhysical();
    return byRegister ? mix(indexOf(reg.file), reg.firstHalf) : position;
  }

  Words saltedReads() {
    if (shape_.readsMask && sources_.size() > 2)
      for (std::size_t i = sources_.size() - 1; i >= 2; --i)
        if (!sources_[i].words.front().isVector &&
            operands_[sources_[i].words.front().operand].isReg()) {
          sources_[i].words = Builder::laneBit(sources_[i].words);
          break;
        }
    if (shape_.swapsSources && sources_.size() >= 2)
      std::swap(sources_[0], sources_[1]);
    Words reads;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const std::uint32_t place = mix(shape_.commutes && i == 1 ? 0 : i, sources_[i].modifiers);
      for (std::size_t k = 0; k < sources_[i].words.size(); ++k) {
        reads.push_back(sources_[i].words[k]);
        reads.back().salt = place + k;
      }
    }
    return reads;
  }

  bool hasSideEffects() const {
    constexpr std::int64_t sideEffectsOrStore = 1 | 16;
    if (isAssembly_)
      return operands_.size() > 1 && (operands_[1].imm() & sideEffectsOrStore) != 0;
    const std::string_view memory = builder_.syntax().memory;
    return shape_.effect != Effect::None ||
           std::ranges::any_of(orderedAccesses,
                               [&](std::string_view word) { return contains(memory, word); });
  }

  void emit(bool readsRegister) {
    const Words reads = saltedReads();
    builder_.emit(Action::Opaque, reads, writes_, static_cast<std::uint8_t>(shape_.arithmetic));
    Op &op = builder_.makeMain();
    op.hash = hash_;
    op.signature = mix(hash_, loadOffset_ + (shape_.loadsDwords ? writes_.size() << 24U : 0));
    for (const Access &access : reads)
      op.signature += mix(access.salt, 1);
    const bool isSeen = hasSideEffects();
    if (isSeen && (readsRegister || shape_.effect >= Effect::Call))
      op.effect = std::max(shape_.effect, Effect::Other);
    const bool isBareEnd = shape_.name.starts_with("S_ENDPGM") && !op.isVector;
    if (isBareEnd && !readsRegister)
      op.effect = Effect::None;
    op.isVector |= shape_.name.starts_with("V_") || builder_.has(Trait::Vmem) ||
                   (shape_.effect >= Effect::Export && !isBareEnd);
    op.isVolatile = isSeen && (!writes_.empty() || shape_.effect == Effect::Call);
    op.commutes = shape_.commutes && sources_.size() >= 2;
    op.firstSource = sources_.empty() ? 0 : sources_[0].words.size();
    op.secondSource = sources_.size() < 2 ? 0 : sources_[1].words.size();
    op.isCrossLane = shape_.isCrossLane;
    op.diverges = shape_.diverges || (op.isVolatile && op.isVector);
    op.testsResult = shape_.testsResult;
    op.isFoldable = shape_.isFoldable;
    op.isExpanded = shape_.isExpanded;
  }

  Builder &builder_;
  const OpaqueShape &shape_;
  const std::vector<Operand> &operands_;
  bool isAssembly_;
  bool usesImplicit_ = false;
  std::uint32_t hash_;
  std::uint32_t loadOffset_ = 0;
  std::vector<Source> sources_;
  Words writes_;
};

} // namespace

void decodeOpaque(Builder &builder, const OpaqueShape &shape) {
  if (shape.name == "SI_WHOLE_WAVE_FUNC_RETURN" && builder.explicitOperands() > 0)
    builder.move(builder.exec(), builder.readSized(0, builder.maskWords()));
  builder.program().usesQuads |= builder.has(Trait::Wqm);
  OpaqueDecoder(builder, shape).run();
  if (shape.effect == Effect::Return || builder.has(Trait::Return))
    builder.emit(Action::End, {}, {}, static_cast<std::uint8_t>(Ending::Returned));
  else if (builder.has(Trait::Branch))
    builder.emit(Action::End, {}, {}, static_cast<std::uint8_t>(Ending::UnknownBranch));
  else if (shape.effect == Effect::Call)
    builder.emit(Action::Undefine, {}, {});
}

void addCallClobbers(Builder &builder) {
  Program &program = builder.program();
  std::map<std::string_view, Words> clobbersByMask;
  for (Op &op : program.ops) {
    if (op.action != Action::Undefine || op.writes > 0)
      continue;
    const Syntax &syntax = program.instr(op).syntax();
    const auto mask = std::ranges::find(syntax.operands, OperandKind::RegMask, &Operand::kind);
    if (mask == syntax.operands.end())
      continue;
    const auto [entry, isNew] = clobbersByMask.try_emplace(syntax.valueText(*mask));
    const auto preserved = isNew ? preservedRegisters(builder, entry->first) : nullptr;
    for (std::size_t i = 0; preserved && i < program.cells.size(); ++i) {
      const Reg reg = program.cells[i].reg;
      const bool isGeneral =
          isAllocatable(reg.file) || reg.file == RegFile::Scc || reg.file == RegFile::Vcc;
      if (reg.isPhysical() && isGeneral && !preserved->contains(reg) &&
          !builder.isFrameRegister(reg))
        entry->second.push_back(builder.words(reg).front());
    }
    op.firstAccess = program.accesses.size();
    op.isVector = true;
    for (const Access &access : entry->second)
      if (std::ranges::none_of(syntax.operands, [&](const Operand &operand) {
            return operand.isDef && operand.reg().overlaps(program.cell(access.cell).reg);
          }))
        program.accesses.push_back(access);
    op.writes = program.accesses.size() - op.firstAccess;
  }
}

} // namespace mirscope::wave
