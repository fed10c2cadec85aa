#include "capture/hooks.h"

#include "capture/wrap.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/TypeFinder.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/Timer.h>

namespace mirscope::capture {

using llvm::MachineBasicBlock;
using llvm::MachineFunction;
using llvm::MachineInstr;
using InstrIterator = MachineBasicBlock::instr_iterator;

namespace {

PassListener *theListener = nullptr;
const std::vector<llvm::StructType *> *lentTypes = nullptr;

EditListener *editsOf(const MachineFunction *function) {
  return theListener != nullptr && function != nullptr ? theListener->editListener(*function)
                                                       : nullptr;
}

/// A pass manager says what it runs a pass on only in the entry that it leaves for crash reports,
/// whose fields are private. An explicit instantiation may name them.
using CrashEntry = llvm::PassManagerPrettyStackEntry;
struct CrashEntryFields {
  const llvm::Pass *pass;
  const llvm::Value *value;
  const llvm::Module *module;
};
CrashEntryFields fieldsOf(const CrashEntry &entry);
template <auto Pass, auto Value, auto Module> struct CrashEntryReader {
  friend CrashEntryFields fieldsOf(const CrashEntry &entry) {
    return {entry.*Pass, entry.*Value, entry.*Module};
  }
};
template struct CrashEntryReader<&CrashEntry::P, &CrashEntry::V, &CrashEntry::M>;

std::vector<llvm::StructType *> &resultOf(llvm::TypeFinder &finder);
template <auto Types> struct TypeFinderReader {
  friend std::vector<llvm::StructType *> &resultOf(llvm::TypeFinder &finder) {
    return finder.*Types;
  }
};
template struct TypeFinderReader<&llvm::TypeFinder::StructTypes>;

PassUnit unitOf(const llvm::Pass &pass) {
  const auto *entry =
      static_cast<const llvm::PrettyStackTraceEntry *>(llvm::SavePrettyStackState());
  if (entry == nullptr)
    return {};
  const CrashEntryFields fields = fieldsOf(*static_cast<const CrashEntry *>(entry));
  if (fields.pass != &pass)
    return {};
  if (const auto *function = llvm::dyn_cast_if_present<llvm::Function>(fields.value))
    return {PassUnit::Kind::Function, function};
  if (const auto *block = llvm::dyn_cast_if_present<llvm::BasicBlock>(fields.value))
    return {PassUnit::Kind::PartOfFunction, block->getParent()};
  return {fields.module != nullptr ? PassUnit::Kind::Module : PassUnit::Kind::None};
}

} // namespace

void listen(PassListener *passListener) { theListener = passListener; }

void withStructTypes(const std::vector<llvm::StructType *> &types,
                     llvm::function_ref<void()> print) {
  const llvm::SaveAndRestore lending(lentTypes, &types);
  print();
}

// clang-format off
MIRSCOPE_HOOK(GetPassTimer, llvm::Timer *, (llvm::Pass *pass),
              "_ZN4llvm12getPassTimerEPNS_4PassE") {
  if (theListener != nullptr)
    theListener->turningTo(*pass, unitOf(*pass));
  return realGetPassTimer(pass);
}

MIRSCOPE_HOOK(RunOnFunction, bool, (llvm::Pass *pass, llvm::Function &function),
              "_ZN4llvm19MachineFunctionPass13runOnFunctionERNS_8FunctionE") {
  const auto run = [&] { return realRunOnFunction(pass, function); };
  return theListener != nullptr ? theListener->runMachinePass(*pass, function, run) : run();
}

MIRSCOPE_HOOK(HandleInsertion, void, (MachineFunction *function, MachineInstr &instr),
              "_ZN4llvm15MachineFunction15handleInsertionERNS_12MachineInstrE") {
  if (EditListener *edits = editsOf(function))
    edits->inserting(instr);
  realHandleInsertion(function, instr);
}

MIRSCOPE_HOOK(HandleRemoval, void, (MachineFunction *function, MachineInstr &instr),
              "_ZN4llvm15MachineFunction13handleRemovalERNS_12MachineInstrE") {
  if (EditListener *edits = editsOf(function))
    edits->removing(instr);
  realHandleRemoval(function, instr);
}

MIRSCOPE_HOOK(DeleteInstr, void, (MachineFunction *function, MachineInstr *instr),
              "_ZN4llvm15MachineFunction18deleteMachineInstrEPNS_12MachineInstrE") {
  if (EditListener *edits = editsOf(function); edits == nullptr || edits->deleting(*instr))
    realDeleteInstr(function, instr);
}

// Every way to change an operand's register goes through these two.
MIRSCOPE_HOOK(AddToUseList, void, (llvm::MachineRegisterInfo *registers, llvm::MachineOperand *operand),
              "_ZN4llvm19MachineRegisterInfo22addRegOperandToUseListEPNS_14MachineOperandE") {
  if (EditListener *edits = editsOf(&registers->getMF()))
    edits->changing(*operand->getParent(), operand->getReg().isVirtual() ? operand->getReg().id() : 0);
  realAddToUseList(registers, operand);
}

MIRSCOPE_HOOK(RemoveFromUseList, void, (llvm::MachineRegisterInfo *registers, llvm::MachineOperand *operand),
              "_ZN4llvm19MachineRegisterInfo27removeRegOperandFromUseListEPNS_14MachineOperandE") {
  if (EditListener *edits = editsOf(&registers->getMF()))
    edits->changing(*operand->getParent(), 0);
  realRemoveFromUseList(registers, operand);
}

MIRSCOPE_HOOK(SetDesc, void, (MachineInstr *instr, const llvm::MCInstrDesc &description),
              "_ZN4llvm12MachineInstr7setDescERKNS_11MCInstrDescE") {
  if (EditListener *edits = instr->getParent() != nullptr ? editsOf(instr->getMF()) : nullptr)
    edits->changing(*instr, 0);
  realSetDesc(instr, description);
}

MIRSCOPE_HOOK(CloneInstr, MachineInstr *, (MachineFunction *function, const MachineInstr *original),
              "_ZN4llvm15MachineFunction17CloneMachineInstrEPKNS_12MachineInstrE") {
  MachineInstr *clone = realCloneInstr(function, original);
  if (EditListener *edits = editsOf(function))
    edits->cloned(*original, *clone);
  return clone;
}

// This has CloneMachineInstr inlined.
MIRSCOPE_HOOK(CloneBundle, MachineInstr *,
              (MachineFunction *function, MachineBasicBlock &block,
               MachineBasicBlock::iterator before, const MachineInstr &original),
              "_ZN4llvm15MachineFunction23cloneMachineInstrBundleERNS_17MachineBasicBlockENS_26MachineInstrBundleIteratorINS_12MachineInstrELb0EEERKS4_") {
  MachineInstr *first = realCloneBundle(function, block, before, original);
  EditListener *edits = editsOf(function);
  const MachineInstr *from = &original;
  for (const MachineInstr *to = first; edits != nullptr; to = to->getNextNode()) {
    edits->cloned(*from, *to);
    if (!from->isBundledWithSucc())
      break;
    from = from->getNextNode();
  }
  return first;
}

MIRSCOPE_HOOK(TransferNodes, void, (void *to, void *from, InstrIterator first, InstrIterator end),
              "_ZN4llvm12ilist_traitsINS_12MachineInstrEE21transferNodesFromListERS2_NS_14ilist_iteratorINS_12ilist_detail12node_optionsIS1_Lb1ELb1EvLb0EvEELb0ELb0EEES8_") {
  if (EditListener *edits = first != end ? editsOf(first->getMF()) : nullptr)
    edits->moving(*first, *std::prev(end));
  realTransferNodes(to, from, first, end);
}

// This has transferNodesFromList inlined.
MIRSCOPE_HOOK(SplitAt, MachineBasicBlock *,
              (MachineBasicBlock *block, MachineInstr &last, bool updateLiveIns,
               llvm::LiveIntervals *intervals),
              "_ZN4llvm17MachineBasicBlock7splitAtERNS_12MachineInstrEbPNS_13LiveIntervalsE") {
  MachineBasicBlock *rest = realSplitAt(block, last, updateLiveIns, intervals);
  if (EditListener *edits = rest != block && !rest->empty() ? editsOf(rest->getParent()) : nullptr)
    edits->moving(rest->instr_front(), rest->instr_back());
  return rest;
}

MIRSCOPE_HOOK(DestroyBlock, void, (MachineBasicBlock *block), "_ZN4llvm17MachineBasicBlockD1Ev") {
  if (EditListener *edits = editsOf(block->getParent()))
    edits->deletingBlock(*block, [&] { realDestroyBlock(block); });
  else
    realDestroyBlock(block);
}

MIRSCOPE_HOOK(Verify, bool,
              (const MachineFunction *function, llvm::Pass *pass, const char *banner,
               llvm::raw_ostream *out, bool abortOnError),
              "_ZNK4llvm15MachineFunction6verifyEPNS_4PassEPKcPNS_11raw_ostreamEb") {
  return (theListener == nullptr && abortOnError) ||
         realVerify(function, pass, banner, out, abortOnError);
}

MIRSCOPE_HOOK(FindTypes, void,
              (llvm::TypeFinder *finder, const llvm::Module &module, bool onlyNamed),
              "_ZN4llvm10TypeFinder3runERKNS_6ModuleEb") {
  if (lentTypes != nullptr)
    resultOf(*finder) = *lentTypes;
  else
    realFindTypes(finder, module, onlyNamed);
}
// clang-format on

} // namespace mirscope::capture
