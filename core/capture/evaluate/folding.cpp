#include "capture/evaluate/folding.h"

#include "support/index.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Operator.h>
#include <llvm/TargetParser/TargetParser.h>

namespace mirscope::capture {
namespace {

using llvm::APFloat;
using llvm::APInt;
using Opcodes = llvm::Instruction;
namespace intrinsic = llvm::Intrinsic;

constexpr auto toNearest = APFloat::rmNearestTiesToEven;

Scalar folded(llvm::Constant *constant, Doubts doubts) {
  return {llvm::isa_and_nonnull<llvm::ConstantInt, llvm::ConstantFP>(constant) ? constant : nullptr,
          doubts};
}

const APFloat *realOf(const Scalar &scalar) {
  const auto *real = llvm::dyn_cast_or_null<llvm::ConstantFP>(scalar.value);
  return real != nullptr ? &real->getValueAPF() : nullptr;
}

Doubts doubtsOf(llvm::ArrayRef<Scalar> scalars) {
  Doubts all = 0;
  for (const Scalar &scalar : scalars)
    all |= scalar.doubts;
  return all;
}

bool hasPoison(llvm::ArrayRef<Scalar> scalars) {
  return llvm::any_of(scalars, [](const Scalar &it) { return it.value == nullptr; });
}

/// A scalar operand serves every element.
llvm::SmallVector<Scalar, 4> elementsAt(llvm::ArrayRef<Datum> operands, std::size_t index) {
  llvm::SmallVector<Scalar, 4> elements;
  for (const Datum &operand : operands)
    elements.push_back(operand[operand.size() == 1 ? 0 : index]);
  return elements;
}

bool wraps(unsigned opcode, const APInt &a, const APInt &b, bool isSigned) {
  const unsigned width = 2 * a.getBitWidth();
  const auto widen = [&](const APInt &it) { return isSigned ? it.sext(width) : it.zext(width); };
  APInt exact = widen(a).shl(b.getLimitedValue(a.getBitWidth()));
  if (opcode != Opcodes::Shl)
    exact = opcode == Opcodes::Add
                ? widen(a) + widen(b)
                : (opcode == Opcodes::Sub ? widen(a) - widen(b) : widen(a) * widen(b));
  return widen(exact.trunc(a.getBitWidth())) != exact;
}

bool breaksFlag(const llvm::Operator &op, llvm::ArrayRef<Scalar> in) {
  if (!op.hasPoisonGeneratingFlags() || realOf(in[0]) != nullptr)
    return false;
  const APInt a = in[0].bits();
  if (const auto *cut = llvm::dyn_cast<llvm::TruncInst>(&op)) {
    const unsigned bits = op.getType()->getScalarSizeInBits();
    return (cut->hasNoUnsignedWrap() && !a.isIntN(bits)) ||
           (cut->hasNoSignedWrap() && !a.isSignedIntN(bits));
  }
  if (in.size() == 1)
    return a.isNegative();
  const APInt b = in[1].bits();
  if (const auto *sum = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&op))
    return (sum->hasNoUnsignedWrap() && wraps(op.getOpcode(), a, b, false)) ||
           (sum->hasNoSignedWrap() && wraps(op.getOpcode(), a, b, true));
  switch (op.getOpcode()) {
  case Opcodes::UDiv:
    return !a.urem(b).isZero();
  case Opcodes::SDiv:
    return !a.srem(b).isZero();
  case Opcodes::Or:
    return a.intersects(b);
  case Opcodes::ICmp:
    return a.isNegative() != b.isNegative();
  default:
    return b.ugt(a.countr_zero());
  }
}

bool divisionTraps(unsigned opcode, llvm::ArrayRef<Scalar> in) {
  if (!Opcodes::isIntDivRem(opcode))
    return false;
  const bool isSigned = opcode == Opcodes::SDiv || opcode == Opcodes::SRem;
  return hasPoison(in) || (in[1].doubts == 0 && in[1].bits().isZero()) ||
         (isSigned && in[0].bits().isMinSignedValue() && in[1].bits().isAllOnes());
}

bool roundsResult(unsigned opcode, APFloat a, const APFloat &b) {
  if (opcode == Opcodes::FMul)
    return a.multiply(b, toNearest) != APFloat::opOK;
  return (opcode == Opcodes::FAdd ? a.add(b, toNearest) : a.subtract(b, toNearest)) !=
         APFloat::opOK;
}

/// How far the result of an intrinsic is fixed by its operands.
enum class Precision : std::uint8_t { Bitwise, Rounded, Extreme, Approximate };

Precision precisionOf(const llvm::CallBase &call) {
  switch (call.getIntrinsicID()) {
  case intrinsic::fabs:
  case intrinsic::copysign:
    return Precision::Bitwise;
  case intrinsic::minnum:
  case intrinsic::maxnum:
  case intrinsic::minimum:
  case intrinsic::maximum:
  case intrinsic::minimumnum:
  case intrinsic::maximumnum:
    return Precision::Extreme;
  case intrinsic::floor:
  case intrinsic::ceil:
  case intrinsic::trunc:
  case intrinsic::rint:
  case intrinsic::nearbyint:
  case intrinsic::round:
  case intrinsic::roundeven:
  case intrinsic::ldexp:
  case intrinsic::is_fpclass:
  case intrinsic::fptosi_sat:
  case intrinsic::fptoui_sat:
    return Precision::Rounded;
  default:
    return llvm::any_of(call.args(),
                        [](const llvm::Use &it) { return it->getType()->isFPOrFPVectorTy(); })
               ? Precision::Approximate
               : Precision::Bitwise;
  }
}

llvm::Constant *constantOf(const Datum &datum, llvm::Type *type) {
  llvm::SmallVector<llvm::Constant *> elements;
  for (const Scalar &scalar : datum)
    elements.push_back(scalar.value != nullptr ? scalar.value
                                               : llvm::PoisonValue::get(type->getScalarType()));
  return type->isVectorTy() ? llvm::ConstantVector::get(elements) : elements.front();
}

void flatten(llvm::Constant *constant, llvm::Type *type, Datum &datum) {
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  const unsigned count =
      vector != nullptr ? vector->getNumElements() : type->getNumContainedTypes();
  if (count == 0)
    datum.push_back(folded(constant, 0));
  for (unsigned i = 0; i < count; ++i)
    flatten(constant != nullptr ? constant->getAggregateElement(i) : nullptr,
            type->getContainedType(vector != nullptr ? 0 : i), datum);
}

/// Where the member that these indices name begins among the scalars of an aggregate.
std::size_t firstLeafOf(llvm::Type *type, llvm::ArrayRef<unsigned> indices,
                        const llvm::DataLayout &layout) {
  std::size_t first = 0;
  for (const unsigned index : indices) {
    for (unsigned i = 0; i < (type->isArrayTy() ? std::min(index, 1U) : index); ++i)
      first += leavesOf(type->getContainedType(i), layout).size() * (type->isArrayTy() ? index : 1);
    type = type->getContainedType(type->isArrayTy() ? 0 : index);
  }
  return first;
}

Scalar withDoubts(Scalar scalar, Doubts doubts) {
  scalar.doubts |= doubts;
  return scalar;
}

} // namespace

