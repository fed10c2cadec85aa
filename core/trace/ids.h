/// Positions in a trace.
#pragma once

#include "mir/ids.h"

namespace mirscope {

/// A position in `Trace::runs`.
enum class RunIndex : std::uint32_t {};
/// A position in `Run::functions`.
enum class FunctionIndex : std::uint32_t {};
/// A position in `FunctionTrace::passes`.
enum class PassIndex : std::uint32_t {};
/// The point inside a pass after this many of its steps; 0 is before the first.
enum class StepCount : std::uint32_t {};

} // namespace mirscope
