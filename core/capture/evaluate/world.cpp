#include "capture/evaluate/world.h"

#include "isa/real/special_values.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <llvm/IR/Instructions.h>
#include <set>

namespace mirscope::capture {
namespace {

/// A row of objects of one size, each with its pointer in the middle.
struct Slots {
  std::uint64_t first;
  std::uint64_t size;
  unsigned count;
  /// How far apart the pointers of two lanes are.
  std::uint64_t laneStride;
};

/// Those of LDS stay below 64 KiB, and those of scratch below the stack pointer.
Slots slotsOf(isa::Space space) {
  if (space == isa::Space::Lds)
    return {0x8000, 0x1000, 8, 0x40};
  return space == isa::Space::Scratch ? Slots{0x1000, 0x1000, 14, 0}
                                      : Slots{1ULL << 39U, 1ULL << 39U, 120, 1U << 20U};
}

llvm::Type *passedType(const llvm::Argument &argument) {
  return argument.hasByRefAttr() ? argument.getParamByRefType() : argument.getType();
}

} // namespace

Setting::Setting(const llvm::Function &function) {
  std::set<std::uint64_t> found;
  for (const llvm::Instruction &instr : llvm::instructions(function))
    for (const llvm::Value *operand : instr.operands()) {
      const auto *constant = llvm::dyn_cast<llvm::Constant>(operand);
      if (constant != nullptr && constant->getType()->isVectorTy())
        constant = constant->getAggregateElement(0U);
      const auto *number = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant);
      if (number != nullptr)
        found.insert(number->getValue().sextOrTrunc(64).getZExtValue());
      if (number != nullptr && llvm::isa<llvm::ICmpInst, llvm::SwitchInst>(instr))
        thresholds.push_back(number->getValue().sextOrTrunc(64).getZExtValue());
    }
  constants.assign(found.begin(), found.end());

  // From gfx12 on, y and z share a register, and the hardware clears z for a kernel that does not
  // ask for it.
  if (function.hasFnAttribute("amdgpu-no-workgroup-id-z"))
    workGroups[2] = 1;

  // A wave's lanes may be taken to share the bits of an id from 32 up.
  unsigned most = 32;
  if (const llvm::StringRef sizes =
          function.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
      !sizes.empty() && sizes.split(',').second.trim().getAsInteger(10, most))
    most = 1;
  most = std::clamp(most, 1U, 32U);
  workItems = {most, most < 32 ? 1U : 3U, most < 32 ? 1U : 2U};
  if (const llvm::MDNode *size = function.getMetadata("reqd_work_group_size"))
    for (unsigned axis = 0; axis < std::min(size->getNumOperands(), 3U); ++axis)
      if (const auto *count = llvm::mdconst::dyn_extract<llvm::ConstantInt>(size->getOperand(axis)))
        workItems[axis] = std::clamp<std::uint64_t>(count->getZExtValue(), 1, workItems[axis]);
}

std::vector<std::uint64_t> layOutKernelArguments(const llvm::Function &kernel) {
  constexpr std::uint64_t legacyHeader = 36;
  const llvm::DataLayout &layout = kernel.getDataLayout();
  const llvm::Triple::OSType system = kernel.getParent()->getTargetTriple().getOS();
  const bool hasHeader = system != llvm::Triple::AMDHSA && system != llvm::Triple::AMDPAL &&
                         system != llvm::Triple::Mesa3D;
  std::vector<std::uint64_t> offsets;
  std::uint64_t next = 0;
  for (const llvm::Argument &argument : kernel.args()) {
    llvm::Type *type = passedType(argument);
    next = llvm::alignTo(
        next, layout.getValueOrABITypeAlignment(
                  argument.hasByRefAttr() ? argument.getParamAlign() : std::nullopt, type));
    offsets.push_back(next + (hasHeader ? legacyHeader : 0));
    next += layout.getTypeAllocSize(type);
  }
  return offsets;
}

std::optional<std::uint64_t> findHiddenArguments(const llvm::Function &function) {
  if (!function.hasKernelCallingConv() ||
      function.getParent()->getTargetTriple().getOS() != llvm::Triple::AMDHSA ||
      function.hasFnAttribute("amdgpu-no-implicitarg-ptr") ||
      function.hasFnAttribute("amdgpu-implicitarg-num-bytes") ||
      llvm::any_of(function.args(), [](const llvm::Argument &it) { return it.hasInRegAttr(); }))
    return std::nullopt;
  std::uint64_t end = 0;
  if (!function.arg_empty())
    end = layOutKernelArguments(function).back() +
          function.getDataLayout().getTypeAllocSize(
              passedType(*function.getArg(function.arg_size() - 1)));
  constexpr std::uint64_t hiddenBytes = 256;
  const std::uint64_t offset = llvm::alignTo(end, 8);
  return offset + hiddenBytes <= isa::mostArgumentBytes ? std::optional(offset) : std::nullopt;
}

