#include "check/check.h"

#include "check/coverage.h"
#include "check/pass_rules.h"
#include "check/patterns.h"
#include "check/real/ir_trial.h"
#include "check/sides.h"
#include "check/simulation.h"
#include "check/stand_in_trial.h"
#include "check/wait_check.h"
#include "passes/passes.h"
#include "support/parallel.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

using namespace check;

constexpr std::string_view lacksReference = "only the IR of the linked LLVM can be evaluated";

bool isWorthTelling(const PassCheck &check) { return check.changedCode || !check.findings.empty(); }

class FunctionChecker {
public:
  FunctionChecker(const Run &run, RunIndex runIndex, FunctionIndex index, IrReferences &references)
      : run_(run), references_(references), function_(run.function(index)),
        position_{runIndex, index}, sides_(run, index), waits_(run, function_),
        firstError_(findFirstError()) {}

  PassCheck check(PassIndex pass) {
    position_.pass = pass;
    PassCheck result{position_};
    result.changedCode = function_.pass(pass).changed;
    result.isIr = function_.pass(pass).kind == PassKind::Ir;
    if (pass >= firstError_) {
      result.reason = "LLVM had reported an error in the function";
      return result;
    }
    if (result.isIr)
      checkIrPass(result);
    else
      checkMachinePass(result);
    for (Finding &finding : result.findings)
      label(finding);
    return result;
  }

  template <class Receive> void checkAll(const std::stop_token &stop, Receive receive) {
    for (std::size_t pass = 0; pass < function_.passes.size() && !stop.stop_requested(); ++pass)
      if (needsCheck(*function_.passes[pass]))
        receive(check(idAt<PassIndex>(pass)));
  }

private:
  const std::optional<IrReference> &reference() {
    if (!reference_)
      reference_ = references_.of(function_);
    return *reference_;
  }

  void checkIrPass(PassCheck &result) {
    constexpr std::array verdicts{Verdict::Differs, Verdict::NoDifference, Verdict::PartlyChecked,
                                  Verdict::NothingObserved};
    result.reason = lacksReference;
    if (!reference())
      return;
    const auto found = std::ranges::find(reference()->passes, function_.pass(position_.pass).name,
                                         &IrPassResult::name);
    if (found == reference()->passes.end())
      return;
    result.verdict = verdicts.at(indexOf(found->kind));
    result.reason = result.verdict == Verdict::Differs ? "" : found->text;
    if (result.verdict == Verdict::Differs)
      result.findings.push_back(
          {.instr = Site{.text = found->instruction, .isMir = false}, .message = found->text});
  }

  void compareWithIr(const Program &after, PassCheck &result) {
    const ProgramRef program = sides_.again(after, isa::Depth::Values);
    if (!program->obstacle.empty() || !reference()) {
      result.reason = program->obstacle.empty() ? lacksReference : program->obstacle;
      return;
    }
    take(simulateAgainstIr(*program, *reference(), rules_,
                           [&] { return references_.withValues(function_); }),
         result);
  }

  static void take(Simulation simulation, PassCheck &result) {
    result.verdict = simulation.verdict;
    result.reason = simulation.reason;
    if (simulation.finding)
      result.findings.push_back(std::move(*simulation.finding));
  }

  void checkMachinePass(PassCheck &result) {
    const PassIndex pass = position_.pass;
    const ProgramRef before = sides_.before(pass);
    const ProgramRef after = sides_.after(pass);
    rules_ = rulesOf(run_, function_, pass);
    // Where GlobalISel gives up, SelectionDAG starts from the IR again.
    const bool selects = function_.mirBefore(pass) == nullptr ? function_.irBefore(pass) != nullptr
                                                              : before->listing->blocks().empty();
    WaitChecker::Result waits = waits_.check(pass, *before->listing, *after->listing);
    waitsBlindSpot_ = waits.blindSpot;
    if (!result.changedCode)
      result.verdict = Verdict::NoDifference;
    else if (selects || hasRole(function_.pass(pass).name.argument, PassRole::SelectsInstructions))
      compareWithIr(*after, result);
    else if (function_.mirBefore(pass) == nullptr)
      result.reason = "the trace lacks the code before the pass";
    else if (!before->obstacle.empty() || !after->obstacle.empty())
      result.reason = before->obstacle.empty() ? after->obstacle : before->obstacle;
    else
      compare(before, after, result);

    std::ranges::move(findNewComplaints(function_, pass), std::back_inserter(result.findings));
    if (auto survivor = after->obstacle.empty() && result.findings.empty()
                            ? findSurvivingPseudo(function_.pass(pass))
                            : std::nullopt)
      result.findings.push_back(std::move(*survivor));
    std::ranges::move(waits.findings, std::back_inserter(result.findings));
    if (std::ranges::count(result.findings, Severity::Wrong, &Finding::severity) > 0) {
      result.verdict = Verdict::Differs;
      result.reason.clear();
    } else if (after->obstacle.empty() && result.changedCode) {
      std::ranges::move(findWritesAboveRestore(*before->listing, *after),
                        std::back_inserter(result.findings));
      std::ranges::move(findReversedShuffles(*before->listing, *after->listing),
                        std::back_inserter(result.findings));
      std::ranges::move(
          findCopiesOfUndefined(*before->listing, *after->listing, function_.irBefore(pass)),
          std::back_inserter(result.findings));
    }
  }

