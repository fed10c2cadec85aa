/// Puts a line in words that two sources share, so that only a difference in the code is left.
///
///   ptr nocapture %p           ptr captures(none) %p          ptr %p
///   <i32 1, i32 1>             splat (i32 1)                  splat (i32 1)
#pragma once

#include "analysis/compare/pass_compare.h"

namespace mirscope {

/// Drops what a log spells in another way than a capture, or leaves out.
void spellAsLogsDo(Lines &lines, bool tracksLiveness);

/// Unless both are known to be of one release.
bool mayDifferInSpelling(const Run &a, const Run &b);

/// Drops or rewrites what LLVM has respelt since release 15. MIR keeps all its lines.
void respell(Lines &lines, Form form);

} // namespace mirscope
