#include "capture/channel.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace mirscope::capture {
namespace {

int channelDescriptor = -1;
std::string queuedFrames;

void writeToChannel(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(channelDescriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR)
      _exit(1);
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

} // namespace

void openChannel() {
  channelDescriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

void send(FrameKind kind, std::string_view payload) {
  constexpr std::size_t tooLongToCopy = 1 << 16;
  queuedFrames += frameHeader(kind, payload.size());
  if (payload.size() < tooLongToCopy) {
    queuedFrames += payload;
    return;
  }
  flushChannel();
  writeToChannel(payload);
}

void flushChannel() {
  writeToChannel(queuedFrames);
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
