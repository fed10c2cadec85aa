#include "import/messages.h"

#include "support/text.h"

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

constexpr std::size_t mostDiagnostics = std::size_t{64} << 10U;
constexpr std::size_t mostReports = 100;
constexpr std::string_view verifierHeadline = "*** Bad machine code: ";

/// Whether `words` are in the line, and not within a string of the code.
bool says(std::string_view line, std::string_view words) {
  const std::size_t at = line.find(words);
  return at != std::string::npos && !contains(line.substr(0, at), "\"");
}

bool givesCause(std::string_view line) {
  return line.starts_with("LLVM ERROR:") || line.starts_with("UNREACHABLE executed") ||
         says(line, "error in backend:") || says(line, ": Assertion ");
}

} // namespace

bool Messages::isFatal(std::string_view line) {
  return line.starts_with("PLEASE submit") || line.starts_with("Stack dump:") || givesCause(line);
}

bool Messages::isMessage(std::string_view line) {
  // A function or a block may be named `error`.
  if (contains(line, "# Machine code for ") || contains(line, "; preds = ") ||
      line.ends_with("; No predecessors!"))
    return false;
  return isFatal(line) || line.starts_with(verifierHeadline) || says(line, "warning: ") ||
         says(line, "error: ") || says(line, "remark: ") || says(line, "note: ") ||
         line.ends_with("(ignoring processor)") || line.ends_with("(ignoring feature)");
}

void Messages::read(std::string_view line) {
  if (isFatal(line) && !crash_)
    crash_.emplace();
  const bool isDetail = !reports_.empty() && line.starts_with("- ");
  if ((crash_ || isDetail || isMessage(line)) && diagnostics_.size() < mostDiagnostics)
    diagnostics_.append(line.substr(0, mostDiagnostics)).push_back('\n');
  if (crash_)
    readStackDump(line);
  else if (says(line, "error: ") && isMessage(line) && errors_.size() < mostReports)
    errors_.emplace_back(line);
  if (consume(line, verifierHeadline) && reports_.size() < mostReports) {
    reports_.push_back({{std::string(line.substr(0, line.rfind(" ***")))}});
  } else if (isDetail && reports_.back().complaint.detail.size() < mostDiagnostics) {
    VerifierReport &report = reports_.back();
    report.complaint.detail.append(line).push_back('\n');
    if (report.function.empty() && consume(line, "- function:"))
      report.function = trim(line);
    else if (report.instr.empty() && consume(line, "- instruction:"))
      report.instr = trim(line);
  }
}

std::vector<VerifierReport> Messages::takeReports() { return std::exchange(reports_, {}); }

void Messages::readStackDump(std::string_view line) {
  if (crash_->cause.empty() && givesCause(line))
    crash_->cause = line;
  // Each entry is numbered, and the innermost comes last.
  line = trim(line.substr(std::min(line.find_first_not_of("0123456789."), line.size())));
  if (consume(line, "Program arguments:")) {
    const std::vector<std::string_view> words = split(trim(line), ' ');
    crash_->arguments.assign(words.begin(), words.end());
  } else if (consume(line, "Running pass ") && line.size() > 1) {
    const std::string separator = line.front() + std::string(" on function ") + line.front();
    const std::size_t at = line.find(separator, 1);
    if (at == std::string::npos)
      return;
    crash_->pass = line.substr(1, at - 1);
    std::string_view function = line.substr(at + separator.size());
    function = function.substr(0, function.rfind(line.front()));
    consume(function, "@");
    crash_->function = consume(function, "\"") ? function.substr(0, function.rfind('"')) : function;
  }
}

} // namespace mirscope
