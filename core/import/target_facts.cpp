#include "import/target_facts.h"

#include "driver/flags.h"
#include "driver/queries.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mirscope {
namespace {

std::string listSome(std::vector<std::string> names) {
  constexpr std::size_t mostListed = 6;
  std::ranges::sort(names);
  if (names.size() <= mostListed)
    return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.begin(), names.begin() + mostListed, ", "),
                     names.size() - mostListed);
}

/// For a class that the linked LLVM lacks. AMDGPU names its classes by bank and size: `areg_96`.
std::optional<RegClassInfo> classFromName(std::string_view name) {
  const std::vector<std::string_view> words = split(name, '_');
  const auto bits = words.size() < 2           ? std::nullopt
                    : words[1].ends_with("16") ? std::optional(16U)
                                               : parseNumber<unsigned>(words[1]);
  if (!bits || contains(name, "_with_") || contains(name, "_and_"))
    return std::nullopt;
  if (words[0] == "sreg" || words[0] == "sgpr")
    return RegClassInfo{Bank::Sgpr, *bits};
  if (words[0] == "vreg" || words[0] == "vgpr")
    return RegClassInfo{Bank::Vgpr, *bits};
  if (words[0] == "areg" || words[0] == "agpr")
    return RegClassInfo{Bank::Agpr, *bits};
  return words[0] == "av" ? std::optional(RegClassInfo{Bank::Av, *bits}) : std::nullopt;
}

TargetQuestion askAbout(const Run &run, const Vocabulary &vocabulary,
                        const std::vector<std::string> &flags) {
  TargetQuestion question{vocabulary.opcodes.list(), vocabulary.classes.list(),
                          vocabulary.regMasks.list()};
  Subtarget given{.cpu = flagValue(flags, "mcpu").value_or("")};
  const std::string features = flagValue(flags, "mattr").value_or("");
  const std::vector<std::string_view> each = split(features, ',');
  given.features = Shared(std::vector<std::string>(each.begin(), each.end()));
  const std::optional<std::string> triple = flagValue(flags, "mtriple");
  for (const FunctionTrace &function : run.functions) {
    given.triple = triple.value_or(function.info.subtarget.triple);
    question.functions.push_back(function.info);
    question.functions.back().subtarget = given;
  }
  return question;
}

void noteUnknownNames(Run &run, TargetQuestion question) {
  const TargetTable &table = *run.target;
  std::erase_if(question.opcodes,
                [&](const std::string &it) { return table.opcodes.contains(it); });
  if (!question.opcodes.empty())
    run.notes.push_back(fmt::format("The linked LLVM has no opcode {}. Such instructions are kept, "
                                    "and nothing is known of them but their operands.",
                                    listSome(question.opcodes)));
  // Generic registers have a bank in the place of a class.
  std::erase_if(question.classes, [&](const std::string &it) {
    return table.classes.contains(it) || it == "_" || !contains(it, "_");
  });
  if (!question.classes.empty())
    run.notes.push_back(fmt::format("The linked LLVM has no register class {}, so the pressure "
                                    "leaves such registers out.",
                                    listSome(question.classes)));
  if (std::ranges::any_of(question.regMasks, [&](const std::string &it) {
        return it.starts_with("<regmask") && !table.regMasks.contains(it);
      }))
    run.notes.emplace_back("The log lists only some of the registers that calls preserve, so what "
                           "lives across a call is unknown; add -print-regmask-num-regs=-1.");
}

void noteUnknownProcessors(Run &run) {
  std::vector<std::string> unnamed;
  std::set<std::string> unknown;
  for (const FunctionTrace &function : run.functions) {
    const Subtarget &subtarget = function.info.subtarget;
    if (subtarget.cpu.empty())
      unnamed.push_back(function.info.name);
    else if (!subtarget.waveSize)
      unknown.insert(subtarget.cpu);
  }
  constexpr std::string_view figures = "the wave size, the register limits and the occupancy";
  if (!unnamed.empty())
    run.notes.push_back(fmt::format("No CPU is named for {}, so {} are unknown; name it after --, "
                                    "as in -- -mcpu=gfx90a.",
                                    listSome(unnamed), figures));
  if (!unknown.empty())
    run.notes.push_back(fmt::format("The linked LLVM has no CPU {}, so {} are unknown.",
                                    fmt::join(unknown, ", "), figures));
}

} // namespace

void addTargetFacts(Run &run, const Vocabulary &vocabulary, const std::vector<std::string> &flags) {
  TargetQuestion question = askAbout(run, vocabulary, flags);
  TargetAnswer answer = describeTarget(question);
  for (const std::string &name : question.classes)
    if (const auto regClass = classFromName(name))
      answer.table.classes.try_emplace(name, *regClass);
  answer.table.regMasks.insert(vocabulary.listedMasks.begin(), vocabulary.listedMasks.end());
  run.target = std::make_shared<const TargetTable>(std::move(answer.table));
  for (std::size_t i = 0; i < run.functions.size(); ++i)
    run.functions[i].info.subtarget = std::move(answer.subtargets.at(i));
  noteUnknownNames(run, std::move(question));
  noteUnknownProcessors(run);
}

} // namespace mirscope
