/// The model that everything else reads. A `Trace` is cheap to copy, as passes are shared and
/// immutable, so a thread that is still recording can hand out copies.
#pragma once

#include "mir/target.h"
#include "trace/pass.h"
#include "trace/walkthrough.h"

namespace mirscope {

/// What a function is called whose text gives it no name.
inline constexpr std::string_view namelessFunction = "unnamed";

/// What a log calls the Nth function of one name, from 1: `k`, then `k (2)`.
inline std::string nthOfName(std::string_view name, unsigned count) {
  return std::string(name) + (count > 1 ? " (" + std::to_string(count) + ")" : "");
}

/// A capture calls `@7` by its number in the input. Passes renumber it, so a log cannot.
inline bool isNumberedFunction(std::string_view name) {
  return !name.empty() && name.find_first_not_of("0123456789") == std::string_view::npos;
}

struct FunctionInfo {
  std::string name;
  Subtarget subtarget;
  /// As IR writes it: `amdgpu_kernel`, `ccc`. Empty where unknown.
  std::string callingConvention;
  /// The string attributes of the IR function.
  std::map<std::string, std::string, std::less<>> attributes;
  /// Whether its launch adds to its LDS. Empty where that is not known.
  std::optional<bool> dynamicLds;
  /// How many work-items a group has along X, where the kernel demands a size.
  std::optional<unsigned> groupWidth;
  /// Only its own module can call it, so it need not keep the callee-saved registers. Empty where
  /// that is not known.
  std::optional<bool> isLocal;
};

struct FunctionTrace {
  FunctionInfo info;
  std::vector<PassRef> passes;

  const PassRun &pass(PassIndex index) const { return *passes.at(indexOf(index)); }
  /// The machine function that a pass was given; null where there was none yet.
  SnapshotRef mirBefore(PassIndex index) const;
  IrRef irBefore(PassIndex index) const;
  /// `greedy,2`, or the bare name of a pass that has only its first instance here.
  std::string label(PassIndex index) const;
};

struct Compiler {
  enum class Origin : std::uint8_t {
    /// The LLVM in our worker.
    Linked,
    /// The user's `llc`, whose log we read.
    External,
    /// Whatever wrote the log or the MIR that was opened; no compiler was run.
    Unknown
  };
  Origin origin = Origin::Linked;
  /// `22.1.8`; empty where unknown.
  std::string version;
  /// For `External`. Only ever shown: a trace never names a program to run.
  std::string path;

  bool operator==(const Compiler &) const = default;
  /// 22; empty where unknown.
  std::optional<unsigned> release() const;
  /// `LLVM 22.1.8`, `LLVM 16.0.6 (/usr/bin/llc-16)` or `unknown compiler`.
  std::string describe() const;
};

enum class InputKind : std::uint8_t { Mir, Ir, Bitcode, Log };

struct Input {
  /// The file's name without its folder.
  std::string name;
  InputKind kind = InputKind::Mir;
  /// Its bytes. Empty for a log, of which the trace is the content.
  std::string content;
  /// The file as it was saved, where the `sed` of a RUN line made `content` of it.
  std::string unedited;

  bool operator==(const Input &) const = default;
};

enum class FixMode : std::uint8_t { Off, On, Review };

/// "off", "on" or "review".
std::string_view fixModeName(FixMode mode);

struct FixChoice {
  /// `agpr-copy`
  std::string name;
  FixMode mode = FixMode::On;

  bool operator==(const FixChoice &) const = default;
};

struct RunHeader {
  Compiler compiler;
  Input input;
  /// The `llc` flags that were in force.
  std::vector<std::string> flags;
  std::optional<FixChoice> fix;

  bool operator==(const RunHeader &) const = default;
};

struct Outcome {
  enum class Status : std::uint8_t {
    /// Still recording, or the file ends before the run does.
    Unfinished,
    Done,
    /// The compiler reported an error, aborted or crashed.
    Failed,
    TimedOut,
    Cancelled
  };
  Status status = Status::Unfinished;
  /// One sentence on what went wrong.
  std::string message;
  /// What was running when it did, where that is known.
  std::string function;
  std::optional<PassName> pass;
  /// What the compiler printed, warnings included.
  std::string diagnostics;
};

/// One run of a compiler.
struct Run {
  RunHeader header;
  /// Never null.
  TargetRef target = std::make_shared<const TargetTable>();
  std::vector<FunctionTrace> functions;
  /// Sentences that the user should see, such as a flag that was ignored.
  std::vector<std::string> notes;
  /// The first of the notes that says that part of the input could not be read. Empty where all
  /// was.
  std::string gap;
  /// What `llc` wrote, as `storedOutput` gives it. Empty where that is not known.
  std::optional<std::string> output;
  Outcome outcome;
  /// The files of the fix that its decisions name, as they were when it ran.
  std::map<std::string, std::string, std::less<>> sources;

  void addGap(const std::string &note) {
    notes.push_back(note);
    gap = gap.empty() ? note : gap;
  }
  const FunctionTrace &function(FunctionIndex index) const { return functions.at(indexOf(index)); }
};

/// Text as it is, and for an object file a line with its size and hash.
std::string storedOutput(std::string_view output);

struct Trace {
  /// The first is the one that was asked for, and the one that commands work on. Others are there
  /// to be shown beside it: the other modes of a fix, or a run with other flags.
  std::vector<Run> runs;
  std::vector<Stop> walkthrough;

  const Run &run(RunIndex index = {}) const { return runs.at(indexOf(index)); }
  /// Whether the run, function and pass of `position` exist.
  bool contains(const Position &position) const;
};

} // namespace mirscope
