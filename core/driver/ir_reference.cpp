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

IrReferences::IrReferences(const Run &run, std::stop_token stop)
    : header_(run.header), stop_(std::move(stop)) {
  // Each part runs the IR passes on the whole module.
  constexpr std::size_t smallestPart = 700;
  constexpr std::size_t mostParts = 8;
  const std::size_t size = std::max(smallestPart, (run.functions.size() / mostParts) + 1);
  for (const FunctionTrace &function : run.functions) {
    if (parts_.empty() || parts_.back().names.size() == size)
      parts_.emplace_back();
    parts_.back().names.insert(function.info.name);
  }
}

/// What the worker had said before it failed still counts.
IrReferences::Answers IrReferences::ask(const Names &names, bool wantsValues) const {
  const RunHeader &header = header_;
  if (header.compiler.origin != Compiler::Origin::Linked || header.input.content.empty() ||
      (header.input.kind != InputKind::Ir && header.input.kind != InputKind::Bitcode))
    return {};
  const Request request{.flags = header.flags, .flagsFromFile = true};
  const Job job{
      .header = {.input = header.input, .flags = resolveFlags(request, header.input).flags},
      .path = header.input.name,
      .needed = names,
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
  const std::string &name = function.info.name;
  const auto part =
      std::ranges::find_if(parts_, [&](const Part &it) { return it.names.contains(name); });
  if (part == parts_.end())
    return matching(ask({name}, false), function);
  const std::scoped_lock lock(part->mutex);
  if (!part->answers)
    part->answers = ask(part->names, false);
  Answers own;
  own.insert(part->answers->extract(name));
  return matching(own, function);
}

std::optional<IrReference> IrReferences::withValues(const FunctionTrace &function) const {
  return matching(ask({function.info.name}, true), function);
}

} // namespace mirscope
