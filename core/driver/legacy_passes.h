/// Says a `-passes=` pipeline of the new pass manager in the names that `-run-pass` takes.
///
///   require<live-vars>,phi-node-elimination,two-address-instruction
///   livevars,phi-node-elimination,twoaddressinstruction
///
/// Nesting is dropped, and a pass with parameters is a `UserError`. A name that it does not know is
/// left for LLVM to judge.
#pragma once

#include <string>
#include <string_view>

namespace mirscope {

std::string legacyPassList(std::string_view pipeline);

} // namespace mirscope
