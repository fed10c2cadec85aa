#include "capture/channel.h"

#include "support/error.h"
#include "support/ring.h"

#include <unistd.h>

namespace mirscope::capture {
namespace {

Ring &channel() {
  static Ring ring(STDOUT_FILENO);
  return ring;
}

} // namespace

bool openChannel() {
  try {
    channel();
  } catch (const UserError &) {
    return false;
  }
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return true;
}

void send(FrameKind kind, std::string_view payload) {
  channel().write(frameHeader(kind, payload.size()));
  channel().write(payload);
}

void announce(const PassName &pass, std::string_view function, bool verifying) {
  static std::string payload;
  Activity::encode(pass, function, verifying, payload);
  send(FrameKind::Running, payload);
}

void finishWith(FrameKind kind, std::string_view payload) {
  send(kind, payload);
  _exit(0);
}

} // namespace mirscope::capture
