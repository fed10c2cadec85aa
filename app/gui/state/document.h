/// The open trace: where it came from, its loading, and the stops that the user has written.
///
/// The trace grows while it is being recorded, and changes only between frames.
#pragma once

#include "gui/state/jobs.h"
#include "support/files.h"

namespace mirscope::gui {

using TraceRef = std::shared_ptr<const Trace>;

/// Differs whenever the runs of the trace do, if only by one more pass.
enum class Revision : std::uint64_t {};
/// Differs whenever positions and ids lose their meaning: another input, or a rerun.
enum class Generation : std::uint64_t {};

class Document {
public:
  Document(Jobs &jobs, Messages &messages) : jobs_(jobs), messages_(messages) {}

  /// Has no runs while nothing is open. Its `walkthrough` is as it was loaded; see `stops`.
  const Trace &trace() const { return *trace_; }
  /// For a job to capture.
  const TraceRef &share() const { return trace_; }
  Revision revision() const { return revision_; }
  Generation generation() const { return generation_; }
  /// Differs whenever another input is opened, but not after a rerun.
  std::uint64_t opening() const { return opening_; }
  bool loading() const { return job_.running(); }
  /// What the open trace was made from.
  const Request &request() const { return request_; }
  /// The last request, if it was refused: there to be mended and tried again.
  const std::optional<Request> &refused() const { return refused_; }
  /// Whether the input is a file that can be read again.
  bool fromFile() const;

  /// What is open stays until the new input gives a first pass, and for good if it is refused. To
  /// let the user save first, call this through `Host::afterClosing`.
  void open(Request request);
  /// Opens a trace that is already in memory.
  void adopt(Trace trace, Request request = {});
  /// Replaces the trace by that of `request`, and keeps the stops and the user's place.
  void rerun(Request request);
  void close();

  /// What records `run` again: change its flags or its `llc`, and give it to `addRun`. For a saved
  /// trace it holds the stored input, and never the stored compiler.
  Request requestFor(RunIndex run) const;
  /// Records `request` as a further run, and then calls `done` with its index.
  void addRun(Request request, std::function<void(RunIndex)> done = {});

  const std::vector<Stop> &stops() const { return stops_; }
  /// Makes the document `dirty`.
  void setStops(std::vector<Stop> stops);
  /// Whether the stops differ from those last loaded or saved.
  bool dirty() const { return stops_ != savedStops_; }
  /// The trace with `stops` as its walkthrough: what is saved and exported.
  Trace withStops() const;
  /// The `.mirtrace` that was opened or last saved; empty where there is none.
  const std::filesystem::path &tracePath() const { return tracePath_; }
  /// Whether `path` is `tracePath`, and was written since we read or saved it.
  bool changedOnDisk(const std::filesystem::path &path) const;
  /// Saves atomically in the background. Calls `done` only if that worked.
  void save(const std::filesystem::path &path, std::function<void()> done = {});
  /// Takes in the runs and stops that `tracePath` has now, and then calls `done`.
  void mergeFromDisk(std::function<void()> done);
  bool saving() const { return saveJob_.running(); }

private:
  enum class Arrival : std::uint8_t { Opened, Rerun };
  void start(Request request, Arrival arrival);
  void begin(Request request, Arrival arrival, const std::optional<FileStamp> &stamp);
  void show(TraceRef trace);

  Jobs &jobs_;
  Messages &messages_;
  TraceRef trace_ = std::make_shared<const Trace>();
  Revision revision_{};
  Generation generation_{};
  std::uint64_t opening_ = 0;
  Request request_;
  std::optional<Request> refused_;
  /// Whether the runs were read from a saved trace, whose flags are not the user's own.
  bool stored_ = false;
  std::map<RunIndex, Request> addedRuns_;
  std::filesystem::path tracePath_;
  std::optional<FileStamp> traceStamp_;
  std::vector<Stop> stops_;
  std::vector<Stop> savedStops_;
  Job job_;
  Job saveJob_;
};

} // namespace mirscope::gui
