/// What all commands that take INPUT share: its options, and telling the user how loading went.
#pragma once

#include "cli/options.h"
#include "review/plan.h"

namespace mirscope::cli {

inline constexpr const char *inputHelp =
    "A .mir, .ll or .bc file, a compiler log or a .mirtrace; - is standard input";

/// Adds `--function`, `--run-line`, `--llc` and `--timeout`, and takes the flags after `--`.
void addRequestOptions(Options &options, Request &request);

/// Adds the required INPUT too.
void addInput(Options &options, Request &request);

/// Adds `--flags-a`, `--llc-a`, `--run-line-a`, and the same for B.
void addSideOptions(Options &options, SideChoice &a, SideChoice &b);

/// For the window: the review of a folder, or of a file with two sides. Empty for any other input.
std::optional<ReviewPlan> planForWindow(const Request &request, const SideChoice &a,
                                        const SideChoice &b);

/// Adds `--pass`.
void addPassOption(Options &options, std::optional<std::string> &pass);

/// Adds `--lds`.
void addLaunchOptions(Options &options, Launch &launch);

/// Refuses an `output` or a `Request::emit` that would replace the other, or a file that the
/// request reads.
void checkOutputs(const Request &request, const std::optional<std::filesystem::path> &output);

/// Prints the run's notes to standard error, and why the compiler failed if it did. Returns the
/// exit status that this earns.
ExitStatus reportOutcome(const Run &run);

} // namespace mirscope::cli
