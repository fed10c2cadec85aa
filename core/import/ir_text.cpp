#include "import/ir_text.h"

#include "support/text.h"

#include <algorithm>

namespace mirscope {
namespace {

using Attributes = decltype(FunctionInfo::attributes);

/// Takes a string from the front of `rest`, which is just past its opening quote.
std::string takeString(std::string_view &rest) {
  std::string text;
  while (!rest.empty() && !consume(rest, "\"")) {
    const auto code = rest.size() > 2 && rest.front() == '\\'
                          ? parseNumber<unsigned char>(rest.substr(1, 2), 16)
                          : std::nullopt;
    text += code ? static_cast<char>(*code) : rest.front();
    rest.remove_prefix(code ? 3 : 1);
  }
  return text;
}

void readAttributes(std::string_view rest, Attributes &attributes) {
  for (std::size_t at = rest.find('"'); at != std::string::npos; at = rest.find('"')) {
    const std::string_view before = rest.substr(0, at);
    rest.remove_prefix(at + 1);
    const std::string key = takeString(rest);
    if (!before.ends_with("section ") && !before.ends_with("gc ") && !before.ends_with('$'))
      attributes[key] = consume(rest, "=\"") ? takeString(rest) : "";
  }
}

std::string callingConventionOf(std::string_view head) {
  for (const std::string_view word : split(head, ' '))
    if (word.starts_with("amdgpu_") || word.starts_with("spir_") || word.ends_with("cc"))
      return std::string(word);
  return "ccc";
}

class IrReader {
public:
  IrModule read(std::string_view text) {
    for (const std::string_view line : split(text, '\n')) {
      if (open_ == nullptr)
        readTopLevel(line);
      else if (line.size() < 8 && trim(line) == "}")
        close(line);
    }
    if (open_ != nullptr) {
      module_.isCutOff = true;
      module_.functions.pop_back();
    }
    for (std::size_t i = 0; i < module_.functions.size(); ++i) {
      FunctionInfo &info = module_.functions[i].info;
      info.subtarget.triple = module_.triple;
      for (const std::string_view word : split(tails_[i], ' '))
        if (const auto group = groups_.find(word); group != groups_.end())
          readAttributes(group->second, info.attributes);
    }
    return std::move(module_);
  }

private:
  void readTopLevel(std::string_view line) {
    std::string_view rest = trim(line);
    const bool comment = rest.starts_with("; Function Attrs");
    if (consume(rest, "define ")) {
      open_ = comment_ != nullptr ? comment_ : line.data();
      readDefinition(rest);
      if (rest.ends_with('}'))
        close(line);
    } else if (consume(rest, "target triple = \"")) {
      module_.triple = takeString(rest);
      module_.isWhole = true;
    } else if (consume(rest, "attributes ")) {
      groups_[rest.substr(0, rest.find(' '))] = rest;
      module_.isWhole = true;
    } else if (rest.starts_with("; ModuleID")) {
      module_.isWhole = true;
    }
    comment_ = comment ? line.data() : nullptr;
  }

  void readDefinition(std::string_view rest) {
    const std::size_t at = std::min(rest.find('@'), rest.size());
    FunctionInfo info{.callingConvention = callingConventionOf(rest.substr(0, at))};
    rest = rest.substr(std::min(at + 1, rest.size()));
    info.name =
        consume(rest, "\"") ? takeString(rest) : std::string(rest.substr(0, rest.find('(')));
    std::size_t depth = 0;
    const auto *tail = std::ranges::find_if(rest, [&](char c) {
      depth += c == '(' ? 1 : 0;
      return c == ')' && --depth == 0;
    });
    tails_.emplace_back(tail, rest.end());
    readAttributes(tails_.back(), info.attributes);
    module_.functions.push_back({std::move(info), {}});
  }

  void close(std::string_view lastLine) {
    module_.functions.back().text = {open_, lastLine.end()};
    open_ = nullptr;
  }

  IrModule module_;
  /// Where the function that is being read begins.
  const char *open_ = nullptr;
  const char *comment_ = nullptr;
  /// For each function, what follows its parameters.
  std::vector<std::string_view> tails_;
  std::unordered_map<std::string_view, std::string_view> groups_;
};

bool isDigit(char c) { return c >= '0' && c <= '9'; }

} // namespace

IrModule readIr(std::string_view text) { return IrReader().read(text); }

IrRef makeIrText(std::string_view function) {
  IrText ir{std::string(function) + '\n'};
  for (const std::string_view line : split(function, '\n')) {
    // Deeper lines are debug records and the cases of a switch.
    if (line.size() < 3 || !line.starts_with("  ") || contains(" ];", line.substr(2, 1)))
      continue;
    ++ir.instrs;
    ir.phis += contains(line, " = phi ") ? 1 : 0;
  }
  return std::make_shared<const IrText>(std::move(ir));
}

bool sameIr(std::string_view a, std::string_view b) {
  a = trim(a);
  b = trim(b);
  while (a != b) {
    const auto at = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    std::size_t start = at;
    while (start > 0 && isDigit(a[start - 1]))
      --start;
    if (start == 0 || (a[start - 1] != '!' && a[start - 1] != '#'))
      return false;
    a = {std::find_if_not(a.begin() + at, a.end(), isDigit), a.end()};
    b = {std::find_if_not(b.begin() + at, b.end(), isDigit), b.end()};
  }
  return true;
}

} // namespace mirscope
