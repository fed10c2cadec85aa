#include "analysis/exec/mask_ops.h"

namespace mirscope {
namespace {

class MaskReader {
public:
  explicit MaskReader(unsigned dwords)
      : dwords_(dwords), exec_(named(Reg::physical(RegFile::Exec, 0, dwords))) {}

  std::vector<MaskOp> read(const isa::Decoded &decoded, const isa::Opcode &opcode) {
    isGenericConstant_ = opcode.form == isa::Form::GenericConstant;
    for (const isa::Operation &op : decoded.operations)
      if (!decoded.results(op).empty())
        add(op, decoded.inputs(op), decoded.results(op));
    return std::move(ops_);
  }

private:
  using Terms = std::span<const isa::Term>;

  static MaskOperand named(Reg reg) { return {MaskOperand::Kind::Register, reg}; }

  MaskOperand operand(const isa::Term &term) const {
    if (term.isConstant())
      return {MaskOperand::Kind::Constant,
              {},
              dwords_ == 1 ? static_cast<std::int32_t>(term.value) : term.value};
    // A `vreg_1` stands for a mask, and has no dwords of its own yet.
    if (term.dwords != dwords_ && !term.isBoolean)
      return {};
    if (term.kind == isa::Term::Kind::Temporary)
      return named(Reg::physical(RegFile::None, 2 * term.value, dwords_));
    return term.isRegister() ? named(term.reg.part(0, dwords_)) : MaskOperand{};
  }

  void add(const isa::Operation &op, Terms inputs, Terms results) {
    using isa::Action;
    MaskOp made{.result = operand(results[0]), .atBlockTop = op.atBlockTop};
    if (op.action == Action::Compare && op.isVector)
      return addCompare(results);
    if (made.result.kind != MaskOperand::Kind::Register ||
        (results[0].isVector && !results[0].isBoolean && !isGenericConstant_))
      return;
    const bool setsExec = made.result.reg == exec_.reg;
    if (op.purpose == isa::Purpose::Kill) {
      made = {exec_, Logic::And, exec_};
    } else if (op.action == Action::Logic) {
      made.logic = op.as<Logic>();
      made.a = operand(inputs[0]);
      made.b = made.logic == Logic::NotA ? made.a : operand(inputs[1]);
    } else if (op.action == Action::WholeQuads || op.action == Action::Move) {
      made.a = operand(inputs[0]);
      made.toQuads = op.action == Action::WholeQuads;
      const bool isConstant = inputs[0].isConstant() && !results[0].isBoolean;
      const bool isMaskWork =
          setsExec || isConstant || made.a.reg == exec_.reg || op.moveKind == isa::MoveKind::None;
      if (!made.toQuads && (results.size() > 1 || op.block || !isMaskWork))
        return;
    } else if (!setsExec || op.purpose != isa::Purpose::Set) {
      return;
    }
    constexpr std::array<std::optional<RegionKind>, 5> kinds{
        std::nullopt, RegionKind::If, RegionKind::Else, RegionKind::Kill, RegionKind::Set};
    made.kind = kinds.at(indexOf(op.purpose));
    ops_.push_back(made);
  }

  /// A compare gives 0 in the lanes that are off.
  void addCompare(Terms results) {
    const MaskOperand spare = named(Reg::physical(RegFile::None, 0, dwords_));
    ops_.push_back({spare, Logic::And, {}, exec_});
    for (const isa::Term &result : results)
      ops_.push_back({operand(result), Logic::A, spare});
  }

  unsigned dwords_;
  MaskOperand exec_;
  std::vector<MaskOp> ops_;
  /// It may have no bank yet, and become a mask.
  bool isGenericConstant_ = false;
};

} // namespace

std::vector<MaskOp> findMaskOps(isa::Decoder &decoder, Row row) {
  const Instr &instr = *decoder.listing().instr(row);
  const isa::Opcode &opcode = isa::describe(instr);
  const bool setsExec = !instr.operands().empty() && instr.operands()[0].isDef &&
                        instr.operands()[0].reg().file == RegFile::Exec;
  if (!setsExec && !opcode.mayMakeMask())
    return {};
  return MaskReader(decoder.maskDwords()).read(decoder.decode(row), opcode);
}

} // namespace mirscope
