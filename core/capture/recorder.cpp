#include "capture/recorder.h"

#include "capture/channel.h"
#include "capture/decisions/watch.h"
#include "capture/failures.h"
#include "capture/slips.h"
#include "support/files.h"
#include "support/installation.h"
#include "trace/lookup.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/Module.h>

#include <fmt/format.h>

namespace mirscope::capture {
namespace {

using Role = PassFacts::Role;

PassRun blankRun(const PassFacts &facts, PassKind kind) {
  return {.name = facts.name, .title = facts.title, .kind = kind};
}

/// While a pass runs on one function, an error that names none is in that one.
std::string takeErrorOfRunning(const llvm::Function &function) {
  std::string named = takeError(&function);
  std::string unnamed = takeError(nullptr);
  return named.empty() ? unnamed : named;
}

/// A loop manager checks the loop after each pass, under the name of the loop analysis. That ends
/// the pass only if it has no other loop to come back for.
bool checksOneOfSeveralLoops(const llvm::Pass &pass) {
  if (pass.getPassID() != &llvm::LoopInfoWrapperPass::ID)
    return false;
  const auto &loops =
      static_cast<const llvm::LoopInfoWrapperPass &>(pass).getLoopInfo().getTopLevelLoops();
  return loops.size() > 1 || (loops.size() == 1 && !loops.front()->isInnermost());
}

} // namespace

Recorder::Recorder(const Job &job, Encoder &encoder, Plugin plugin,
                   const llvm::SmallVectorImpl<char> &output)
    : job_(job), encoder_(encoder), assembly_(output),
      pipeline_(std::move(plugin), narrator_, assembly_) {
  needed_.insert_range(job.needed);
}

double Recorder::now() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::string_view Recorder::nameOf(const llvm::Function &function) {
  if (function.hasName())
    return function.getName();
  return unnamed_.try_emplace(&function, std::to_string(unnamed_.size())).first->second;
}

/// In the order of the IR's printer.
void Recorder::numberUnnamed(const llvm::Module &module) {
  for (const llvm::GlobalValue &value : llvm::concat<const llvm::GlobalValue>(
           module.globals(), module.aliases(), module.ifuncs(), module.functions()))
    if (!value.hasName())
      unnamed_.emplace(&value, std::to_string(unnamed_.size()));
}

FunctionLog *Recorder::logOf(const llvm::Function &function) {
  const std::string_view name = nameOf(function);
  if (job_.outputOnly || function.isDeclaration() || (job_.function && name != *job_.function) ||
      (!needed_.empty() && !needed_.contains(name)))
    return nullptr;
  const auto [known, added] = logs_.try_emplace(name);
  if (!added)
    return known->second.get();
  known->second = std::make_unique<FunctionLog>(encoder_, target_, std::string(name), function);
  FunctionLog &log = *known->second;
  PassRun input{.name = {"input"}, .title = Shared<std::string>("Input"), .kind = PassKind::Input};
  if (!open_.empty())
    input.details.edit().notes.push_back(
        fmt::format("Not in the input: {} made this function, or renamed it.",
                    open_.back().facts->name.argument));
  if (const llvm::MachineFunction *machine = machineModule_->getMachineFunction(function)) {
    track(log, *machine);
    log.readMir(true, input);
    input.details.edit().edits.clear();
    if (job_.verify && log.verify(nullptr, true, input) && !firstComplaint_)
      firstComplaint_ =
          fmt::format("the input of {}: {}", name, input.details->complaints->front().message);
  }
  if (!log.hasMir()) {
    log.readIr(function, irPrinter_, input);
    if (job_.evaluates != Job::Evaluates::No)
      log.versions =
          std::make_unique<IrVersions>(function, job_.evaluates == Job::Evaluates::WithValues);
    numbering_.reset();
  }
  log.write(input);
  return &log;
}

void Recorder::track(FunctionLog &log, const llvm::MachineFunction &function) {
  log.track(function, numbering_);
  trackers_[&function] = log.tracker();
}

void Recorder::finish(const llvm::Function &function) {
  trackers_.erase(machineModule_->getMachineFunction(function));
  if (const auto known = logs_.find(nameOf(function)); known != logs_.end())
    known->second.reset();
}

void Recorder::recordInput(const llvm::Module &module, llvm::MachineModuleInfo &machineModule) {
  module_ = &module;
  machineModule_ = &machineModule;
  numberUnnamed(module);
  Run names;
  for (const llvm::Function &function : module) {
    if (!function.isDeclaration())
      names.functions.push_back({{std::string(nameOf(function))}});
    // MIR may hold IR for a function that it only calls, which would come first and be empty.
    if (job_.header.input.kind != InputKind::Mir || machineModule.getMachineFunction(function))
      logOf(function);
  }
  if (job_.function)
    findFunction(names, job_.function);
  send(FrameKind::Running, "");
}

void Recorder::runPasses(llvm::Module &module) {
  listen(this);
  pipeline_.run(module);
  listen(nullptr);
  closeIrPasses();
}

void Recorder::summarise() {
  if (firstComplaint_)
    encoder_.addNote(fmt::format("The verifier first complains of {}.", *firstComplaint_));
}

EditListener *Recorder::editListener(const llvm::MachineFunction &function) {
  return trackers_.lookup(&function);
}

void Recorder::turningTo(llvm::Pass &pass, PassUnit unit) {
  if (inMachinePass_ || pass.getResolver() == nullptr)
    return;
  // A module pass may run a manager of its own, for analyses.
  const llvm::PMTopLevelManager *manager =
      pass.getResolver()->getPMDataManager().getTopLevelManager();
  manager_ = manager_ != nullptr ? manager_ : manager;
  if (manager != manager_)
    return;
  if (const auto ticking = std::exchange(ticking_, std::nullopt))
    open_[ticking->first].time.seconds += now() - ticking->second;
  const bool inLoops = openUnit_.kind == PassUnit::Kind::PartOfFunction;
  if (inLoops && unit.kind == PassUnit::Kind::Unknown && checksOneOfSeveralLoops(pass))
    return;
  if (!inLoops || openManager_ != &pass.getResolver()->getPMDataManager() ||
      (unit.function != nullptr && unit.function != openUnit_.function))
    closeIrPasses();
  if (pass.getAsPMDataManager() != nullptr || unit.kind == PassUnit::Kind::None)
    return;
  const PassFacts &facts = pipeline_.factsOf(pass);
  announce(facts.name, unit.function != nullptr ? nameOf(*unit.function) : "", false);
  if (facts.role == Role::FreesFunction && unit.function != nullptr)
    finish(*unit.function);
  else if (facts.role == Role::Work && unit.kind != PassUnit::Kind::Unknown)
    openIrPass(facts, pass, unit);
}

void Recorder::openIrPass(const PassFacts &facts, llvm::Pass &pass, PassUnit unit) {
  openUnit_ = unit;
  openManager_ = &pass.getResolver()->getPMDataManager();
  auto known = std::ranges::find(open_, &facts, &OpenPass::facts);
  if (known == open_.end())
    known = open_.insert(known, {&facts, {now()}});
  ticking_ = {known - open_.begin(), now()};
}

void Recorder::closeIrPasses() {
  if (open_.empty())
    return;
  if (openUnit_.function != nullptr) {
    writeIrPasses(*openUnit_.function);
  } else {
    for (const llvm::Function &function : *module_)
      writeIrPasses(function);
    writeRemovals();
    takeError(nullptr);
  }
  open_.clear();
  openUnit_ = {};
}

void Recorder::writeIrPasses(const llvm::Function &function) {
  FunctionLog *log = logOf(function);
  if (log == nullptr)
    return;
  for (const OpenPass &open : open_) {
    PassRun result = blankRun(*open.facts, PassKind::Ir);
    result.details.edit().error =
        openUnit_.function != nullptr ? takeErrorOfRunning(function) : takeError(&function);
    // The time of a module pass belongs to no one function.
    if (openUnit_.function != nullptr || logs_.size() == 1)
      result.time = open.time;
    if (log->hasMir()) {
      result.kind = PassKind::Machine;
      log->readMir(false, result);
    } else if (&open == &open_.back()) {
      log->readIr(function, irPrinter_, result);
      if (log->versions && result.changed)
        log->versions->add(result.name, function);
    } else {
      result.ir = log->ir();
    }
    if (open_.size() > 1)
      result.details.edit().notes.push_back(
          fmt::format("Took turns with other loop passes on each loop; {} shows what they all did.",
                      open_.back().facts->name.argument));
    if (result.changed || openUnit_.function == nullptr)
      numbering_.reset();
    if (!log->hasMir() || result.changed || !result.details->error.empty())
      log->write(result);
  }
}

void Recorder::writeRemovals() {
  for (auto &[name, log] : logs_) {
    const llvm::Function *function = module_->getFunction(name);
    const bool gone = function != nullptr ? function->isDeclaration() : !isNumberedFunction(name);
    if (!log || !gone || log->tracker() != nullptr)
      continue;
    PassRun result = blankRun(*open_.back().facts, PassKind::Ir);
    result.changed = true;
    result.ir = std::make_shared<const IrText>();
    result.details.edit().notes.emplace_back(
        "Removed this function from the module, or renamed it.");
    log->write(result);
    log.reset();
  }
}

bool Recorder::runMachinePass(llvm::Pass &pass, llvm::Function &function,
                              llvm::function_ref<bool()> run) {
  // A fix may call a pass of LLVM's from inside its own.
  if (inMachinePass_)
    return run();
  open_.clear();
  openUnit_ = {};
  ticking_.reset();
  const PassFacts &facts = pipeline_.factsOf(pass);
  if (facts.role == Role::IdleVerifier)
    return false;
  FunctionLog *log = function.hasAvailableExternallyLinkage() ? nullptr : logOf(function);
  if (job_.evaluates != Job::Evaluates::No) {
    if (log != nullptr)
      sendReference(*log, function);
    finish(function);
    return false;
  }
  if (log == nullptr || facts.role == Role::Plumbing)
    return facts.role != Role::Verifier && run();
  if (log->abandoned)
    return false;
  if (log->tracker() == nullptr)
    track(*log, machineModule_->getOrCreateMachineFunction(function));
  return record(*log, pass, run);
}

void Recorder::sendReference(FunctionLog &log, const llvm::Function &function) {
  const std::unique_ptr<IrVersions> versions = std::move(log.versions);
  if (!versions)
    return;
  IrReference reference = versions->finish(function, machineModule_->getTarget());
  reference.textHash = hashText(log.ir()->text);
  send(FrameKind::Evaluated, log.name());
  send(FrameKind::Reference, pack(reference));
}

bool Recorder::record(FunctionLog &log, llvm::Pass &pass, llvm::function_ref<bool()> run) {
  const PassFacts &facts = pipeline_.factsOf(pass);
  PassRun result = blankRun(facts, facts.kind);
  const bool hadMir = log.hasMir();
  if (auto slip = hadMir ? stageSlip(pass, facts.name, log.tracker()->function()) : std::nullopt) {
    send(FrameKind::Hint, *slip);
    result.details.edit().notes.push_back(*slip + ".");
  }
  assembly_.beginFunction();
  narrator_.begin(*log.tracker(), result);
  inMachinePass_ = true;
  const double start = now();
  const bool claimedChange =
      facts.role != Role::Verifier && watchDecisions(*log.tracker(), pass, result, run);
  result.time = PassTime{start, now() - start};
  inMachinePass_ = false;
  narrator_.end();
  if (facts.role == Role::Analysis && !claimedChange && !log.tracker()->hasEdits())
    return false;

  result.details.edit().error = takeErrorOfRunning(log.tracker()->function().getFunction());
  log.readMir(claimedChange, result);
  log.readLiveness(pass, claimedChange, result);
  if (facts.kind == PassKind::Assembly)
    result.details.edit().assembly = assembly_.endFunction(*log.tracker());
  if (hadMir || facts.kind != PassKind::Fix)
    check(log, facts, pass, result);
  for (const Decision &decision : result.details->decisions)
    if (const std::string &file = decision.source->file; sentSources_.insert(file).second)
      encoder_.addSource(file, readFile(bundledFile(file)));
  log.write(result);
  return claimedChange;
}

void Recorder::check(FunctionLog &log, const PassFacts &facts, llvm::Pass &pass, PassRun &result) {
  const bool always = facts.kind == PassKind::Fix || facts.role == Role::Verifier;
  if (!(always || (job_.verify && facts.verifiedAfter)) || !log.verify(&pass, always, result))
    return;
  const std::string where = Activity{facts.name, log.name()}.describe();
  const std::string &message = result.details->complaints->front().message;
  // With the fix on, the run goes on as that of llc would.
  if (facts.kind == PassKind::Fix && job_.header.fix->mode != FixMode::On) {
    log.abandoned = true;
    encoder_.addNote(fmt::format("{} leaves MIR that fails the verifier ({}), so no further pass "
                                 "ran on that function.",
                                 where, message));
  } else if (!firstComplaint_) {
    firstComplaint_ = fmt::format("{}: {}", where, message);
  }
}

} // namespace mirscope::capture
