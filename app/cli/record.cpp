#include "cli/commands.h"
#include "cli/input.h"
#include "load/load_to_file.h"

namespace mirscope::cli {

Action declareRecord(Options &options) {
  struct Arguments {
    Request request;
    std::filesystem::path output;
    bool noVerify = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  addInput(options, arguments->request);
  options
      .add("-o,--output", arguments->output,
           "The trace to write; one that is there hands on its walkthrough")
      .required()
      .valueName("FILE");
  options
      .add("--emit", arguments->request.emit,
           "Also write what llc would have; - is standard output")
      .valueName("FILE");
  options.flag("--no-verify", arguments->noVerify, "Do not run LLVM's machine verifier");
  options.examples("  mirscope record kernel.ll -o kernel.mirtrace -- -mcpu=gfx942\n"
                   "  mirscope record test.mir -o test.mirtrace --run-line 2 --emit out.mir");
  return [arguments] {
    Request &request = arguments->request;
    request.verify = !arguments->noVerify;
    checkOutputs(request, arguments->output);
    return reportOutcome(loadToFile(request, arguments->output));
  };
}

} // namespace mirscope::cli
