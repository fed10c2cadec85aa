#include "isa/decoder.h"

#include "harness/files.h"
#include "harness/programs.h"
#include "isa/wave_size.h"
#include "load/load.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using isa::Action;

Listing finalListing(const mirscope::Run &run, std::size_t function = 0) {
  const FunctionTrace &trace = run.functions.at(function);
  return {trace.passes.back()->mir, run.target, trace.info.subtarget};
}

mirscope::Run compileIr(const std::string &ir, std::vector<std::string> flags) {
  flags.emplace_back("-mtriple=amdgcn-amd-amdpal");
  return load({.content = Input{"f.ll", InputKind::Ir, ir}, .flags = flags}).run();
}

/// The main operations of the instructions whose opcode holds `piece`.
std::vector<isa::Operation> operationsOf(const Listing &listing, std::string_view piece) {
  std::vector<isa::Operation> found;
  listing.forEachInstr([&](Row row, const Instr &instr) {
    if (contains(instr.opcode(), piece))
      std::ranges::copy_if(isa::Decoder(listing).decode(row).operations, std::back_inserter(found),
                           [](const isa::Operation &op) { return op.isMain; });
  });
  return found;
}

TEST(Decoder, AnIndexedPseudoStartsAtTheDwordThatItsIrAdds) {
  constexpr unsigned elements = 32;
  std::string ir;
  for (unsigned first = 0; first < elements; ++first)
    ir += fmt::format("define amdgpu_ps <32 x float> @f{0}(<32 x float> %v, i32 inreg %i) {{\n"
                      "  %j = add i32 %i, {0}\n"
                      "  %w = insertelement <32 x float> %v, float 2.0, i32 %j\n"
                      "  ret <32 x float> %w\n}}\n",
                      first);
  for (const char *stop : {"-stop-after=finalize-isel", "-stop-after=postrapseudos"}) {
    const mirscope::Run run = compileIr(ir, {"-mcpu=gfx1010", "-global-isel", stop});
    for (unsigned first = 0; first < elements; ++first) {
      const auto operations = operationsOf(finalListing(run, first), "MOVREL");
      ASSERT_EQ(operations.size(), 1U) << stop;
      EXPECT_EQ(operations[0].action, Action::IndexedWrite);
      EXPECT_EQ(operations[0].variant, first) << stop;
    }
  }
}

TEST(Decoder, ADualIssueInstructionIsTheTwoThatItWasMadeOf) {
  const std::string ir =
      "define amdgpu_ps <2 x float> @f(float %a, float %b, float %c, float %d) {\n"
      "  %x = fmul float %a, %c\n  %y = fsub float %b, %d\n"
      "  %v = insertelement <2 x float> poison, float %x, i32 0\n"
      "  %w = insertelement <2 x float> %v, float %y, i32 1\n"
      "  ret <2 x float> %w\n}\n";
  const auto identities = [&](const char *flag, std::string_view piece) {
    std::vector<std::uint32_t> all;
    for (const auto &op : operationsOf(finalListing(compileIr(ir, {"-mcpu=gfx1100", flag})), piece))
      all.push_back(op.identity);
    return all;
  };
  const std::vector<std::uint32_t> apart = identities("-amdgpu-enable-vopd=0", "_F32");
  ASSERT_EQ(apart.size(), 2U);
  EXPECT_NE(apart[0], apart[1]);
  EXPECT_THAT(identities("-amdgpu-enable-vopd=1", "V_DUAL_"),
              testing::UnorderedElementsAreArray(apart));
}

TEST(Decoder, FindsTheOffsetAndTheCachePolicyThatTheAssemblyShows) {
  const auto loadWith = [](const char *kind, unsigned offset) {
    const mirscope::Run run =
        compileIr(fmt::format("define float @f(ptr addrspace(1) %p) {{\n"
                              "  %q = getelementptr i8, ptr addrspace(1) %p, i32 {}\n"
                              "  %v = load {} float, ptr addrspace(1) %q\n  ret float %v\n}}\n",
                              offset, kind),
                  {"-mcpu=gfx900"});
    const Listing listing = finalListing(run);
    const auto &lines = run.functions[0].passes.back()->details->assembly;
    const auto line = std::ranges::find_if(
        lines, [](const AssemblyLine &it) { return contains(it.text, "global_load"); });
    EXPECT_TRUE(contains(line->text, fmt::format("offset:{}", offset))) << line->text;
    EXPECT_EQ(contains(line->text, "glc"), *kind != '\0') << line->text;
    const Row row = *listing.rowOf(*line->instr);
    return std::pair(isa::settingOf(listing, row, OperandRole::Offset).value(),
                     isa::settingOf(listing, row, OperandRole::Hint).value());
  };
  const auto plain = loadWith("", 16);
  EXPECT_THAT(loadWith("", 32), testing::Pair(testing::Ne(plain.first), plain.second));
  EXPECT_THAT(loadWith("volatile", 16), testing::Pair(plain.first, testing::Ne(plain.second)));
}

TEST(Decoder, GivesARegisterWithNoClassTheWidthThatItsOpcodeDemands) {
  const Input excerpt{"paste", InputKind::Mir, "%1:sreg_32 = S_LOAD_DWORD_IMM %0, 0, 0\n"};
  const Listing listing = finalListing(load({.content = excerpt}).run());
  isa::Decoder decoder(listing);
  EXPECT_EQ(decoder.decode(*listing.rowOf(listing.snapshot().blocks[0]->instrs[0]->id()))
                .allInputs.at(0)
                .dwords,
            2U);
}

TEST(WaveSize, IsReadOffTheCodeOfEveryStage) {
  for (const unsigned lanes : {32, 64}) {
    const mirscope::Run run =
        load({.input = sourceFile("tests/check/kernels.ll"),
              .flags = {{"-mcpu=gfx1100", fmt::format("-mattr=+wavefrontsize{}", lanes)}}})
            .run();
    for (const PassRef &pass : run.functions.at(0).passes)
      EXPECT_TRUE(!pass->mir || isa::waveSizeOf({}, *pass->mir) == lanes) << pass->name.argument;
  }
}

} // namespace
} // namespace mirscope::test
