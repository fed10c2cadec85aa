#include "check/wave/opcodes.h"
#include "trace/text.h"

namespace mirscope::wave {
namespace {

bool isInert(std::string_view name) {
  return startsWithAny(name, {"DBG_", "ADJCALLSTACK", "LIFETIME_", "CONVERGENCECTRL_"}) ||
         isOneOf(name, {"BUNDLE", "KILL", "CFI_INSTRUCTION", "EH_LABEL", "PSEUDO_PROBE",
                        "SI_MASKED_UNREACHABLE", "FAKE_USE"});
}

/// Whether an instruction has operands with these flags that overlap `reg`.
bool mentions(const Instr &instr, Reg reg, bool asResult) {
  return std::ranges::any_of(instr.operands(), [&](const Operand &operand) {
    return operand.isReg() && operand.isDef == asResult && operand.reg().overlaps(reg);
  });
}

/// Lays out each block in the order in which its lowering would run it.
class Decoder {
public:
  Decoder(Program &program, const std::set<std::uint32_t> &spillSlots)
      : program_(program), listing_(*program.listing), builder_(program, spillSlots),
        isDone_(listing_.size()), incoming_(listing_.blocks().size()) {}

  void run() {
    for (Row row{}; row < listing_.end(); ++row)
      if (isPhi(row))
        notePhi(row);
    for (std::size_t index = 0; index < listing_.blocks().size(); ++index)
      decodeBlock(idAt<BlockIndex>(index));
    addCallClobbers(builder_);
    markWholeWave(program_);
  }

private:
  struct Opcode {
    std::string name;
    OpaqueShape shape;
    bool isInert;
  };
  struct Incoming {
    Row phi;
    unsigned operand;
  };

  std::string_view opcode(Row row) const { return listing_.instr(row)->opcode(); }
  bool isPhi(Row row) const {
    return listing_.instr(row) != nullptr && opcode(row) == "PHI" &&
           !listing_.instr(row)->operands().empty();
  }
  bool isTerminator(Row row) const {
    return listing_.has(row, Trait::Terminator) ||
           (listing_.opcodeInfo(row) == nullptr && contains(opcode(row), "BRANCH"));
  }

  void notePhi(Row row) {
    builder_.begin(row);
    phiCells_[row] = builder_.temporaryLike(builder_.write(0));
    for (unsigned index = 1; index + 1 < builder_.explicitOperands(); index += 2)
      if (builder_.operand(index + 1).kind == OperandKind::Block)
        if (const auto from = listing_.findBlock(builder_.operand(index + 1).block()))
          incoming_[indexOf(*from)].push_back({row, index});
  }

  void copyIncoming(BlockIndex block, bool vectors) {
    for (const auto &[phi, operand] : incoming_[indexOf(block)]) {
      const Words &cells = phiCells_[phi];
      if (cells.front().isVector != vectors)
        continue;
      builder_.begin(phi);
      Words from = builder_.read(operand, cells.size());
      for (Access &access : from)
        access.isKill = false;
      builder_.move(cells, from);
    }
  }

  void deliverPhis(const ListedBlock &block, bool vectors) {
    for (Row row = block.firstInstr(); row < block.end; ++row)
      if (isPhi(row) && phiCells_[row].front().isVector == vectors) {
        builder_.begin(row);
        builder_.move(builder_.write(0), phiCells_[row]);
        builder_.makeMain();
        isDone_[indexOf(row)] = true;
      }
  }

  /// The instruction above `row` in its block, and not yet run, that writes one of its operands.
  std::optional<Row> pendingDefinition(const ListedBlock &block, Row row, unsigned index) const {
    const std::vector<Operand> &operands = listing_.instr(row)->operands();
    if (index >= operands.size() || !operands[index].isReg())
      return std::nullopt;
    for (Row above = rowBefore(row); above > block.label; --above)
      if (!isDone_[indexOf(above)] && mentions(*listing_.instr(above), operands[index].reg(), true))
        return above;
    return std::nullopt;
  }

  /// Runs what acts at the top of its block, wherever it stands.
  void hoist(const ListedBlock &block) {
    bool onlyCopies = true;
    for (Row row = block.firstInstr(); row < block.end; ++row) {
      const std::string_view name = opcode(row);
      if (startsWithAny(name, {"SI_INIT_EXEC", "SI_INIT_WHOLE_WAVE"})) {
        if (const auto input = pendingDefinition(block, row, 0))
          decodeRow(*input);
        decodeRow(row);
      } else if (name == "SI_ELSE" && listing_.instr(row)->operands().size() > 2) {
        if (const auto input = pendingDefinition(block, row, 1))
          decodeRow(*input);
        builder_.begin(row);
        thenLanes_[row] = decodeElseEntry(builder_);
      } else if (name == "SI_END_CF" && onlyCopies && !pendingDefinition(block, row, 0)) {
        decodeRow(row);
      } else if (onlyCopies) {
        onlyCopies =
            startsWithAny(name, {"PHI", "COPY", "IMPLICIT_DEF", "DBG_", "REG_SEQUENCE", "S_MOV_B"});
      }
    }
  }

