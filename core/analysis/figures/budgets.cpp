#include "analysis/figures/budgets.h"

#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

constexpr unsigned maxWorkGroupSize = 1024;
constexpr std::string_view wavesAttribute = "amdgpu-waves-per-eu";
constexpr std::string_view byTheCpu = "the CPU";

struct Budget {
  unsigned registers;
  std::string cause;
};

/// For both banks where they share a file, else for each.
Budget wholeVectorBudget(const isa::Processor &processor, const FunctionInfo &function) {
  const WaveTarget target = findWaveTarget(processor, function);
  const unsigned most = vectorBudget(processor, target.waves.least);
  if (const auto asked = numberIn(function.attributes, "amdgpu-num-vgpr")) {
    const unsigned wanted = processor.unifiedFile ? 2 * *asked : *asked;
    // With fewer than this, more waves would run than the function allows.
    const unsigned beyond = vectorBudget(processor, target.waves.most + 1);
    const bool bounded =
        vectorBudget(processor, target.waves.most) > vectorBudget(processor, processor.maxWaves);
    if (const unsigned given = std::max(wanted, bounded ? beyond + 1 : 0); given < most)
      return {given, "amdgpu-num-vgpr"};
  }
  if (most == processor.vectorsAddressable)
    return {most, std::string(byTheCpu)};
  if (most < vectorBudget(processor, target.forOneGroup))
    return {most, std::string(wavesAttribute)};
  return {most,
          fmt::format("the work-group size of up to {}", workGroupSizes(processor, function).most)};
}

/// One bank's share of a file that VGPRs and AGPRs have in common.
Budget shareOf(const Budget &whole, const FunctionInfo &function, Bank bank) {
  constexpr unsigned nameable = 256;
  constexpr std::string_view attribute = "amdgpu-agpr-alloc";
  const std::optional<unsigned> asked = numberIn(function.attributes, attribute);
  const unsigned least =
      std::min(asked ? roundUp(*asked, agprAlignment) : whole.registers / 2, nameable);
  const unsigned most =
      asked ? std::max(least, numberIn(function.attributes, attribute, 1).value_or(nameable))
            : least;
  const unsigned vgprs = std::min(whole.registers - std::min(least, whole.registers), nameable);
  const unsigned agprs = std::min(whole.registers - vgprs, most);
  const unsigned share = Load{0, vgprs, agprs, vgprs + agprs}[bank];
  if (share == whole.registers)
    return whole;
  if (share == nameable && bank != Bank::Av)
    return {share, std::string(byTheCpu)};
  return {share,
          whole.cause + (asked ? " and amdgpu-agpr-alloc" : ", with half kept for each bank")};
}

std::string vectorCause(const isa::Processor &processor, const FunctionInfo &function, Bank bank) {
  const Limits limits = limitsOf(function.subtarget);
  Budget budget = wholeVectorBudget(processor, function);
  if (processor.unifiedFile)
    budget = shareOf(budget, function, bank);
  else if (bank == Bank::Av && limits.agpr != 0U)
    budget.registers *= 2;
  // gfx908 keeps one VGPR back, to copy AGPRs through.
  return limits[bank] == budget.registers || limits[bank] == budget.registers - 1 ? budget.cause
                                                                                  : "";
}

std::string scalarCause(const isa::Processor &processor, const FunctionInfo &function) {
  // Up to this many of the budget go to VCC, the stack and the like.
  constexpr unsigned mostReserved = 18;
  constexpr unsigned forTraps = 16;
  const bool early = processor.generation < 8;
  const unsigned addressable = early ? 104 : 108;
  Budget budget{addressable, std::string(byTheCpu)};
  if (processor.fixedScalars) {
    budget.registers = *processor.fixedScalars;
  } else {
    const unsigned granule = early ? 8 : 16;
    const unsigned share = (early ? 512 : 800) / findWaveTarget(processor, function).waves.least;
    const bool traps = function.subtarget.has("trap-handler");
    const unsigned most = (share - (traps ? forTraps : 0)) / granule * granule;
    if (processor.generation < 10 && most < addressable)
      budget = {most, std::string(wavesAttribute)};
    if (const auto asked = numberIn(function.attributes, "amdgpu-num-sgpr");
        asked && *asked < budget.registers && function.subtarget.sgprLimit < *asked)
      budget = {*asked, "amdgpu-num-sgpr"};
  }
  const std::optional<unsigned> limit = function.subtarget.sgprLimit;
  return limit && *limit <= budget.registers && *limit + mostReserved >= budget.registers
             ? budget.cause
             : "";
}

} // namespace

