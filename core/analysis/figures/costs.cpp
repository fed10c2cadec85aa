#include "analysis/figures/costs.h"

#include "analysis/figures/loops.h"
#include "analysis/figures/occupancy.h"
#include "analysis/pass_view.h"
#include "isa/opcode.h"
#include "support/text.h"

namespace mirscope {
namespace {

void countCodeCosts(const PassView &view, Costs &costs) {
  unsigned instrs = 0;
  view.after().forEachInstr([&](Row, const Instr &instr) {
    instrs += isa::isDebug(instr.opcode()) || isa::isBundleHeader(instr.opcode()) ? 0 : 1;
  });
  costs[Cost::Instrs] = instrs;
  costs[Cost::LoopSpills] = costs[Cost::LoopCrossings] = 0;
  for (const LoopFigures &loop : findLoops(view.after(), view.banks())) {
    *costs[Cost::LoopSpills] += loop.spilled + loop.reloaded;
    *costs[Cost::LoopCrossings] += loop.crossBank;
  }
}

std::optional<Occupancy> countRegisterCosts(const Run &run, const PassView &view, Costs &costs) {
  static const Pressure unneeded;
  const std::optional<Occupancy> occupancy =
      findOccupancy(run, view.function(), view.after(),
                    view.after().hasVirtualRegisters() ? view.pressure() : unneeded);
  if (occupancy) {
    costs[Cost::Sgprs] = occupancy->registers.sgpr;
    costs[Cost::Vgprs] = occupancy->registers.vgpr;
    costs[Cost::Agprs] = occupancy->registers.agpr;
    costs[Cost::Waves] = occupancy->waves;
  }
  return occupancy;
}

unsigned bytesOfStack(const Snapshot &snapshot) {
  std::uint64_t bytes = 0;
  for (const StackObject &object : snapshot.state.stack)
    bytes += object.bytes;
  return static_cast<unsigned>(bytes);
}

} // namespace

std::int64_t worsening(Cost cost, const Costs &a, const Costs &b) {
  const std::int64_t rise = a[cost] && b[cost] ? std::int64_t{*b[cost]} - *a[cost] : 0;
  return cost == Cost::Waves ? -rise : rise;
}

std::vector<FunctionIndex> emittedFunctions(const Run &run) {
  const auto hasCode = [](const FunctionTrace &it) {
    return !it.passes.empty() && it.passes.back()->mir;
  };
  const bool hasEnded =
      run.outcome.status == Outcome::Status::Done && std::ranges::any_of(run.functions, hasCode);
  std::vector<FunctionIndex> functions;
  for (std::size_t i = 0; i < run.functions.size(); ++i)
    if (!hasEnded || hasCode(run.functions[i]))
      functions.push_back(idAt<FunctionIndex>(i));
  return functions;
}

Costs findFinalCosts(const Run &run, FunctionIndex function, const PrintedCosts &printed) {
  const FunctionTrace &trace = run.function(function);
  const auto known = printed.find(trace.info.name);
  Costs costs = known != printed.end() ? known->second : Costs();
  if (const std::string &convention = trace.info.callingConvention;
      !costs.isKernel && !convention.empty())
    costs.isKernel =
        isOneOf(convention, {"amdgpu_kernel", "spir_kernel", "amdgpu_cs", "amdgpu_es", "amdgpu_gs",
                             "amdgpu_hs", "amdgpu_ls", "amdgpu_ps", "amdgpu_vs"});
  if (trace.passes.empty() || !trace.passes.back()->mir)
    return costs;
  const PassView view(run, function, idAt<PassIndex>(trace.passes.size() - 1));
  countCodeCosts(view, costs);
  if (!costs.arePrinted && !view.after().hasVirtualRegisters())
    if (const auto occupancy = countRegisterCosts(run, view, costs);
        occupancy && occupancy->upperBound())
      costs[Cost::Waves].reset();
  return costs;
}

std::optional<unsigned> CostsByPass::after(PassIndex pass, Cost cost) {
  const SnapshotRef &mir = run_.function(function_).pass(pass).mir;
  if (!mir)
    return std::nullopt;
  if (cost == Cost::Scratch)
    return bytesOfStack(*mir);
  const auto [entry, isNew] = (isOfRegisters(cost) ? ofRegisters_ : ofCode_).try_emplace(mir.get());
  if (isNew && isOfRegisters(cost))
    countRegisterCosts(run_, PassView(run_, function_, pass), entry->second);
  else if (isNew)
    countCodeCosts(PassView(run_, function_, pass), entry->second);
  return entry->second[cost == Cost::Bytes ? Cost::Instrs : cost];
}

} // namespace mirscope
