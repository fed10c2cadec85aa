#include "check/edits.h"

#include "check/file_pair.h"
#include "load/load.h"
#include "support/text.h"

namespace mirscope::test {
namespace {

mirscope::Run loadBody(const std::string &body, const std::string &cpu) {
  std::string text = "---\nname: f\nbody: |\n  bb.0:\n    liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3, "
                     "$sgpr4, $sgpr5\n";
  for (const std::string_view line : split(body, ';'))
    text.append(trim(line).starts_with("bb.") ? "  " : "    ").append(trim(line)).append("\n");
  return load({.content = Input{"f.mir", InputKind::Mir, text + "...\n"},
               .flags = {{"-mtriple=amdgcn", "-mcpu=" + cpu, "-run-pass=none"}},
               .verify = false})
      .run();
}

} // namespace

mirscope::Run edited(const std::string &body, const TextEdits &edits, const std::string &cpu) {
  std::string changed = body;
  for (const auto &[from, to] : edits)
    changed.replace(changed.find(from), from.size(), to);
  return joinPair(loadBody(body, cpu), loadBody(changed, cpu));
}

PassCheck checkEdit(const std::string &body, const TextEdits &edits, const std::string &cpu) {
  return checkRun(edited(body, edits, cpu)).passes.at(0);
}

std::string blamed(const PassCheck &check) {
  return check.findings.empty() ? std::string(verdictName(check.verdict))
                                : check.findings.front().instr->text;
}

} // namespace mirscope::test
