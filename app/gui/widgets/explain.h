/// Says in words what a piece of MIR means, for tooltips and the Instruction panel.
///
///   killed %3.sub0     %3.sub0: part of a virtual register of class vreg_64 (VGPR, 64 bits)
///                      killed: this is the last read of the value
#pragma once

#include "analysis/copies/inserted.h"
#include "analysis/liveness/liveness.h"

namespace mirscope::gui {

/// `virtual register of class vreg_64 (VGPR, 64 bits)`
std::string explainReg(const Listing &listing, Reg reg);

/// `result`, `implicit read`, `immediate, 0x40`, with what the opcode demands of it.
std::string explainOperand(const Listing &listing, Row row, unsigned operand);

/// A line for each of MIR's flag words that stands in `text`.
std::vector<std::string> explainFlags(std::string_view text);

/// What the target says of the row's opcode.
std::string explainOpcode(const Listing &listing, Row row);

/// `1 def, 3 uses, 2 subranges; assigned v[4:5]`
std::string explainInterval(const Interval &interval);

/// `spill of 2 dwords from VGPR to stack, at loop depth 1`
std::string explainCopy(const InsertedCopy &copy);

/// The edges, loop depth and live-ins of a block, a line each.
std::vector<std::string> explainBlock(const Listing &listing, BlockIndex index);

} // namespace mirscope::gui
