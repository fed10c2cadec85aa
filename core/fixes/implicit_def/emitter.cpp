// CopyToReg of an undefined value, on the real SelectionDAG.
//
//   t1 = IMPLICIT_DEF              off   %12 = IMPLICIT_DEF      on   %9 = IMPLICIT_DEF
//   CopyToReg %9, t1                     %9 = COPY %12                %8 = IMPLICIT_DEF
//   CopyToReg %8, t1                     %13 = IMPLICIT_DEF
//                                        %8 = COPY %13
//
// LLVM's emitter is private, but each block's DAG is handed to the scheduler just before it is
// emitted. There we decide what each such node must become, and for off we edit the DAG so that
// today's emitter makes the old code. Afterwards each decision is checked against what it made.
#include "fixes/algorithms.h"
#include "fixes/context.h"

#include <llvm/CodeGen/FunctionLoweringInfo.h>
#include <llvm/CodeGen/SchedulerRegistry.h>
#include <llvm/CodeGen/SelectionDAG.h>
#include <llvm/CodeGen/SelectionDAGISel.h>
#include <llvm/Support/CommandLine.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

/// One CopyToReg of an undefined node.
struct UndefinedCopy {
  Register destination;
  std::string type;
  /// Of the undefined node, which all undefined values of its type in the block share.
  std::size_t users = 0;
  bool keepsCopy = false;
};

struct EmittedBlock {
  MachineBasicBlock *block = nullptr;
  std::vector<UndefinedCopy> copies;
};

bool copiesUndefined(const SDNode &node) {
  if (node.getOpcode() != ISD::CopyToReg)
    return false;
  const SDValue source = node.getOperand(2);
  return source.isMachineOpcode() && source.getMachineOpcode() == TargetOpcode::IMPLICIT_DEF;
}

/// Sends the value through a new register. Glue keeps the two halves side by side.
void keepCopy(SelectionDAG &dag, SDNode &copy, Register destination) {
  MachineRegisterInfo &registers = dag.getMachineFunction().getRegInfo();
  const Register between = registers.createVirtualRegister(registers.getRegClass(destination));
  const SDLoc location(&copy);
  const SDValue value = copy.getOperand(2);
  const SDValue glue = copy.getNumOperands() > 3 ? copy.getOperand(3) : SDValue();
  const SDValue define = dag.getCopyToReg(copy.getOperand(0), location, between, value, glue);
  const SDValue read =
      dag.getCopyToReg(define, location, destination,
                       dag.getRegister(between, value.getValueType()), define.getValue(1));
  for (unsigned result = 0; result < copy.getNumValues(); ++result)
    dag.ReplaceAllUsesOfValueWith(SDValue(&copy, result), read.getValue(result));
  dag.RemoveDeadNode(&copy);
}

/// Stands in for the scheduler that `-pre-RA-sched` names, while it lives.
class DagWatch {
public:
  explicit DagWatch(FixMode mode) : mode_(mode), scheduler_(option().getValue()) {
    active = this;
    option().setValue(&schedule);
  }
  DagWatch(const DagWatch &) = delete;
  DagWatch &operator=(const DagWatch &) = delete;
  ~DagWatch() {
    option().setValue(scheduler_);
    active = nullptr;
  }

  /// In the order of their emission.
  std::vector<EmittedBlock> &blocks() { return blocks_; }

private:
  using Factory = RegisterScheduler::FunctionPassCtor;
  using Option = cl::opt<Factory, false, RegisterPassParser<RegisterScheduler>>;

  static Option &option() {
    return *static_cast<Option *>(cl::getRegisteredOptions().lookup("pre-RA-sched"));
  }

  static ScheduleDAGSDNodes *schedule(SelectionDAGISel *selector, CodeGenOptLevel level) {
    active->decide(*selector->CurDAG, *selector->FuncInfo->MBB);
    return active->scheduler_(selector, level);
  }

