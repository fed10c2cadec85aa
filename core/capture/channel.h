/// The worker's way back to the program that started it.
#pragma once

#include "driver/frames.h"

namespace mirscope::capture {

/// Takes standard output as the `Ring` for frames, and sends what LLVM prints there to standard
/// error. Returns false where it is no `Ring`.
[[nodiscard]] bool openChannel();

void send(FrameKind kind, std::string_view payload);

/// Whatever ends the worker from now on is blamed on this `Activity`.
void announce(const PassName &pass, std::string_view function, bool verifying);

/// Sends a last frame and ends the process. Nothing is unwound, as LLVM is built without
/// exceptions.
[[noreturn]] void finishWith(FrameKind kind, std::string_view payload);

[[noreturn]] inline void endForLackOfMemory() { finishWith(FrameKind::Error, "out of memory"); }

[[noreturn]] inline void reject(std::string_view message) {
  finishWith(FrameKind::Rejected, message);
}

} // namespace mirscope::capture
