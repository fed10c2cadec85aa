/// Which operations run in all lanes, in code where nothing sets EXEC for them yet.
#pragma once

#include "check/wave/program.h"

namespace mirscope::wave {

/// Marks the operations that feed a whole-wave result.
void markWholeWave(Program &program);

} // namespace mirscope::wave
