#include "capture/evaluate/lane_memory.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace mirscope::capture {
namespace {

constexpr std::uint64_t firstAllocation = 0x14000;
constexpr std::uint64_t firstUnsettledLds = 0x100000;

bool isOrdered(const llvm::Instruction *instr) { return instr->isVolatile() || instr->isAtomic(); }

} // namespace

IrWord wordOf(const BitString &value, unsigned first, unsigned count) {
  const Doubts doubts = value.doubtsOf(first, count);
  return {static_cast<std::uint32_t>(value.bits.extractBitsAsZExtValue(count, first)),
          static_cast<std::uint32_t>(value.undefined.extractBitsAsZExtValue(count, first)),
          (doubts & (doubt::unknown | doubt::placed)) != 0, (doubts & doubt::loose) != 0};
}

LaneMemory::LaneMemory(const llvm::Function &function, World &world, IrLane &lane)
    : layout_(function.getDataLayout()), world_(world), lane_(lane),
      isEntry_(!llvm::isCallableCC(function.getCallingConv())),
      highAddressBits_(function.getFnAttributeAsParsedInteger("amdgpu-32bit-address-high-bits")
                       << 32U) {}

Scalar LaneMemory::allocate(llvm::Type *pointerType, std::uint64_t bytes, std::uint64_t alignment) {
  constexpr std::uint64_t gap = 0x400;
  const std::uint64_t begin =
      llvm::alignTo(allocations_.empty() ? firstAllocation : allocations_.back().end + gap,
                    std::max(alignment, gap));
  if (layout_.getTypeSizeInBits(pointerType) != 32 || bytes >= (1U << 24U) || begin >= (1U << 30U))
    return {};
  Scalar pointer = scalarOf(pointerType, llvm::APInt(32, begin), doubt::placed);
  pointer.extent = allocations_.emplace_back(Extent{begin, begin + bytes});
  return pointer;
}

Scalar LaneMemory::addressOf(const llvm::GlobalValue &global) {
  const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  const auto space = isa::spaceOf(static_cast<AddressSpace>(global.getAddressSpace()));
  const unsigned width = layout_.getTypeSizeInBits(global.getType());
  if (variable == nullptr || !global.getValueType()->isSized() || !space ||
      (space != isa::Space::Lds && width != 64))
    return unknownDatum(global.getType(), layout_).front();
  auto placed = std::ranges::find(globals_, variable, &Placed::global);
  if (placed == globals_.end()) {
    std::string name;
    llvm::raw_string_ostream out(name);
    global.printAsOperand(out, false);
    const auto range = global.getAbsoluteSymbolRange();
    const bool isSettled = space != isa::Space::Lds || (range && range->isSingleElement());
    std::uint64_t begin =
        isSettled ? isa::symbols::addressOf(name) : firstUnsettledLds * (1 + globals_.size());
    begin = range && range->isSingleElement() ? range->getLower().getZExtValue() : begin;
    const std::uint64_t bytes = layout_.getTypeAllocSize(global.getValueType());
    placed = globals_.insert(placed, {variable,
                                      *space == isa::Space::Lds ? *space : isa::Space::Global,
                                      {begin, begin + (bytes != 0 ? bytes : 0x4000)},
                                      isSettled});
  }
  Scalar pointer =
      scalarOf(global.getType(), llvm::APInt(64, placed->extent.begin).zextOrTrunc(width),
               placed->isSettled && !global.hasExternalWeakLinkage() ? 0 : doubt::placed);
  pointer.extent = placed->extent;
  return pointer;
}

const LaneMemory::Placed *LaneMemory::globalAt(isa::Location at) const {
  const auto found = std::ranges::find_if(globals_, [&](const Placed &it) {
    return it.space == at.space && it.extent.holds(at.address, 1);
  });
  return found != globals_.end() ? &*found : nullptr;
}

void LaneMemory::findExtent(Scalar &pointer, const llvm::Type &type) const {
  const auto space = type.isPointerTy()
                         ? isa::spaceOf(static_cast<AddressSpace>(type.getPointerAddressSpace()))
                         : std::nullopt;
  if (space && pointer.value != nullptr && pointer.doubts == 0)
    pointer.extent = World::extentOf(*space, pointer.bits().getLimitedValue());
}

/// Metadata may promise that two accesses never meet, which random indices do not keep.
bool LaneMemory::mayAlias(const llvm::Instruction *instr, isa::Location at, std::uint64_t bytes,
                          bool writes) {
  if (instr == nullptr || !instr->hasMetadataOtherThanDebugLoc())
    return true;
  const llvm::AAMDNodes nodes = instr->getAAMetadata();
  const bool isInvariant = instr->hasMetadata(llvm::LLVMContext::MD_invariant_load);
  const std::uintptr_t tag = reinterpret_cast<std::uintptr_t>(nodes.TBAA) ^
                             (reinterpret_cast<std::uintptr_t>(nodes.Scope) << 1U);
  for (std::uint64_t byte = 0; byte < bytes && (tag != 0 || isInvariant); ++byte) {
    const std::uint64_t key = (at + static_cast<std::int64_t>(byte)).key();
    auto &[first, isWritten] = aliasTags_.try_emplace(key, tag, false).first->second;
    isWritten |= writes;
    if ((isWritten && first != tag) || (isInvariant && written_.contains(key)))
      return false;
  }
  return true;
}

