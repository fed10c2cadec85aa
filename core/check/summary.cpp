#include "check/summary.h"

#include "check/file_pair.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

namespace mirscope {
namespace {

std::string laneStrip(const WitnessMask &mask, unsigned waveSize) {
  std::string strip;
  for (unsigned lane = 0; lane < waveSize; ++lane) {
    const char set = mask.faulty ? 'x' : '#';
    strip += ((mask.lanes >> lane) & 1U) != 0 ? set : '.';
  }
  return strip;
}

using Facts = std::vector<std::pair<std::string, std::string>>;

std::string factsText(const Facts &rows) {
  std::size_t width = 0;
  for (const auto &row : rows)
    width = std::max(width, row.first.size());
  std::string text;
  for (const auto &[label, value] : rows)
    text += value.empty() ? "" : fmt::format("    {:{}}  {}\n", label, width, value);
  return text;
}

std::string brokenRuleText(const BrokenRule &broken) {
  return factsText({{"after", broken.producer ? broken.producer->text : ""},
                    {"on the path", fmt::format("{}", fmt::join(broken.path, " "))},
                    {"cured by", broken.cure},
                    {"rule", broken.rule},
                    {"source", broken.source}});
}

std::string witnessText(const Witness &witness) {
  Facts rows;
  rows.reserve(witness.masks.size());
  for (const WitnessMask &mask : witness.masks)
    rows.emplace_back(mask.label, laneStrip(mask, witness.waveSize));
  if (witness.read) {
    rows.emplace_back("first read that differs", witness.read->text);
    rows.emplace_back("  before the pass", witness.valueBefore);
    rows.emplace_back("  after the pass", witness.valueAfter);
  }
  if (witness.effect && (!witness.read || witness.effect->id != witness.read->id))
    rows.emplace_back("reaches", witness.effect->text);
  rows.emplace_back(fmt::format("path of seed {}", witness.seed),
                    fmt::format("{}", fmt::join(witness.path, " ")));
  return factsText(rows);
}

/// The passes before number `index`, in its function, that could also be at fault.
std::string earlierDoubts(const CheckedInput &input, std::size_t index) {
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < index; ++i) {
    const PassCheck &pass = input.report.passes[i];
    if (pass.position.function == input.report.passes[index].position.function &&
        !pass.reason.empty() && !pass.isIr)
      labels.push_back(input.passes[i].label);
  }
  if (labels.empty())
    return "";
  return fmt::format("  Earlier passes that were not fully checked: {}\n", fmt::join(labels, " "));
}

/// `greedy (12), machine-cp (3) and 4 more`
std::string commonestPasses(const std::map<std::string, std::size_t> &counts) {
  constexpr std::size_t shown = 4;
  std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::sort(sorted, [](const auto &a, const auto &b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  std::vector<std::string> names;
  for (const auto &[name, count] : std::span(sorted).first(std::min(shown, sorted.size())))
    names.push_back(count == 1 ? name : fmt::format("{} ({})", name, count));
  return fmt::format("{}{}", fmt::join(names, ", "),
                     sorted.size() > shown ? fmt::format(" and {} more", sorted.size() - shown)
                                           : "");
}

std::string reasonsText(const std::vector<CheckedInput> &inputs) {
  std::map<std::pair<Verdict, std::string>, std::map<std::string, std::size_t>> byReason;
  for (const CheckedInput &input : inputs)
    for (std::size_t i = 0; i < input.passes.size(); ++i)
      if (const PassCheck &pass = input.report.passes[i]; !pass.reason.empty() && !pass.isIr)
        ++byReason[{pass.verdict, pass.reason}][input.passes[i].name.argument];
  std::string text;
  for (const auto &[key, passes] : byReason)
    text +=
        fmt::format("{}, {}: {}\n", verdictName(key.first), key.second, commonestPasses(passes));
  return text;
}

} // namespace

std::string CheckedInput::Origin::describe() const {
  if (!isOneOfSeveral)
    return name;
  if (runLine)
    return fmt::format("{} (RUN line {})", name, *runLine);
  return fmt::format("{} (run {}{}{})", name, indexOf(run) + 1, fix ? ", " : "",
                     fix ? fixModeName(fix->mode) : "");
}

CheckedInput::CheckedInput(Origin from, const Run &run, CheckReport checks)
    : origin(std::move(from)), compiler(run.header.compiler.describe()), flags(run.header.flags),
      report(std::move(checks)) {
  for (const PassCheck &check : report.passes) {
    const FunctionTrace &function = run.function(check.position.function);
    passes.push_back({function.info.name, function.pass(check.position.pass).name,
                      function.label(check.position.pass)});
  }
}

std::string detailsText(const Finding &finding) {
  std::string text;
  if (finding.instr)
    text +=
        fmt::format("  {}{}\n", finding.instr->removed ? "(removed) " : "", finding.instr->text);
  text += fmt::format("  {}\n", finding.message);
  if (finding.witness && finding.witness->example)
    text += fmt::format("  {}\n", finding.witness->example->sentence);
  if (finding.witness)
    text += witnessText(*finding.witness);
  if (finding.broken)
    text += brokenRuleText(*finding.broken);
  if (!finding.note.empty())
    text += fmt::format("  {}\n", finding.note);
  return text;
}

std::string findingsText(const CheckedInput &input) {
  std::string text;
  for (std::size_t i = 0; i < input.passes.size(); ++i)
    for (const Finding &finding : input.report.passes[i].findings) {
      const std::string &label = input.passes[i].label;
      text +=
          fmt::format("{}: {}: {} {}\n", input.origin.describe(), severityName(finding.severity),
                      label == pairPassName ? "in function" : label + " on", finding.function);
      text += detailsText(finding);
      text += fmt::format("{}\n", finding.severity == Severity::Wrong && !finding.broken
                                      ? earlierDoubts(input, i)
                                      : "");
    }
  return text;
}

CheckCounts totalCounts(const std::vector<CheckedInput> &inputs, bool ofIr) {
  CheckCounts counts;
  for (const CheckedInput &input : inputs)
    for (const PassCheck &pass : input.report.passes)
      if (pass.isIr == ofIr)
        counts.add(pass);
  return counts;
}

std::string summaryText(const std::vector<CheckedInput> &inputs) {
  std::size_t wrong = 0;
  std::size_t suspicious = 0;
  for (const CheckedInput &input : inputs)
    for (const Finding *finding : input.report.findings())
      ++(finding->severity == Severity::Wrong ? wrong : suspicious);
  const CheckCounts counts = totalCounts(inputs);
  std::string text = reasonsText(inputs);
  const auto failed =
      std::ranges::count_if(inputs, [](const auto &input) { return !input.error.empty(); });
  std::set<std::string_view> files;
  for (const CheckedInput &input : inputs)
    files.insert(input.origin.name);
  if (inputs.size() > 1)
    text += fmt::format(
        "{} input{}{}, of which {} could not be read or compiled.\n", files.size(),
        files.size() == 1 ? "" : "s",
        files.size() == inputs.size() ? "" : fmt::format(" in {} runs", inputs.size()), failed);
  else if (failed > 0 && counts.total() > 0)
    text += "The input could not be read or compiled to its end, so only part of it was checked.\n";
  if (const CheckCounts ir = totalCounts(inputs, true); ir.total() > 0)
    text +=
        fmt::format("IR passes, counted apart: {} checked, {} partly checked, {} not checked.\n",
                    ir.checked, ir.partlyChecked, ir.notChecked);
  if (counts.total() == 0 && totalCounts(inputs, true).total() == 0 && wrong + suspicious == 0)
    return text + (failed > 0 ? "Nothing was checked.\n"
                              : "No machine pass changed a function, so nothing was checked.\n");
  return text +
         fmt::format("{} wrong, {} suspicious. Of {} pass run{}, {} checked, {} partly checked, "
                     "{} not checked.\n",
                     wrong, suspicious, counts.total(), counts.total() == 1 ? "" : "s",
                     counts.checked, counts.partlyChecked, counts.notChecked);
}

} // namespace mirscope
