/// A function's figures after every pass, and the pass at which each worsens most.
///
///   pass            VGPRs   waves   spills
///   machine-cse        10       4        0
///   machine-sink       97       4        0     the biggest jump: peak VGPRs 10 -> 97
///   greedy,2           62       4       40
///
/// Figures are static counts. One that cannot be known is empty, never 0.
#pragma once

#include "analysis/figures/move_counts.h"
#include "analysis/figures/occupancy.h"

#include <array>
#include <stop_token>

namespace mirscope {

enum class Metric : std::uint8_t {
  /// Peak pressure, in dwords.
  Sgprs,
  Vgprs,
  Agprs,
  /// Those that may yet become VGPRs or AGPRs.
  Avs,
  /// See `findOccupancy`; for the assembly, the compiler's own figure.
  Waves,
  /// Dwords copied between registers, so that expanding a copy changes nothing. PHIs and tuple
  /// building are not counted.
  Copies,
  /// Dwords stored to a spill slot or a VGPR's lane.
  Spills,
  /// Dwords that move from one register file to another inside a loop.
  LoopCrossings
};

inline constexpr std::array allMetrics{Metric::Sgprs,  Metric::Vgprs,        Metric::Agprs,
                                       Metric::Avs,    Metric::Waves,        Metric::Copies,
                                       Metric::Spills, Metric::LoopCrossings};

/// With its unit: "peak VGPRs", "waves", "dwords copied".
std::string_view metricName(Metric metric);
/// "sgpr", "vgpr", "agpr", "av", "occupancy", "copies", "spills" or "cross_bank_dwords_in_loops".
std::string_view metricKey(Metric metric);

struct PassMetrics {
  /// Of IR until there is MIR. Debug instructions do not count.
  std::size_t instrs = 0;
  std::size_t phis = 0;
  /// All empty until there is MIR.
  std::array<std::optional<unsigned>, allMetrics.size()> values;
  std::optional<Occupancy> occupancy;
  PressureScope scope = PressureScope::All;
  /// The launch may take waves from the figure that the compiler printed.
  bool ldsOpen = false;
  /// Empty where the pressure is not known.
  std::optional<Load> load;
  Spills spills;
  bool calls = false;
  /// As in `Pressure`.
  bool scalarsOpen = false;
  bool vectorsOpen = false;

  bool isUpperBound() const { return occupancy ? occupancy->upperBound() : ldsOpen; }
  std::optional<unsigned> operator[](Metric metric) const { return values.at(indexOf(metric)); }
};

struct Jump {
  Metric metric = Metric::Vgprs;
  PassIndex pass{};
  unsigned from = 0;
  unsigned to = 0;
  /// How much of the change is still there in all the passes that count.
  unsigned lasting = 0;

  /// `peak VGPRs 10 -> 97`
  std::string describe() const;
};

struct Metrics {
  /// Indexed by pass.
  std::vector<PassMetrics> passes;
  /// The passes that placed the last scalar and the last vector registers, where any did.
  std::optional<PassIndex> scalarAllocator;
  std::optional<PassIndex> vectorAllocator;

  /// The last pass before the bank's allocator, or with none the last of all.
  PassIndex metByAllocator(Bank bank) const;
  /// The greatest rise in one pass, or for occupancy the greatest fall, of which at least half
  /// lasts: pressure until the allocator meets it, and the rest to the end. The first of equals.
  std::optional<Jump> biggestJump(Metric metric) const;
  /// The greatest rise in the pressure of a vector bank; failing that in SGPRs, spills, crossings
  /// or copies, in this order.
  std::optional<Jump> biggestJump() const;
};

/// Works out the liveness after each pass that changed anything, so keep it off a UI thread. A stop
/// gives the passes done so far.
Metrics findMetrics(const Run &run, FunctionIndex function, const Launch &launch = {},
                    const std::stop_token &stop = {});

} // namespace mirscope
