/// Records inputs for the tests of this folder, and checks what must hold of every trace.
#pragma once

#include "driver/record.h"

namespace mirscope::test {

Input inputFile(const std::filesystem::path &path);

/// One function `f` with this body, which is given without indentation.
Input mirFunction(std::string_view body);

Run recordRun(const Input &input, const std::vector<std::string> &flags);

/// `name` is as `--pass` takes it, in the first function.
const PassRun &passNamed(const Run &run, const std::string &name);

/// The lines of each function's body in a MIR file of llc's, by function.
std::map<std::string, std::vector<std::string>> bodiesIn(std::string_view mir);

/// Expects the snapshot to print as `expected`, a result of `bodiesIn`.
void expectBody(const Snapshot &snapshot, const std::vector<std::string> &expected);

/// Expects each pass's edits to lead from the function before it to the order after it.
void expectEditsToReplay(const FunctionTrace &function);

} // namespace mirscope::test
