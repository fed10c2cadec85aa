#include "analysis/figures/occupancy.h"

#include "isa/opcode.h"
#include "isa/processor.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

using Strings = std::map<std::string, std::string, std::less<>>;

constexpr unsigned maxWorkGroupSize = 1024;
/// Where the files are one, the first AGPR comes at a multiple of this.
constexpr unsigned agprAlignment = 4;

constexpr unsigned divideUp(unsigned value, unsigned step) { return (value + step - 1) / step; }
constexpr unsigned roundUp(unsigned value, unsigned step) { return divideUp(value, step) * step; }
constexpr unsigned excess(unsigned value, unsigned limit) { return value - std::min(value, limit); }

/// One of the numbers in an entry such as `64,256`.
std::optional<unsigned> numberIn(const Strings &entries, std::string_view key,
                                 std::size_t position = 0) {
  const auto entry = entries.find(key);
  if (entry == entries.end())
    return std::nullopt;
  const std::vector<std::string_view> numbers = split(entry->second, ',');
  return position < numbers.size() ? parseNumber<unsigned>(trim(numbers[position])) : std::nullopt;
}

struct Range {
  unsigned least;
  unsigned most;
};

Range workGroupSizes(const isa::Processor &processor, const FunctionInfo &function) {
  const auto least = numberIn(function.attributes, "amdgpu-flat-work-group-size", 0);
  const auto most = numberIn(function.attributes, "amdgpu-flat-work-group-size", 1);
  if (least && most && *least >= 1 && *least <= *most && *most <= maxWorkGroupSize)
    return {*least, *most};
  constexpr std::array<std::string_view, 6> graphics{"amdgpu_vs", "amdgpu_ls", "amdgpu_hs",
                                                     "amdgpu_es", "amdgpu_gs", "amdgpu_ps"};
  const bool oneWave = std::ranges::find(graphics, function.callingConvention) != graphics.end();
  return {1, oneWave ? processor.waveSize : maxWorkGroupSize};
}

