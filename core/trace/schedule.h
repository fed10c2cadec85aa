/// What LLVM's machine scheduler did with each region, in order.
///
/// A large function has millions of dependences, so they and the picks are kept as text and read on
/// demand. An instruction is a difference of ids: from the last pick at that end, from the last
/// that needs any, or back from the one that needs it.
///
///   picks   7Tc 9Bo 1Tn      7 from the top for reason `c`, 9 from the bottom, 8 from the top
///   needs   8d1:4a3 1d1:1    8 needs the data of 7 after 4 cycles, and follows 5; 9 needs 8
#pragma once

#include "trace/ids.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace mirscope {

struct Pick {
  /// LLVM's `CandReason`. It tells why a candidate won in its own queue, top or bottom.
  enum class Reason : char {
    Unknown = '?',
    OnlyReady = 'o',
    PhysReg = 'p',
    RegExcess = 'x',
    RegCritical = 'r',
    Stall = 's',
    Cluster = 'c',
    Weak = 'w',
    RegMax = 'm',
    ResourceReduce = 'u',
    ResourceDemand = 'd',
    HeightReduce = 'h',
    BottomPathReduce = 'b',
    DepthReduce = 'e',
    TopPathReduce = 't',
    NodeOrder = 'n',
    FirstValid = 'f'
  };

  InstrId instr{};
  bool isFromTop = false;
  Reason reason = Reason::Unknown;
};

/// `instr` must come after `on`.
struct Dependence {
  /// From the strongest. The last two are only wishes.
  enum class Kind : char {
    Data = 'd',
    Output = 'o',
    Anti = 'a',
    Memory = 'm',
    Barrier = 'b',
    Artificial = 'x',
    Cluster = 'c',
    Weak = 'w'
  };

  InstrId instr{};
  InstrId on{};
  Kind kind = Kind::Data;
  /// In cycles.
  unsigned latency = 0;
};

std::string formatPicks(const std::vector<Pick> &picks);
/// Sorts them first, so that the stages of one region compress to little more than one.
std::string formatDependences(std::vector<Dependence> &dependences);
/// These stop at what they cannot read.
std::vector<Pick> parsePicks(std::string_view text);
std::vector<Dependence> parseDependences(std::string_view text);

enum class SchedulerStage : std::uint8_t {
  Initial,
  Unclustered,
  Clustered,
  Remat,
  Ilp,
  MemoryClause,
  PostRa
};

inline constexpr auto schedulerStageNames = std::to_array<std::string_view>(
    {"initial", "unclustered", "clustered", "remat", "ilp", "memory-clause", "post-ra"});

struct SchedulerDecision {
  enum class Kind : std::uint8_t {
    Schedule,
    /// The region before gets its old order back.
    Revert,
    /// The edits of a stage outside its regions, as when it recomputes values nearer their uses.
    Prepare
  };

  Kind kind = Kind::Schedule;
  SchedulerStage stage = SchedulerStage::Initial;
  /// How many of the pass's edits are done once this is.
  std::size_t editsDone = 0;
  BlockId block{};
  /// The occupancy that it aimed at, and the one that LLVM worked out for the new order. LLVM does
  /// that only where the pressure is high.
  std::optional<unsigned> aim;
  std::optional<unsigned> waves;
  std::string picks;
  std::string needs;
};
using Schedule = std::vector<SchedulerDecision>;

inline constexpr auto schedulerKindNames =
    std::to_array<std::string_view>({"schedule", "revert", "prepare"});

} // namespace mirscope
