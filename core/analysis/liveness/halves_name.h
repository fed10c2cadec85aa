/// Names the parts of a register that a subrange covers: `sub0`, `sub[2:3]`, `sub0,sub2_hi16`.
#pragma once

#include "mir/register.h"

namespace mirscope {

std::string halvesName(HalfMask halves);

} // namespace mirscope
