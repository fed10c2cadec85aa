#include "driver/sed.h"

#include "support/error.h"
#include "support/text.h"

namespace mirscope {
namespace {

/// Adds each `s/A/B/` of `script`, and returns whether there was nothing else.
bool readSedScript(std::string_view script, std::vector<SedEdit> &edits) {
  while (consume(script, "s") && !script.empty()) {
    const char mark = script.front();
    const std::size_t middle = script.find(mark, 1);
    const std::size_t end = middle == std::string::npos ? middle : script.find(mark, middle + 1);
    if (end == std::string::npos)
      return false;
    SedEdit edit{std::string(script.substr(1, middle - 1)),
                 std::string(script.substr(middle + 1, end - middle - 1))};
    if (edit.from.empty() || edit.from.find_first_of(".[*^$\\") != std::string::npos ||
        edit.to.find_first_of("&\\") != std::string::npos)
      return false;
    script.remove_prefix(end + 1);
    edit.isGlobal = consume(script, "g");
    edits.push_back(std::move(edit));
    script = trim(script);
    if (!consume(script, ";") || script.empty())
      return script.empty();
    script = trim(script);
  }
  return false;
}

} // namespace

std::optional<SedCall> readSedCall(const std::vector<std::string> &words) {
  if (words.front() != "sed")
    return std::nullopt;
  SedCall call;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "-e")
      continue;
    if (call.edits.empty() || words[i - 1] == "-e") {
      if (!readSedScript(words[i], call.edits))
        return std::nullopt;
    } else if (call.file.empty() && !words[i].starts_with('-')) {
      call.file = words[i];
    } else {
      return std::nullopt;
    }
  }
  return call;
}

std::string applyEdits(std::string text, const std::vector<SedEdit> &edits) {
  const std::size_t mostBytes = (16 * text.size()) + (1 << 20);
  for (const SedEdit &edit : edits) {
    std::string edited;
    std::string_view rest = text;
    for (std::size_t at = 0; (at = rest.find(edit.from)) != std::string_view::npos;) {
      edited.append(rest.substr(0, at)).append(edit.to);
      rest.remove_prefix(at + edit.from.size());
      const std::string_view skipped = rest.substr(0, edit.isGlobal ? 0 : rest.find('\n'));
      edited.append(skipped);
      rest.remove_prefix(skipped.size());
      if (edited.size() > mostBytes)
        throw UserError("the sed of the RUN line makes the file over 16 times as long; run it "
                        "yourself, and open its output");
    }
    text = std::move(edited.append(rest));
  }
  return text;
}

} // namespace mirscope
