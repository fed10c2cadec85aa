/// Finds the formula of a machine opcode, and the fields that its encoding and modifiers select.
#include "isa/name_patterns.h"
#include "isa/real/calculator.h"

#include <bit>

namespace mirscope::isa {
namespace {

namespace modifier {
constexpr std::uint32_t negate = 1;
/// In a packed operation it negates the high element.
constexpr std::uint32_t absolute = 2;
constexpr std::uint32_t selectHigh = 4;
/// For the high element. On the first source of an unpacked one, it selects the half of the result.
constexpr std::uint32_t secondSelectHigh = 8;
/// Older releases have `negate` for this.
constexpr std::uint32_t signExtend = 16;
} // namespace modifier

/// What the name of an opcode says of its arithmetic.
struct Recipe {
  const Formula *formula = nullptr;
  /// With no bits where it gives only a flag.
  Format result;
  /// One bit stands for a carry or a selector.
  std::vector<Format> sources;
  std::uint8_t relations = 0;
  bool isPacked = false;
  /// Each source is a half or a single, as its modifiers say.
  bool isMixed = false;
  bool swapsSources = false;
  std::string stem;
};

/// `U32`, `f16`.
std::optional<Format> formatNamed(std::string_view word) {
  const auto bits = parseNumber<std::uint8_t>(word.substr(word.empty() ? 0 : 1));
  const char letter = bits ? static_cast<char>(std::toupper(word[0])) : ' ';
  if (!contains("BUIF", {&letter, 1}) || *bits > 64 || (letter == 'F' && *bits < 16))
    return std::nullopt;
  return Format{*bits, letter == 'F' ? NumberType::Float
                                     : (letter == 'I' ? NumberType::Signed : NumberType::Unsigned)};
}

Format formatInShape(std::string_view word, Format first, Format last) {
  if (word == "T" || word == "R")
    return word == "T" ? last : first;
  if (word == "N")
    return {static_cast<std::uint8_t>(std::bit_width(last.bits - 1U))};
  if (word == "S")
    return {std::min<std::uint8_t>(last.bits, 32), NumberType::Signed};
  return formatNamed(word).value_or(Format{static_cast<std::uint8_t>(word == "bit" ? 1 : 0)});
}

const Formula *findRow(std::span<const Formula> rows, std::string_view name) {
  const auto found =
      std::ranges::find_if(rows, [&](const Formula &row) { return fits(name, row.names); });
  return found == rows.end() ? nullptr : &*found;
}

/// Their stems are those of other arithmetic.
constexpr std::string_view lookalikes = "V_SAD_U8* V_SAD_U16* V_CVT_PK_*F* S_ADD_CO_PSEUDO "
                                        "S_SUB_CO_PSEUDO V_PK_MOV_B32 *_PRESERVE*";

Recipe makeRecipe(const Opcode &opcode) {
  Recipe recipe{.swapsSources = opcode.has(Quirk::SwapsSources)};
  std::string plain;
  std::vector<Format> types;
  for (const std::string_view word : split(opcode.name, '_')) {
    if (isOneOf(word, {"sdwa", "dpp", "PSEUDO"}))
      continue;
    if (const auto type = formatNamed(word))
      types.push_back(*type);
    else if (word == "PK" && plain == "V")
      recipe.isPacked = true;
    else if (!plain.empty())
      recipe.stem.append(recipe.stem.empty() ? "" : "_").append(word);
    plain.append(plain.empty() ? "" : "_").append(word);
  }
  if (types.empty() || !startsWithAny(plain, {"V_", "S_"}) || fits(opcode.name, lookalikes))
    return {};
  if (recipe.isPacked && recipe.stem.ends_with("REV")) {
    recipe.stem.resize(recipe.stem.size() - 3);
    recipe.swapsSources = true;
  }
  if (const Opcode &base = describe(plain); base.form == Form::Compare) {
    recipe.formula = &formulaNamed("CMP");
    recipe.relations = base.variant;
  } else {
    const auto rows =
        std::ranges::any_of(types, &Format::isFloat) ? floatFormulas() : integerFormulas();
    recipe.formula = findRow(rows, plain.substr(0, 2) + recipe.stem);
    recipe.formula = recipe.formula != nullptr ? recipe.formula : findRow(rows, recipe.stem);
  }
  if (recipe.formula == nullptr)
    return {};
  recipe.isMixed = contains(recipe.stem, "_MIX");
  for (const std::string_view word : split(recipe.formula->shape, ' '))
    recipe.sources.push_back(formatInShape(word, types.front(), types.back()));
  recipe.result = recipe.sources.front();
  recipe.sources.erase(recipe.sources.begin());
  return recipe;
}

const Recipe &recipeOf(const Opcode &opcode) {
  thread_local std::unordered_map<const Opcode *, Recipe> known;
  const auto found = known.find(&opcode);
  return found != known.end() ? found->second
                              : known.emplace(&opcode, makeRecipe(opcode)).first->second;
}

/// SDWA's bytes 0 to 3, words 0 and 1, and the dword.
Field selected(const Field &whole, std::int64_t choice) {
  constexpr std::int64_t firstWord = 4;
  constexpr std::int64_t dword = 6;
  if (choice >= dword || choice < 0)
    return whole.part(0, 32);
  return choice < firstWord ? whole.part(8 * choice, 8) : whole.part(16 * (choice - firstWord), 16);
}

class ArithmeticDecoding {
public:
  ArithmeticDecoding(Reader &reader, const Recipe &recipe)
      : reader_(reader), recipe_(recipe), calculator_(reader),
        isSdwa_(reader.find(OperandRole::Src0Select)), isVector_(reader.has(Quirk::Vector)) {}

