#include "analysis/history/history.h"
#include "analysis/tokens.h"
#include "report/rows.h"
#include "report/view.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace mirscope::report {
namespace {

struct Choice {
  InstrId id{};
  /// Why this one, where the user left that open.
  std::string reason;
};

/// The rows that have `piece` in their exact or compact text, or in their assembly.
std::vector<Row> rowsWith(const Subject &subject, const Listing &listing, std::string_view piece) {
  const std::string wanted = lowerCase(trim(piece));
  std::set<InstrId> printed;
  for (const AssemblyLine &line : subject.function().passes.back()->details->assembly)
    if (line.instr && contains(lowerCase(line.text), wanted))
      printed.insert(*line.instr);
  std::vector<Row> rows;
  for (Row row{}; row != listing.end(); ++row)
    if (const Instr *instr = listing.instr(row);
        instr != nullptr &&
        (printed.contains(instr->id()) || contains(lowerCase(instr->text()), wanted) ||
         contains(lowerCase(rowText(listing, row, TextStyle::Compact)), wanted)))
      rows.push_back(row);
  return rows;
}

Choice chooseNamed(const Subject &subject, const std::string &name) {
  if (const auto number = parseNumber<std::uint32_t>(name))
    return {idAt<InstrId>(*number), ""};
  for (const Listing *listing : {&subject.view.after(), &subject.view.before()}) {
    const std::vector<Row> rows = rowsWith(subject, *listing, name);
    if (rows.empty())
      continue;
    const Row row = std::ranges::max(rows, {}, [&](Row each) { return listing->loopDepth(each); });
    std::string reason;
    if (rows.size() > 1)
      reason = fmt::format("{} instructions match '{}'; this is the first{}", rows.size(), name,
                           listing->loopDepth(row) > 0 ? " in the deepest loop" : "");
    return {listing->instr(row)->id(), reason};
  }
  throw UserError(fmt::format("no instruction of {} has '{}' in it; try another --pass, or --view "
                              "mir for the list",
                              subject.heading(), name));
}

Choice chooseUnnamed(const Subject &subject) {
  const Listing &listing = subject.view.after();
  const auto choice = [&](Row row, std::string_view what) {
    return Choice{listing.instr(row)->id(),
                  fmt::format("No --instruction was given; this is {}", what)};
  };
  std::optional<Row> costliest;
  std::tuple<bool, unsigned, bool> worst;
  for (const CopyChain &chain : subject.view.copies().chains)
    for (const ChainNode &node : chain.nodes) {
      const std::tuple cost(node.crossesBanks || node.bank == Bank::Stack,
                            listing.loopDepth(node.row), node.crossesBanks);
      if (node.role == ChainNode::Role::Move && listing.instr(node.row) != nullptr &&
          cost > worst) {
        worst = cost;
        costliest = node.row;
      }
    }
  if (costliest)
    return choice(*costliest, "the costliest copy or spill");
  for (const DiffLine &line : subject.view.diff().lines)
    if (line.change != Change::Same && line.after && listing.instr(*line.after) != nullptr)
      return choice(*line.after, "the first instruction that the pass touched");
  for (Row row{}; row != listing.end(); ++row)
    if (listing.instr(row) != nullptr)
      return choice(row, "the first instruction");
  throw UserError(subject.heading() + " has no instructions; try another --pass");
}

std::pair<Choice, History> chosenHistory(const Subject &subject) {
  Choice choice =
      subject.instruction ? chooseNamed(subject, *subject.instruction) : chooseUnnamed(subject);
  auto history =
      findHistory(subject.run, subject.functionIndex, subject.passIndex, choice.id, subject.reg);
  if (!history)
    throw UserError(
        fmt::format("{} has no instruction with the id {}; --view mir --json lists them",
                    subject.function().info.name, indexOf(choice.id)));
  return {std::move(choice), std::move(*history)};
}

std::string originText(const FunctionTrace &function, const History &history) {
  std::string text;
  if (!history.ir.block.empty())
    text += fmt::format("{:<28}%{}\n", "IR block", history.ir.block);
  for (const IrLine &line : history.ir.lines)
    text +=
        fmt::format("{:<28}{}\n{:<30}{} [inferred]\n", "IR", line.text, "",
                    line.addedBy ? "added by " + function.label(*line.addedBy) : "in the input");
  if (!history.source.empty())
    text += fmt::format("{:<28}{}\n", "source", history.source);
  if (history.name.line != 0)
    text += fmt::format("{:<28}{}\n", "in your file", history.name.describe());
  return text;
}

std::string storiesText(const FunctionTrace &function, const History &history) {
  std::string text;
  for (const AllocationStory &story : history.stories) {
    text += '\n' + story.title(function) + ":\n";
    for (std::size_t i = 0; i < story.lines.size(); ++i)
      text += fmt::format("  step {:<6} {}{}\n", indexOf(story.lines[i].step),
                          story.lines[i].sentence, i == story.cause ? "   <- this made it" : "");
  }
  return text;
}

Json storiesJson(const FunctionTrace &function, const History &history) {
  Json lines = Json::array();
  for (const AllocationStory &story : history.stories)
    for (std::size_t i = 0; i < story.lines.size(); ++i)
      lines.push_back({{"label", function.label(story.pass)},
                       {"step", story.lines[i].step},
                       {"kind", allocatorKindNames.at(indexOf(story.lines[i].kind))},
                       {"text", story.lines[i].sentence},
                       {"made_it", i == story.cause}});
  return lines;
}

Json stepJson(const FunctionTrace &function, const HistoryStep &step) {
  const PassName &name = function.pass(step.pass).name;
  return {{"pass", name.argument},
          {"instance", name.instance},
          {"label", function.label(step.pass)},
          {"event", historyEventName(step.event)},
          {"id", indexOf(step.instr->id())},
          {"text", step.instr->text()},
          {"description", step.sentence},
          {"provenance", provenanceName(step.provenance)},
          {"by", step.stack ? *step.stack : CallStack()}};
}

} // namespace

