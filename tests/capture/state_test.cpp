/// What the recorder reads only once it seems to have changed, or stores only as changes.
#include "capture/recording.h"
#include "harness/programs.h"
#include "support/text.h"
#include "trace/lookup.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

/// The scalars and lists at the top of `machineFunctionInfo` in a MIR file of llc's.
TargetInfo infoIn(std::string_view mir) {
  mir.remove_prefix(mir.find("machineFunctionInfo:\n"));
  TargetInfo info;
  std::string key;
  for (std::string_view line : split(mir.substr(0, mir.find("\nbody:")), '\n')) {
    if (!consume(line, "    - ")) {
      if (!consume(line, "  ") || line.starts_with(' '))
        continue;
      key = line.substr(0, line.find(':'));
      line = trim(line.substr(key.size() + 1));
    }
    if (!line.empty() && line != "[]" && line != "''") {
      info[key].append(info[key].empty() ? "" : ",").append(line);
      std::erase(info[key], '\'');
    }
  }
  return info;
}

class TargetInfoOf : public testing::TestWithParam<const char *> {};

// Some passes change it and claim no change, as finalize-isel does in a kernel.
TEST_P(TargetInfoOf, IsLlcsAfterEachPass) {
  const Input input{"f.ll", InputKind::Ir, std::string(GetParam()) + R"( void @f(i32 inreg %x) {
  %local = alloca [2000 x i32], addrspace(5)
  call void asm sideeffect "", "~{s40},~{s50},~{s66},~{v40}"()
  call void @callee(ptr addrspace(5) %local)
  store volatile i32 %x, ptr addrspace(5) %local
  ret void
}
declare void @callee(ptr addrspace(5)))"};
  const auto run = recordRun(input, {"-mcpu=gfx908"});
  std::set<TargetInfo> seen;
  for (const PassRef &pass : run.functions.at(0).passes) {
    // llc runs past an analysis that only its pass manager asked for.
    if (pass->kind != PassKind::Machine || !pass->mir || pass->name.argument == "slotindexes" ||
        pass->name.argument == "liveintervals")
      continue;
    const std::string stop =
        fmt::format("-stop-after={},{}", pass->name.argument, pass->name.instance);
    const ProgramResult llc = runLlc({"-mtriple=amdgcn", "-mcpu=gfx908", stop}, input.content);
    if (llc.status != 0)
      continue;
    const TargetInfo expected = infoIn(llc.out);
    EXPECT_THAT(*pass->mir->state.info, testing::IsSupersetOf(expected)) << stop;
    seen.insert(expected);
  }
  EXPECT_GE(seen.size(), 3U);
  EXPECT_EQ(seen.rbegin()->at("isEntryFunction") == "false",
            run.functions.at(0).passes.back()->mir->state.info->contains("wwmReservedRegs"));
}

INSTANTIATE_TEST_SUITE_P(Conventions, TargetInfoOf,
                         testing::Values("define", "define amdgpu_kernel"));

TEST(UnnamedStructs, HaveTheNumbersOfTheInputInEveryFunction) {
  const std::string module = R"(
%0 = type { i32, i8 }
%1 = type { i64, %0 }
@g = addrspace(1) global %0 zeroinitializer
@h = addrspace(1) global %1 zeroinitializer
define ptr @f(ptr %p) {
  %q = getelementptr %1, ptr %p, i32 1
  ret ptr %q
}
define ptr @e(ptr %p) {
  %q = getelementptr %0, ptr %p, i32 1
  ret ptr %q
})";
  const auto run = recordRun({"f.ll", InputKind::Ir, module}, {"-mcpu=gfx908"});
  for (const FunctionTrace &function : run.functions) {
    const std::string &text = function.passes.front()->ir->text;
    EXPECT_THAT(module, testing::HasSubstr(trim(text.substr(text.find("  %q")))));
    for (const PassRef &pass : function.passes)
      EXPECT_FALSE(pass->ir && contains(pass->ir->text, "type 0x")) << pass->name.argument;
  }
  EXPECT_EQ(run.functions.size(), 2U);
}

TEST(CapturedIntervals, OfNamedRegistersComeAndGoAsLlcPrintsThem) {
  const Input input = mirFunction(R"(bb.0:
  %zebra:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
  %1:vgpr_32 = V_NOT_B32_e32 %zebra, implicit $exec
  %ant:vgpr_32 = COPY %1
  %moth:vgpr_32 = V_NOT_B32_e32 %ant, implicit $exec
  %4:vgpr_32 = COPY %moth
  S_ENDPGM 0, implicit %4, implicit %zebra)");
  const auto run = recordRun(input, {"-mcpu=gfx908", "-run-pass=register-coalescer"});
  const auto registersAfter = [&](const std::string &pass) {
    std::set<std::string> names;
    for (const auto &interval : passNamed(run, pass).liveness->intervals)
      names.insert(mirName(interval->reg));
    return names;
  };
  EXPECT_THAT(registersAfter("liveintervals"),
              testing::UnorderedElementsAre("%zebra", "%1", "%ant", "%moth", "%4"));
  const std::string mir =
      runLlc({"-mtriple=amdgcn", "-mcpu=gfx908", "-run-pass=register-coalescer", "-x", "mir"},
             input.content)
          .out;
  std::set<std::string> defined;
  const auto bodies = bodiesIn(mir);
  for (const std::string &line : bodies.at("f"))
    if (trim(line).starts_with('%'))
      defined.emplace(trim(line.substr(0, line.find(':'))));
  EXPECT_EQ(defined.size(), 3U);
  EXPECT_EQ(registersAfter("register-coalescer"), defined);
}

} // namespace
} // namespace mirscope::test
