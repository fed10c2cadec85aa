/// Real runs of LLVM for these tests. Those of the samples are made once and shared.
#pragma once

#include "analysis/pass_view.h"
#include "trace/lookup.h"

namespace mirscope::test {

Run recordText(const std::string &name, const std::string &content,
               const std::vector<std::string> &flags);

const Run &sinkPressure();
const Run &mfmaSplit();

/// Of the run's first function.
PassIndex passNamed(const Run &run, const std::string &name);
PassIndex lastPass(const Run &run);

/// The instructions whose exact text has `piece`, at `leastLoopDepth` or deeper.
std::vector<InstrId> instrsWith(const Run &run, PassIndex pass, std::string_view piece,
                                unsigned leastLoopDepth = 0);

} // namespace mirscope::test
