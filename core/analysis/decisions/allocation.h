/// The allocator's decisions in words, and the assignments that they add up to.
///
///   %41 (128 bits, weight 3.2) finds no free register, and evicts %17 (weight 0.4) from v[8:11]
#pragma once

#include "trace/trace.h"

#include <span>

namespace mirscope {

std::string describeDecision(const Allocation &allocation, std::size_t index);
/// For a list: `evict %17 from v[8:11], for %41`.
std::string summarizeDecision(const AllocatorDecision &decision);
/// `v[0:3] is held by %1 and %2`
std::string describeHolder(const Holder &holder);
/// The registers that it is about, the one whose turn it is first.
std::vector<Reg> registersOf(const AllocatorDecision &decision);

/// `start` with `decisions` applied, in the order of the registers.
std::vector<Assignment> replayAssignments(std::span<const Assignment> start,
                                          std::span<const AllocatorDecision> decisions);

/// For an allocator or a scheduler that lacks its decisions, a sentence that says why.
std::string whyNoDecisions(const Run &run, const PassRun &pass);

} // namespace mirscope
