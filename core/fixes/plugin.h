/// Puts a fix's passes among LLVM's own, as the pipeline is built.
///
///   ... machine-cp, postrapseudos, ...    becomes    ... machine-cp, agpr-copy, ...
#pragma once

#include "capture/plugin.h"
#include "trace/trace.h"

namespace mirscope::fixes {

/// For one pipeline. Throws a `UserError` for a name or a mode that there is not.
capture::Plugin makePlugin(const FixChoice &choice);

} // namespace mirscope::fixes
