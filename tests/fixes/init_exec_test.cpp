#include "comparison.h"
#include "random_inputs.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace mirscope::test {
namespace {

const Flags amdpal{"-mtriple=amdgcn--amdpal", "-mcpu=gfx900"};

std::vector<std::string> vectorCodeAboveExecSetup(const std::string &mir) {
  std::vector<std::string> found;
  for (const std::string &opcode : opcodesOf(bodiesOf(mir).at("frame_base"))) {
    if (opcode == "S_CMOV_B64")
      return found;
    if (opcode.starts_with("V_"))
      found.push_back(opcode);
  }
  return {"EXEC is never set"};
}

TEST(InitExec, OnEqualsLlvm22AndOffEqualsLlvm11OnTheMirExamples) {
  for (const std::string name : {"constant-mask", "other-block", "from-input-wave32"}) {
    const auto input = fixInput("init-exec", name + ".mir");
    const std::string cpu = name.ends_with("wave32") ? "gfx1010" : "gfx900";
    EXPECT_TRUE(equalsStock("init-exec", "on", input, onCpu(cpu, {"-run-pass=si-wqm"})));

    Bodies old = bodiesOf(textOf(fixInput("init-exec", name + ".llvm11.out")));
    for (auto &[function, body] : old)
      std::erase(body, "$vcc_hi = IMPLICIT_DEF");
    const Flags early = onCpu(cpu, {"-run-pass=finalize-isel"});
    EXPECT_TRUE(sameBodies(runFix("init-exec", "off", input, early).bodies(), old)) << name;
  }
}

TEST(InitExec, OffComputesTheFrameBaseAboveTheSetupAsLlvm11Did) {
  const auto input = fixInput("init-exec", "frame-base.ll");
  Flags flags = amdpal;
  flags.emplace_back("-stop-after=localstackalloc");
  const auto old =
      vectorCodeAboveExecSetup(textOf(fixInput("init-exec", "frame-base.stack.llvm11.out")));
  EXPECT_THAT(old, testing::SizeIs(2));
  EXPECT_EQ(vectorCodeAboveExecSetup(runFix("init-exec", "off", input, flags).emitted), old);
  EXPECT_THAT(vectorCodeAboveExecSetup(runFix("init-exec", "off", input).emitted),
              testing::Contains("V_ADD_U32_e64"));
  EXPECT_THAT(vectorCodeAboveExecSetup(runFix("init-exec", "on", input).emitted),
              testing::IsEmpty());
}

TEST(InitExec, MirFromBeforeStackLayoutShowsBothOrders) {
  const Scratch scratch;
  Flags flags = amdpal;
  flags.emplace_back("-stop-after=finalize-isel");
  const auto input =
      scratch.write("early.mir", runStock(fixInput("init-exec", "frame-base.ll"), flags).out);
  EXPECT_THAT(vectorCodeAboveExecSetup(runFix("init-exec", "off", input).emitted),
              testing::SizeIs(2));
  EXPECT_THAT(vectorCodeAboveExecSetup(runFix("init-exec", "on", input).emitted),
              testing::IsEmpty());
}

TEST(InitExec, OnEqualsLlvm22OnRandomBlocksInBothWaveSizes) {
  const Scratch scratch;
  for (const auto &[cpu, waveSize] : {std::pair{"gfx900", 64U}, std::pair{"gfx1030", 32U}})
    EXPECT_TRUE(equalsStock("init-exec", "on",
                            scratch.write("r.mir", randomInitExecs(3, 150, waveSize)),
                            onCpu(cpu, {"-run-pass=si-wqm", "-verify-machineinstrs"})));
}

TEST(InitExec, TheWholeQuadSetupStaysBelowTheExecSetup) {
  const Scratch scratch;
  const auto input = scratch.write("wqm.ll", R"(
define amdgpu_ps float @quads(i32 inreg %count, float %a, ptr addrspace(1) %out) {
  call void @llvm.amdgcn.init.exec.from.input(i32 %count, i32 8)
  %sum = fadd float %a, 1.0
  %quad = call float @llvm.amdgcn.wqm.f32(float %sum)
  store float %quad, ptr addrspace(1) %out
  ret float %quad
}
define amdgpu_ps float @kills(float %a) {
  call void @llvm.amdgcn.init.exec(i64 255)
  %keep = fcmp olt float %a, 1.0
  call void @llvm.amdgcn.kill(i1 %keep)
  ret float %a
})");
  EXPECT_TRUE(equalsStock("init-exec", "on", input, onCpu("gfx900", {"-stop-after=si-wqm"})));
}

TEST(InitExec, InputsThatLlvmMishandlesAreRefused) {
  const Scratch scratch;
  for (const auto &[code, why] :
       {std::pair{"SI_INIT_EXEC_FROM_INPUT $sgpr0", "not a virtual register"},
        std::pair{"%0:sgpr_64 = COPY $sgpr0_sgpr1\n    SI_INIT_EXEC_FROM_INPUT %0.sub1",
                  "subregister"},
        std::pair{
            "%0:sgpr_32 = COPY $sgpr0\n    %1:sgpr_32 = COPY %0\n    SI_INIT_EXEC_FROM_INPUT %1",
            "computed from another value"}}) {
    const auto input = scratch.write(
        "bad.mir", std::string("---\nname: bad\ntracksRegLiveness: true\nbody: |\n  bb.0:\n"
                               "    liveins: $sgpr0_sgpr1\n    ") +
                       code + ", 8, implicit-def $exec\n    S_ENDPGM 0\n...\n");
    for (const char *mode : {"off", "on"}) {
      const FixResult result = runFix("init-exec", mode, input);
      EXPECT_EQ(result.status, 2);
      EXPECT_TRUE(result.says(why)) << result.err;
    }
  }
}

} // namespace
} // namespace mirscope::test