/// The waves on a SIMD at the best work-group size. Like LLVM, this tries the two ends of the range
/// and then grows the smaller one into the slots that it leaves free.
unsigned wavesByGroups(const isa::Processor &processor, Range sizes, unsigned ldsBytes) {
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

unsigned wavesByVectors(const isa::Processor &processor, unsigned count) {
  const unsigned allocated = roundUp(std::max(count, 1U), processor.vectorGranule);
  return std::clamp(processor.vectorFile / allocated, 1U, processor.maxWaves);
}

unsigned vectorBudget(const isa::Processor &processor, unsigned waves) {
  const unsigned granules = processor.vectorFile / waves / processor.vectorGranule;
  return std::min(granules * processor.vectorGranule, processor.vectorsAddressable);
}

/// Empty where any number of SGPRs allows that many waves.
std::optional<unsigned> scalarBudget(const isa::Processor &processor, unsigned waves) {
  // For 10 waves, then 9, and so on.
  constexpr std::array<unsigned, 5> early{48, 56, 64, 72, 80};
  constexpr std::array<unsigned, 3> late{80, 88, 100};
  const auto budgets = processor.generation < 8 ? std::span<const unsigned>(early) : late;
  const unsigned position = 10 - waves;
  if (processor.generation >= 10 || position >= budgets.size())
    return std::nullopt;
  return budgets[position];
}

unsigned wavesByScalars(const isa::Processor &processor, unsigned count) {
  unsigned waves = processor.maxWaves;
  while (count > scalarBudget(processor, waves).value_or(count))
    --waves;
  return waves;
}

/// `amdgpu-waves-per-eu` works by padding the VGPR count, and is ignored where it cannot be met.
unsigned wavesByAttribute(const isa::Processor &processor, const FunctionInfo &function,
                          Range sizes) {
  const unsigned declaredLds = numberIn(function.attributes, "amdgpu-lds-size").value_or(0);
  const unsigned reachable = wavesByGroups(processor, sizes, declaredLds);
  const unsigned forOneGroup =
      std::min(reachable, divideUp(divideUp(sizes.most, processor.waveSize), processor.simds));
  const unsigned least = numberIn(function.attributes, "amdgpu-waves-per-eu", 0).value_or(0);
  const unsigned most =
      numberIn(function.attributes, "amdgpu-waves-per-eu", 1).value_or(processor.maxWaves);
  const bool honoured =
      least >= forOneGroup && least <= std::min(reachable, most) && most <= processor.maxWaves;
  return wavesByVectors(processor,
                        vectorBudget(processor, honoured ? std::min(most, reachable) : reachable));
}

struct Usage {
  /// One more than the highest physical register of each bank.
  PerBank<unsigned> extent;
  bool vcc = false;
  bool flatScratch = false;
  /// Without this, the implicit use that every flat access has does not count.
  bool initialisesScratch = false;
  bool calls = false;
};

void noteOperands(const Listing &listing, Row row, Usage &usage) {
  const Syntax &syntax = listing.instr(row)->syntax();
  if (isa::isDebug(syntax.opcode))
    return;
  usage.calls = usage.calls || listing.has(row, Trait::Call);
  for (const Operand &operand : syntax.operands) {
    if (!operand.isReg())
      continue;
    const Reg reg = operand.reg();
    if (reg.file == RegFile::Sgpr || reg.file == RegFile::Vgpr || reg.file == RegFile::Agpr) {
      unsigned &extent = usage.extent[bankOf(reg)];
      extent = std::max(extent, reg.firstDword() + reg.dwords());
    }
    usage.vcc = usage.vcc || reg.file == RegFile::Vcc;
    usage.flatScratch = usage.flatScratch || ((!operand.isImplicit || usage.initialisesScratch) &&
                                              syntax.valueText(operand).starts_with("$flat_scr"));
  }
}

Usage findUsage(const Listing &listing) {
  const Strings &info = *listing.snapshot().state.info;
  Usage usage;
  usage.extent.sgpr = numberIn(info, "numWaveDispatchSGPRs").value_or(0);
  usage.extent.vgpr = numberIn(info, "numWaveDispatchVGPRs").value_or(0);
  usage.initialisesScratch = info.contains("argumentInfo.flatScratchInit");
  for (Row row{}; row != listing.end(); ++row)
    if (listing.instr(row) != nullptr)
      noteOperands(listing, row, usage);
  return usage;
}

/// The features that are on cannot tell "off" from "any", which also reserves the XNACK mask.
bool xnackIsOff(const Run &run) {
  return std::ranges::any_of(run.header.flags, [](const std::string &flag) {
    return flag == "-xnack" || contains(flag, "=-xnack") || contains(flag, ",-xnack");
  });
}

/// The special registers sit above the SGPRs in a fixed order, so the furthest one decides.
unsigned addedScalars(const Run &run, const isa::Processor &processor, const Usage &usage) {
  if (processor.generation < 10) {
    if (usage.flatScratch || processor.architectedScratch)
      return processor.generation < 8 ? 4 : 6;
    if (processor.supportsXnack && !xnackIsOff(run))
      return 4;
  }
  return usage.vcc ? 2 : 0;
}

unsigned vectorCount(const isa::Processor &processor, const PerBank<unsigned> &registers) {
  if (processor.unifiedFile && registers.agpr > 0)
    return roundUp(registers.vgpr, agprAlignment) + registers.agpr;
  return std::max(registers.vgpr, registers.agpr);
}

NextWave stepUp(const isa::Processor &processor, const Occupancy &now, unsigned ceiling) {
  const PerBank<unsigned> &used = now.registers;
  const unsigned vectors = vectorBudget(processor, now.waves + 1);
  NextWave next;
  next.fewer.sgpr = excess(used.sgpr, scalarBudget(processor, now.waves + 1).value_or(used.sgpr));
  next.fewer.vgpr = excess(used.vgpr, vectors);
  next.fewer.agpr = excess(used.agpr, vectors);
  if (processor.unifiedFile && used.agpr > 0) {
    next.fewer.agpr = std::min(used.agpr, excess(vectorCount(processor, used), vectors));
    const unsigned room = excess(vectors, used.agpr - next.fewer.agpr);
    next.fewer.vgpr = excess(used.vgpr, room);
  }
  const PerBank<unsigned> left{used.sgpr - next.fewer.sgpr, used.vgpr - next.fewer.vgpr,
                               used.agpr - next.fewer.agpr};
  next.waves = std::min({ceiling, wavesByScalars(processor, left.sgpr),
                         wavesByVectors(processor, vectorCount(processor, left))});
  return next;
}

} // namespace

