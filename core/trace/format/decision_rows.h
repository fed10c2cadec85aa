/// The stored form of LLVM's decisions. There are many, so each is a row, which ends where the rest
/// would be empty, and counts its edits from the decision before.
#pragma once

#include "trace/format/record_fields.h"

namespace mirscope {

void writeDecisionRows(JsonWriter &out, const PassDetails &pass);
/// A kind that a later release added leaves the pass without decisions, and its steps are edits.
void readDecisionRows(const Json &in, PassDetails &pass);

} // namespace mirscope
