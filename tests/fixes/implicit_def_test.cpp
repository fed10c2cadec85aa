#include "comparison.h"
#include "mir/syntax.h"
#include "random_inputs.h"

#include <set>

namespace mirscope::test {
namespace {

const Flags afterSelection = onCpu("gfx900", {"-stop-after=amdgpu-isel"});

/// `I` for each IMPLICIT_DEF and `C` for each COPY of one, in order.
std::string undefinedStructure(const Bodies &bodies) {
  std::string structure;
  for (const auto &[name, body] : bodies) {
    std::set<Reg> undefined;
    for (const std::string &line : body) {
      const Syntax syntax = parseInstruction(line);
      if (syntax.opcode == "IMPLICIT_DEF") {
        undefined.insert(syntax.operands[0].reg());
        structure += 'I';
      } else if (syntax.opcode == "COPY" && undefined.contains(syntax.operands[1].reg())) {
        structure += 'C';
      }
    }
  }
  return structure;
}

TEST(ImplicitDef, OnEqualsLlvm22AndOffHasTheStructureOfLlvm8OnEveryExample) {
  for (std::filesystem::path input : fixInputs("implicit-def")) {
    EXPECT_TRUE(equalsStock("implicit-def", "on", input, afterSelection));
    const Bodies off = runFix("implicit-def", "off", input).bodies();
    EXPECT_EQ(undefinedStructure(off),
              undefinedStructure(bodiesOf(textOf(input.replace_extension("llvm8.out")))))
        << input;
  }
}

TEST(ImplicitDef, TheEmitterAgreesWithEveryDecisionOnRandomShaders) {
  const Scratch scratch;
  const auto input = scratch.write("r.ll", randomShaders(4, 40));
  EXPECT_TRUE(equalsStock("implicit-def", "on", input, afterSelection));
  for (const char *mode : {"on", "off"}) {
    const FixResult result = runFix("implicit-def", mode, input);
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_TRUE(result.says("Its code agrees with"));
    EXPECT_FALSE(result.says("did not make")) << mode;
  }
}

TEST(ImplicitDef, OffMakesLaneMaskLoweringMergeUndefinedMasks) {
  const auto size = [](const char *mode) {
    return runFix("implicit-def", mode, "").bodies().at("lane_masks").size();
  };
  EXPECT_GT(size("off"), size("on"));
}

TEST(ImplicitDef, OnMirTheFoldIsLabelledAModelAndUndoesOff) {
  const Scratch scratch;
  const auto shader = fixInput("implicit-def", "multi-use.ll");
  const auto pairs = scratch.write("pairs.mir", runFix("implicit-def", "off", shader).emitted);
  const auto folded = scratch.write("folded.mir", runStock(shader, afterSelection).out);

  const FixResult on = runFix("implicit-def", "on", pairs);
  EXPECT_TRUE(on.says("a model of the SelectionDAG emitter")) << on.out << on.err;
  EXPECT_EQ(undefinedStructure(on.bodies()), "III");
  EXPECT_EQ(undefinedStructure(runFix("implicit-def", "off", pairs).bodies()), "ICICIC");
  EXPECT_EQ(undefinedStructure(runFix("implicit-def", "off", folded).bodies()), "ICICIC");
}

TEST(ImplicitDef, GlobalISelIsToldThatItHasNoSuchRule) {
  const FixResult result = runFix("implicit-def", "on", fixInput("implicit-def", "multi-use.ll"),
                                  onCpu("gfx900", {"-global-isel"}));
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(result.says("GlobalISel has none"));
}

} // namespace
} // namespace mirscope::test
