#include "export/reproduce.h"

#include "driver/flag_safety.h"
#include "driver/flags.h"
#include "driver/queries.h"
#include "driver/record.h"
#include "export/mir_file.h"
#include "export/narrow.h"
#include "export/public_part.h"
#include "fix_catalog/catalog.h"
#include "passes/passes.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope::exports {
namespace {

using Flags = std::vector<std::string>;

/// How many earlier passes are tried as the start, before the input itself is.
constexpr unsigned mostEarlierStarts = 3;

struct Compiled {
  Run run;

  const std::string &output() const { return run.output.value(); }

  /// Whether `llc` itself would have stopped at a complaint, where our worker carries on.
  bool complained(bool inputOnly) const {
    return std::ranges::any_of(run.functions, [&](const FunctionTrace &function) {
      return std::ranges::any_of(function.passes, [&](const PassRef &pass) {
        return pass->details->complaints && !pass->details->complaints->empty() &&
               (!inputOnly || pass->kind == PassKind::Input);
      });
    });
  }
};

std::optional<Compiled> compileOnce(const Subject &subject, const Input &input,
                                    std::optional<Flags> flags) {
  const Request request{.flags = std::move(flags), .flagsFromFile = true, .likeLlc = true};
  std::optional<Compiled> compiled;
  try {
    const Trace trace = record(request, input, {subject.stop});
    if (trace.run().outcome.status == Outcome::Status::Done)
      compiled = Compiled{trace.run()};
  } catch (const UserError &) {
    // Flags that LLVM refuses are one more command that does not reproduce the pass.
    compiled.reset();
  }
  subject.throwIfStopped();
  return compiled;
}

Flags withoutPrefixed(Flags flags, std::initializer_list<std::string_view> prefixes) {
  std::erase_if(flags, [&](const std::string &word) {
    return contains(word, "\n") || std::ranges::any_of(prefixes, [&](std::string_view prefix) {
             return splitFlag(word).name.starts_with(prefix);
           });
  });
  return flags;
}

class Search {
public:
  Search(const Subject &subject, const Position &at, KillFlags killFlags)
      : subject_(subject), killFlags_(killFlags), header_(subject.trace.run(at.run).header),
        function_(functionAt(subject.trace, at)), index_(indexOf(at.pass)),
        expected_(printBody(*function_.pass(at.pass).mir)),
        original_(
            withoutPrefixed(resolveFlags({.flags = header_.flags, .flagsFromFile = true}, {}).flags,
                            {"filetype", "print-", "debug-", "stats", "time-passes"})),
        common_(withoutPrefixed(original_, {"run-pass", "start-", "stop-"})),
        listed_(flagValue(original_, "run-pass").has_value()) {}

  std::optional<Reproduction> find() const {
    const std::optional<std::size_t> allocator = pendingAllocator(index_);
    if (!allocator)
      if (auto found = startingAt(index_))
        return found;
    const std::string why =
        allocator ? fmt::format("MIR cannot hold the assignments that {} makes and {} is given",
                                label(*allocator), label(index_))
                  : fmt::format("LLVM does not give the same result from the MIR just before {}",
                                label(index_));
    unsigned tries = 0;
    for (std::size_t start = allocator.value_or(index_ - 1);
         start > 0 && function_.passes[start - 1]->mir && tries < mostEarlierStarts; --start) {
      if (pendingAllocator(start) || (!function_.passes[start]->changed && start != allocator))
        continue;
      ++tries;
      if (auto found = startingAt(start)) {
        found->caveat = fmt::format("{}, so the test starts before {}.", why, label(start));
        return found;
      }
    }
    auto found = fromInput();
    if (found)
      found->caveat = function_.passes[index_ - 1]->mir
                          ? why + ", so the test starts from the input."
                          : "There is no MIR before this pass, so the test starts from the input.";
    return found;
  }

private:
  std::string label(std::size_t index) const { return function_.label(idAt<PassIndex>(index)); }

  /// A fix is named by the pass of LLVM that holds it.
  std::string argument(std::size_t index) const {
    const std::string &name = function_.passes[index]->name.argument;
    return header_.fix && name == header_.fix->name ? std::string(findFix(name).stockPass) : name;
  }

  std::string instance(std::size_t index) const {
    const unsigned number = function_.passes[index]->name.instance;
    return number == 0 ? argument(index) : fmt::format("{},{}", argument(index), number);
  }

  /// The allocator whose assignments are not yet rewritten when the pass starts.
  std::optional<std::size_t> pendingAllocator(std::size_t index) const {
    while (index-- > 0) {
      const std::string &name = function_.passes[index]->name.argument;
      if (hasRole(name, PassRole::Rewrites))
        break;
      if (hasRole(name, PassRole::Assigns))
        return index;
    }
    return std::nullopt;
  }

  /// Those of the run's `-run-pass` list that ran from `first` up to `end`.
  std::string listedPasses(std::size_t first, std::size_t end) const {
    std::vector<std::string> listed;
    for (const std::string &word : original_)
      if (const Flag flag = splitFlag(word); flag.name == "run-pass" && flag.value)
        for (const std::string_view name : split(*flag.value, ','))
          listed.emplace_back(name);
    std::vector<std::string> names;
    for (std::size_t i = first; i < end; ++i)
      if (i == index_ || std::ranges::find(listed, argument(i)) != listed.end())
        names.push_back(argument(i));
    return fmt::format("-run-pass={}",
                       names.empty() ? "none" : fmt::to_string(fmt::join(names, ",")));
  }

