#include "analysis/moves.h"

#include "trace/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

/// Where an opcode has its source and destination.
enum class MoveForm : std::uint8_t {
  Copy,
  Move,
  Phi,
  RegSequence,
  InsertSubreg,
  ExtractSubreg,
  PackedMove,
  Swap,
  ReadFirstLane,
  ReadLane,
  WriteLane
};

const MoveForm *formOf(std::string_view opcode) {
  static const ByName<MoveForm> forms = [] {
    ByName<MoveForm> table{{"PHI", MoveForm::Phi},
                           {"G_PHI", MoveForm::Phi},
                           {"REG_SEQUENCE", MoveForm::RegSequence},
                           {"INSERT_SUBREG", MoveForm::InsertSubreg},
                           {"SUBREG_TO_REG", MoveForm::InsertSubreg},
                           {"EXTRACT_SUBREG", MoveForm::ExtractSubreg},
                           {"V_PK_MOV_B32", MoveForm::PackedMove},
                           {"V_SWAP_B32", MoveForm::Swap},
                           {"V_READFIRSTLANE_B32", MoveForm::ReadFirstLane},
                           {"V_READLANE_B32", MoveForm::ReadLane},
                           {"SI_RESTORE_S32_FROM_VGPR", MoveForm::ReadLane},
                           {"V_WRITELANE_B32", MoveForm::WriteLane},
                           {"SI_SPILL_S32_TO_VGPR", MoveForm::WriteLane}};
    for (const char *name :
         {"COPY", "WWM_COPY", "PRED_COPY", "WQM", "SOFT_WQM", "WWM", "STRICT_WWM", "STRICT_WQM"})
      table.emplace(name, MoveForm::Copy);
    for (const char *name :
         {"S_MOV_B32", "S_MOV_B64", "S_MOV_B32_term", "S_MOV_B64_term", "V_MOV_B32_e32",
          "V_MOV_B32_e64", "V_MOV_B64_e32", "V_MOV_B64_e64", "V_MOV_B64_PSEUDO",
          "V_ACCVGPR_READ_B32_e64", "V_ACCVGPR_WRITE_B32_e64", "V_ACCVGPR_MOV_B32"})
      table.emplace(name, MoveForm::Move);
    return table;
  }();
  return lookUp(forms, opcode);
}

class MoveReader {
public:
  MoveReader(const Listing &listing, const Instr &instr, Moves &moves)
      : listing_(listing), syntax_(instr.syntax()), moves_(moves) {}

  void read(Row row) {
    if (const MoveForm *form = formOf(syntax_.opcode))
      readForm(*form);
    else if (syntax_.opcode.starts_with("SI_SPILL_"))
      readSpillPseudo();
    else if (listing_.has(row, Trait::MayLoad) != listing_.has(row, Trait::MayStore))
      readLoweredSpill(listing_.has(row, Trait::MayStore));
  }

private:
  const Operand &at(std::size_t index) const {
    static const Operand missing;
    return index < syntax_.operands.size() ? syntax_.operands[index] : missing;
  }

  /// The dwords that an operand names; none for a constant, an undefined read or half a dword.
  std::optional<Reg> dwordsOf(std::size_t index) const {
    const Operand &operand = at(index);
    if (!operand.isReg() || (operand.isUndef && !operand.isDef))
      return std::nullopt;
    const RegInfo info = listing_.regInfo(operand.reg());
    if (info.bits == 0 || operand.reg().halves == 1)
      return std::nullopt;
    return operand.reg().part(0, info.dwords());
  }

  std::optional<Reg> subRegOf(std::optional<Reg> reg, std::size_t index) const {
    if (!reg || at(index).kind != OperandKind::SubRegIndex || at(index).reg().halves == 1)
      return std::nullopt;
    return reg->part(at(index).reg().firstDword(), at(index).reg().dwords());
  }

  void add(std::optional<Reg> from, std::optional<Reg> to, std::optional<BlockIndex> edge = {}) {
    if (!from || !to)
      return;
    const unsigned dwords = std::min(from->dwords(), to->dwords());
    moves_.dwords.resize(moves_.dwords.size() + dwords);
    for (unsigned i = 0; DwordMove &move : std::span(moves_.dwords).last(dwords)) {
      move.from.reg = from->part(i);
      move.to.reg = to->part(i++);
      move.edge = edge;
    }
  }

  void readForm(MoveForm form) {
    const std::optional<Reg> result = dwordsOf(0);
    switch (form) {
    case MoveForm::Copy:
    case MoveForm::Move:
      moves_.kind = form == MoveForm::Copy ? MoveKind::Copy : MoveKind::Move;
      add(dwordsOf(1), result);
      break;
    case MoveForm::Phi:
      moves_.kind = MoveKind::Phi;
      for (std::size_t i = 1; at(i + 1).kind == OperandKind::Block; i += 2)
        if (const auto edge = listing_.findBlock(at(i + 1).block()))
          add(dwordsOf(i), result, edge);
      break;
    case MoveForm::RegSequence:
    case MoveForm::InsertSubreg:
    case MoveForm::ExtractSubreg:
      readTuple(form, result);
      break;
    case MoveForm::PackedMove:
      readPackedMove(result);
      break;
    case MoveForm::Swap:
      moves_.kind = MoveKind::Move;
      add(dwordsOf(2), result);
      add(dwordsOf(3), dwordsOf(1));
      break;
    case MoveForm::ReadFirstLane:
    case MoveForm::ReadLane:
    case MoveForm::WriteLane:
      readLaneMove(form, result);
      break;
    }
  }

