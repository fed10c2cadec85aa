#include "analysis/figures/occupancy.h"
#include "analysis/recordings.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "harness/real_code.h"
#include "load/load.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace mirscope::test {
namespace {

struct Kernel {
  PerBank<unsigned> registers;
  unsigned ldsBytes = 0;
  std::string attributes;
};

std::string moduleOf(const std::vector<Kernel> &kernels) {
  std::string text;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const Kernel &kernel = kernels[i];
    std::string clobbers =
        fmt::format("~{{s{}}},~{{v{}}}", kernel.registers.sgpr - 1, kernel.registers.vgpr - 1);
    if (kernel.registers.agpr > 0)
      clobbers += fmt::format(",~{{a{}}}", kernel.registers.agpr - 1);
    text += fmt::format("define amdgpu_kernel void @k{}() {} {{\n"
                        "  call void asm sideeffect \"\", \"{}\"()\n",
                        i, kernel.attributes, clobbers);
    if (kernel.ldsBytes > 0)
      text += fmt::format("  store volatile i8 0, ptr addrspace(3) @lds{}\n", i);
    text += fmt::format("  ret void\n}}\n@lds{} = addrspace(3) global [{} x i8] poison\n", i,
                        std::max(kernel.ldsBytes, 1U));
  }
  return text;
}

std::vector<Kernel> randomKernels(bool withAgprs) {
  std::mt19937 random(5);
  const auto upTo = [&](unsigned most) { return 1 + static_cast<unsigned>(random() % most); };
  std::vector<Kernel> kernels(40);
  for (Kernel &kernel : kernels) {
    kernel.registers = {upTo(96), upTo(upTo(2) == 1 ? 32 : 256),
                        withAgprs && upTo(2) == 1 ? upTo(upTo(256)) : 0};
    kernel.ldsBytes = upTo(3) == 1 ? upTo(upTo(65536)) : 0;
    const unsigned size = upTo(upTo(1024));
    if (upTo(4) > 1)
      kernel.attributes += fmt::format(R"("amdgpu-flat-work-group-size"="{},{}" )",
                                       upTo(2) == 1 ? size : upTo(size), size);
    const unsigned waves = upTo(12);
    if (upTo(3) == 1)
      kernel.attributes += fmt::format(R"("amdgpu-waves-per-eu"="{},{}")", upTo(waves), waves);
  }
  return kernels;
}

std::vector<unsigned> llcOccupancies(const std::string &module, std::vector<std::string> flags) {
  const ProgramResult result = runLlc(std::move(flags), module);
  std::vector<unsigned> figures;
  for (std::string_view line : split(result.out, '\n'))
    if (consume(line, "; Occupancy: "))
      figures.push_back(parseNumber<unsigned>(line).value_or(0));
  return figures;
}

std::optional<Occupancy> finalOccupancy(const Run &run, std::size_t function) {
  const FunctionTrace &trace = run.functions[function];
  const PassView view(run, idAt<FunctionIndex>(function), idAt<PassIndex>(trace.passes.size() - 1));
  return findOccupancy(run, trace.info, view.after(), view.pressure());
}

class OccupancyOn : public testing::TestWithParam<std::string_view> {
protected:
  static std::vector<std::string> flags() {
    const std::vector<std::string_view> words = split(GetParam(), ' ');
    std::vector<std::string> all{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + std::string(words[0])};
    if (words.size() > 1)
      all.push_back("-mattr=" + std::string(words[1]));
    return all;
  }
  static bool hasAgprs() {
    return GetParam().starts_with("gfx9") && !GetParam().starts_with("gfx900");
  }
};

