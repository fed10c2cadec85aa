#include "analysis/figures/metrics.h"

#include "analysis/pass_view.h"
#include "isa/opcode.h"
#include "passes/passes.h"

#include <fmt/format.h>

#include <algorithm>

namespace mirscope {
namespace {

struct CodeCounts : MoveCounts {
  std::size_t instrs = 0;
  std::size_t phis = 0;
  bool calls = false;
};

CodeCounts countCode(const PassView &view) {
  const Listing &listing = view.after();
  CodeCounts counts;
  for (Row row{}; row != listing.end(); ++row) {
    const Instr *instr = listing.instr(row);
    if (instr == nullptr || isa::isDebug(instr->opcode()))
      continue;
    ++counts.instrs;
    counts.calls =
        counts.calls || (listing.has(row, Trait::Call) && !listing.has(row, Trait::Return));
    counts.phis += isa::isPhi(instr->opcode()) ? 1 : 0;
    counts.add(listing, view.banks(), row);
  }
  return counts;
}

PassMetrics measure(const Run &run, const PassView &view, const Launch &launch) {
  const Pressure &pressure = view.pressure();
  const CodeCounts moves = countCode(view);
  PassMetrics metrics{.instrs = moves.instrs,
                      .phis = moves.phis,
                      .occupancy =
                          findOccupancy(run, view.function(), view.after(), pressure, launch),
                      .scope = pressure.scope,
                      .ldsOpen = view.function().dynamicLds != false && !launch.ldsBytes,
                      .spills = moves.spills,
                      .calls = moves.calls,
                      .scalarsOpen = pressure.scalarsOpen,
                      .vectorsOpen = pressure.vectorsOpen};
  const auto set = [&](Metric metric, unsigned value) {
    metrics.values.at(indexOf(metric)) = value;
  };
  if (pressure.uncounted == 0) {
    set(Metric::Sgprs, pressure.peak.sgpr);
    set(Metric::Vgprs, pressure.peak.vgpr);
    set(Metric::Agprs, pressure.peak.agpr);
    set(Metric::Avs, pressure.peak.av);
    set(Metric::LoopCrossings, moves.loopCrossings);
    metrics.load = pressure.load;
  }
  if (metrics.occupancy)
    set(Metric::Waves, metrics.occupancy->waves);
  set(Metric::Copies, moves.copies);
  set(Metric::Spills, moves.spills.scalar + moves.spills.vector);
  return metrics;
}

PassMetrics measureIr(const PassRun &pass) {
  return pass.ir ? PassMetrics{.instrs = pass.ir->instrs, .phis = pass.ir->phis} : PassMetrics();
}

/// An allocator can move values between banks without changing a word of the text.
bool sameFigures(const PassRun &earlier, const PassRun &pass) {
  if (earlier.mir != pass.mir || allocatesRegisters(pass.name.argument))
    return false;
  if (!pass.liveness || pass.liveness->assignments.empty())
    return true;
  return earlier.liveness && earlier.liveness->assignments == pass.liveness->assignments;
}

/// The compiler knows what the callees need, and not what the launch adds.
void takePrintedOccupancy(const PassRun &pass, PassMetrics &metrics) {
  const std::optional<unsigned> printed = printedOccupancy(pass);
  if (!printed)
    return;
  std::optional<Occupancy> &ours = metrics.occupancy;
  if (ours &&
      (ours->waves == *printed || (ours->waves < *printed && ours->limiter == WaveLimiter::Lds))) {
    ours->sharesWave = false;
  } else {
    metrics.values.at(indexOf(Metric::Waves)) = printed;
    ours.reset();
  }
}

/// The last allocator by the time that no register of the kind is left to assign.
std::optional<PassIndex> findAllocator(const FunctionTrace &function, const Metrics &metrics,
                                       bool PassMetrics::*open) {
  std::optional<PassIndex> allocator;
  bool wasOpen = false;
  for (std::size_t i = 1; i < metrics.passes.size(); ++i) {
    wasOpen = wasOpen || metrics.passes[i - 1].*open;
    if (wasOpen && hasRole(function.passes[i]->name.argument, PassRole::Assigns))
      allocator = idAt<PassIndex>(i);
    if (allocator && !(metrics.passes[i].*open))
      return allocator;
  }
  return std::nullopt;
}

/// How far `to` is on the bad side of `from`.
unsigned riseOf(Metric metric, unsigned from, unsigned to) {
  return metric == Metric::Waves ? from - std::min(from, to) : to - std::min(from, to);
}

/// Of the change at the second of `passes`, what is left in all the later ones. A vector bank that
/// only gains what another loses has not risen.
unsigned lastingPart(Metric metric, std::span<const PassMetrics> passes) {
  const PassMetrics &start = passes.front();
  unsigned least = ~0U;
  for (const PassMetrics &later : passes.subspan(1)) {
    if (!later[metric])
      continue;
    least = std::min(least, riseOf(metric, *start[metric], *later[metric]));
    if (metric > Metric::Sgprs && metric <= Metric::Avs)
      least = std::min(least, riseOf(metric, start.load->av, later.load->av));
  }
  return least;
}

} // namespace

std::string_view metricName(Metric metric) {
  constexpr std::array<std::string_view, allMetrics.size()> names{
      "peak SGPRs", "peak VGPRs",    "peak AGPRs",     "peak AV dwords",
      "waves",      "dwords copied", "dwords spilled", "cross-bank dwords in loops"};
  return names.at(indexOf(metric));
}

std::string_view metricKey(Metric metric) {
  constexpr std::array<std::string_view, allMetrics.size()> keys{
      "sgpr", "vgpr", "agpr", "av", "occupancy", "copies", "spills", "cross_bank_dwords_in_loops"};
  return keys.at(indexOf(metric));
}

std::string Jump::describe() const {
  return fmt::format("{} {} -> {}", metricName(metric), from, to);
}

PassIndex Metrics::metByAllocator(Bank bank) const {
  const std::optional<PassIndex> allocator = bank == Bank::Sgpr ? scalarAllocator : vectorAllocator;
  return idAt<PassIndex>((allocator ? indexOf(*allocator) : passes.size()) - 1);
}

std::optional<Jump> Metrics::biggestJump(Metric metric) const {
  std::span<const PassMetrics> counting(passes);
  const bool isPressure = metric <= Metric::Avs;
  if (isPressure && !passes.empty())
    counting = counting.first(indexOf(metByAllocator(pressureBanks.at(indexOf(metric)))) + 1);
  std::optional<Jump> biggest;
  for (std::size_t i = 1; i < counting.size(); ++i) {
    const PassMetrics &earlier = counting[i - 1];
    const std::optional<unsigned> from = earlier[metric];
    const std::optional<unsigned> to = counting[i][metric];
    // Pressure rises though no range grew where physical registers start to count.
    if (!from || !to ||
        (isPressure && (earlier.scope != counting[i].scope ||
                        !(metric == Metric::Sgprs ? earlier.scalarsOpen : earlier.vectorsOpen))))
      continue;
    const unsigned lasting = lastingPart(metric, counting.subspan(i - 1));
    if (lasting > (biggest ? biggest->lasting : 0) && 2 * lasting >= riseOf(metric, *from, *to))
      biggest = Jump{metric, idAt<PassIndex>(i), *from, *to, lasting};
  }
  return biggest;
}

std::optional<Jump> Metrics::biggestJump() const {
  std::optional<Jump> jump;
  for (const Metric metric : {Metric::Vgprs, Metric::Agprs, Metric::Avs})
    if (const auto other = biggestJump(metric); other && (!jump || other->lasting > jump->lasting))
      jump = other;
  for (const Metric metric : {Metric::Sgprs, Metric::Spills, Metric::LoopCrossings, Metric::Copies})
    if (!jump)
      jump = biggestJump(metric);
  return jump;
}

Metrics findMetrics(const Run &run, FunctionIndex function, const Launch &launch,
                    const std::stop_token &stop) {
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
      figures = measure(run, *measured, launch);
    }
    takePrintedOccupancy(*pass, figures);
    metrics.passes.push_back(figures);
  }
  metrics.scalarAllocator =
      findAllocator(run.function(function), metrics, &PassMetrics::scalarsOpen);
  metrics.vectorAllocator =
      findAllocator(run.function(function), metrics, &PassMetrics::vectorsOpen);
  return metrics;
}

} // namespace mirscope
