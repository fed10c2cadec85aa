#include "analysis/figures/metrics.h"

#include "analysis/pass_view.h"
#include "isa/opcode.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

struct MoveCounts {
  unsigned copies = 0;
  unsigned spills = 0;
  unsigned loopCrossings = 0;
  std::size_t phis = 0;
};

/// Between an allocator and its rewriter, the assignment settles a bank that the class leaves open.
Bank bankNow(const PassView &view, Reg reg) {
  if (reg.isVirtual())
    for (const Interval &interval : view.liveness().overlapping(reg))
      return interval.bank();
  return view.after().regInfo(reg).bank;
}

MoveCounts countMoves(const PassView &view) {
  const Listing &listing = view.after();
  MoveCounts counts;
  for (Row row{}; row != listing.end(); ++row) {
    const Instr *instr = listing.instr(row);
    if (instr == nullptr)
      continue;
    counts.phis += isa::isPhi(instr->opcode()) ? 1 : 0;
    const std::optional<Moves> moves = findMoves(listing, row);
    if (!moves || moves->dwords.empty())
      continue;
    const bool toLane = moves->kind == MoveKind::Lane && moves->dwords.front().to.lane;
    const std::size_t dwords = moves->dwords.size();
    counts.copies += moves->kind == MoveKind::Copy || moves->kind == MoveKind::Move ? dwords : 0;
    counts.spills += moves->kind == MoveKind::Spill || toLane ? dwords : 0;
    if (listing.loopDepth(row) > 0 && moves->kind != MoveKind::Lane)
      counts.loopCrossings += std::ranges::count_if(moves->dwords, [&](const DwordMove &move) {
        return crossesBanks(bankNow(view, move.from.reg), bankNow(view, move.to.reg));
      });
  }
  return counts;
}

PassMetrics measure(const Run &run, const PassView &view) {
  const Pressure &pressure = view.pressure();
  const MoveCounts moves = countMoves(view);
  PassMetrics metrics{.instrs = view.after().snapshot().instrCount(),
                      .phis = moves.phis,
                      .occupancy = findOccupancy(run, view.function(), view.after(), pressure),
                      .scope = pressure.scope,
                      .allocated = !view.after().hasVirtualRegisters()};
  const auto set = [&](Metric metric, unsigned value) {
    metrics.values.at(indexOf(metric)) = value;
  };
  if (pressure.uncounted == 0) {
    set(Metric::Sgprs, pressure.peak.sgpr);
    set(Metric::Vgprs, pressure.peak.vgpr);
    set(Metric::Agprs, pressure.peak.agpr);
    set(Metric::LoopCrossings, moves.loopCrossings);
  }
  if (metrics.occupancy)
    set(Metric::Waves, metrics.occupancy->waves);
  set(Metric::Copies, moves.copies);
  set(Metric::Spills, moves.spills);
  return metrics;
}

PassMetrics measureIr(const PassRun &pass) {
  return pass.ir ? PassMetrics{.instrs = pass.ir->instrs, .phis = pass.ir->phis} : PassMetrics();
}

/// An allocator can move values between banks without changing a word of the text.
bool sameFigures(const PassRun &earlier, const PassRun &pass) {
  if (earlier.mir != pass.mir)
    return false;
  if (!pass.liveness || pass.liveness->assignments.empty())
    return true;
  return earlier.liveness && earlier.liveness->assignments == pass.liveness->assignments;
}

/// Pressure rises though no range grew where physical registers start to count, and where the
/// registers that could be of either vector bank are rewritten.
bool countedAlike(Metric metric, const PassMetrics &earlier, const PassMetrics &later) {
  return metric > Metric::Agprs ||
         (earlier.scope == later.scope &&
          (metric != Metric::Agprs || earlier.allocated == later.allocated));
}

void takePrintedOccupancy(const PassRun &pass, PassMetrics &metrics) {
  const std::optional<unsigned> printed = printedOccupancy(pass);
  if (!printed)
    return;
  metrics.values.at(indexOf(Metric::Waves)) = printed;
  if (metrics.occupancy && metrics.occupancy->waves == *printed)
    metrics.occupancy->upperBound = false;
  else
    metrics.occupancy.reset();
}

} // namespace

std::string_view metricName(Metric metric) {
  constexpr std::array<std::string_view, allMetrics.size()> names{"peak SGPRs",
                                                                  "peak VGPRs",
                                                                  "peak AGPRs",
                                                                  "occupancy",
                                                                  "copies",
                                                                  "spills",
                                                                  "cross-bank dwords in loops"};
  return names.at(indexOf(metric));
}

std::string_view metricKey(Metric metric) {
  constexpr std::array<std::string_view, allMetrics.size()> keys{
      "sgpr", "vgpr", "agpr", "occupancy", "copies", "spills", "cross_bank_dwords_in_loops"};
  return keys.at(indexOf(metric));
}

std::string Jump::describe() const {
  return fmt::format("{} {} -> {}", metricName(metric), from, to);
}

std::optional<Jump> Metrics::biggestJump(Metric metric) const {
  std::optional<Jump> biggest;
  for (std::size_t i = 1; i < passes.size(); ++i) {
    const std::optional<unsigned> from = passes[i - 1][metric];
    const std::optional<unsigned> to = passes[i][metric];
    if (!from || !to || !countedAlike(metric, passes[i - 1], passes[i]))
      continue;
    const Jump jump{metric, idAt<PassIndex>(i), *from, *to};
    const bool worse = metric == Metric::Waves ? *to < *from : *to > *from;
    if (worse && (!biggest || jump.size() > biggest->size()))
      biggest = jump;
  }
  return biggest;
}

std::optional<Jump> Metrics::biggestJump() const {
  std::optional<Jump> jump = biggestJump(Metric::Vgprs);
  if (const auto agprs = biggestJump(Metric::Agprs);
      agprs && (!jump || agprs->size() > jump->size()))
    jump = agprs;
  for (const Metric metric : {Metric::Sgprs, Metric::Spills, Metric::LoopCrossings, Metric::Copies})
    if (!jump)
      jump = biggestJump(metric);
  return jump;
}

Metrics findMetrics(const Run &run, FunctionIndex function, const std::stop_token &stop) {
  Metrics metrics;
  std::unique_ptr<PassView> measured;
  for (const PassRef &pass : run.function(function).passes) {
    if (stop.stop_requested())
      break;
    PassMetrics figures;
    if (!pass->mir) {
      figures = measureIr(*pass);
    } else if (measured && sameFigures(measured->pass(), *pass)) {
      figures = metrics.passes.back();
    } else {
      measured = std::make_unique<PassView>(run, function, idAt<PassIndex>(metrics.passes.size()),
                                            std::nullopt, measured.get());
      figures = measure(run, *measured);
    }
    takePrintedOccupancy(*pass, figures);
    metrics.passes.push_back(figures);
  }
  return metrics;
}

PassMetrics findFinalMetrics(const Run &run, FunctionIndex function) {
  const std::vector<PassRef> &passes = run.function(function).passes;
  const PassRun &last = *passes.back();
  PassMetrics figures =
      last.mir ? measure(run, PassView(run, function, idAt<PassIndex>(passes.size() - 1)))
               : measureIr(last);
  takePrintedOccupancy(last, figures);
  return figures;
}

} // namespace mirscope
