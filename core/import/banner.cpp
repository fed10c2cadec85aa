#include "import/banner.h"

#include "import/vocabulary.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace mirscope {
namespace {

/// For a pass that is not registered under a name: `MIR Printing Pass` gives `mir-printing-pass`.
std::string nameFromTitle(std::string_view title) {
  std::string name;
  for (const unsigned char c : title)
    if (std::isalnum(c) != 0)
      name += static_cast<char>(std::tolower(c));
    else if (!name.empty() && name.back() != '-')
      name += '-';
  return name.empty() ? "unnamed" : name;
}

/// The argument of `Title (argument)`, or empty.
std::string_view argumentOf(std::string_view text) {
  const std::size_t open = text.rfind(" (");
  if (open == std::string::npos || !text.ends_with(')') ||
      text.find(' ', open + 1) != std::string::npos)
    return {};
  return text.substr(open + 2, text.size() - open - 3);
}

LoggedPass readPass(std::string_view text) {
  if (const std::string_view argument = argumentOf(text); !argument.empty()) {
    const KnownPass *known = findKnownPass(argument);
    return {std::string(known != nullptr ? known->name : argument),
            std::string(text.substr(0, text.rfind(" (")))};
  }
  // `-print-pass-numbers` gives `12-SomePass`.
  if (const std::size_t dash = text.find_first_not_of("0123456789");
      dash != std::string::npos && dash > 0 && text[dash] == '-')
    text.remove_prefix(dash + 1);
  // Live variables set kill flags, so the pass that asks for them stands for them.
  const std::string_view required = "LiveVariablesAnalysis";
  const bool asks = text.starts_with("RequireAnalysisPass<") && contains(text, required);
  if (const KnownPass *known = findKnownPass(asks ? required : text))
    return {std::string(known->name), std::string(text)};
  // A comma would be read as the start of an instance number.
  const std::string_view head = text.substr(0, text.find('<'));
  return {head.empty() || contains(head, " ") ? nameFromTitle(text) : std::string(head),
          std::string(text)};
}

/// Where ` on UNIT` begins. A title may hold ` on ` too, and so may the name of a function.
std::size_t findUnit(std::string_view text) {
  const std::size_t first = text.find(" on ");
  for (std::size_t at = first; at != std::string::npos; at = text.find(" on ", at + 1))
    if (!argumentOf(text.substr(0, at)).empty())
      return at;
  const bool isClass = !contains(text.substr(0, std::min(first, text.find('<'))), " ");
  return isClass || argumentOf(text).empty() ? first : std::string::npos;
}

void readUnit(std::string_view unit, Banner &banner) {
  constexpr std::string_view inFunction = " in function ";
  if (unit == "[module]")
    banner.onModule = true;
  else if (unit.starts_with("loop ") && contains(unit, inFunction))
    banner.function = unit.substr(unit.find(inFunction) + inFunction.size());
  else if (!unit.starts_with('('))
    banner.function = unit;
  else if (unit.ends_with(')') && !contains(unit, ", "))
    banner.function = unit.substr(1, unit.size() - 2);
}

} // namespace

bool LoggedPass::selectsInstructions() const {
  // The selectors of other targets are not in the table.
  return hasRole(argument, PassRole::SelectsInstructions) ||
         (findKnownPass(argument) == nullptr && argument.ends_with("-isel"));
}

std::optional<std::size_t> findBanner(std::string_view line) {
  const std::size_t at = line.find("*** IR ");
  // After a quote it is a string in the code.
  if (at == std::string::npos || contains(line.substr(0, at), "\""))
    return std::nullopt;
  const std::string_view before = line.substr(0, at);
  return before.ends_with("# ") || before.ends_with("; ") ? at - 2 : at;
}

std::optional<Banner> readBanner(std::string_view text) {
  const bool onMachineCode = consume(text, "# ");
  const bool isComment = consume(text, "; ");
  const std::size_t end = text.find(" ***");
  if (end == std::string::npos || !text.starts_with("*** IR Dump "))
    return std::nullopt;
  Banner banner{.rest = text.substr(end + 4)};
  text = text.substr(0, end + 1);
  consume(text, "*** IR Dump ");
  text = trim(text);
  if (text.starts_with("At Start"))
    return Banner{.kind = Banner::Kind::Start};
  if (consume(text, "Before "))
    banner.kind = Banner::Kind::Before;
  else if (!consume(text, "After ") || text.ends_with(" (invalidated)"))
    return std::nullopt;
  if (consumeEnd(text, " omitted because no change"))
    banner.kind = Banner::Kind::Unchanged;
  else if (consumeEnd(text, " filtered out"))
    banner.kind = Banner::Kind::FilteredOut;

  // A function such as `@0` has no name in a log.
  const bool isNameless = !onMachineCode && (consumeEnd(text, " on") || consumeEnd(text, " on "));
  const std::size_t unit = onMachineCode || isNameless ? std::string::npos : findUnit(text);
  banner.pass = readPass(text.substr(0, unit));
  if (unit != std::string::npos)
    readUnit(text.substr(unit + 4), banner);
  else if (isNameless && banner.kind == Banner::Kind::Unchanged)
    banner.function = namelessFunction;
  banner.reportsChanges = (isNameless || unit != std::string::npos) && !isComment;
  // `-print-module-scope` prints the module, and says what the pass ran on.
  if (consume(banner.rest, " (function: ") && consumeEnd(banner.rest, ")"))
    banner.function = banner.rest;
  if (!banner.rest.starts_with("define ") && !banner.rest.starts_with("; Function Attrs"))
    banner.rest = {};
  return banner;
}

} // namespace mirscope
