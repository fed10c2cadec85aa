/// A short function with a divergent branch, in which `greedy` spills above the EXEC restore. It
/// has something for every column, and a finding.
#pragma once

#include "driver/request.h"
#include "harness/files.h"

namespace mirscope::test {

inline std::filesystem::path spillCase() {
  return sourceFile("tests/cases/spill_above_restore.before.mir");
}

inline Request spillRequest(const std::string &passes = "greedy") {
  return {.input = spillCase(),
          .flags = {{"-mtriple=amdgcn", "-mcpu=gfx90a", "-run-pass=" + passes}}};
}

} // namespace mirscope::test
