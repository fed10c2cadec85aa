#include "analysis/compare/run_compare.h"

#include "align/sequence.h"
#include "analysis/figures/printed_costs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

/// Instances are left out, as one more run of a pass early on would shift all the later ones.
std::vector<std::uint64_t> passKeys(const FunctionTrace &function) {
  std::vector<std::uint64_t> keys;
  for (std::size_t i = 1; i < function.passes.size(); ++i)
    keys.push_back(std::hash<std::string>{}(function.passes[i]->name.argument));
  return keys;
}

std::vector<PassPair> alignPipelines(const FunctionTrace &a, const FunctionTrace &b) {
  std::vector<PassPair> rows(1);
  std::size_t i = 0;
  std::size_t j = 0;
  const auto addOneSided = [&](std::size_t lastA, std::size_t lastB) {
    while (i < lastA)
      rows.push_back({idAt<PassIndex>(++i), idAt<PassIndex>(j), true, false});
    while (j < lastB)
      rows.push_back({idAt<PassIndex>(i), idAt<PassIndex>(++j), false, true});
  };
  // The keys leave out the first pass, so each is also the position of the pass before its own.
  for (const auto &[keyA, keyB] : matchSequences(passKeys(a), passKeys(b))) {
    addOneSided(keyA, keyB);
    rows.push_back({idAt<PassIndex>(++i), idAt<PassIndex>(++j)});
  }
  addOneSided(a.passes.size() - 1, b.passes.size() - 1);
  return rows;
}

bool isFromLog(const Run &run) { return run.header.compiler.origin != Compiler::Origin::Linked; }

/// A log does not show that a pass removed a function.
bool isUnseenRemoval(const PassRun &own, const Run &other) {
  return own.ir && own.ir->text.empty() && isFromLog(other);
}

/// By which the functions of `run` are paired with those of `other`. Empty for one that `other`
/// cannot have seen.
std::vector<std::string> pairingNames(const Run &run, const Run &other) {
  const bool isAgainstLog = isFromLog(other);
  std::map<std::string, std::string> inLog;
  if (isAgainstLog && run.output)
    for (const PrintedAssembly &function : splitAssembly(run, *run.output))
      inLog.emplace(function.name, function.nameInLog);
  std::vector<std::string> names;
  names.reserve(run.functions.size());
  for (const FunctionTrace &function : run.functions) {
    const std::string &name = function.info.name;
    names.push_back(isAgainstLog && isNumberedFunction(name) ? inLog[name] : name);
  }
  return names;
}

/// Remembers its last answer, as most passes change nothing.
class Judge {
public:
  Judge(const Moment &a, const Moment &b) : a_(a), b_(b) {}

  Agreement operator()(const PassPair &row) {
    const PassRun &a = a_.trace().pass(row.a);
    const PassRun &b = b_.trace().pass(row.b);
    const std::optional<Form> form = commonForm(a, b);
    if (!form || isUnseenRemoval(a, b_.run) || isUnseenRemoval(b, a_.run))
      return Agreement::Unknown;
    const std::array<const void *, 4> code{a.mir.get(), a.ir.get(), b.mir.get(), b.ir.get()};
    if (form == Form::Assembly || code != judged_)
      same_ = sameCode({a_.run, a_.function, row.a}, {b_.run, b_.function, row.b}, *form);
    judged_ = code;
    return same_ ? Agreement::Same : Agreement::Different;
  }

  bool changesCode(const PassPair &row) const {
    const FunctionTrace &function = (row.inA ? a_ : b_).trace();
    const PassIndex pass = row.inA ? row.a : row.b;
    if (isUnseenRemoval(function.pass(pass), (row.inA ? b_ : a_).run))
      return false;
    return function.pass(pass).mir != function.mirBefore(pass) ||
           function.pass(pass).ir != function.irBefore(pass);
  }

private:
  Moment a_;
  Moment b_;
  std::array<const void *, 4> judged_{};
  bool same_ = false;
};

bool isShared(const PassPair &row) { return row.inA && row.inB; }

