#include "analysis/mask_opcodes.h"

#include "analysis/moves.h"
#include "trace/text.h"

namespace mirscope {
namespace {

constexpr MaskOperand allLanes{MaskOperand::Kind::Constant, {}, -1};

MaskOperand named(Reg reg) { return {MaskOperand::Kind::Register, reg}; }

/// Where the subtarget is unknown, the code shows the wave size by the way it writes EXEC.
unsigned maskDwords(const Listing &listing) {
  if (const auto waveSize = listing.subtarget().waveSize)
    return *waveSize == 32 ? 1 : 2;
  for (Row row{}; row < listing.end(); ++row) {
    const Instr *instr = listing.instr(row);
    if (instr == nullptr || instr->operands().empty() || !instr->operands()[0].isReg())
      continue;
    const Reg first = instr->operands()[0].reg();
    if (first.file == RegFile::Exec || contains(instr->opcode(), "SAVEEXEC") ||
        instr->opcode() == "SI_IF" || instr->opcode() == "SI_LOOP")
      return listing.regInfo(first).dwords() == 1 ? 1 : 2;
  }
  return 2;
}

const Logic *logicNamed(std::string_view name) {
  static const ByName<Logic> table{
      {"AND", Logic::And},        {"OR", Logic::Or},          {"XOR", Logic::Xor},
      {"NAND", Logic::Nand},      {"NOR", Logic::Nor},        {"XNOR", Logic::Xnor},
      {"ANDN1", Logic::NotAAndB}, {"ANDN2", Logic::AAndNotB}, {"ORN1", Logic::NotAOrB},
      {"ORN2", Logic::AOrNotB},   {"NOT", Logic::NotA}};
  return lookUp(table, name);
}

bool dropSuffix(std::string_view &text, std::string_view suffix) {
  if (!text.ends_with(suffix))
    return false;
  text.remove_suffix(suffix.size());
  return true;
}

} // namespace

MaskOpcodes::MaskOpcodes(const Listing &listing)
    : listing_(listing), dwords_(maskDwords(listing)) {}

MaskOperand MaskOpcodes::operand(const Instr &instr, std::size_t index) const {
  if (index >= instr.operands().size())
    return {};
  const Operand &operand = instr.operands()[index];
  if (operand.isImm())
    return {MaskOperand::Kind::Constant,
            {},
            dwords_ == 1 ? static_cast<std::int32_t>(operand.imm()) : operand.imm()};
  if (!operand.isReg())
    return {};
  // A `vreg_1` stands for a mask, and has no dwords of its own yet.
  const RegInfo info = listing_.regInfo(operand.reg());
  return info.dwords() == dwords_ || info.bits == 1 ? named(operand.reg().part(0, dwords_))
                                                    : MaskOperand{};
}

std::vector<MaskOp> MaskOpcodes::saving(const Instr &instr, MaskOp write) const {
  return {{named(scratch()), Logic::A, named(exec())},
          write,
          {operand(instr, 0), Logic::A, named(scratch())}};
}

std::vector<MaskOp> MaskOpcodes::decode(const Instr &instr) const {
  std::string_view name = instr.opcode();
  const auto isExec = [&](std::size_t index) {
    return index < instr.operands().size() && instr.operands()[index].isReg() &&
           instr.operands()[index].reg() == exec();
  };
  if ((isExec(0) || isExec(1)) && isMoveOpcode(name) && !name.starts_with("V_"))
    return {{operand(instr, 0), Logic::A, operand(instr, 1)}};
  if (consume(name, "S_"))
    return decodeScalar(instr, name);
  return name.starts_with("V_CMP") ? decodeCompare(instr) : decodePseudo(instr);
}

std::vector<MaskOp> MaskOpcodes::decodeScalar(const Instr &instr, std::string_view name) const {
  dropSuffix(name, "_term");
  dropSuffix(name, "_IMM_PSEUDO");
  if (!dropSuffix(name, dwords_ == 1 ? "_B32" : "_B64"))
    return {};
  const MaskOperand result = operand(instr, 0);
  const MaskOperand a = operand(instr, 1);
  if (name == "MOV" && a.kind == MaskOperand::Kind::Constant)
    return {{result, Logic::A, a}};
  if (name == "WQM")
    return {{.result = result, .a = a, .toQuads = true}};
  if ((name == "BFM" || name == "CMOV") && result.reg == exec())
    return {{.result = result, .kind = RegionKind::Set}};
  const bool saves = dropSuffix(name, "_SAVEEXEC");
  const bool writes = dropSuffix(name, "_WREXEC");
  const Logic *logic = logicNamed(name);
  if (logic == nullptr)
    return {};
  const MaskOp onExec{named(exec()), *logic, a, named(exec())};
  if (saves)
    return saving(instr, onExec);
  if (writes)
    return {onExec, {result, Logic::A, named(exec())}};
  return {{result, *logic, a, *logic == Logic::NotA ? a : operand(instr, 2)}};
}

/// A compare gives 0 in the lanes that are off.
std::vector<MaskOp> MaskOpcodes::decodeCompare(const Instr &instr) const {
  std::vector<MaskOp> ops{{named(scratch()), Logic::And, {}, named(exec())}};
  for (std::size_t i = 0; i < instr.operands().size(); ++i)
    if (const Operand &result = instr.operands()[i]; result.isDef)
      ops.push_back({result.reg().file == RegFile::Exec ? named(exec()) : operand(instr, i),
                     Logic::A, named(scratch())});
  return ops;
}

std::vector<MaskOp> MaskOpcodes::decodePseudo(const Instr &instr) const {
  const std::string_view name = instr.opcode();
  if (!name.starts_with("SI_") && !contains(name, "_STRICT_W"))
    return {};
  const MaskOperand lanes = named(exec());
  const MaskOperand spare = named(scratch());
  const MaskOperand first = operand(instr, 0);
  const MaskOperand second = operand(instr, 1);
  if (name == "SI_IF")
    return {{spare, Logic::AAndNotB, lanes, second},
            {lanes, Logic::And, lanes, second, false, RegionKind::If},
            {first, Logic::A, spare}};
  if (name == "SI_ELSE") {
    const MaskOperand then = named(scratch().part(2, dwords_));
    return {{.result = then, .a = lanes, .atBlockTop = true},
            {.result = lanes, .logic = Logic::Or, .a = second, .b = lanes, .atBlockTop = true},
            {first, Logic::And, lanes, then},
            {lanes, Logic::Xor, lanes, first, false, RegionKind::Else}};
  }
  if (name == "SI_IF_BREAK")
    return {{spare, Logic::And, lanes, second}, {first, Logic::Or, spare, operand(instr, 2)}};
  if (name == "SI_LOOP")
    return {{lanes, Logic::AAndNotB, lanes, first}};
  if (name == "SI_END_CF")
    return {{lanes, Logic::Or, lanes, first}};
  if (name.starts_with("SI_KILL_") || name == "SI_DEMOTE_I1")
    return {{lanes, Logic::And, lanes, {}, false, RegionKind::Kill}};
  if (name == "SI_INIT_EXEC" || name == "SI_INIT_EXEC_FROM_INPUT")
    return {{lanes,
             Logic::A,
             name == "SI_INIT_EXEC" ? first : MaskOperand{},
             {},
             false,
             RegionKind::Set}};
  if (name == "ENTER_STRICT_WWM" || name == "SI_INIT_WHOLE_WAVE" ||
      name == "SI_WHOLE_WAVE_FUNC_SETUP")
    return saving(instr, {lanes, Logic::A, allLanes});
  if (name == "ENTER_STRICT_WQM")
    return saving(instr, {.result = lanes, .a = lanes, .toQuads = true});
  if (name.starts_with("EXIT_STRICT_W"))
    return {{lanes, Logic::A, second}};
  return {};
}

bool putsExecBack(const Instr &instr) {
  const std::string_view name = instr.opcode();
  return isMoveOpcode(name) || name.starts_with("SI_INDIRECT_") || name == "BUNDLE";
}

} // namespace mirscope
