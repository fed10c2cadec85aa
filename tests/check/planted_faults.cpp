#include "planted_faults.h"

#include "analysis/copies/moves.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

namespace mirscope::test {
namespace {

bool hasAny(std::string_view opcode, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(opcode, part); });
}

class Planter {
public:
  Planter(const Listing &listing, std::mt19937 &random) : listing_(listing), random_(random) {}

  std::optional<PlantedFault> plant(Row row, FaultKind kind) {
    if (listing_.instr(row) == nullptr || !block(row).reachable || instr(row).operands().empty())
      return std::nullopt;
    switch (kind) {
    case FaultKind::SwappedRegister:
      return swapRegister(row);
    case FaultKind::DroppedCopy:
      return dropCopy(row);
    case FaultKind::MovedAcrossExec:
      return moveAboveRestore(row);
    case FaultKind::ClobberedScc:
      return clobberScc(row);
    case FaultKind::SwappedAccesses:
      return swapAccesses(row);
    default:
      return matters(row) ? alter(row, kind) : std::nullopt;
    }
  }

private:
  using Taint = std::vector<Reg>;

  const Instr &instr(Row row) const { return *listing_.instr(row); }
  const ListedBlock &block(Row row) const { return listing_.block(listing_.blockOf(row)); }

  static bool touches(const Taint &taint, Reg reg) {
    return std::ranges::any_of(taint, [&](Reg other) { return other.overlaps(reg); });
  }

  bool isEffect(Row row) const {
    return (listing_.has(row, Trait::MayStore) &&
            !hasAny(instr(row).text(), {"%stack.", "SPILL"})) ||
           listing_.has(row, Trait::Export) || listing_.has(row, Trait::Call) ||
           listing_.has(row, Trait::Return);
  }

  /// Whether its result may not depend on an input, or only on a bit or a lane of it.
  bool masks(Row row) const {
    return hasAny(instr(row).opcode(),
                  {"S_AND",   "S_OR",    "S_XOR", "S_NAND",   "S_NOR",  "S_BIT",    "S_BFE",
                   "CNDMASK", "CSELECT", "CMOV",  "CMP",      "LANE",   "PHI",      "SI_",
                   "KILL",    "BUNDLE",  "DBG_",  "INACTIVE", "SUBREG", "V_PK_MOV", "SWAP"});
  }

  bool reads(Row row, const Taint &taint) const {
    const bool takesImplicit = listing_.has(row, Trait::Call) || listing_.has(row, Trait::Return);
    return std::ranges::any_of(instr(row).operands(), [&](const Operand &operand) {
      return operand.isUse() && !operand.isUndef && touches(taint, operand.reg()) &&
             (takesImplicit ? operand.isImplicit : !operand.isImplicit);
    });
  }

  Taint results(Row row) const {
    const auto moves = findMoves(listing_, row);
    if (moves && moves->kind == MoveKind::Spill && !moves->dwords.empty())
      return {moves->dwords.front().to.reg};
    const Operand &first = instr(row).operands().front();
    if (!first.isDef || first.isImplicit)
      return {};
    return {first.reg().isWhole() ? first.reg().part(0) : first.reg().part(0, 1)};
  }

  void advance(Row row, Taint &taint) const {
    Taint gained;
    const auto moves = findMoves(listing_, row);
    if (moves && moves->kind != MoveKind::Lane && moves->kind != MoveKind::Phi) {
      for (const DwordMove &move : moves->dwords)
        if (touches(taint, move.from.reg))
          gained.push_back(move.to.reg);
      for (const DwordMove &move : moves->dwords)
        std::erase_if(taint, [&](Reg reg) { return reg.overlaps(move.to.reg); });
    } else if (!masks(row) && reads(row, taint)) {
      gained = results(row);
    }
    for (const Operand &operand : instr(row).operands())
      if (operand.isDef && instr(row).opcode() != "BUNDLE")
        std::erase_if(taint, [&](Reg reg) { return reg.overlaps(operand.reg()); });
    taint.insert(taint.end(), gained.begin(), gained.end());
  }

