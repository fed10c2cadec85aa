/// Any bytes are read as a lit test, and must give RUN lines that are in the file and in order.
#include "driver/run_lines.h"
#include "support/error.h"

#include <algorithm>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  const std::string_view text(data, size);
  const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
  try {
    std::size_t last = 1;
    for (const mirscope::RunLine &run : mirscope::readRunLines(text)) {
      if (run.line < last || run.line > lines)
        std::abort();
      last = run.line;
    }
  } catch (const mirscope::UserError &) {
    return -1;
  }
  return 0;
}
