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
#include <sstream>

namespace mirscope {
namespace {

constexpr unsigned linkedRelease = 22;

/// Reads the input into the request, with the flags that it would be compiled with and then `more`.
void takeInput(Request &request, const std::vector<std::string> &more) {
  const Request plain{.input = request.input, .content = request.content};
  // The flags may pick one module of a bundle.
  Request picking = plain;
  picking.flags = request.flags.value_or(std::vector<std::string>());
  picking.flags->insert(picking.flags->end(), more.begin(), more.end());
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
  request.flags = own.flags;
  request.flags->insert(request.flags->end(), more.begin(), more.end());
  request.typedFlags = more;
  request.flagsFromFile = request.flagsFromFile || own.fromRunLine;
  request.likeLlc = own.fromRunLine;
  request.runLine.reset();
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
    const std::optional<unsigned> release = releaseOf(plan_.a);
    triesPlainly_ = !plan_.b || releaseOf(*plan_.b) == release;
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
  std::optional<unsigned> releaseOf(const SideChoice &side) const {
    const Request request = requestOfSide(plan_.both, {.llc = side.llc});
    return request.llc ? identifyLlc(request).release() : linkedRelease;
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

  Run runOf(const ReviewedCompile &compile, const SideChoice &side, bool outputOnly) const {
    try {
      Request request = plan_.requestFor(compile.origin, side);
      request.outputOnly = outputOnly;
      if (outputOnly)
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

  std::array<Run, 2> runsOf(const ReviewedCompile &compile, bool outputOnly) const {
    std::array<Run, 2> runs;
    forEachInParallel(runs.size(), plan_.detail.threads, [&](std::size_t i) {
      runs.at(i) = runOf(compile, i == 0 ? plan_.a : *plan_.b, outputOnly);
    });
    return runs;
  }

  ReviewedCompile compared(const ReviewedCompile &compile) const {
    if (!plan_.b)
      return surveyRun(runOf(compile, plan_.a, true));
    if (triesPlainly_) {
      const auto [a, b] = runsOf(compile, true);
      if (std::optional<ReviewedCompile> same = reviewIfSame(a, b, plan_.detail))
        return std::move(*same);
    }
    const auto [a, b] = runsOf(compile, false);
    return reviewRuns(a, b, plan_.detail, observer_.stop);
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
  bool triesPlainly_ = true;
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
