#include "isa/reader.h"

#include "support/hash.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope::isa {
namespace {

/// The flags in the second operand of inline assembly.
namespace assembly {
constexpr std::int64_t sideEffects = 1;
constexpr std::int64_t mayLoad = 8;
constexpr std::int64_t mayStore = 16;

/// A number, or after LLVM 22 words: `sideeffect mayload attdialect`.
std::int64_t flagsOf(const Reader &reader) {
  if (reader.operand(1).kind == OperandKind::Immediate)
    return reader.operand(1).imm();
  const std::string_view words = reader.syntax().valueText(reader.operand(1));
  return (contains(words, "sideeffect") ? sideEffects : 0) |
         (contains(words, "mayload") ? mayLoad : 0) | (contains(words, "maystore") ? mayStore : 0);
}
} // namespace assembly

bool isAllocatable(RegFile file) {
  return file == RegFile::Virtual || file == RegFile::Sgpr || file == RegFile::Vgpr ||
         file == RegFile::Agpr;
}

Effect effectOf(const Reader &reader) {
  const Effect named = reader.opcode().effect;
  if (reader.has(Trait::Call) || named == Effect::Call)
    return Effect::Call;
  if (reader.has(Trait::Return))
    return Effect::Return;
  if (named != Effect::None)
    return named;
  return reader.has(Trait::MayStore) || reader.has(Trait::SideEffects) ? Effect::Other
                                                                       : Effect::None;
}

class Computation {
public:
  explicit Computation(Reader &reader)
      : reader_(reader), opcode_(reader.opcode()), operands_(reader.syntax().operands),
        effect_(effectOf(reader)), isAssembly_(opcode_.form == Form::InlineAssembly),
        identity_(opcode_.nameHash) {
    usesImplicit_ =
        opcode_.has(Quirk::UsesImplicit) || isAssembly_ || effect_ >= Effect::Call ||
        std::ranges::none_of(std::span(operands_).first(reader.explicitCount()), &Operand::isReg);
  }