  /// Vector PHIs take effect here: after an EXEC restore that only scalar code precedes.
  Row phiDeliveryPoint(const ListedBlock &block) const {
    Row point = block.firstInstr();
    for (Row row = block.firstInstr(); row < block.end && !isTerminator(row); ++row) {
      if (isPhi(row) || isDone_[indexOf(row)])
        continue;
      const Instr &instr = *listing_.instr(row);
      if (std::ranges::any_of(instr.operands(), [&](const Operand &operand) {
            return operand.isReg() && operand.reg().isVirtual() &&
                   listing_.regInfo(operand.reg()).bank != Bank::Sgpr;
          }))
        break;
      if (startsWithAny(opcode(row), {"SI_END_CF", "S_OR_"}) &&
          mentions(instr, Reg::physical(RegFile::Exec, 0, 2), true))
        point = rowAfter(row);
    }
    return point;
  }

  void decodeBlock(BlockIndex index) {
    const ListedBlock &block = listing_.block(index);
    ProgramBlock result{static_cast<std::uint32_t>(program_.ops.size())};
    builder_.beforeBranch = [this, index] { copyIncoming(index, false); };
    deliverPhis(block, false);
    hoist(block);
    const Row delivery = phiCells_.empty() ? block.label : phiDeliveryPoint(block);
    bool copied = false;
    for (Row row = block.firstInstr(); row <= block.end; ++row) {
      if (row == delivery)
        deliverPhis(block, true);
      if (!copied && (row == block.end || isTerminator(row))) {
        copyIncoming(index, true);
        copied = true;
      }
      if (row < block.end && !isPhi(row))
        decodeRow(row);
    }
    builder_.addDeferredBranch();
    copyIncoming(index, false);
    result.endOp = program_.ops.size();
    const auto next = idAt<BlockIndex>(indexOf(index) + 1);
    if (std::ranges::find(block.successors, next) != block.successors.end())
      result.fallsTo = next;
    program_.blocks.push_back(result);
  }

  const Opcode &describe(Row row) {
    const auto [entry, isNew] = opcodes_.try_emplace(opcode(row));
    if (isNew) {
      const std::string name = plainName(opcode(row));
      entry->second = {name, findShape(name, listing_.opcodeInfo(row)), isInert(name)};
    }
    return entry->second;
  }

  void decodeRow(Row row) {
    if (isDone_[indexOf(row)])
      return;
    isDone_[indexOf(row)] = true;
    const Opcode &known = describe(row);
    builder_.begin(row);
    if (!opcode(row).ends_with("_term") && !known.isInert)
      builder_.addDeferredBranch();
    // What these pseudos leave in SCC is for their lowering to decide.
    if (startsWithAny(known.name, {"SI_", "ENTER_", "ADJCALLSTACK", "V_SET_INACTIVE"}) &&
        definesImplicitly(builder_, RegFile::Scc) && !findImplicitUse(builder_, RegFile::Scc))
      builder_.emit(Action::Undefine, {}, builder_.scc());
    if (known.isInert)
      return;
    if (const auto entry = thenLanes_.find(row); entry != thenLanes_.end())
      decodeElse(builder_, entry->second);
    else if (!decodeMove(builder_, known.name) && !decodeMask(builder_, known.name) &&
             !decodeFlow(builder_, known.name))
      decodeOpaque(builder_, known.shape);
    undefineSiblings();
  }

  /// `undef %1.sub0 = ...` says that the rest of `%1` holds nothing.
  void undefineSiblings() {
    const std::vector<Operand> &operands = builder_.syntax().operands;
    for (const Operand &operand : operands) {
      if (!operand.isDef || !operand.isUndef || !operand.reg().isVirtual() ||
          operand.reg().isWhole())
        continue;
      Words rest = builder_.words(operand.reg().whole());
      std::erase_if(rest, [&](const Access &access) {
        return mentions(*listing_.instr(builder_.row()), program_.cell(access.cell).reg, true);
      });
      if (!rest.empty())
        builder_.emit(Action::Undefine, {}, rest);
    }
  }

  Program &program_;
  const Listing &listing_;
  Builder builder_;
  std::vector<bool> isDone_;
  std::unordered_map<std::string_view, Opcode> opcodes_;
  /// Where each PHI's predecessors leave its input.
  std::unordered_map<Row, Words> phiCells_;
  /// By predecessor.
  std::vector<std::vector<Incoming>> incoming_;
  std::unordered_map<Row, Words> thenLanes_;
};

std::string findObstacle(const Listing &listing) {
  if (listing.subtarget().triple.starts_with("r600"))
    return "R600 code";
  if (listing.blocks().empty())
    return "a function without a body";
  for (Row row{}; row < listing.end(); ++row)
    if (listing.instr(row) != nullptr && listing.instr(row)->opcode().starts_with("G_"))
      return "generic MIR";
  return "";
}

} // namespace

ProgramRef decode(ListingRef listing, unsigned waveSize,
                  const std::set<std::uint32_t> &spillSlots) {
  auto program = std::make_shared<Program>();
  program->listing = std::move(listing);
  program->waveSize = waveSize;
  program->mainOps.resize(program->listing->size());
  program->obstacle = findObstacle(*program->listing);
  if (program->obstacle.empty())
    Decoder(*program, spillSlots).run();
  return program;
}

} // namespace mirscope::wave
