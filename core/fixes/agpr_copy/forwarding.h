/// Looks back from a copy for the write that gave one of its source AGPRs a value.
///
///   a11 = V_ACCVGPR_WRITE v5, implicit-def a[10:11]     review forwards v5 for a11
///   a10 = V_ACCVGPR_WRITE v4, implicit-def a[10:11]     off forwards v4 for a11, and on stops
///   a[20:21] = COPY a[10:11]
///
/// As in LLVM, a change of EXEC in between is not noticed.
#pragma once

#include "fixes/context.h"

namespace mirscope::fixes {

inline constexpr llvm::StringLiteral agprWrite = "V_ACCVGPR_WRITE_B32_e64";

/// The input of that write, if it can be written again at `copy`. It is then no longer killed.
const llvm::MachineOperand *findForwardedInput(Context &context, llvm::MachineInstr &copy,
                                               llvm::MCRegister element);

} // namespace mirscope::fixes
