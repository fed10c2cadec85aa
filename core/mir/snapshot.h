/// A machine function at one moment. Snapshots are immutable and share their unchanged blocks.
#pragma once

#include "mir/instr.h"
#include "support/shared.h"

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace mirscope {

struct BlockHeader {
  BlockId id{};
  BlockNumber number{};
  /// What MIR prints before the colon: `bb.1.loop (align 64)`.
  std::string label;
  std::vector<BlockId> successors;
  /// Out of 2^31, one for each successor; empty where LLVM has none.
  std::vector<std::uint32_t> probabilities;
  /// As MIR writes them: `$vgpr0`, `$sgpr4_sgpr5:0x0000000000000003`.
  Shared<std::vector<std::string>> liveIns;

  bool operator==(const BlockHeader &) const = default;
};

struct Block {
  BlockHeader header;
  /// In order, the members of bundles included.
  std::vector<const Instr *> instrs;

  bool operator==(const Block &) const = default;
};
using BlockRef = std::shared_ptr<const Block>;

struct StackObject {
  /// The N of `%stack.N`.
  std::uint32_t number = 0;
  std::uint64_t bytes = 0;
  bool isSpillSlot = false;
  /// Its place in the block that `localstackalloc` lays out, where the trace says.
  std::optional<std::int64_t> localOffset;

  bool operator==(const StackObject &) const = default;
};

/// A part of the caller's frame, which holds an argument.
struct FixedObject {
  /// The N of `%fixed-stack.N`.
  std::uint32_t number = 0;
  std::uint64_t bytes = 0;
  /// From the stack pointer on entry.
  std::int64_t offset = 0;

  bool operator==(const FixedObject &) const = default;
};

/// Entries of `machineFunctionInfo` under their MIR names; a list is joined by commas.
using TargetInfo = std::map<std::string, std::string, std::less<>>;

/// What a function holds besides its blocks.
struct FunctionState {
  /// LLVM's names: `IsSSA`, `NoPHIs`, `TracksLiveness`, `NoVRegs`, `Selected`, ...
  std::set<std::string, std::less<>> properties;
  /// The physical registers that are live on entry, as MIR writes them.
  std::vector<std::string> liveIns;
  std::vector<StackObject> stack;
  Shared<TargetInfo> info;
  /// Empty in a log, too.
  std::vector<FixedObject> fixedStack;

  /// The register or slot in an entry of `info`.
  std::optional<Reg> registerOf(std::string_view key) const;

  bool operator==(const FunctionState &) const = default;
};

struct Snapshot {
  /// In layout order; the first is the entry.
  std::vector<BlockRef> blocks;
  FunctionState state;
  /// Keeps the instructions alive.
  std::shared_ptr<const InstrPool> pool;

  std::size_t instrCount() const;
  /// Walks the function; a `Listing` has an index. Null where there is none.
  const Instr *find(InstrId id) const;
};
using SnapshotRef = std::shared_ptr<const Snapshot>;

/// The `body:` of the function as MIR, not indented. With `annotated`, a comment names the variable
/// of a debug instruction.
std::string printBody(const Snapshot &snapshot, bool annotated = false);

} // namespace mirscope
