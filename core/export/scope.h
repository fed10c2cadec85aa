/// What an export is about: which functions and passes it holds, and what the checker says of them.
#pragma once

#include "check/finding.h"
#include "trace/trace.h"

#include <functional>
#include <stop_token>

namespace mirscope::exports {

struct Scope {
  /// Only the function of this name.
  std::optional<std::string> function;
  /// Only this pass: `NAME` or `NAME,N`.
  std::optional<std::string> pass;
  /// The run that a format of one pass looks in.
  RunIndex run{};
};

struct Subject {
  const Trace &trace;
  Scope scope;
  /// Indexed by run, where the caller has them already.
  std::optional<std::vector<CheckReport>> checks;
  /// A stop makes the export throw.
  std::stop_token stop;
  /// If given, a long export goes here in parts, and only its end to `Exported::bytes`.
  std::function<void(std::string_view)> leadingParts;

  void throwIfStopped() const;
};

/// Passes of one function that follow each other.
struct PassRange {
  Position first;
  std::size_t count = 0;

  std::vector<Position> positions() const;
};

/// The passes that the scope allows, changed or not, in order: one range for each function that has
/// any. Throws a `UserError` where it names a function or a pass that is in no run.
std::vector<PassRange> passesInScope(const Subject &subject);

/// The one pass that the scope names, or that `mirscope show` would take.
Position chosenPass(const Subject &subject);

/// What a reviewer is shown.
struct Story {
  /// Indexed by run: of the passes in scope, and of the other passes of their functions.
  std::vector<CheckReport> checks;
  std::vector<CheckReport> outside;
  /// The trace's own stops in scope; where it has none, the generated ones.
  std::vector<Stop> stops;
  bool generated = false;
};

/// `checked` is given each verdict that had to be worked out, as `CheckObserver::checked` is.
Story findStory(const Subject &subject, const std::function<void(const PassCheck &)> &checked = {});

/// Those that the trace's own stops need; else the input and all that changed anything.
std::set<Position> passesToShow(const Subject &subject);

/// The passes that share a verdict short of "checked", and its reason.
struct Unchecked {
  Verdict verdict = Verdict::NotChecked;
  std::string reason;
  std::vector<Position> passes;
};

std::vector<Unchecked> findUnchecked(const CheckReport &report);

/// `Pass runs that changed machine code: 9 checked, ...`, after what the scope covers and
/// before what that does not prove.
std::string describeCounts(const Scope &scope, const CheckCounts &counts);

/// `Copies into AGPRs on gfx908 (D140708)` for a fix, else the input's name.
std::string titleOf(const Trace &trace);

Position wholePass(Position position);

const FunctionTrace &functionAt(const Trace &trace, const Position &position);

} // namespace mirscope::exports
