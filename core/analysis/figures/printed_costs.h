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
  /// For a function without a name, what a log calls it: `unnamed (2)`.
  std::string nameInLog;
};

/// The result points into `assembly`, which `run` wrote. A function without a name is called as in
/// `run`, or else as in a log.
std::vector<PrintedAssembly> splitAssembly(const Run &run, std::string_view assembly);

/// From the run's output, or else from what its printer recorded.
PrintedCosts readPrintedCosts(const Run &run);

} // namespace mirscope
