/// All that the allocator decided about one value, from its first register on.
///
///    41  %7 takes v[0:15]
///    96  %9 finds no free register, and evicts %7 from v[0:15]
///   130  %7 finds no free register, and is split into %20 and %21      made this COPY
///   131  %21 takes a[0:15]
#pragma once

#include "trace/trace.h"

namespace mirscope {

struct StoryLine {
  StepCount step{};
  AllocatorDecision::Kind kind{};
  std::string sentence;
};

struct AllocationStory {
  PassIndex pass{};
  /// The registers that the allocator was given, of which those asked about are parts.
  std::vector<Reg> originals;
  /// In order. Never empty.
  std::vector<StoryLine> lines;
  /// The position in `lines` of the decision that made the instruction, where one did.
  std::optional<std::size_t> cause;
  std::optional<InstrId> made;

  /// `What greedy,2 decided about %7`
  std::string title(const FunctionTrace &function) const;
};

/// The decisions about `registers`, those that they were split from and those that they were split
/// into. `made` is an instruction whose decision is wanted too. Empty where there are none.
std::optional<AllocationStory> findStory(const FunctionTrace &function, PassIndex pass,
                                         const std::vector<Reg> &registers,
                                         std::optional<InstrId> made = {});

/// Of a virtual register, in each allocator that decided anything about it.
std::vector<AllocationStory> findStories(const FunctionTrace &function, Reg reg);

} // namespace mirscope
