/// Decides which `llc` flags a request runs with.
///
///   ; RUN: not llc -mcpu gfx908 -passes=machine-sink -o %t < %s | FileCheck %s
///
/// gives `-mcpu=gfx908 -run-pass=machine-sink`. Flags that came out of a file are made harmless
/// first. Only for the linked LLVM are they then put in its terms, as `-passes` is here.
#pragma once

#include "driver/request.h"
#include "driver/run_lines.h"

namespace mirscope {

struct LlcFlags {
  /// Without the input and the output.
  std::vector<std::string> flags;
  /// A sentence for each flag that was dropped or translated.
  std::vector<std::string> notes;
  bool fromRunLine = false;
  /// Never dropped as unsafe.
  std::vector<std::string> typed;
};

std::vector<RunLine> runLinesOf(const Input &input);

/// The one that `Request::runLine` picks, else the first; none where the request has flags. Throws
/// a `UserError` for one that is not there.
std::optional<RunLine> chosenRunLine(const Request &request, const Input &input);

/// The input as the `llc` of that line would get it.
Input asRunLineFeedsIt(const Request &request, Input input);

/// `Request::flags` where given, else those of the `chosenRunLine`.
LlcFlags resolveFlags(const Request &request, const Input &input);

/// The numbers of the RUN lines that do not repeat the compile of an earlier one.
std::vector<unsigned> distinctRunLines(Request request, const Input &input);

/// Drops the flags that `isUnsafe`, each with a note.
void dropUnsafeFlags(LlcFlags &flags, const std::function<bool(const std::string &)> &isUnsafe);

/// The value of the last `-name=value` or `-name value`, with one dash or two.
std::optional<std::string> flagValue(const std::vector<std::string> &flags, std::string_view name);

std::vector<std::string> withFlags(std::vector<std::string> flags,
                                   const std::vector<std::string> &more);

using FlagNames = std::initializer_list<std::string_view>;

/// Drops the `switches`, and the `valued` flags with their values.
std::vector<std::string> withoutFlags(const std::vector<std::string> &flags, FlagNames switches,
                                      FlagNames valued);
std::vector<std::string> withoutPassChoice(const std::vector<std::string> &flags);

/// Whether a `-run-pass`, `-start-*` or `-stop-*` is among the flags.
bool namesPasses(const std::vector<std::string> &flags);

} // namespace mirscope
