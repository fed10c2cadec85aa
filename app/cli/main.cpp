#include "cli/commands.h"
#include "cli/terminal.h"
#include "reduce/judge.h"
#include "support/error.h"
#include "support/lack_of_memory.h"
#include "support/part_file.h"

#include <array>
#include <cstdio>
#include <unistd.h>

using namespace mirscope::cli;

namespace {

/// Unwinding would need memory too, and aborts where it gets none.
[[noreturn]] void endForLackOfMemory() {
  std::fputs("mirscope: out of memory; --function or a smaller -j needs less\n", stderr);
  mirscope::PartFile::removeAll();
  _exit(static_cast<int>(ExitStatus::BadInput));
}

} // namespace

int main(int argc, char **argv) {
  mirscope::callOnLackOfMemory<endForLackOfMemory>();
  const std::array commands{
      Command{"", "A visual debugger for LLVM's machine IR passes on AMDGPU", declareOpen},
      Command{"record", "Run LLVM's pipeline and save a trace", declareRecord},
      Command{"fix", "Run a historical fix step by step, off or on", declareFix},
      Command{"show", "Print a view of a pass", declareShow},
      Command{"check", "Look for the first pass that miscompiles", declareCheck},
      Command{"compare", "Find what differs between two runs, or over a folder", declareCompare},
      Command{"reduce", "Shrink an input while its finding or crash stays", declareReduce},
      Command{mirscope::judgeCommand, "", declareReduceStep},
      Command{"export", "Write a page, Markdown, JSON, a profile or a lit test", declareExport},
      Command{"screenshot", "Render the window to a PNG file", declareScreenshot}};
  try {
    return static_cast<int>(dispatch(commands, {argv + 1, argv + argc}));
  } catch (const mirscope::UserError &error) {
    tell(error.what());
  } catch (const std::bad_alloc &) {
    endForLackOfMemory();
  } catch (const std::exception &error) {
    tell(std::string("unexpected error: ") + error.what());
  }
  return static_cast<int>(ExitStatus::BadInput);
}
