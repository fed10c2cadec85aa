#include "capture/evaluate/interpreter.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Operator.h>

namespace mirscope::capture {
namespace {

using End = Evaluation::End;

/// Poison where a scalar is not as an attribute or metadata promises.
void holdTo(Datum &datum, const std::optional<llvm::ConstantRange> &range,
            llvm::FPClassTest excluded) {
  for (Scalar &scalar : datum) {
    const auto *integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(scalar.value);
    const auto *real = llvm::dyn_cast_or_null<llvm::ConstantFP>(scalar.value);
    if (scalar.doubts == 0 &&
        ((integer != nullptr && range && !range->contains(integer->getValue())) ||
         (real != nullptr && (real->getValueAPF().classify() & excluded) != llvm::fcNone)))
      scalar = {};
  }
}

std::optional<llvm::ConstantRange> rangeOf(const llvm::Instruction &instr) {
  if (const llvm::MDNode *range = instr.getMetadata(llvm::LLVMContext::MD_range))
    return llvm::getConstantRangeFromMetadata(*range);
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instr);
  return call != nullptr ? call->getRange() : std::nullopt;
}

/// An intrinsic needs a pointer or a descriptor for that, whatever its attributes say.
bool mayWrite(const llvm::CallBase &call) {
  const auto isNumber = [](const llvm::Use &it) {
    return it->getType()->isIntegerTy() || it->getType()->isFloatingPointTy();
  };
  return !call.isLifetimeStartOrEnd() && !call.onlyReadsMemory() &&
         !call.onlyAccessesInaccessibleMemory() &&
         (call.getIntrinsicID() == llvm::Intrinsic::not_intrinsic ||
          !llvm::all_of(call.args(), isNumber));
}

/// These switch lanes on or off, or end the wave.
bool steersWave(llvm::Intrinsic::ID id) {
  using namespace llvm::Intrinsic;
  return llvm::is_contained<ID>({amdgcn_kill, amdgcn_wqm_demote, amdgcn_init_exec,
                                 amdgcn_init_exec_from_input, amdgcn_init_whole_wave, amdgcn_endpgm,
                                 amdgcn_cs_chain, trap, debugtrap, ubsantrap, set_rounding,
                                 set_fpenv, set_fpmode, amdgcn_s_setreg},
                                id);
}

} // namespace

class Interpreter::Activation {
public:
  Activation(Interpreter &interpreter, World &world, unsigned lane, Evaluation &result)
      : interpreter_(interpreter), function_(interpreter.function_),
        layout_(function_.getDataLayout()), world_(world), lane_(lane), result_(result),
        memory_(function_, world, result.lane) {}

  End run() {
    const std::size_t fuel = 400 + (6 * interpreter_.size());
    bindArguments();
    const llvm::BasicBlock *previous = nullptr;
    for (const llvm::BasicBlock *block = &function_.getEntryBlock(); !end_;
         previous = std::exchange(block, leave(*block))) {
      path_.push_back(block);
      enter(*block, previous);
      for (const llvm::Instruction &instr :
           llvm::make_range(block->getFirstNonPHIIt(), block->getTerminator()->getIterator()))
        if (!end_)
          define(instr, execute(instr));
      result_.steps += block->size();
      if (!end_ && result_.steps > fuel)
        end_ = End::OutOfFuel;
    }
    if (end_ == End::Returned)
      interpreter_.reached_.insert_range(path_);
    result_.storers = memory_.storers();
    return *end_;
  }

private:
  void define(const llvm::Value &value, Datum datum) {
    interpreter_.values_[interpreter_.slots_.lookup(&value)] = std::move(datum);
  }

  Datum undefinedBehaviour() {
    end_ = end_.value_or(End::UndefinedBehaviour);
    return {};
  }

