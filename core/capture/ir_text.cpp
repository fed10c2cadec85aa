#include "capture/ir_text.h"

#include "capture/hooks.h"
#include "support/text.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/TypeFinder.h>
#include <llvm/Support/raw_ostream.h>

namespace mirscope::capture {
namespace {

/// Where an instruction packs its alignment, ordering, volatility, predicate or kind of call.
struct PackedState : llvm::Value {
  static unsigned of(const llvm::Value &value) {
    return (value.*&PackedState::getSubclassDataFromValue)();
  }
};

void addInstruction(const llvm::Instruction &instr, Fingerprint &print) {
  print.add(&instr);
  print.add(instr.getType());
  print.add(instr.getOpcode() | (instr.getRawSubclassOptionalData() << 16U));
  print.add(PackedState::of(instr));
  print.add(instr.getName().size());
  print.add(instr.getDebugLoc().getAsMDNode());
  for (const llvm::Use &operand : instr.operands())
    print.add(operand.get());
  if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(&instr)) {
    for (const llvm::BasicBlock *from : phi->blocks())
      print.add(from);
  } else if (const auto scope = llvm::getAtomicSyncScopeID(&instr)) {
    print.add(*scope);
  } else if (const auto *address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instr)) {
    print.add(address->getSourceElementType());
  } else if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instr)) {
    print.add(call->getAttributes().getRawPointer());
  } else if (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instr)) {
    print.add(shuffle->getShuffleMaskForBitcode());
  } else if (const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instr)) {
    print.add(slot->getAllocatedType());
  }
  if (!instr.hasMetadataOtherThanDebugLoc())
    return;
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>> attached;
  instr.getAllMetadataOtherThanDebugLoc(attached);
  for (const auto &[kind, node] : attached) {
    print.add(kind);
    print.add(node);
  }
}

Fingerprint fingerprintOf(const llvm::Function &function) {
  Fingerprint print;
  print.add(&function);
  for (const llvm::Argument &argument : function.args())
    print.add(argument.getAttributes().getNumAttributes());
  for (const llvm::BasicBlock &block : function) {
    print.add(&block);
    print.add(block.getName().size());
    for (const llvm::Instruction &instr : block)
      addInstruction(instr, print);
  }
  return print;
}

} // namespace

std::string IrPrinter::textOf(const llvm::Function &function) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  // Unbuffered, LLVM would count the column anew for each word.
  out.SetBuffered();
  withStructTypes(structs_, [&] {
    // Numbering all metadata as MIR does walks the module, so that is kept for debug locations.
    if (function.getSubprogram() != nullptr)
      static_cast<const llvm::Value &>(function).print(out);
    else
      function.print(out);
  });
  out.flush();
  text.erase(0, text.find_first_not_of('\n'));
  return text;
}

IrText IrPrinter::print(const llvm::Function &function) {
  IrText ir{textOf(function)};
  // A type that has no number prints as its address.
  if (contains(ir.text, "%\"type 0x")) {
    llvm::TypeFinder found;
    found.run(*function.getParent(), false);
    for (llvm::StructType *type : found)
      if (!type->hasName() && !llvm::is_contained(structs_, type))
        structs_.push_back(type);
    ir.text = textOf(function);
  }
  for (const llvm::BasicBlock &block : function) {
    ir.instrs += block.size();
    ir.phis += std::distance(block.phis().begin(), block.phis().end());
  }
  return ir;
}

const IrRef &IrTracker::read(const llvm::Function &function, IrPrinter &printer) {
  const Fingerprint now = fingerprintOf(function);
  if (text_ && now == fingerprint_)
    return text_;
  fingerprint_ = now;
  if (IrText ir = printer.print(function); !text_ || ir.text != text_->text)
    text_ = std::make_shared<const IrText>(std::move(ir));
  return text_;
}

} // namespace mirscope::capture