  /// An analysis that runs on demand has no place in the pipeline, so the passes after it are
  /// tried.
  std::optional<std::string> mirBefore(std::size_t start) const {
    constexpr std::size_t mostAnalyses = 4;
    const std::string wanted = printBody(*function_.passes[start - 1]->mir);
    std::optional<std::string> first;
    for (std::size_t at = start; at < std::min(function_.passes.size(), start + mostAnalyses);
         ++at) {
      const Flags flags = listed_ ? withFlags(common_, {listedPasses(1, start)})
                                  : withFlags(withoutPrefixed(original_, {"stop-"}),
                                              {"-stop-before=" + instance(at)});
      const auto compiled = compileOnce(subject_, header_.input, flags);
      if (compiled && (listed_ || holds(compiled->output(), wanted)))
        return compiled->output();
      if (compiled && !first)
        first = compiled->output();
    }
    return first;
  }

  bool holds(const std::string &file, const std::string &body) const {
    const auto printed = findPrinted(file, function_.info.name);
    return printed && sameCode(printed->body, split(body, '\n'), killFlags_);
  }

  std::optional<Reproduction> attempt(const Input &input, const Flags &flags, bool isWhole) const {
    const auto compiled = compileOnce(subject_, input, flags);
    if (!compiled || compiled->complained(true) || !holds(compiled->output(), expected_))
      return std::nullopt;
    const Flags &used = compiled->run.header.flags;
    return Reproduction{input,
                        compiled->complained(false) ? withoutPrefixed(used, {"verify-"}) : used,
                        compiled->output(), "", isWhole};
  }

  std::optional<Reproduction> startingAt(std::size_t start) const {
    const auto before = function_.passes[start - 1]->mir ? mirBefore(start) : std::nullopt;
    if (!before)
      return std::nullopt;
    std::vector<Flags> commands;
    if (listed_ || (start == index_ && !hasRole(argument(start), PassRole::Assigns)))
      commands.push_back(withFlags(common_, {listedPasses(start, index_ + 1)}));
    if (!listed_)
      commands.push_back(withFlags(
          common_, {"-start-before=" + instance(start), "-stop-after=" + instance(index_)}));
    for (const auto &[file, isWhole] : candidates({"", InputKind::Mir, *before}))
      for (const Flags &flags : commands)
        if (auto found = attempt({"test.mir", InputKind::Mir, file}, flags, isWhole))
          return found;
    return std::nullopt;
  }

  std::optional<Reproduction> fromInput() const {
    Input input = header_.input;
    if (input.kind == InputKind::Bitcode)
      input = {input.name, InputKind::Ir, disassemble(input.content)};
    const Flags flags = listed_ ? withFlags(common_, {listedPasses(1, index_ + 1)})
                                : withFlags(withoutPrefixed(original_, {"stop-"}),
                                            {"-stop-after=" + instance(index_)});
    for (const auto &[file, isWhole] : candidates(input)) {
      const Input bare{input.name, input.kind, withoutCommentLines(file)};
      if (auto found = attempt(bare, flags, isWhole))
        return found;
      if (auto found = header_.fix ? attempt(bare, original_, isWhole) : std::nullopt)
        return found;
    }
    return std::nullopt;
  }

  /// The function by itself, and unless the user asked for no more, then the whole file.
  std::vector<std::pair<std::string, bool>> candidates(const Input &input) const {
    const std::string whole = withoutSourceFolders(input.content);
    const auto narrow = input.kind == InputKind::Mir ? narrowMir : narrowIr;
    std::vector files{std::pair(narrow(whole, function_.info.name), false)};
    if (!subject_.scope.function)
      files.emplace_back(whole, true);
    return files;
  }

  const Subject &subject_;
  KillFlags killFlags_;
  const RunHeader &header_;
  const FunctionTrace &function_;
  std::size_t index_;
  std::string expected_;
  Flags original_;
  /// Without those that choose passes.
  Flags common_;
  /// Whether the run had `-run-pass`, and so no pipeline.
  bool listed_;
};

std::string whyNotReproduced(const Subject &subject, const RunHeader &header) {
  if (header.fix && header.fix->mode != FixMode::On)
    return "llc has the fix on, so export from --mode on";
  if (header.compiler.origin != Compiler::Origin::Linked)
    return fmt::format("the trace is of {}, so record the input without --llc",
                       header.compiler.describe());
  return subject.scope.function
             ? "try the pass after it, or leave out --function so that it may hold the whole module"
             : "try the pass after it";
}

} // namespace

Reproduction reproduce(const Subject &subject, const Position &position) {
  const RunHeader &header = subject.trace.run(position.run).header;
  const FunctionTrace &function = functionAt(subject.trace, position);
  const PassRun &pass = function.pass(position.pass);
  if (header.input.content.empty())
    throw UserError(fmt::format("{}: a log holds no MIR that llc can read, so no test can be made "
                                "of it; open the IR or MIR that was compiled",
                                header.input.name));
  if (position.pass == PassIndex{} || !pass.givesMir())
    throw UserError(
        fmt::format("a lit test is of a machine pass, and '{}' is none; choose one with "
                    "--pass, or run one with -- -run-pass=NAME",
                    function.label(position.pass)));
  if (auto found = Search(subject, position, KillFlags::Count).find())
    return *found;
  if (auto found = Search(subject, position, KillFlags::Ignore).find()) {
    found->caveat += found->caveat.empty() ? "" : " ";
    found->caveat += "Some kill and dead flags differ from the whole pipeline's, which keeps "
                     "liveness up to date for later passes.";
    return *found;
  }
  throw UserError(fmt::format("no llc command gives the result of {} on {}, so no test was "
                              "written; {}",
                              function.label(position.pass), function.info.name,
                              whyNotReproduced(subject, header)));
}

std::optional<std::string> runAsTest(const Subject &subject, const Input &test) {
  const auto compiled = compileOnce(subject, test, std::nullopt);
  return compiled ? std::optional(compiled->output()) : std::nullopt;
}

} // namespace mirscope::exports
