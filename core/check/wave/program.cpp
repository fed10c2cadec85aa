#include "check/wave/program.h"

#include "check/wave/builder.h"
#include "check/wave/whole_wave.h"
#include "isa/decoder.h"

#include <algorithm>

namespace mirscope::wave {
namespace {

using isa::Form;

/// Whether an instruction has operands with these flags that overlap `reg`.
bool mentions(const Instr &instr, Reg reg, bool asResult) {
  return std::ranges::any_of(instr.operands(), [&](const Operand &operand) {
    return operand.isReg() && operand.isDef == asResult && operand.reg().overlaps(reg);
  });
}

/// Lays out each block in the order in which its lowering would run it.
class Layout {
public:
  Layout(Program &program, isa::Decoder &decoder, const ResultRegisters &results,
         std::set<std::uint32_t> perLane)
      : program_(program), listing_(*program.listing), decoder_(decoder), results_(results),
        builder_(program, std::move(perLane)), opcodes_(listing_.size()), isDone_(listing_.size()),
        incoming_(listing_.blocks().size()) {}

  void run() {
    const isa::Decoded &launch = decoder_.decodeLaunch();
    Temporaries none;
    for (const isa::Operation &operation : launch.operations)
      builder_.add({}, launch, operation, none);
    program_.firstBlock = decoder_.firstBlock();
    listing_.forEachInstr([&](Row row, const Instr &instr) {
      opcodes_[indexOf(row)] = &isa::describe(instr);
      if (opcode(row).form == Form::Phi)
        notePhi(row);
    });
    for (std::size_t index = 0; index < listing_.blocks().size(); ++index)
      addBlock(idAt<BlockIndex>(index));
    builder_.addCallClobbers();
    builder_.addHandedBack();
    markWholeWave(program_);
  }

private:
  struct Phi {
    Words result;
    /// Where its predecessors leave its input.
    Words cells;
  };
  struct Incoming {
    Row phi;
    Words from;
  };
  struct Branch {
    Row row;
    isa::Operation operation;
    Words tested;
  };

  const isa::Opcode &opcode(Row row) const { return *opcodes_[indexOf(row)]; }

  bool isTerminator(Row row) const {
    return listing_.has(row, Trait::Terminator) ||
           (listing_.opcodeInfo(row) == nullptr && opcode(row).form == Form::Branch);
  }

  /// As an intrinsic it may stand anywhere above its branch, where its pseudo will stand.
  bool waitsForBranch(Row row) const {
    const Form form = opcode(row).form;
    return program_.isGeneric && (form == Form::If || form == Form::Else || form == Form::Loop) &&
           !isTerminator(row);
  }

  void addResults(Row row) {
    const auto results = results_.find(listing_.block(block_).block->header.id);
    if (results != results_.end() && !std::exchange(hasResults_, true))
      builder_.addResults(row, results->second);
  }

  void notePhi(Row row) {
    isDone_[indexOf(row)] = true;
    const isa::Decoded &decoded = decoder_.decode(row);
    for (const isa::Operation &operation : decoded.operations) {
      if (!operation.block)
        continue;
      if (const auto [phi, isNew] = phis_.try_emplace(row); isNew) {
        phi->second.result = builder_.words(decoded.results(operation)[0]);
        phi->second.cells = builder_.temporaryLike(phi->second.result);
      }
      isa::Term from = decoded.inputs(operation)[0];
      from.isLast = false;
      incoming_[indexOf(*operation.block)].push_back({row, builder_.words(from)});
    }
  }

  void copyIncoming(bool vectors) {
    for (const auto &[phi, from] : incoming_[indexOf(block_)])
      if (const Words &cells = phis_[phi].cells; cells.front().isVector == vectors)
        builder_.move(phi, {}, cells, from);
  }

  void deliverPhis(const ListedBlock &block, bool vectors) {
    for (auto phi = phis_.lower_bound(block.label); phi != phis_.end() && phi->first < block.end;
         ++phi)
      if (phi->second.cells.front().isVector == vectors)
        builder_.move(phi->first, {.moveKind = isa::MoveKind::Phi, .isMain = true},
                      phi->second.result, phi->second.cells);
  }

