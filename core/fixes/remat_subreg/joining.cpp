#include "fixes/remat_subreg/joining.h"

#include <llvm/CodeGen/LiveIntervals.h>

namespace mirscope::fixes {
namespace {

using namespace llvm;

std::optional<Join> shapeOfPhysicalJoin(const Context &context, const MachineInstr &copy) {
  const MachineOperand &from = copy.getOperand(1);
  const TargetRegisterClass *sourceClass = context.registers.getRegClass(from.getReg());
  MCRegister whole = copy.getOperand(0).getReg();
  if (from.getSubReg())
    whole = context.regInfo.getMatchingSuperReg(whole, from.getSubReg(), sourceClass);
  if (!whole || !sourceClass->contains(whole))
    return std::nullopt;
  return Join{{from.getReg()}, {whole}};
}

/// Asks of one side's writes whether the other side survives them.
class Overwrites {
public:
  Overwrites(const Context &context, LiveIntervals &intervals, JoinSide writer, JoinSide other)
      : context_(context), intervals_(intervals), writer_(writer), other_(other) {}

  std::optional<Interference> find() const {
    for (const VNInfo *value : intervals_.getInterval(writer_.reg).valnos) {
      if (value->isUnused() || value->isPHIDef())
        continue;
      const MachineInstr *write = intervals_.getInstructionFromIndex(value->def);
      if (write && destroysOther(*write, *value) && !isHarmless(*write, *value))
        return Interference{write, writer_.reg, other_.reg};
    }
    return std::nullopt;
  }

private:
  unsigned inJoined(JoinSide side, const MachineOperand &operand) const {
    return context_.regInfo.composeSubRegIndices(side.index, operand.getSubReg());
  }

  LaneBitmask lanesWritten(const MachineInstr &write, JoinSide side) const {
    LaneBitmask lanes;
    for (const MachineOperand &def : write.all_defs())
      if (def.getReg() == side.reg)
        lanes |= context_.regInfo.getSubRegIndexLaneMask(inJoined(side, def));
    return lanes;
  }

  /// An undefined value is nothing to lose, unless it outlives its block.
  bool holdsValueAcross(const LiveRange &range, SlotIndex write) const {
    const LiveQueryResult live = range.Query(write);
    if (!live.valueIn() || live.endPoint() <= write)
      return false;
    const MachineInstr *origin = intervals_.getInstructionFromIndex(live.valueIn()->def);
    return !origin || !origin->isImplicitDef() ||
           origin->getParent() != intervals_.getMBBFromIndex(write);
  }

  /// A copy of our side has values only in the lanes that had one to copy.
  LaneBitmask lanesWithValues(const VNInfo *value) const {
    const MachineInstr *copy = value ? intervals_.getInstructionFromIndex(value->def) : nullptr;
    const LiveInterval &own = intervals_.getInterval(writer_.reg);
    if (!copy || !copy->isFullCopy() || copy->getOperand(1).getReg() != writer_.reg ||
        !own.hasSubRanges())
      return LaneBitmask::getAll();
    LaneBitmask lanes;
    for (const LiveInterval::SubRange &part : own.subranges())
      if (part.Query(value->def).valueIn())
        lanes |= context_.regInfo.composeSubRegIndexLaneMask(writer_.index, part.LaneMask);
    return lanes;
  }

  bool destroysOther(const MachineInstr &write, const VNInfo &value) const {
    LaneBitmask written = lanesWritten(write, writer_);
    if ((written & lanesWritten(write, other_)).any())
      return true;
    const LiveInterval &other = intervals_.getInterval(other_.reg);
    written &= lanesWithValues(other.Query(value.def).valueIn());
    if (!other.hasSubRanges())
      return (written & context_.regInfo.getSubRegIndexLaneMask(other_.index)).any() &&
             holdsValueAcross(other, value.def);
    return any_of(other.subranges(), [&](const LiveInterval::SubRange &part) {
      const LaneBitmask lanes =
          context_.regInfo.composeSubRegIndexLaneMask(other_.index, part.LaneMask);
      return (written & lanes).any() && holdsValueAcross(part, value.def);
    });
  }

  /// The value that a chain of whole copies began with.
  const VNInfo *originOf(const VNInfo *value) const {
    while (value && !value->isPHIDef()) {
      const MachineInstr *copy = intervals_.getInstructionFromIndex(value->def);
      if (!copy || !copy->isFullCopy() || !copy->getOperand(1).getReg().isVirtual())
        break;
      const VNInfo *copied =
          intervals_.getInterval(copy->getOperand(1).getReg()).Query(value->def).valueIn();
      if (!copied)
        break;
      value = copied;
    }
    return value;
  }

  bool isHarmless(const MachineInstr &write, const VNInfo &value) const {
    if (write.isImplicitDef())
      return true;
    if (!write.isCopy())
      return false;
    const MachineOperand &from = write.getOperand(1);
    if (from.getReg() == other_.reg)
      return inJoined(other_, from) == inJoined(writer_, write.getOperand(0));
    const VNInfo *held = intervals_.getInterval(other_.reg).Query(value.def).valueIn();
    return !writer_.index && !other_.index && originOf(&value) == originOf(held);
  }

  const Context &context_;
  LiveIntervals &intervals_;
  JoinSide writer_;
  JoinSide other_;
};

} // namespace

std::optional<Join> shapeOfJoin(const Context &context, MachineInstr &copy,
                                LiveIntervals &intervals) {
  const MachineOperand &to = copy.getOperand(0);
  const MachineOperand &from = copy.getOperand(1);
  if (to.getReg().isPhysical())
    return shapeOfPhysicalJoin(context, copy);

  const TargetRegisterInfo &info = context.regInfo;
  const TargetRegisterClass *toClass = context.registers.getRegClass(to.getReg());
  const TargetRegisterClass *fromClass = context.registers.getRegClass(from.getReg());
  Join join{{from.getReg()}, {to.getReg()}};
  if (to.getSubReg() && from.getSubReg()) {
    join.joinedClass =
        info.getCommonSuperRegClass(fromClass, from.getSubReg(), toClass, to.getSubReg(),
                                    join.source.index, join.destination.index);
  } else if (to.getSubReg()) {
    join.source.index = to.getSubReg();
    join.joinedClass = info.getMatchingSuperRegClass(toClass, fromClass, to.getSubReg());
  } else if (from.getSubReg()) {
    join.destination.index = from.getSubReg();
    join.joinedClass = info.getMatchingSuperRegClass(fromClass, toClass, from.getSubReg());
  } else {
    join.joinedClass = info.getCommonSubClass(toClass, fromClass);
  }
  if (!join.joinedClass ||
      !info.shouldCoalesce(&copy, fromClass, join.source.index, toClass, join.destination.index,
                           join.joinedClass, intervals))
    return std::nullopt;
  return join;
}

std::optional<Interference> findInterference(const Context &context, const Join &join,
                                             LiveIntervals &intervals) {
  if (const auto found = Overwrites(context, intervals, join.destination, join.source).find())
    return found;
  return Overwrites(context, intervals, join.source, join.destination).find();
}

} // namespace mirscope::fixes