llvm::APInt World::drawLeaf(const Leaf &leaf, std::uint32_t key, unsigned slot,
                            unsigned lane) const {
  std::uint32_t random = mix(mix(key, lane), seed_);
  // Some lanes have two equal inputs.
  if (mix(random, 7) % 8 == 0)
    random = mix(mix(0, lane), seed_);
  const auto sized = [&](std::uint64_t bits) {
    return llvm::APInt(64, bits).sextOrTrunc(leaf.bits);
  };
  if (leaf.type->isPointerTy()) {
    const auto space = isa::spaceOf(static_cast<AddressSpace>(leaf.type->getPointerAddressSpace()));
    const Slots slots = slotsOf(space == isa::Space::Global && leaf.bits == 32
                                    ? isa::Space::Lds
                                    : space.value_or(isa::Space::Global));
    return sized(slots.first + ((slot % slots.count) * slots.size) + (slots.size / 2) +
                 (lane * slots.laneStride));
  }
  if (leaf.type->isFloatingPointTy()) {
    llvm::APFloat value(isa::drawFloat(random, leaf.bits, seed_ % 4 < 2));
    bool isInexact = false;
    value.convert(leaf.type->getFltSemantics(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
    return value.bitcastToAPInt();
  }
  // Small numbers end loops, and stay inside arrays.
  if (seed_ % 3 == 1 || (seed_ % 6 == 2 && mix(key, seed_) % 2 == 0))
    return sized(random % 6);
  if (seed_ % 6 == 3 && random % 4 != 0 && !setting_.thresholds.empty())
    return sized(setting_.thresholds[(random / 4) % setting_.thresholds.size()]);
  llvm::APInt bits = sized(isa::drawInteger(random, std::min(leaf.bits, 64U), setting_.constants));
  for (unsigned done = 64; done < leaf.bits && random % 3 != 0; done += 64)
    bits.insertBits(llvm::APInt(64, isa::drawInteger(mix(random, done), 64, {}))
                        .trunc(std::min(leaf.bits - done, 64U)),
                    done);
  return bits;
}

Datum World::argument(const llvm::Argument &argument, unsigned lane) const {
  Datum datum;
  for (const Leaf &leaf : leavesOf(argument.getType(), argument.getParent()->getDataLayout())) {
    const unsigned index = datum.size();
    const llvm::APInt bits =
        drawLeaf(leaf, mix(argument.getArgNo() + 1, index), argument.getArgNo() + (17 * index),
                 argument.hasInRegAttr() ? 0 : lane);
    datum.push_back(scalarOf(leaf.type, bits));
  }
  return datum;
}

std::uint32_t World::workItem(unsigned axis, unsigned lane) const {
  return (axis == 0 ? lane + (seed_ % 2 == 0 ? 0 : seed_ * 5) : seed_) %
         setting_.workItems.at(axis);
}

std::uint32_t World::workGroup(unsigned axis) const {
  return seed_ % 3 == 0 ? 0 : mix(seed_, axis) % setting_.workGroups.at(axis);
}

void World::fill(isa::Location at, const llvm::APInt &bits) {
  for (unsigned i = 0; 8 * i < bits.getBitWidth(); ++i) {
    const std::uint64_t key = (at + i).key();
    Dword &dword = dwords_[key & ~3ULL];
    const std::uint32_t place = 0xFFU << (8 * (key % 4));
    dword.bits |= (bits.extractBitsAsZExtValue(8, 8 * i) << (8 * (key % 4))) & place & ~dword.drawn;
    dword.drawn |= place;
  }
}

void World::fillGroupSizes(std::uint64_t hiddenArguments) {
  constexpr std::uint64_t firstSize = 12;
  const auto at =
      isa::Location::of(isa::Space::Global, isa::kernelArguments + hiddenArguments + firstSize);
  for (std::int64_t axis = 0; const unsigned size : setting_.workItems)
    fill(at + (2 * axis++), llvm::APInt(16, size));
}

void World::draw(isa::Location at, llvm::Type *type, const llvm::DataLayout &layout) {
  llvm::APInt bits(layout.getTypeStoreSizeInBits(type), 0);
  for (const Leaf &leaf : leavesOf(type, layout)) {
    const std::uint64_t key = (at + static_cast<std::int64_t>(leaf.offsetInBits / 8)).key();
    const std::uint32_t hash = mix(key >> 32U, key) + (leaf.offsetInBits % 8);
    const bool isArgument = key - isa::kernelArguments < isa::mostArgumentBytes;
    bits.insertBits(drawLeaf(leaf, hash,
                             isArgument ? key / (leaf.bits / 8 + (leaf.bits < 8 ? 1 : 0)) % 64
                                        : 64 + (hash % 56),
                             0),
                    leaf.offsetInBits);
  }
  fill(at, bits);
}

std::uint8_t World::byte(isa::Location at) const {
  return dwords_.lookup(at.key() & ~3ULL).bits >> (8 * (at.address % 4));
}

Extent World::extentOf(isa::Space space, std::uint64_t address) {
  const Slots slots = slotsOf(space);
  const std::uint64_t slot = (address - slots.first) / slots.size;
  if (address < slots.first || slot >= slots.count)
    return {};
  return {slots.first + (slot * slots.size), slots.first + ((slot + 1) * slots.size)};
}

} // namespace mirscope::capture
