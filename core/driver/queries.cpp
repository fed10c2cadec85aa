#include "driver/queries.h"

#include "driver/frames.h"
#include "driver/messages.h"
#include "driver/subarch.h"
#include "passes/passes.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/process.h"

#include <fmt/format.h>

namespace mirscope {

namespace {

std::string askWorker(std::string_view task, std::string_view question, std::string_view failure) {
  FrameReader reader;
  std::string answer;
  const auto take = [&](FrameKind kind, std::string_view payload) {
    if (kind == FrameKind::Rejected)
      throw UserError(std::string(payload));
    if (kind == FrameKind::Output)
      answer = payload;
  };
  const ProcessExit exit =
      runProcess({.program = workerPath(),
                  .arguments = {std::string(task)},
                  .input = question,
                  .onOutput = [&](std::string_view bytes) { reader.read(bytes, take); },
                  .isWorker = true});
  if (!exit.succeeded())
    throw UserError(fmt::format("LLVM {} {}", exit.describe(), failure));
  return answer;
}

} // namespace

TargetAnswer describeTarget(TargetQuestion question) {
  for (FunctionInfo &function : question.functions)
    if (Subtarget &given = function.subtarget; const auto target = translateTriple(given.triple)) {
      given.triple = target->triple;
      given.cpu = given.cpu.empty() ? target->cpu : given.cpu;
    }
  return unpackAnswer(askWorker(task::describeTarget, pack(question),
                                "when asked about the target; check -mtriple, -mcpu and -mattr"));
}

std::string disassemble(std::string_view bitcode) {
  return askWorker(task::disassemble, bitcode, "as it read the bitcode");
}

std::vector<std::string> passesForStage(const FunctionState &state) {
  const auto has = [&](std::string_view property) { return state.properties.contains(property); };
  if (has("Legalized") && !has("Selected"))
    return {has("RegBankSelected") ? "instruction-select" : "regbankselect"};
  const Stage virtualStage = has("IsSSA") ? Stage::Ssa : Stage::Virtual;
  std::vector<std::string> names;
  for (const KnownPass &pass : passTable())
    if (pass.roles.has(PassRole::Suggested) &&
        pass.stage == (has("NoVRegs") ? Stage::Allocated : virtualStage))
      names.emplace_back(pass.name);
  return names;
}

} // namespace mirscope
