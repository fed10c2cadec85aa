#include "isa/processor.h"

#include "isa/name_patterns.h"

#include <algorithm>
#include <array>

namespace mirscope::isa {
namespace {

constexpr unsigned kibibyte = 1024;

/// Vector registers are given for wave32 from generation 10 on; a wave64 takes two of each.
struct Family {
  std::string_view names;
  unsigned generation;
  unsigned maxWaves;
  unsigned vectorFile;
  unsigned vectorGranule;
  unsigned ldsKibibytes;
};

constexpr std::array families{
    Family{" gfx600 gfx601 gfx602 tahiti pitcairn verde oland hainan ", 6, 10, 256, 4, 32},
    Family{" gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 kaveri hawaii kabini mullins bonaire ", 7,
           10, 256, 4, 64},
    Family{" gfx801 gfx802 gfx803 gfx805 gfx810 carrizo iceland tonga tongapro fiji polaris10 "
           "polaris11 stoney ",
           8, 10, 256, 4, 64},
    Family{" gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90c gfx9-generic ", 9, 10, 256, 4, 64},
    Family{" gfx90a gfx940 gfx941 gfx942 gfx9-4-generic ", 9, 8, 512, 8, 64},
    Family{" gfx950 ", 9, 8, 512, 8, 160},
    Family{" gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic ", 10, 20, 1024, 8, 64},
    Family{" gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic ", 10, 16,
           1024, 16, 64},
    Family{" gfx1102 gfx1103 gfx1150 gfx1152 gfx1153 gfx11-generic ", 11, 16, 1024, 16, 64},
    Family{" gfx1100 gfx1101 gfx1151 ", 11, 16, 1536, 24, 64},
    Family{" gfx1200 gfx1201 gfx12-generic ", 12, 16, 1536, 24, 64},
    Family{" gfx1250 gfx1251 ", 12, 16, 1024, 16, 320}};

bool lists(std::string_view names, const std::string &cpu) {
  return names.find(' ' + cpu + ' ') != std::string_view::npos;
}

const Family *findFamily(const std::string &cpu) {
  const auto *family =
      std::ranges::find_if(families, [&](const Family &each) { return lists(each.names, cpu); });
  return family != families.end() ? family : nullptr;
}

void applyModes(const Subtarget &subtarget, Processor &processor) {
  processor.waveSize = subtarget.waveSize.value_or(subtarget.has("wavefrontsize64") ? 64 : 32);
  if (processor.waveSize == 64) {
    processor.vectorFile /= 2;
    processor.vectorGranule /= 2;
  }
  if (subtarget.cpu.starts_with("gfx125")) {
    processor.vectorsAddressable = processor.vectorFile;
  } else if (subtarget.has("cumode")) {
    processor.simds /= 2;
  } else {
    processor.ldsBytes *= 2;
    processor.barriers *= 2;
  }
}

} // namespace

std::optional<unsigned> findGeneration(const std::string &cpu) {
  const Family *family = findFamily(cpu);
  if (family != nullptr)
    return family->generation;
  return cpu.starts_with("generic") || cpu.empty() ? std::optional(6U) : std::nullopt;
}

std::optional<Chip> findChip(const Subtarget &subtarget) {
  static constexpr Table<Chip> named{{Chip::Gfx908, "gfx908"},
                                     {Chip::Gfx90a, "gfx90a"},
                                     {Chip::Gfx942, "gfx94* gfx9-4-generic"},
                                     {Chip::Gfx950, "gfx950"},
                                     {Chip::Gfx103, "gfx103* gfx10-3-generic"},
                                     {Chip::Gfx115, "gfx115*"},
                                     {Chip::Gfx125, "gfx125*"}};
  constexpr unsigned oldest = 6;
  constexpr std::array byGeneration{Chip::Gfx6,   Chip::Gfx7,  Chip::Gfx8, Chip::Gfx9,
                                    Chip::Gfx101, Chip::Gfx11, Chip::Gfx12};
  const std::optional<unsigned> generation = findGeneration(subtarget.cpu);
  if (!generation || !subtarget.waveSize || subtarget.triple.starts_with("r600"))
    return std::nullopt;
  // HSA needs flat addresses, so its default CPU is the first that has them.
  if (findFamily(subtarget.cpu) == nullptr && contains(subtarget.triple, "amdhsa"))
    return Chip::Gfx7;
  return firstFit(named, subtarget.cpu).value_or(byGeneration.at(*generation - oldest));
}

std::optional<Processor> findProcessor(const Subtarget &subtarget) {
  const std::string &cpu = subtarget.cpu;
  const Family *family = findFamily(cpu);
  if (family == nullptr || subtarget.waveSize == 0U)
    return std::nullopt;
  const bool unified = family->generation == 9 && family->vectorFile == 512;
  Processor processor{.generation = family->generation,
                      .waveSize = 64,
                      .maxWaves = family->maxWaves,
                      .vectorFile = family->vectorFile,
                      .vectorGranule = family->vectorGranule,
                      .vectorsAddressable = unified ? 512U : 256U,
                      .unifiedFile = unified,
                      .supportsXnack =
                          family->generation == 9 || lists(" gfx801 gfx810 carrizo stoney ", cpu),
                      .architectedScratch = unified && cpu != "gfx90a",
                      .simds = 4,
                      .ldsBytes = family->ldsKibibytes * kibibyte,
                      .barriers = 16,
                      .groupLdsBytes = family->ldsKibibytes * kibibyte};
  if (lists(" gfx802 gfx805 iceland tonga tongapro ", cpu))
    processor.fixedScalars = 96;
  if (processor.generation >= 10)
    applyModes(subtarget, processor);
  return processor;
}

} // namespace mirscope::isa
