// On against stock LLVM, on code that was not written for the fixes.
#include "comparison.h"
#include "driver/flags.h"
#include "driver/run_lines.h"
#include "fix_catalog/plan.h"
#include "harness/real_code.h"
#include "support/error.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope::test {
namespace {

struct SuiteCase {
  std::string fix;
  /// The fix applies to a file that has one of these words,
  std::vector<std::string> inText;
  /// under its first RUN line that has this.
  std::string inRunLine;
  /// Added where the RUN line names no pass.
  Flags further;
};

/// Empty where the fix does not apply.
std::optional<Flags> flagsFor(const SuiteCase &test, const std::filesystem::path &file) {
  const Input input{file.filename(), file.extension() == ".mir" ? InputKind::Mir : InputKind::Ir,
                    textOf(file)};
  if (std::ranges::none_of(test.inText, [&](auto &word) { return contains(input.content, word); }))
    return std::nullopt;
  const std::vector<RunLine> lines = readRunLines(input.content);
  const auto line = std::ranges::find_if(
      lines, [&](const RunLine &candidate) { return contains(candidate.text, test.inRunLine); });
  if (line == lines.end())
    return std::nullopt;
  try {
    Flags flags = resolveFlags({.runLine = line - lines.begin() + 1}, input).flags;
    if (!namesPasses(flags))
      flags.insert(flags.end(), test.further.begin(), test.further.end());
    return planFixRun({test.fix, FixMode::On}, input, flags).flags;
  } catch (const UserError &) {
    return std::nullopt;
  }
}

void compareOnSuite(const SuiteCase &test) {
  std::size_t files = 0;
  std::size_t functions = 0;
  for (const auto &file : suiteFiles()) {
    const auto flags = flagsFor(test, file);
    const ProgramResult stock = flags ? runStock(file, *flags) : ProgramResult{.status = 1};
    const Bodies expected = bodiesOf(stock.out);
    if (stock.status != 0 || expected.empty())
      continue;
    const FixResult ours = runFix(test.fix, "on", file, *flags);
    EXPECT_TRUE(sameBodies(ours.bodies(), expected)) << file << '\n' << ours.err.substr(0, 600);
    EXPECT_FALSE(ours.says("did not make")) << file;
    ++files;
    functions += expected.size();
  }
  if (files == 0 && !hasLlvmTests())
    GTEST_SKIP() << "the device libraries have no code for this fix";
  EXPECT_GT(files, 0U);
  std::cout << test.fix << ": compared " << functions << " functions of " << files << " files\n";
}

TEST(FixesOnSuite, AgprCopyEqualsLlvm22) { compareOnSuite({"agpr-copy", {"gfx908"}, "gfx908"}); }

TEST(FixesOnSuite, InitExecEqualsLlvm22) {
  compareOnSuite({"init-exec", {"init.exec", "init.whole.wave", "SI_INIT_EXEC", "SI_INIT_WHOLE"}});
}

TEST(FixesOnSuite, ImplicitDefEqualsLlvm22) {
  compareOnSuite({"implicit-def", {"[ undef, %", "[ poison, %", "> poison\n}", "> undef\n}"}});
}

TEST(FixesOnSuite, RematSubregEqualsLlvm22) {
  compareOnSuite({"remat-subreg", {"body:"}, "register-coalescer"});
}

TEST(FixesOnSuite, PhiCopiesEqualsLlvm22) {
  compareOnSuite({"phi-copies",
                  {" phi ", "br i1", "PHI %", "SI_END_CF"},
                  "",
                  {"-stop-after=si-lower-control-flow"}});
}

TEST(FixesOnKernels, OnEqualsLlvm22JustAfterTheFix) {
  const Scratch scratch;
  const auto kernel = generateKernel(scratch, 3000, 2);
  for (const auto &[fix, pass] :
       {std::pair{"agpr-copy", "postrapseudos"}, std::pair{"phi-copies", "phi-node-elimination"},
        std::pair{"phi-copies", "si-lower-control-flow"}})
    EXPECT_TRUE(equalsStock(
        fix, "on", kernel,
        {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx908", std::string("-stop-after=") + pass}));
}

TEST(FixesOnKernels, OnCarriesOnToTheSameAssemblyAsLlvm22) {
  const Scratch scratch;
  const auto kernel = generateKernel(scratch, 1500);
  const Flags flags{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx908"};
  const std::string assembly = runStock(kernel, flags).out;
  ASSERT_TRUE(contains(assembly, "v_accvgpr_write"));
  for (const char *fix : {"agpr-copy", "init-exec", "implicit-def", "remat-subreg", "phi-copies"})
    EXPECT_TRUE(runFix(fix, "on", kernel, flags, {"--to-end"}).emitted == assembly) << fix;
}

} // namespace
} // namespace mirscope::test
