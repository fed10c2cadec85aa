#include "harness/programs.h"

#include "harness/files.h"
#include "support/files.h"
#include "support/installation.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirscope::test {

ProgramResult runProgram(const std::vector<std::string> &command, const std::string &input) {
  const Scratch scratch;
  const std::filesystem::path in = input.empty() ? "/dev/null" : scratch.write("in", input);
  const std::filesystem::path out = scratch / "out";
  const std::filesystem::path err = scratch / "err";
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  std::vector<std::string> words = command;
  std::vector<char *> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i)
    argv[i] = words[i].data();
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, words.at(0).c_str(), &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), command.front());
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readFile(out),
          readFile(err)};
}

ProgramResult runMirscope(std::vector<std::string> arguments, const std::string &input) {
  arguments.insert(arguments.begin(), workerPath().replace_filename("mirscope"));
  return runProgram(arguments, input);
}

ProgramResult runScript(const std::filesystem::path &folder, const std::string &script) {
  return runProgram({"bash", "-c", R"(cd "$1" && PATH="$2:$PATH" && set -o pipefail; )" + script,
                     "bash", folder, workerPath().parent_path()});
}

ProgramResult runLlc(std::vector<std::string> arguments, const std::string &input,
                     unsigned release) {
  arguments.insert(arguments.begin(), "llc-" + std::to_string(release));
  return runProgram(arguments, input);
}

bool llcKnowsPass(const std::string &name) {
  return runLlc({"-run-pass=" + name, "-mtriple=amdgcn", "-x", "mir", "-o", "-"}, "")
             .err.find("is not registered") == std::string::npos;
}

} // namespace mirscope::test
