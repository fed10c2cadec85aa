#include "import/dump_scanner.h"

#include "import/limits.h"
#include "import/logged_function.h"
#include "import/messages.h"
#include "import/spelling.h"
#include "support/error.h"
#include "support/text.h"

#include <utility>

namespace mirscope {

DumpScanner::DumpScanner(const std::string &name, Sinks sinks)
    : name_(name), sinks_(std::move(sinks)),
      splitter_(name, [this](std::string_view line) { readLine(line); }) {}

void DumpScanner::finish() {
  splitter_.finish();
  close();
}

void DumpScanner::open() {
  isOpen_ = true;
  isDiff_ = false;
  shape_ = {};
  // The strings keep their memory from one dump to the next.
  dump_ = {.line = splitter_.lineNumber(),
           .text = std::move(dump_.text),
           .textBefore = std::move(dump_.textBefore)};
  dump_.text.clear();
  dump_.textBefore.clear();
}

void DumpScanner::close() {
  if (std::exchange(isOpen_, false))
    sinks_.dump(dump_);
}

void DumpScanner::readLine(std::string_view line) {
  length_ = line.size();
  longest_ = std::max(longest_, length_);
  if (const auto at = findBanner(line)) {
    prefix_.learn(line.substr(0, *at));
    readBannerLine(line.substr(*at));
  } else if (const std::size_t opening = line.find(dumpOpening);
             opening != std::string_view::npos && !contains(line.substr(0, opening), "\"")) {
    readOpening(line, opening);
  } else if (isOpen_) {
    readDumpLine(prefix_.strip(line));
  } else {
    sinks_.other(prefix_.strip(line));
  }
}

void DumpScanner::readBannerLine(std::string_view text) {
  close();
  std::optional<Banner> banner = readBanner(text);
  if (!banner && contains(text, "*** IR Dump") &&
      !contains(text.substr(text.find("IR Dump")), " ***"))
    sinks_.brokenBanner(splitter_.lineNumber());
  if (!banner)
    return;
  open();
  if (!banner->rest.empty())
    dump_.text.append(std::exchange(banner->rest, {})).push_back('\n');
  const Banner::Kind kind = banner->kind;
  dump_.banner = std::move(banner);
  if (kind == Banner::Kind::Unchanged || kind == Banner::Kind::FilteredOut)
    close();
}

void DumpScanner::readOpening(std::string_view line, std::size_t at) {
  const std::string_view mark = prefix_.strip(line.substr(0, at));
  // A diff shows the first line twice where the properties changed.
  if (!isOpen_ || !isDiff_ || mark != "+" || !dump_.text.empty()) {
    if (!isOpen_ || dump_.isMachineCode || contains(dump_.text, "\n}\n")) {
      close();
      open();
      prefix_.learn(line.substr(0, at));
    }
    dump_.text.clear();
    dump_.isMachineCode = true;
    isDiff_ = dump_.banner && dump_.banner->reportsChanges && mark.size() == 1;
  }
  readDumpLine(isDiff_ && at > 0 ? line.substr(at - 1) : line.substr(at));
}

void DumpScanner::readDumpLine(std::string_view line) {
  if (!line.empty() && line.front() > '9' && Messages::isFatal(line))
    close();
  if (!isOpen_ || (!line.starts_with(' ') && !line.starts_with('\t') &&
                   withoutSlotIndex(line).size() == line.size() && Messages::isMessage(line))) {
    sinks_.other(line);
  } else if (dump_.isMachineCode && isBuildOutput(line)) {
    return;
  } else if (!dump_.isMachineCode) {
    dump_.text.append(line).push_back('\n');
  } else if (!isDiff_) {
    addMachineLine(line, dump_.text);
  } else if (!line.empty()) {
    if (line.front() != '+')
      addMachineLine(line.substr(1), dump_.textBefore);
    if (line.front() != '-')
      addMachineLine(line.substr(1), dump_.text);
  }
  if (dump_.isWhole)
    close();
  if (dump_.text.size() + dump_.textBefore.size() > limits::sourceBytes)
    throw UserError(limits::sourceTooLarge(fmt::format("{}:{}", name_, dump_.line)));
}

void DumpScanner::addMachineLine(std::string_view line, std::string &text) {
  const std::string_view code = withoutSlotIndex(line);
  dump_.hasSlotIndexes |= code.size() < line.size();
  if (code.empty() || code.front() == ';')
    return;
  if (!code.starts_with("  ") && trim(code).starts_with(dumpClosing))
    dump_.isWhole = true;
  else
    text.append(code).push_back('\n');
  if (dump_.isWhole || shape_.accepts(code))
    return;
  dump_.strangeLine = dump_.strangeLine.value_or(splitter_.lineNumber());
  longestStrange_ = std::max(longestStrange_, length_);
}

} // namespace mirscope
