/// What the checker says of a pass run, as plain data.
///
///   wrong  greedy,2  SI_SPILL_AV32_SAVE %4, %stack.0, ...
///   The spill of %4 runs before EXEC is restored, so the reload of %5 finds nothing in slot 0 for
///   lanes 4-7.
///     EXEC at the spill    ####....
///     EXEC at the reload   ########
///     wrong at the store   ....####
///
/// No verdict is a proof.
#pragma once

#include "trace/pass.h"
#include "trace/walkthrough.h"

namespace mirscope {

/// Bit k is lane k.
using LaneMask = std::uint64_t;

enum class Severity : std::uint8_t {
  /// Shown by a witness, a broken rule of the hardware, or a new complaint of LLVM's verifier.
  Wrong,
  /// A pattern with no witness, or a rule that rests on one report.
  Suspicious
};

/// "wrong" or "suspicious".
std::string_view severityName(Severity severity);

/// An instruction that a finding names.
struct Site {
  InstrId id{};
  /// Exact MIR.
  std::string text;
  /// The pass removed it, so it is in the earlier snapshot only.
  bool removed = false;
  /// An instruction of the IR has only its text.
  bool isMir = true;
};

/// One strip of lanes to draw.
struct WitnessMask {
  /// `EXEC at the spill`
  std::string label;
  LaneMask lanes = 0;
  /// The lanes are those that went wrong, as against those that were on.
  bool faulty = false;
};

/// What some lanes of one dword of a register hold when a function begins.
struct LaneInput {
  Reg reg;
  std::uint32_t bits = 0;
  LaneMask lanes = ~LaneMask{0};
  /// The bits that it sets.
  std::uint32_t mask = ~0U;

  bool operator==(const LaneInput &) const = default;
};

/// All that decides how a simulated wave runs.
struct WaveChoice {
  unsigned seed = 0;
  /// Or else every computation gives a stand-in.
  bool isReal = true;
  /// Every lane holds the inputs of this one.
  std::optional<unsigned> onlyLane;
  /// These take the place of what the seed would give. Of two for one lane, the later counts.
  std::vector<LaneInput> registers;
  /// Aligned dwords, by `isa::Location::key`.
  std::map<std::uint64_t, std::uint32_t> memory;

  bool operator==(const WaveChoice &) const = default;
};

/// Real inputs on which a function goes wrong.
struct Example {
  WaveChoice wave;
  unsigned lane = 0;
  /// Those that the wrong value comes from, by name: `v2`, `global memory at 0x1000`.
  std::vector<std::pair<std::string, std::uint32_t>> inputs;
  /// `With v2 = 0x80000000 and v3 = 0, lane 0 stores 0 instead of 0xff00.`
  std::string sentence;
};

/// One simulated wave on which the function behaves differently after the pass.
struct Witness {
  unsigned seed = 0;
  /// It had real values, and not stand-ins.
  bool isReal = false;
  unsigned waveSize = 64;
  /// The blocks that the wave went through after the pass, up to the effect: `bb.0`, `bb.2`.
  std::vector<std::string> path;
  /// The lanes that are wrong at the first read that differs.
  LaneMask lanes = 0;
  /// What that read gives in the first such lane, in words, before the pass and after it.
  std::string valueBefore;
  std::string valueAfter;
  /// The first read that differs, and the register that it reads.
  std::optional<Site> read;
  std::optional<Reg> reg;
  /// The write that caused it.
  std::optional<Site> write;
  /// The store, call, export or return that the difference reaches.
  std::optional<Site> effect;
  std::vector<WitnessMask> masks;
  /// Empty where only stand-ins show the difference.
  std::optional<Example> example;
};

/// A rule for waits or hazards that the instruction of a finding breaks.
struct BrokenRule {
  std::string rule;
  std::string source;
  /// Empty for what the caller left in flight.
  std::optional<Site> producer;
  std::optional<Reg> reg;
  /// The blocks from the producer to the consumer: `bb.0`, `bb.2`.
  std::vector<std::string> path;
  /// The assembly to put before the consumer.
  std::string cure;
};

struct Finding {
  Severity severity = Severity::Wrong;
  Position position;
  std::string function;
  PassName pass;
  /// The instruction at fault. Empty for a verifier complaint that names none.
  std::optional<Site> instr;
  /// One plain sentence.
  std::string message;
  /// What qualifies it: `First seen after greedy,2. LLVM's verifier accepts this function.`
  std::string note;
  std::optional<Witness> witness;
  std::optional<BrokenRule> broken;
};

enum class Verdict : std::uint8_t {
  /// The pass has a `Wrong` finding.
  Differs,
  NoDifference,
  /// Something was excused, or is invisible to the method.
  PartlyChecked,
  /// No simulated wave reached a store, call, export or return value.
  NothingObserved,
  NotChecked
};

/// "differs", "no difference found", "partly checked", "nothing observed" or "not checked".
std::string_view verdictName(Verdict verdict);

/// Of one run of a pass or fix that changed a function.
struct PassCheck {
  Position position;
  Verdict verdict = Verdict::NotChecked;
  /// Why it is not fully checked, as a phrase that many passes share. Empty where it is.
  std::string reason;
  std::vector<Finding> findings;
  /// False for a pass that left the code alone, and is here only for its findings.
  bool changedCode = true;
  /// The pass works on IR, and is counted apart.
  bool isIr = false;
};

/// `Differs` and `NoDifference` are checked; `NothingObserved` is not.
struct CheckCounts {
  std::size_t checked = 0;
  std::size_t partlyChecked = 0;
  std::size_t notChecked = 0;

  void add(const PassCheck &pass);
  std::size_t total() const { return checked + partlyChecked + notChecked; }
};

struct CheckReport {
  /// By function, then in the order that the passes ran.
  std::vector<PassCheck> passes;

  /// Null for a pass that changed nothing, or has not been reached. Ignores the step.
  const PassCheck *find(const Position &position) const;
  /// In order, the wrong ones before the suspicious ones.
  std::vector<const Finding *> findings() const;
  /// Of the machine passes.
  CheckCounts counts() const;
  CheckCounts irCounts() const;
};

/// `0-19, 32`; `none` for no lanes.
std::string laneRanges(LaneMask lanes);

} // namespace mirscope