  bool run() {
    if (!readSources() || !readResults())
      return false;
    if (recipe_.isPacked) {
      addElement(0);
      addElement(1);
    } else if (!prepareResult()) {
      return false;
    } else {
      addElement(0);
    }
    Operation &op = calculator_.emit();
    op.isVector = isVector_;
    op.commutes =
        reader_.has(Trait::Commutable) && !reader_.has(Quirk::NeverCommutes) && terms_.size() >= 2;
    op.purpose = recipe_.stem == "BFM" ? Purpose::Set : Purpose::None;
    return isKnown_ && reader_.makeMain();
  }

private:
  unsigned dwordsOf(Format format) const {
    return ((recipe_.isPacked ? 2 * recipe_.result.bits : format.bits) + 31) / 32;
  }

  std::optional<Term> carryIn(std::size_t position) const {
    if (position < terms_.size())
      return reader_.laneBit(terms_[position].operand);
    const auto index = reader_.implicitUse(isVector_ ? RegFile::Vcc : RegFile::Scc);
    if (!index)
      return std::nullopt;
    return isVector_ ? reader_.laneBit(*index) : reader_.term(*index);
  }

  bool readShuffle(const Term &old) {
    const auto setting = [&](OperandRole role) {
      return static_cast<std::uint8_t>(reader_.immediate(role));
    };
    const std::size_t first = recipe_.swapsSources ? 1 : 0;
    const Shuffle shuffle{static_cast<std::uint16_t>(reader_.immediate(OperandRole::LanePattern)),
                          setting(OperandRole::RowMask),
                          setting(OperandRole::BankMask),
                          setting(OperandRole::BoundControl) != 0,
                          static_cast<std::uint8_t>(fields_[first].offset / 32),
                          terms_[first].dwords,
                          static_cast<std::uint8_t>(
                              calculator_.input(old.sized(dwordsOf(recipe_.result))).offset / 32)};
    calculator_.calculation().shuffle = shuffle;
    return shuffle.isKnown() && recipe_.result.bits >= 32 &&
           !shufflesOtherSource(reader_.opcode(), reader_.decoder().generation());
  }