Folder::Folder(const llvm::Function &function)
    : function_(function), layout_(function.getDataLayout()) {
  for (const llvm::Attribute &attribute : function.getAttributes().getFnAttrs())
    isFast_ |= attribute.isStringAttribute() && attribute.getKindAsString().ends_with("-fp-math") &&
               attribute.getValueAsString() == "true";
  for (const llvm::Instruction &instr : llvm::instructions(function))
    isFast_ |= llvm::isa<llvm::FPMathOperator>(instr) && instr.getFastMathFlags().any();
  isFast_ |= function.hasFnAttribute(llvm::Attribute::StrictFP) ||
             llvm::codegen::getFuseFPOps() == llvm::FPOpFusion::Fast;
}

Doubts Folder::floatDoubts(llvm::ArrayRef<Scalar> in, const Scalar &result, bool isInexact) const {
  const auto isOdd = [&](const APFloat *real) {
    return real != nullptr &&
           (real->isSignaling() || (isFast_ && !real->isFinite()) ||
            ((real->isDenormal() || real->isSmallestNormalized()) &&
             function_.getDenormalMode(real->getSemantics()) != llvm::DenormalMode::getIEEE()));
  };
  const APFloat *real = realOf(result);
  const bool isLoose =
      llvm::any_of(in, [&](const Scalar &it) { return isOdd(realOf(it)); }) || isOdd(real) ||
      (real != nullptr && (real->isNaN() || (isFast_ && (isInexact || real->isZero()))));
  return isLoose ? doubt::loose : 0;
}

