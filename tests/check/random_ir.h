/// Seeded IR functions of integer and float arithmetic, with no undefined behaviour to speak of.
#pragma once

#include <string>

namespace mirscope::test {

/// A function named `f` and the seed. A third take their arguments in SGPRs, and some are kernels.
std::string randomFunction(unsigned seed);

} // namespace mirscope::test
