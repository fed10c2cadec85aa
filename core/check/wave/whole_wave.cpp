#include "check/wave/whole_wave.h"

namespace mirscope::wave {
namespace {

/// Follows definitions backwards, as `si-wqm` does when it decides what to run in all lanes.
class Slice {
public:
  explicit Slice(Program &program) : program_(program) {}

  void run() {
    for (std::size_t block = 0; block < program_.blocks.size(); ++block)
      for (std::uint32_t op = program_.blocks[block].firstOp; op < program_.blocks[block].endOp;
           ++op)
        if (program_.ops[op].needsWholeWave)
          followInputs(idAt<BlockIndex>(block), op);
    while (!work_.empty()) {
      const Search search = work_.back();
      work_.pop_back();
      findDefinition(search);
    }
  }

private:
  struct Search {
    BlockIndex block;
    /// Looks at the operations before this one.
    std::uint32_t op;
    CellIndex cell;
  };

  void followInputs(BlockIndex block, std::uint32_t op) {
    for (const Access &read : program_.reads(program_.ops[op]))
      if (!read.isOutsideWholeWave && !read.isUndef && !isExec(read.cell) &&
          !program_.cell(read.cell).isConstant)
        work_.push_back({block, op, read.cell});
  }

  void findDefinition(const Search &search) {
    for (std::uint32_t index = search.op;
         index-- > program_.blocks[indexOf(search.block)].firstOp;) {
      Op &op = program_.ops[index];
      const auto writes = program_.writes(op);
      if (std::ranges::find(writes, search.cell, &Access::cell) == writes.end())
        continue;
      const bool setsExec = std::ranges::any_of(writes, isExec, &Access::cell);
      const bool isPseudoPart = !op.isMain && !op.isVector && op.action == Action::Logic;
      if (!op.isWholeWave && !op.isExact && !setsExec && !isPseudoPart) {
        op.isWholeWave = true;
        followInputs(search.block, index);
      }
      return;
    }
    for (const BlockIndex from : program_.listing->block(search.block).predecessors)
      if (searched_.emplace(from, search.cell).second)
        work_.push_back({from, program_.blocks[indexOf(from)].endOp, search.cell});
  }

  Program &program_;
  std::vector<Search> work_;
  std::set<std::pair<BlockIndex, CellIndex>> searched_;
};

} // namespace

void markWholeWave(Program &program) { Slice(program).run(); }

} // namespace mirscope::wave