  bool readSources() {
    std::optional<Term> old;
    for (const Term &term : reader_.sources().list)
      if (reader_.infoOf(term.operand).role == OperandRole::Old)
        old = term;
      else
        terms_.push_back(term);
    if (recipe_.isMixed && terms_.size() > recipe_.sources.size()) {
      kept_ = terms_.back();
      terms_.pop_back();
    }
    if (const std::size_t last = recipe_.sources.size() - 1; recipe_.sources.back().bits == 1) {
      const auto carry = carryIn(last);
      terms_.resize(last);
      if (carry)
        terms_.push_back(*carry);
    }
    if (terms_.size() != recipe_.sources.size())
      return false;
    if (recipe_.swapsSources)
      std::swap(terms_[0], terms_[1]);
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      Term &term = terms_[i];
      if (reader_.has(Quirk::ShortLiteral) && term.isConstant() && recipe_.relations != 0 &&
          recipe_.sources[i].type == NumberType::Unsigned)
        term.value &= 0xFFFF;
      term = term.isLaneBit ? term : term.sized(dwordsOf(recipe_.sources[i]));
      fields_.push_back(calculator_.input(term, recipe_.sources[i]));
    }
    return !reader_.find(OperandRole::LanePattern) || (old && readShuffle(*old));
  }

  bool readResults() {
    const bool hasValue = recipe_.result.bits != 0;
    if (hasValue && !reader_.operand(reader_.resultIndex()).isDef)
      return false;
    if (hasValue) {
      const Term to = reader_.result();
      isHalfRegister_ = to.part != Part::Whole;
      result_ = calculator_.result(to.sized(dwordsOf(recipe_.result)), recipe_.result);
    }
    const bool setsFlag = recipe_.formula->flag != Flag::Undefined && !reader_.has(Quirk::Expanded);
    for (unsigned index = hasValue ? 1 : 0;
         !reader_.isHalf() && index < reader_.syntax().operands.size(); ++index) {
      const Operand &operand = reader_.operand(index);
      const RegFile file = operand.reg().file;
      const bool isMask = isVector_ && (!operand.isImplicit || (hasFlagIn(file)));
      if (!operand.isDef || (!isMask && file != RegFile::Scc))
        continue;
      const Field flag = calculator_.result(
          file == RegFile::Scc ? reader_.term(index) : reader_.maskResult(index), {1});
      if (setsFlag && flag_.bits == 0)
        flag_ = flag.part(0, 32);
    }
    return flag_.bits != 0 ? !calculator_.calculation().shuffle : hasValue;
  }

  /// Whether the opcode itself writes that register, as against marking it live.
  bool hasFlagIn(RegFile file) const {
    return std::ranges::any_of(reader_.info()->implicitDefs, [&](const std::string &name) {
      return parseReg(name).value_or(Reg{}).file == file;
    });
  }

  bool prepareSdwaResult() {
    constexpr std::int64_t pad = 0;
    constexpr std::int64_t preserve = 2;
    const Field part = selected(result_, reader_.immediate(OperandRole::ResultSelect));
    const std::int64_t rest = reader_.immediate(OperandRole::ResultRest);
    const std::vector<Operand> &operands = reader_.syntax().operands;
    const auto tied = std::ranges::find_if(
        operands, [](const Operand &it) { return it.isImplicit && it.isTied; });
    if (rest == preserve && tied != operands.end())
      calculator_.copy(result_.part(0, 32),
                       calculator_.input(reader_.term(tied - operands.begin()).sized(1)));
    else if (rest == pad || part.bits == 32)
      calculator_.clearBits(result_, 32);
    else
      return false;
    result_.offset = part.offset;
    result_.bits = part.bits;
    return true;
  }

  /// The opcodes without `_gfx9` are assembled as `v_mad_legacy_u16` and the like, which clear it.
  bool keepsHighHalfOnGfx9() const {
    return isOneOf(recipe_.stem, {"MAD", "FMA"}) &&
           !isOneOf(reader_.syntax().opcode,
                    {"V_MAD_U16_e64", "V_MAD_I16_e64", "V_MAD_F16_e64", "V_FMA_F16_e64"});
  }

  /// Says what becomes of the bits around a result that has fewer than 32.
  bool prepareResult() {
    constexpr unsigned lastThatClears = 9;
    if (result_.bits == 0 || isHalfRegister_)
      return true;
    if (isSdwa_)
      return prepareSdwaResult();
    if (result_.bits != 16)
      return true;
    const unsigned generation = reader_.decoder().generation();
    if (kept_)
      calculator_.copy(result_.part(0, 32), calculator_.input(kept_->sized(1)));
    else if (!isVector_ || (generation <= lastThatClears && !reader_.find(OperandRole::Mirror) &&
                            (generation < lastThatClears || !keepsHighHalfOnGfx9())))
      result_.bits = 32;
    const bool writesHigh =
        recipe_.isMixed
            ? recipe_.stem.ends_with("HI")
            : (reader_.immediate(OperandRole::Src0Modifiers) & modifier::secondSelectHigh) != 0;
    result_.offset += writesHigh && result_.bits == 16 ? 16 : 0;
    return true;
  }

