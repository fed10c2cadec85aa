#include "analysis/exec/exec_idioms.h"

#include "isa/opcode.h"

#include <algorithm>

namespace mirscope {
namespace {

template <class Test> bool hasOpcode(const Listing &listing, Row from, Row to, Test test) {
  for (Row row = from; row < to; ++row)
    if (test(isa::describe(*listing.instr(row))))
      return true;
  return false;
}

template <class Test> bool hasOpcode(const Listing &listing, BlockIndex index, Test test) {
  return hasOpcode(listing, listing.block(index).firstInstr(), listing.block(index).end, test);
}

auto ofForm(isa::Form form) {
  return [form](const isa::Opcode &opcode) { return opcode.form == form; };
}

auto ofLogic(isa::Form form, isa::Logic logic) {
  return [=](const isa::Opcode &opcode) { return opcode.is(form, logic); };
}

auto branchingIf(RegFile file, isa::Condition condition) {
  return [=](const isa::Opcode &opcode) {
    return opcode.form == isa::Form::Branch && opcode.branchesIf(file, condition);
  };
}

bool setsExec(const Instr &instr) {
  return !instr.operands().empty() && instr.operands()[0].isDef &&
         instr.operands()[0].reg().file == RegFile::Exec;
}

} // namespace

bool isLoweredKill(const Listing &listing, Row row) {
  // The scheduler leaves no more than the widening of the live mask between the two.
  constexpr std::size_t reach = 4;
  const ListedBlock &block = listing.block(listing.blockOf(row));
  const bool nearTop = indexOf(row) - indexOf(block.label) <= reach;
  const Row from = nearTop ? block.firstInstr() : idAt<Row>(indexOf(row) - reach);
  if (hasOpcode(listing, from, row, ofForm(isa::Form::EarlyTerminate)))
    return true;
  if (!nearTop || block.predecessors.size() != 1 ||
      !hasOpcode(listing, block.predecessors[0], branchingIf(RegFile::Scc, isa::Condition::Zero)))
    return false;
  return std::ranges::any_of(listing.block(block.predecessors[0]).successors, [&](BlockIndex exit) {
    const ListedBlock &other = listing.block(exit);
    return &other != &block && other.successors.empty() && other.block->instrs.size() <= reach &&
           !other.block->instrs.empty() && setsExec(*other.block->instrs[0]);
  });
}

bool branchesOnExec(const Listing &listing, Row row) {
  return hasOpcode(listing, row, listing.block(listing.blockOf(row)).end,
                   [](const isa::Opcode &opcode) {
                     return opcode.form == isa::Form::Branch && opcode.tested == RegFile::Exec;
                   });
}

bool isWaterfall(const Listing &listing, BlockIndex header) {
  return std::ranges::any_of(listing.block(header).predecessors, [&](BlockIndex latch) {
    return listing.block(latch).loopHeader == header &&
           (hasOpcode(listing, latch, ofForm(isa::Form::Waterfall)) ||
            (hasOpcode(listing, header, ofForm(isa::Form::ReadFirstLane)) &&
             hasOpcode(listing, header, ofLogic(isa::Form::SaveExec, isa::Logic::And)) &&
             hasOpcode(listing, latch, ofLogic(isa::Form::Logic, isa::Logic::Xor)) &&
             hasOpcode(listing, latch, branchingIf(RegFile::Exec, isa::Condition::NotZero))));
  });
}

bool endsTrip(const Listing &listing, Row row) {
  const ListedBlock &block = listing.block(listing.blockOf(row));
  const auto staysInLoop = [&](BlockIndex to) {
    return listing.block(to).loopDepth >= block.loopDepth;
  };
  if (block.loopDepth == 0 || std::ranges::all_of(block.successors, staysInLoop))
    return false;
  for (Row later = rowAfter(row); later < block.end; ++later)
    if (setsExec(*listing.instr(later)))
      return false;
  return true;
}

} // namespace mirscope