/// Empty for undefined behaviour.
std::optional<isa::Location> LaneMemory::locate(const Access &access, std::uint64_t bytes,
                                                bool writes) {
  const Scalar &pointer = access.pointer;
  std::uint64_t address = pointer.bits().getLimitedValue();
  if (!pointer.extent.holds(address, bytes) || address % access.alignment != 0)
    return std::nullopt;
  address |= access.space == indexOf(AddressSpace::Constant32) ? highAddressBits_ : 0;
  const auto at =
      isa::Location::of(*isa::spaceOf(static_cast<AddressSpace>(access.space)), address);
  const bool isStray = at.space == isa::Space::Scratch && at.address >= isa::entryStackPointer &&
                       std::ranges::none_of(allocations_, [&](const Extent &it) {
                         return it.holds(at.address, bytes);
                       });
  const bool isNull = at.space == isa::Space::Global && at.address < 0x1000;
  if (isStray || isNull || !mayAlias(access.instr, at, bytes, writes))
    return std::nullopt;
  return at;
}

/// Gives the bytes their first contents, and returns the doubts about those.
Doubts LaneMemory::prepare(isa::Location at, llvm::Type *type) {
  const Placed *placed = globalAt(at);
  if (placed != nullptr && placed->global->isConstant() &&
      placed->global->hasDefinitiveInitializer()) {
    auto *whole = llvm::IntegerType::get(type->getContext(), layout_.getTypeStoreSizeInBits(type));
    for (unsigned byte = 0; 8 * byte < whole->getBitWidth(); ++byte) {
      const auto *bits = llvm::dyn_cast_or_null<llvm::ConstantInt>(llvm::ConstantFoldLoadFromConst(
          const_cast<llvm::Constant *>(placed->global->getInitializer()),
          llvm::Type::getInt8Ty(type->getContext()),
          llvm::APInt(64, at.address + byte - placed->extent.begin), layout_));
      if (bits == nullptr)
        return doubt::unknown;
      world_.fill(at + byte, bits->getValue());
    }
    return 0;
  }
  if (placed != nullptr && !placed->isSettled)
    return doubt::unknown;
  world_.draw(at, type, layout_);
  const bool isArgument = at.address - isa::kernelArguments < isa::mostArgumentBytes;
  return hasForgotten_ && !isArgument ? doubt::unknown : 0;
}

std::optional<BitString> LaneMemory::load(const Access &access, llvm::Type *type) {
  const std::uint64_t bytes = layout_.getTypeStoreSize(type);
  BitString value(8 * bytes);
  if (access.pointer.value == nullptr)
    return std::nullopt;
  if ((access.pointer.doubts & ~doubt::placed) != 0 ||
      !isa::spaceOf(static_cast<AddressSpace>(access.space))) {
    value.undefined.clearAllBits();
    value.doubts.assign(bytes, doubt::unknown);
    return value;
  }
  const auto at = locate(access, bytes, false);
  if (!at)
    return std::nullopt;
  const bool isFresh =
      at->space == isa::Space::Scratch && (isEntry_ || at->address >= isa::entryStackPointer);
  const Doubts doubts = isFresh || bytes == 0 ? 0 : prepare(*at, type);
  for (unsigned i = 0; i < bytes; ++i) {
    Byte byte{world_.byte(*at + i), 0, doubts};
    if (const auto own = written_.find((*at + i).key()); own != written_.end())
      byte = own->second;
    else if (isFresh)
      byte = {0, static_cast<std::uint8_t>(hasForgotten_ ? 0 : 0xFF), doubt::unknown};
    value.bits.insertBits(byte.bits, 8 * i, 8);
    value.undefined.insertBits(byte.undefined, 8 * i, 8);
    value.doubts[i] = byte.doubts;
  }
  return value;
}

bool LaneMemory::store(const Access &access, const BitString &value) {
  const unsigned bytes = value.doubts.size();
  if (access.pointer.value == nullptr)
    return false;
  if ((access.pointer.doubts & ~doubt::placed) != 0 ||
      !isa::spaceOf(static_cast<AddressSpace>(access.space))) {
    forget();
    return true;
  }
  const auto at = locate(access, bytes, true);
  if (!at)
    return false;
  for (unsigned i = 0; i < bytes; ++i) {
    const IrWord byte = wordOf(value, 8 * i, 8);
    written_[(*at + i).key()] = {static_cast<std::uint8_t>(byte.bits),
                                 static_cast<std::uint8_t>(byte.undefined), value.doubts[i]};
  }
  const Placed *placed = globalAt(*at);
  if (placed != nullptr && !placed->isSettled)
    lane_.isOpen = lane_.doesMore = true;
  if ((placed != nullptr && !placed->isSettled) ||
      (at->space == isa::Space::Scratch && (isEntry_ || at->address >= isa::entryStackPointer)))
    return true;
  for (unsigned done = 0; done < bytes;) {
    const isa::Location next = *at + done;
    const unsigned shift = 8 * (next.address % 4);
    const unsigned count = std::min(8 * (bytes - done), 32 - shift);
    IrWord word = wordOf(value, 8 * done, count);
    word.bits <<= shift;
    word.undefined <<= shift;
    lane_.stores.push_back({next.key() & ~3ULL,
                            llvm::maskTrailingOnes<std::uint32_t>(count) << shift, word,
                            isOrdered(access.instr)});
    storers_.push_back(access.instr);
    done += count / 8;
  }
  return true;
}

void LaneMemory::forget() {
  lane_.isOpen = lane_.doesMore = hasForgotten_ = true;
  for (auto &[key, byte] : written_)
    byte = {byte.bits, 0, doubt::unknown};
}

} // namespace mirscope::capture
