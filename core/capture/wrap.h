#pragma once

/// Declares `wrapNAME`, which the linker calls for `symbol`, and `realNAME`, which is LLVM's own.
/// `this` is the first parameter. CMakeLists.txt finds the symbols in the files that use this.
#define MIRSCOPE_HOOK(Name, Result, parameters, symbol)                                            \
  Result real##Name parameters asm("__real_" symbol);                                              \
  Result wrap##Name parameters asm("__wrap_" symbol);                                              \
  Result wrap##Name parameters
