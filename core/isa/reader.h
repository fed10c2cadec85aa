/// Finds the operands of one instruction and gathers its operations, for the `decode` functions of
/// each family. One of those returns false where the operands are not as it expects, and what it
/// added is then dropped.
#pragma once

#include "isa/decoder.h"

namespace mirscope::isa {

/// The explicit inputs of an instruction, whatever its encoding.
struct Sources {
  std::span<Term> list;
  /// A hash of `clamp`, offsets and the other fixed settings; 0 where all are 0.
  std::uint32_t settings = 0;

  /// Whether there are that many, and nothing modifies them or the result.
  bool arePlain(std::size_t count) const;
};

class Reader {
public:
  using Terms = std::initializer_list<Term>;

  Reader(Decoder &decoder, Row row, Decoded &out);

  Decoder &decoder() const { return decoder_; }
  const Listing &listing() const { return decoder_.listing(); }
  Row row() const { return row_; }
  const Syntax &syntax() const { return syntax_; }
  const Opcode &opcode() const { return *opcode_; }
  const OpcodeInfo *info() const { return info_; }
  bool has(Quirk quirk) const { return opcode_->has(quirk); }
  bool has(Trait trait) const { return info_ != nullptr && info_->traits.has(trait); }
  Decoded &out() const { return out_; }

  /// An `Other` operand past the end.
  const Operand &operand(std::size_t index) const;
  /// How many operands come before the implicit ones.
  unsigned explicitCount() const { return explicitCount_; }
  const OperandInfo &infoOf(unsigned index) const;
  std::optional<unsigned> find(OperandRole role) const;
  std::vector<unsigned> findAll(OperandRole role) const;
  /// Whether it has the operands that its opcode lists, and every setting without a role is 0.
  bool isUnderstood() const;
  /// 0 where there is none.
  std::int64_t immediate(OperandRole role) const;
  std::optional<unsigned> implicitUse(RegFile file) const;
  bool definesImplicitly(RegFile file) const;
  /// Valid until the next call. `apart` is left out of the settings.
  Sources sources(OperandRole apart = OperandRole::Hint) const;

  /// Narrows all the above to one half of a dual-issue instruction. False where it has no roles.
  bool turnToHalf(unsigned half);
  bool isHalf() const { return opcode_ != &whole_; }
  /// The operand that is its first result.
  unsigned resultIndex() const { return resultIndex_; }

  /// `dwords` is for what has no size of its own: a constant, a symbol or a special register.
  Term term(unsigned index, unsigned dwords = 1) const;
  Term result(unsigned dwords = 1) const { return term(resultIndex_, dwords); }
  /// Exactly `dwords`, for a scalar instruction, to which a `vreg_1` is a mask.
  Term scalar(unsigned index, unsigned dwords) const;
  Term mask(unsigned index) const;
  Term maskResult(unsigned index) const;
  /// A mask, read as 0 or 1 in each lane.
  Term laneBit(unsigned index) const;
  Term named(Reg reg, unsigned dwords = 1) const;
  Term exec() const { return named(Reg::physical(RegFile::Exec, 0, decoder_.maskDwords())); }
  Term scc() const { return named(Reg::physical(RegFile::Scc, 0)); }
  Term m0() const { return named(Reg::physical(RegFile::M0, 0)); }
  static Term temporary(unsigned number, unsigned dwords) {
    return Term::of(Term::Kind::Temporary, dwords, number);
  }

  /// For the next operation, ahead of those that `emit` is given.
  void addInput(const Term &term) { out_.allInputs.push_back(term); }
  void addResult(const Term &term) { out_.allResults.push_back(term); }
  /// The result is valid until the next operation is added.
  Operation &emit(Action action, Terms inputs = {}, Terms results = {}, std::size_t variant = 0);
  Operation &move(const Term &to, const Term &from) { return emit(Action::Move, {from}, {to}); }
  Operation &logic(Logic table, const Term &to, const Term &a, const Term &b) {
    return emit(Action::Logic, {a, b}, {to}, indexOf(table));
  }
  Operation &end(Ending ending) { return emit(Action::End, {}, {}, indexOf(ending)); }
  /// Makes the last operation one that stands for the instruction. Always true.
  bool makeMain(MoveKind kind = MoveKind::None);
  /// Drops all but the first `count` operations.
  void keep(std::size_t count);

private:
  Decoder &decoder_;
  Row row_;
  Decoded &out_;
  const Syntax &syntax_;
  const OpcodeInfo *info_;
  const Opcode &whole_;
  const Opcode *opcode_ = &whole_;
  unsigned explicitCount_ = 0;
  unsigned resultIndex_ = 0;
  unsigned firstOperand_ = 0;
  unsigned endOperand_ = 0;
};

/// Copies, tuples, spills and constants.
bool decodeMove(Reader &reader);
/// Selects, and moves by lane or by index.
bool decodeSelect(Reader &reader);
/// Bit logic, saveexec and comparisons.
bool decodeMask(Reader &reader);
/// Branches, control-flow pseudos, kills and whole-wave mode.
bool decodeFlow(Reader &reader);
/// Vector and scalar arithmetic, by its formula.
bool decodeArithmetic(Reader &reader);
/// Loads, stores, fences and barriers.
bool decodeMemory(Reader &reader);
/// The `G_` opcodes that compute or branch.
bool decodeGeneric(Reader &reader);
/// The `G_` opcodes that only rearrange bits.
bool decodeGenericBits(Reader &reader);
/// Anything else.
void decodeComputed(Reader &reader);

/// The same operation as the decoding of a scalar load of `result` would give.
Operation scalarLoad(std::uint32_t offset);

} // namespace mirscope::isa
