#include "import/log_reader.h"

#include "support/text.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

void tell(Timeline &timeline, const Banner &banner, const Code &code) {
  if (banner.kind == Banner::Kind::Start)
    timeline.observe(code);
  else if (banner.kind == Banner::Kind::Before)
    timeline.before(banner.pass, code);
  else
    timeline.after(banner.pass, code);
}

} // namespace

bool isAmdgpuTriple(std::string_view triple) {
  return triple.empty() || triple.starts_with("amdg") || triple.starts_with("r600");
}

LogReader::LogReader(LogOptions options)
    : options_(std::move(options)),
      scanner_(options_.name, {[this](const Dump &dump) { readDump(dump); },
                               [this](std::string_view line) { messages_.read(line); },
                               [this](std::size_t line) { readBrokenBanner(line); }}) {}

void LogReader::finish() {
  finishing_ = true;
  scanner_.finish();
  readReports();
  finished_ = true;
}

std::unique_ptr<LoggedFunction> LogReader::newFunction(const std::string &name) const {
  const KnownFunction *found = lookUp(options_.known, name);
  KnownFunction known = found != nullptr ? *found : KnownFunction{};
  known.info.name = name;
  if (!triple_.empty())
    known.info.subtarget.triple = triple_;
  return std::make_unique<LoggedFunction>(std::move(known.info), std::move(known.state),
                                          options_.skipped);
}

LogReader::Compiles *LogReader::compilesOf(std::string_view name) {
  if (const auto found = compiles_.find(name); found != compiles_.end())
    return &found->second;
  names_.add(name);
  // `f (2)` is the second compile of `f`.
  if (options_.function && *options_.function != name &&
      !options_.function->starts_with(fmt::format("{} (", name)))
    return nullptr;
  functions_.push_back(newFunction(std::string(name)));
  return &(compiles_[std::string(name)] = {.current = functions_.back().get()});
}

LoggedFunction &LogReader::machineFunction(Compiles &compiles,
                                           const std::optional<Banner> &banner) {
  std::unique_ptr<LoggedFunction> next = std::move(compiles.next);
  if (!banner || !banner->pass.selectsInstructions())
    return *compiles.current;
  sawSelection_ = true;
  const std::string &selector = banner->pass.argument;
  if (compiles.current->selectors.contains(selector) || compiles.current->isAllocated()) {
    const std::string name = compiles.current->info.name.substr(
        0, compiles.count > 1 ? compiles.current->info.name.rfind(" (") : std::string::npos);
    functions_.push_back(next ? std::move(next) : newFunction(name));
    compiles.current = functions_.back().get();
    compiles.current->info.name = nthOfName(name, ++compiles.count);
    names_.add(compiles.current->info.name);
  }
  if (banner->kind != Banner::Kind::Before)
    compiles.current->selectors.insert(selector);
  if (findKnownPass(selector) == nullptr && isAmdgpuTriple(compiles.current->info.subtarget.triple))
    compiles.current->info.subtarget.triple = selector.substr(0, selector.rfind('-'));
  return *compiles.current;
}

void LogReader::readBrokenBanner(std::size_t line) {
  if (finishing_)
    endsInDump_ = true;
  else
    strangeLines_.push_back(line);
}

void LogReader::readDump(const Dump &dump) {
  readReports();
  readErrors(dump);
  sawBanner_ |= dump.banner.has_value();
  if (dump.isMachineCode)
    readMachineDump(dump);
  else if (dump.banner->kind == Banner::Kind::Unchanged ||
           dump.banner->kind == Banner::Kind::FilteredOut)
    readBareBanner(*dump.banner);
  else
    readIrDump(dump);
}

void LogReader::readMachineDump(const Dump &dump) {
  Compiles *compiles = compilesOf(functionOfDump(dump.text));
  if (!dump.isWhole) {
    brokenDumps_.push_back(dump.line);
    endsInDump_ = finishing_;
  }
  if (compiles == nullptr)
    return;
  LoggedFunction &function = machineFunction(*compiles, dump.banner);
  if (!isAmdgpuTriple(function.info.subtarget.triple)) {
    otherTarget_ = function.info.subtarget.triple;
    return;
  }
  const bool isFirst = !function.timeline.code().mir;
  // Part of a function is better than none, but next to a whole one it would show false changes.
  const bool isOnly = isFirst && finishing_ && functions_.size() == 1;
  // The last line of a log that is cut off is only part of one.
  const bool isStrange = dump.strangeLine && dump.isWhole;
  if (isStrange)
    strangeLines_.push_back(*dump.strangeLine);
  if (isStrange || (!dump.isWhole && !isOnly)) {
    if (dump.banner)
      function.timeline.hidden(dump.banner->pass);
    return;
  }
  if (!dump.banner) {
    if (isFirst || !sawBanner_)
      function.timeline.observe(function.readMachineDump(dump.text, vocabulary_));
    else
      strayDump_ = dump.text;
    return;
  }
  const Banner &banner = *dump.banner;
  if (!dump.textBefore.empty())
    function.timeline.before(banner.pass, function.readMachineDump(dump.textBefore, vocabulary_));
  noteSlotIndexes(function, dump);
  tell(function.timeline, banner, function.readMachineDump(dump.text, vocabulary_));
  sawChangeReport_ |= banner.reportsChanges;
  machinePasses_.try_emplace(banner.pass.title, banner.pass.argument);
  lastMachinePass_ = banner.pass.argument;
  strayDump_.clear();
}