  /// What a compiler does to carry on after an error is not meant to be right.
  PassIndex findFirstError() const {
    const auto found = std::ranges::find_if(
        function_.passes, [](const PassRef &pass) { return !pass->details->error.empty(); });
    return idAt<PassIndex>(found - function_.passes.begin());
  }

  /// Where there is no effect, tries again with the registers that are left at the end.
  template <class Simulate> Simulation observing(const Pairing &pairing, Simulate simulateOn) {
    Simulation simulation = simulateOn(pairing);
    if (simulation.reason != hasNoEffect || !results_.empty())
      return simulation;
    results_ = findResultRegisters(pairing.before(), pairing.after());
    return results_.empty() ? simulation : simulateOn(pairAgain(pairing, pairing.before().depth));
  }

  Pairing pairAgain(const Pairing &pairing, isa::Depth depth) {
    ProgramRef before = sides_.again(pairing.before(), depth, results_);
    return {std::move(before), sides_.again(pairing.after(), depth, results_), rules_.tolerance,
            rules_.undefFlags};
  }

  Simulation onRealValues(const Pairing &flow) {
    const Pairing pairing = pairAgain(flow, isa::Depth::Values);
    if (const std::string_view obstacle = pairing.before().obstacle.empty()
                                              ? pairing.after().obstacle
                                              : pairing.before().obstacle;
        !obstacle.empty())
      return {Verdict::NotChecked, obstacle};
    return observing(pairing, [&](const Pairing &it) { return simulateOnRealValues(it, rules_); });
  }

  /// Stand-ins go first, and real values decide what they leave open.
  Simulation judge(const Pairing &pairing, const ProgramRef &after) {
    if (pairing.before().isGeneric || pairing.after().isGeneric)
      return onRealValues(pairing);
    Simulation flow = observing(pairing, [&](const Pairing &it) {
      return simulate(it, rules_,
                      [&](unsigned seed) { return agreesWithEarlierCode(after, seed); });
    });
    // Where real values got no further in two passes, they will not in the rest.
    const bool isWorthTrying = flow.fellShort && fruitlessTries_ < 2;
    if (!flow.isOpen && !flow.finding && !isWorthTrying)
      return flow;
    Simulation real = onRealValues(pairing);
    fruitlessTries_ += !flow.isOpen && real.verdict > Verdict::NoDifference ? 1 : 0;
    if (!flow.finding)
      return real.verdict > flow.verdict ||
                     (real.verdict == flow.verdict && real.verdict > Verdict::PartlyChecked)
                 ? flow
                 : real;
    if (real.finding)
      flow.finding->witness->example = real.finding->witness->example;
    else if (flow.isOpen && real.verdict == Verdict::NoDifference)
      return {Verdict::PartlyChecked,
              "arithmetic reads other values, with the same results on all that were tried"};
    return flow;
  }

  void compare(const ProgramRef &before, const ProgramRef &after, PassCheck &result) {
    results_.clear();
    const Pairing pairing(before, after, rules_.tolerance, rules_.undefFlags);
    // Where only waits came or went, no wave could tell, and the rules for waits are the check.
    take(differsOnlyInWaits(*before->listing, *after->listing) ? Simulation{Verdict::NoDifference}
                                                               : judge(pairing, after),
         result);
    if (result.verdict != Verdict::NoDifference && result.verdict != Verdict::PartlyChecked)
      return;
    if (const std::string_view blindSpot = findBlindSpot(pairing, rules_, waitsBlindSpot_);
        !blindSpot.empty())
      result.reason = blindSpot;
    if (result.reason.empty() && sides_.guessesWaveSize())
      result.reason = "the wave size is inferred, as the processor is unknown";
    if (!result.reason.empty())
      result.verdict = Verdict::PartlyChecked;
  }