std::optional<std::size_t> findParting(const std::vector<PassPair> &rows, Judge &judge) {
  const auto different = std::ranges::find(rows, Agreement::Different, &PassPair::agreement);
  auto gap = different;
  while (gap != rows.begin() && !isShared(*std::prev(gap)))
    --gap;
  const bool agreedBefore = gap != rows.begin() && std::prev(gap)->agreement == Agreement::Same;
  if (gap != different && agreedBefore && judge(*std::prev(different)) != Agreement::Same)
    for (auto row = gap; row != different; ++row)
      if (judge.changesCode(*row))
        return row - rows.begin();
  if (different != rows.end())
    return different - rows.begin();
  if (gap != different && judge(rows.back()) == Agreement::Different)
    return rows.size() - 1;
  return std::nullopt;
}

std::string verdictOf(const FunctionComparison &result, const Judge &judge) {
  const std::vector<PassPair> &rows = result.passes;
  if (!result.parting)
    return result.compared() ? "They agree after every pass that both have."
                             : "They have no point in common at which to compare.";
  if (*result.parting == 0)
    return "They differ from the start.";
  const auto parting = rows.begin() + *result.parting;
  if (std::none_of(rows.begin(), parting,
                   [](const PassPair &row) { return row.agreement == Agreement::Same; }))
    return fmt::format("They already differ at {}, the first point where both can be compared.",
                       result.partingPass);
  std::string text = "They part at " + result.partingPass;
  if (!isShared(*parting))
    text += parting->inA ? ", which only A has" : ", which only B has";
  const auto suspects = std::count_if(parting, std::find_if(parting, rows.end(), isShared),
                                      [&](const PassPair &row) { return judge.changesCode(row); });
  if (suspects > 1)
    text += fmt::format(" (the first of {} unshared passes there that change the code)", suspects);
  if (rows.back().agreement == Agreement::Same)
    text += ", but end the same";
  return text + ".";
}

} // namespace

std::string_view agreementName(Agreement agreement) {
  constexpr std::array<std::string_view, 3> names{"same", "different", "unknown"};
  return names.at(indexOf(agreement));
}

bool FunctionComparison::compared() const {
  return std::ranges::any_of(
      passes, [](const PassPair &row) { return row.agreement != Agreement::Unknown; });
}

FunctionComparison compareFunctions(const Run &a, FunctionIndex inA, const Run &b,
                                    FunctionIndex inB, const std::stop_token &stop) {
  const FunctionTrace &left = a.function(inA);
  const FunctionTrace &right = b.function(inB);
  FunctionComparison result{.name = left.info.name, .a = inA, .b = inB};
  if (!left.passes.empty() && !right.passes.empty())
    result.passes = alignPipelines(left, right);
  Judge judge({a, inA}, {b, inB});
  for (PassPair &row : result.passes)
    if (isShared(row) && !stop.stop_requested())
      row.agreement = judge(row);
  result.parting = findParting(result.passes, judge);
  if (result.parting) {
    const PassPair &row = result.passes[*result.parting];
    result.partingPass = row.inA ? left.label(row.a) : right.label(row.b);
  }
  result.verdict = verdictOf(result, judge);
  return result;
}

std::vector<FunctionComparison> pairFunctions(const Run &a, const Run &b) {
  if (a.functions.size() == 1 && b.functions.size() == 1)
    return {{.name = a.functions[0].info.name, .a = FunctionIndex{}, .b = FunctionIndex{}}};
  const std::vector<std::string> namesA = pairingNames(a, b);
  const std::vector<std::string> namesB = pairingNames(b, a);
  // Functions that share a name are paired in order.
  std::multimap<std::string_view, FunctionIndex> unpaired;
  for (std::size_t j = 0; j < b.functions.size(); ++j)
    if (!namesB[j].empty())
      unpaired.emplace(namesB[j], idAt<FunctionIndex>(j));
  std::vector<FunctionComparison> results;
  for (std::size_t i = 0; i < a.functions.size(); ++i) {
    const std::string &name = a.functions[i].info.name;
    const auto other = unpaired.lower_bound(namesA[i]);
    if (other != unpaired.end() && other->first == namesA[i]) {
      results.push_back({.name = name, .a = idAt<FunctionIndex>(i), .b = other->second});
      unpaired.erase(other);
    } else if (!namesA[i].empty()) {
      results.push_back(
          {.name = name, .a = idAt<FunctionIndex>(i), .verdict = "Only A has this function."});
    }
  }
  for (const auto &[name, index] : unpaired)
    results.push_back(
        {.name = b.function(index).info.name, .b = index, .verdict = "Only B has this function."});
  return results;
}

} // namespace mirscope