Scalar Folder::foldAddress(const llvm::Operator &op, llvm::ArrayRef<Scalar> in) const {
  constexpr unsigned roomy = 192;
  const auto &address = llvm::cast<llvm::GEPOperator>(op);
  const APInt base = in[0].bits();
  const unsigned width = base.getBitWidth();
  if (width > 64)
    return withDoubts(in[0], doubt::unknown);
  APInt sum = base.zext(roomy);
  const Scalar *index = in.begin() + 1;
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address);
       ++step, ++index) {
    const APInt count = index->bits().sextOrTrunc(width).sext(roomy);
    const APInt offset = step.isStruct()
                             ? APInt(roomy, layout_.getStructLayout(step.getStructType())
                                                ->getElementOffset(count.getZExtValue()))
                             : count * step.getSequentialElementStride(layout_).getFixedValue();
    sum += offset;
    const bool leaves =
        !sum.isIntN(width) || !offset.isSignedIntN(width) || !index->bits().isSignedIntN(width);
    if ((address.hasNoUnsignedSignedWrap() && leaves) ||
        (address.hasNoUnsignedWrap() && (leaves || offset.isNegative())) ||
        (address.isInBounds() && !in[0].extent.holds(sum.getLimitedValue(), 0)))
      return {};
  }
  Scalar result = scalarOf(op.getType()->getScalarType(), sum.trunc(width), doubtsOf(in));
  result.extent = in[0].extent;
  return result;
}

/// Null is 0 in flat memory, and all ones in LDS and scratch.
Scalar Folder::foldCast(const llvm::Operator &op, const Scalar &in) const {
  llvm::Type *to = op.getType()->getScalarType();
  llvm::Type *from = op.getOperand(0)->getType()->getScalarType();
  if (!to->isPointerTy() && !from->isPointerTy()) {
    const Scalar result =
        folded(llvm::ConstantFoldCastOperand(op.getOpcode(), in.value, to, layout_), in.doubts);
    const bool isInexact =
        op.getOpcode() == Opcodes::FPTrunc &&
        llvm::ConstantFoldCastOperand(Opcodes::FPExt, result.value, from, layout_) != in.value;
    return withDoubts(result, realOf(in) != nullptr ? floatDoubts(in, result, isInexact) : 0);
  }
  const APInt bits = in.bits();
  const unsigned width = layout_.getTypeSizeInBits(to);
  Scalar result = scalarOf(to, bits.zextOrTrunc(width), in.doubts);
  if (!to->isPointerTy() || !from->isPointerTy())
    return result;
  if (width == 64 && bits.getBitWidth() == 64)
    return in;
  const auto segment =
      isa::spaceOf(static_cast<AddressSpace>((width == 32 ? to : from)->getPointerAddressSpace()));
  // Before gfx9 the apertures are loaded, from memory that is not modelled.
  if (width == 64 &&
      llvm::AMDGPU::getIsaVersion(function_.getFnAttribute("target-cpu").getValueAsString()).Major <
          9)
    return withDoubts(result, doubt::unknown);
  if (width + bits.getBitWidth() != 96 ||
      (width == 64 ? to : from)->getPointerAddressSpace() != indexOf(AddressSpace::Flat) ||
      (segment != isa::Space::Lds && segment != isa::Space::Scratch))
    return withDoubts(result, doubt::unknown);
  const std::uint64_t aperture =
      std::uint64_t{segment == isa::Space::Lds ? isa::ldsAperture : isa::scratchAperture} << 32U;
  if (bits.isZero() && width == 32)
    return scalarOf(to, APInt::getAllOnes(32), in.doubts);
  if (width == 32 && bits.getZExtValue() >> 32U != aperture >> 32U)
    return {};
  if (width == 64)
    result = scalarOf(to, APInt(64, bits.isAllOnes() ? 0 : bits.getZExtValue() | aperture),
                      in.doubts | doubt::placed);
  if (in.extent.begin != 0)
    result.extent = {in.extent.begin ^ aperture, in.extent.end ^ aperture};
  return result;
}

Scalar Folder::foldScalars(const llvm::Operator &op, llvm::ArrayRef<Scalar> in) const {
  const unsigned opcode = op.getOpcode();
  if (opcode == Opcodes::Select)
    return in[0].value == nullptr ? Scalar{}
                                  : withDoubts(in[in[0].bits().isZero() ? 2 : 1],
                                               in[0].doubts == 0 ? 0 : in[0].doubts | doubt::loose);
  if (hasPoison(in))
    return {};
  if (opcode == Opcodes::GetElementPtr)
    return foldAddress(op, in);
  const Doubts doubts = doubtsOf(in);
  if (Opcodes::isIntDivRem(opcode) && in[1].bits().isZero())
    return withDoubts(in[1], doubts);
  if (doubts == 0 && breaksFlag(op, in))
    return {};
  if (Opcodes::isCast(opcode))
    return foldCast(op, in[0]);
  if (opcode == Opcodes::FNeg)
    return folded(llvm::ConstantFoldUnaryOpOperand(opcode, in[0].value, layout_), doubts);
  const auto *comparison = llvm::dyn_cast<llvm::CmpInst>(&op);
  const Scalar result =
      folded(comparison != nullptr
                 ? llvm::ConstantFoldCompareInstOperands(comparison->getPredicate(), in[0].value,
                                                         in[1].value, layout_)
                 : llvm::ConstantFoldBinaryOpOperands(opcode, in[0].value, in[1].value, layout_),
             doubts);
  if (realOf(in[0]) == nullptr)
    return result;
  // The backend's quotients and remainders are not always the nearest.
  if (opcode == Opcodes::FDiv || opcode == Opcodes::FRem)
    return withDoubts(result, doubt::loose);
  return withDoubts(result, floatDoubts(in, result,
                                        isFast_ && comparison == nullptr &&
                                            roundsResult(opcode, *realOf(in[0]), *realOf(in[1]))));
}