TEST_P(OccupancyOn, AgreesWithLlcAndSoDoesItsAdvice) {
  const std::vector<Kernel> kernels = randomKernels(hasAgprs());
  const mirscope::Run run = recordText("k.ll", moduleOf(kernels), flags());
  const std::vector<unsigned> expected = llcOccupancies(moduleOf(kernels), flags());
  ASSERT_EQ(run.functions.size(), kernels.size()) << run.outcome.diagnostics;
  ASSERT_EQ(expected.size(), kernels.size());

  std::vector<Kernel> trimmed;
  std::vector<unsigned> promised;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const std::optional<Occupancy> occupancy = finalOccupancy(run, i);
    ASSERT_TRUE(occupancy);
    EXPECT_EQ(occupancy->waves, expected[i]) << moduleOf({kernels[i]}) << occupancy->describe();
    EXPECT_FALSE(occupancy->estimated || occupancy->upperBound());
    if (!occupancy->next)
      continue;
    Kernel kernel = kernels[i];
    for (const Bank bank : pressureBanks)
      kernel.registers[bank] -= occupancy->next->fewer[bank];
    trimmed.push_back(kernel);
    promised.push_back(occupancy->next->waves);
    // One register less than advised gains nothing.
    ++kernel.registers[*std::ranges::find_if(
        pressureBanks, [&](Bank bank) { return occupancy->next->fewer[bank] > 0; })];
    trimmed.push_back(kernel);
    promised.push_back(expected[i]);
  }
  EXPECT_FALSE(promised.empty());
  EXPECT_EQ(llcOccupancies(moduleOf(trimmed), flags()), promised);
}

INSTANTIATE_TEST_SUITE_P(Processors, OccupancyOn,
                         testing::Values("gfx900", "gfx908", "gfx90a", "gfx942", "gfx950",
                                         "gfx1030", "gfx1100", "gfx1200", "gfx700", "gfx802",
                                         "gfx900 -xnack", "gfx1010", "gfx1030 +wavefrontsize64",
                                         "gfx1100 +cumode,+wavefrontsize64", "gfx1102", "gfx1250"));

TEST(Occupancy, IsUnknownOnAProcessorThatIsNotNamed) {
  const mirscope::Run run =
      recordText("k.ll", "define amdgpu_kernel void @k() { ret void }", {"-mtriple=amdgcn"});
  FunctionInfo info = run.function({}).info;
  info.subtarget.cpu = "gfx9999";
  const PassView view(run, {}, lastPass(run));
  EXPECT_FALSE(findOccupancy(run, info, view.after(), view.pressure()));
}

TEST(Occupancy, IsOnlyAnUpperBoundWhereACalleeMayNeedMore) {
  const mirscope::Run run = recordText(
      "k.ll", "declare void @f()\ndefine amdgpu_kernel void @k() {\n call void @f()\n ret void\n}",
      {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"});
  EXPECT_TRUE(finalOccupancy(run, 0)->figure().starts_with("at most "));
}

TEST(Occupancy, AgreesWithTheAssemblyOfLlvmsTests) {
  const std::vector<std::filesystem::path> &files = suiteFiles();
  std::size_t compared = 0;
  // A third of the files keeps this quick.
  for (std::size_t index = 0; index < files.size(); index += 3) {
    const std::filesystem::path &file = files[index];
    constexpr std::uintmax_t mostBytes = 30'000;
    if (file.extension() != ".ll" || std::filesystem::file_size(file) > mostBytes)
      continue;
    mirscope::Run run;
    try {
      run = load({.input = file, .verify = false}).run();
    } catch (const UserError &) {
      continue;
    }
    for (std::size_t i = 0; i < run.functions.size(); ++i) {
      const std::optional<unsigned> printed = printedOccupancy(*run.functions[i].passes.back());
      const std::optional<Occupancy> ours = printed ? finalOccupancy(run, i) : std::nullopt;
      if (!ours)
        continue;
      ++compared;
      EXPECT_TRUE(ours->sharesWave ? ours->waves >= *printed : ours->waves == *printed)
          << file << ' ' << run.functions[i].info.name << ": " << ours->describe() << ", not "
          << *printed;
    }
  }
  EXPECT_GT(compared, 0U);
  fmt::print("occupancy compared in {} functions\n", compared);
}

} // namespace
} // namespace mirscope::test
