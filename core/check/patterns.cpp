#include "check/patterns.h"

#include "check/pass_rules.h"
#include "isa/opcode.h"
#include "isa/processor.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope::check {
namespace {

using namespace wave;

Site siteOf(const Instr &instr) { return {instr.id(), std::string(instr.text())}; }

const std::vector<Complaint> *complaintsAfter(const FunctionTrace &function, PassIndex pass) {
  for (std::size_t i = indexOf(pass); i < function.passes.size(); ++i) {
    if (i > indexOf(pass) && function.passes[i]->changed)
      break;
    if (function.passes[i]->details->complaints)
      return &*function.passes[i]->details->complaints;
  }
  return nullptr;
}

bool isRestore(const Program &program, const Op &op) {
  const auto writes = program.writes(op);
  const auto reads = program.reads(op);
  return op.action == Action::Logic && isExec(writes.front().cell) &&
         isa::describe(program.instr(op)).mayRestoreExec() &&
         std::ranges::any_of(reads, isExec, &Access::cell);
}

/// Whether a branch skips to this block when no lane is on.
bool isSkippedTo(const Program &program, BlockIndex index) {
  return std::ranges::any_of(program.listing->block(index).predecessors, [&](BlockIndex from) {
    const ProgramBlock &block = program.blocks[indexOf(from)];
    return std::any_of(
        program.ops.begin() + block.firstOp, program.ops.begin() + block.endOp, [&](const Op &op) {
          return op.target == index && op.reads > 0 && isExec(program.reads(op).front().cell) &&
                 static_cast<Condition>(op.variant) == Condition::Zero;
        });
  });
}

} // namespace

bool verifierAccepts(const FunctionTrace &function, PassIndex pass) {
  const std::vector<Complaint> *complaints = complaintsAfter(function, pass);
  return complaints != nullptr && complaints->empty();
}

std::vector<Finding> findNewComplaints(const FunctionTrace &function, PassIndex pass) {
  const auto &complaints = function.pass(pass).details->complaints;
  if (!complaints || complaints->empty())
    return {};
  std::set<std::string_view> known;
  for (std::size_t i = 0; i < indexOf(pass); ++i)
    if (const auto &earlier = function.passes[i]->details->complaints)
      for (const Complaint &complaint : *earlier)
        known.insert(complaint.message);
  std::vector<Finding> findings;
  for (const Complaint &complaint : *complaints) {
    if (!known.insert(complaint.message).second)
      continue;
    Finding &finding = findings.emplace_back();
    finding.message = fmt::format("LLVM's verifier rejects the result: {}{}", complaint.message,
                                  complaint.message.ends_with('.') ? "" : ".");
    const auto isAlike = [&](const Complaint &other) { return other.message == complaint.message; };
    if (const auto count = std::ranges::count_if(*complaints, isAlike); count > 1)
      finding.note = fmt::format("It says so {} times.", count);
    const SnapshotRef &mir = function.pass(pass).mir;
    if (const Instr *instr = complaint.instr && mir ? mir->find(*complaint.instr) : nullptr)
      finding.instr = siteOf(*instr);
  }
  return findings;
}

std::optional<Finding> findSurvivingPseudo(const PassRun &pass) {
  const std::string name = pass.names().back();
  if (!isa::expandsPseudos(name))
    return std::nullopt;
  for (const BlockRef &block : pass.mir->blocks)
    for (const Instr *instr : block->instrs)
      if (!instr->insideBundle() && isa::describe(*instr).expander == name)
        return Finding{.instr = siteOf(*instr),
                       .message =
                           fmt::format("{} is a pseudo that {} must expand, and it is still there.",
                                       instr->opcode(), name)};
  return std::nullopt;
}

