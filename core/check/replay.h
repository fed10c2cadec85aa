/// Runs the side after a pass against the record of the side before it.
///
/// At each paired operation it compares the reads. A difference that a rewrite explains is excused
/// and replaced by the recorded value; any other taints what is computed from it. What is excused
/// here is left for real values to decide. Each effect must meet one from the record, in any order.
#pragma once

#include "check/trial.h"

#include <map>

namespace mirscope::check {

class Replay final : public Supervisor {
public:
  /// Without `excuses`, only effects are compared, and must be equal.
  Replay(const Pairing &pairing, const Recording &before, ValueStore &store, bool excuses);

  void reviewInputs(const Instance &instance, StepIndex step) override;
  void reviewResults(const Instance &instance) override;

  /// Once the side after the pass has run.
  std::optional<Difference> conclude(const Recording &after);
  /// Whether each access that is an effect ran between the same stores and fences as before.
  bool keepsMemoryOrder(const Recording &after) const;
  /// The lanes in which a read after the pass differed without excuse.
  LaneMask faultyLanes(StepIndex after, std::size_t read) const;
  bool excusedAnything() const { return excused_; }
  /// The recorded step that a step after the pass was compared with.
  std::optional<StepIndex> partner(StepIndex after) const {
    return indexOf(after) < partners_.size() ? partners_[indexOf(after)] : std::nullopt;
  }

private:
  /// The runs of one operation or signature, and the first that has not been met.
  struct Queue {
    std::vector<StepIndex> steps;
    std::size_t next = 0;
  };
  struct Match {
    StepIndex step{};
    bool isSwapped = false;
    /// Reads that differ without excuse.
    unsigned faults = 0;
    unsigned excuses = 0;
    LaneMask faultyLanes = 0;
  };

  bool isExcusable(Word before, Word after, const Access &read) const;
  std::optional<std::size_t> counterpart(const Link &link, const Match &match,
                                         std::size_t read) const;
  void compareRead(const Instance &instance, const Link &link, std::size_t read,
                   Match &match) const;
  Match compareWidened(const Instance &instance, StepIndex step) const;
  Match compare(const Instance &instance, const Link &link, StepIndex step) const;
  std::optional<Match> findRun(const Instance &instance, const Link &link);
  std::optional<Match> findEffect(const Instance &instance, const Link &link, Queue &queue);
  void reviewEffect(const Instance &instance, const Link *link, StepIndex step);
  void apply(const Instance &instance, const Link &link, const Match &match, StepIndex step);
  std::optional<StepIndex> firstUnmet(Queue &queue);

  std::optional<Difference> judgeAdded(const Recording &after);
  std::optional<Difference> judgeMissing(const Recording &after);

  const Pairing &pairing_;
  const Recording &before_;
  ValueStore &store_;
  bool excuses_;
  /// By operation before the pass, in `queues_`; 0 for one that never ran.
  std::vector<std::uint32_t> queueOfOp_;
  std::vector<Queue> queues_{1};
  std::unordered_map<std::uint32_t, Queue> effectsBySignature_;
  std::vector<bool> isMet_;
  std::vector<std::optional<StepIndex>> partners_;
  std::map<std::pair<StepIndex, std::size_t>, LaneMask> faultyLanes_;
  /// Effects after the pass that met none from before.
  std::vector<StepIndex> added_;
  std::optional<Difference> first_;
  /// For the operation under review, if it is an effect that met this one.
  std::optional<StepIndex> sameEffect_;
  /// For the operation under review, if it was rewritten.
  std::optional<std::pair<const Link *, Match>> rewrite_;
  bool excused_ = false;
};

} // namespace mirscope::check
