/// What the user asked to have opened, and the means to watch and stop the work.
#pragma once

#include "support/memo.h"
#include "trace/format/decoder.h"
#include "trace/launch.h"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace mirscope {

struct Request {
  /// `-` is standard input. May be empty with `fix`, for its bundled sample.
  std::filesystem::path input;
  /// Read in place of the file, for pasted text or the input that a trace holds.
  std::optional<Input> content;
  /// Record only this function.
  std::optional<std::string> function;
  /// Where it is not empty, other functions may be left out, which is quicker.
  std::set<std::string, std::less<>> needed;
  /// Which `llc` RUN line gives the flags, from 1.
  std::optional<unsigned> runLine;
  /// `llc`'s flags, which replace any RUN line.
  std::optional<std::vector<std::string>> flags;
  /// Whether `flags` came out of a file, such as a trace's stored command. Those may not load code
  /// or write files.
  bool flagsFromFile = false;
  /// Those among such flags that the user added, and that may.
  std::vector<std::string> typedFlags;
  /// The user's own `llc`, to run in place of the linked LLVM.
  std::optional<std::filesystem::path> llc;
  std::optional<FixChoice> fix;
  /// With `fix`: also record its other modes, as further runs.
  bool withOtherModes = false;
  /// With `fix`: carry on past it, to assembly.
  bool fixToTheEnd = false;
  bool verify = true;
  /// Print all the code again after each pass, and trust no fingerprint to say what is unchanged.
  bool printsEverything = false;
  /// Also write here what `llc` would have.
  std::optional<std::filesystem::path> emit;
  /// Run whatever `llc` would make of the flags, as `emit` does too: even MIR with no pass named.
  bool likeLlc = false;
  /// Record no pass: the run has its output and its outcome, and no functions.
  bool outputOnly = false;
  /// How long one pass may take before it counts as a hang.
  unsigned passTimeoutSeconds = 600;
  /// For the figures; it changes nothing that is recorded.
  Launch launch;
  /// What `llc` has said of itself, where many requests may share that.
  std::shared_ptr<Memo> memo;
};

struct Progress {
  /// `greedy,2 on gemm`, `reading the log`.
  std::string activity;
  /// From 0 to 1, where that is known.
  std::optional<float> fraction;
};

/// The callbacks are optional, and are called on the thread that does the work.
struct Observer {
  /// A stop ends the work with what there is so far, as `Outcome::Status::Cancelled`.
  std::stop_token stop;
  std::function<void(const Progress &)> progress;
  /// The trace so far, a few times a second at most. With `Request::function`, it has no other.
  std::function<void(const Trace &)> partial;
  /// Keeps a long recording or trace from piling up in memory; see `Thinning`. A log ignores it.
  FunctionTaker taker;
};

} // namespace mirscope
