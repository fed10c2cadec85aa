#include "analysis/compare/output_compare.h"

#include "analysis/compare/common_spelling.h"
#include "analysis/figures/printed_costs.h"
#include "mir/file.h"
#include "support/text.h"

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

/// The lines that are written for one symbol.
struct OutputPart {
  /// Empty for what belongs to the module.
  std::string name;
  bool isFunction = false;
  Lines lines;
};

std::string_view withoutComment(std::string_view line) {
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ';' && !quoted)
      return trim(line.substr(0, i));
    quoted = quoted != (line[i] == '"');
    i += line[i] == '\\' ? 1 : 0;
  }
  return trim(line);
}

std::vector<OutputPart> partsOfAssembly(std::string_view output) {
  std::vector<OutputPart> parts(1);
  bool inDebugSection = false;
  for (const std::string_view line : split(output, '\n')) {
    std::string_view text = withoutComment(line);
    if (startsWithAny(text, {".section", ".text", ".amdgpu_metadata"}))
      inDebugSection = contains(text, ".debug_");
    if (const std::size_t at = line.find("-- Begin function "); at != std::string::npos)
      parts.push_back({std::string(line.substr(line.find("function ", at) + 9)), true});
    else if (text.starts_with(".type") && text.ends_with(",@object"))
      parts.push_back({unquoted(trim(text.substr(5, text.size() - 13)))});
    else if (line.starts_with("  - ") || startsWithAny(line, {"amdhsa.", "\t.amdgpu_metadata"}) ||
             contains(text, ".AMDGPU.gpr_maximums"))
      parts.emplace_back();
    if (text.empty() || inDebugSection || startsWithAny(text, {".file", ".ident", ".loc\t"}))
      continue;
    parts.back().lines.emplace_back(text);
    // The metadata of a kernel.
    if (line.starts_with("    .name:") && consume(text, ".name:"))
      parts.back() = {unquoted(trim(text)), true, std::move(parts.back().lines)};
  }
  return parts;
}

/// The bodies of functions, in IR and MIR, are compared pass by pass.
std::vector<OutputPart> partsOfMir(std::string_view output) {
  const MirFile file = scanMirFile(output);
  std::vector<OutputPart> parts;
  for (const std::string_view line : split(file.module, '\n'))
    if (const std::string_view text = trim(line); line.starts_with("  @"))
      parts.push_back({unquoted(text.substr(1, text.find(" = ") - 1)), false, {std::string(text)}});
    else if (startsWithAny(line, {"  attributes ", "  module asm", "  target "}))
      parts.push_back({.lines = {std::string(text)}});
  for (const MirDocument &document : file.functions) {
    OutputPart &part = parts.emplace_back(OutputPart{document.name, true});
    for (const MirEntry &entry : document.entries)
      for (const std::string_view line : split(entry.value, '\n'))
        if (!isOneOf(entry.key, {"registers", "body"}) && !trim(line).empty())
          part.lines.push_back(std::string(entry.key).append(": ").append(trim(line)));
    for (const std::string_view line : split(document.body, '\n'))
      if (contains(line, "@"))
        part.lines.emplace_back(trim(line));
  }
  return parts;
}

std::vector<FinalCode> codeInAssembly(const Run &run, std::string_view output) {
  std::vector<FinalCode> functions;
  for (const PrintedAssembly &printed : splitAssembly(run, output)) {
    FinalCode &function = functions.emplace_back(FinalCode{printed.name});
    for (const std::string_view line : printed.lines) {
      if (line.ends_with("; -- End function"))
        break;
      if (std::optional<std::string> code = codeOfAssembly(line))
        function.lines.push_back(std::move(*code));
    }
  }
  return functions;
}

std::vector<FinalCode> codeInMir(std::string_view output) {
  std::vector<FinalCode> functions;
  const MirFile file = scanMirFile(output);
  for (const MirDocument &document : file.functions) {
    FinalCode &function = functions.emplace_back(FinalCode{document.name});
    for (const std::string_view line : split(document.body, '\n'))
      if (!trim(line).empty())
        function.lines.emplace_back(line.substr(line.starts_with("  ") ? 2 : 0));
  }
  return functions;
}

void renameSymbol(Lines &lines, const std::string &from, const std::string &to) {
  for (std::string &line : lines)
    for (std::size_t at = 0; from != to && (at = findName(line, from, at)) != std::string::npos;
         at += to.size())
      line.replace(at, from.size(), to);
}

bool isMirOutput(std::string_view output) { return output.starts_with("---"); }

Lines linesOfOutput(std::string_view output, const std::optional<std::string> &function) {
  std::vector<OutputPart> parts =
      isMirOutput(output) ? partsOfMir(output) : partsOfAssembly(output);
  Lines lines;
  const auto isWanted = [&](const OutputPart &part) {
    if (!function || part.isFunction)
      return !function || part.name == function;
    return !part.name.empty() && std::ranges::any_of(lines, [&](const std::string &line) {
      return containsName(line, part.name);
    });
  };
  for (bool grew = true; grew;) {
    grew = false;
    for (OutputPart &part : parts)
      if (!part.lines.empty() && isWanted(part)) {
        std::ranges::move(std::exchange(part.lines, {}), std::back_inserter(lines));
        grew = true;
      }
  }
  return lines;
}

} // namespace

std::vector<FinalCode> findFinalCode(const Run &run, const Run &other) {
  if (!run.output)
    return {};
  const std::string_view output = *run.output;
  const Form form = isMirOutput(output) ? Form::Mir : Form::Assembly;
  std::vector<FinalCode> functions =
      form == Form::Mir ? codeInMir(output) : codeInAssembly(run, output);
  if (mayDifferInSpelling(run, other))
    for (FinalCode &function : functions)
      respell(function.lines, form);
  return functions;
}

OutputComparison compareOutputs(const Run &a, const Run &b,
                                const std::optional<std::string> &function) {
  if (!a.output || !b.output || isMirOutput(*a.output) != isMirOutput(*b.output))
    return {};
  OutputComparison result{.a = linesOfOutput(*a.output, function),
                          .b = linesOfOutput(*b.output, function)};
  if (result.a.empty() || result.b.empty())
    return {};
  // Runs of one function each are paired whatever their names.
  if (a.functions.size() == 1 && b.functions.size() == 1)
    renameSymbol(result.b, b.functions[0].info.name, a.functions[0].info.name);
  result.agreement =
      sameButForNumbering(result.a, result.b) ? Agreement::Same : Agreement::Different;
  return result;
}

} // namespace mirscope
