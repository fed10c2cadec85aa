#include "cli/commands.h"
#include "support/error.h"

#include <array>
#include <cstdio>

using namespace mirscope::cli;

int main(int argc, char **argv) {
  const std::array commands{
      Command{"", "A visual debugger for LLVM's machine IR passes on AMDGPU", declareOpen},
      Command{"record", "Run LLVM's pipeline and save a trace", declareRecord},
      Command{"fix", "Run a historical fix step by step, off or on", declareFix},
      Command{"show", "Print a view of a pass", declareShow},
      Command{"check", "Look for the first pass that miscompiles", declareCheck},
      Command{"compare", "Find where two runs part", declareCompare},
      Command{"export", "Write a page, Markdown, JSON, a profile or a lit test", declareExport},
      Command{"screenshot", "Render the window to a PNG file", declareScreenshot}};
  try {
    return static_cast<int>(dispatch(commands, {argv + 1, argv + argc}));
  } catch (const mirscope::UserError &error) {
    std::fprintf(stderr, "mirscope: %s\n", error.what());
  } catch (const std::exception &error) {
    std::fprintf(stderr, "mirscope: unexpected error: %s\n", error.what());
  }
  return static_cast<int>(ExitStatus::BadInput);
}
