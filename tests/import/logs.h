/// Makes real logs, and reads them without the worker.
#pragma once

#include "harness/files.h"
#include "harness/programs.h"
#include "import/log_reader.h"

#include <fmt/format.h>

namespace mirscope::test {

inline constexpr const char *oddName = "my kernel-1";

inline std::string logOf(std::vector<std::string> flags, unsigned release = 22) {
  flags.insert(flags.end(), {sourceFile("tests/import/odd_names.ll").string(), "-o", "/dev/null"});
  return runLlc(flags, "", release).err;
}

inline mirscope::Run readLog(std::string_view log, std::size_t pieceBytes = std::string::npos) {
  LogReader reader({.name = "test.log"});
  for (; !log.empty(); log.remove_prefix(std::min(pieceBytes, log.size())))
    reader.feed(log.substr(0, pieceBytes));
  reader.finish();
  return reader.run();
}

/// A line for each pass, followed by the code where it changed.
inline std::string describe(const FunctionTrace &function) {
  std::string text;
  for (const PassRef &pass : function.passes) {
    text += fmt::format("{},{}\n", pass->name.argument, pass->name.instance);
    if (pass->changed)
      text += pass->mir ? printBody(*pass->mir) : pass->ir->text;
  }
  return text;
}

inline std::string describe(const mirscope::Run &run) {
  std::string text;
  for (const FunctionTrace &function : run.functions)
    text += function.info.name + ":\n" + describe(function);
  return text;
}

} // namespace mirscope::test
