/// Takes away or weakens the waits and nops that LLVM inserted, and counts what is noticed.
#pragma once

#include "check/finding.h"
#include "trace/trace.h"

#include <random>

namespace mirscope::test {

/// Whether it is one of the ways in which LLVM 22 does break a rule for waits or hazards.
bool isKnownBreach(const Run &run, const Finding &finding);

/// `snapshot` with `text` in the place of an instruction, or without it where that is empty.
SnapshotRef withInstr(const SnapshotRef &snapshot, InstrId id, const std::string &text,
                      InstrPool &pool);

struct Share {
  std::size_t some = 0;
  std::size_t all = 0;

  void add(bool isOne) {
    some += isOne ? 1 : 0;
    ++all;
  }
  double percent() const { return all == 0 ? 100 : 100.0 * some / all; }
  std::string text() const;
};

class WaitCampaign {
public:
  /// Expects no unknown breach in `run`, and plants at most `mostInFunction` faults in each
  /// function.
  void tryOn(const Run &run, std::size_t mostInFunction);
  void print(std::string_view title) const;

  /// Of those that `si-insert-waitcnts` and `post-RA-hazard-rec` inserted.
  Share explained;
  Share removed;
  Share weakened;
  /// Of the removed ones. The text alone decides which these are.
  Share forLoads;
  Share afterMfma;
  std::size_t knownBreaches = 0;

private:
  void tryOn(const Run &run, FunctionIndex index, std::size_t mostInFunction);

  std::mt19937 random_{1};
};

} // namespace mirscope::test
