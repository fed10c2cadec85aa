#include "analysis/figures/printed_costs.h"

#include "support/text.h"

#include <fmt/format.h>

#include <span>
#include <unordered_map>
#include <utility>

namespace mirscope {
namespace {

/// Works out sums and maxima of numbers and symbols.
class AssemblerSymbols {
public:
  explicit AssemblerSymbols(std::string_view assembly) {
    for (std::string_view line : split(assembly, '\n'))
      if (consume(line, "\t.set ") || consume(line, ".set "))
        if (const std::string_view name = takeName(line); consume(line, ", "))
          symbols_[name].formula = line;
  }

  std::optional<std::uint64_t> valueOf(std::string_view formula, unsigned depth = 0) {
    const std::optional<std::uint64_t> value = takeSum(formula, depth);
    return trim(formula).empty() ? value : std::nullopt;
  }

private:
  struct Symbol {
    std::string_view formula;
    std::optional<std::uint64_t> value;
  };

  static std::string_view takeName(std::string_view &rest) {
    const std::string_view name =
        rest.substr(0, rest.starts_with('"') ? rest.find('"', 1) + 1 : rest.find_first_of("+(), "));
    rest.remove_prefix(name.size());
    return name;
  }

  std::optional<std::uint64_t> takeSum(std::string_view &rest, unsigned depth) {
    constexpr unsigned deepest = 500;
    std::uint64_t sum = 0;
    do {
      const auto term = depth < deepest ? takeTerm(rest, depth + 1) : std::nullopt;
      if (!term)
        return std::nullopt;
      sum += *term;
    } while (consume(rest, "+"));
    return sum;
  }

  std::optional<std::uint64_t> takeTerm(std::string_view &rest, unsigned depth) {
    if (consume(rest, "max(") || consume(rest, "(")) {
      std::uint64_t most = 0;
      do {
        const auto value = takeSum(rest, depth);
        if (!value)
          return std::nullopt;
        most = std::max(most, *value);
      } while (consume(rest, ", "));
      return consume(rest, ")") ? std::optional(most) : std::nullopt;
    }
    const std::string_view name = takeName(rest);
    const auto known = symbols_.find(name);
    if (known == symbols_.end())
      return parseNumber<std::uint64_t>(name);
    if (Symbol &symbol = known->second; !symbol.formula.empty())
      symbol.value = valueOf(std::exchange(symbol.formula, {}), depth);
    return known->second.value;
  }

  std::unordered_map<std::string_view, Symbol> symbols_;
};

constexpr auto costComments =
    std::to_array<std::pair<std::string_view, Cost>>({{"; codeLenInByte = ", Cost::Bytes},
                                                      {"; NumSgprs: ", Cost::Sgprs},
                                                      {"; TotalNumSgprs: ", Cost::Sgprs},
                                                      {"; NumVgprs: ", Cost::Vgprs},
                                                      {"; NumAgprs: ", Cost::Agprs},
                                                      {"; ScratchSize: ", Cost::Scratch},
                                                      {"; Occupancy: ", Cost::Waves}});

Costs readComments(const PrintedAssembly &function, AssemblerSymbols &symbols) {
  Costs costs;
  for (std::string_view line : function.lines) {
    if (line == "; Kernel info:" || line == "; Function info:") {
      costs.isKernel = line == "; Kernel info:";
      costs.arePrinted = true;
      // A processor without AGPRs has no line for them.
      costs[Cost::Agprs] = 0;
    }
    for (const auto &[comment, cost] : costComments)
      if (costs.arePrinted && consume(line, comment))
        costs[cost] = symbols.valueOf(line);
  }
  return costs;
}

bool givesSymbol(std::string_view line) { return trim(line).starts_with(".type\t__unnamed_"); }

/// By the line that gives each its symbol.
std::map<std::string_view, std::string_view> numberedFunctionsOf(const Run &run) {
  std::map<std::string_view, std::string_view> names;
  for (const FunctionTrace &function : run.functions)
    if (isNumberedFunction(function.info.name))
      for (const PassRef &pass : function.passes)
        if (const auto line =
                std::ranges::find_if(pass->details->assembly, givesSymbol, &AssemblyLine::text);
            line != pass->details->assembly.end())
          names.emplace(trim(line->text), function.info.name);
  return names;
}

} // namespace

std::vector<PrintedAssembly> splitAssembly(const Run &run, std::string_view assembly) {
  constexpr std::string_view begin = "; -- Begin function";
  std::vector<PrintedAssembly> functions;
  for (const std::string_view line : split(assembly, '\n')) {
    if (const std::size_t at = line.find(begin); at != std::string_view::npos)
      functions.push_back({std::string(line.substr(std::min(at + begin.size() + 1, line.size())))});
    else if (!functions.empty())
      functions.back().lines.push_back(line);
  }
  const auto numbered = numberedFunctionsOf(run);
  unsigned nameless = 0;
  for (PrintedAssembly &function : functions) {
    if (!function.name.empty())
      continue;
    function.nameInLog = nthOfName(namelessFunction, ++nameless);
    const auto symbol = std::ranges::find_if(function.lines, givesSymbol);
    const auto known =
        symbol != function.lines.end() ? numbered.find(trim(*symbol)) : numbered.end();
    function.name = known != numbered.end() ? known->second : function.nameInLog;
  }
  return functions;
}

PrintedCosts readPrintedCosts(const Run &run) {
  std::string recorded;
  for (const FunctionTrace &function : run.functions)
    for (const PassRef &pass : run.output ? std::span<const PassRef>() : function.passes)
      for (const AssemblyLine &line : pass->details->assembly)
        recorded.append(line.text).push_back('\n');
  const std::string_view assembly = run.output ? *run.output : recorded;
  AssemblerSymbols symbols(assembly);
  PrintedCosts costs;
  for (const PrintedAssembly &function : splitAssembly(run, assembly))
    costs.emplace(function.name, readComments(function, symbols));
  return costs;
}

} // namespace mirscope
