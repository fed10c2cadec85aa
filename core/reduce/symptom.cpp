#include "reduce/symptom.h"

#include "check/check.h"
#include "mir/syntax.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

std::string lastingWords(std::string_view sentence) {
  std::string kept;
  for (const std::string_view word : split(sentence.substr(0, sentence.find('\n')), ' '))
    if (word.find_first_of("0123456789%$_/") == std::string_view::npos && !word.starts_with("lane"))
      kept.append(" ").append(word);
  return kept;
}

Symptom symptomOf(const Run &run, const Finding &finding) {
  const std::string_view severity = severityName(finding.severity);
  const std::string opcode = finding.instr && finding.instr->isMir
                                 ? std::string(parseInstruction(finding.instr->text).opcode)
                                 : "";
  return {finding.function, finding.pass,
          fmt::format("{} {}{}", severity, opcode, lastingWords(finding.message)),
          fmt::format("{}: {} on {}", severity,
                      run.function(finding.position.function).label(finding.position.pass),
                      finding.function),
          finding.message};
}

/// The first two of LLVM's own functions in a stack dump.
std::string topFrames(std::string_view diagnostics) {
  std::string frames;
  const std::size_t start =
      std::min(diagnostics.rfind("Call stack"), diagnostics.rfind("Stack dump"));
  for (const std::string_view line :
       split(diagnostics.substr(std::min(start, diagnostics.size())), '\n')) {
    const std::string_view frame = line.substr(0, line.find('('));
    const std::string_view name = frame.substr(frame.rfind(' ') + 1);
    if (contains(name, "::") && !contains(name, "sys::") && std::ranges::count(frames, ' ') < 2)
      frames.append(" ").append(name);
  }
  return frames;
}

Symptom symptomOf(const Outcome &outcome) {
  const PassName pass = outcome.pass.value_or(PassName());
  return {outcome.function, pass,
          fmt::format("crash{}{}", lastingWords(outcome.message), topFrames(outcome.diagnostics)),
          pass.argument.empty() ? "failure"
                                : fmt::format("failure: {} on {}", pass.argument, outcome.function),
          outcome.message};
}

} // namespace

std::vector<Symptom> findSymptoms(const Run &run, const std::stop_token &stop) {
  const CheckReport report = checkRun(run, {}, {stop});
  std::vector<Symptom> symptoms;
  std::ptrdiff_t wrong = 0;
  for (const Finding *finding : report.findings()) {
    symptoms.push_back(symptomOf(run, *finding));
    wrong += finding->severity == Severity::Wrong ? 1 : 0;
  }
  if (run.outcome.status == Outcome::Status::Failed)
    symptoms.insert(symptoms.begin() + wrong, symptomOf(run.outcome));
  return symptoms;
}

} // namespace mirscope
