/// A file of a fix's code, with the modes that each line is for, as its `mode:` comments say.
#pragma once

#include "support/enum_set.h"
#include "trace/trace.h"

namespace mirscope {

struct MarkedLine {
  /// From 1.
  unsigned number = 0;
  std::string_view text;
  /// Empty for a line that all modes share.
  EnumSet<FixMode> modes;

  /// As in a patch: `-` where on lacks the line and off has it, `+` for the reverse, `~` for any
  /// other that differs, and else a space.
  char sign() const;
  /// `on, review`
  std::string modeNames() const;
};

/// The lines point into `text`. The comments themselves are left out.
std::vector<MarkedLine> markSource(std::string_view text);

} // namespace mirscope
