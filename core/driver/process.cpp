#include "driver/process.h"

#include "trace/error.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

namespace mirscope {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int pipeBytes = 1 << 20;
constexpr int stopCheckMilliseconds = 20;

[[noreturn]] void cannotRun(const Process &process, int error) {
  throw UserError(fmt::format("cannot run {}: {}", process.program.string(),
                              std::generic_category().message(error)));
}

class Descriptor {
public:
  Descriptor() = default;
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;
  ~Descriptor() { reset(); }

  int get() const { return number_; }
  void reset(int number = -1) {
    if (number_ >= 0)
      close(number_);
    number_ = number;
  }

private:
  int number_ = -1;
};

struct Pipe {
  explicit Pipe(const Process &process) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      cannotRun(process, errno);
    in.reset(ends[0]);
    out.reset(ends[1]);
  }

  Descriptor in;
  Descriptor out;
};

/// A file in memory, so that a child that reads late or never cannot block us.
void storeInput(const Process &process, Descriptor &file) {
  file.reset(memfd_create("input", MFD_CLOEXEC));
  for (std::string_view rest = process.input; !rest.empty();) {
    const ssize_t written = write(file.get(), rest.data(), rest.size());
    if (written < 0)
      cannotRun(process, errno);
    rest.remove_prefix(written);
  }
  if (lseek(file.get(), 0, SEEK_SET) != 0)
    cannotRun(process, errno);
}

/// Leads a process group, so that what a wrapper script started ends with it.
class Child {
public:
  Child(const Process &process, std::array<int, 3> streams) {
    std::vector<std::string> words = process.arguments;
    words.insert(words.begin(), process.program.string());
    std::vector<char *> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string &word) { return word.data(); });
    Pipe failure(process);
    const pid_t parent = getpid();
    id_ = fork();
    if (id_ < 0)
      cannotRun(process, errno);
    if (id_ == 0)
      become(argv.data(), streams, parent, failure.out.get());
    failure.out.reset();
    if (int error = 0; read(failure.in.get(), &error, sizeof error) > 0) {
      finish();
      cannotRun(process, error);
    }
  }
  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;
  ~Child() {
    if (id_ > 0)
      finish();
  }

  bool hasEnded() const {
    siginfo_t info{};
    return waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  /// Until it is waited for, the child holds its id, so this can hit no other group.
  ProcessExit finish() {
    kill(-id_, SIGKILL);
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    if (WIFSIGNALED(status))
      return {ProcessExit::Kind::Signalled, WTERMSIG(status)};
    return {ProcessExit::Kind::Exited, WEXITSTATUS(status)};
  }

private:
  /// Other threads may hold locks at the fork, so this makes system calls only.
  [[noreturn]] static void become(char **argv, std::array<int, 3> streams, pid_t parent,
                                  int failure) {
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int stream = 0; std::cmp_less(stream, streams.size()); ++stream)
      dup2(streams[stream], stream);
    if (getppid() == parent)
      execvp(argv[0], argv);
    const int error = errno;
    _exit(write(failure, &error, sizeof error) > 0 ? 1 : 2);
  }

  pid_t id_ = 0;
};

/// Hands on what the child prints.
class Streams {
public:
  Streams(const Process &process, int output, int error)
      : process_(process), polled_{{{output, POLLIN, 0}, {error, POLLIN, 0}}} {}

  /// Waits a moment for more, and returns whether there was any.
  bool pump() {
    const bool open = polled_[0].fd >= 0 || polled_[1].fd >= 0;
    if (poll(polled_.data(), polled_.size(), open ? stopCheckMilliseconds : 1) <= 0)
      return false;
    const std::size_t output = deliver(polled_[0], process_.onOutput);
    const std::size_t error = deliver(polled_[1], process_.onError);
    if (output > 0 || (error > 0 && process_.heartbeat == Process::Heartbeat::EitherStream))
      lastHeard_ = Clock::now();
    // Waking for each small write costs the child more than the write does.
    constexpr std::size_t fewBytes = 4096;
    if (output + error > 0 && output + error < fewBytes)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return true;
  }

  bool silentTooLong() const {
    return process_.silenceLimit && Clock::now() - lastHeard_ > *process_.silenceLimit;
  }

private:
  std::size_t deliver(pollfd &stream, const std::function<void(std::string_view)> &receiver) {
    if (stream.revents == 0)
      return 0;
    const ssize_t size = read(stream.fd, buffer_.data(), buffer_.size());
    if (size == 0 || (size < 0 && errno != EINTR))
      stream.fd = -1;
    if (size <= 0)
      return 0;
    if (receiver)
      receiver(std::string_view(buffer_).substr(0, size));
    return size;
  }

  const Process &process_;
  std::array<pollfd, 2> polled_;
  std::string buffer_ = std::string(pipeBytes, '\0');
  Clock::time_point lastHeard_ = Clock::now();
};

} // namespace

std::string ProcessExit::describe() const {
  switch (kind) {
  case Kind::Exited:
    return fmt::format("exited with status {}", code);
  case Kind::Signalled:
    return code == SIGKILL ? "was killed" : fmt::format("crashed ({})", strsignal(code));
  case Kind::Stopped:
    return "was stopped";
  default:
    return "timed out";
  }
}

ProcessExit runProcess(const Process &process) {
  Descriptor input;
  storeInput(process, input);
  Pipe output(process);
  Pipe error(process);
  fcntl(output.in.get(), F_SETPIPE_SZ, pipeBytes);
  fcntl(error.in.get(), F_SETPIPE_SZ, pipeBytes);
  Child child(process, {input.get(), output.out.get(), error.out.get()});
  input.reset();
  output.out.reset();
  error.out.reset();

  Streams streams(process, output.in.get(), error.in.get());
  for (bool ended = false; !process.stop.stop_requested();) {
    if (!streams.pump()) {
      // One more round after the end picks up what was written just before it.
      if (ended)
        return child.finish();
      ended = child.hasEnded();
    }
    if (!ended && streams.silentTooLong())
      return {ProcessExit::Kind::TimedOut};
  }
  return {ProcessExit::Kind::Stopped};
}

} // namespace mirscope
