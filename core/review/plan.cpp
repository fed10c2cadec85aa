#include "review/plan.h"

#include "driver/flags.h"
#include "import/external_llc.h"
#include "load/load.h"
#include "load/load_each.h"
#include "load/source.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"

#include <fmt/format.h>

#include <iterator>
#include <span>
#include <sstream>

namespace mirscope {
namespace {

/// Reads the input into the request, with the flags that it would be compiled with and then `more`.
void takeInput(Request &request, const std::vector<std::string> &more) {
  const Request plain{.input = request.input, .content = request.content};
  // The flags may pick one module of a bundle.
  Request picking = plain;
  picking.flags = withFlags(request.flags.value_or(std::vector<std::string>()), more);
  Source source(picking);
  if (source.kind() == FileKind::Log)
    throw UserError(source.name() +
                    ": a log cannot be compiled with other flags; name its IR or MIR");
  if (source.kind() != FileKind::Trace) {
    request.content = source.readInput();
  } else {
    const RunHeader header = load(plain).run().header;
    if (header.input.content.empty())
      throw UserError(source.name() + ": the trace holds no input to compile with other flags");
    request.content = header.input;
    if (!request.flags && !request.runLine) {
      request.flags = header.flags;
      request.flagsFromFile = true;
      request.fix = header.fix;
    }
  }
  request.content = asRunLineFeedsIt(request, *request.content);
  const LlcFlags own = resolveFlags(request, *request.content);
  request.flags = withFlags(own.flags, more);
  request.typedFlags = more;
  request.flagsFromFile = request.flagsFromFile || own.fromRunLine;
  request.likeLlc = own.fromRunLine;
  request.runLine.reset();
}

using Names = decltype(Request::needed);

std::vector<ReviewedFunction> merged(std::vector<ReviewedFunction> all,
                                     std::vector<ReviewedFunction> analysed) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < all.size(); ++i)
    places.emplace(all[i].name, i);
  for (ReviewedFunction &function : analysed)
    if (const auto place = places.find(function.name);
        place != places.end() && all[place->second].differs)
      all[place->second] = std::move(function);
  return all;
}

bool runsNoPass(const Run &run) {
  return run.header.input.kind == InputKind::Mir &&
         (!namesPasses(run.header.flags) || flagValue(run.header.flags, "run-pass") == "none");
}

class Reviewer {
public:
  Reviewer(ReviewPlan plan, const Observer &observer)
      : plan_(std::move(plan)), observer_(observer),
        isFolder_(std::filesystem::is_directory(plan_.both.input)) {
    plan_.both.memo = std::make_shared<Memo>();
    refuseWrongLlc(plan_.a);
    refuseWrongLlc(plan_.b.value_or(plan_.a));
  }

  Review review() {
    for (const auto &file : filesIn(plan_.both.input, {".ll", ".llir", ".mir", ".bc"}))
      addCompilesOf(file);
    const unsigned threads = plan_.detail.threads;
    if (compiles_.size() > 1)
      plan_.detail.threads = 1;
    Review result{isFolder_ ? plan_.both.input : "", plan_.b.has_value(),
                  plan_.a.flags.value_or(""), plan_.b ? plan_.b->flags.value_or("") : ""};
    result.compiles.resize(compiles_.size());
    forEachInParallel(compiles_.size(), threads, [&](std::size_t i) {
      if (observer_.stop.stop_requested())
        return;
      auto done = std::make_shared<const ReviewedCompile>(finished(compiles_[i]));
      if (!observer_.stop.stop_requested())
        result.compiles[i] = std::move(done);
      tellProgress();
    });
    result.unreached = std::erase(result.compiles, nullptr);
    return result;
  }

private:
  void refuseWrongLlc(const SideChoice &side) const {
    if (const Request request = requestOfSide(plan_.both, {.llc = side.llc}); request.llc)
      identifyLlc(request);
  }

  void addCompilesOf(const std::filesystem::path &file) {
    Request request = requestOfSide(plan_.both, {.input = file, .llc = plan_.a.llc});
    // A side's own RUN line is set against one line of the other.
    if ((plan_.a.runLine || (plan_.b && plan_.b->runLine)) && !request.flags)
      return compiles_.push_back({.origin = {file.string()}});
    try {
      for (const Case &compile : casesOf(request))
        compiles_.push_back({.origin = {file.string(), compile.runLine, compile.isOneOfSeveral},
                             .isMeantToFail = compile.isMeantToFail});
    } catch (const UserError &error) {
      if (!isFolder_)
        throw;
      compiles_.push_back({.origin = {file.string()}, .error = error.what()});
    }
  }

