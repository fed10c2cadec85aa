/// Tells the lines of a dump of machine code from the halves that wrapping or cutting makes of
/// them. Half an instruction reads as a whole one with fewer operands, and would be a false change.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace mirscope {

class DumpShape {
public:
  /// Takes the lines of one dump in order, without slot indexes, blank lines and comment lines.
  bool accepts(std::string_view line);

private:
  enum class Place : std::uint8_t { Head, AfterOpening, AfterLiveIns, Body };

  bool acceptsInHead(std::string_view line);

  Place place_ = Place::Head;
  /// Whether the lines of blocks are, which a paste may have undone.
  std::optional<bool> isIndented_;
};

/// Whether this is the progress line of a build tool, or the source that a diagnostic quotes.
bool isBuildOutput(std::string_view line);

} // namespace mirscope
