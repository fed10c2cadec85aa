/// Checks the functions of a run as they are recorded or read, so that only a few are in memory.
///
///   StreamedCheck check(threads, {});
///   const Trace rest = load(request, {.taker = check.taker()});
///   CheckedInput result = check.finish(origin, rest.run(), {});
#pragma once

#include "check/check.h"
#include "check/summary.h"
#include "driver/ir_reference.h"
#include "support/parallel.h"
#include "trace/format/decoder.h"

namespace mirscope {

class StreamedCheck {
public:
  /// `progress` is told how many are done.
  StreamedCheck(unsigned threads, std::function<void(std::size_t)> progress);

  FunctionTaker taker();
  /// Also checks the functions that `rest` still has.
  CheckedInput finish(CheckedInput::Origin origin, const Run &rest, const CheckObserver &observer);

private:
  using Piece = std::pair<FunctionIndex, CheckedInput>;
  void keep(Piece piece);

  unsigned threads_;
  std::function<void(std::size_t)> progress_;
  std::optional<IrReferences> references_;
  std::vector<std::pair<PassCheck, CheckedInput::Pass>> checked_;
  std::size_t functions_ = 0;
  InOrder<Piece> running_;
};

} // namespace mirscope
