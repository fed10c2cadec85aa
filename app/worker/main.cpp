#include "capture/channel.h"
#include "capture/worker.h"
#include "fixes/plugin.h"
#include "support/error.h"
#include "support/files.h"
#include "support/lack_of_memory.h"
#include "support/text.h"

#include <cstdio>

using namespace mirscope;

int main(int argc, char **argv) {
  const std::string_view name = argc == 2 ? argv[1] : "";
  if (!isOneOf(name, {task::record, task::describeTarget, task::disassemble}) ||
      !capture::openChannel()) {
    std::fputs("mirscope-worker is started by mirscope; see mirscope --help\n", stderr);
    return 2;
  }
  callOnLackOfMemory<capture::endForLackOfMemory>();
  try {
    if (name == task::describeTarget)
      capture::answer(unpackQuestion(readFile("/dev/stdin")));
    if (name == task::disassemble)
      capture::disassemble(readFile("/dev/stdin"));
    capture::compile(unpackJob(readFile("/dev/stdin")), fixes::makePlugin);
  } catch (const UserError &error) {
    capture::reject(error.what());
  }
}
