#include "support/process.h"

#include "support/error.h"
#include "support/ring.h"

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
    std::vector<std::string> settings = process.environment;
    std::vector<char *> environment(settings.size());
    std::ranges::transform(settings, environment.begin(),
                           [](std::string &it) { return it.data(); });
    for (char **entry = environ; *entry != nullptr; ++entry)
      environment.push_back(*entry);
    environment.push_back(nullptr);
    Pipe failure(process);
    const pid_t parent = getpid();
    id_ = fork();
    if (id_ < 0)
      cannotRun(process, errno);
    if (id_ == 0)
      become(argv.data(), environment.data(), streams, parent, failure.out.get());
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
  [[noreturn]] static void become(char **argv, char **environment, std::array<int, 3> streams,
                                  pid_t parent, int failure) {
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int stream = 0; std::cmp_less(stream, streams.size()); ++stream)
      dup2(streams[stream], stream);
    if (getppid() == parent)
      execvpe(argv[0], argv, environment);
    const int error = errno;
    _exit(write(failure, &error, sizeof error) > 0 ? 1 : 2);
  }

  pid_t id_ = 0;
};

/// Hands on what the child prints.
class Streams {
public:
  explicit Streams(const Process &process) : process_(process), output_(process), error_(process) {
    if (process.isWorker) {
      output_.in.reset();
      output_.out.reset(Ring::makeFile());
      ring_.emplace(output_.out.get());
    }
    polled_ = {{{output_.in.get(), POLLIN, 0}, {error_.in.get(), POLLIN, 0}}};
    for (const pollfd &stream : polled_)
      fcntl(stream.fd, F_SETPIPE_SZ, pipeBytes);
  }

  int childOutput() const { return output_.out.get(); }
  int childError() const { return error_.out.get(); }
  void closeChildEnds() {
    output_.out.reset();
    error_.out.reset();
  }

  /// Waits a moment for more, and returns whether there was any.
  bool pump() {
    const std::size_t frames = ring_ ? deliver(ring_->read(buffer_), process_.onOutput) : 0;
    // Only an open pipe can wake us.
    const bool canWake = !ring_ && (polled_[0].fd >= 0 || polled_[1].fd >= 0);
    const int patience = canWake ? stopCheckMilliseconds : 1;
    const bool ready = poll(polled_.data(), polled_.size(), frames > 0 ? 0 : patience) > 0;
    const std::size_t output = frames + (ready ? deliver(take(polled_[0]), process_.onOutput) : 0);
    const std::size_t error = ready ? deliver(take(polled_[1]), process_.onError) : 0;
    if (output > 0 || (error > 0 && !process_.isWorker))
      lastHeard_ = Clock::now();
    // Looking after each small write costs the child more than the write does.
    constexpr std::size_t fewBytes = 1 << 15;
    if (output + error > 0 && output + error < fewBytes)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return ready || frames > 0;
  }

  bool silentTooLong() const {
    return process_.silenceLimit && Clock::now() - lastHeard_ > *process_.silenceLimit;
  }

private:
  std::string_view take(pollfd &stream) {
    if (stream.revents == 0)
      return {};
    const ssize_t size = read(stream.fd, buffer_.data(), buffer_.size());
    if (size == 0 || (size < 0 && errno != EINTR))
      stream.fd = -1;
    return std::string_view(buffer_).substr(0, std::max<ssize_t>(size, 0));
  }

  static std::size_t deliver(std::string_view bytes,
                             const std::function<void(std::string_view)> &receiver) {
    if (!bytes.empty() && receiver)
      receiver(bytes);
    return bytes.size();
  }

  const Process &process_;
  Pipe output_;
  Pipe error_;
  std::optional<Ring> ring_;
  std::array<pollfd, 2> polled_{};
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
  Streams streams(process);
  Child child(process, {input.get(), streams.childOutput(), streams.childError()});
  input.reset();
  streams.closeChildEnds();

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
