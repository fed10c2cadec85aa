// Turns each PHI into copies through a new register.
//
//   bb.1:                                 bb.1:  %10 = COPY %3
//   bb.2:                                 bb.2:  %10 = COPY %5
//   bb.3:  %6 = PHI %3, bb.1, %5, bb.2    bb.3:  %6 = COPY %10
#include "fixes/algorithms.h"
#include "fixes/interval_upkeep.h"
#include "fixes/phi_copies/edges.h"
#include "fixes/phi_copies/placement.h"

#include <llvm/CodeGen/LiveVariables.h>

#include <map>

namespace mirscope::fixes {
namespace {

using namespace llvm;

struct Source {
  Register reg;
  unsigned subReg = 0;
  MachineBasicBlock *from = nullptr;
  bool markedUndef = false;
};

/// What is left of a PHI once it has been taken out of its block.
struct Phi {
  MachineBasicBlock &block;
  Register result;
  std::vector<Source> sources;
  DebugLoc location;
  bool isDead = false;
  unsigned debugNumber = 0;
  /// None where every source is undefined.
  Register incoming;
  /// Whether an identical PHI has already made the copies into `incoming`.
  bool shared = false;
};

std::vector<Source> sourcesOf(const MachineInstr &phi) {
  std::vector<Source> sources;
  for (unsigned operand = 1; operand < phi.getNumOperands(); operand += 2) {
    const MachineOperand &value = phi.getOperand(operand);
    sources.push_back(
        {value.getReg(), value.getSubReg(), phi.getOperand(operand + 1).getMBB(), value.isUndef()});
  }
  return sources;
}

class Elimination {
public:
  explicit Elimination(Context &context)
      : context_(context), variables_(liveVariables(context)), upkeep_(context) {}

  /// Returns how many PHIs there were.
  std::size_t run() {
    std::size_t phis = 0;
    for (MachineBasicBlock &block : context_.function) {
      for (const MachineInstr &phi : block.phis()) {
        ++phis;
        for (const Source &source : sourcesOf(phi))
          pendingReads_[{source.from, source.reg}] += source.markedUndef ? 0 : 1;
      }
    }
    for (MachineBasicBlock &block : context_.function)
      lowerBlock(block);
    eraseUnusedUndefs();
    upkeep_.finish();
    return phis;
  }

private:
  void lowerBlock(MachineBasicBlock &block) {
    if (block.phis().empty())
      return;
    // Each destination copy goes straight after this, and so above those made before it.
    const auto lastOfPrologue = std::prev(block.SkipPHIsAndLabels(block.begin()));
    while (block.front().isPHI()) {
      const auto usual = std::next(lastOfPrologue);
      Phi phi = takeOut(block.front());
      defineResult(phi, {block, usual, phi.location});
      SmallPtrSet<const MachineBasicBlock *, 4> done;
      for (const Source &source : reverse(phi.sources))
        if (done.insert(source.from).second)
          deliver(phi, source);
    }
  }

  Phi takeOut(MachineInstr &instr) {
    Phi phi{*instr.getParent(),  instr.getOperand(0).getReg(), sourcesOf(instr),
            instr.getDebugLoc(), instr.getOperand(0).isDead(), instr.peekDebugInstrNum()};
    context_.tell({&instr}, "Lower the PHI of {} in {}, which has {}.", context_.name(phi.result),
                  Context::name(phi.block), counted(phi.sources.size(), "source", "sources"));
    for (const Source &source : phi.sources)
      pendingReads_[{source.from, source.reg}] -= source.markedUndef ? 0 : 1;
    if (variables_) {
      variables_->removeVirtualRegistersKilled(instr);
      if (phi.isDead)
        variables_->removeVirtualRegisterDead(phi.result, instr);
    }
    upkeep_.erase(instr);
    return phi;
  }

  bool isUndefined(const Source &source) const {
    return source.markedUndef ||
           all_of(context_.registers.def_instructions(source.reg),
                  [](const MachineInstr &definition) { return definition.isImplicitDef(); });
  }

  void defineResult(Phi &phi, const Place &usual) {
    const std::string result = context_.name(phi.result);
    if (all_of(phi.sources, [&](const Source &source) { return isUndefined(source); })) {
      MachineInstr *undefined = context_.build(usual, "IMPLICIT_DEF", phi.result);
      finishDefinition(phi, *undefined);
      context_.tell({undefined}, "Every source is undefined, so {} is just an IMPLICIT_DEF.",
                    result);
      return;
    }
    chooseIncoming(phi);
    const PlacedCopy placed = placeDestinationCopy(context_, usual, phi.result, phi.incoming);
    finishDefinition(phi, *placed.copy);
    Instrs seen = seenIn(placed);
    if (variables_)
      killIncoming(phi, *placed.copy, seen);
    context_.tellAfter(nullptr, seen,
                       fmt::format("Copy {} from {} {}, {}.", result,
                                   phi.shared ? "an identical PHI's" : "the new register",
                                   context_.name(phi.incoming), placed.where),
                       placed.chosenAt);
  }

  static Instrs seenIn(const PlacedCopy &placed) {
    return placed.neighbour ? Instrs{placed.copy, placed.neighbour} : Instrs{placed.copy};
  }

