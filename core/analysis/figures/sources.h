/// Values in the user's terms: the variable and the line that each came from.
///
///   %5 = V_FMA_F32 ...                   math.h:80, inlined at gemm.cl:12
///   DBG_VALUE %5, $noreg, !"acc"
///   SI_SPILL_V32_SAVE %5, %stack.0       acc, gemm.cl:12
///
/// Only the variables of the function's own file count. A file is named without its folder.
#pragma once

#include "analysis/copies/value_trail.h"
#include "trace/trace.h"

#include <stop_token>

namespace mirscope {

struct SourceName {
  std::string file;
  unsigned line = 0;
  /// Empty for a value that is no variable's.
  std::string variable;

  auto operator<=>(const SourceName &) const = default;
  /// `acc, gemm.cl:12`, or `no source line`.
  std::string describe() const;
};

/// With no variable.
SourceName lineOf(const Instr &instr);
bool hasDebugLocations(const Listing &listing);

class SourceNames {
public:
  /// `listing` is the function after `pass`, or part way through it.
  SourceNames(const FunctionTrace &function, PassIndex pass, const Listing &listing);

  /// Of the value that this instruction computes.
  SourceName of(const Instr &instr) const;

private:
  void readVariables(const Listing &listing);

  std::unordered_map<InstrId, std::string_view> variables_;
};

/// Of what the move at `row` moves: the instruction that computed its first dword, if one did.
const Instr *findMovedValue(const Listing &listing, const ValueTrails &trails, Row row);

struct SourceGroup {
  SourceName name;
  unsigned dwords = 0;
  /// One of its instructions, and the pass after which that is found.
  std::optional<InstrId> instr;
  PassIndex pass{};
};

/// Adds up those of one name, and puts the largest first.
std::vector<SourceGroup> sumBySource(const std::vector<SourceGroup> &parts);

/// What the allocators store, by the source of the value. Empty without debug information.
std::vector<SourceGroup> findSpillsBySource(const Run &run, FunctionIndex function,
                                            const std::stop_token &stop = {});

} // namespace mirscope
