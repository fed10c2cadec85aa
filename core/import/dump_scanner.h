/// Cuts the lines of a log into its dumps, and hands on each as it ends.
#pragma once

#include "import/banner.h"
#include "import/dump_shape.h"
#include "import/log_lines.h"

namespace mirscope {

struct Dump {
  /// Empty for machine code that was printed without one, as the verifier does.
  std::optional<Banner> banner;
  bool isMachineCode = false;
  /// For machine code: whether its last line came.
  bool isWhole = false;
  bool hasSlotIndexes = false;
  /// The first line of machine code that no compiler prints so, such as half of a wrapped one.
  std::optional<std::size_t> strangeLine;
  /// Where it begins in the log.
  std::size_t line = 0;
  /// Machine code loses its slot indexes and comment lines, so that equal code is equal bytes.
  std::string text;
  /// Where the dump is a diff, the text that it starts from.
  std::string textBefore;
};

class DumpScanner {
public:
  struct Sinks {
    /// Also for a banner with nothing under it.
    std::function<void(const Dump &)> dump;
    /// Any line that is not part of a dump.
    std::function<void(std::string_view)> other;
    /// The number of a line that begins a banner and does not end it.
    std::function<void(std::size_t)> brokenBanner;
  };

  DumpScanner(const std::string &name, Sinks sinks);
  DumpScanner(const DumpScanner &) = delete;
  DumpScanner &operator=(const DumpScanner &) = delete;

  /// Takes pieces of any size. Throws a `UserError` for a line or a dump beyond the limits.
  void feed(std::string_view bytes) { splitter_.feed(bytes); }
  void finish();
  /// Whether a line that does not parse is as long as any. All long lines were then cut or wrapped,
  /// also where that cannot be seen.
  bool hasFixedWidth() const { return longestStrange_ > 0 && longestStrange_ + 1 >= longest_; }

private:
  void readLine(std::string_view line);
  void readBannerLine(std::string_view text);
  void readOpening(std::string_view line, std::size_t at);
  void readDumpLine(std::string_view line);
  void addMachineLine(std::string_view line, std::string &text);
  void open();
  void close();

  std::string name_;
  Sinks sinks_;
  LineSplitter splitter_;
  LinePrefix prefix_;
  Dump dump_;
  DumpShape shape_;
  std::size_t length_ = 0;
  std::size_t longest_ = 0;
  std::size_t longestStrange_ = 0;
  bool isOpen_ = false;
  bool isDiff_ = false;
};

} // namespace mirscope
