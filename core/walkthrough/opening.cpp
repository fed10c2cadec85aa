#include "walkthrough/opening.h"

#include "isa/opcode.h"

#include <algorithm>

namespace mirscope {
namespace {

/// Of those in the pass of `first`, one that names an instruction of its result.
const Finding *mostTelling(const FixedFunction &off, const Finding &first) {
  const std::vector<Finding> &all = off.checks->find(first.position)->findings;
  const auto named =
      std::ranges::find_if(all, [](const Finding &it) { return it.instr && !it.instr->removed; });
  return named != all.end() ? &*named : &first;
}

/// The register that the instruction reads too early, or else the one that it gets wrong.
std::optional<Reg> registerAtFault(const SnapshotRef &snapshot, InstrId id) {
  const Instr *instr = snapshot->find(id);
  if (instr == nullptr || instr->operands().empty())
    return std::nullopt;
  const Operand &operand = instr->operands()[isa::isPlainCopy(instr->opcode()) ? 1 : 0];
  return operand.isReg() ? std::optional(operand.reg().whole()) : std::nullopt;
}

} // namespace

FixOpening findOpening(const FixModes &modes) {
  const FixedFunction &first = *(modes.off ? modes.off : (modes.on ? modes.on : modes.review));
  FixOpening opening{first.at(first.fixPasses.front())};
  const Finding *finding = modes.off ? first.firstFinding() : nullptr;
  if (modes.parting) {
    opening.position.pass = modes.parting->pass;
    const Decision &decision = first.function->pass(modes.parting->pass)
                                   .details->decisions[indexOf(*modes.parting->step) - 1];
    if (!decision.looksAt.empty())
      opening.selection.instr = decision.looksAt.front();
  }
  if (finding != nullptr) {
    opening.finding = mostTelling(first, *finding);
    opening.position = finding->position;
    if (opening.finding->instr && opening.finding->instr->isMir && !opening.finding->instr->removed)
      opening.selection.instr = opening.finding->instr->id;
  }
  if (const SnapshotRef &result = first.function->pass(opening.position.pass).mir;
      result && opening.selection.instr)
    opening.selection.reg = registerAtFault(result, *opening.selection.instr);
  if (!modes.off || !modes.on)
    return opening;
  opening.showsBug = modes.parting && finding != nullptr && modes.on->firstFinding() == nullptr;
  if (opening.showsBug)
    opening.sentence = modes.fix->bug;
  else if (!modes.parting)
    opening.sentence = "This input never meets the bug: off and on do the same to it.";
  else if (finding == nullptr)
    opening.sentence =
        "Off and on differ on this input, and the checker finds nothing wrong with off.";
  else
    opening.sentence = "Off and on differ on this input, and the checker has findings for both.";
  return opening;
}

} // namespace mirscope
