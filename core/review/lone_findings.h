/// The findings that one side has and the other lacks. Two are the same if they are of one pass
/// and severity, as the instructions around a fault often differ.
#pragma once

#include "driver/ir_reference.h"
#include "review/review.h"

namespace mirscope {

class FindingSeeker {
public:
  /// The runs must outlive this.
  FindingSeeker(const Run &a, const Run &b, const std::stop_token &stop)
      : a_{a, {a, stop}}, b_{b, {b, stop}}, stop_(stop) {}

  /// Checks both sides of the function. Any thread may call this.
  void addFindings(const FunctionComparison &pair, ReviewedFunction &function);

private:
  struct Checked {
    const Run &run;
    IrReferences references;
  };

  Checked a_;
  Checked b_;
  std::stop_token stop_;
};

} // namespace mirscope