Datum Folder::rearrange(const llvm::Operator &op, llvm::ArrayRef<Datum> operands) const {
  Datum result;
  const auto leaves = leavesOf(op.getType(), layout_);
  const Datum &first = operands[0];
  if (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&op)) {
    for (const int index : shuffle->getShuffleMask())
      result.push_back(index < 0 ? Scalar{} : operands[index / first.size()][index % first.size()]);
  } else if (const auto *extract = llvm::dyn_cast<llvm::ExtractValueInst>(&op)) {
    const Scalar *start =
        first.begin() + firstLeafOf(op.getOperand(0)->getType(), extract->getIndices(), layout_);
    result.assign(start, start + leaves.size());
  } else if (const auto *insert = llvm::dyn_cast<llvm::InsertValueInst>(&op)) {
    result = first;
    llvm::copy(operands[1],
               result.begin() + firstLeafOf(op.getType(), insert->getIndices(), layout_));
  } else if (op.getOpcode() == Opcodes::BitCast) {
    const BitString bits(first, op.getOperand(0)->getType(), layout_,
                         layout_.getTypeSizeInBits(op.getType()));
    for (const Leaf &leaf : leaves)
      result.push_back(bits.read(leaf));
  } else if (op.getOpcode() == Opcodes::Freeze) {
    for (const auto &[scalar, any] : llvm::zip(first, unknownDatum(op.getType(), layout_)))
      result.push_back(scalar.value != nullptr ? scalar : any);
  } else if (const Scalar &index = operands.back()[0];
             index.value == nullptr || index.bits().uge(first.size())) {
    result.resize(leaves.size());
  } else {
    const std::size_t at = index.bits().getZExtValue();
    result = operands.size() == 2 ? Datum{first[at]} : first;
    if (operands.size() == 3)
      result[at] = operands[1][0];
    for (Scalar &scalar : result)
      scalar.doubts |= index.doubts == 0 ? 0 : index.doubts | doubt::loose;
  }
  return result;
}

std::optional<Datum> Folder::fold(const llvm::Operator &op, llvm::ArrayRef<Datum> operands) const {
  const unsigned opcode = op.getOpcode();
  if (llvm::isa<llvm::ShuffleVectorInst, llvm::ExtractValueInst, llvm::InsertValueInst,
                llvm::ExtractElementInst, llvm::InsertElementInst, llvm::FreezeInst>(op) ||
      (opcode == Opcodes::BitCast && !op.getType()->isPtrOrPtrVectorTy()))
    return rearrange(op, operands);
  if (llvm::isa<llvm::ConstantExpr>(op) && !Opcodes::isCast(opcode) &&
      !Opcodes::isBinaryOp(opcode) && opcode != Opcodes::GetElementPtr)
    return unknownDatum(op.getType(), layout_);
  Datum result;
  const std::size_t count = op.getType()->isSingleValueType() && !op.getType()->isVectorTy()
                                ? 1
                                : leavesOf(op.getType(), layout_).size();
  for (std::size_t i = 0; i < count; ++i) {
    const auto in = elementsAt(operands, i);
    if (divisionTraps(opcode, in))
      return std::nullopt;
    result.push_back(foldScalars(op, in));
  }
  return result;
}

