/// Memory as one work-item sees it: what it stored, over the first contents that its `World` draws.
#pragma once

#include "capture/evaluate/world.h"
#include "driver/ir_reference.h"

namespace llvm {
class GlobalVariable;
class Instruction;
} // namespace llvm

namespace mirscope::capture {

class LaneMemory {
public:
  /// Adds the stores that others can see to `lane`.
  LaneMemory(const llvm::Function &function, World &world, IrLane &lane);

  Scalar allocate(llvm::Type *pointerType, std::uint64_t bytes, std::uint64_t alignment);
  Scalar addressOf(const llvm::GlobalValue &global);
  /// Tells a pointer that came out of memory, or out of an integer, which object it is in.
  void findExtent(Scalar &pointer, const llvm::Type &type) const;

  struct Access {
    /// Null for the arguments of a kernel.
    const llvm::Instruction *instr = nullptr;
    Scalar pointer;
    unsigned space = 0;
    std::uint64_t alignment = 1;
  };
  /// These give nothing, or false, for undefined behaviour.
  std::optional<BitString> load(const Access &access, llvm::Type *type);
  bool store(const Access &access, const BitString &value);
  /// After a call that may write anything.
  void forget();

  /// The instruction of each of `IrLane::stores`.
  const std::vector<const llvm::Instruction *> &storers() const { return storers_; }

private:
  struct Byte {
    std::uint8_t bits = 0;
    std::uint8_t undefined = 0;
    Doubts doubts = 0;
  };
  struct Placed {
    const llvm::GlobalVariable *global = nullptr;
    isa::Space space = isa::Space::Global;
    Extent extent;
    bool isSettled = true;
  };

  std::optional<isa::Location> locate(const Access &access, std::uint64_t bytes, bool writes);
  const Placed *globalAt(isa::Location at) const;
  bool mayAlias(const llvm::Instruction *instr, isa::Location at, std::uint64_t bytes, bool writes);
  Doubts prepare(isa::Location at, llvm::Type *type);

  const llvm::DataLayout &layout_;
  World &world_;
  IrLane &lane_;
  bool isEntry_;
  std::uint64_t highAddressBits_;
  llvm::DenseMap<std::uint64_t, Byte> written_;
  std::vector<Extent> allocations_;
  std::vector<Placed> globals_;
  /// By byte: the alias metadata of its first access, and whether any wrote it.
  llvm::DenseMap<std::uint64_t, std::pair<std::uintptr_t, bool>> aliasTags_;
  bool hasForgotten_ = false;
  std::vector<const llvm::Instruction *> storers_;
};

IrWord wordOf(const BitString &value, unsigned first, unsigned count);

} // namespace mirscope::capture