  Datum valueOf(const llvm::Value *value) {
    if (llvm::isa<llvm::Instruction, llvm::Argument>(value))
      return interpreter_.values_[interpreter_.slots_.lookup(value)];
    auto *constant = llvm::dyn_cast<llvm::Constant>(const_cast<llvm::Value *>(value));
    llvm::Type *type = value->getType();
    if (constant == nullptr || llvm::isa<llvm::UndefValue>(constant))
      return Datum(leavesOf(type, layout_).size());
    if (const auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(constant))
      return fold(*llvm::cast<llvm::Operator>(expression));
    if (const auto *global = llvm::dyn_cast<llvm::GlobalValue>(constant))
      return {memory_.addressOf(*global)};
    if (type->isVectorTy() || type->isAggregateType()) {
      Datum datum;
      for (unsigned i = 0; const llvm::Constant *element = constant->getAggregateElement(i); ++i)
        datum.append(valueOf(element));
      return datum;
    }
    if (llvm::isa<llvm::ConstantPointerNull>(constant))
      return {scalarOf(type, llvm::APInt(layout_.getTypeSizeInBits(type), 0))};
    return llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(constant) ? Datum{{constant}}
                                                                    : unknownDatum(type, layout_);
  }

  llvm::SmallVector<Datum, 3> valuesOf(llvm::User::const_op_range operands) {
    llvm::SmallVector<Datum, 3> values;
    for (const llvm::Value *operand : operands)
      values.push_back(valueOf(operand));
    return values;
  }

  Datum fold(const llvm::Operator &op) {
    std::optional<Datum> datum = interpreter_.folder_.fold(op, valuesOf(op.operands()));
    return datum ? std::move(*datum) : undefinedBehaviour();
  }

  Datum load(const LaneMemory::Access &access, llvm::Type *type) {
    const std::optional<BitString> bits = memory_.load(access, type);
    if (!bits)
      return undefinedBehaviour();
    // The rest of the last byte is only known to be zero after a store of the same type.
    const unsigned size = layout_.getTypeSizeInBits(type);
    const bool isPadded = bits->bits.getActiveBits() > size;
    Datum datum;
    for (const Leaf &leaf : leavesOf(type, layout_)) {
      datum.push_back(isPadded ? Scalar{} : bits->read(leaf));
      memory_.findExtent(datum.back(), *leaf.type);
    }
    return datum;
  }

  Scalar kernelArgumentsAt(llvm::Type *type, std::uint64_t offset) const {
    return scalarOf(type, llvm::APInt(64, isa::kernelArguments + offset));
  }

  void bindArguments() {
    const bool isKernel = function_.hasKernelCallingConv();
    const std::vector<std::uint64_t> offsets =
        isKernel ? layOutKernelArguments(function_) : std::vector<std::uint64_t>();
    for (const llvm::Argument &argument : function_.args()) {
      llvm::Type *type = argument.getType();
      Datum datum;
      if (argument.hasAttribute("amdgpu-hidden-argument") ||
          (isKernel && offsets.back() >= isa::mostArgumentBytes) ||
          (isKernel && argument.hasByRefAttr() && layout_.getTypeSizeInBits(type) != 64)) {
        datum = unknownDatum(type, layout_);
      } else if (isKernel) {
        const Scalar place = kernelArgumentsAt(llvm::Type::getInt64Ty(type->getContext()),
                                               offsets[argument.getArgNo()]);
        datum = argument.hasByRefAttr()
                    ? Datum{place}
                    : load({nullptr, place, indexOf(AddressSpace::Constant)}, type);
      } else {
        datum = world_.argument(argument, lane_);
        result_.dependsOnLane |= !argument.hasInRegAttr() && !argument.use_empty();
        for (const auto &[scalar, leaf] : llvm::zip(datum, leavesOf(type, layout_)))
          memory_.findExtent(scalar, *leaf.type);
      }
      result_.arguments.push_back(datum);
      holdTo(datum, argument.getRange(), argument.getNoFPClass());
      define(argument, std::move(datum));
    }
  }

  void enter(const llvm::BasicBlock &block, const llvm::BasicBlock *previous) {
    llvm::SmallVector<Datum, 8> incoming;
    for (const llvm::PHINode &phi : block.phis())
      incoming.push_back(valueOf(phi.getIncomingValueForBlock(previous)));
    for (const auto &[phi, datum] : llvm::zip(block.phis(), incoming))
      define(phi, std::move(datum));
  }