std::string historyText(const Subject &subject) {
  const FunctionTrace &function = subject.function();
  const auto [choice, history] = chosenHistory(subject);
  std::string text = fmt::format("{}: instruction {}\n", subject.heading(), indexOf(choice.id));
  if (!choice.reason.empty())
    text += choice.reason + ".\n";
  text += history.summary + "\n\n";
  for (const std::size_t line : history.assemblyLines)
    text += fmt::format("{:<28}{}\n", "assembly",
                        trim(function.pass(*history.printer).details->assembly[line].text));
  for (const HistoryStep &step : history.steps) {
    if (step.event == HistoryEvent::Computes)
      text += "\nThe value that it moves:\n";
    const std::string_view maker = responsibleFunction(step.stack);
    text += fmt::format("{:<27} {}\n{:<30}{}{}{} [{}]\n", function.label(step.pass), step.text, "",
                        step.sentence, maker.empty() ? "" : ", by ", maker,
                        provenanceName(step.provenance));
  }
  return text + originText(function, history) + storiesText(function, history);
}

Json historyJson(const Subject &subject) {
  const FunctionTrace &function = subject.function();
  const auto [choice, history] = chosenHistory(subject);
  Json assembly = Json::array();
  for (const std::size_t line : history.assemblyLines)
    assembly.push_back(trim(function.pass(*history.printer).details->assembly[line].text));
  Json steps = Json::array();
  for (const HistoryStep &step : history.steps)
    steps.push_back(stepJson(function, step));
  Json ir = Json::array();
  for (const IrLine &line : history.ir.lines)
    ir.push_back({{"text", line.text},
                  {"added_by", line.addedBy ? Json(function.label(*line.addedBy)) : Json()},
                  {"provenance", provenanceName(Provenance::Inferred)}});
  Json counters = Json::array();
  for (const WaitOrigin &origin : history.counters)
    counters.push_back({{"counter", origin.wait.name},
                        {"count", origin.wait.count},
                        {"added_by", function.label(origin.pass)},
                        {"provenance", provenanceName(origin.provenance)}});
  const auto orNull = [](const std::string &text) { return text.empty() ? Json() : Json(text); };
  return {{"function", function.info.name},
          {"id", indexOf(choice.id)},
          {"chosen_because", orNull(choice.reason)},
          {"summary", history.summary},
          {"born", stepJson(function, history.steps[history.birth])},
          {"assembly", std::move(assembly)},
          {"steps", std::move(steps)},
          {"counters", std::move(counters)},
          {"ir_block", orNull(history.ir.block)},
          {"ir", std::move(ir)},
          {"source", orNull(history.source)},
          {"own_source", sourceJson(history.name)},
          {"decisions", storiesJson(function, history)}};
}

} // namespace mirscope::report
