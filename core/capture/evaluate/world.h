/// The inputs of one wave: its arguments, ids and the first contents of memory. Each is drawn when
/// it is first needed, as the type that it is read with, and stays the same for every later version
/// of the function.
#pragma once

#include "capture/evaluate/datum.h"

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <span>

namespace llvm {
class Argument;
class Function;
class GlobalValue;
} // namespace llvm

namespace mirscope::capture {

/// What is the same for all waves of a function.
struct Setting {
  explicit Setting(const llvm::Function &function);

  std::vector<std::uint64_t> constants;
  /// Those of them that decide comparisons.
  std::vector<std::uint64_t> thresholds;
  /// How many ids there may be along each axis.
  std::array<unsigned, 3> workItems{};
  std::array<unsigned, 3> workGroups{4, 4, 4};
};

/// The offset of each argument of a kernel.
std::vector<std::uint64_t> layOutKernelArguments(const llvm::Function &kernel);

/// The offset of the arguments that HSA adds after a kernel's own, where `blockDim` is read from.
/// Empty where the kernel may not get them, or may get some of them in another way.
std::optional<std::uint64_t> findHiddenArguments(const llvm::Function &function);

class World {
public:
  struct Dword {
    std::uint32_t bits = 0;
    /// The bits that have been drawn.
    std::uint32_t drawn = 0;
  };

  World(const Setting &setting, unsigned seed) : setting_(setting), seed_(seed) {}

  /// Of a function that is no kernel. Pointers are far apart.
  Datum argument(const llvm::Argument &argument, unsigned lane) const;
  std::uint32_t workItem(unsigned axis, unsigned lane) const;
  std::uint32_t workGroup(unsigned axis) const;

  /// Gives the bytes of a value of this type their first contents, where they have none yet.
  void draw(isa::Location at, llvm::Type *type, const llvm::DataLayout &layout);
  void fill(isa::Location at, const llvm::APInt &bits);
  /// Gives the hidden arguments at this offset a size of the group that its ids fit.
  void fillGroupSizes(std::uint64_t hiddenArguments);
  std::uint8_t byte(isa::Location at) const;
  /// By `Location::key`.
  const llvm::DenseMap<std::uint64_t, Dword> &dwords() const { return dwords_; }

  /// The object that a drawn pointer, or one that was made from it, points into.
  static Extent extentOf(isa::Space space, std::uint64_t address);

private:
  /// `slot` tells one pointer's object from another's.
  llvm::APInt drawLeaf(const Leaf &leaf, std::uint32_t key, unsigned slot, unsigned lane) const;

  const Setting &setting_;
  unsigned seed_;
  llvm::DenseMap<std::uint64_t, Dword> dwords_;
};

} // namespace mirscope::capture
