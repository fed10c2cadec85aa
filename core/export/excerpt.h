/// A few lines of a pass as a unified diff: those around the selection, then the first changes.
///
///     bb.2
///   +   SI_SPILL_AV32_SAVE %4, %stack.0   ; <- here
///       $exec = S_OR_B64 $exec, s[6:7]
///   @@ 14 lines left out, 2 of them changed @@
#pragma once

#include "trace/trace.h"

namespace mirscope::exports {

class Excerpt {
public:
  Excerpt(const Trace &trace, const Position &position, std::optional<InstrId> selected);

  /// Of about `room` lines at most.
  std::string print(std::size_t room) const;

private:
  struct Entry {
    /// One line, or two for a change.
    std::string text;
    bool changed = false;
    bool isLabel = false;
  };
  void addMachineCode(const Run &run, const Position &position, std::optional<InstrId> selected);
  void addText(const FunctionTrace &function, PassIndex pass);
  std::vector<bool> choose(std::size_t room) const;

  std::vector<Entry> entries_;
  std::optional<std::size_t> focus_;
};

} // namespace mirscope::exports
