/// What happened inside a pass, in order.
#pragma once

#include "mir/snapshot.h"

#include <variant>

namespace mirscope {

/// C++ functions of the compiler, innermost first.
using CallStack = std::vector<std::string>;
using CallStackRef = std::shared_ptr<const CallStack>;

struct InstrPlace {
  BlockId block{};
  /// Empty for the top of the block.
  std::optional<InstrId> after;

  bool operator==(const InstrPlace &) const = default;
};

struct InsertInstr {
  const Instr *instr = nullptr;
  InstrPlace place;
  /// LLVM's own word that this is a clone.
  std::optional<InstrId> clonedFrom;
};

struct EraseInstr {
  InstrId id{};
};

struct MoveInstr {
  InstrId id{};
  InstrPlace place;
};

/// A new version takes the place of the instruction with the same id.
struct ChangeInstr {
  const Instr *instr = nullptr;
};

/// Makes a block, or gives it a new header and place. Its instructions stay.
struct PlaceBlock {
  std::shared_ptr<const BlockHeader> header;
  /// Empty for the entry.
  std::optional<BlockId> after;
};

/// Erases a block with whatever it still holds.
struct EraseBlock {
  BlockId id{};
};

struct Edit {
  std::variant<InsertInstr, EraseInstr, MoveInstr, ChangeInstr, PlaceBlock, EraseBlock> action;
  /// Who made the edit; null where that was not recorded.
  CallStackRef stack;
};

/// A line of mirscope's own code.
struct CodeLine {
  /// A key of `Run::sources`: `core/fixes/init_exec.cpp`.
  std::string file;
  unsigned line = 0;

  bool operator==(const CodeLine &) const = default;
};

/// One step of a fix: something that its algorithm looked at and decided, edits or none.
struct Decision {
  /// Built from the real operands.
  std::string sentence;
  std::vector<InstrId> looksAt;
  /// How many of the pass's edits are done once this step is.
  std::size_t editsDone = 0;
  /// Equal in two modes of a fix exactly when they decided the same thing.
  std::string key;
  /// The code that made it, where the trace has that.
  std::optional<CodeLine> source;
};

} // namespace mirscope
