/// Two files as one pass run, so that a pair is checked and shown like any trace.
///
///   checkRun(joinPair(load(before).run(), load(after).run()));
#pragma once

#include "trace/trace.h"

namespace mirscope {

inline constexpr std::string_view pairPassName = "before-after";

/// One pass named `pairPassName` for each function that both runs have, from the last MIR of the
/// first to the last MIR of the second. Instructions are paired by their text. Functions pair by
/// name, or with each other where each run has only one. Throws `UserError` where none pair.
Run joinPair(const Run &before, const Run &after, const std::vector<std::string> &passes = {});

} // namespace mirscope
