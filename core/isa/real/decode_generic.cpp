/// Generic arithmetic, element by element; addresses; branches; and the intrinsics that read what
/// the hardware sets up.
#include "isa/name_patterns.h"
#include "isa/real/calculator.h"

#include <bit>

namespace mirscope::isa {
namespace {

struct Spelling {
  const Formula *formula = nullptr;
  /// A letter for the result and for each source.
  std::string_view types;
  bool saturates = false;

  Format format(std::size_t position, unsigned bits) const {
    const char letter = types[std::min(position, types.size() - 1)];
    const NumberType integer =
        letter == 'i' || letter == 'I' ? NumberType::Signed : NumberType::Unsigned;
    return {static_cast<std::uint8_t>(std::isupper(letter) != 0 ? 24 : bits),
            letter == 'f' ? NumberType::Float : integer};
  }
};

const Spelling *findSpelling(std::string_view name) {
  static const ByName<Spelling> spellings = [] {
    ByName<Spelling> all;
    for (const auto rows : {integerFormulas(), floatFormulas()})
      for (const Formula &formula : rows)
        for (std::string_view word : split(formula.names, ' '))
          if (const bool saturates = consumeEnd(word, "!"); contains(word, ":"))
            all[std::string(word.substr(0, word.find(':')))] = {
                &formula, word.substr(word.find(':') + 1), saturates};
    return all;
  }();
  return lookUp(spellings, name);
}

/// `G_ADD`, or for an intrinsic `amdgcn.perm`.
std::string_view operationName(const Syntax &syntax) {
  for (const Operand &operand : syntax.operands)
    if (std::string_view text = syntax.valueText(operand);
        consume(text, "intrinsic(@llvm.") && consumeEnd(text, ")"))
      return text;
  return syntax.opcode;
}

/// Sets of `relation` bits.
constexpr Table<std::uint8_t> genericPredicates{{0, "floatpred(false)"},
                                                {1, "intpred(ult) *slt) *olt)"},
                                                {2, "intpred(eq) *oeq)"},
                                                {3, "intpred(ule) *sle) *ole)"},
                                                {4, "intpred(ugt) *sgt) *ogt)"},
                                                {5, "intpred(ne) *one)"},
                                                {6, "intpred(uge) *sge) *oge)"},
                                                {7, "*ord)"},
                                                {8, "*uno)"},
                                                {9, "*ult)"},
                                                {10, "*ueq)"},
                                                {11, "*ule)"},
                                                {12, "*ugt)"},
                                                {13, "*une)"},
                                                {14, "*uge)"},
                                                {15, "*true)"}};

class Elementwise {
public:
  explicit Elementwise(Reader &reader) : reader_(reader), calculator_(reader) {}

  /// A second result is the flag, or with `second` that formula's.
  bool run(Spelling spelling, const Spelling *second = nullptr) {
    if (!readOperands(spelling) || results_.empty() || results_.size() > 2 ||
        sources_.size() > mostSources)
      return false;
    splitWideLogic(*spelling.formula);
    for (unsigned i = 0; i < results_[0].second.elements; ++i) {
      Element element{.formula = spelling.formula,
                      .setting = relations_,
                      .clamps = spelling.saturates,
                      .promises = promisesOf(reader_.syntax())};
      for (std::size_t k = 0; k < sources_.size(); ++k)
        element.sources.at(k) = fieldOf(sources_[k], i, spelling, k + 1);
      (spelling.formula->shape.starts_with('-') ? element.flag : element.result) =
          fieldOf(results_[0], i, spelling, 0);
      if (results_.size() == 2 && second == nullptr)
        element.flag = fieldOf(results_[1], i, spelling, 0);
      calculator_.add(element);
      if (results_.size() == 2 && second != nullptr) {
        element.formula = second->formula;
        element.result = fieldOf(results_[1], i, spelling, 0);
        calculator_.add(element);
      }
    }
    calculator_.emit();
    return isKnown_ && reader_.makeMain();
  }

private:
  using Place = std::pair<Field, GenericType>;

  bool readOperands(Spelling &spelling) {
    for (unsigned index = 0; index < reader_.explicitCount(); ++index) {
      const std::string_view text = reader_.syntax().valueText(reader_.operand(index));
      if (const auto operand = typedOperand(reader_, index);
          operand && reader_.operand(index).isDef) {
        results_.emplace_back(calculator_.result(operand->term), operand->type);
      } else if (operand) {
        sources_.emplace_back(calculator_.input(operand->term), operand->type);
      } else if (const auto relations = firstFit(genericPredicates, text)) {
        relations_ = *relations;
        spelling.types =
            text.starts_with("float") ? "uf" : (text.starts_with("intpred(s") ? "ui" : "u");
      } else if (!text.starts_with("intrinsic(")) {
        return false;
      }
    }
    return true;
  }

