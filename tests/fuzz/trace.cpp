/// Any bytes are read as a trace, and what was read must be safe to print and to write again.
/// Mutated zstd data rarely unpacks, so bytes that do not begin as zstd are taken as the records.
#include "support/error.h"
#include "support/text.h"
#include "trace/format/decoder.h"
#include "trace/format/encoder.h"
#include "trace/format/trace_file.h"

#include <sstream>

namespace {

using namespace mirscope;

Trace read(std::string_view bytes) {
  Decoder decoder;
  try {
    if (looksLikeTrace(bytes)) {
      std::istringstream in{std::string(bytes)};
      return readTrace(in, "fuzz.mirtrace");
    }
    for (const std::string_view record : split(bytes, '\n'))
      decoder.read(record);
  } catch (const UserError &) {
    return decoder.trace();
  }
  return decoder.trace();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  const Trace trace = read({data, size});
  for (const Run &run : trace.runs)
    for (const FunctionTrace &function : run.functions)
      for (const PassRef &pass : function.passes)
        if (pass->mir)
          printBody(*pass->mir);
  Decoder again;
  encodeTrace(trace, [&](std::string_view record) { again.read(record); });
  return 0;
}
