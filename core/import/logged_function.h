/// One function of a log: reads each of its dumps, and skips the work where a dump repeats the
/// last.
#pragma once

#include "align/align.h"
#include "import/timeline.h"
#include "import/vocabulary.h"
#include "trace/trace.h"

namespace mirscope {

/// The start of the first line of a dump of machine code, and of its last.
inline constexpr std::string_view dumpOpening = "# Machine code for function ";
inline constexpr std::string_view dumpClosing = "# End machine code for function ";

/// Takes a dump, or its first line.
std::string_view functionOfDump(std::string_view dump);

class LoggedFunction {
public:
  /// `known` is what the input said and dumps do not: its `info` and its spill slots.
  LoggedFunction(FunctionInfo function, FunctionState known, PassCounts skipped);

  /// `dump` is without its slot indexes and its last line. One with no blocks, as there is before
  /// instruction selection, gives the code that there was.
  Code readMachineDump(std::string_view dump, Vocabulary &vocabulary);
  Code readIrDump(std::string_view text) const;

  /// Whether its last dump had no virtual registers left.
  bool isAllocated() const { return last_ && last_->state.properties.contains("NoVRegs"); }
  /// The one instruction of the last dump that the verifier can mean by `text`.
  std::optional<InstrId> findInstr(std::string_view text) const;

  FunctionInfo info;
  Timeline timeline;
  /// The passes that have selected its instructions.
  std::set<std::string> selectors;
  bool hadSlotIndexes = false;

private:
  FunctionState readState(std::string_view head);

  FunctionState known_;
  Aligner aligner_{Numbering::Kept};
  std::string lastDump_;
  SnapshotRef last_;
  std::set<std::uint32_t> spillSlots_;
};

} // namespace mirscope
