#include "comparison.h"
#include "random_inputs.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

const Flags postRa = onCpu("gfx908", {"-run-pass=postrapseudos"});

TEST(AgprCopy, OnEqualsLlvm22AndOffEqualsLlvm16OnEveryExample) {
  for (std::filesystem::path input : fixInputs("agpr-copy")) {
    EXPECT_TRUE(equalsStock("agpr-copy", "on", input, postRa));
    const Bodies off = runFix("agpr-copy", "off", input).bodies();
    EXPECT_TRUE(sameBodies(off, bodiesOf(textOf(input.replace_extension("llvm16.out"))))) << input;
  }
}

TEST(AgprCopy, OnEqualsLlvm22OnRandomBlocks) {
  const Scratch scratch;
  EXPECT_TRUE(
      equalsStock("agpr-copy", "on", scratch.write("r.mir", randomAgprCopies(1, 400)), postRa));
}

TEST(AgprCopy, OffEqualsLlvm16OnRandomBlocks) {
  const Scratch scratch;
  const auto input = scratch.write("r.mir", randomAgprCopies(2, 400));
  EXPECT_TRUE(equalsStock("agpr-copy", "off", input, postRa, 16));
  EXPECT_FALSE(sameBodies(runFix("agpr-copy", "off", input).bodies(),
                          bodiesOf(runStock(input, postRa).out)));
}

TEST(AgprCopy, ReviewSkipsTheImplicitDefinitionAndForwardsTheRealWrite) {
  const FixResult review = runFix("agpr-copy", "review", fixInput("agpr-copy", "wrong-lane.mir"));
  EXPECT_TRUE(review.says("skip it and keep looking"));
  EXPECT_THAT(review.emitted, testing::HasSubstr("$agpr21 = V_ACCVGPR_WRITE_B32_e64 $vgpr5"));
}

TEST(AgprCopy, StepsNameTheRealOperands) {
  const FixResult on = runFix("agpr-copy", "on", fixInput("agpr-copy", "wrong-lane.mir"));
  for (const char *words : {"Look back for a write to a11", "defines a11 only implicitly: stop",
                            "Take v32 as the temporary", "Insert the read of a11 into v32"})
    EXPECT_TRUE(on.says(words)) << words << " is not in\n" << on.out;
}

TEST(AgprCopy, ACpuWithDirectMovesIsToldSoAndGetsStockCode) {
  const auto input = fixInput("agpr-copy", "exact-writes.mir");
  const Flags flags = onCpu("gfx90a", {"-run-pass=postrapseudos"});
  EXPECT_TRUE(runFix("agpr-copy", "off", input, flags).says("does not apply, as gfx90a can write"));
  EXPECT_TRUE(equalsStock("agpr-copy", "off", input, flags));
}

TEST(AgprCopy, MirWithVirtualRegistersIsAllocatedFirst) {
  const Scratch scratch;
  const auto input = scratch.write("early.mir", R"(
name: early
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $agpr0_agpr1
    %0:areg_64 = COPY $agpr0_agpr1
    $agpr4_agpr5 = COPY %0
    S_ENDPGM 0, implicit $agpr4_agpr5, implicit $agpr0_agpr1
)");
  const FixResult on = runFix("agpr-copy", "on", input);
  EXPECT_TRUE(on.says("Split the copy of a[0:1] to a[4:5]")) << on.out << on.err;
}

} // namespace
} // namespace mirscope::test
