/// The identities of instructions and blocks.
#pragma once

#include "support/index.h"

namespace mirscope {

/// An instruction, for its whole life. Unique within one function of one run.
enum class InstrId : std::uint32_t {};
/// A block, for its whole life, whatever number passes give it.
enum class BlockId : std::uint32_t {};
/// The N of `bb.N`.
enum class BlockNumber : std::uint32_t {};

} // namespace mirscope
