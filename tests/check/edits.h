/// Checks a few lines of MIR against an edit of them.
#pragma once

#include "check/check.h"

namespace mirscope::test {

/// Each `from`, and the `to` that takes the place of its first occurrence.
using TextEdits = std::vector<std::pair<std::string, std::string>>;

/// `body`, whose lines end in semicolons, and its edited form as one pass.
mirscope::Run edited(const std::string &body, const TextEdits &edits,
                     const std::string &cpu = "gfx900");
PassCheck checkEdit(const std::string &body, const TextEdits &edits,
                    const std::string &cpu = "gfx900");

/// The text of the instruction at fault, or the verdict where there is none.
std::string blamed(const PassCheck &check);

inline const std::string clean = "no difference found";
inline const std::string store =
    "GLOBAL_STORE_DWORD $vgpr2_vgpr3, $vgpr4, 0, 0, implicit $exec; S_ENDPGM 0";

} // namespace mirscope::test
