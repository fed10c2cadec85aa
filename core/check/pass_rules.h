/// What the checker may assume of a pass, and what it cannot see of one.
#pragma once

#include "check/pairing.h"
#include "trace/trace.h"

namespace mirscope::check {

struct PassRules {
  /// Which of the registers that a caller relies on must be as they were at a return.
  enum class Keeps : std::uint8_t {
    /// The prologue that saves them is still to come.
    None,
    /// Those that were, before the pass.
    AsBefore,
    /// The pass makes the prologue.
    All
  };

  Tolerance tolerance = Tolerance::Tolerant;
  UndefFlags undefFlags = UndefFlags::Hold;
  Keeps keeps = Keeps::None;
  /// The function is known to save the vector registers of the calling convention, and the scalar.
  bool savesVectors = false;
  bool savesScalars = false;
  /// It gives the objects of the frame their places in one block.
  bool placesObjects = false;
  bool isKernel = false;
  /// By an attribute or a flag, whatever the instructions say.
  bool hasFastMath = false;
  /// The ids along X that a wave may have are below this.
  unsigned workItems = 1;
};

PassRules rulesOf(const Run &run, const FunctionTrace &function, PassIndex pass);

/// A pass that is not known to only move values is tolerant.
Tolerance toleranceOf(const PassName &pass);

/// Why a clean simulation says too little of these edits: they set a mode, for one. Empty where it
/// says enough. `ofWaits` is the answer where they add or drop waits.
std::string_view findBlindSpot(const Pairing &pairing, const PassRules &rules,
                               std::string_view ofWaits);

/// Whether the two are the same but for their waits and nops.
bool differsOnlyInWaits(const Listing &before, const Listing &after);

/// Whether it turns spills into loads and stores, whose addresses only real values show.
bool lowersSpills(const Pairing &pairing);

/// For a function that has no effect: the registers that both sides write last in the same way, and
/// leave unread.
ResultRegisters findResultRegisters(const Program &before, const Program &after);

} // namespace mirscope::check