  void splitWideLogic(const Formula &formula) {
    const unsigned bits = results_[0].second.bits();
    if (results_[0].second.elementBits <= 64 || bits % 32 != 0 ||
        !fits(formula.names, "AND* OR* XOR*"))
      return;
    for (auto *places : {&results_, &sources_})
      for (Place &place : *places)
        if (place.second.bits() == bits)
          place.second = {bits / 32, 32};
  }

  /// A scalar serves every element.
  Field fieldOf(const Place &place, unsigned element, const Spelling &spelling,
                std::size_t position) {
    const auto &[start, type] = place;
    const Format format = spelling.format(position, type.elementBits);
    isKnown_ &= type.elementBits <= 64 && (type.elements == 1 || element < type.elements) &&
                (!format.isFloat() || (format.bits >= 16 && std::has_single_bit(format.bits)));
    return start.part(type.elements == 1 ? 0 : element * type.elementBits, type.elementBits)
        .as(format);
  }

  Reader &reader_;
  Calculator calculator_;
  std::vector<Place> results_;
  std::vector<Place> sources_;
  std::uint16_t relations_ = 0;
  bool isKnown_ = true;
};

/// The instruction above `row` in its block whose first result is `reg`.
std::optional<Row> definitionAbove(const Listing &listing, Row row, Reg reg) {
  for (--row; listing.instr(row) != nullptr; --row)
    if (const auto &operands = listing.instr(row)->operands();
        !operands.empty() && operands[0].isDef && operands[0].reg() == reg)
      return row;
  return std::nullopt;
}

/// On the result of `amdgcn.if`, `else` or `loop`, perhaps negated, it tests EXEC.
bool genericBranch(Reader &reader) {
  const Listing &listing = reader.listing();
  const bool isConditional = reader.opcode().name == "G_BRCOND";
  const Operand &target = reader.operand(isConditional ? 1 : 0);
  const auto block =
      target.kind == OperandKind::Block ? listing.findBlock(target.block()) : std::nullopt;
  const auto tested = typedOperand(reader, 0);
  if (!block || (isConditional && !tested))
    return false;
  Condition condition = Condition::Always;
  if (isConditional) {
    auto source = definitionAbove(listing, reader.row(), reader.operand(0).reg());
    const bool isNegated = source && listing.instr(*source)->opcode() == "G_XOR" &&
                           listing.instr(*source)->operands().size() > 1;
    if (isNegated)
      source = definitionAbove(listing, *source, listing.instr(*source)->operands()[1].reg());
    const Form form = source ? describe(*listing.instr(*source)).form : Form::Computed;
    if (form == Form::If || form == Form::Else || form == Form::Loop) {
      condition = isNegated != (form == Form::Loop) ? Condition::Zero : Condition::NotZero;
      reader.addInput(reader.exec());
    } else {
      condition = Condition::NotZero;
      Term bit = Reader::temporary(0, 1);
      bit.isVector = tested->term.isVector || tested->term.isLaneBit;
      Calculator calculator(reader);
      calculator.copy(calculator.result(bit), calculator.input(tested->term, {1}));
      calculator.emit();
      reader.addInput(bit);
    }
  }
  reader.emit(Action::Branch, {}, {}, indexOf(condition)).block = block;
  return reader.makeMain();
}

/// In `target-flags(...) @table + 8`, the name and the 8.
std::optional<std::pair<std::string_view, std::int64_t>> symbolIn(const Reader &reader,
                                                                  unsigned index) {
  std::string_view text = reader.syntax().valueText(reader.operand(index));
  text.remove_prefix(std::min(text.find('@'), text.size()));
  const std::size_t end =
      std::min(text.find(' ', text.starts_with("@\"") ? text.find('"', 2) : 0), text.size());
  const std::string number = replaceAll(replaceAll(text.substr(end), " ", ""), "+", "");
  const auto offset = number.empty() ? 0 : parseNumber<std::int64_t>(number);
  if (text.empty() || !offset)
    return std::nullopt;
  return std::pair(text.substr(0, end), *offset);
}

bool symbolAddress(Reader &reader) {
  const auto symbol = symbolIn(reader, 1);
  const auto high = symbolIn(reader, 2);
  const Term to = reader.result(2);
  if (!symbol || to.dwords != 2)
    return false;
  // Older releases add the distances from S_GETPC_B64 to the two halves here.
  const std::int64_t offset = symbol->second - (high && high->second == symbol->second + 8 ? 4 : 0);
  const std::uint64_t address = contains(reader.syntax().line, "amdgpu-gotprel")
                                    ? symbols::entryOf(symbol->first)
                                    : symbols::addressOf(symbol->first);
  reader.move(to, Term::constant(static_cast<std::int64_t>(address) + offset, 2));
  return reader.makeMain();
}

bool castPointer(Reader &reader, bool mayBeNull) {
  const auto to = typedOperand(reader, 0);
  const auto from = typedOperand(reader, reader.explicitCount() - 1);
  if (!to || !from || !to->type.space || !from->type.space || to->type.elements != 1 ||
      to->term.dwords > 2 || from->term.dwords > 2)
    return false;
  const auto narrow = to->term.dwords == 1 ? to->type.space : from->type.space;
  if (to->term.dwords == 2 && from->term.dwords == 2)
    reader.move(to->term, from->term);
  // Before gfx9 the apertures are loaded, from memory that is not modelled.
  else if (to->term.dwords == from->term.dwords ||
           (narrow != AddressSpace::Local && narrow != AddressSpace::Private) ||
           (to->term.dwords == 1 ? from : to)->type.space != AddressSpace::Flat ||
           (to->term.dwords == 2 && reader.decoder().generation() < 9))
    return false;
  else {
    const std::int64_t aperture = narrow == AddressSpace::Local ? ldsAperture : scratchAperture;
    if (mayBeNull)
      calculateWhole(reader, formulaNamed("cast-address"), to->term,
                     {from->term, Term::constant(aperture)});
    else
      calculateWhole(reader, formulaNamed("OR"), to->term,
                     {from->term, Term::constant(aperture << 32U, 2)});
  }
  return reader.makeMain();
}

constexpr Table<std::string_view> launchIntrinsics{
    {"kernargSegmentPtr", "amdgcn.kernarg.segment.ptr"},
    {"dispatchPtr", "amdgcn.dispatch.ptr"},
    {"workItemIDX", "amdgcn.workitem.id.x"},
    {"workItemIDY", "amdgcn.workitem.id.y"},
    {"workItemIDZ", "amdgcn.workitem.id.z"},
    {"workGroupIDX", "amdgcn.workgroup.id.x"},
    {"workGroupIDY", "amdgcn.workgroup.id.y"},
    {"workGroupIDZ", "amdgcn.workgroup.id.z"}};

bool launchValue(Reader &reader, std::string_view name) {
  const auto place = findLaunchValue(reader.listing(), name);
  const auto to = typedOperand(reader, 0);
  if (!place || !to || to->term.dwords != place->reg.dwords() || to->term.dwords > 2)
    return false;
  Term entry = reader.named(place->reg);
  entry.kind = Term::Kind::EntryValue;
  Calculator calculator(reader);
  const Field result = calculator.result(to->term);
  const Field source = calculator.input(entry);
  if (entry.dwords == 2)
    calculator.copyBits(result, source, 64);
  else
    calculator.copy(result, source.part(std::countr_zero(place->mask), std::popcount(place->mask)));
  calculator.emit();
  return reader.makeMain();
}

bool firstLane(Reader &reader) {
  const auto to = typedOperand(reader, 0);
  const auto from = typedOperand(reader, reader.explicitCount() - 1);
  if (!to || !from || to->type.bits() % 32 != 0 || to->term.dwords != from->term.dwords)
    return false;
  for (unsigned i = 0; i < to->term.dwords; ++i)
    reader.emit(Action::ReadFirstLane, {from->term.slice(i)}, {to->term.slice(i)});
  return reader.makeMain();
}

} // namespace

bool decodeGeneric(Reader &reader) {
  if (reader.opcode().name == "SI_PC_ADD_REL_OFFSET")
    return symbolAddress(reader);
  if (!isGeneric(reader.opcode().name))
    return false;
  const std::string_view name = operationName(reader.syntax());
  if (const Spelling *spelling = findSpelling(name == "G_FCMP" ? "G_ICMP" : name))
    return Elementwise(reader).run(*spelling);
  if (fits(name, "G_SDIVREM G_UDIVREM"))
    return Elementwise(reader).run(*findSpelling(name.substr(0, 6)), findSpelling("G_UREM"));
  if (fits(name, "G_BR G_BRCOND"))
    return genericBranch(reader);
  if (name == "G_GLOBAL_VALUE")
    return symbolAddress(reader);
  if (fits(name, "G_ADDRSPACE_CAST amdgcn.addrspacecast.nonnull"))
    return castPointer(reader, name == "G_ADDRSPACE_CAST");
  if (fits(name, "G_AMDGPU_READANYLANE amdgcn.readfirstlane"))
    return firstLane(reader);
  if (const auto value = firstFit(launchIntrinsics, name))
    return launchValue(reader, *value);
  if (name == "G_FRAME_INDEX")
    reader.move(reader.result(), reader.term(1));
  else if (name == "G_AMDGPU_WAVE_ADDRESS")
    calculateWhole(reader, formulaNamed("LSHR"), reader.result().sized(1),
                   {reader.term(1).sized(1),
                    Term::constant(std::countr_zero(32 * reader.decoder().maskDwords()))});
  else if (name == "amdgcn.init.exec")
    reader.emit(Action::Compute).effect = Effect::Other;
  else if (name == "G_TRAP")
    reader.end(Ending::Trapped);
  else
    return false;
  return reader.makeMain();
}

} // namespace mirscope::isa
