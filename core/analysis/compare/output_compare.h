/// What two runs wrote in the end: beside the code, also kernel descriptors, metadata, constants
/// and the frame.
///
///   .amdhsa_float_denorm_mode_32 3        .amdhsa_float_denorm_mode_32 0          different
///   .file "a.ll"                          .file "b.ll"                            same
///
/// Comments, and the names of the source file and the compiler, do not count.
#pragma once

#include "analysis/compare/run_compare.h"

namespace mirscope {

struct OutputComparison {
  /// Unknown where a run holds no output, or one wrote assembly and the other MIR.
  Agreement agreement = Agreement::Unknown;
  Lines a;
  Lines b;
};

struct FinalCode {
  std::string name;
  Lines lines;
};

/// The instructions that `run` wrote for each function, for comparing with `other`. Empty for an
/// object file, and for assembly without comments.
std::vector<FinalCode> findFinalCode(const Run &run, const Run &other);

/// With `function`, only what is written for it and for the data that it names.
OutputComparison compareOutputs(const Run &a, const Run &b,
                                const std::optional<std::string> &function);

} // namespace mirscope
