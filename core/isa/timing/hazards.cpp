#include "isa/timing/hazards.h"

#include "support/text.h"

namespace mirscope::isa {

bool Party::takes(const Issued &issued, const Port &port) const {
  // The sparse forms add to their result, and have their index where the others have an addend.
  const auto isAddend = [&] {
    return contains(issued.syntax->opcode, "MFMAC_") || contains(issued.syntax->opcode, "SWMMAC_")
               ? port.role == OperandRole::None && port.reg == issued.ports.front().reg
               : port.role == OperandRole::Src2;
  };
  switch (touch) {
  case Touch::None:
    return false;
  case Touch::Reads:
    return !port.isWrite;
  case Touch::Sources:
    return !port.isWrite && (!port.isImplicit || port.reg.file == RegFile::Vcc);
  case Touch::Src0:
    return port.role == OperandRole::Src0;
  case Touch::Src1:
    return port.role == OperandRole::Src1;
  case Touch::Factors:
    return !port.isWrite && !port.isImplicit && !isAddend();
  case Touch::Addend:
    return !port.isWrite && isAddend();
  case Touch::Data:
    return port.role == OperandRole::Data;
  case Touch::Mask:
    return port.isMask;
  case Touch::Writes:
  case Touch::WatchedWrites:
    return port.isWrite;
  case Touch::Results:
    return port.isWrite && !port.isImplicit;
  case Touch::Uses:
    return true;
  }
  return false;
}

std::vector<const Hazard *> hazardsOf(const Timeline &timeline) {
  std::vector<const Hazard *> found;
  for (const std::span<const Hazard> part : {gcnHazards(), matrixHazards(), rdnaHazards()})
    for (const Hazard &row : part)
      if (row.chips.has(timeline.chip()) && (row.appliesTo == nullptr || row.appliesTo(timeline)))
        found.push_back(&row);
  return found;
}

} // namespace mirscope::isa
