/// Reads the log of `-print-after-all`, `-print-before-all`, `-print-changed` and their kin into a
/// run, as a stream. It knows no target and starts no program; `import_log.h` adds what the linked
/// LLVM knows.
///
/// The dumps of several compilers that wrote to one log at the same time cannot be told apart.
#pragma once

#include "import/dump_scanner.h"
#include "import/ir_text.h"
#include "import/logged_function.h"
#include "import/messages.h"

namespace mirscope {

/// What is known of a function from elsewhere than the log.
struct KnownFunction {
  FunctionInfo info;
  FunctionState state;
};

struct LogOptions {
  /// For messages.
  std::string name;
  /// Read only this function.
  std::optional<std::string> function;
  /// Set where the flags that made the log are known to dump every pass.
  bool everyPassIsDumped = false;
  /// The passes of the full pipeline that come before the log's first.
  PassCounts skipped;
  ByName<KnownFunction> known;
};

class LogReader {
public:
  explicit LogReader(LogOptions options);

  /// Takes pieces of any size. Throws a `UserError` only beyond the limits of `limits.h`.
  void feed(std::string_view bytes) { scanner_.feed(bytes); }
  void finish();

  /// The functions, notes and outcome so far.
  Run run() const;
  const Vocabulary &vocabulary() const { return vocabulary_; }
  const std::optional<Crash> &crash() const { return messages_.crash(); }
  /// Every function that was dumped, whether it was read or not.
  std::vector<std::string> functionNames() const { return names_.list(); }
  /// The triple or the instruction selector of code that was left out as it is not for AMDGPU.
  const std::string &otherTarget() const { return otherTarget_; }
  bool sawBanner() const { return sawBanner_; }
  /// A sentence on the dumps that are left out for a line that does not parse; empty for none.
  std::string describeStrangeLines() const;

private:
  /// A name may be compiled more than once, as it is for each of several GPUs.
  struct Compiles {
    LoggedFunction *current = nullptr;
    /// Gathers the IR that comes after the current one has machine code.
    std::unique_ptr<LoggedFunction> next;
    unsigned count = 1;
  };

  void readBrokenBanner(std::size_t line);
  void readDump(const Dump &dump);
  void readMachineDump(const Dump &dump);
  void readIrDump(const Dump &dump);
  void readIrFunction(const IrFunction &function, const Banner &banner, bool hasAttributes);
  void readBareBanner(const Banner &banner);
  void readErrors(const Dump &next);
  void readReports();
  void noteSlotIndexes(LoggedFunction &function, const Dump &dump) const;

  std::unique_ptr<LoggedFunction> newFunction(const std::string &name) const;
  /// Null for a function that is not wanted.
  Compiles *compilesOf(std::string_view name);
  LoggedFunction &machineFunction(Compiles &compiles, const std::optional<Banner> &banner);

  bool everyPassIsDumped() const;
  void addNotes(Run &run) const;
  Outcome outcome() const;

  LogOptions options_;
  DumpScanner scanner_;
  Messages messages_;
  Vocabulary vocabulary_;
  std::vector<std::unique_ptr<LoggedFunction>> functions_;
  ByName<Compiles> compiles_;
  NameSet names_;
  std::string triple_;
  std::string otherTarget_;
  /// The function of the last IR dump, to which a dump of one loop or region belongs.
  std::string lastIrFunction_;
  /// A dump with no banner, which counts if the verifier turns out to have printed it.
  std::string strayDump_;
  /// From the title of each machine pass to its name.
  ByName<std::string> machinePasses_;
  std::string lastMachinePass_;
  /// The first lines of dumps that break off.
  std::vector<std::size_t> brokenDumps_;
  /// Lines that no compiler prints so, one for each dump or banner that has any.
  std::vector<std::size_t> strangeLines_;
  bool endsInDump_ = false;
  bool sawBanner_ = false;
  bool sawSelection_ = false;
  bool sawOmission_ = false;
  bool sawChangeReport_ = false;
  bool finishing_ = false;
  bool finished_ = false;
};

/// Whether this is the triple of an AMD GPU, or empty.
bool isAmdgpuTriple(std::string_view triple);

} // namespace mirscope
