#include "analysis/compare/ir_diff.h"

#include "support/text.h"

#include <fmt/format.h>

namespace mirscope {

Lines irLines(const IrRef &ir) {
  if (!ir)
    return {};
  const std::vector<std::string_view> lines = split(ir->text, '\n');
  return {lines.begin(), lines.end()};
}

TextDiff findIrDiff(const IrRef &before, const IrRef &after) {
  Lines earlier = irLines(before ? before : after);
  Lines later = irLines(after);
  const LinePairs pairs = pairLines(earlier, later);
  return findTextDiff(std::move(earlier), std::move(later), pairs);
}

std::string describeIrCounts(const IrRef &before, const IrText &after) {
  const auto ending = [&](std::size_t IrText::*member) {
    const std::size_t now = after.*member;
    const auto change = static_cast<std::ptrdiff_t>(now - (before ? *before.*member : now));
    return (now == 1 ? "" : "s") + (change == 0 ? "" : fmt::format(" ({:+})", change));
  };
  return fmt::format("{} instruction{}, {} PHI{}", after.instrs, ending(&IrText::instrs),
                     after.phis, ending(&IrText::phis));
}

} // namespace mirscope
