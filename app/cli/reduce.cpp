#include "reduce/reduce.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "reduce/judge.h"
#include "support/error.h"
#include "support/parallel.h"

#include <csignal>

namespace mirscope::cli {
namespace {

volatile std::sig_atomic_t interruption = 0;

/// The first interrupt ends the work in good order, and a second ends the program.
ExitStatus reduceUntilInterrupted(const Reduction &reduction) {
  struct sigaction action = {};
  action.sa_handler = [](int signal) { interruption = signal; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM})
    sigaction(signal, &action, nullptr);
  std::stop_source stop;
  ProgressLine progress;
  const std::string result = reduce(reduction, {stop.get_token(), [&](const Progress &it) {
                                                  progress.show("reducing: " + it.activity);
                                                  if (interruption != 0)
                                                    stop.request_stop();
                                                }});
  progress.clear();
  tell(result);
  if (interruption != 0)
    raise(interruption);
  return ExitStatus::Done;
}

} // namespace

Action declareReduce(Options &options) {
  const auto reduction = std::make_shared<Reduction>(Reduction{.jobs = coreCount()});
  const auto seconds = std::make_shared<unsigned>(reduction->timeLimit.count());
  addInput(options, reduction->request);
  options
      .add("-o,--output", reduction->output, "The test to write; it always holds the best so far")
      .required()
      .valueName("OUT");
  options.add("--pass", reduction->pass, "Keep the finding of this pass (default: the first)")
      .valueName("NAME[,N]");
  options.flag("--mir", reduction->fromMir, "Reduce the MIR before that pass");
  options.add("--time-limit", *seconds, "Seconds after which to stop (default 600)");
  options.add("-j,--jobs", reduction->jobs, "Tries to run at once (default: one for each core)");
  options.add("--llvm-reduce", reduction->reducer, "Default: the one beside the compiler")
      .valueName("PATH");
  options.examples("  mirscope reduce kernel.ll -o small.ll -- -mcpu=gfx942\n"
                   "  mirscope reduce kernel.ll --mir -o small.mir");
  return [reduction, seconds] {
    if (reduction->jobs == 0)
      throw UserError("-j needs at least 1");
    reduction->timeLimit = std::chrono::seconds(*seconds);
    checkOutputs(reduction->request, reduction->output);
    return reduceUntilInterrupted(*reduction);
  };
}

Action declareReduceStep(Options &options) {
  const auto paths = std::make_shared<std::array<std::filesystem::path, 2>>();
  options.add("FOLDER", paths->at(0), "Of a reduction that is running").required();
  options.add("FILE", paths->at(1), "The candidate").required();
  return [paths] {
    return judgeCandidate(paths->at(0), paths->at(1)) ? ExitStatus::Done : ExitStatus::Found;
  };
}

} // namespace mirscope::cli