  /// The instruction above `row` in its block, and not yet run, that writes one of its operands.
  std::optional<Row> pendingDefinition(const ListedBlock &block, Row row, unsigned index) const {
    const std::vector<Operand> &operands = listing_.instr(row)->operands();
    if (index >= operands.size() || !operands[index].isUse())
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
      const isa::Opcode &known = opcode(row);
      if (known.has(isa::Quirk::SetsUpExec) || known.form == Form::Else) {
        if (const auto input = pendingDefinition(block, row, known.form == Form::Else ? 1 : 0))
          addRow(*input);
        known.form == Form::Else ? addOperations(row, true, elseTemporaries_[row]) : addRow(row);
      } else if (known.form == Form::EndControlFlow && onlyCopies &&
                 !pendingDefinition(block, row, 0)) {
        addRow(row);
      } else {
        onlyCopies &= known.form == Form::Phi || known.form == Form::ImplicitDef ||
                      known.form == Form::RegSequence || isa::isDebug(known.name) ||
                      isa::isPlainCopy(known.name) || known.form == Form::GenericConstant ||
                      (known.form == Form::Move && !known.has(isa::Quirk::Vector));
      }
    }
  }

  /// Vector PHIs take effect here: after an EXEC restore that only scalar code precedes.
  Row phiDeliveryPoint(const ListedBlock &block) const {
    Row point = block.firstInstr();
    for (Row row = block.firstInstr(); row < block.end && !isTerminator(row); ++row) {
      if (isDone_[indexOf(row)])
        continue;
      const Instr &instr = *listing_.instr(row);
      if (std::ranges::any_of(instr.operands(), [&](const Operand &operand) {
            return operand.isReg() && operand.reg().isVirtual() &&
                   listing_.regInfo(operand.reg()).bank != Bank::Sgpr;
          }))
        break;
      if (opcode(row).mayRestoreExec() && mentions(instr, Reg::physical(RegFile::Exec, 0, 2), true))
        point = rowAfter(row);
    }
    return point;
  }

  void addBlock(BlockIndex index) {
    block_ = index;
    const ListedBlock &block = listing_.block(index);
    ProgramBlock result{static_cast<std::uint32_t>(program_.ops.size())};
    deliverPhis(block, false);
    hoist(block);
    const Row delivery = phis_.empty() ? block.label : phiDeliveryPoint(block);
    bool copied = false;
    std::vector<Row> late;
    hasResults_ = false;
    for (Row row = block.firstInstr(); row <= block.end; ++row) {
      if (row == delivery)
        deliverPhis(block, true);
      if (!copied && (row == block.end || isTerminator(row))) {
        copyIncoming(true);
        copied = true;
        for (const Row waiting : late)
          addRow(waiting);
      }
      if (row < block.end && waitsForBranch(row))
        late.push_back(row);
      else if (row < block.end)
        addRow(row);
    }
    addResults(rowBefore(block.end));
    addDeferredBranch();
    copyIncoming(false);
    result.endOp = program_.ops.size();
    const auto next = idAt<BlockIndex>(indexOf(index) + 1);
    if (std::ranges::find(block.successors, next) != block.successors.end())
      result.fallsTo = next;
    program_.blocks.push_back(result);
  }

  void addBranch(const Branch &branch) {
    copyIncoming(false);
    builder_.branch(branch.row, branch.operation, branch.tested);
  }

  void addDeferredBranch() {
    if (const auto branch = std::exchange(deferred_, std::nullopt))
      addBranch(*branch);
  }

  void addRow(Row row) {
    if (isDone_[indexOf(row)])
      return;
    isDone_[indexOf(row)] = true;
    if (deferred_ && !opcode(row).has(isa::Quirk::TerminatorCopy) &&
        opcode(row).form != Form::Marker)
      addDeferredBranch();
    Temporaries fresh;
    const auto begun = elseTemporaries_.find(row);
    addOperations(row, false, begun != elseTemporaries_.end() ? begun->second : fresh);
  }

