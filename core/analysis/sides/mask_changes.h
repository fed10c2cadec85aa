/// Which instructions run under another mask than they did.
///
///   before                          after
///   %1 = V_ADD ...      entry
///   SI_IF %0                        SI_IF %0
///                                   %1 = V_ADD ...      entry & %0       this one
///
/// Formulas name registers, which passes rename, so regions are matched by the instructions that
/// they share. A mask that is unknown on either side counts as no change.
#pragma once

#include "analysis/pass_view.h"

namespace mirscope {

/// Rows of `after.after()`, in order.
std::vector<Row> findMaskChanges(const PassView &before, const PassView &after, const Diff &diff);

} // namespace mirscope