/// Those that the backend's own IR passes make, and those whose rounding must be known.
std::optional<Scalar> Folder::foldOwnIntrinsic(const llvm::CallBase &call,
                                               llvm::ArrayRef<Scalar> in) const {
  llvm::Type *type = call.getType()->getScalarType();
  const auto product = [&](bool isSigned, unsigned shift) {
    const auto widen = [&](const Scalar &it) {
      return isSigned ? it.bits().trunc(24).sext(64) : it.bits().trunc(24).zext(64);
    };
    return scalarOf(type,
                    (widen(in[0]) * widen(in[1])).lshr(shift).trunc(type->getIntegerBitWidth()),
                    doubtsOf(in));
  };
  switch (const intrinsic::ID id = call.getIntrinsicID()) {
  case intrinsic::amdgcn_mul_u24:
  case intrinsic::amdgcn_mul_i24:
    return product(id == intrinsic::amdgcn_mul_i24, 0);
  case intrinsic::amdgcn_mulhi_u24:
  case intrinsic::amdgcn_mulhi_i24:
    return product(id == intrinsic::amdgcn_mulhi_i24, 32);
  case intrinsic::amdgcn_rcp:
    return folded(llvm::ConstantFoldBinaryOpOperands(Opcodes::FDiv, llvm::ConstantFP::get(type, 1),
                                                     in[0].value, layout_),
                  doubtsOf(in) | doubt::loose);
  case intrinsic::canonicalize:
    return withDoubts(in[0], floatDoubts(in, in[0], false));
  case intrinsic::amdgcn_fmad_ftz:
  case intrinsic::fma:
  case intrinsic::fmuladd: {
    APFloat fused = *realOf(in[0]);
    APFloat rounded = fused;
    const bool productRounds = rounded.multiply(*realOf(in[1]), toNearest) != APFloat::opOK;
    const bool isInexact =
        fused.fusedMultiplyAdd(*realOf(in[1]), *realOf(in[2]), toNearest) != APFloat::opOK;
    const Scalar result = scalarOf(type, fused.bitcastToAPInt(), doubtsOf(in));
    const bool mayBeUnfused =
        id != intrinsic::fma && (productRounds || rounded.isDenormal() || id != intrinsic::fmuladd);
    return withDoubts(result, mayBeUnfused ? doubt::loose
                                           : floatDoubts(in, result, isInexact || productRounds));
  }
  default:
    return std::nullopt;
  }
}

std::optional<Datum> Folder::foldCall(const llvm::CallBase &call,
                                      llvm::ArrayRef<Datum> arguments) const {
  llvm::Function *callee = call.getCalledFunction();
  const auto isNumber = [](const llvm::Use &it) {
    return it->getType()->isIntOrIntVectorTy() || it->getType()->isFPOrFPVectorTy();
  };
  if (callee == nullptr || !callee->isIntrinsic() || call.isConvergent() ||
      !call.doesNotAccessMemory() || arguments.empty() || !llvm::all_of(call.args(), isNumber))
    return std::nullopt;
  // To the folder, every operand here is a constant.
  if (call.getIntrinsicID() == intrinsic::is_constant)
    return std::nullopt;
  const std::size_t count = arguments[0].size();
  Datum result;
  for (std::size_t i = 0;
       i < count &&
       llvm::all_of(
           arguments, [&](const Datum &it) { return it.size() == count && !hasPoison(it); });
       ++i)
    if (const auto own = foldOwnIntrinsic(call, elementsAt(arguments, i)))
      result.push_back(*own);
  if (!result.empty())
    return result;

  llvm::SmallVector<llvm::Constant *> operands;
  llvm::SmallVector<Scalar> all;
  for (const auto &[datum, argument] : llvm::zip(arguments, call.args())) {
    operands.push_back(constantOf(datum, argument->getType()));
    all.append(datum);
  }
  llvm::Constant *constant = llvm::canConstantFoldCallTo(&call, callee)
                                 ? llvm::ConstantFoldCall(&call, callee, operands)
                                 : nullptr;
  if (constant == nullptr)
    return std::nullopt;
  flatten(constant, call.getType(), result);
  const Precision precision = precisionOf(call);
  const bool isElementwise =
      result.size() % count == 0 && llvm::all_of(arguments, [&](const Datum &it) {
        return it.size() == count || it.size() == 1;
      });
  for (std::size_t i = 0; i < result.size(); ++i) {
    const llvm::SmallVector<Scalar> in(
        isElementwise ? llvm::ArrayRef<Scalar>(elementsAt(arguments, i % count)) : all);
    const bool hasTwoZeros = precision == Precision::Extreme && !hasPoison(in) &&
                             realOf(in[0])->isZero() && realOf(in[1])->isZero() &&
                             in[0].value != in[1].value;
    result[i].doubts = doubtsOf(in) |
                       (precision == Precision::Approximate || hasTwoZeros ? doubt::loose : 0) |
                       (precision == Precision::Bitwise ? 0 : floatDoubts(in, result[i], false));
    result[i].value = hasPoison(in) ? nullptr : result[i].value;
  }
  return result;
}

} // namespace mirscope::capture
