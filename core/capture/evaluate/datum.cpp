#include "capture/evaluate/datum.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>

namespace mirscope::capture {
namespace {

void addLeaves(llvm::Type *type, const llvm::DataLayout &layout, std::uint64_t offset,
               llvm::SmallVectorImpl<Leaf> &leaves) {
  if (auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    const unsigned bits = layout.getTypeSizeInBits(vector->getElementType());
    for (unsigned i = 0; i < vector->getNumElements(); ++i)
      leaves.push_back({vector->getElementType(), offset + (std::uint64_t{i} * bits), bits});
  } else if (auto *array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    for (std::uint64_t i = 0; i < array->getNumElements(); ++i)
      addLeaves(array->getElementType(), layout,
                offset + (i * layout.getTypeAllocSizeInBits(array->getElementType())), leaves);
  } else if (auto *record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); ++i)
      addLeaves(record->getElementType(i), layout,
                offset + layout.getStructLayout(record)->getElementOffsetInBits(i), leaves);
  } else if (type->isIntOrPtrTy() || type->isFloatingPointTy()) {
    leaves.push_back({type, offset, static_cast<unsigned>(layout.getTypeSizeInBits(type))});
  }
}

} // namespace

llvm::APInt Scalar::bits() const {
  if (const auto *real = llvm::dyn_cast<llvm::ConstantFP>(value))
    return real->getValueAPF().bitcastToAPInt();
  return llvm::cast<llvm::ConstantInt>(value)->getValue();
}

llvm::SmallVector<Leaf, 1> leavesOf(llvm::Type *type, const llvm::DataLayout &layout) {
  llvm::SmallVector<Leaf, 1> leaves;
  addLeaves(type, layout, 0, leaves);
  return leaves;
}

Scalar scalarOf(llvm::Type *type, const llvm::APInt &bits, Doubts doubts) {
  if (type->isFloatingPointTy())
    return {llvm::ConstantFP::get(type->getContext(), llvm::APFloat(type->getFltSemantics(), bits)),
            doubts};
  return {llvm::ConstantInt::get(type->getContext(), bits), doubts};
}

Datum unknownDatum(llvm::Type *type, const llvm::DataLayout &layout) {
  Datum datum;
  for (const Leaf &leaf : leavesOf(type, layout))
    datum.push_back(scalarOf(leaf.type, llvm::APInt(leaf.bits, 0), doubt::unknown));
  return datum;
}

BitString::BitString(const Datum &datum, llvm::Type *type, const llvm::DataLayout &layout,
                     unsigned size)
    : BitString(size) {
  for (const auto &[scalar, leaf] : llvm::zip(datum, leavesOf(type, layout))) {
    if (scalar.value == nullptr)
      continue;
    bits.insertBits(scalar.bits(), leaf.offsetInBits);
    undefined.clearBits(leaf.offsetInBits, leaf.offsetInBits + leaf.bits);
    for (std::uint64_t byte = leaf.offsetInBits / 8; 8 * byte < leaf.offsetInBits + leaf.bits;
         ++byte)
      doubts[byte] |= scalar.doubts;
  }
}

Doubts BitString::doubtsOf(std::uint64_t first, unsigned count) const {
  Doubts all = 0;
  for (std::uint64_t byte = first / 8; 8 * byte < first + count; ++byte)
    all |= doubts[byte];
  return all;
}

Scalar BitString::read(const Leaf &leaf) const {
  if (!undefined.extractBits(leaf.bits, leaf.offsetInBits).isZero())
    return {};
  return scalarOf(leaf.type, bits.extractBits(leaf.bits, leaf.offsetInBits),
                  doubtsOf(leaf.offsetInBits, leaf.bits));
}

} // namespace mirscope::capture
