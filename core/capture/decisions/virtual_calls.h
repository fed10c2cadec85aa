/// The calls of the allocator and the scheduler that go through a table of virtual functions, where
/// the linker cannot reach them. The tables are patched instead.
#pragma once

#include <string>

namespace mirscope::capture {

/// Patches them all the first time, or none. Gives the reason where this build of LLVM is not as
/// expected, and else nothing.
const std::string &hookVirtualCalls();

} // namespace mirscope::capture
