/// Writes a trace as JSON records, one a line. `docs/trace-format.md` describes them.
#pragma once

#include "trace/trace.h"

#include <functional>

namespace mirscope {

class PassEncoder;

/// The format that this release writes, and the newest that it reads.
inline constexpr unsigned formatVersion = 1;

/// Takes one record, without its newline.
using RecordSink = std::function<void(std::string_view record)>;

/// Records may be written as the run goes, each pass as the changes from the one before it. All but
/// `beginTrace` and `walkthrough` belong to the run that was begun last.
class Encoder {
public:
  /// With `leadingParts`, a long record goes there in parts, and only its end to `sink`.
  explicit Encoder(RecordSink sink, RecordSink leadingParts = {});
  Encoder(const Encoder &) = delete;
  Encoder &operator=(const Encoder &) = delete;
  ~Encoder();

  /// The first record of a file.
  void beginTrace();
  void beginRun(const RunHeader &header);
  /// Adds to the run's target table. Give entries before the pass that uses them.
  void extendTarget(const TargetTable &entries);
  FunctionIndex addFunction(const FunctionInfo &info);
  /// Replaces what `addFunction` said.
  void updateFunction(FunctionIndex function, const FunctionInfo &info);
  /// The instructions of a function must stay alive until `finishFunction`.
  void addPass(FunctionIndex function, const PassRun &pass);
  /// Says that `function` has no further pass.
  void finishFunction(FunctionIndex function);
  void addNote(std::string_view note);
  /// Marks a note as `Run::gap`.
  void markGap(std::string_view note);
  void addSource(std::string_view file, std::string_view text);
  void addOutput(std::string_view output);
  void endRun(const Outcome &outcome);
  void walkthrough(const std::vector<Stop> &stops);

private:
  RecordSink sink_;
  RecordSink leadingParts_;
  std::unique_ptr<PassEncoder> passes_;
};

void encodeTrace(const Trace &trace, const RecordSink &sink);

} // namespace mirscope
