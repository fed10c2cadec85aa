/// The results of `mirscope check`, as text and as JSON.
///
///   k.ll: wrong: prologepilog on pick_buffer
///     $sgpr2 = S_ADD_I32 $sgpr32, 48, implicit-def $scc
///     S_ADD_I32 overwrites the $scc of S_CMP_LT_U32 before S_CSELECT_B32 reads it.
///
///   1 wrong, 0 suspicious. Of 14 pass runs, 11 checked, 2 partly checked, 1 not checked.
#pragma once

#include "check/finding.h"
#include "trace/trace.h"

#include <nlohmann/json_fwd.hpp>

namespace mirscope {

/// What is kept of one run of an input once its trace is gone.
struct CheckedInput {
  struct Pass {
    std::string function;
    PassName name;
    /// `greedy,2`
    std::string label;
  };

  struct Origin {
    /// As the user named it.
    std::string name;
    /// From 1, where the flags came from one.
    std::optional<unsigned> runLine;
    /// Whether the input has other RUN lines or runs.
    bool isOneOfSeveral = false;
    RunIndex run{};
    std::optional<FixChoice> fix;

    /// `k.ll`, or of several `k.ll (RUN line 2)` or `k.mirtrace (run 2, off)`.
    std::string describe() const;
  };

  Origin origin;
  std::string compiler;
  std::vector<std::string> flags;
  CheckReport report;
  /// One for each of `report.passes`.
  std::vector<Pass> passes;
  /// Why it could not be read, or why the compiler stopped.
  std::string error;

  CheckedInput() = default;
  CheckedInput(Origin from, const Run &run, CheckReport checks);
};

/// The indented lines below the one that names a finding.
std::string detailsText(const Finding &finding);

/// An entry of `findings`.
nlohmann::ordered_json findingJson(const Finding &finding, const CheckedInput::Origin &origin,
                                   const std::string &compiler,
                                   const std::vector<std::string> &flags);

/// Each finding with its witness. Empty where there are none.
std::string findingsText(const CheckedInput &input);

/// The counts, and what was not fully checked, by reason.
std::string summaryText(const std::vector<CheckedInput> &inputs);

std::string summaryJson(const std::vector<CheckedInput> &inputs);

/// Of the machine passes, or with `ofIr` of the others.
CheckCounts totalCounts(const std::vector<CheckedInput> &inputs, bool ofIr = false);

} // namespace mirscope
