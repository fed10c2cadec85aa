/// What a GCN processor can hold at once: waves, registers and LDS.
///
///   gfx90a            8 waves a SIMD, 512 vector registers in steps of 8, AGPRs in the same file
///   gfx1100, wave32   16 waves, 1536 in steps of 24
///
/// Goes by the processor's name, so that it serves logs too. A name that LLVM 22 lacks is unknown.
#pragma once

#include "mir/target.h"

namespace mirscope::isa {

struct Processor {
  /// 9 for gfx90a, 10 for gfx1030.
  unsigned generation = 0;
  unsigned waveSize = 0;
  /// On one SIMD.
  unsigned maxWaves = 0;
  /// The vector registers that the waves of a SIMD share, the step in which each gets them, and the
  /// most that one can have.
  unsigned vectorFile = 0;
  unsigned vectorGranule = 0;
  unsigned vectorsAddressable = 0;
  /// AGPRs follow the VGPRs in one file, instead of having their own.
  bool unifiedFile = false;
  /// A hardware bug gives every wave this many SGPRs.
  std::optional<unsigned> fixedScalars;
  bool supportsXnack = false;
  bool architectedScratch = false;
  /// Of the unit that runs a work-group: a CU, or from gfx10 on a WGP unless in CU mode.
  unsigned simds = 0;
  unsigned ldsBytes = 0;
  unsigned barriers = 0;
  /// The most that one work-group can have.
  unsigned groupLdsBytes = 0;
};

/// With no CPU, LLVM compiles for the oldest.
std::optional<unsigned> findGeneration(const std::string &cpu);

/// The processors that have the same counters and hazards, in the order in which they came.
enum class Chip : std::uint8_t {
  Gfx6,
  Gfx7,
  Gfx8,
  Gfx9,
  Gfx908,
  Gfx90a,
  Gfx942,
  Gfx950,
  Gfx101,
  Gfx103,
  Gfx11,
  Gfx115,
  Gfx12,
  Gfx125
};

/// Empty, too, for a log whose CPU was not given.
std::optional<Chip> findChip(const Subtarget &subtarget);

std::optional<Processor> findProcessor(const Subtarget &subtarget);

} // namespace mirscope::isa