  void run() {
    if (isAssembly_)
      readAssembly();
    else if (opcode_.form == Form::TailCall)
      readTailCall();
    else if (effect_ != Effect::Return || opcode_.has(Quirk::ReturnsOperands))
      readExplicit();
    for (unsigned index = reader_.explicitCount(); index < operands_.size(); ++index)
      if (operands_[index].isUse() && !isAssembly_ && matters(index))
        add(implicitTerm(index));
    addResults();
    emit();
    if (effect_ == Effect::Return || opcode_.form == Form::TailCall)
      reader_.end(Ending::Returned);
    else if (reader_.has(Trait::Branch))
      reader_.end(Ending::UnknownBranch);
  }

private:
  /// Whether an implicit operand is read or written, as against marking what is live.
  bool matters(unsigned index) const {
    const Operand &operand = operands_[index];
    const Reg reg = operand.reg();
    if (reg.file == RegFile::Exec)
      return operand.isDef && opcode_.name.starts_with("V_CMPX");
    if (reg.file == RegFile::Other || reg.file == RegFile::None || reader_.isHalf() ||
        (operand.isUse() && reg.file == RegFile::Scc && opcode_.has(Quirk::IgnoresScc)))
      return false;
    // An allocator adds the tuple around a part, and never calls what it added renamable.
    const auto isInside = [&](const Operand &other) {
      return other.isReg() && other.isDef == operand.isDef && reg.isPhysical() &&
             other.reg().overlaps(reg) && other.reg().halves < reg.halves;
    };
    if (usesImplicit_)
      return opcode_.has(Quirk::UsesImplicit) || operand.isRenamable ||
             std::ranges::none_of(operands_, isInside);
    if (isAllocatable(reg.file))
      return false;
    const OpcodeInfo *info = reader_.info();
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
  Term implicitTerm(unsigned index) const {
    Term term = reader_.term(index);
    if (!usesImplicit_ && (term.is(RegFile::Vcc) || term.is(RegFile::Exec)))
      term.dwords = std::min<unsigned>(term.dwords, reader_.decoder().maskDwords());
    return term;
  }

  void add(Term term) {
    if (opcode_.has(Quirk::ReadsMask) && sources_ >= 2 && term.isRegister() && !term.isVector)
      term.isLaneBit = term.operand == maskOperand();
    term.mayBeReadInPart |= opcode_.has(Quirk::Expanded);
    readsRegister_ |= term.isRegister();
    sources_ += term.continues ? 0 : 1;
    reader_.addInput(term);
  }

  std::optional<unsigned> maskOperand() const {
    const auto implicit = reader_.implicitUse(RegFile::Vcc);
    return implicit && matters(*implicit) ? implicit : lastSource_;
  }

  void addInTwo(const Term &first, Term second) {
    second.continues = true;
    add(first);
    add(second);
  }

  void readAssembly() {
    // The immediates name register classes, which passes may narrow.
    for (unsigned index = 0; index < operands_.size(); ++index)
      if (operands_[index].isUse() && operands_[index].reg().file != RegFile::Exec)
        add(reader_.term(index));
    identity_ = mix(identity_, hashText(reader_.syntax().valueText(reader_.operand(0))));
  }

  /// A chain call with dynamic VGPRs first asks for them, and without them goes to its fallback.
  Term chooseCallee(unsigned mask) {
    const Term callee = reader_.term(0, 2);
    if (reader_.operand(mask + 1).kind == OperandKind::RegMask ||
        mask + 3 >= reader_.explicitCount()) {
      reader_.move(reader_.exec(), reader_.mask(mask));
      return callee;
    }
    const Term count = reader_.scalar(mask + 1, 1);
    Operation &request = reader_.emit(Action::Compute, {count}, {reader_.scc()});
    request.identity = describe("S_ALLOC_VGPR").nameHash;
    request.effect = count.isRegister() ? Effect::Other : Effect::None;
    request.isVolatile = true;
    reader_.makeMain();
    const Term chosen = Reader::temporary(0, 2);
    reader_.emit(Action::Select, {callee, reader_.scalar(mask + 3, 2), reader_.scc()}, {chosen});
    reader_.emit(Action::Select, {reader_.mask(mask), reader_.mask(mask + 2), reader_.scc()},
                 {reader_.exec()});
    return chosen;
  }

  /// The name of the callee and the change to the stack pointer follow its address.
  void readTailCall() {
    const unsigned first = opcode_.has(Quirk::RestoresExec) ? 1 : 0;
    const auto mask = reader_.find(OperandRole::Mask);
    add(mask ? chooseCallee(*mask) : reader_.term(first, 2));
    identity_ += reader_.operand(first + 2).isImm() ? reader_.operand(first + 2).imm() : 0;
  }

  void readExplicit() {
    const bool loadsDwords = opcode_.has(Quirk::LoadsDwords) && contains(opcode_.name, "_IMM") &&
                             !contains(opcode_.name, "SGPR");
    const Sources sources = reader_.sources(loadsDwords ? OperandRole::Offset : OperandRole::Hint);
    if (loadsDwords) {
      dwordsFrom_ = reader_.immediate(OperandRole::Offset) * reader_.decoder().scalarOffsetUnit();
      identity_ = scalarLoad(0).identity;
    }
    identity_ += sources.settings;
    if (opcode_.has(Quirk::SwapsSources) && sources.list.size() >= 2)
      std::swap(sources.list[0], sources.list[1]);
    if (!sources.list.empty())
      lastSource_ = sources.list.back().operand;
    for (const Term &source : sources.list)
      readSource(source);
  }

  void readSource(Term source) {
    constexpr std::uint32_t lowSelectsHigh = 4;
    constexpr std::uint32_t highSelectsHigh = 8;
    // The expansion of a pseudo may hand on any part of what is tied to its result.
    source.isTied &= !opcode_.has(Quirk::Expanded);
    if (source.dwords == 2 && opcode_.has(Quirk::PackedDwords) &&
        reader_.find(OperandRole::Src0Modifiers)) {
      const std::uint32_t selects = source.modifiers;
      source.modifiers &= ~(lowSelectsHigh | highSelectsHigh);
      addInTwo(source.slice((selects & lowSelectsHigh) != 0 ? 1 : 0),
               source.slice((selects & highSelectsHigh) != 0 ? 1 : 0));
    } else if (source.dwords == 2 && opcode_.has(Quirk::WideAddend) && sources_ == 2) {
      // A 32-bit multiply-add is selected as one of these, with that dword left undefined.
      Term high = source.slice(1);
      high.isHighAddend = true;
      addInTwo(source.slice(0), high);
    } else {
      add(source);
    }
  }

  void addResults() {
    for (unsigned index = 0; index < operands_.size(); ++index) {
      const Operand &operand = operands_[index];
      if (!operand.isDef || (operand.isImplicit && !matters(index)) ||
          (reader_.isHalf() && index != reader_.resultIndex()))
        continue;
      Term term = operand.isImplicit ? implicitTerm(index) : reader_.term(index);
      if (opcode_.has(Quirk::Vector) && (hasResult_ || opcode_.name.starts_with("V_CMP")) &&
          (!term.isVector || term.isBoolean) && !term.is(RegFile::Scc) && !term.is(RegFile::M0)) {
        term = term.isBoolean || !term.isRegister() ? reader_.mask(index) : term;
        term.isMask = true;
      }
      hasResult_ = true;
      reader_.addResult(term);
    }
  }

  void describeMemory(Operation &op, std::int64_t flags) const {
    const bool waits = op.action == Action::Wait;
    op.readsMemory = !waits && (reader_.has(Trait::MayLoad) || (flags & assembly::mayLoad) != 0) &&
                     !reader_.syntax().access.isInvariant;
    op.ordersMemory = opcode_.has(Quirk::OrdersMemory) || (flags & assembly::mayStore) != 0 ||
                      effect_ == Effect::Call || effect_ == Effect::Store ||
                      (!waits && reader_.has(Trait::MayStore) && !opcode_.has(Quirk::Unmodelled));
  }

  void emit() {
    const std::int64_t flags = isAssembly_ ? assembly::flagsOf(reader_) : 0;
    const bool acts = hasResult_ || readsRegister_ || effect_ >= Effect::Call;
    Operation &op = reader_.emit(acts ? Action::Compute : Action::Wait);
    op.identity = identity_;
    describeMemory(op, flags);
    if (!acts)
      return;
    const bool isSeen = isAssembly_ ? (flags & (assembly::sideEffects | assembly::mayStore)) != 0
                                    : effect_ != Effect::None || reader_.syntax().access.isOrdered;
    const bool isBareEnd = opcode_.has(Quirk::EndsProgram) && !readsRegister_;
    if (isSeen && (readsRegister_ || effect_ >= Effect::Call) && !isBareEnd)
      op.effect = std::max(effect_, Effect::Other);
    op.dwordsFrom = dwordsFrom_;
    op.isMain = true;
    op.isVector = opcode_.has(Quirk::Vector) || reader_.has(Trait::Vmem) ||
                  (isSeen && isGeneric(opcode_.name)) ||
                  (effect_ >= Effect::Export && !opcode_.has(Quirk::EndsProgram));
    op.isVolatile = isSeen && (hasResult_ || effect_ == Effect::Call);
    op.commutes =
        (reader_.has(Trait::Commutable) || reader_.isHalf() || opcode_.has(Quirk::Commutes) ||
         opcode_.has(Quirk::Literal) || opcode_.has(Quirk::ShortLiteral)) &&
        !opcode_.has(Quirk::NeverCommutes) && sources_ >= 2;
    op.isCrossLane = opcode_.has(Quirk::CrossLane);
    op.diverges = op.isCrossLane || opcode_.has(Quirk::Diverges);
    op.testsResult = opcode_.has(Quirk::TestsResult);
    op.isExact = reader_.has(Trait::DisableWqm);
  }

  Reader &reader_;
  const Opcode &opcode_;
  const std::vector<Operand> &operands_;
  Effect effect_;
  bool isAssembly_;
  bool usesImplicit_ = false;
  bool readsRegister_ = false;
  bool hasResult_ = false;
  unsigned sources_ = 0;
  std::uint32_t identity_;
  std::optional<std::uint32_t> dwordsFrom_;
  std::optional<unsigned> lastSource_;
};

} // namespace

void decodeComputed(Reader &reader) {
  if (reader.has(Quirk::RestoresExec))
    reader.move(reader.exec(), reader.mask(0));
  Computation(reader).run();
}

Operation scalarLoad(std::uint32_t offset) {
  Operation load{{.action = Action::Compute, .identity = 1}};
  load.dwordsFrom = offset;
  return load;
}

} // namespace mirscope::isa
