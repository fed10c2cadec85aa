/// Turns the dumps of one function into its passes, and decides who gets the blame for a change.
///
///   After A   x            input, A
///   Before B  y            undumped: x became y, and the log does not say by what
///   After B   z            B
///   After D   w            D, with a note unless the log is known to show every pass
#pragma once

#include "import/banner.h"
#include "trace/pass.h"

namespace mirscope {

/// A function as one dump shows it. Equal content has equal pointers.
struct Code {
  SnapshotRef mir;
  IrRef ir;

  bool operator==(const Code &) const = default;
};

/// How often each pass has run.
using PassCounts = std::map<std::string, unsigned, std::less<>>;

class Timeline {
public:
  /// `skipped` has the passes of the full pipeline that come before the log's first.
  explicit Timeline(PassCounts skipped);

  /// A dump that belongs to no pass.
  void observe(const Code &code);
  void before(const LoggedPass &pass, const Code &code);
  void after(const LoggedPass &pass, const Code &code);
  void unchanged(const LoggedPass &pass);
  /// A pass whose result the log does not show.
  void hidden(const LoggedPass &pass);
  /// Says that analyses which get no dump have run since the last one.
  void analysesRan() { analysesRan_ = true; }
  /// Adds to the last pass.
  void complain(Complaint complaint);

  /// For the next pass to end.
  void reportError(const std::string &error) { error_ = error_.empty() ? error : error_; }

  const Code &code() const { return code_; }
  /// The pass that began and has not ended.
  std::optional<PassName> running() const;
  /// What `argument` would be called if it ran next.
  PassName next(const std::string &argument) const;
  std::vector<PassRef> passes(bool everyPassIsDumped) const;

private:
  struct Running {
    LoggedPass pass;
    PassName name;
  };

  PassName count(const LoggedPass &pass);
  bool knowsCode() const { return code_ != Code{}; }
  void startWith(const Code &code);
  /// `doubt` holds unless every pass is dumped.
  void add(const Running &running, const Code &code, std::string doubt);
  std::vector<std::string> takeNotes(const Running &running);

  PassCounts counts_;
  std::vector<PassRef> passes_;
  std::vector<std::pair<std::size_t, std::string>> doubts_;
  Code code_;
  std::optional<Running> running_;
  std::set<std::string> hidden_;
  std::string error_;
  bool analysesRan_ = false;
};

} // namespace mirscope
