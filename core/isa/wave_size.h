/// The wave size that code was written for, where no processor says.
///
///   $exec_lo = S_OR_B32 $exec_lo, %1        32
///   %1:sreg_64 = SI_IF %0, %bb.2            64
#pragma once

#include "mir/snapshot.h"
#include "mir/target.h"

namespace mirscope::isa {

/// Gathers what instructions show. Wave64 code may work on half of a mask, so it prevails.
class WaveSizeClues {
public:
  void add(const Syntax &syntax);
  std::optional<unsigned> waveSize() const { return size_; }

private:
  std::optional<unsigned> size_;
};

/// The subtarget's, else what the code shows, else 64.
unsigned waveSizeOf(const Subtarget &subtarget, const Snapshot &snapshot);

} // namespace mirscope::isa
