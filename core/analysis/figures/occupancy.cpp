#include "analysis/figures/occupancy.h"

#include "analysis/figures/budgets.h"
#include "isa/opcode.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

constexpr unsigned excess(unsigned value, unsigned limit) { return value - std::min(value, limit); }

unsigned wavesByVectors(const isa::Processor &processor, unsigned count) {
  const unsigned allocated = roundUp(std::max(count, 1U), processor.vectorGranule);
  return std::clamp(processor.vectorFile / allocated, 1U, processor.maxWaves);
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

/// `amdgpu-waves-per-eu` works by padding the VGPR count.
unsigned wavesByAttribute(const isa::Processor &processor, const FunctionInfo &function) {
  return wavesByVectors(processor,
                        vectorBudget(processor, findWaveTarget(processor, function).waves.most));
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
  const TargetInfo &info = *listing.snapshot().state.info;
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
/// A flag comes after the function's own features, and the last word holds.
bool xnackIsOff(const Run &run, const FunctionInfo &function) {
  const auto own = function.attributes.find("target-features");
  std::string features = own != function.attributes.end() ? own->second : "";
  for (const std::string &flag : run.header.flags)
    features += "," + flag.substr(flag.find('=') + 1);
  bool off = false;
  for (const std::string_view feature : split(features, ','))
    off = feature == "-xnack" || (off && feature != "+xnack");
  return off;
}

/// The special registers sit above the SGPRs in a fixed order, so the furthest one decides.
unsigned addedScalars(const isa::Processor &processor, const Usage &usage, bool xnack) {
  if (processor.generation < 10) {
    if (usage.flatScratch || processor.architectedScratch)
      return processor.generation < 8 ? 4 : 6;
    if (processor.supportsXnack && xnack)
      return 4;
  }
  return usage.vcc ? 2 : 0;
}

unsigned vectorCount(const isa::Processor &processor, const PerBank<unsigned> &registers) {
  if (processor.unifiedFile && registers.agpr > 0)
    return roundUp(registers.vgpr, agprAlignment) + registers.agpr;
  return std::max(registers.vgpr, registers.agpr);
}

/// What the allocator will take if it wastes none: VGPRs first, and never more than it may.
PerBank<unsigned> estimateRegisters(const Pressure &pressure, const Limits &limits) {
  const auto capped = [&](Bank bank, unsigned wanted) {
    return std::min(wanted, limits[bank].value_or(wanted));
  };
  unsigned vgprs = 0;
  for (const PerBank<unsigned> &live : pressure.rows)
    vgprs = std::max(vgprs, live.vgpr + live.av);
  vgprs = capped(Bank::Vgpr, vgprs);
  return {capped(Bank::Sgpr, pressure.peak.sgpr), vgprs,
          capped(Bank::Agpr, std::max(pressure.peak.agpr, excess(pressure.load.av, vgprs)))};
}

NextWave stepUp(const isa::Processor &processor, const Occupancy &now, unsigned ceiling,
                unsigned added) {
  const PerBank<unsigned> &used = now.registers;
  const unsigned vectors = vectorBudget(processor, now.waves + 1);
  NextWave next{
      .limits = {std::nullopt, vectors, vectors, processor.unifiedFile ? vectors : 2 * vectors}};
  if (const std::optional<unsigned> scalars = scalarBudget(processor, now.waves + 1))
    next.limits.sgpr = excess(*scalars, added);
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
  return fmt::format("{}{}", upperBound() ? "at most " : hedge, counted(waves, "wave"));
}

std::string Occupancy::describe() const {
  const bool withAgprs = limiter == WaveLimiter::Vgprs && registers.agpr > 0;
  std::string text = fmt::format("{} of {}, limited by {}{}", figure(), maxWaves,
                                 waveLimiterName(limiter), withAgprs ? " and AGPRs" : "");
  if (lds != LdsSize::Known)
    return text + (lds == LdsSize::SetByLaunch ? "; its launch sets the LDS size"
                                               : "; the LDS size is unknown");
  if (!next)
    return text;
  // Which bank the allocator will take them from is not known yet.
  if (estimated && next->fewer.agpr > 0 && next->fewer.sgpr == 0)
    return fmt::format("{}; {} would give {}", text,
                       counted(next->fewer.vgpr + next->fewer.agpr, "fewer vector register"),
                       next->waves);
  std::string_view joint = "; ";
  for (const Bank bank : pressureBanks)
    if (const unsigned fewer = next->fewer[bank]; fewer > 0) {
      text += fmt::format("{}{}", joint, counted(fewer, fmt::format("fewer {}", bankName(bank))));
      joint = " and ";
    }
  return fmt::format("{} would give {}", text, next->waves);
}

std::optional<Occupancy> findOccupancy(const Run &run, const FunctionInfo &function,
                                       const Listing &listing, const Pressure &pressure,
                                       const Launch &launch) {
  const std::optional<isa::Processor> processor = isa::findProcessor(function.subtarget);
  const TargetInfo &info = *listing.snapshot().state.info;
  // With dynamic VGPRs a wave asks for registers as it runs, so the code does not fix their number.
  if (!processor || pressure.uncounted > 0 || listing.size() == 0 ||
      numberIn(info, "dynamicVGPRBlockSize").value_or(0) > 0)
    return std::nullopt;
  const Usage usage = findUsage(listing);
  const std::optional<unsigned> ownLds = numberIn(info, "ldsSize");
  const auto entry = info.find("isEntryFunction");
  Occupancy result{.waves = processor->maxWaves,
                   .maxWaves = processor->maxWaves,
                   .registers = usage.extent,
                   .estimated = listing.hasVirtualRegisters(),
                   .sharesWave = usage.calls || (entry != info.end() && entry->second == "false")};
  if (!launch.ldsBytes && (!ownLds || function.dynamicLds != false))
    result.lds = function.dynamicLds == true ? LdsSize::SetByLaunch : LdsSize::Unknown;
  if (result.estimated) {
    const PerBank<unsigned> estimate = estimateRegisters(pressure, limitsOf(function.subtarget));
    for (const Bank bank : pressureBanks)
      result.registers[bank] = std::max(result.registers[bank], estimate[bank]);
  }
  const unsigned added = addedScalars(*processor, usage, !xnackIsOff(run, function));
  result.registers.sgpr += added;

  const auto limit = [&result](unsigned waves, WaveLimiter limiter) {
    if (waves < result.waves) {
      result.waves = waves;
      result.limiter = limiter;
    }
  };
  if (processor->fixedScalars)
    limit(wavesByScalars(*processor, *processor->fixedScalars), WaveLimiter::Hardware);
  const Bounds sizes = workGroupSizes(*processor, function);
  const unsigned launched =
      function.dynamicLds == false ? 0 : std::min(launch.ldsBytes.value_or(0), processor->ldsBytes);
  const unsigned withLds = wavesByGroups(*processor, sizes, ownLds.value_or(0) + launched);
  limit(withLds,
        withLds < wavesByGroups(*processor, sizes, 0) ? WaveLimiter::Lds : WaveLimiter::WorkGroup);
  limit(wavesByAttribute(*processor, function), WaveLimiter::Attribute);
  const unsigned ceiling = result.waves;
  limit(wavesByVectors(*processor, vectorCount(*processor, result.registers)), WaveLimiter::Vgprs);
  limit(wavesByScalars(*processor, result.registers.sgpr), WaveLimiter::Sgprs);
  if (result.waves < ceiling && result.lds == LdsSize::Known)
    result.next = stepUp(*processor, result, ceiling, added);
  return result;
}

std::string findLaunchFault(const FunctionTrace &function, const Launch &launch) {
  const std::optional<isa::Processor> processor = isa::findProcessor(function.info.subtarget);
  const SnapshotRef last = function.passes.empty() ? nullptr : function.passes.back()->mir;
  if (!processor || !last || !launch.ldsBytes || function.info.dynamicLds == false)
    return {};
  const std::uint64_t total =
      std::uint64_t{*launch.ldsBytes} + numberIn(*last->state.info, "ldsSize").value_or(0);
  if (total <= processor->groupLdsBytes)
    return {};
  return fmt::format("a work-group would take {} bytes of LDS, and {} has {} for each", total,
                     function.info.subtarget.cpu, processor->groupLdsBytes);
}

std::optional<unsigned> printedOccupancy(const PassRun &pass) {
  for (const AssemblyLine &line : pass.details->assembly)
    if (std::string_view text = trim(line.text); consume(text, "; Occupancy: "))
      return parseNumber<unsigned>(text);
  return std::nullopt;
}

} // namespace mirscope
