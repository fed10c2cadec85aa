#include "review/review_runs.h"

#include "analysis/compare/output_compare.h"
#include "analysis/figures/printed_costs.h"
#include "passes/passes.h"
#include "review/lone_findings.h"
#include "support/parallel.h"

namespace mirscope {
namespace {

constexpr std::string_view sameFinalCode = "The final code is the same.";

Run summaryOf(const Run &run) {
  const RunHeader &header = run.header;
  return {.header = {header.compiler, {header.input.name, header.input.kind}, header.flags},
          .notes = run.notes,
          .gap = run.gap,
          .outcome = run.outcome};
}

std::vector<ReviewedFunction> functionsInOutput(const Run &run, PrintedCosts printed) {
  std::vector<ReviewedFunction> functions;
  for (const FinalCode &code : findFinalCode(run, run))
    functions.push_back({.name = code.name, .a = printed[code.name]});
  return functions;
}

bool endsApart(const ReviewedFunction &function, const Lines &a, const Lines &b) {
  const auto differs = [&](const CostRow &row) {
    return row.cost != Cost::Instrs && function.worsening(row.cost) != 0;
  };
  return !sameButForNumbering(a, b) || (function.a->arePrinted && function.b->arePrinted &&
                                        std::ranges::any_of(costTable, differs));
}

void addOutputs(const Run &a, const Run &b, const ReviewDetail &detail, ReviewedCompile &result) {
  const OutputComparison output = compareOutputs(a, b, detail.function);
  result.output = output.agreement;
  // Where a function differs, its own diff says more.
  if (output.agreement == Agreement::Different &&
      std::ranges::none_of(result.functions, &ReviewedFunction::differs))
    result.outputDiff = findTextDiff(output.a, output.b, pairLines(output.a, output.b));
}

/// What one run wrote for each function.
class Written {
public:
  Written(const Run &run, const Run &other)
      : run_(run), printed_(readPrintedCosts(run)), emitted_(emittedFunctions(run)) {
    for (FinalCode &function : findFinalCode(run, other))
      code_.emplace(std::move(function.name), std::move(function.lines));
  }

  const Run &run() const { return run_; }
  bool emits(std::optional<FunctionIndex> function) const {
    return function && std::ranges::binary_search(emitted_, *function);
  }
  /// Null where the output does not say.
  const Lines *code(FunctionIndex function) const {
    const auto found = code_.find(run_.function(function).info.name);
    return found != code_.end() ? &found->second : nullptr;
  }
  Costs costs(FunctionIndex function) const { return findFinalCosts(run_, function, printed_); }

private:
  const Run &run_;
  PrintedCosts printed_;
  std::vector<FunctionIndex> emitted_;
  std::map<std::string, Lines> code_;
};

bool partInSharedPass(const Run &a, const Run &b, const FunctionComparison &pair) {
  const std::vector<PassPair> rows = compareFunctions(a, *pair.a, b, *pair.b).passes;
  return std::ranges::count(rows, Agreement::Different, &PassPair::agreement) > 0;
}

class FunctionReviewer {
public:
  FunctionReviewer(const Written &a, const Written &b, const FunctionComparison &pair)
      : a_(a.run()), b_(b.run()), pair_(pair), result_{.name = pair.name, .verdict = pair.verdict} {
    if (pair.a) {
      result_.a = a.costs(*pair.a);
      codeA_ = a.code(*pair.a);
    }
    if (pair.b) {
      result_.b = b.costs(*pair.b);
      codeB_ = b.code(*pair.b);
    }
  }

  ReviewedFunction review(const ReviewDetail &detail, const std::stop_token &stop) {
    result_.differs = !pair_.a || !pair_.b;
    if (result_.differs)
      return result_;
    const bool isWritten = codeA_ != nullptr && codeB_ != nullptr;
    const bool isApart = isWritten && endsApart(result_, *codeA_, *codeB_);
    if (isWritten && !isApart && !detail.everyFunction) {
      result_.verdict = sameFinalCode;
      return result_;
    }
    pair_ = compareFunctions(a_, *pair_.a, b_, *pair_.b, stop);
    result_.differs = pair_.parting || (isApart && !detail.everyFunction);
    result_.verdict = result_.differs && !pair_.parting
                          ? "They agree after every pass, and differ only in what is printed."
                          : pair_.verdict;
    if (pair_.parting)
      result_.partsAt = describe(*pair_.parting);
    if (result_.differs)
      blameCosts();
    if (detail.keepsPasses)
      keepPasses();
    if (detail.keepsFinalDiff && isApart)
      keepFinalDiff();
    return result_;
  }

private:
  ReviewedPass describe(std::size_t position) const {
    const PassPair &row = pair_.passes[position];
    const FunctionTrace &function = row.inA ? a_.function(*pair_.a) : b_.function(*pair_.b);
    const PassIndex index = row.inA ? row.a : row.b;
    const PassRun &pass = function.pass(index);
    return {pass.name, pass.kind, function.label(index), row.inA, row.inB, row.agreement};
  }

  /// The rewriter only shows the registers that the allocator before it chose.
  std::size_t chooserOf(std::size_t row) const {
    if (!hasRole(describe(row).name.argument, PassRole::Rewrites))
      return row;
    for (std::size_t earlier = row; earlier-- > 0;)
      if (hasRole(describe(earlier).name.argument, PassRole::Assigns))
        return earlier;
    return row;
  }

