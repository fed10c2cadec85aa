/// The tasks of `mirscope-worker`. Each takes what the driver sent, answers in frames on standard
/// output, and ends the process.
#pragma once

#include "capture/plugin.h"
#include "driver/messages.h"

namespace mirscope::capture {

/// Does what `llc` would with the job's flags and input, and records it. `makePlugin` is called for
/// a job with a fix.
[[noreturn]] void compile(Job job, Plugin (*makePlugin)(const FixChoice &));

[[noreturn]] void answer(const TargetQuestion &question);

[[noreturn]] void disassemble(std::string_view bitcode);

} // namespace mirscope::capture
