#include "capture/pipeline.h"

#include "capture/assembly.h"
#include "capture/llc_options.h"
#include "passes/passes.h"
#include "support/text.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/PassInfo.h>
#include <llvm/Target/TargetMachine.h>

#include <fmt/format.h>

#include <span>

namespace mirscope::capture {
namespace {

using Role = PassFacts::Role;

/// For a pass that LLVM did not register: `R600 Packetizer` gives `r600-packetizer`.
std::string argumentFromTitle(llvm::StringRef title) {
  std::string argument;
  for (const char c : title) {
    if (llvm::isAlnum(c))
      argument += llvm::toLower(c);
    else if (!argument.empty() && argument.back() != '-')
      argument += '-';
  }
  return llvm::StringRef(argument).rtrim('-').str();
}

std::string argumentOf(const llvm::Pass &pass) {
  const llvm::PassInfo *info = llvm::Pass::lookupPassInfo(pass.getPassID());
  return info != nullptr ? info->getPassArgument().str() : argumentFromTitle(pass.getPassName());
}

Role roleOf(const llvm::Pass &pass, llvm::StringRef argument) {
  const llvm::PassInfo *info = llvm::Pass::lookupPassInfo(pass.getPassID());
  return llvm::StringSwitch<Role>(argument)
      .Case("machineverifier", Role::IdleVerifier)
      // It sets dead and undef flags and splits registers, and claims to change nothing.
      .Case("liveintervals", Role::Work)
      .Case("free-machinefunction", Role::FreesFunction)
      .Cases({"mir-printing-pass", "machineinstr-printer", "print-function", "print-module",
              "print-loop-ir", "print-region-ir", "DummyCGSCCPass"},
             Role::Plumbing)
      .Default(info != nullptr && info->isAnalysis() ? Role::Analysis : Role::Work);
}

/// Takes the names of a pipeline, and runs nothing.
struct PassList final : llvm::legacy::PassManagerBase {
  void add(llvm::Pass *pass) override {
    arguments.push_back(argumentOf(*pass));
    passes.emplace_back(pass);
  }

  std::vector<std::string> arguments;
  std::vector<std::unique_ptr<llvm::Pass>> passes;
};

std::string notInPipeline(std::string_view flag, const std::string &value, std::size_t instances) {
  if (instances == 0)
    return fmt::format("-{}={}: that pass is not in the pipeline that these flags give; -run-pass "
                       "runs any pass on MIR",
                       flag, value);
  return fmt::format("-{}={}: the pipeline has that pass only up to instance {}, counted from 0",
                     flag, value, instances - 1);
}

std::vector<std::string> wholePipeline(llvm::TargetMachine &target) {
  std::vector<std::pair<std::string *, std::string>> limits;
  for (const std::string_view name : limitFlags) {
    std::string &value = textOption(name);
    limits.emplace_back(&value, std::exchange(value, {}));
  }
  PassList list;
  const std::unique_ptr<llvm::TargetPassConfig> config(target.createPassConfig(list));
  config->setDisableVerify(llcOptions().disableVerify);
  if (!config->addISelPasses())
    config->addMachinePasses();
  for (auto &[option, value] : limits)
    *option = std::move(value);
  return std::move(list.arguments);
}

} // namespace

Pipeline::Pipeline(Plugin plugin, Narrator &narrator, AssemblyReader &assembly)
    : plugin_(std::move(plugin)), narrator_(narrator), assembly_(assembly) {}

std::optional<std::string> Pipeline::countSkipped(llvm::TargetMachine &target, bool inputIsMir) {
  std::vector<std::string> passes;
  for (const std::string_view flag : limitFlags) {
    const std::string value = textOption(flag);
    if (value.empty())
      continue;
    if (passes.empty())
      passes = wholePipeline(target);
    const auto [name, number] = llvm::StringRef(value).split(',');
    unsigned left = parseNumber<unsigned>(number).value_or(0);
    const auto named = std::ranges::find_if(
        passes, [&, name = name](const std::string &it) { return it == name && left-- == 0; });
    if (named == passes.end())
      return notInPipeline(flag, value, llvm::count(passes, name));
    if (!flag.starts_with("start"))
      continue;
    for (const std::string &skipped : std::span(passes.begin(), named + (flag == "start-after")))
      ++instances_[skipped];
  }
  if (!inputIsMir && (instances_["finalize-isel"] > 0 || instances_["si-fix-sgpr-copies"] > 0))
    return "the run starts after instruction selection, and the input is IR; drop -start-*, or "
           "give MIR";
  return std::nullopt;
}

void Pipeline::askForVerifierPlaces() { keepVerifiers_ = turnOnVerifierPasses(); }

PassFacts Pipeline::describe(const llvm::Pass &pass) {
  const std::string argument = argumentOf(pass);
  return {.name = {argument, instances_[argument]++},
          .title = Shared(pass.getPassName().str()),
          .kind = isAssemblyPrinter(pass) ? PassKind::Assembly : PassKind::Machine,
          .role = roleOf(pass, argument)};
}

void Pipeline::add(llvm::Pass *pass) {
  if (hasEnded_) {
    leftOut_.emplace_back(pass);
    return;
  }
  PassFacts facts = describe(*pass);
  hasEnded_ = endsAtSelection_ && hasRole(facts.name.argument, PassRole::SelectsInstructions);
  if (facts.role != Role::IdleVerifier) {
    addStock(pass, std::move(facts));
    return;
  }
  if (lastStock_ != nullptr)
    lastStock_->verifiedAfter = true;
  if (keepVerifiers_)
    schedule(pass, std::move(facts));
  else
    delete pass;
}

void Pipeline::addNamed(llvm::Pass *pass) {
  PassFacts facts = describe(*pass);
  if (facts.role == Role::IdleVerifier) {
    facts.role = Role::Verifier;
    facts.name.instance = instances_["named verifier"]++;
  } else if (facts.role == Role::Analysis) {
    facts.role = Role::Work;
  }
  addStock(pass, std::move(facts));
}

void Pipeline::addStock(llvm::Pass *pass, PassFacts facts) {
  Substitution substitution = plugin_ ? plugin_(facts.name, *pass, narrator_) : Substitution();
  const auto addOwn = [this](std::vector<OwnPass> &passes) {
    for (OwnPass &own : passes) {
      PassFacts ownFacts{{own.argument, instances_[own.argument]++},
                         Shared(own.pass->getPassName().str()),
                         PassKind::Fix};
      schedule(own.pass.release(), std::move(ownFacts));
    }
  };
  if (facts.kind == PassKind::Assembly)
    assembly_.attach(*pass);
  addOwn(substitution.before);
  if (substitution.keepStock)
    schedule(pass, std::move(facts));
  else
    leftOut_.emplace_back(pass);
  addOwn(substitution.after);
}

void Pipeline::schedule(llvm::Pass *pass, PassFacts facts) {
  facts.id = pass->getPassID();
  PassFacts &kept = facts_.emplace_back(std::move(facts));
  byPass_[pass] = &kept;
  if (kept.role == Role::Work || kept.role == Role::Analysis)
    lastStock_ = &kept;
  PassManager::add(pass);
}

const PassFacts &Pipeline::factsOf(const llvm::Pass &pass) {
  PassFacts *&facts = byPass_[&pass];
  // The manager deletes an analysis that it already has, and the address may be used again.
  if (facts == nullptr || facts->id != pass.getPassID()) {
    facts = &facts_.emplace_back(describe(pass));
    facts->id = pass.getPassID();
  }
  return *facts;
}

} // namespace mirscope::capture