  const llvm::BasicBlock *leave(const llvm::BasicBlock &block) {
    const llvm::Instruction *last = block.getTerminator();
    const auto *branch = llvm::dyn_cast<llvm::BranchInst>(last);
    if (end_ || (branch != nullptr && branch->isUnconditional()))
      return end_ ? nullptr : branch->getSuccessor(0);
    if (llvm::isa<llvm::ReturnInst>(last)) {
      result_.last = last;
      result_.returned = last->getNumOperands() > 0 ? valueOf(last->getOperand(0)) : Datum();
      const llvm::Attribute range = function_.getRetAttribute(llvm::Attribute::Range);
      holdTo(result_.returned, range.isValid() ? std::optional(range.getRange()) : std::nullopt,
             function_.getAttributes().getRetNoFPClass());
      end_ = end_.value_or(End::Returned);
      return nullptr;
    }
    const Datum condition = llvm::isa<llvm::BranchInst, llvm::SwitchInst>(last)
                                ? valueOf(last->getOperand(0))
                                : Datum();
    if (condition.empty() || condition[0].value == nullptr) {
      undefinedBehaviour();
      return nullptr;
    }
    result_.lane.isUnsteady |= condition[0].doubts != 0;
    if (branch != nullptr)
      return branch->getSuccessor(condition[0].bits().isZero() ? 1 : 0);
    return llvm::cast<llvm::SwitchInst>(last)
        ->findCaseValue(llvm::cast<llvm::ConstantInt>(condition[0].value))
        ->getCaseSuccessor();
  }

  LaneMemory::Access accessTo(const llvm::Instruction &instr, const llvm::Value *pointer,
                              llvm::MaybeAlign alignment) {
    const Datum address = valueOf(pointer);
    return {&instr, address.empty() ? Scalar{} : address[0],
            pointer->getType()->getPointerAddressSpace(), alignment.valueOrOne().value()};
  }

