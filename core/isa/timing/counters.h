/// The counters of a wave, and what a wait instruction waits for.
///
///   S_WAITCNT 112               on gfx9: vmcnt(0) and lgkmcnt(0)
///   S_WAIT_LOADCNT_DSCNT 256    loadcnt(1) and dscnt(0)
#pragma once

#include "isa/processor.h"
#include "mir/instr.h"

#include <array>

namespace mirscope::isa {

/// As gfx12 has them. Before it, `Load` and `Lds` also count what has no counter of its own.
enum class Counter : std::uint8_t { Load, Store, Sample, Bvh, Export, Lds, Scalar, Translation };

inline constexpr std::array allCounters{Counter::Load,   Counter::Store,      Counter::Sample,
                                        Counter::Bvh,    Counter::Export,     Counter::Lds,
                                        Counter::Scalar, Counter::Translation};

template <class Value> using ByCounter = std::array<Value, allCounters.size()>;

/// As the assembly has it: `vmcnt`.
std::string_view counterName(Counter counter, Chip chip);
/// The most that it can count; 0 where the chip lacks it.
unsigned capacityOf(Counter counter, Chip chip);

struct CounterWait {
  Counter counter = Counter::Load;
  std::string_view name;
  /// How many operations may still be on their way.
  unsigned count = 0;

  /// `vmcnt(0)`
  std::string text() const;
  bool operator==(const CounterWait &) const = default;
};

/// Leaves out a counter at its highest value, which waits for nothing. Empty for any other
/// instruction, and where the packing depends on a CPU that is unknown.
std::vector<CounterWait> findWaits(const Instr &instr, const Subtarget &subtarget);

/// The assembly that waits for so much: `s_waitcnt vmcnt(1)`, `s_wait_kmcnt 0`.
std::string waitAssembly(Counter counter, unsigned count, Chip chip);

} // namespace mirscope::isa
