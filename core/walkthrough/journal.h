/// Keeps unsaved stops on disk, so that a crash loses none.
///
///   Journal journal(stateFolder, "/home/me/k.ll");
///   Recovery found = journal.recover();      // what a crashed window left for this input
///   journal.write(stops);                    // after each edit
///   journal.clear();                         // once they are saved or discarded
///
/// Each window has a file of its own and holds a lock while it lives, so two windows on one input
/// never take each other's stops. `docs/walkthroughs.md` describes the file.
#pragma once

#include "walkthrough/anchor.h"

#include <filesystem>

namespace mirscope {

struct Recovery {
  /// Empty where nothing was left. An empty list means that the user had deleted every stop.
  std::optional<std::vector<AnchoredStop>> stops;
  /// A sentence for each file that could not be read. Those stay where they are.
  std::vector<std::string> problems;
};

/// Failures to write throw `UserError`. Nothing is written before there is something to keep.
class Journal {
public:
  /// `subject` is any text that names the input in the same way each time it is opened.
  Journal(const std::filesystem::path &folder, std::string_view subject);
  Journal(const Journal &) = delete;
  Journal &operator=(const Journal &) = delete;
  /// Leaves what was written for the next `recover`.
  ~Journal();

  /// Takes over the stops of windows that are gone.
  Recovery recover();
  void write(const std::vector<AnchoredStop> &stops);
  void clear();

private:
  void claimFile();

  std::filesystem::path folder_;
  std::string prefix_;
  /// The file that is locked; the journal is named after it.
  std::filesystem::path lockPath_;
  int lock_ = -1;
};

} // namespace mirscope
