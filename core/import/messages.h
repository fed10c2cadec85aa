/// What a compiler says between its dumps: warnings, the verifier's complaints, and its last words.
#pragma once

#include "trace/pass.h"

#include <utility>

namespace mirscope {

struct VerifierReport {
  Complaint complaint;
  std::string function;
  /// As the verifier printed it; empty where it names none.
  std::string instr;
};

struct Crash {
  /// The fatal error or the failed assertion, where one was printed.
  std::string cause;
  /// From the stack dump: the title or the name of the pass, and its function.
  std::string pass;
  std::string function;
  std::vector<std::string> arguments;
};

class Messages {
public:
  /// Whether a line in the midst of a dump is a message instead.
  static bool isMessage(std::string_view line);
  /// Whether a line shows that the compiler is giving up, so that no more of a dump will come.
  static bool isFatal(std::string_view line);

  /// Takes any line that is not part of a dump.
  void read(std::string_view line);
  std::vector<VerifierReport> takeReports();
  /// The errors after which the compiler went on.
  std::vector<std::string> takeErrors() { return std::exchange(errors_, {}); }

  const std::optional<Crash> &crash() const { return crash_; }
  /// Warnings, errors and all that follows a crash, up to a limit.
  const std::string &diagnostics() const { return diagnostics_; }

private:
  void readStackDump(std::string_view line);

  std::vector<VerifierReport> reports_;
  std::vector<std::string> errors_;
  std::optional<Crash> crash_;
  std::string diagnostics_;
};

} // namespace mirscope
