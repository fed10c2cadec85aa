/// Walkthroughs made from a trace, for the author to edit.
///
///   a fix       the input, what goes wrong when off, the decision that differs, the result when on
///   a finding   the instruction at fault, the code before the pass, the write, the read, the
///   effect
///
/// They say only what this trace shows: on an input where a fix makes no difference, they say that.
#pragma once

#include "check/finding.h"
#include "trace/trace.h"

#include <span>

namespace mirscope {

/// `checks` is indexed by run. Empty where no run of the trace reached a fix.
std::vector<Stop> walkThroughFix(const Trace &trace, std::span<const CheckReport> checks);

std::vector<Stop> walkThroughFinding(const Trace &trace, const Finding &finding);

/// That of the fix where the trace has one, else those of the first few findings.
std::vector<Stop> generateWalkthrough(const Trace &trace, std::span<const CheckReport> checks);

} // namespace mirscope
