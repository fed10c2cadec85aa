/// Reads the figures that the compiler prints below each function.
///
///   ; NumVgprs: 24                       24
///   ; NumVgprs: caller.num_vgpr          what the `.set` lines make of that symbol
///
/// Where a callee is unknown the occupancy is a formula for the assembler, and is left empty.
#pragma once

#include "analysis/figures/costs.h"

namespace mirscope {

/// The lines from `-- Begin function` up to that of the next.
struct PrintedAssembly {
  std::string name;
  std::vector<std::string_view> lines;
};

/// The result points into `assembly`. Functions without a name are numbered from 0.
std::vector<PrintedAssembly> splitAssembly(std::string_view assembly);

/// From the run's output, or else from what its printer recorded.
PrintedCosts readPrintedCosts(const Run &run);

} // namespace mirscope
