/// Findings that need no simulation: new complaints of the verifier, and suspicious patterns.
///
///   bb.2:
///     SI_SPILL_V32_SAVE %4, %stack.0      new, and above the restore: suspicious
///     $exec = S_OR_B64 $exec, %9
#pragma once

#include "check/finding.h"
#include "check/wave/program.h"
#include "trace/trace.h"

namespace mirscope::check {

/// What the verifier first said after this pass.
std::vector<Finding> findNewComplaints(const FunctionTrace &function, PassIndex pass);

/// Whether the verifier ran on the result of this pass and said nothing.
bool verifierAccepts(const FunctionTrace &function, PassIndex pass);

/// The first pseudo that the pass must expand, and has left.
std::optional<Finding> findSurvivingPseudo(const PassRun &pass);

/// New DPP forms that are reported to shuffle the other source.
std::vector<Finding> findReversedShuffles(const Listing &before, const Listing &after);

/// New vector writes at the top of a join, which miss the lanes that are about to be restored.
std::vector<Finding> findWritesAboveRestore(const Listing &before, const wave::Program &after);

/// Copies that hide from a PHI that its input is undefined, where the pass made both. `ir` is what
/// the pass was given where that was no MIR, and may be null.
std::vector<Finding> findCopiesOfUndefined(const Listing &before, const Listing &after,
                                           const IrRef &ir);

} // namespace mirscope::check
