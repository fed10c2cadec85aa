/// Reads the blocks of a function from a dump, from MIR or from a pasted excerpt.
///
///   48B  %1:vgpr_32 = V_NOT_B32_e32 %0:vgpr_32; k.cl:3:5        %1:vgpr_32 = V_NOT_B32_e32 %0
///
/// As in MIR, a register's class is left on its defs, and on its uses only where it has no def.
/// Nothing is checked, so broken code is read too.
#pragma once

#include "align/align.h"
#include "import/vocabulary.h"

#include <deque>

namespace mirscope {

struct BodyOptions {
  /// Pass over lines that are no instruction, such as another program's output in a log.
  bool skipForeignLines = false;
  /// By register number, from `registers:`.
  std::unordered_map<std::uint32_t, std::string_view> classes;
};

/// Has views into the text that it was read from, which must outlive it.
struct Body {
  /// A block's id is its number. Successors that are not there are dropped.
  std::vector<DraftBlock> blocks;
  /// For each block, whether it has a `successors:` line.
  std::vector<bool> listsSuccessors;
  /// The N of each `%stack.N` that a spill or reload names.
  std::set<std::uint32_t> spillSlots;
  bool hasPhis = false;
  bool hasVirtualRegisters = false;
  bool isSsa = true;
  /// Holds the instructions that had to be spelt anew.
  std::deque<std::string> texts;
};

/// Adds the names that it meets to `vocabulary`.
Body readBody(std::string_view text, const BodyOptions &options, Vocabulary &vocabulary);

/// Gives each block that lists no successors those that LLVM's parser would: the blocks that it
/// names, and the next one unless it ends in a barrier.
void inferSuccessors(Body &body, const TargetTable &target);

} // namespace mirscope