  /// The row from which the code stays different; past the end where it ends the same.
  std::size_t lastParting() const {
    const std::vector<PassPair> &rows = pair_.passes;
    const auto same =
        std::ranges::find(rows.rbegin(), rows.rend(), Agreement::Same, &PassPair::agreement);
    const std::size_t from = same.base() - rows.begin();
    const std::size_t different =
        std::ranges::find(same.base(), rows.end(), Agreement::Different, &PassPair::agreement) -
        rows.begin();
    return pair_.parting >= from ? *pair_.parting : different;
  }

  void blameCosts() {
    CostsByPass a(a_, *pair_.a);
    CostsByPass b(b_, *pair_.b);
    for (const CostRow &entry : costTable) {
      if (result_.worsening(entry.cost) == 0)
        continue;
      const auto differsAfter = [&](const PassPair &row) {
        const auto left = a.after(row.a, entry.cost);
        const auto right = b.after(row.b, entry.cost);
        return left && right && left != right;
      };
      std::size_t row = pair_.passes.size();
      while (row > 0 && differsAfter(pair_.passes[row - 1]))
        --row;
      if (row == pair_.passes.size() && entry.cost == Cost::Bytes)
        row = lastParting();
      if (row < pair_.passes.size())
        result_.since.at(indexOf(entry.cost)) =
            describe(isOfRegisters(entry.cost) ? chooserOf(row) : row);
    }
  }

  void keepPasses() {
    for (std::size_t row = 0; row < pair_.passes.size(); ++row)
      result_.passes.push_back(describe(row));
    if (!pair_.parting)
      return;
    const Moment left{a_, *pair_.a, pair_.passes[*pair_.parting].a};
    const Moment right{b_, *pair_.b, pair_.passes[*pair_.parting].b};
    if (commonForm(left.passRun(), right.passRun()))
      result_.diffAtParting = comparePasses(left, right);
  }

  void keepFinalDiff() {
    constexpr std::size_t mostLines = 400;
    result_.finalDiff =
        findTextDiff(*codeA_, *codeB_, pairLines(*codeA_, *codeB_)).printAtMost(mostLines);
  }

  const Run &a_;
  const Run &b_;
  FunctionComparison pair_;
  ReviewedFunction result_;
  const Lines *codeA_ = nullptr;
  const Lines *codeB_ = nullptr;
};

} // namespace

std::optional<ReviewedCompile> reviewOutputs(const Run &a, const Run &b,
                                             const ReviewDetail &detail) {
  if (!a.output || !b.output || !failureOf(a).empty() || !failureOf(b).empty())
    return std::nullopt;
  ReviewedCompile result{.a = summaryOf(a), .b = summaryOf(b), .output = Agreement::Same};
  const std::vector<FinalCode> codeA = findFinalCode(a, b);
  const std::vector<FinalCode> codeB = findFinalCode(b, a);
  if (!std::ranges::equal(codeA, codeB, {}, &FinalCode::name, &FinalCode::name))
    return std::nullopt;
  PrintedCosts costsA = readPrintedCosts(a);
  PrintedCosts costsB = readPrintedCosts(b);
  for (std::size_t i = 0; i < codeA.size(); ++i) {
    const std::string &name = codeA[i].name;
    if (detail.function.value_or(name) != name)
      continue;
    ReviewedFunction &function =
        result.functions.emplace_back(ReviewedFunction{name, costsA[name], costsB[name]});
    function.differs = endsApart(function, codeA[i].lines, codeB[i].lines);
    // Only a recording tells which function of the input that is.
    if (function.differs && (name.empty() || name.starts_with(namelessFunction)))
      return std::nullopt;
    function.verdict = function.differs ? "The final code differs." : sameFinalCode;
  }
  if (result.functions.empty() && (detail.function || a.output != b.output))
    return std::nullopt;
  if (a.output != b.output && !result.differs())
    addOutputs(a, b, detail, result);
  return result;
}

ReviewedCompile reviewRuns(const Run &a, const Run &b, const ReviewDetail &detail,
                           const std::stop_token &stop) {
  ReviewedCompile result{.a = summaryOf(a), .b = summaryOf(b)};
  const bool isWhole = failureOf(a).empty() && failureOf(b).empty();
  if (!isWhole && (!detail.keepsPasses || a.functions.empty() || b.functions.empty()))
    return result;
  const Written writtenA(a, b);
  const Written writtenB(b, a);
  std::vector<FunctionComparison> pairs = pairFunctions(a, b);
  // What a failed run did not reach is no difference, nor is what both have inlined away.
  std::erase_if(pairs, [&](const FunctionComparison &pair) {
    if (!isWhole)
      return !pair.a || !pair.b || !partInSharedPass(a, b, pair);
    return !detail.everyFunction && !writtenA.emits(pair.a) && !writtenB.emits(pair.b);
  });
  result.functions.resize(pairs.size());
  FindingSeeker seeker(a, b, stop);
  forEachInParallel(pairs.size(), detail.threads, [&](std::size_t i) {
    if (stop.stop_requested())
      return;
    ReviewedFunction &function = result.functions[i];
    function = FunctionReviewer(writtenA, writtenB, pairs[i]).review(detail, stop);
    if (function.differs)
      seeker.addFindings(pairs[i], function);
  });
  addOutputs(a, b, detail, result);
  return result;
}

ReviewedCompile surveyRun(const Run &run, const std::stop_token &stop) {
  ReviewedCompile result{.a = summaryOf(run)};
  const PrintedCosts printed = readPrintedCosts(run);
  if (run.functions.empty())
    result.functions = functionsInOutput(run, printed);
  for (const FunctionIndex function : emittedFunctions(run))
    if (!stop.stop_requested())
      result.functions.push_back(
          {.name = run.function(function).info.name, .a = findFinalCosts(run, function, printed)});
  return result;
}

} // namespace mirscope