  void finishDefinition(const Phi &phi, MachineInstr &definition) {
    upkeep_.added(&definition);
    if (variables_ && phi.isDead)
      variables_->addVirtualRegisterDead(phi.result, definition);
    if (phi.debugNumber)
      context_.function.DebugPHIPositions.try_emplace(phi.debugNumber, &phi.block, phi.incoming, 0);
  }

  /// Two blocks can hold the same PHI only if every edge into them is critical.
  void chooseIncoming(Phi &phi) {
    const bool mayShare = phi.block.pred_size() > 1 &&
                          all_of(phi.block.predecessors(), [](const MachineBasicBlock *from) {
                            return from->succ_size() > 1;
                          });
    Signature signature;
    for (const Source &source : phi.sources)
      signature.emplace_back(source.reg.id(), source.subReg, source.from->getNumber());
    Register unshared;
    Register &incoming = mayShare ? sharedIncoming_[signature] : unshared;
    phi.shared = incoming.isValid();
    if (!phi.shared)
      incoming =
          context_.registers.createVirtualRegister(context_.registers.getRegClass(phi.result));
    phi.incoming = incoming;
  }

  /// Of the copies that share a register in one block, the last kills it.
  void killIncoming(const Phi &phi, MachineInstr &copy, Instrs &edited) {
    if (MachineInstr *killer = variables_->getVarInfo(phi.incoming).findKill(&phi.block)) {
      const auto belowPrologue =
          make_range(phi.block.SkipPHIsAndLabels(phi.block.begin()), phi.block.end());
      const auto first = find_if(belowPrologue, [&](const MachineInstr &instr) {
        return &instr == killer || &instr == &copy;
      });
      if (first == phi.block.end() || &*first == &copy)
        return;
      variables_->removeVirtualRegisterKilled(phi.incoming, *killer);
      edited.push_back(killer);
    }
    variables_->addVirtualRegisterKilled(phi.incoming, copy);
  }

  void deliver(const Phi &phi, const Source &source) {
    const Place usual = usualSourcePlace(context_, *source.from, phi.block, source.reg);
    const std::string name = context_.name(source.reg, source.subReg);
    const bool needsCopy = phi.incoming && !phi.shared;
    if (isUndefined(source)) {
      if (needsCopy)
        deliverUndefined(phi, source, usual);
      return;
    }
    if (!needsCopy) {
      if (const MachineInstr *killer = killSource(source, usual))
        context_.tell({killer}, "{} is already copied in {}, and now dies there.", name,
                      Context::name(*source.from));
      return;
    }
    const PlacedCopy placed =
        placeSourceCopy(context_, usual, phi.incoming, source.reg, source.subReg);
    upkeep_.added(placed.copy);
    Instrs seen = seenIn(placed);
    if (const MachineInstr *killer = killSource(source, usual); killer && killer != placed.copy)
      seen.push_back(killer);
    context_.tellAfter(
        nullptr, seen,
        fmt::format("Copy {} to {} {}.", name, context_.name(phi.incoming), placed.where),
        placed.chosenAt);
  }

  void deliverUndefined(const Phi &phi, const Source &source, const Place &usual) {
    const MachineInstr *undefined = upkeep_.added(
        context_.build({usual.block, usual.before, phi.location}, "IMPLICIT_DEF", phi.incoming));
    for (MachineInstr &definition : context_.registers.def_instructions(source.reg))
      if (definition.isImplicitDef())
        bypassedUndefs_.insert(&definition);
    context_.tell({undefined}, "{} is undefined, so give {} an IMPLICIT_DEF in {} and no copy.",
                  context_.name(source.reg), context_.name(phi.incoming),
                  Context::name(*source.from));
  }

  /// A PHI kept its source alive to the end of the predecessor. Once no PHI does, it dies at its
  /// last reader there, which is returned.
  const MachineInstr *killSource(const Source &source, const Place &usual) {
    if (!variables_ || pendingReads_[{source.from, source.reg}] > 0 ||
        variables_->isLiveOut(source.reg, *source.from))
      return nullptr;
    for (MachineInstr &instr : reverse(usual.block)) {
      if (instr.isDebugInstr() || !instr.readsRegister(source.reg, nullptr))
        continue;
      variables_->addVirtualRegisterKilled(source.reg, instr);
      variables_->getVarInfo(source.reg).AliveBlocks.reset(source.from->getNumber());
      return &instr;
    }
    return nullptr;
  }

  void eraseUnusedUndefs() {
    for (MachineInstr *definition : bypassedUndefs_) {
      const Register reg = definition->getOperand(0).getReg();
      if (!context_.registers.use_nodbg_empty(reg))
        continue;
      upkeep_.erase(*definition);
      context_.tell({definition}, "Nothing reads {} now: erase its IMPLICIT_DEF.",
                    context_.name(reg));
    }
  }

  using Signature = std::vector<std::tuple<unsigned, unsigned, int>>;

  Context &context_;
  LiveVariables *variables_;
  IntervalUpkeep upkeep_;
  /// How many PHIs that are still to be lowered read a register at the end of a block.
  DenseMap<std::pair<const MachineBasicBlock *, Register>, unsigned> pendingReads_;
  std::map<Signature, Register> sharedIncoming_;
  SetVector<MachineInstr *> bypassedUndefs_;
};

} // namespace

void eliminatePhis(Context &context) {
  splitPhiEdges(context);
  context.registers.leaveSSA();
  if (Elimination(context).run() == 0)
    context.note("phi-copies does not apply, as this function has no PHI.");
}

} // namespace mirscope::fixes