  /// With no `needed`, for the output alone.
  Run runOf(const ReviewedCompile &compile, const SideChoice &side,
            const std::optional<Names> &needed) const {
    try {
      Request request = plan_.requestFor(compile.origin, side);
      request.needed = needed.value_or(Names());
      request.outputOnly = !needed;
      if (request.outputOnly)
        request.function.reset();
      return std::move(load(request, {observer_.stop}).runs.front());
    } catch (const UserError &error) {
      if (compiles_.size() == 1 && !isFolder_)
        throw;
      Run refused;
      refused.addGap(error.what());
      return refused;
    }
  }

  ReviewedCompile compared(const ReviewedCompile &compile) const {
    if (!plan_.b)
      return surveyRun(runOf(compile, plan_.a, std::nullopt));
    std::array<Run, 2> runs;
    const auto forBoth = [&](auto work) {
      forEachInParallel(runs.size(), plan_.detail.threads,
                        [&](std::size_t i) { work(runs.at(i), i == 0 ? plan_.a : *plan_.b); });
    };
    forBoth([&](Run &run, const SideChoice &side) { run = runOf(compile, side, std::nullopt); });
    std::optional<ReviewedCompile> brief = reviewOutputs(runs[0], runs[1], plan_.detail);
    Names differing;
    for (const ReviewedFunction &function :
         brief ? std::span(brief->functions) : std::span<ReviewedFunction>())
      if (function.differs)
        differing.insert(function.name);
    if (brief && differing.empty())
      return std::move(*brief);
    // Of a failure, a folder's review wants only the pass.
    const auto hasFailed = [](const Run &run) { return !failureOf(run).empty(); };
    const bool wantsBoth = !isFolder_ || std::ranges::none_of(runs, hasFailed);
    forBoth([&](Run &run, const SideChoice &side) {
      if (wantsBoth || hasFailed(run))
        run = runOf(compile, side, differing);
    });
    ReviewedCompile whole = reviewRuns(runs[0], runs[1], plan_.detail, observer_.stop);
    if (brief)
      whole.functions = merged(std::move(brief->functions), std::move(whole.functions));
    return whole;
  }

  ReviewedCompile finished(const ReviewedCompile &compile) const {
    if (!compile.error.empty())
      return compile;
    ReviewedCompile result;
    try {
      result = compared(compile);
    } catch (const std::exception &error) {
      if (!isFolder_)
        throw;
      result.error = error.what();
    }
    if (isFolder_ && plan_.b && !compile.origin.runLine && runsNoPass(result.a) &&
        runsNoPass(result.b))
      result = {.error = "it has no llc RUN line, and no pass is named after --"};
    result.origin = compile.origin;
    result.isMeantToFail = compile.isMeantToFail;
    return result;
  }

  void tellProgress() {
    const std::scoped_lock lock(mutex_);
    ++done_;
    if (observer_.progress)
      observer_.progress({fmt::format("{} of {} compiles", done_, compiles_.size()),
                          static_cast<float>(done_) / static_cast<float>(compiles_.size())});
  }

  ReviewPlan plan_;
  const Observer &observer_;
  bool isFolder_;
  /// With only their origins.
  std::vector<ReviewedCompile> compiles_;
  std::mutex mutex_;
  std::size_t done_ = 0;
};

} // namespace

Request requestOfSide(Request both, const SideChoice &side) {
  both.input = side.input.value_or(both.input);
  both.llc = side.llc ? side.llc : both.llc;
  both.runLine = side.runLine ? side.runLine : both.runLine;
  if (side.flags) {
    std::istringstream words(*side.flags);
    takeInput(both, {std::istream_iterator<std::string>(words), {}});
  }
  return both;
}

Request ReviewPlan::requestFor(const CheckedInput::Origin &origin, const SideChoice &side) const {
  Request request = both;
  request.input = origin.name;
  request.runLine = origin.runLine ? origin.runLine : request.runLine;
  return requestOfSide(std::move(request), side);
}

Review makeReview(const ReviewPlan &plan, const Observer &observer) {
  return Reviewer(plan, observer).review();
}

} // namespace mirscope
