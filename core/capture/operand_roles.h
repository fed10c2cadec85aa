/// The role and the element size of each operand of an AMDGCN opcode.
///
/// LLVM numbers these in headers that it does not install. So each number is read off an opcode
/// whose operands are well known, which holds for any build.
#pragma once

#include "mir/target.h"

#include <map>

namespace llvm {
class MCInstrInfo;
}

namespace mirscope::capture {

class OperandRoles {
public:
  explicit OperandRoles(const llvm::MCInstrInfo &instrs);

  void describe(unsigned opcode, unsigned index, OperandInfo &operand) const;

private:
  const llvm::MCInstrInfo &instrs_;
  std::map<unsigned, OperandRole> rolesByName_;
  std::map<unsigned, unsigned> bitsByType_;
};

} // namespace mirscope::capture