  /// The allocator may use what an earlier snapshot showed to be undefined, and this one does not.
  bool agreesWithEarlierCode(const ProgramRef &after, unsigned seed) const {
    constexpr unsigned mostSnapshots = 16;
    if (!allocatesRegisters(function_.pass(position_.pass).name.argument))
      return false;
    Sides earlier(run_, position_.function);
    unsigned tried = 0;
    for (std::size_t index = indexOf(position_.pass); index-- > 1 && tried < mostSnapshots;) {
      const auto pass = idAt<PassIndex>(index);
      if (!function_.pass(pass).changed || !function_.pass(pass).givesMir())
        continue;
      ++tried;
      const ProgramRef before = earlier.before(pass);
      if (!before->obstacle.empty() || before->isGeneric)
        return false;
      const Pairing pairing(before, after, Tolerance::Strict);
      const TrialResult result = StandInTrial(pairing).run(seed, StandInTrial::Depth::Effects);
      if (!result.difference)
        return true;
    }
    return false;
  }

  void label(Finding &finding) const {
    const PassRun &pass = function_.pass(position_.pass);
    finding.position = position_;
    finding.function = function_.info.name;
    finding.pass = pass.name;
    std::string note = finding.note;
    if (function_.passes.size() > 2)
      note = fmt::format("First seen after {}. {}", function_.label(position_.pass), note);
    note.resize(trim(note).size());
    if (verifierAccepts(function_, position_.pass))
      note += " LLVM's verifier accepts this function.";
    if (pass.identity == Provenance::Inferred && finding.witness)
      note += " Instructions were paired by their text.";
    finding.note = trim(note);
  }

  const Run &run_;
  IrReferences &references_;
  const FunctionTrace &function_;
  Position position_;
  Sides sides_;
  WaitChecker waits_;
  PassIndex firstError_;
  unsigned fruitlessTries_ = 0;
  std::optional<std::optional<IrReference>> reference_;
  /// These are of the pass at hand.
  std::string_view waitsBlindSpot_;
  PassRules rules_;
  ResultRegisters results_;
};

} // namespace

bool needsCheck(const PassRun &pass) {
  if (pass.kind == PassKind::Ir)
    return pass.changed && pass.ir && !pass.ir->text.empty();
  return (pass.changed || (pass.mir && hasWaitDuty(pass)) ||
          (pass.details->complaints && !pass.details->complaints->empty())) &&
         (pass.kind == PassKind::Machine || pass.kind == PassKind::Fix);
}

PassCheck checkPass(const Run &run, const Position &position) {
  IrReferences references(run, {});
  return FunctionChecker(run, position.run, position.function, references).check(position.pass);
}

CheckReport checkFunction(const Run &run, FunctionIndex function, IrReferences &references,
                          const std::stop_token &stop) {
  CheckReport report;
  FunctionChecker(run, {}, function, references).checkAll(stop, [&](PassCheck check) {
    if (isWorthTelling(check))
      report.passes.push_back(std::move(check));
  });
  return report;
}

CheckReport checkRun(const Run &run, RunIndex index, const CheckObserver &observer,
                     unsigned threads) {
  std::size_t total = 0;
  for (const FunctionTrace &function : run.functions)
    total += std::ranges::count_if(function.passes,
                                   [](const PassRef &pass) { return needsCheck(*pass); });
  IrReferences references(run, observer.stop);
  std::vector<std::vector<PassCheck>> checks(run.functions.size());
  std::mutex mutex;
  std::size_t done = 0;
  forEachInParallel(run.functions.size(), threads, [&](std::size_t function) {
    FunctionChecker checker(run, index, idAt<FunctionIndex>(function), references);
    checker.checkAll(observer.stop, [&](PassCheck check) {
      const std::scoped_lock lock(mutex);
      if (observer.stop.stop_requested() || !isWorthTelling(check)) {
        --total;
        return;
      }
      checks[function].push_back(std::move(check));
      if (observer.checked)
        observer.checked(checks[function].back(), ++done, total);
    });
  });
  CheckReport report;
  for (std::vector<PassCheck> &some : checks)
    std::ranges::move(some, std::back_inserter(report.passes));
  return report;
}

} // namespace mirscope
