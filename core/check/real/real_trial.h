/// A trial on real values, with memory. It sees what is computed and where it goes, but a wrong
/// value may be masked by what is done with it, so it needs many inputs.
#pragma once

#include "check/pass_rules.h"
#include "check/real/behaviour.h"
#include "check/trial.h"

namespace mirscope::check {

/// Large functions get fewer inputs, to keep the time in proportion to the compiler's.
struct Effort {
  unsigned groups;
  unsigned leastSeeds;
  unsigned mostSeeds;
};
Effort effortFor(const Program &program);

isa::FloatRules floatRulesOf(const Program &first, const Program &second, const PassRules &rules);

/// Puts `value` where the function expects what `argumentInfo` calls `name`, if it does.
void chooseLaunchValue(const Program &program, std::string_view name, std::uint64_t value,
                       LaneMask lanes, ChosenInputs &chosen);

class RealTrial final : public Trial {
public:
  struct Result : Comparison {
    /// Why the two sides could not be compared to their end; empty where they could.
    std::string_view shortfall;
  };

  RealTrial(const Pairing &pairing, const PassRules &rules);

  /// Ends the life of what the last run recorded.
  Result run(const WaveChoice &wave, bool recordsAll);
  /// For a mismatch of a run with every step recorded.
  Difference differenceOf(const Mismatch &mismatch) const;
  /// Whether a difference between these words is a fact.
  bool isFirm(Word before, Word after) const {
    return doubtsOf(before.marks, after.marks, placed_) == 0;
  }

  std::optional<StepIndex> partner(StepIndex after) const override {
    return indexOf(after) < partners_.size() ? partners_[indexOf(after)] : std::nullopt;
  }
  LaneMask wrongLanes(Value before, StepIndex after, std::size_t read,
                      LaneMask lanes) const override;

private:
  ChosenInputs choose(const WaveChoice &wave) const;
  void runBefore(const ChosenInputs &chosen, Recorded recorded);
  void addHints(ChosenInputs &chosen) const;
  void findPartners();
  Result conclude() const;

  PassRules rules_;
  Palette palette_;
  Marks placed_;
  std::optional<Inputs> inputs_;
  std::vector<std::optional<StepIndex>> partners_;
};

} // namespace mirscope::check