/// Slot indexes come and go with live intervals, which gives away that those were computed.
void LogReader::noteSlotIndexes(LoggedFunction &function, const Dump &dump) const {
  const std::string &pass = dump.banner->pass.argument;
  const bool justNumbered =
      dump.hasSlotIndexes && (!function.hadSlotIndexes || lastMachinePass_ == "slotindexes");
  if (justNumbered && !dump.banner->reportsChanges && !hasRole(pass, PassRole::OnDemand))
    function.timeline.analysesRan();
  function.hadSlotIndexes = dump.hasSlotIndexes;
}

void LogReader::readIrDump(const Dump &dump) {
  const Banner &banner = *dump.banner;
  const IrModule module = readIr(dump.text);
  if (module.isWhole)
    triple_ = module.triple;
  if (!isAmdgpuTriple(triple_))
    otherTarget_ = triple_;
  if (module.isCutOff)
    brokenDumps_.push_back(dump.line);
  endsInDump_ = finishing_ && (module.isCutOff || dump.text.empty());
  for (const IrFunction &function : module.functions)
    if (!module.isWhole || banner.function.empty() || banner.function == function.info.name)
      readIrFunction(function, banner, module.isWhole);
  if (module.functions.empty() && !module.isWhole && banner.kind == Banner::Kind::After) {
    Banner partial = banner;
    partial.kind = Banner::Kind::FilteredOut;
    if (partial.function.empty())
      partial.function = lastIrFunction_;
    if (compiles_.contains(partial.function) && !contains(dump.text, "Printing <null> Function"))
      readBareBanner(partial);
  }
}

void LogReader::readIrFunction(const IrFunction &function, const Banner &banner,
                               bool hasAttributes) {
  lastIrFunction_ = function.info.name;
  Compiles *compiles =
      isNumberedFunction(function.info.name) ? nullptr : compilesOf(function.info.name);
  if (compiles == nullptr)
    return;
  const LoggedFunction &current = *compiles->current;
  const bool selected = current.timeline.code().mir || !current.selectors.empty();
  if (selected && !compiles->next)
    compiles->next = newFunction(function.info.name);
  LoggedFunction &logged = selected ? *compiles->next : *compiles->current;
  logged.info.callingConvention = function.info.callingConvention;
  if (hasAttributes) {
    logged.info.attributes = function.info.attributes;
    logged.info.subtarget.triple = triple_;
  }
  if (isAmdgpuTriple(logged.info.subtarget.triple))
    tell(logged.timeline, banner, logged.readIrDump(function.text));
}

void LogReader::readBareBanner(const Banner &banner) {
  const bool unchanged = banner.kind == Banner::Kind::Unchanged;
  sawOmission_ |= unchanged;
  const auto note = [&](Compiles &compiles) {
    Timeline &timeline = (compiles.next ? *compiles.next : *compiles.current).timeline;
    if (unchanged)
      timeline.unchanged(banner.pass);
    else
      timeline.hidden(banner.pass);
  };
  if (banner.onModule) {
    for (auto &entry : compiles_)
      if (!banner.pass.isHousekeeping() &&
          (entry.second.next || entry.second.current->timeline.code().ir))
        note(entry.second);
  } else if (Compiles *compiles = banner.function.empty() ? nullptr : compilesOf(banner.function)) {
    if (unchanged)
      machinePasses_.try_emplace(banner.pass.title, banner.pass.argument);
    note(*compiles);
  }
}

/// An error is printed before the dump of the pass that reports it, and may name its function.
void LogReader::readErrors(const Dump &next) {
  for (const std::string &error : messages_.takeErrors()) {
    std::string_view name =
        next.isMachineCode ? functionOfDump(next.text) : std::string_view(next.banner->function);
    std::string_view rest =
        std::string_view(error).substr(std::min(error.find("in function "), error.size()));
    if (consume(rest, "in function '"))
      name = rest.substr(0, rest.find('\''));
    else if (consume(rest, "in function "))
      name = rest.substr(0, rest.find(' '));
    if (Compiles *compiles = name.empty() ? nullptr : compilesOf(name))
      compiles->current->timeline.reportError(error);
  }
}

void LogReader::readReports() {
  for (VerifierReport &report : messages_.takeReports()) {
    const auto found = compiles_.find(report.function);
    if (found == compiles_.end())
      continue;
    LoggedFunction &function = *found->second.current;
    if (!strayDump_.empty() && functionOfDump(strayDump_) == report.function)
      function.timeline.observe(function.readMachineDump(strayDump_, vocabulary_));
    strayDump_.clear();
    if (!report.instr.empty())
      report.complaint.instr = function.findInstr(report.instr);
    function.timeline.complain(std::move(report.complaint));
  }
}

} // namespace mirscope