  void addOperations(Row row, bool atBlockTop, Temporaries &temporaries) {
    const isa::Decoded &decoded = decoder_.decode(row);
    program_.usesQuads |= decoded.usesQuads;
    if (!decoded.obstacle.empty())
      program_.obstacle = decoded.obstacle;
    for (const isa::Operation &operation : decoded.operations) {
      if (operation.atBlockTop != atBlockTop)
        continue;
      if (operation.isSpill() && isa::isSpillPseudo(listing_.instr(row)->opcode()))
        program_.spillSlots.insert(listing_.instr(row)->operands()[1].reg().number);
      if (operation.action == Action::End) {
        addResults(row);
        if (operation.as<Ending>() == Ending::Returned && !opcode(row).has(isa::Quirk::EndsProgram))
          builder_.handBack(row);
      }
      if (operation.action != Action::Branch) {
        builder_.add(row, decoded, operation, temporaries);
        continue;
      }
      const auto tested = decoded.inputs(operation);
      const Branch branch{row, operation,
                          tested.empty() ? Words() : builder_.words(tested[0], temporaries)};
      addDeferredBranch();
      if (operation.isDeferred)
        deferred_ = branch;
      else
        addBranch(branch);
    }
  }

  Program &program_;
  const Listing &listing_;
  isa::Decoder &decoder_;
  const ResultRegisters &results_;
  Builder builder_;
  BlockIndex block_{};
  bool hasResults_ = false;
  std::vector<const isa::Opcode *> opcodes_;
  std::vector<bool> isDone_;
  std::map<Row, Phi> phis_;
  /// By predecessor.
  std::vector<std::vector<Incoming>> incoming_;
  std::map<Row, Temporaries> elseTemporaries_;
  std::optional<Branch> deferred_;
};

/// Instruction selection gives some copies, tuples and PHIs of VGPRs a scalar class, for
/// `si-fix-sgpr-copies` to put right. Until then they hold a value for each lane.
std::set<std::uint32_t> findProvisional(isa::Decoder &decoder) {
  std::multimap<std::uint32_t, std::uint32_t> copies;
  std::vector<std::uint32_t> work;
  decoder.listing().forEachInstr([&](Row row, const Instr &) {
    const isa::Decoded &decoded = decoder.decode(row);
    for (const isa::Operation &op : decoded.operations)
      for (std::size_t i = 0; op.action == Action::Move && i < decoded.results(op).size(); ++i) {
        const isa::Term &from = decoded.inputs(op)[i];
        const isa::Term &to = decoded.results(op)[i];
        if (op.moveKind == isa::MoveKind::Move || !to.is(RegFile::Virtual) || to.isVector)
          continue;
        if (from.isVector && !from.isBoolean)
          work.push_back(to.reg.number);
        else if (from.is(RegFile::Virtual))
          copies.emplace(from.reg.number, to.reg.number);
      }
  });
  std::set<std::uint32_t> found;
  for (std::size_t i = 0; i < work.size(); ++i)
    if (found.insert(work[i]).second)
      for (auto [copy, end] = copies.equal_range(work[i]); copy != end; ++copy)
        work.push_back(copy->second);
  return found;
}

std::string_view findObstacle(const Listing &listing) {
  if (listing.subtarget().triple.starts_with("r600"))
    return "R600 code";
  if (listing.blocks().empty())
    return "a function without a body";
  if (listing.snapshot().state.properties.contains("FailedISel"))
    return "code that GlobalISel gave up on";
  return "";
}

bool hasGenericCode(const Listing &listing) {
  for (Row row{}; row < listing.end(); ++row)
    if (listing.instr(row) != nullptr && isa::isGeneric(listing.instr(row)->opcode()))
      return true;
  return false;
}

} // namespace

ProgramRef decode(ListingRef listing, const Decoding &decoding) {
  Program blank{
      .listing = std::move(listing), .waveSize = decoding.waveSize, .depth = decoding.depth};
  blank.mainOps.resize(blank.listing->size());
  blank.obstacle = findObstacle(*blank.listing);
  blank.isGeneric = hasGenericCode(*blank.listing);
  if (!blank.obstacle.empty() || (blank.isGeneric && decoding.depth == isa::Depth::Flow))
    return std::make_shared<Program>(std::move(blank));
  isa::Decoder decoder(*blank.listing, decoding.waveSize, decoding.spillSlots, decoding.depth);
  blank.frame = decoder.frame();
  blank.frame.isEntry |= decoding.isChained;
  auto program = std::make_shared<Program>(blank);
  Layout(*program, decoder, decoding.results, {}).run();
  if (program->copiesVectorToScalar &&
      blank.listing->snapshot().state.properties.contains("IsSSA")) {
    *program = blank;
    program->copiesVectorToScalar = true;
    Layout(*program, decoder, decoding.results, findProvisional(decoder)).run();
  }
  return program;
}

} // namespace mirscope::wave
