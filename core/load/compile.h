/// Takes MIR, IR or bitcode to the compiler that the request names, or to the text reader where it
/// is MIR that can only be viewed.
#pragma once

#include "driver/request.h"
#include "import/mir_view.h"

namespace mirscope {

/// Makes one run of the linked LLVM, as `record` does.
using Recorder = std::function<Trace(const Request &, const Input &, const Observer &)>;

/// `form` counts only for MIR.
Trace compile(const Request &request, Input input, MirForm form, const Observer &observer,
              const Recorder &recorder);

} // namespace mirscope
