/// Finds the functions in LLVM IR as LLVM prints it, with their attributes, and parses no more.
#pragma once

#include "trace/trace.h"

namespace mirscope {

struct IrFunction {
  /// The attributes are there only where the text has its attribute groups.
  FunctionInfo info;
  /// From the comments above `define` to the closing brace.
  std::string_view text;
};

struct IrModule {
  std::string triple;
  /// Whether there is more than functions: a whole module was printed.
  bool isWhole = false;
  /// Whether the text ends inside a function, which is left out.
  bool isCutOff = false;
  std::vector<IrFunction> functions;
};

IrModule readIr(std::string_view text);

IrRef makeIrText(std::string_view function);

/// Equal but for the numbers of metadata and attribute groups, which depend on what else was
/// printed.
bool sameIr(std::string_view a, std::string_view b);

} // namespace mirscope