  /// Along the rest of the block, and on through successors that come later in the layout.
  bool reachesEffect(Row from, Taint taint) const {
    for (Row row = rowAfter(from); !taint.empty(); ++row) {
      if (row == listing_.end() || listing_.instr(row) == nullptr) {
        const auto &next = block(rowBefore(row)).successors;
        if (next.empty() || std::ranges::max(next) <= listing_.blockOf(rowBefore(row)))
          return false;
        row = listing_.block(std::ranges::max(next)).label;
      } else if (isEffect(row) && reads(row, taint)) {
        return true;
      } else if (!instr(row).operands().empty()) {
        advance(row, taint);
      }
    }
    return false;
  }

  /// The opcode that made the first dword of `reg`, followed through the moves of its block. Empty
  /// for a value from another block.
  std::string origin(Row row, Reg reg) const {
    reg = reg.part(0);
    for (--row; listing_.instr(row) != nullptr; --row) {
      const auto moves = findMoves(listing_, row);
      const auto isTarget = [&](const DwordMove &move) { return move.to.reg.overlaps(reg); };
      const auto defines = [&](const Operand &operand) {
        return operand.isDef && operand.reg().overlaps(reg);
      };
      if (moves && moves->kind != MoveKind::Phi && moves->kind != MoveKind::Lane) {
        if (const auto move = std::ranges::find_if(moves->dwords, isTarget);
            move != moves->dwords.end())
          reg = move->from.reg;
      } else if (instr(row).opcode() != "BUNDLE" &&
                 std::ranges::any_of(instr(row).operands(), defines)) {
        const std::string_view opcode = instr(row).opcode();
        return hasAny(opcode, {"PHI", "LANE", "VGPR", "KILL", "COPY", "_DEF"})
                   ? ""
                   : std::string(opcode);
      }
    }
    return listing_.blockOf(row) == BlockIndex{} && !reg.isStack() ? mirName(reg) : "";
  }

  static bool areDifferent(const std::string &a, const std::string &b) {
    return !a.empty() && !b.empty() && a != b && !(contains(a, "MOV") && contains(b, "MOV"));
  }

  PlantedFault
  edit(Row row, InstrId id, const std::string &text,
       const std::function<void(std::vector<const Instr *> &, std::size_t, const Instr *)> &change)
      const {
    auto pool = std::make_shared<InstrPool>();
    auto snapshot = std::make_shared<Snapshot>(listing_.snapshot());
    auto changed = std::make_shared<Block>(*block(row).block);
    change(changed->instrs, indexOf(row) - indexOf(block(row).firstInstr()),
           pool->add({id, text, "", instr(row).insideBundle()}));
    snapshot->blocks[indexOf(listing_.blockOf(row))] = changed;
    snapshot->pool = pool;
    return {snapshot, id, text};
  }

  std::optional<PlantedFault> swapRegister(Row row) {
    const Syntax &syntax = instr(row).syntax();
    const Operand &operand = syntax.operands[random_() % syntax.operands.size()];
    if (!operand.isUse() || operand.isImplicit || operand.isUndef || masks(row) ||
        syntax.opcode == "REG_SEQUENCE" || listing_.has(row, Trait::Return) ||
        (contains(syntax.memory, "%stack.") && operand.begin != syntax.operands.front().begin) ||
        (!isEffect(row) && !reachesEffect(row, results(row))))
      return std::nullopt;
    const RegInfo wanted = listing_.regInfo(operand.reg());
    for (Row above = rowBefore(row); listing_.instr(above) != nullptr; --above) {
      if (instr(above).operands().empty() || !instr(above).operands().front().isDef)
        continue;
      const Reg other = instr(above).operands().front().reg();
      const RegInfo info = listing_.regInfo(other);
      if (info.bank != wanted.bank || info.bits != wanted.bits || info.bank == Bank::Special ||
          !areDifferent(origin(row, other), origin(row, operand.reg())))
        continue;
      std::string text(syntax.line);
      text.replace(operand.begin, operand.end - operand.begin, mirName(other));
      return edit(row, instr(row).id(), text,
                  [](auto &instrs, std::size_t at, const Instr *fresh) { instrs[at] = fresh; });
    }
    return std::nullopt;
  }

