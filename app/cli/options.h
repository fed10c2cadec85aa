/// Lets a command declare its options. CLI11 does the parsing, behind this header because it takes
/// many seconds to compile in each file that includes it.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace mirscope::cli {

enum class ExitStatus : std::uint8_t {
  Done = 0,
  /// `check` found something wrong, or `compare` a difference.
  Found = 1,
  BadInput = 2,
  CompilerFailed = 3
};

class Option {
public:
  explicit Option(CLI::Option *option) : option_(option) {}
  Option required() const;
  Option oneOf(const std::vector<std::string> &values) const;
  /// What help calls the value: `FILE`.
  Option valueName(const std::string &name) const;

private:
  CLI::Option *option_;
};

/// `names` is `-o,--output`, or `INPUT` for a positional argument. Values must outlive the parse.
class Options {
public:
  Options(CLI::App &app, const std::optional<std::vector<std::string>> &llcFlags)
      : app_(app), llcFlags_(llcFlags) {}

  /// For `std::string`, `std::filesystem::path`, `unsigned`, an optional of one of these, and a
  /// vector of strings or paths.
  template <class Value> Option add(const char *names, Value &value, const std::string &help);
  void flag(const char *names, bool &value, const std::string &help);
  /// Printed at the end of the command's help.
  void examples(const std::string &text);
  /// What followed `--`, if anything did.
  const std::optional<std::vector<std::string>> &llcFlags() const { return llcFlags_; }

private:
  CLI::App &app_;
  const std::optional<std::vector<std::string>> &llcFlags_;
};

/// Does the work, once the options are parsed. Throws `UserError` for bad usage or input.
using Action = std::function<ExitStatus()>;

struct Command {
  /// Empty for the one that runs when none is named.
  std::string_view name;
  /// Empty for one that help does not list.
  std::string_view summary;
  Action (*declare)(Options &options);
};

/// Parses the arguments, without the program's name, and runs the command that they name. One of
/// `commands` has no name.
ExitStatus dispatch(std::span<const Command> commands, std::vector<std::string> arguments);

} // namespace mirscope::cli