  Datum fillMemory(const llvm::MemIntrinsic &call) {
    constexpr std::uint64_t mostBytes = 2048;
    const Scalar length = valueOf(call.getLength())[0];
    if (length.value == nullptr || length.doubts != 0 || length.bits().ugt(mostBytes)) {
      end_ = End::OutOfFuel;
      return {};
    }
    const std::uint64_t bytes = length.bits().getZExtValue();
    if (bytes == 0)
      return {};
    result_.steps += bytes / 8;
    auto *type = llvm::FixedVectorType::get(llvm::Type::getInt8Ty(call.getContext()), bytes);
    const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&call);
    const LaneMemory::Access to = accessTo(call, call.getRawDest(), call.getDestAlign());
    std::optional<BitString> value;
    if (copy == nullptr) {
      value.emplace(Datum(bytes, valueOf(call.getArgOperand(1))[0]), type, layout_, 8 * bytes);
    } else {
      const LaneMemory::Access from = accessTo(call, copy->getRawSource(), copy->getSourceAlign());
      value = memory_.load(from, type);
      if (value && to.pointer.value != nullptr && llvm::isa<llvm::MemCpyInst>(call) &&
          from.space == to.space &&
          llvm::APIntOps::abdu(to.pointer.bits(), from.pointer.bits()).ult(bytes))
        value.reset();
    }
    return value && memory_.store(to, *value) ? Datum() : undefinedBehaviour();
  }

  /// A mask is here just the bit of this lane: it is to run later, or has left its loop.
  std::optional<Datum> structured(const llvm::CallBase &call, llvm::ArrayRef<Datum> in) {
    const llvm::Intrinsic::ID id = call.getIntrinsicID();
    using namespace llvm::Intrinsic;
    if (!llvm::is_contained<ID>(
            {amdgcn_if, amdgcn_else, amdgcn_if_break, amdgcn_loop, amdgcn_end_cf}, id))
      return std::nullopt;
    Datum result = unknownDatum(call.getType(), layout_);
    const bool isSet = llvm::any_of(
        in, [](const Datum &it) { return it[0].value != nullptr && !it[0].bits().isZero(); });
    for (std::size_t i = 0; i < result.size(); ++i) {
      const Doubts doubts = in.front()[0].doubts | in.back()[0].doubts;
      result[i] = in[0][0].value == nullptr
                      ? Scalar{}
                      : Scalar{llvm::ConstantInt::get(result[i].value->getType(),
                                                      isSet != (i == 1) ? 1 : 0),
                               doubts};
    }
    return result;
  }

  std::optional<Datum> launchValue(const llvm::CallBase &call) {
    using namespace llvm::Intrinsic;
    constexpr std::array<ID, 3> items{amdgcn_workitem_id_x, amdgcn_workitem_id_y,
                                      amdgcn_workitem_id_z};
    constexpr std::array<ID, 3> groups{amdgcn_workgroup_id_x, amdgcn_workgroup_id_y,
                                       amdgcn_workgroup_id_z};
    const ID id = call.getIntrinsicID();
    if (id == amdgcn_kernarg_segment_ptr && function_.hasKernelCallingConv())
      return Datum{kernelArgumentsAt(call.getType(), 0)};
    if (const auto offset =
            id == amdgcn_implicitarg_ptr ? findHiddenArguments(function_) : std::nullopt) {
      world_.fillGroupSizes(*offset);
      return Datum{kernelArgumentsAt(call.getType(), *offset)};
    }
    for (unsigned axis = 0; axis < 3; ++axis)
      if (id == items[axis] || id == groups[axis]) {
        result_.dependsOnLane |= id == items[0];
        const std::string attribute =
            std::string(id == items[axis] ? "amdgpu-no-workitem-id-" : "amdgpu-no-workgroup-id-") +
            "xyz"[axis];
        // A kernel always gets x, so clang leaves that attribute on kernels that read it.
        const bool isGiven = function_.hasKernelCallingConv()
                                 ? axis == 0 || !function_.hasFnAttribute(attribute)
                                 : function_.getCallingConv() == llvm::CallingConv::C &&
                                       !function_.hasFnAttribute(attribute);
        return Datum{
            {llvm::ConstantInt::get(call.getType(), id == items[axis] ? world_.workItem(axis, lane_)
                                                                      : world_.workGroup(axis)),
             isGiven ? Doubts{0} : doubt::unknown}};
      }
    return std::nullopt;
  }

  Datum call(const llvm::CallBase &call) {
    if (const auto *fill = llvm::dyn_cast<llvm::MemIntrinsic>(&call))
      return fillMemory(*fill);
    const auto arguments = valuesOf(call.args());
    const llvm::Intrinsic::ID id = call.getIntrinsicID();
    if (end_ || steersWave(id) || call.doesNotReturn()) {
      end_ = end_.value_or(End::Stopped);
      return {};
    }
    if (id == llvm::Intrinsic::assume)
      return arguments[0][0].value == nullptr ||
                     (arguments[0][0].doubts == 0 && arguments[0][0].bits().isZero())
                 ? undefinedBehaviour()
                 : Datum();
    if (id == llvm::Intrinsic::expect)
      return arguments[0];
    for (const auto &known : {structured(call, arguments), launchValue(call)})
      if (known)
        return *known;
    if (auto datum = interpreter_.folder_.foldCall(call, arguments))
      return std::move(*datum);
    if (mayWrite(call))
      memory_.forget();
    result_.lane.doesMore |= !call.isLifetimeStartOrEnd() && call.mayHaveSideEffects() &&
                             llvm::any_of(call.args(), [](const llvm::Use &it) {
                               return !llvm::isa<llvm::Constant>(it);
                             });
    result_.dependsOnLane = true;
    // Where all lanes agree these give their operand, which is then the best guess.
    if (call.isConvergent() && call.arg_size() == 1 &&
        call.getType() == call.getArgOperand(0)->getType() && arguments[0].size() == 1 &&
        arguments[0][0].value != nullptr)
      return {{arguments[0][0].value, doubt::unknown}};
    return unknownDatum(call.getType(), layout_);
  }

  Datum execute(const llvm::Instruction &instr) {
    Datum datum;
    if (const auto *read = llvm::dyn_cast<llvm::LoadInst>(&instr)) {
      datum = load(accessTo(instr, read->getPointerOperand(), read->getAlign()), instr.getType());
      holdTo(datum, rangeOf(instr), llvm::fcNone);
    } else if (const auto *write = llvm::dyn_cast<llvm::StoreInst>(&instr)) {
      llvm::Type *type = write->getValueOperand()->getType();
      const BitString bits(valueOf(write->getValueOperand()), type, layout_,
                           layout_.getTypeStoreSizeInBits(type));
      if (!memory_.store(accessTo(instr, write->getPointerOperand(), write->getAlign()), bits))
        undefinedBehaviour();
    } else if (const auto *called = llvm::dyn_cast<llvm::CallInst>(&instr)) {
      datum = call(*called);
      holdTo(datum, rangeOf(instr), called->getRetNoFPClass());
    } else if (const auto *object = llvm::dyn_cast<llvm::AllocaInst>(&instr)) {
      const Scalar count = valueOf(object->getArraySize())[0];
      const std::uint64_t elements = count.value != nullptr && count.doubts == 0
                                         ? count.bits().getLimitedValue(1U << 24U)
                                         : 1U << 24U;
      datum = {memory_.allocate(instr.getType(),
                                elements * layout_.getTypeAllocSize(object->getAllocatedType()),
                                object->getAlign().value())};
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::VAArgInst>(instr)) {
      memory_.forget();
      datum = unknownDatum(instr.getType(), layout_);
      // An exchange that succeeds ends its loop.
      if (llvm::isa<llvm::AtomicCmpXchgInst>(instr))
        datum.back().value = llvm::ConstantInt::getTrue(instr.getContext());
    } else if (!llvm::isa<llvm::FenceInst>(instr)) {
      datum = instr.isEHPad() ? undefinedBehaviour() : fold(llvm::cast<llvm::Operator>(instr));
    }
    return datum;
  }

  Interpreter &interpreter_;
  const llvm::Function &function_;
  const llvm::DataLayout &layout_;
  World &world_;
  unsigned lane_;
  Evaluation &result_;
  LaneMemory memory_;
  std::optional<End> end_;
  std::vector<const llvm::BasicBlock *> path_;
};