  std::optional<PlantedFault> dropCopy(Row row) const {
    const auto moves = findMoves(listing_, row);
    if (!moves || moves->dwords.empty() || moves->kind == MoveKind::Phi ||
        moves->kind == MoveKind::Lane)
      return std::nullopt;
    const DwordMove &move = moves->dwords.front();
    if (!areDifferent(origin(row, move.from.reg), origin(row, move.to.reg)) ||
        !reachesEffect(row, {move.to.reg}))
      return std::nullopt;
    return edit(
        row, instr(row).id(), std::string(instr(row).text()),
        [](auto &instrs, std::size_t at, const Instr *) { instrs.erase(instrs.begin() + at); });
  }

  std::optional<PlantedFault> moveAboveRestore(Row row) const {
    const Operand &first = instr(row).operands().front();
    if (!hasAny(instr(row).opcode(), {"SI_END_CF", "S_OR_B"}) ||
        (first.isDef && first.reg().file != RegFile::Exec))
      return std::nullopt;
    Taint written;
    for (Row below = rowAfter(row); below < block(row).end; ++below) {
      const Instr &moved = instr(below);
      if (moved.opcode().starts_with("V_") && !masks(below) && !moved.insideBundle() &&
          !reads(below, written) && !touches(written, moved.operands().front().reg()) &&
          reachesEffect(below, results(below))) {
        const std::size_t distance = indexOf(below) - indexOf(row);
        return edit(row, moved.id(), std::string(moved.text()),
                    [&](auto &instrs, std::size_t at, const Instr *) {
                      std::rotate(instrs.begin() + at, instrs.begin() + at + distance,
                                  instrs.begin() + at + distance + 1);
                    });
      }
      for (const Operand &operand : moved.operands())
        if (operand.isDef)
          written.push_back(operand.reg());
      if (touches(written, Reg::physical(RegFile::Exec, 0, 2)))
        break;
    }
    return std::nullopt;
  }

  std::optional<PlantedFault> clobberScc(Row row) const {
    if (!hasAny(instr(row).opcode(), {"S_CSELECT", "S_ADDC", "S_SUBB"}) ||
        !reachesEffect(row, results(row)))
      return std::nullopt;
    return edit(row, idAt<InstrId>(1U << 30U), "$ttmp7 = S_ADD_U32 $ttmp7, 48, implicit-def $scc",
                [](auto &instrs, std::size_t at, const Instr *fresh) {
                  instrs.insert(instrs.begin() + at, fresh);
                });
  }

  bool matters(Row row) const {
    return listing_.opcodeInfo(row) != nullptr && !masks(row) &&
           !contains(instr(row).text(), "%stack.") && !listing_.has(row, Trait::Return) &&
           !listing_.has(row, Trait::Call) && (isEffect(row) || reachesEffect(row, results(row)));
  }

  PlantedFault respell(Row row, std::size_t begin, std::size_t end, const std::string &with) const {
    std::string text(instr(row).text());
    text.replace(begin, end - begin, with);
    return edit(row, instr(row).id(), text,
                [](auto &instrs, std::size_t at, const Instr *fresh) { instrs[at] = fresh; });
  }