  void decide(SelectionDAG &dag, MachineBasicBlock &block) {
    EmittedBlock emitted{&block, {}};
    std::vector<std::pair<SDNode *, Register>> toEdit;
    for (SDNode &node : dag.allnodes()) {
      if (!copiesUndefined(node))
        continue;
      const Register destination = cast<RegisterSDNode>(node.getOperand(1))->getReg();
      const SDValue value = node.getOperand(2);
      const std::size_t users = value->use_size();
      // mode: off
      const bool oldRuleKeeps = mode_ == FixMode::Off && users > 1;
      // mode: all
      emitted.copies.push_back({destination, value.getValueType().getEVTString(), users,
                                destination.isPhysical() || oldRuleKeeps});
      if (oldRuleKeeps && destination.isVirtual())
        toEdit.emplace_back(&node, destination);
    }
    for (const auto &[node, destination] : toEdit)
      keepCopy(dag, *node, destination);
    if (!emitted.copies.empty())
      blocks_.push_back(std::move(emitted));
  }

  static inline DagWatch *active = nullptr;
  FixMode mode_;
  Factory scheduler_;
  std::vector<EmittedBlock> blocks_;
};

const MachineInstr *undefinedSource(const Context &context, const MachineInstr &instr) {
  if (!instr.isCopy() || !instr.getOperand(1).getReg().isVirtual())
    return nullptr;
  const MachineInstr *source = context.registers.getUniqueVRegDef(instr.getOperand(1).getReg());
  return source && source->isImplicitDef() ? source : nullptr;
}

bool isAsDecided(const Context &context, const MachineInstr &instr, const UndefinedCopy &copy) {
  return (copy.keepsCopy ? undefinedSource(context, instr) != nullptr : instr.isImplicitDef()) &&
         instr.getOperand(0).getReg() == copy.destination;
}

void narrate(Context &context, const MachineInstr &instr, const UndefinedCopy &copy) {
  const std::string destination = context.name(copy.destination);
  const std::string node = fmt::format(
      "CopyToReg {} reads the undefined {} node, which has {} in {}", destination, copy.type,
      counted(copy.users, "user", "users"), Context::name(*instr.getParent()));
  if (!copy.keepsCopy) {
    const std::string outcome =
        fmt::format("define {} with IMPLICIT_DEF, and emit no copy.", destination);
    if (copy.users == 1)
      return context.tellAfter(&instr, {&instr}, node + ". This is the only one: " + outcome);
    // mode: on
    return context.tellAfter(&instr, {&instr}, node + ". Their number does not matter: " + outcome);
    // mode: all
  }
  const MachineInstr *source = undefinedSource(context, instr);
  const std::string outcome = "give this use an IMPLICIT_DEF of its own.";
  if (copy.destination.isPhysical())
    context.tellAfter(source, {source}, node + ". The destination is physical: " + outcome);
  // mode: off
  else
    context.tellAfter(source, {source}, node + ". That is more than one: " + outcome);
  // mode: all
  context.tellAfter(&instr, {&instr, source},
                    fmt::format("Emit the COPY of it to {}.", destination));
}

} // namespace

void selectWithUndefinedCopies(Context &context) {
  DagWatch watch(context.mode);
  context.runStock();

  std::size_t confirmed = 0;
  for (EmittedBlock &emitted : watch.blocks()) {
    for (const MachineInstr &instr : *emitted.block) {
      const auto copy = find_if(emitted.copies, [&](const UndefinedCopy &candidate) {
        return isAsDecided(context, instr, candidate);
      });
      if (copy == emitted.copies.end())
        continue;
      narrate(context, instr, *copy);
      emitted.copies.erase(copy);
      ++confirmed;
    }
    for (const UndefinedCopy &copy : emitted.copies)
      context.note(fmt::format("The emitter did not make of CopyToReg {} in {} what was expected, "
                               "so no step tells of it.",
                               context.name(copy.destination), Context::name(*emitted.block)));
  }
  if (watch.blocks().empty())
    context.note("implicit-def does not apply, as no CopyToReg in this function's DAGs reads an "
                 "undefined value. A PHI of a struct or a vector with an undef input makes some.");
  context.tell({}, "LLVM's own emitter makes the rest of the function.{}",
               confirmed == 0 ? ""
                              : fmt::format(" Its code agrees with {} above.",
                                            counted(confirmed, "decision", "decisions")));
}

} // namespace mirscope::fixes
