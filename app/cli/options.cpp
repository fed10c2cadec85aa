#include "cli/options.h"

#include "cli/terminal.h"
#include "support/error.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <CLI/CLI.hpp>
#include <sstream>

namespace mirscope::cli {
namespace {

using Path = std::filesystem::path;

/// CLI11 reads a path as a stream would, up to its first space, so paths go through strings.
template <class Value> struct Parsed {
  using Type = std::conditional_t<std::is_same_v<Value, Path>, std::string, Value>;
};
template <class Value> struct Parsed<std::optional<Value>> : Parsed<Value> {};
template <class Value> struct Parsed<std::vector<Value>> {
  using Type = std::vector<std::string>;
};

std::optional<std::vector<std::string>> takeLlcFlags(std::vector<std::string> &arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  if (dashes == arguments.end())
    return std::nullopt;
  std::vector<std::string> flags(dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());
  return flags.empty() ? std::nullopt : std::optional(flags);
}

/// A first word that is no option, no file and no command is most likely a mistyped command.
void rejectMistypedCommand(std::span<const Command> commands, const std::string &word) {
  std::vector<std::string> names;
  for (const Command &command : commands)
    names.emplace_back(command.name);
  std::error_code ignored;
  if (word.find_first_of("-./") != std::string::npos || std::filesystem::exists(word, ignored))
    return;
  if (const auto nearest = nearestName(word, names); nearest && !nearest->empty())
    throw UserError(word + ": there is no such file or command; try mirscope " + *nearest);
}

std::string overview(std::span<const Command> commands) {
  constexpr std::size_t nameWidth = 12;
  std::string text = "Commands (see mirscope COMMAND --help):\n";
  for (const Command &command : commands)
    if (!command.name.empty() && !command.summary.empty())
      text.append("  ")
          .append(command.name)
          .append(nameWidth - command.name.size(), ' ')
          .append(command.summary)
          .append("\n");
  return text + "\nFlags after -- are llc's. Without any, they come from the input's RUN lines.\n"
                "Exit status: 0 done, 1 check or compare found something, 2 bad usage or input,\n"
                "3 the compiler failed.";
}

} // namespace

Option Option::required() const { return Option(option_->required()); }

Option Option::oneOf(const std::vector<std::string> &values) const {
  return Option(option_->check(CLI::IsMember(values)));
}

Option Option::valueName(const std::string &name) const { return Option(option_->type_name(name)); }

template <class Value>
Option Options::add(const char *names, Value &value, const std::string &help) {
  using Text = Parsed<Value>::Type;
  const auto store = [&value](const Text &text) {
    if constexpr (std::is_same_v<Text, std::vector<std::string>>)
      value.assign(text.begin(), text.end());
    else
      value = text;
  };
  return Option(app_.add_option_function<Text>(names, store, help))
      .valueName(std::is_same_v<Text, unsigned> ? "N" : "");
}

template Option Options::add(const char *, std::string &, const std::string &);
template Option Options::add(const char *, Path &, const std::string &);
template Option Options::add(const char *, unsigned &, const std::string &);
template Option Options::add(const char *, std::optional<std::string> &, const std::string &);
template Option Options::add(const char *, std::optional<Path> &, const std::string &);
template Option Options::add(const char *, std::optional<unsigned> &, const std::string &);
template Option Options::add(const char *, std::vector<std::string> &, const std::string &);
template Option Options::add(const char *, std::vector<Path> &, const std::string &);

void Options::flag(const char *names, bool &value, const std::string &help) {
  app_.add_flag(names, value, help);
}

void Options::examples(const std::string &text) { app_.footer("Examples:\n" + text); }

ExitStatus dispatch(std::span<const Command> commands, std::vector<std::string> arguments) {
  const auto llcFlags = takeLlcFlags(arguments);
  auto command = std::ranges::find(commands, arguments.empty() ? "" : arguments[0], &Command::name);
  if (command == commands.end()) {
    rejectMistypedCommand(commands, arguments.front());
    command = std::ranges::find(commands, "", &Command::name);
  }

  const bool named = !command->name.empty();
  const std::string program = named ? "mirscope " + arguments.front() : "mirscope";
  arguments.erase(arguments.begin(), arguments.begin() + (named ? 1 : 0));

  CLI::App app(std::string(command->summary), program);
  Options options(app, llcFlags);
  const Action action = command->declare(options);
  if (!named) {
    app.set_version_flag("--version", "mirscope " MIRSCOPE_VERSION);
    app.footer(overview(commands));
  }
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success &request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return ExitStatus::Done;
  } catch (const CLI::ExtrasError &error) {
    std::string_view message = error.what();
    consume(message, program + ": ");
    throw UserError(std::string(message) + "; llc's flags go after --, and see " + program +
                    " --help");
  } catch (const CLI::ParseError &error) {
    throw UserError(std::string(error.what()) + "; see " + program + " --help");
  }
  return action();
}

} // namespace mirscope::cli
