/// The two sides of a pass run, decoded for the wave. The result of one pass is kept for the next.
#pragma once

#include "check/wave/program.h"
#include "trace/trace.h"

namespace mirscope::check {

class Sides {
public:
  Sides(const Run &run, FunctionIndex function);

  /// The function as the pass was given it, and as it left it. Ask in this order.
  wave::ProgramRef before(PassIndex pass);
  wave::ProgramRef after(PassIndex pass);
  /// One of those two again. The last one with values and no `results` is kept too.
  wave::ProgramRef again(const wave::Program &side, isa::Depth depth,
                         const wave::ResultRegisters &results = {});
  /// The trace does not give the wave size, so it was read off the lane masks.
  bool guessesWaveSize() const { return !function_.info.subtarget.waveSize; }

private:
  wave::Decoding decoding(isa::Depth depth, const wave::ResultRegisters &results) const;
  wave::ProgramRef decode(const SnapshotRef &snapshot);

  const FunctionTrace &function_;
  TargetRef target_;
  unsigned waveSize_;
  /// A log does not say which slots are spills; the pseudos that used them do.
  std::set<std::uint32_t> spillSlots_;
  wave::ProgramRef last_;
  wave::ProgramRef lastWithValues_;
};

} // namespace mirscope::check