  Field packedSource(std::size_t index, unsigned element) const {
    const std::uint32_t modifiers = terms_[index].modifiers;
    const bool hasModifiers = reader_.find(OperandRole::Src0Modifiers).has_value();
    const bool isHigh =
        hasModifiers
            ? (modifiers & (element == 0 ? modifier::selectHigh : modifier::secondSelectHigh)) != 0
            : element == 1;
    Field field = fields_[index];
    field.offset += isHigh ? recipe_.result.bits : 0;
    field.negates = (modifiers & (element == 0 ? modifier::negate : modifier::absolute)) != 0;
    return field;
  }

  Field plainSource(std::size_t index) {
    const Term &term = terms_[index];
    std::uint32_t modifiers = term.modifiers;
    Field field = fields_[index];
    const OperandRole role = reader_.infoOf(term.operand).role;
    if (recipe_.isMixed) {
      const bool isHalf = (modifiers & modifier::secondSelectHigh) != 0;
      field =
          field.part(0, 32).as({static_cast<std::uint8_t>(isHalf ? 16 : 32), NumberType::Float});
    } else if (isSdwa_ && (role == OperandRole::Src0 || role == OperandRole::Src1)) {
      field =
          selected(field, reader_.immediate(role == OperandRole::Src0 ? OperandRole::Src0Select
                                                                      : OperandRole::Src1Select))
              .as(field.format);
      if (!field.format.isFloat() && recipe_.stem != "CNDMASK")
        modifiers = (modifiers & modifier::negate) != 0
                        ? modifiers ^ (modifier::negate | modifier::signExtend)
                        : modifiers;
      field.extendsSign = (modifiers & modifier::signExtend) != 0;
    }
    if ((modifiers & modifier::selectHigh) != 0 && term.part == Part::Whole && field.bits <= 16)
      field.offset += 16;
    field.negates = (modifiers & modifier::negate) != 0;
    field.dropsSign = (modifiers & modifier::absolute) != 0;
    return field;
  }

  void addElement(unsigned number) {
    Element element{.formula = recipe_.formula,
                    .result = result_,
                    .flag = flag_,
                    .setting = static_cast<std::uint16_t>(
                        recipe_.relations | reader_.immediate(OperandRole::TruthTable)),
                    .clamps = reader_.immediate(OperandRole::Clamp) != 0,
                    .scale = static_cast<std::uint8_t>(reader_.immediate(OperandRole::Scale)),
                    .promises = recipe_.result.isFloat() ? EnumSet<Promise>()
                                                         : promisesOf(reader_.syntax())};
    element.result.offset += number * recipe_.result.bits;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const Field field = recipe_.isPacked ? packedSource(i, number) : plainSource(i);
      isKnown_ &= field.format.isFloat() || recipe_.stem == "CNDMASK" ||
                  (!field.negates && !field.dropsSign);
      element.sources.at(i) = field;
    }
    element.pads = !recipe_.isPacked && !isHalfRegister_ &&
                   (isSdwa_ ? result_.bits < 32 || result_.format.bits < 32
                            : result_.bits > result_.format.bits);
    element.roundsTwice = recipe_.isMixed && recipe_.result.bits == 16;
    calculator_.add(element);
  }

  Reader &reader_;
  const Recipe &recipe_;
  Calculator calculator_;
  bool isSdwa_;
  bool isVector_;
  bool isHalfRegister_ = false;
  bool isKnown_ = true;
  /// The sources, in the formula's order.
  std::vector<Term> terms_;
  std::vector<Field> fields_;
  /// Supplies the half that is not written.
  std::optional<Term> kept_;
  Field result_;
  Field flag_;
};

} // namespace

bool decodeArithmetic(Reader &reader) {
  const Recipe &recipe = recipeOf(reader.opcode());
  return recipe.formula != nullptr && reader.isUnderstood() &&
         ArithmeticDecoding(reader, recipe).run();
}

} // namespace mirscope::isa
