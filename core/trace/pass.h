/// One run of one pass on one function.
#pragma once

#include "support/sparse.h"
#include "trace/allocation.h"
#include "trace/captured_liveness.h"
#include "trace/edit.h"
#include "trace/schedule.h"

#include <array>

namespace mirscope {

/// How far a datum can be trusted.
enum class Provenance : std::uint8_t {
  /// Read from LLVM as it ran.
  Captured,
  /// Worked out from the MIR by exact rules.
  Recomputed,
  /// A best match, which may be wrong.
  Inferred
};

inline constexpr std::array<std::string_view, 3> provenanceNames{"captured", "recomputed",
                                                                 "inferred"};
inline std::string_view provenanceName(Provenance provenance) {
  return provenanceNames.at(indexOf(provenance));
}

struct PassName {
  /// As `llc` takes it: `greedy`.
  std::string argument;
  /// Counted from 0 in the full pipeline, as `llc` counts.
  unsigned instance = 0;

  /// `greedy,0`
  std::string numbered() const { return argument + ',' + std::to_string(instance); }
  auto operator<=>(const PassName &) const = default;
};

enum class PassKind : std::uint8_t {
  /// Not a pass: the function as it was read. Named `input`, and always the first.
  Input,
  Ir,
  /// Instruction selection too.
  Machine,
  /// One of our own fixes, which has decisions.
  Fix,
  /// The assembly printer.
  Assembly
};

inline constexpr std::array<std::string_view, 5> passKindNames{"input", "ir", "machine", "fix",
                                                               "assembly"};
inline std::string_view passKindName(PassKind kind) { return passKindNames.at(indexOf(kind)); }

struct Complaint {
  /// The verifier's headline: `Using an undefined physical register`.
  std::string message;
  /// The lines that follow it.
  std::string detail;
  std::optional<InstrId> instr;
};

struct IrText {
  std::string text;
  std::size_t instrs = 0;
  std::size_t phis = 0;
};
using IrRef = std::shared_ptr<const IrText>;

struct AssemblyLine {
  std::string text;
  /// The instruction that it was printed for.
  std::optional<InstrId> instr;
};

struct PassTime {
  /// Since the run began.
  double startSeconds = 0;
  double seconds = 0;
};

/// How the note of a pass begins that says why it lacks LLVM's decisions.
inline constexpr std::string_view noDecisionsNote = "Its steps are edits, and not decisions, as ";

/// What only a few of a function's passes have.
struct PassDetails {
  /// Replayed on the earlier snapshot, these give the instructions of `PassRun::mir` in their
  /// order. Edits to operands and blocks that raise no event may be missing.
  std::vector<Edit> edits;
  /// Of a fix.
  std::vector<Decision> decisions;
  /// LLVM's own decisions. Each is empty where the pass has none of that kind, or they were not
  /// recorded.
  std::optional<Allocation> allocation;
  std::optional<Schedule> schedule;

  /// All that the verifier said after the pass. Empty where it did not run.
  std::optional<std::vector<Complaint>> complaints;
  /// The first error that the compiler reported while this pass ran, after which it went on.
  std::string error;
  std::vector<AssemblyLine> assembly;
  /// Sentences that qualify this pass, such as "a model of the emitter, not the emitter itself".
  std::vector<std::string> notes;
  /// For the second file of a pair: the passes that its RUN line names. No trace stores this.
  std::vector<std::string> standsFor;

  bool empty() const {
    return edits.empty() && decisions.empty() && !allocation && !schedule && !complaints &&
           error.empty() && assembly.empty() && notes.empty() && standsFor.empty();
  }
};

/// A library has a million of these, so it is kept small.
struct PassRun {
  PassName name;
  /// LLVM's description: `Greedy Register Allocator`.
  Shared<std::string> title;
  PassKind kind = PassKind::Machine;
  /// Whether the text of the function differs after it, whatever the pass claimed.
  bool changed = false;
  /// Whether ids were followed through the pass, or matched up afterwards.
  Provenance identity = Provenance::Captured;
  /// Whether the edits take in changes of registers and opcodes, so that a step is a group of them.
  bool groupsEdits = false;
  std::optional<PassTime> time;

  /// The machine function after the pass: the last pass's pointer where nothing changed, and null
  /// until there is one.
  SnapshotRef mir;
  /// The IR after the pass, shared in the same way. Null where there is none, and once MIR exists.
  IrRef ir;
  /// Null where LLVM had no intervals after this pass.
  std::shared_ptr<const CapturedLiveness> liveness;
  Sparse<PassDetails> details;

  /// Its own, or those that it stands for.
  std::span<const std::string> names() const {
    return details->standsFor.empty() ? std::span(&name.argument, 1) : details->standsFor;
  }
  /// Of any of the three kinds.
  std::size_t decisionCount() const {
    return details->decisions.size() + (details->allocation ? details->allocation->size() : 0) +
           (details->schedule ? details->schedule->size() : 0);
  }
  /// Whether its result is MIR, and neither IR nor assembly.
  bool givesMir() const { return mir && kind != PassKind::Assembly; }
};
using PassRef = std::shared_ptr<const PassRun>;

} // namespace mirscope