std::string_view waveLimiterName(WaveLimiter limiter) {
  constexpr std::array<std::string_view, 6> names{
      "the hardware", "VGPRs", "SGPRs", "LDS", "the work-group size", "amdgpu-waves-per-eu"};
  return names.at(indexOf(limiter));
}

std::string Occupancy::figure() const {
  const std::string_view hedge = estimated ? "about " : "";
  return fmt::format("{}{} wave{}", upperBound ? "at most " : hedge, waves, waves == 1 ? "" : "s");
}

std::string Occupancy::describe() const {
  const bool withAgprs = limiter == WaveLimiter::Vgprs && registers.agpr > 0;
  std::string text = fmt::format("{} of {}, limited by {}{}", figure(), maxWaves,
                                 waveLimiterName(limiter), withAgprs ? " and AGPRs" : "");
  if (!next)
    return text;
  std::string_view joint = "; ";
  for (const Bank bank : pressureBanks)
    if (const unsigned fewer = next->fewer[bank]; fewer > 0) {
      text += fmt::format("{}{} fewer {}{}", joint, fewer, bankName(bank), fewer == 1 ? "" : "s");
      joint = " and ";
    }
  return fmt::format("{} would give {}", text, next->waves);
}

std::optional<Occupancy> findOccupancy(const Run &run, const FunctionInfo &function,
                                       const Listing &listing, const Pressure &pressure) {
  const std::optional<isa::Processor> processor = isa::findProcessor(function.subtarget);
  const Strings &info = *listing.snapshot().state.info;
  // With dynamic VGPRs a wave asks for registers as it runs, so the code does not fix their number.
  if (!processor || pressure.uncounted > 0 || listing.size() == 0 ||
      numberIn(info, "dynamicVGPRBlockSize").value_or(0) > 0)
    return std::nullopt;
  const Usage usage = findUsage(listing);
  const std::optional<unsigned> lds = numberIn(info, "ldsSize");
  Occupancy result{.waves = processor->maxWaves,
                   .maxWaves = processor->maxWaves,
                   .registers = usage.extent,
                   .estimated = listing.hasVirtualRegisters(),
                   .upperBound = usage.calls || !lds};
  if (result.estimated)
    result.registers = pressure.peak;
  result.registers.sgpr += addedScalars(run, *processor, usage);

  const auto limit = [&result](unsigned waves, WaveLimiter limiter) {
    if (waves < result.waves) {
      result.waves = waves;
      result.limiter = limiter;
    }
  };
  if (processor->fixedScalars)
    limit(wavesByScalars(*processor, *processor->fixedScalars), WaveLimiter::Hardware);
  const Range sizes = workGroupSizes(*processor, function);
  const unsigned withLds = wavesByGroups(*processor, sizes, lds.value_or(0));
  limit(withLds,
        withLds < wavesByGroups(*processor, sizes, 0) ? WaveLimiter::Lds : WaveLimiter::WorkGroup);
  limit(wavesByAttribute(*processor, function, sizes), WaveLimiter::Attribute);
  const unsigned ceiling = result.waves;
  limit(wavesByVectors(*processor, vectorCount(*processor, result.registers)), WaveLimiter::Vgprs);
  limit(wavesByScalars(*processor, result.registers.sgpr), WaveLimiter::Sgprs);
  if (result.waves < ceiling)
    result.next = stepUp(*processor, result, ceiling);
  return result;
}

std::optional<unsigned> printedOccupancy(const PassRun &pass) {
  for (const AssemblyLine &line : pass.assembly)
    if (std::string_view text = trim(line.text); consume(text, "; Occupancy: "))
      return parseNumber<unsigned>(text);
  return std::nullopt;
}

} // namespace mirscope
