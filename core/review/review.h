/// What differs between A and B over any number of compiles, as plain data that outlives their
/// traces. With one side only, it is an overview of the functions.
#pragma once

#include "analysis/compare/run_compare.h"
#include "analysis/figures/costs.h"
#include "check/summary.h"

#include <filesystem>

namespace mirscope {

/// A row of the two pipelines merged.
struct ReviewedPass {
  PassName name;
  PassKind kind = PassKind::Machine;
  /// `greedy,2`
  std::string label;
  bool inA = true;
  bool inB = true;
  Agreement agreement = Agreement::Unknown;
};

/// One that only one side has.
struct LoneFinding {
  Finding finding;
  /// `greedy,2`
  std::string pass;
  /// If not, the other side may have the fault too.
  bool otherSideChecked = true;
};

struct ReviewedFunction {
  std::string name;
  /// Empty for a side that lacks the function.
  std::optional<Costs> a;
  std::optional<Costs> b;
  bool differs = false;
  /// `They part at machine-sink, which only A has.`
  std::string verdict;
  std::optional<ReviewedPass> partsAt;
  /// By cost: the pass from which it stays different. Empty where no MIR shows the difference.
  std::array<std::optional<ReviewedPass>, costTable.size()> since;
  std::vector<LoneFinding> newFindings;
  std::vector<LoneFinding> goneFindings;
  /// These three are there only where `ReviewDetail` asks for them. The first is a unified diff.
  std::string finalDiff;
  std::vector<ReviewedPass> passes;
  std::optional<PassComparison> diffAtParting;

  std::int64_t worsening(Cost cost) const { return a && b ? mirscope::worsening(cost, *a, *b) : 0; }
  bool differsIn(Cost cost) const { return differs && worsening(cost) != 0; }
  /// What a miscompile saves is no gain.
  bool gains(Cost cost) const { return worsening(cost) < 0 && newFindings.empty(); }
};

struct ReviewedCompile {
  CheckedInput::Origin origin;
  /// Without their input, functions and output.
  Run a;
  Run b;
  /// Why it was not compiled.
  std::string error;
  /// The RUN line says `not llc`.
  bool isMeantToFail = false;
  Agreement output = Agreement::Unknown;
  /// Where the outputs differ and no function does.
  std::optional<TextDiff> outputDiff;
  std::vector<ReviewedFunction> functions;

  bool differs() const;
};

/// Why a side gave no whole result; empty where it did.
const std::string &failureOf(const Run &run);

struct ReviewEntry {
  const ReviewedCompile *compile;
  const ReviewedFunction *function;
};

struct Review {
  /// Empty for one input, or two.
  std::filesystem::path folder;
  bool hasTwoSides = true;
  /// The flags that a side has on top of each compile's own.
  std::string addedToA;
  std::string addedToB;
  std::vector<std::shared_ptr<const ReviewedCompile>> compiles;
  /// How many a stop left out.
  std::size_t unreached = 0;

  bool isOfOneCompile() const { return compiles.size() == 1 && folder.empty(); }
  bool differs() const;
  /// New findings first, then by the gravest cost that differs, and last those that are the same.
  /// Equals stay in the order of the inputs.
  std::vector<ReviewEntry> worstFirst() const;
};

} // namespace mirscope