  /// The twin must be in the target table, which has only the opcodes of the run.
  std::optional<PlantedFault> changeOpcode(Row row) const {
    constexpr auto twins =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"_ADD_", "_SUB_"},
                                                                      {"_SUB_", "_ADD_"},
                                                                      {"_ADD_", "_MUL_"},
                                                                      {"_MUL_", "_ADD_"},
                                                                      {"_AND_", "_OR_"},
                                                                      {"_OR_", "_AND_"},
                                                                      {"_XOR_", "_AND_"},
                                                                      {"_LSHL", "_LSHR"},
                                                                      {"_LSHR", "_LSHL"},
                                                                      {"_MIN_", "_MAX_"},
                                                                      {"_MAX_", "_MIN_"}});
    const std::string_view opcode = instr(row).opcode();
    const std::size_t begin = opcode.begin() - instr(row).text().begin();
    for (const auto &[from, to] : twins)
      if (const std::string twin = replaceAll(opcode, from, to);
          twin != opcode && lookUp(listing_.target().opcodes, twin) != nullptr)
        return respell(row, begin, begin + opcode.size(), twin);
    return std::nullopt;
  }

  std::optional<PlantedFault> alter(Row row, FaultKind kind) const {
    if (kind == FaultKind::WrongOpcode)
      return changeOpcode(row);
    const std::vector<OperandInfo> &infos = listing_.opcodeInfo(row)->operands;
    const bool isFloat = hasAny(instr(row).opcode(), {"_F16", "_F32", "_F64"});
    for (std::size_t i = 0; i < std::min(infos.size(), instr(row).operands().size()); ++i) {
      const Operand &operand = instr(row).operands()[i];
      const OperandRole role = infos[i].role;
      std::optional<std::int64_t> value;
      if (kind == FaultKind::WrongConstant &&
          (role == OperandRole::Src0 || role == OperandRole::Src1))
        value = operand.imm() ^ (isFloat ? 0x40004000 : 1);
      else if (kind == FaultKind::WrongModifier && role == OperandRole::Src0Modifiers && isFloat)
        value = operand.imm() ^ 1;
      else if (kind == FaultKind::WrongOffset && role == OperandRole::Offset)
        value = operand.imm() ^ 4;
      if (value && operand.isImm())
        return respell(row, operand.begin, operand.end, std::to_string(*value));
    }
    return std::nullopt;
  }

  /// Its address operands and offset, as text. Empty for what is no plain load or store.
  std::string addressOf(Row row) const {
    const OpcodeInfo *info = listing_.opcodeInfo(row);
    if (info == nullptr ||
        listing_.has(row, Trait::MayLoad) == listing_.has(row, Trait::MayStore) ||
        instr(row).insideBundle() || hasAny(instr(row).text(), {"invariant", "undef"}))
      return "";
    std::string address;
    for (std::size_t i = 0; i < std::min(info->operands.size(), instr(row).operands().size()); ++i)
      if (const OperandRole role = info->operands[i].role;
          role == OperandRole::Offset ||
          (role >= OperandRole::Address && role <= OperandRole::Resource))
        address.append(instr(row).syntax().valueText(instr(row).operands()[i])).append(",");
    return address.empty() ? "" : std::string(instr(row).opcode().substr(0, 3)) + address;
  }

  /// Moves a load that reaches an effect to just above a store to its address.
  std::optional<PlantedFault> swapAccesses(Row row) const {
    const std::string address = addressOf(row);
    if (address.empty() || !listing_.has(row, Trait::MayLoad) || !reachesEffect(row, results(row)))
      return std::nullopt;
    Taint used;
    for (const Operand &operand : instr(row).operands())
      if (operand.isReg())
        used.push_back(operand.reg());
    const Taint loaded{instr(row).operands().front().reg()};
    for (Row above = rowBefore(row);
         listing_.instr(above) != nullptr && !instr(above).insideBundle(); --above) {
      if (std::ranges::any_of(instr(above).operands(), [&](const Operand &it) {
            return it.isReg() && touches(it.isDef ? used : loaded, it.reg());
          }))
        break;
      if (addressOf(above) != address || !listing_.has(above, Trait::MayStore))
        continue;
      const std::size_t distance = indexOf(row) - indexOf(above);
      return edit(above, instr(row).id(), std::string(instr(row).text()),
                  [&](auto &instrs, std::size_t at, const Instr *) {
                    std::rotate(instrs.begin() + at, instrs.begin() + at + distance,
                                instrs.begin() + at + distance + 1);
                  });
    }
    return std::nullopt;
  }

  const Listing &listing_;
  std::mt19937 &random_;
};

} // namespace

std::optional<PlantedFault> plantFault(const Listing &listing, FaultKind kind,
                                       std::mt19937 &random) {
  constexpr std::size_t mostTries = 300;
  std::vector<std::size_t> rows(listing.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::shuffle(rows, random);
  rows.resize(std::min(rows.size(), mostTries));
  Planter planter(listing, random);
  for (const std::size_t row : rows)
    if (auto fault = planter.plant(idAt<Row>(row), kind))
      return fault;
  return std::nullopt;
}

} // namespace mirscope::test
