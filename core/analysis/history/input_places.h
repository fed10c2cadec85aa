/// Where the input file has what the listing shows. LLVM numbers registers and blocks afresh as it
/// reads MIR, so the file's `%24` may be the listing's `%3`.
#pragma once

#include "trace/trace.h"

namespace mirscope {

struct InputPlaces {
  /// By the file's names. Empty for all but MIR, and where its lines cannot be paired with what
  /// LLVM read.
  std::map<Reg, Reg> registers;
  std::map<BlockNumber, BlockId> blocks;
  /// Lines count from 1.
  std::map<InstrId, std::size_t> instrLines;
  /// Where the function begins; empty where the input is no text that has it.
  std::optional<std::size_t> firstLine;
};

InputPlaces findInputPlaces(const Run &run, FunctionIndex function);

} // namespace mirscope
