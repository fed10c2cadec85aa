#include "import/mir_view.h"

#include "import/mir_file.h"
#include "import/target_facts.h"
#include "support/text.h"

#include <deque>

namespace mirscope {
namespace {

/// Adds the properties that LLVM's parser works out from the body.
FunctionState stateOf(const MirFunction &function, const Body &body) {
  FunctionState state = function.state;
  for (const auto &[name, holds] :
       {std::pair{"NoPHIs", !body.hasPhis},
        {"IsSSA", body.isSsa},
        {"NoVRegs", !body.hasVirtualRegisters && function.options.classes.empty()}})
    if (holds && !function.denied.contains(name))
      state.properties.emplace(name);
  return state;
}

/// A dump lists all successors, so a block of one that lists none has none.
bool isFromDump(std::string_view body) {
  return contains(body, "; predecessors: ") || contains(body, "); %bb.");
}

} // namespace

Run viewMir(const Input &input, MirForm form, const std::vector<std::string> &flags) {
  std::vector<MirFunction> functions;
  if (form == MirForm::File)
    functions = readMirFile(input.content);
  else
    functions.push_back({.info = {.name = std::string(namelessFunction)},
                         .options = {.skipForeignLines = true},
                         .body = input.content});
  Run run{.header = {{Compiler::Origin::Unknown}, input, flags},
          .outcome = {Outcome::Status::Done}};
  Vocabulary vocabulary;
  std::deque<Body> bodies;
  for (const MirFunction &function : functions) {
    bodies.push_back(readBody(function.body, function.options, vocabulary));
    run.functions.push_back({function.info, {}});
  }
  if (functions.empty())
    return run;
  addTargetFacts(run, vocabulary, flags);
  for (std::size_t i = 0; i < functions.size(); ++i) {
    if (form == MirForm::File || !isFromDump(functions[i].body))
      inferSuccessors(bodies[i], *run.target);
    run.functions[i].passes.push_back(std::make_shared<const PassRun>(PassRun{
        .name = {"input"},
        .title = Shared<std::string>("Input"),
        .kind = PassKind::Input,
        .identity = Provenance::Inferred,
        .mir =
            Aligner(Numbering::Kept).follow(bodies[i].blocks, stateOf(functions[i], bodies[i]))}));
  }
  return run;
}

} // namespace mirscope
