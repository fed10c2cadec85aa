#include "reduce/definedness.h"

#include "driver/ir_reference.h"
#include "isa/opcode.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

std::string_view operationIn(std::string_view line) {
  if (const std::size_t equals = line.find(" = "); equals != std::string_view::npos)
    line.remove_prefix(equals + 3);
  consume(line, "tail ");
  return line.substr(0, line.find(' '));
}

} // namespace

Doubts doubtsInText(std::string_view code) {
  Doubts doubts;
  for (std::string_view line : split(code, '\n')) {
    line = trim(line.substr(0, line.find(';')));
    if (startsWithAny(line, {"!", "#", "declare ", "attributes "}))
      continue;
    const std::string_view operation = operationIn(line);
    const std::vector<std::string_view> operands = split(line, ',');
    for (std::size_t i = 0; i < operands.size(); ++i)
      for (const std::string_view word : {"undef", "poison", "null", "unreachable"})
        if (containsName(operands[i], word))
          doubts.insert(fmt::format("{} {} {}", operation, i, word));
    if (isa::isImplicitDef(operation))
      doubts.emplace(operation);
    if (isOneOf(operation, {"udiv", "sdiv", "urem", "srem"}) && operands.size() > 1 &&
        isOneOf(trim(operands[1]), {"0", "zeroinitializer"}))
      doubts.insert(fmt::format("{} by 0", operation));
    if (contains(line, "@llvm.assume(i1 false"))
      doubts.insert("assume false");
  }
  return doubts;
}

Doubts doubtsInRun(const Run &run) {
  Doubts doubts;
  IrReferences references(run, {});
  for (const FunctionTrace &function : run.functions) {
    if (function.passes.empty())
      continue;
    for (const Complaint &complaint :
         function.passes.front()->details->complaints.value_or(std::vector<Complaint>()))
      doubts.insert(complaint.message);
    if (const auto reference = references.of(function);
        reference && reference->obstacle == undefinedBehaviour)
      doubts.insert(reference->obstacle);
  }
  return doubts;
}

} // namespace mirscope
