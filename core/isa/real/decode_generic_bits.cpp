/// The generic opcodes that cut, join and pick from registers of any width.
#include "isa/name_patterns.h"
#include "isa/real/calculator.h"

namespace mirscope::isa {
namespace {

/// A register, and its first bit among the inputs or results.
struct Placed {
  Field start;
  GenericType type;

  Field at(unsigned bit) const { return start.part(bit, 0); }
  Field element(unsigned index) const { return at(index * type.elementBits); }
  /// Of at most 64 bits.
  Field whole() const { return start.part(0, std::min(type.bits(), 64U)); }
};

class Rearranging {
public:
  explicit Rearranging(Reader &reader) : reader_(reader), calculator_(reader) {}

  bool run(bool (Rearranging::*work)()) {
    for (unsigned index = 0; index < reader_.explicitCount() && reader_.operand(index).isReg();
         ++index) {
      const auto operand = typedOperand(reader_, index);
      if (!operand)
        return false;
      if (reader_.operand(index).isDef)
        results_.push_back({calculator_.result(operand->term), operand->type});
      else
        sources_.push_back({calculator_.input(operand->term), operand->type});
    }
    if (results_.empty() || sources_.empty() || !(this->*work)())
      return false;
    calculator_.emit();
    return reader_.makeMain();
  }

  /// A source that is wider than its share is cut.
  bool join() {
    const unsigned share = to().type.bits() / sources_.size();
    for (unsigned i = 0; i < sources_.size(); ++i)
      if (!copy(to(), i * share, sources_[i], 0, share))
        return false;
    return true;
  }

  bool separate() {
    for (unsigned i = 0; i < results_.size(); ++i)
      if (!copy(results_[i], 0, from(), i * to().type.bits(), to().type.bits()))
        return false;
    return true;
  }

  bool extract() { return copy(to(), 0, from(), reader_.operand(2).imm(), to().type.bits()); }

  bool insert() {
    return sources_.size() == 2 && copy(to(), 0, from(), 0, to().type.bits()) &&
           copy(to(), reader_.operand(3).imm(), sources_[1], 0, sources_[1].type.bits());
  }

  bool resize() {
    const std::string_view name = reader_.opcode().name;
    const unsigned wanted = to().type.elementBits;
    const unsigned held = from().type.elementBits;
    for (unsigned i = 0; i < to().type.elements; ++i) {
      if (!copy(to(), i * wanted, from(), i * held, std::min(wanted, held)))
        return false;
      const Field sign = from().element(i).part(held - 1, 1).as({1, NumberType::Signed});
      for (unsigned done = held; done < wanted && name != "G_ANYEXT"; done += 32)
        calculator_.copy(to().element(i).part(done, std::min(wanted - done, 32U)),
                         name == "G_SEXT" ? sign : Field{});
    }
    return promisesOf(reader_.syntax()) == EnumSet<Promise>();
  }

  bool shuffle() {
    std::string_view mask = reader_.syntax().valueText(reader_.operand(3));
    if (sources_.size() != 2 || !consume(mask, "shufflemask(") || !consumeEnd(mask, ")"))
      return false;
    const unsigned bits = to().type.elementBits;
    const unsigned count = from().type.elements;
    for (unsigned i = 0; const std::string_view entry : split(mask, ',')) {
      const auto index = parseNumber<unsigned>(trim(entry));
      if (index &&
          !copy(to(), i * bits, sources_[*index < count ? 0 : 1], (*index % count) * bits, bits))
        return false;
      ++i;
    }
    return true;
  }

  bool extractElement() {
    if (sources_.size() != 2 || to().type.bits() != from().type.elementBits)
      return false;
    for (unsigned i = 0; i < from().type.elements; ++i)
      copyIfIndex(to().at(0), from().element(i), i);
    return poisonBeyond();
  }

  bool insertElement() {
    if (sources_.size() != 3 || sources_[1].type.bits() < from().type.elementBits ||
        !copy(to(), 0, from(), 0, to().type.bits()))
      return false;
    for (unsigned i = 0; i < from().type.elements; ++i)
      copyIfIndex(to().element(i), sources_[1].at(0), i);
    return poisonBeyond();
  }

  bool select() {
    static const Formula &choose = formulaNamed("CNDMASK");
    const GenericType condition = from().type;
    if (sources_.size() != 3 || sources_[1].type.bits() != to().type.bits() ||
        sources_[2].type.bits() != to().type.bits())
      return false;
    const unsigned share = to().type.bits() / condition.elements;
    for (unsigned i = 0; i < condition.elements; ++i)
      for (unsigned done = 0; done < share; done += 32) {
        const auto of = [&](const Placed &placed) {
          return placed.start.part((i * share) + done, std::min(share - done, 32U));
        };
        calculator_.add(
            {&choose, {of(sources_[2]), of(sources_[1]), from().element(i).part(0, 1)}, of(to())});
      }
    return true;
  }

private:
  const Placed &to() const { return results_.front(); }
  const Placed &from() const { return sources_.front(); }

  bool copy(const Placed &target, std::uint64_t at, const Placed &source, std::uint64_t first,
            unsigned count) {
    if (at > target.type.bits() || at + count > target.type.bits() || first > source.type.bits() ||
        first + count > source.type.bits())
      return false;
    calculator_.copyBits(target.at(at), source.at(first), count);
    return true;
  }

  void copyIfIndex(const Field &target, const Field &source, unsigned index) {
    static const Formula &formula = formulaNamed("copy-if-index");
    for (unsigned done = 0, bits = from().type.elementBits; done < bits; done += 32) {
      const unsigned size = std::min(bits - done, 32U);
      calculator_.add({.formula = &formula,
                       .sources = {source.part(done, size), sources_.back().whole()},
                       .result = target.part(done, size),
                       .setting = static_cast<std::uint16_t>(index)});
    }
  }

  bool poisonBeyond() {
    static const Formula &formula = formulaNamed("poison-from-index");
    for (unsigned done = 0; done < to().type.bits(); done += 32)
      calculator_.add({.formula = &formula,
                       .sources = {sources_.back().whole()},
                       .result = to().start.part(done, std::min(to().type.bits() - done, 32U)),
                       .setting = static_cast<std::uint16_t>(from().type.elements)});
    return true;
  }

  Reader &reader_;
  Calculator calculator_;
  std::vector<Placed> results_;
  std::vector<Placed> sources_;
};

constexpr Table<bool (Rearranging::*)()> rearrangements{
    {&Rearranging::join, "G_MERGE_VALUES G_BUILD_VECTOR G_BUILD_VECTOR_TRUNC G_CONCAT_VECTORS "
                         "G_BITCAST G_FREEZE G_CONSTANT_FOLD_BARRIER"},
    {&Rearranging::separate, "G_UNMERGE_VALUES"},
    {&Rearranging::extract, "G_EXTRACT"},
    {&Rearranging::insert, "G_INSERT"},
    {&Rearranging::resize, "G_TRUNC G_ANYEXT G_ZEXT G_SEXT G_PTRTOINT G_INTTOPTR"},
    {&Rearranging::shuffle, "G_SHUFFLE_VECTOR"},
    {&Rearranging::extractElement, "G_EXTRACT_VECTOR_ELT"},
    {&Rearranging::insertElement, "G_INSERT_VECTOR_ELT"},
    {&Rearranging::select, "G_SELECT"}};

} // namespace

bool decodeGenericBits(Reader &reader) {
  const auto work = isGeneric(reader.opcode().name) ? firstFit(rearrangements, reader.opcode().name)
                                                    : std::nullopt;
  return work && Rearranging(reader).run(*work);
}

} // namespace mirscope::isa
