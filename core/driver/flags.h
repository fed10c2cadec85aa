/// Decides which `llc` flags a request runs with.
///
///   ; RUN: not llc -mcpu gfx908 -passes=machine-sink -o %t < %s | FileCheck %s
///
/// gives `-mcpu=gfx908 -run-pass=machine-sink`. Flags that came out of a file are made harmless
/// first; those that the user typed are left as they are.
#pragma once

#include "driver/request.h"

namespace mirscope {

struct LlcFlags {
  /// Without the input and the output.
  std::vector<std::string> flags;
  /// A sentence for each flag that was dropped or translated.
  std::vector<std::string> notes;
  bool fromRunLine = false;
};

/// `Request::flags` where given, else the RUN line that `Request::runLine` picks, else the first,
/// else none. Throws a `UserError` for a RUN line that is not there.
LlcFlags resolveFlags(const Request &request, const Input &input);

/// The value of the last `-name=value` or `-name value`, with one dash or two.
std::optional<std::string> flagValue(const std::vector<std::string> &flags, std::string_view name);

/// Whether a `-run-pass`, `-start-*` or `-stop-*` is among the flags.
bool namesPasses(const std::vector<std::string> &flags);

} // namespace mirscope
