/// The plain `sed` commands with which a lit test fills in its input: `s/VERSION/500/g`.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace mirscope {

struct SedEdit {
  std::string from;
  std::string to;
  /// Every match of a line, not only its first.
  bool isGlobal = false;

  bool operator==(const SedEdit &) const = default;
};

struct SedCall {
  std::vector<SedEdit> edits;
  /// Empty for standard input.
  std::string file;
};

/// `words` begin with the program. Empty for all but a `sed` that only replaces literal text.
std::optional<SedCall> readSedCall(const std::vector<std::string> &words);

std::string applyEdits(std::string text, const std::vector<SedEdit> &edits);

} // namespace mirscope
