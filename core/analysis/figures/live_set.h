/// The dwords that are live at a pressure peak, gathered into values.
///
///   %1:vreg_128 = DS_READ_B128                                 one value of 4 dwords
///   undef %2.sub0 = V_MUL ...    %2.sub1 = V_MUL ...           one of 2, as they share a tuple
#pragma once

#include "analysis/figures/peak.h"
#include "analysis/history/range_growth.h"

namespace mirscope {

struct LiveSet {
  std::vector<LiveValue> values;
  /// For each value, where its dwords were computed.
  std::vector<ValueOrigins> origins;
};

LiveSet findLiveAtPeak(const PassView &view, Bank bank);

} // namespace mirscope
