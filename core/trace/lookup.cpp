#include "trace/lookup.h"

#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace mirscope {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
  }
  return row.back();
}

PassIndex defaultPass(const FunctionTrace &function) {
  for (const bool needsMir : {true, false})
    for (std::size_t i = function.passes.size(); i-- > 0;) {
      const PassRun &pass = *function.passes[i];
      if (pass.changed && pass.kind != PassKind::Assembly && (pass.mir || !needsMir))
        return idAt<PassIndex>(i);
    }
  return idAt<PassIndex>(function.passes.size() - 1);
}

} // namespace

std::optional<std::string> nearestName(std::string_view name,
                                       const std::vector<std::string> &candidates) {
  const auto distance = [name](const std::string &other) { return editDistance(name, other); };
  const auto best = std::ranges::min_element(candidates, {}, distance);
  if (best == candidates.end() || distance(*best) > (name.size() / 2) + 1)
    return std::nullopt;
  return *best;
}

FunctionIndex findFunction(const Run &run, const std::optional<std::string> &name) {
  if (run.functions.empty())
    throw UserError(
        fmt::format("{}: no function was recorded; {}", run.header.input.name,
                    run.outcome.message.empty() ? "the input defines none" : run.outcome.message));
  std::vector<std::string> names;
  for (const FunctionTrace &function : run.functions) {
    if (!name || function.info.name == *name)
      return idAt<FunctionIndex>(names.size());
    names.push_back(function.info.name);
  }
  const std::string wanted = name.value_or("");
  if (const auto nearest = nearestName(wanted, names))
    throw UserError(fmt::format("no function is named '{}'; try '{}'", wanted, *nearest));
  constexpr std::size_t mostListed = 8;
  if (names.size() > mostListed) {
    names.resize(mostListed);
    names.emplace_back("...");
  }
  throw UserError(
      fmt::format("no function is named '{}'; try one of {}", wanted, fmt::join(names, ", ")));
}

PassIndex findPass(const FunctionTrace &function, const std::optional<std::string> &name) {
  if (function.passes.empty())
    throw UserError(fmt::format("no pass was recorded for {}", function.info.name));
  if (!name)
    return defaultPass(function);
  const std::size_t comma = name->rfind(',');
  const auto instance = parseNumber<unsigned>(std::string_view(*name).substr(comma + 1));
  const std::string argument = instance ? name->substr(0, comma) : *name;
  std::vector<std::string> labels;
  for (const PassRef &pass : function.passes) {
    const auto index = idAt<PassIndex>(labels.size());
    if (pass->name.argument == argument && (!instance || pass->name.instance == *instance))
      return index;
    labels.push_back(function.label(index));
  }
  const auto nearest = nearestName(*name, labels);
  throw UserError(fmt::format("no pass '{}' ran on {}; try {}", *name, function.info.name,
                              nearest ? "'" + *nearest + "'" : "--view passes for the list"));
}

Reg registerNamed(std::string_view name) {
  if (const std::optional<Reg> reg = parseReg(name))
    return *reg;
  throw UserError(fmt::format("--register: '{}' is no register; write it as MIR does", name));
}

} // namespace mirscope
