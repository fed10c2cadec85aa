#include "load/upgrade.h"

#include "driver/queries.h"

#include <algorithm>

namespace mirscope {
namespace {

bool hasRoles(const OpcodeInfo &info) {
  return std::ranges::any_of(info.operands,
                             [](const OperandInfo &it) { return it.role != OperandRole::None; });
}

void addRoles(Run &run) {
  TargetQuestion question;
  for (const auto &entry : run.target->opcodes)
    question.opcodes.push_back(entry.first);
  const TargetAnswer answer = describeTarget(question);
  auto table = std::make_shared<TargetTable>(*run.target);
  for (const auto &[name, described] : answer.table.opcodes) {
    std::vector<OperandInfo> &operands = table->opcodes[name].operands;
    if (operands.size() != described.operands.size())
      continue;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      operands[i].role = described.operands[i].role;
      operands[i].elementBits = described.operands[i].elementBits;
    }
  }
  run.target = std::move(table);
}

void markError(Run &run) {
  const Outcome &outcome = run.outcome;
  if (outcome.status != Outcome::Status::Failed ||
      run.header.compiler.origin != Compiler::Origin::Linked)
    return;
  for (FunctionTrace &function : run.functions)
    for (PassRef &pass : function.passes)
      if (function.info.name == outcome.function && pass->name == outcome.pass &&
          pass->details->error.empty()) {
        auto marked = std::make_shared<PassRun>(*pass);
        marked->details.edit().error = outcome.message;
        pass = std::move(marked);
      }
}

} // namespace

void upgrade(Trace &trace) {
  for (Run &run : trace.runs)
    if (!run.target->opcodes.empty() &&
        std::ranges::none_of(run.target->opcodes, [](auto &it) { return hasRoles(it.second); })) {
      addRoles(run);
      markError(run);
    }
}

} // namespace mirscope
