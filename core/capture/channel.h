/// The worker's way back to the program that started it.
#pragma once

#include "driver/frames.h"

namespace mirscope::capture {

/// Takes standard output for frames, and sends what LLVM prints there to standard error.
void openChannel();

/// A short frame waits for the next flush.
void send(FrameKind kind, std::string_view payload);
void flushChannel();

/// Flushes, so that whatever ends the worker from now on is blamed on `activity`.
void announce(const Activity &activity);

/// Sends a last frame and ends the process. Nothing is unwound, as LLVM is built without
/// exceptions.
[[noreturn]] void finishWith(FrameKind kind, std::string_view payload);

[[noreturn]] inline void reject(std::string_view message) {
  finishWith(FrameKind::Rejected, message);
}

} // namespace mirscope::capture
