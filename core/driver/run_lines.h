/// Reads the `llc` commands of a lit test. Nothing is run.
///
///   # RUN: llc -mcpu gfx908 -run-pass=greedy %s -o - | FileCheck %s
///
/// gives `-mcpu=gfx908 -run-pass=greedy`. A word that is no flag and no input is taken for the
/// value of the flag before it.
#pragma once

#include "driver/sed.h"

#include <string_view>

namespace mirscope {

struct RunLine {
  /// Where it begins in the file, from 1.
  std::size_t line = 0;
  /// The whole command.
  std::string text;
  /// Of its first `llc`, without the input, `-o` and redirections. Not yet safe to run.
  std::vector<std::string> flags;
  /// What is done to the file before `llc` reads it.
  std::vector<SedEdit> edits;
  /// What `llc` reads in place of the file, where we cannot make that: "the output of `opt -S`".
  std::string filter;
  /// `not llc`
  bool isMeantToFail = false;
};

/// The RUN lines that call `llc`, in order.
std::vector<RunLine> readRunLines(std::string_view text);

} // namespace mirscope
