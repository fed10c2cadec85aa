#include "driver/ir_reference.h"

#include "driver/flags.h"
#include "driver/frames.h"
#include "driver/messages.h"
#include "support/hash.h"
#include "support/installation.h"
#include "support/process.h"

#include <ranges>

namespace mirscope {
namespace {

std::optional<IrReference> matching(const std::map<std::string, std::string, std::less<>> &answers,
                                    const FunctionTrace &function) {
  const auto answer = answers.find(function.info.name);
  const auto passes = std::views::reverse(function.passes);
  const auto last =
      std::ranges::find_if(passes, [](const PassRef &pass) { return pass->ir != nullptr; });
  if (answer == answers.end() || last == passes.end())
    return std::nullopt;
  IrReference reference = unpackReference(answer->second);
  return reference.textHash == hashText((*last)->ir->text) ? std::optional(std::move(reference))
                                                           : std::nullopt;
}

} // namespace

/// What the worker had said before it failed still counts.
IrReferences::Answers IrReferences::ask(const FunctionTrace *only, bool wantsValues) const {
  const RunHeader &header = run_.header;
  if (header.compiler.origin != Compiler::Origin::Linked || header.input.content.empty() ||
      (header.input.kind != InputKind::Ir && header.input.kind != InputKind::Bitcode))
    return {};
  const Request request{.flags = header.flags, .flagsFromFile = true};
  const Job job{
      .header = {.input = header.input, .flags = resolveFlags(request, header.input).flags},
      .path = header.input.name,
      .function = only != nullptr ? std::optional(only->info.name) : std::nullopt,
      .verify = false,
      .evaluates = wantsValues ? Job::Evaluates::WithValues : Job::Evaluates::Yes};
  Answers answers;
  FrameReader reader;
  std::string function;
  const auto take = [&](FrameKind kind, std::string_view payload) {
    if (kind == FrameKind::Evaluated)
      function = payload;
    else if (kind == FrameKind::Reference)
      answers[function] = payload;
  };
  runProcess({.program = workerPath(),
              .arguments = {std::string(task::record)},
              .input = pack(job),
              .onOutput = [&](std::string_view bytes) { reader.read(bytes, take); },
              .stop = stop_,
              .silenceLimit = std::chrono::seconds(request.passTimeoutSeconds),
              .isWorker = true});
  return answers;
}

std::optional<IrReference> IrReferences::of(const FunctionTrace &function) {
  const FunctionTrace *only = run_.functions.size() == 1 ? &function : nullptr;
  return matching(answers_.get([&] { return ask(only, false); }), function);
}

std::optional<IrReference> IrReferences::withValues(const FunctionTrace &function) const {
  return matching(ask(&function, true), function);
}

} // namespace mirscope
