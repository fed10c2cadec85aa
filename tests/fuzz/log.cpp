/// Any bytes are read as a log and as MIR, and must give functions whose ids and edges are sound.
#include "import/log_reader.h"
#include "import/mir_file.h"

#include <cstdlib>

namespace {

using namespace mirscope;

void requireSound(const Snapshot &snapshot) {
  std::set<InstrId> instrs;
  std::set<BlockId> blocks;
  for (const BlockRef &block : snapshot.blocks) {
    if (!blocks.insert(block->header.id).second)
      std::abort();
    for (const Instr *instr : block->instrs)
      if (!instrs.insert(instr->id()).second)
        std::abort();
  }
  for (const BlockRef &block : snapshot.blocks)
    for (const BlockId successor : block->header.successors)
      if (!blocks.contains(successor))
        std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  const std::string_view bytes(data, size);
  LogReader reader({.name = "fuzz.log"});
  reader.feed(bytes.substr(0, size / 2));
  reader.feed(bytes.substr(size / 2));
  reader.finish();
  for (const FunctionTrace &function : reader.run().functions)
    for (const PassRef &pass : function.passes)
      if (pass->mir)
        requireSound(*pass->mir);

  Vocabulary vocabulary;
  Aligner aligner(Numbering::Unknown);
  for (const MirFunction &function : readMirFile(bytes)) {
    Body body = readBody(function.body, function.options, vocabulary);
    inferSuccessors(body, {});
    requireSound(*aligner.follow(body.blocks, function.state));
  }
  return 0;
}
