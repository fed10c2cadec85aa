/// The `llc` flags that bring an input to a fix.
///
///   agpr-copy, IR, -mcpu=gfx908       -mcpu=gfx908 -mtriple=amdgcn -stop-after=postrapseudos
///   phi-copies, MIR with PHIs, none   -mtriple=amdgcn -mcpu=gfx900
///                                     -run-pass=livevars,phi-node-elimination
///
/// Flags that already reach the fix are kept. How far MIR has come is read from its text, and
/// every choice made for the user is told in a note.
#pragma once

#include "trace/trace.h"

namespace mirscope {

struct FixPlan {
  std::vector<std::string> flags;
  /// For `Run::notes`.
  std::vector<std::string> notes;
};

/// `flags` are the user's or those of the RUN line, and may be none. With `toTheEnd` the run
/// carries on past the fix to assembly. Throws `UserError` where the fix cannot apply to such
/// input.
FixPlan planFixRun(const FixChoice &fix, const Input &input, const std::vector<std::string> &flags,
                   bool toTheEnd = false);

} // namespace mirscope
