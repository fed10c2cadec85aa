#include "comparison.h"
#include "random_inputs.h"

namespace mirscope::test {
namespace {

const Flags coalescer = onCpu("gfx900", {"-run-pass=register-coalescer"});

/// LLVM's coalescer runs after the fix, and would hide whatever that had left undone.
std::vector<std::string> changedByTheCoalescer(const Run &run) {
  std::vector<std::string> functions;
  for (const FunctionTrace &function : run.functions)
    for (const PassRef &pass : function.passes)
      if (pass->name.argument == "register-coalescer" && pass->changed)
        functions.push_back(function.info.name);
  return functions;
}

TEST(RematSubreg, OnEqualsLlvm22OnEveryExampleAndLeavesOnlyTheJoinableCopy) {
  for (const auto &input : fixInputs("remat-subreg")) {
    EXPECT_TRUE(equalsStock("remat-subreg", "on", input, coalescer));
    EXPECT_EQ(changedByTheCoalescer(traceOfFix("remat-subreg", "on", input).run()),
              input.stem() == "unaffected" ? Flags{"joined"} : Flags{});
  }
}

TEST(RematSubreg, OffEqualsLlvm15AndShowsTheVerifiersMessage) {
  for (const std::string name : {"unaffected", "undef-use", "variants"}) {
    const FixResult off = runFix("remat-subreg", "off", fixInput("remat-subreg", name + ".mir"));
    EXPECT_EQ(off.status, 0) << off.err;
    EXPECT_TRUE(
        sameBodies(off.bodies(), bodiesOf(textOf(fixInput("remat-subreg", name + ".llvm15.out")))));
    EXPECT_EQ(off.says("Invalid subregister index for virtual register"), name != "unaffected");
  }
}

TEST(RematSubreg, OnWaitsForNeighbouringJoinsAndSoEqualsLlvm22OnRandomShaders) {
  const Scratch scratch;
  EXPECT_TRUE(equalsStock("remat-subreg", "on", scratch.write("r.ll", randomShaders(14, 30)),
                          onCpu("gfx900", {"-stop-after=register-coalescer"})));
}

TEST(RematSubreg, OnAloneEqualsLlvm22OnRandomUnjoinableCopies) {
  const Scratch scratch;
  const auto input = scratch.write("r.mir", randomUnjoinableCopies(5, 300));
  Flags flags = coalescer;
  flags.emplace_back("-verify-machineinstrs");
  EXPECT_TRUE(equalsStock("remat-subreg", "on", input, flags));
  EXPECT_EQ(changedByTheCoalescer(traceOfFix("remat-subreg", "on", input).run()), Flags{});
}

} // namespace
} // namespace mirscope::test
