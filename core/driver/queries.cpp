#include "driver/queries.h"

#include "driver/frames.h"
#include "driver/messages.h"
#include "driver/process.h"
#include "trace/error.h"
#include "trace/installation.h"

#include <fmt/format.h>

namespace mirscope {

TargetAnswer describeTarget(const TargetQuestion &question) {
  FrameReader reader;
  std::string answer;
  const auto take = [&](FrameKind kind, std::string_view payload) {
    if (kind == FrameKind::Rejected)
      throw UserError(std::string(payload));
    if (kind == FrameKind::Output)
      answer = payload;
  };
  const ProcessExit exit =
      runProcess({.program = workerPath(),
                  .arguments = {std::string(task::describeTarget)},
                  .input = pack(question),
                  .onOutput = [&](std::string_view bytes) { reader.read(bytes, take); },
                  .isWorker = true});
  if (!exit.succeeded())
    throw UserError(fmt::format("LLVM {} when asked about the target; check -mtriple, -mcpu and "
                                "-mattr",
                                exit.describe()));
  return unpackAnswer(answer);
}

std::vector<std::string> passesForStage(const FunctionState &state) {
  const auto has = [&](std::string_view property) { return state.properties.contains(property); };
  if (has("Legalized") && !has("Selected"))
    return {has("RegBankSelected") ? "instruction-select" : "regbankselect"};
  if (has("NoVRegs"))
    return {"si-lower-sgpr-spills", "machine-cp",           "si-optimize-exec-masking",
            "prologepilog",         "branch-folder",        "postrapseudos",
            "si-post-ra-bundler",   "postmisched",          "si-memory-legalizer",
            "si-insert-waitcnts",   "si-pre-emit-peephole", "post-RA-hazard-rec"};
  if (has("IsSSA"))
    return {"si-fix-sgpr-copies",  "si-i1-copies",           "early-machinelicm",
            "machine-cse",         "machine-sink",           "peephole-opt",
            "dead-mi-elimination", "si-fold-operands",       "si-load-store-opt",
            "si-peephole-sdwa",    "si-shrink-instructions", "phi-node-elimination"};
  return {"si-lower-control-flow",
          "twoaddressinstruction",
          "register-coalescer",
          "rename-independent-subregs",
          "machine-scheduler",
          "si-wqm",
          "si-optimize-exec-masking-pre-ra",
          "greedy"};
}

} // namespace mirscope
