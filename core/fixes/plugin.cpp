#include "fixes/plugin.h"

#include "fix_catalog/catalog.h"
#include "fixes/algorithms.h"
#include "fixes/host_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace mirscope::fixes {
namespace {

enum class Where : std::uint8_t { Before, Instead, After };

/// One place in the pipeline for one of a fix's passes. Of the rows that share a `pass`, the first
/// that the pipeline reaches is taken.
struct Placement {
  std::string_view fix;
  /// Empty for every mode.
  std::optional<FixMode> mode;
  Where where;
  std::string_view stock;
  /// Its name in a trace.
  std::string_view pass;
  std::string_view title;
  void (*run)(Context &context);
  Contract contract;
};

constexpr Placement earlyInitExec(Where where, std::string_view stock) {
  return {"init-exec", FixMode::Off,         where,         stock,
          "init-exec", "Initial EXEC setup", lowerInitExec, Contract::KeepsBlocks};
}

constexpr Placement emitterModel(std::string_view stock) {
  return {"implicit-def",      {},
          Where::Before,       stock,
          "implicit-def",      "A model on MIR of how undefined copies are emitted",
          foldUndefinedCopies, Contract::KeepsBlocks};
}

constexpr std::array placements{
    Placement{"agpr-copy", std::nullopt, Where::Instead, "postrapseudos", "agpr-copy",
              "Expansion of copies and pseudos", expandAgprCopies, Contract::AsStock},
    Placement{"init-exec", FixMode::On, Where::Instead, "si-wqm", "init-exec",
              "Initial EXEC setup and whole quad mode", lowerInitExecInWholeQuadPass,
              Contract::AsStock},
    earlyInitExec(Where::After, "finalize-isel"),
    earlyInitExec(Where::Before, "localstackalloc"),
    earlyInitExec(Where::Before, "si-wqm"),
    Placement{"implicit-def", std::nullopt, Where::Instead, "amdgpu-isel", "implicit-def",
              "Instruction selection", selectWithUndefinedCopies, Contract::AsStock},
    emitterModel("machinedomtree"),
    emitterModel("si-fix-sgpr-copies"),
    emitterModel("si-i1-copies"),
    Placement{"remat-subreg", std::nullopt, Where::Before, "register-coalescer", "remat-subreg",
              "Rematerialization of copies", rematerializeCopies, Contract::KeepsIntervals},
    Placement{"phi-copies", std::nullopt, Where::Instead, "phi-node-elimination", "phi-copies",
              "PHI elimination", eliminatePhis, Contract::AsStock},
    Placement{"phi-copies", std::nullopt, Where::Instead, "si-lower-control-flow",
              "phi-copies-end-cf", "Lowering of control flow pseudos", lowerControlFlow,
              Contract::AsStock}};

} // namespace

capture::Plugin makePlugin(const FixChoice &choice) {
  const FixInfo &fix = findFix(choice);
  const auto placed = std::make_shared<std::set<std::string_view>>();
  return [&fix, mode = choice.mode, placed](const PassName &name, llvm::Pass &stock,
                                            capture::Narrator &narrator) {
    capture::Substitution result;
    const auto *row = std::ranges::find_if(placements, [&](const Placement &candidate) {
      return candidate.fix == fix.name && candidate.stock == name.argument &&
             candidate.mode.value_or(mode) == mode;
    });
    if (row == placements.end() || !placed->insert(row->pass).second)
      return result;
    HostedAlgorithm algorithm{
        row->run, row->contract, mode,
        fmt::format("{} ({}: {})", row->title, fix.change, fixModeName(mode))};
    (row->where == Where::After ? result.after : result.before)
        .push_back({std::string(row->pass), makeHostPass(std::move(algorithm), stock, narrator)});
    result.keepStock = row->where != Where::Instead;
    return result;
  };
}

} // namespace mirscope::fixes
