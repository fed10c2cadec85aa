/// Tells the flags that only steer compilation from those that reach outside the compiler, for
/// flags that came out of a file.
///
///   -mcpu=gfx908  -amdgpu-sched-strategy=max-ilp  -stress-regalloc=4      harmless
///   -load=x.so  -stats-file=1  -view-isel-dags  -print-changed=diff  @x   not
///
/// The user's own `llc` may have options that we have never seen, so the rule is about form: no
/// value may hold a path, and no name may speak of files, programs or viewers. A test holds it
/// against every option of the linked LLVM.
#pragma once

#include <optional>
#include <string_view>

namespace mirscope {

struct Flag {
  /// Without its dashes. Empty for a word that is no flag.
  std::string_view name;
  std::optional<std::string_view> value;
};

Flag splitFlag(std::string_view word);

/// `word` has its value, if any, after an `=`.
bool isHarmless(std::string_view word);

} // namespace mirscope
