/// What the worker says through its `Ring`: frames of a kind, a length and that many bytes.
/// Both ends come from one build, so this is no stable format.
#pragma once

#include "trace/pass.h"

#include <functional>

namespace mirscope {

enum class FrameKind : std::uint8_t {
  /// One record of the trace, or the end of one.
  Record,
  /// A leading part of a long record.
  RecordPart,
  /// An `Activity` that is about to begin; empty for one outside any pass.
  Running,
  /// What `llc` would have written, or the answer to a question.
  Output,
  /// The message of a `UserError`. If it is empty, what LLVM printed is the message.
  Rejected,
  /// The message of an `UnreadableInput`.
  Unreadable,
  /// An error that LLVM reported for what is running.
  Error,
  /// The likely cause and cure, should the run fail from here on.
  Hint,
  /// The name of a function, and then its packed `IrReference`.
  Evaluated,
  Reference,
  /// The run came to its end.
  Finished
};

/// What goes before a payload of this size.
std::string frameHeader(FrameKind kind, std::size_t size);

class FrameReader {
public:
  using Handler = std::function<void(FrameKind, std::string_view payload)>;

  /// Calls `handler` for each frame that `bytes` completes.
  void read(std::string_view bytes, const Handler &handler);

private:
  std::string unread_;
};

struct Activity {
  /// Empty outside any pass.
  std::optional<PassName> pass;
  /// Empty for a pass that takes the whole module.
  std::string function;
  /// The pass has ended, and the verifier is looking at its result.
  bool verifying = false;

  static void encode(const PassName &pass, std::string_view function, bool verifying,
                     std::string &payload);
  static Activity decode(std::string_view payload);
  /// `greedy,2 on gemm`
  std::string describe() const;
};

} // namespace mirscope
