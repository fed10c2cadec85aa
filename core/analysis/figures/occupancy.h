/// How many waves of a function fit on one SIMD, what stops more, and what would gain one.
///
///   gfx900, 97 VGPRs       2 waves, limited by VGPRs; 13 fewer would give 3
///
/// Once registers are allocated this counts up to the highest one in use, as `; Occupancy:` in the
/// assembly does. Before that it is an estimate, which takes the peak pressure for the count. It
/// sees one function, so with calls or callers it is an upper bound, as it is until the size of the
/// LDS is known. The rules are LLVM 22's.
#pragma once

#include "analysis/liveness/pressure.h"
#include "trace/launch.h"
#include "trace/trace.h"

namespace mirscope {

enum class WaveLimiter : std::uint8_t { Hardware, Vgprs, Sgprs, Lds, WorkGroup, Attribute };

/// "the hardware", "VGPRs", "SGPRs", "LDS", "the work-group size" or "amdgpu-waves-per-eu".
std::string_view waveLimiterName(WaveLimiter limiter);

struct NextWave {
  /// More than one above the present figure where the allocation granule skips some.
  unsigned waves = 0;
  /// How many registers of each bank must go. Where VGPRs and AGPRs share a file, AGPRs go first.
  PerBank<unsigned> fewer;
  /// The load that allows it.
  Limits limits;
};

enum class LdsSize : std::uint8_t { Known, SetByLaunch, Unknown };

struct Occupancy {
  unsigned waves = 0;
  /// The most that the processor runs.
  unsigned maxWaves = 0;
  WaveLimiter limiter = WaveLimiter::Hardware;
  /// The counts behind it. SGPRs include VCC and the others that the hardware adds.
  PerBank<unsigned> registers;
  /// Empty where fewer registers would gain nothing, or may not.
  std::optional<NextWave> next;
  /// From pressure, as some registers are still virtual.
  bool estimated = false;
  /// It calls functions or is called, and the others may need more registers.
  bool sharesWave = false;
  LdsSize lds = LdsSize::Known;

  bool upperBound() const { return sharesWave || lds != LdsSize::Known; }
  /// `4 waves`, `about 2 waves`, `at most 8 waves`.
  std::string figure() const;
  /// The figure, its limiter and the way to the next wave.
  std::string describe() const;
};

/// Empty for a processor that is unknown, and while some registers have no bank.
std::optional<Occupancy> findOccupancy(const Run &run, const FunctionInfo &function,
                                       const Listing &listing, const Pressure &pressure,
                                       const Launch &launch = {});

/// Why the function cannot be launched so; empty where it can, or that is not known.
std::string findLaunchFault(const FunctionTrace &function, const Launch &launch);

/// The compiler's own `; Occupancy:`, where the pass printed assembly that has it as a number.
std::optional<unsigned> printedOccupancy(const PassRun &pass);

} // namespace mirscope
