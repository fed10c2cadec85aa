#include "capture/channel.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace mirscope::capture {
namespace {

int channelDescriptor = -1;
std::string queuedFrames;

} // namespace

void openChannel() {
  channelDescriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

void send(FrameKind kind, std::string_view payload) { appendFrame(queuedFrames, kind, payload); }

void flushChannel() {
  for (std::string_view rest = queuedFrames; !rest.empty();) {
    const ssize_t written = write(channelDescriptor, rest.data(), rest.size());
    if (written < 0 && errno != EINTR)
      _exit(1);
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
  queuedFrames.clear();
}

void announce(const Activity &activity) {
  send(FrameKind::Running, activity.encode());
  flushChannel();
}

void finishWith(FrameKind kind, std::string_view payload) {
  send(kind, payload);
  flushChannel();
  _exit(0);
}

} // namespace mirscope::capture
