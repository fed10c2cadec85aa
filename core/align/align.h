/// Gives identity to instructions and blocks that have none, by matching their text.
///
///   first                        second
///   %1 = V_MOV 0                 $vgpr0 = V_MOV 0             the id of the first line
///   %2 = COPY %1                                              gone
///   %3 = V_ADD %2, %0            $vgpr1 = V_ADD $vgpr0, ...   the id of the third
///
/// It sees through renumbered registers and blocks, register rewriting, moves between blocks and
/// rescheduling. The result is a best match, `Provenance::Inferred`: of instructions that read the
/// same it may pick the wrong one, and one whose opcode changed mostly counts as new.
#pragma once

#include "mir/snapshot.h"

namespace mirscope {

/// `second` with the ids of `first` where they match, and ids above those of `first` elsewhere. So
/// two instructions or blocks are a pair exactly when their ids are equal, and they are one pointer
/// where their content is equal too. `first` itself is the result where nothing differs.
SnapshotRef alignTo(const SnapshotRef &first, const Snapshot &second);

/// A block as it was read.
struct DraftBlock {
  /// `id` need only tell the blocks of one function apart, for `successors`.
  BlockHeader header;
  /// Their ids are not read.
  std::vector<InstrContent> instrs;
};

enum class Numbering : std::uint8_t {
  /// `%5` is the same register on both sides, as it is from one pass to the next.
  Kept,
  /// It may not be, as in two files or two runs.
  Unknown
};

/// Follows one function through its versions. An id that has ended is never given again.
class Aligner {
public:
  explicit Aligner(Numbering numbering, SnapshotRef first = nullptr);

  /// Copies what it needs of `blocks`. Gives the last pointer again where nothing differs.
  SnapshotRef follow(const std::vector<DraftBlock> &blocks, FunctionState state);

private:
  Numbering numbering_;
  SnapshotRef last_;
  std::shared_ptr<InstrPool> pool_;
  std::size_t nextInstr_ = 0;
  std::size_t nextBlock_ = 0;
};

} // namespace mirscope
