/// Fetches instructions into the cache ahead of a walk over them. They are a linked list that does
/// not fit there, but most passes leave it as it was, so the last walk says what comes next. A
/// stale address does no harm, as it is never read.
#pragma once

#include <llvm/CodeGen/MachineInstr.h>

#include <vector>

namespace mirscope::capture {

class Lookahead {
public:
  void restart() { at_ = 0; }

  void visit(const llvm::MachineInstr &instr) {
    constexpr std::size_t lead = 12;
    constexpr std::size_t cacheLine = 64;
    if (at_ + lead >= walk_.size())
      walk_.resize(at_ + lead + 1);
    walk_[at_] = {reinterpret_cast<const char *>(&instr),
                  reinterpret_cast<const char *>(instr.operands_begin())};
    if (const Places &ahead = walk_[at_++ + lead]; ahead.operands != nullptr) {
      for (std::size_t line = 0; line < 2; ++line)
        __builtin_prefetch(ahead.instr + (line * cacheLine));
      for (std::size_t line = 0; line < 4; ++line)
        __builtin_prefetch(ahead.operands + (line * cacheLine));
    }
  }

private:
  struct Places {
    const char *instr = nullptr;
    const char *operands = nullptr;
  };

  std::vector<Places> walk_;
  std::size_t at_ = 0;
};

} // namespace mirscope::capture