std::vector<Finding> findReversedShuffles(const Listing &before, const Listing &after) {
  std::vector<Finding> findings;
  const auto generation = isa::findGeneration(after.subtarget().cpu);
  for (Row row{}; generation && row < after.end(); ++row) {
    if (!after.has(row, Trait::Dpp) ||
        !isa::shufflesOtherSource(isa::describe(*after.instr(row)), *generation))
      continue;
    const Instr &instr = *after.instr(row);
    if (const auto old = before.rowOf(instr.id()); !old || !before.has(*old, Trait::Dpp))
      findings.push_back(
          {.severity = Severity::Suspicious,
           .instr = siteOf(instr),
           .message = fmt::format("{} folds a lane shuffle into a reversed opcode, where the "
                                  "hardware is reported to shuffle the other source.",
                                  instr.opcode()),
           .note = "The rule is from LLVM's pull request 216835, and no manual has it."});
  }
  return findings;
}

std::vector<Finding> findWritesAboveRestore(const Listing &before, const Program &after) {
  std::vector<Finding> findings;
  for (std::size_t index = 0; index < after.blocks.size(); ++index) {
    const ProgramBlock &block = after.blocks[index];
    const Op *added = nullptr;
    for (std::uint32_t i = block.firstOp; i < block.endOp; ++i) {
      const Op &op = after.ops[i];
      if (added != nullptr && isRestore(after, op) && isSkippedTo(after, idAt<BlockIndex>(index)))
        findings.push_back({.severity = Severity::Suspicious,
                            .instr = siteOf(after.instr(*added)),
                            .message = fmt::format(
                                "This new vector write sits above the EXEC restore of {}, so it "
                                "misses the lanes that skipped to there.",
                                after.listing->block(idAt<BlockIndex>(index)).name())});
      if (std::ranges::any_of(after.writes(op), isExec, &Access::cell))
        break;
      if (!op.isMain || op.isWholeWave || (op.action != Action::Move && !op.isComputed()) ||
          std::ranges::none_of(after.writes(op),
                               [](const Access &write) { return write.isVector; }))
        continue;
      // Vector code that was there already shows that the top of the block belongs to the region.
      if (before.rowOf(after.instr(op).id()) || (added == nullptr && !before.hasVirtualRegisters()))
        break;
      added = added != nullptr ? added : &op;
    }
  }
  return findings;
}

std::vector<Finding> findCopiesOfUndefined(const Listing &before, const Listing &after,
                                           const IrRef &ir) {
  // Such a copy is also the right way to select a `freeze`.
  if (before.size() == 0 && (!ir || contains(ir->text, " = freeze ") ||
                             !containsAny(ir->text, {"[ undef, ", "[ poison, "})))
    return {};
  std::set<Reg> undefined;
  std::set<Reg> phiInputs;
  std::vector<const Instr *> copies;
  for (Row row{}; row < after.end(); ++row) {
    const Instr *instr = after.instr(row);
    if (instr == nullptr || instr->operands().empty() || !instr->operands()[0].reg().isVirtual())
      continue;
    const std::string_view opcode = instr->opcode();
    if (isa::isImplicitDef(opcode) && !before.rowOf(instr->id()))
      undefined.insert(instr->operands()[0].reg());
    else if (isa::isPlainCopy(opcode) && instr->operands().size() > 1 && !undefined.empty())
      copies.push_back(instr);
    else if (isa::isPhi(opcode))
      for (const Operand &operand : instr->operands())
        if (operand.isUse())
          phiInputs.insert(operand.reg());
  }
  std::vector<Finding> findings;
  for (const Instr *copy : copies) {
    const Reg to = copy->operands()[0].reg();
    const Reg from = copy->operands()[1].reg();
    if (undefined.contains(from) && phiInputs.contains(to) && !before.rowOf(copy->id()))
      findings.push_back(
          {.severity = Severity::Suspicious,
           .instr = siteOf(*copy),
           .message = fmt::format("This copies {}, which is undefined, so later passes "
                                  "take the PHI input {} for a real value.",
                                  compactName(from), compactName(to))});
  }
  return findings;
}

} // namespace mirscope::check
