/// Gathers the inputs, results and elements of one `Calculate` operation.
///
///   Calculator calculator(reader);
///   calculator.copy(calculator.result(to, {16}), calculator.input(from, {32}).part(16, 16));
///   calculator.emit();
#pragma once

#include "isa/reader.h"

namespace mirscope::isa {

class Calculator {
public:
  explicit Calculator(Reader &reader) : reader_(reader) {}

  /// Each gives the lowest bits of the term. `Field::part` reaches all of it.
  Field input(const Term &term, Format format = {});
  Field result(const Term &term, Format format = {});
  Field constant(std::int64_t value, Format format = {}) {
    return input(Term::constant(value, format.bits > 32 ? 2 : 1), format);
  }

  void add(const Element &element);
  /// As many bits as `to` has. It extends `from` as its format says.
  void copy(const Field &to, const Field &from);
  /// Any number of bits, from the start of each.
  void copyBits(const Field &to, const Field &from, unsigned count);
  void clearBits(const Field &to, unsigned count);
  Calculation &calculation() { return calculation_; }
  Operation &emit();

private:
  Reader &reader_;
  Calculation calculation_{.onlyCopies = true};
  unsigned inputDwords_ = 0;
  unsigned resultDwords_ = 0;
};

/// A formula on whole terms, as unsigned numbers.
Operation &calculateWhole(Reader &reader, const Formula &formula, const Term &to,
                          Reader::Terms from);

/// Those among the flags of the instruction.
EnumSet<Promise> promisesOf(const Syntax &syntax);

/// A register of generic MIR, with its type. A lane mask is read or written as a bit in each lane.
struct Typed {
  Term term;
  GenericType type;
};
/// Empty for an operand that has no type, or too large a one. An immediate is an `s32`.
std::optional<Typed> typedOperand(const Reader &reader, unsigned index);

} // namespace mirscope::isa
