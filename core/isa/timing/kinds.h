/// What the name of an opcode says of its timing.
#pragma once

#include "isa/timing/issued.h"

namespace mirscope::isa {

struct OpcodeTiming {
  Kinds kinds;
  /// No rule is known for it, though it may need one.
  bool lacksRules = false;
};

/// Valid for the life of the calling thread.
const OpcodeTiming &timingOf(std::string_view opcode);

/// A wait, a nop, or a hint for the order of issue.
bool onlyTakesTime(std::string_view opcode);

/// Of an MFMA; 0 for a shape that is not known.
unsigned matrixPasses(std::string_view opcode, Chip chip);

} // namespace mirscope::isa