  void readTuple(MoveForm form, std::optional<Reg> result) {
    moves_.kind = MoveKind::Tuple;
    if (form == MoveForm::RegSequence) {
      for (std::size_t i = 1; i < syntax_.operands.size(); i += 2)
        add(dwordsOf(i), subRegOf(result, i + 1));
    } else if (form == MoveForm::ExtractSubreg) {
      add(subRegOf(dwordsOf(1), 2), result);
    } else if (const std::optional<Reg> part = subRegOf(result, 3)) {
      add(dwordsOf(1), result);
      std::erase_if(moves_.dwords, [&](auto &move) { return move.to.reg.overlaps(*part); });
      add(dwordsOf(2), part);
    }
  }

  /// Each source follows its modifiers, whose `op_sel` bit picks its high dword.
  void readPackedMove(std::optional<Reg> result) {
    constexpr std::int64_t opSel = 4;
    moves_.kind = MoveKind::Move;
    for (unsigned i = 0; i < 2; ++i)
      if (const std::optional<Reg> source = dwordsOf(2 + (2 * i)); source && result)
        add(source->part((at(1 + (2 * i)).imm() & opSel) != 0 ? 1 : 0), result->part(i));
  }

  void readLaneMove(MoveForm form, std::optional<Reg> result) {
    constexpr std::int64_t laneBits = 63;
    moves_.kind = MoveKind::Lane;
    if (form == MoveForm::WriteLane && !at(2).isImm())
      return;
    add(dwordsOf(1), result);
    if (form == MoveForm::ReadFirstLane || !at(2).isImm())
      return;
    for (DwordMove &move : moves_.dwords)
      (form == MoveForm::ReadLane ? move.from : move.to).lane =
          static_cast<std::uint8_t>(at(2).imm() & laneBits);
  }

  void addSpill(bool isStore, Reg slot, unsigned firstDword) {
    moves_.kind = isStore ? MoveKind::Spill : MoveKind::Reload;
    if (const std::optional<Reg> data = dwordsOf(0)) {
      const Reg part = slot.part(firstDword, data->dwords());
      add(isStore ? data : part, isStore ? part : data);
    }
  }

  void readSpillPseudo() {
    if (at(1).kind == OperandKind::StackSlot)
      addSpill(!at(0).isDef, at(1).reg(), 0);
  }

  /// A scratch access whose memory operand reads `%stack.3 + 8`.
  void readLoweredSpill(bool isStore) {
    const std::optional<Reg> slot = syntax_.memorySlot();
    const StackObject *object = slot ? listing_.stackObject(*slot) : nullptr;
    if (object == nullptr || !object->isSpillSlot)
      return;
    std::string_view rest = syntax_.memory.substr(syntax_.memory.find("%stack."));
    rest = rest.substr(0, rest.find_first_of(",)"));
    const std::size_t plus = rest.find(" + ");
    const auto offset =
        parseNumber<std::uint8_t>(plus == std::string_view::npos ? "0" : rest.substr(plus + 3));
    if (offset)
      addSpill(isStore, *slot, *offset / 4U);
  }

  const Listing &listing_;
  const Syntax &syntax_;
  Moves &moves_;
};

} // namespace

std::string placeName(const Place &place) {
  const std::string name = compactName(place.reg);
  return place.lane ? fmt::format("{} lane {}", name, *place.lane) : name;
}

std::optional<Moves> findMoves(const Listing &listing, Row row) {
  Moves moves;
  return findMoves(listing, row, moves) ? std::optional(std::move(moves)) : std::nullopt;
}

bool findMoves(const Listing &listing, Row row, Moves &moves) {
  moves.dwords.clear();
  if (const Instr *instr = listing.instr(row))
    MoveReader(listing, *instr, moves).read(row);
  return !moves.dwords.empty();
}

bool isMoveOpcode(std::string_view opcode) {
  const MoveForm *form = formOf(opcode);
  return form != nullptr &&
         (*form == MoveForm::Copy || *form == MoveForm::Move || *form == MoveForm::PackedMove);
}

bool crossesBanks(Bank from, Bank to) {
  const auto isVector = [](Bank bank) {
    return bank == Bank::Vgpr || bank == Bank::Agpr || bank == Bank::Av;
  };
  if (isVector(from) && isVector(to))
    return from != to && from != Bank::Av && to != Bank::Av;
  return (isVector(from) && to == Bank::Sgpr) || (from == Bank::Sgpr && isVector(to));
}

} // namespace mirscope
