/// What is known of the machine passes of LLVM 15 to 22: their names, their place and their work.
///
///   greedy    "Greedy Register Allocator", RAGreedyPass    on virtual registers    assigns them
///
/// Nothing is assumed of a pass that the table lacks.
#pragma once

#include "support/enum_set.h"

#include <optional>
#include <span>
#include <string_view>

namespace mirscope {

/// The form of MIR that a pass works on, in the order in which a function takes them.
enum class Stage : std::uint8_t {
  Generic,
  Ssa,
  Virtual,
  Allocated,
  /// It has no one place in the pipeline.
  Any
};

enum class PassRole : std::uint8_t {
  /// Makes MIR from IR.
  SelectsInstructions,
  /// Moves, copies and drops values, and never computes one in another way.
  OnlyMoves,
  /// Chooses physical registers.
  Assigns,
  /// Puts the chosen registers into the code.
  Rewrites,
  /// The worker records its decisions.
  TellsAllocation,
  TellsSchedule,
  Rematerializes,
  Coalesces,
  LowersPhis,
  TiesOperands,
  ExpandsCopies,
  InsertsWaits,
  /// A printer, a verifier or a plain analysis, not worth listing unless it changes something.
  Housekeeping,
  /// Runs only because another pass needs it, so `llc` does not count its instances.
  OnDemand,
  /// Worth trying by itself on MIR of its stage.
  Suggested
};

struct KnownPass {
  /// As `-run-pass` takes it.
  std::string_view name;
  Stage stage;
  /// As banners and crash dumps give it.
  std::string_view title;
  /// Its classes and names in the new pass manager, between spaces.
  std::string_view aliases;
  EnumSet<PassRole> roles;
};

/// In the order of their first runs.
std::span<const KnownPass> passTable();

/// By its name, title or any alias. Null for a pass that is not known.
const KnownPass *findKnownPass(std::string_view spelling);

bool hasRole(std::string_view pass, PassRole role);

/// Whether it is an allocator or its rewriter.
bool allocatesRegisters(std::string_view pass);

/// Rises along the pipeline. Empty for a pass that has no place in it.
std::optional<std::size_t> pipelinePosition(std::string_view pass);

} // namespace mirscope
