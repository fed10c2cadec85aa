/// Two runs pass by pass, and the first pass after which a function differs.
///
///   A                  B
///   machine-cse        machine-cse        same
///   machine-sink                          only A has it: they part here
///   peephole-opt       peephole-opt       different
///
/// Functions are paired by name, and passes by name and order. Code is compared after each pass
/// that both have. Passes that one side lacks are blamed only if the difference is still there at
/// the next one that both have, so a log that prints few passes can be set against a full run.
#pragma once

#include "analysis/compare/pass_compare.h"

#include <stop_token>

namespace mirscope {

enum class Agreement : std::uint8_t {
  Same,
  Different,
  /// Only one side has the pass, or one has IR and the other MIR.
  Unknown
};

/// "same", "different" or "unknown".
std::string_view agreementName(Agreement agreement);

struct PassPair {
  /// For a side that lacks this pass, the last pass that it had before.
  PassIndex a{};
  PassIndex b{};
  bool inA = true;
  bool inB = true;
  Agreement agreement = Agreement::Unknown;
};

struct FunctionComparison {
  std::string name;
  /// Empty for a side that lacks the function, which leaves no passes.
  std::optional<FunctionIndex> a;
  std::optional<FunctionIndex> b;
  std::vector<PassPair> passes;
  /// A position in `passes`.
  std::optional<std::size_t> parting;
  /// The label of the pass at `parting`.
  std::string partingPass;
  /// `They part at machine-sink, which only A has.`
  std::string verdict;

  bool differs() const { return parting || !a || !b; }
  /// Whether there was any point at which to compare.
  bool compared() const;
};

/// In the order of A's functions, then those that only B has. Runs of one function each are paired
/// whatever their names. No pass is compared yet.
std::vector<FunctionComparison> pairFunctions(const Run &a, const Run &b);

FunctionComparison compareFunctions(const Run &a, FunctionIndex inA, const Run &b,
                                    FunctionIndex inB, const std::stop_token &stop = {});

} // namespace mirscope
