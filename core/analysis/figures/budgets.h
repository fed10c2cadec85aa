/// How many registers a function may use, and why.
///
///   gfx900, "amdgpu-waves-per-eu"="4,4"      64 VGPRs, set by amdgpu-waves-per-eu
///   gfx942, work-groups of up to 1024        128 vector registers, set by the work-group size
///
/// The rules are LLVM 22's. A cause is given only where they lead to the limit that LLVM had.
#pragma once

#include "analysis/liveness/pressure.h"
#include "isa/processor.h"
#include "trace/trace.h"

namespace mirscope {

/// Where the files are one, the first AGPR comes at a multiple of this.
inline constexpr unsigned agprAlignment = 4;

constexpr unsigned divideUp(unsigned value, unsigned step) { return (value + step - 1) / step; }
constexpr unsigned roundUp(unsigned value, unsigned step) { return divideUp(value, step) * step; }

/// One of the numbers in an attribute or a like entry, such as `64,256`.
std::optional<unsigned> numberIn(const TargetInfo &entries, std::string_view key,
                                 std::size_t position = 0);

struct Bounds {
  unsigned least;
  unsigned most;
};

Bounds workGroupSizes(const isa::Processor &processor, const FunctionInfo &function);

/// The waves on a SIMD at the best of these work-group sizes.
unsigned wavesByGroups(const isa::Processor &processor, Bounds sizes, unsigned ldsBytes);

/// The vector registers that each of that many waves can have.
unsigned vectorBudget(const isa::Processor &processor, unsigned waves);

struct WaveTarget {
  Bounds waves;
  /// The waves on one SIMD that the largest work-group needs.
  unsigned forOneGroup;
};

/// The waves that the function is compiled for. `amdgpu-waves-per-eu` is ignored where it cannot be
/// met.
WaveTarget findWaveTarget(const isa::Processor &processor, const FunctionInfo &function);

/// `amdgpu-waves-per-eu`, `the work-group size of up to 1024`, `the CPU`. Empty where unknown.
std::string limitCause(const FunctionInfo &function, Bank bank);

} // namespace mirscope