std::optional<unsigned> numberIn(const TargetInfo &entries, std::string_view key,
                                 std::size_t position) {
  const auto entry = entries.find(key);
  if (entry == entries.end())
    return std::nullopt;
  const std::vector<std::string_view> numbers = split(entry->second, ',');
  return position < numbers.size() ? parseNumber<unsigned>(trim(numbers[position])) : std::nullopt;
}

Bounds workGroupSizes(const isa::Processor &processor, const FunctionInfo &function) {
  const auto least = numberIn(function.attributes, "amdgpu-flat-work-group-size", 0);
  const auto most = numberIn(function.attributes, "amdgpu-flat-work-group-size", 1);
  if (least && most && *least >= 1 && *least <= *most && *most <= maxWorkGroupSize)
    return {*least, *most};
  constexpr std::array<std::string_view, 6> graphics{"amdgpu_vs", "amdgpu_ls", "amdgpu_hs",
                                                     "amdgpu_es", "amdgpu_gs", "amdgpu_ps"};
  const bool oneWave = std::ranges::find(graphics, function.callingConvention) != graphics.end();
  return {1, oneWave ? processor.waveSize : maxWorkGroupSize};
}

// Like LLVM, this tries the two ends of the range and then grows the smaller one into the slots
// that it leaves free.
unsigned wavesByGroups(const isa::Processor &processor, Bounds sizes, unsigned ldsBytes) {
  const unsigned slots = processor.maxWaves * processor.simds;
  const auto groupsOf = [&](unsigned waves) {
    const unsigned bySlots = waves == 1 ? slots : std::min(slots / waves, processor.barriers);
    return std::min(bySlots, processor.ldsBytes / std::max(ldsBytes, 1U));
  };
  const unsigned small = divideUp(sizes.least, processor.waveSize);
  const unsigned large = divideUp(sizes.most, processor.waveSize);
  const unsigned groups = groupsOf(small);
  unsigned waves = large * groupsOf(large);
  if (waves < small * groups)
    waves = groups * std::min(large, slots / groups);
  return std::clamp(divideUp(waves, processor.simds), 1U, processor.maxWaves);
}

unsigned vectorBudget(const isa::Processor &processor, unsigned waves) {
  const unsigned granules = processor.vectorFile / waves / processor.vectorGranule;
  return std::min(granules * processor.vectorGranule, processor.vectorsAddressable);
}

WaveTarget findWaveTarget(const isa::Processor &processor, const FunctionInfo &function) {
  const Bounds sizes = workGroupSizes(processor, function);
  const unsigned declaredLds = numberIn(function.attributes, "amdgpu-lds-size").value_or(0);
  const unsigned reachable = wavesByGroups(processor, sizes, declaredLds);
  const unsigned forOneGroup =
      std::min(reachable, divideUp(divideUp(sizes.most, processor.waveSize), processor.simds));
  const unsigned least = numberIn(function.attributes, wavesAttribute, 0).value_or(0);
  const unsigned most =
      numberIn(function.attributes, wavesAttribute, 1).value_or(processor.maxWaves);
  const bool honoured =
      least >= forOneGroup && least <= std::min(reachable, most) && most <= processor.maxWaves;
  return {honoured ? Bounds{least, std::min(most, reachable)} : Bounds{forOneGroup, reachable},
          forOneGroup};
}

std::string limitCause(const FunctionInfo &function, Bank bank) {
  const std::optional<isa::Processor> processor = isa::findProcessor(function.subtarget);
  if (!processor)
    return {};
  return bank == Bank::Sgpr ? scalarCause(*processor, function)
                            : vectorCause(*processor, function, bank);
}

} // namespace mirscope
