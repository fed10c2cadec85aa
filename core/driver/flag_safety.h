/// Tells the flags that only steer compilation from those that reach outside the compiler, for
/// flags that came out of a file.
///
///   -mcpu=gfx908  -amdgpu-sched-strategy=max-ilp  -stress-regalloc=4      harmless
///   -load=x.so  -stats-file=1  -view-isel-dags  -print-changed=diff  @x   not
///
/// It goes by a list of what the options of LLVM 22 do, which tests hold against `llc` itself. An
/// option that is not listed may have no path for a value.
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

/// Whether this is an option of LLVM 22 that takes any text and only steers the compiler.
bool takesHarmlessText(std::string_view name);

} // namespace mirscope
