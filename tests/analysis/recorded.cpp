#include "analysis/recorded.h"

#include "analysis/tokens.h"
#include "load/load.h"
#include "support/text.h"
#include "trace/lookup.h"

namespace mirscope::test {

Recorded::Recorded(const Request &request) : trace_(load(request)) {
  if (run().outcome.status != Outcome::Status::Done ||
      run().header.compiler.origin != Compiler::Origin::Linked)
    throw std::runtime_error(run().outcome.message + run().outcome.diagnostics +
                             (run().notes.empty() ? "" : run().notes.front()));
}

Recorded Recorded::body(std::string_view body, const std::string &cpu, const std::string &passes) {
  std::string mir = "---\nname: f\ntracksRegLiveness: true\nmachineFunctionInfo:\n"
                    "  scratchRSrcReg: '$sgpr96_sgpr97_sgpr98_sgpr99'\n"
                    "  stackPtrOffsetReg: '$sgpr32'\nbody: |\n";
  for (const std::string_view line : split(trim(body), '\n'))
    mir.append(trim(line).starts_with("bb.") ? "  " : "    ").append(trim(line)).append("\n");
  return Recorded({.content = Input{"f.mir", InputKind::Mir, mir + "...\n"},
                   .flags = {{"-mtriple=amdgcn", "-mcpu=" + cpu, "-run-pass=" + passes}}});
}

Recorded Recorded::ir(const std::string &text, const std::string &cpu) {
  return Recorded({.content = Input{"f.ll", InputKind::Ir, text},
                   .flags = {{"-mtriple=amdgcn", "-mcpu=" + cpu}}});
}

const PassView &Recorded::after(const std::optional<std::string> &pass) {
  return *views_.emplace_back(
      std::make_shared<PassView>(run(), FunctionIndex{}, findPass(run().functions.at(0), pass)));
}

Row rowWith(const Listing &listing, std::string_view text) {
  for (Row row{}; row < listing.end(); ++row)
    if (listing.instr(row) != nullptr && contains(rowText(listing, row, TextStyle::Exact), text))
      return row;
  throw std::runtime_error("no row holds " + std::string(text) + " in\n" +
                           printBody(listing.snapshot()));
}

} // namespace mirscope::test