Interpreter::Interpreter(const llvm::Function &function, bool keepsValues)
    : function_(function), folder_(function), keepsValues_(keepsValues) {
  for (const llvm::Argument &argument : function.args())
    slots_.try_emplace(&argument, slots_.size());
  for (const llvm::Instruction &instr : llvm::instructions(function))
    slots_.try_emplace(&instr, slots_.size());
  values_.resize(slots_.size());
}

Evaluation Interpreter::run(World &world, unsigned lane) {
  constexpr std::size_t mostValues = 4000;
  Evaluation result;
  if (keepsValues_)
    values_.assign(values_.size(), {});
  result.lane.workItem = world.workItem(0, lane);
  result.end = Activation(*this, world, lane, result).run();
  if (!keepsValues_)
    return result;
  const llvm::DataLayout &layout = function_.getDataLayout();
  for (const llvm::Instruction &instr : llvm::instructions(function_)) {
    const unsigned size = instr.getType()->isSized()
                              ? llvm::alignTo(layout.getTypeSizeInBits(instr.getType()), 32)
                              : 0;
    const BitString bits(values_[slots_.lookup(&instr)], instr.getType(), layout, size);
    for (unsigned first = 0; first < size && result.lane.values.size() < mostValues; first += 32)
      result.lane.values.push_back(wordOf(bits, first, 32));
  }
  return result;
}

bool Interpreter::hasReachedAll() const {
  return llvm::all_of(function_, [&](const llvm::BasicBlock &block) {
    return reached_.contains(&block) || llvm::isa<llvm::UnreachableInst>(block.getTerminator()) ||
           (llvm::pred_empty(&block) && !block.isEntryBlock());
  });
}

} // namespace mirscope::capture
