#include "check/check.h"

#include "check/pass_rules.h"
#include "check/patterns.h"
#include "check/sides.h"
#include "check/simulation.h"
#include "passes/passes.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

using namespace check;

class FunctionChecker {
public:
  FunctionChecker(const Run &run, RunIndex runIndex, FunctionIndex index)
      : run_(run), function_(run.function(index)), position_{runIndex, index}, sides_(run, index),
        firstError_(findFirstError()) {}

  PassCheck check(PassIndex pass) {
    position_.pass = pass;
    PassCheck result{position_};
    result.changedCode = function_.pass(pass).changed;
    if (pass >= firstError_) {
      result.reason = "LLVM had reported an error in the function";
      return result;
    }
    const ProgramRef before = sides_.before(pass);
    const ProgramRef after = sides_.after(pass);
    if (!result.changedCode)
      result.verdict = Verdict::NoDifference;
    else if (function_.mirBefore(pass) == nullptr)
      result.reason =
          function_.irBefore(pass) != nullptr ||
                  hasRole(function_.pass(pass).name.argument, PassRole::SelectsInstructions)
              ? "instruction selection"
              : "the trace lacks the code before the pass";
    else if (!before->obstacle.empty() || !after->obstacle.empty())
      result.reason = before->obstacle.empty() ? after->obstacle : before->obstacle;
    else
      compare(before, after, result);

    std::ranges::move(findNewComplaints(function_, pass), std::back_inserter(result.findings));
    if (!result.findings.empty()) {
      result.verdict = Verdict::Differs;
      result.reason.clear();
    } else if (after->obstacle.empty()) {
      result.findings = findWritesAboveRestore(*before->listing, *after);
      std::ranges::move(
          findCopiesOfUndefined(*before->listing, *after->listing, function_.irBefore(pass)),
          std::back_inserter(result.findings));
    }
    for (Finding &finding : result.findings)
      label(finding);
    return result;
  }

private:
  /// What a compiler does to carry on after an error is not meant to be right.
  PassIndex findFirstError() const {
    const auto found = std::ranges::find_if(
        function_.passes, [](const PassRef &pass) { return !pass->error.empty(); });
    return idAt<PassIndex>(found - function_.passes.begin());
  }

  void compare(const ProgramRef &before, const ProgramRef &after, PassCheck &result) const {
    const Pairing pairing(before, after, toleranceOf(function_.pass(position_.pass).name));
    Simulation simulation =
        simulate(pairing, [&](unsigned seed) { return agreesWithEarlierCode(after, seed); });
    result.verdict = simulation.verdict;
    result.reason = simulation.reason;
    if (simulation.finding)
      result.findings.push_back(std::move(*simulation.finding));
    if (result.verdict != Verdict::NoDifference && result.reason != reordersMemory)
      return;
    if (const std::string_view blindSpot = findBlindSpot(pairing); !blindSpot.empty())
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
      if (!function_.pass(pass).changed || !needsCheck(function_.pass(pass)))
        continue;
      ++tried;
      const ProgramRef before = earlier.before(pass);
      if (!before->obstacle.empty())
        return false;
      const Pairing pairing(before, after, Tolerance::Strict);
      const TrialResult result = Trial(pairing).run(seed, Trial::Depth::Effects);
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
  const FunctionTrace &function_;
  Position position_;
  Sides sides_;
  PassIndex firstError_;
};

} // namespace

bool needsCheck(const PassRun &pass) {
  return (pass.changed || (pass.complaints && !pass.complaints->empty())) &&
         (pass.kind == PassKind::Machine || pass.kind == PassKind::Fix);
}

PassCheck checkPass(const Run &run, const Position &position) {
  return FunctionChecker(run, position.run, position.function).check(position.pass);
}

CheckReport checkRun(const Run &run, RunIndex index, const CheckObserver &observer) {
  std::size_t total = 0;
  for (const FunctionTrace &function : run.functions)
    total += std::ranges::count_if(function.passes,
                                   [](const PassRef &pass) { return needsCheck(*pass); });
  CheckReport report;
  for (std::size_t function = 0; function < run.functions.size(); ++function) {
    FunctionChecker checker(run, index, idAt<FunctionIndex>(function));
    for (std::size_t pass = 0; pass < run.functions[function].passes.size(); ++pass) {
      if (observer.stop.stop_requested())
        return report;
      if (!needsCheck(*run.functions[function].passes[pass]))
        continue;
      PassCheck check = checker.check(idAt<PassIndex>(pass));
      if (!check.changedCode && check.findings.empty()) {
        --total;
        continue;
      }
      report.passes.push_back(std::move(check));
      if (observer.checked)
        observer.checked(report.passes.back(), report.passes.size(), total);
    }
  }
  return report;
}

} // namespace mirscope
