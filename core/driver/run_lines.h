/// Reads the `llc` commands of a lit test. Nothing is run or expanded.
///
///   # RUN: llc -mcpu gfx908 -run-pass=greedy %s -o - | FileCheck %s
///
/// gives `-mcpu=gfx908 -run-pass=greedy`. A backslash at its end continues a line.
///
/// A word that is no flag and no input is taken for the value of the flag before it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mirscope {

struct RunLine {
  /// Where it begins in the file, from 1.
  std::size_t line = 0;
  /// The whole command as written, with its continuations joined.
  std::string text;
  /// Of its first `llc`, without the input, `-o` and redirections. Not yet safe to run.
  std::vector<std::string> flags;
};

/// The RUN lines that call `llc`, in order.
std::vector<RunLine> readRunLines(std::string_view text);

} // namespace mirscope
