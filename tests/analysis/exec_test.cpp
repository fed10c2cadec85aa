#include "analysis/recorded.h"
#include "recordings.h"
#include "support/text.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

std::vector<std::string_view> bandsOf(const PassView &view, std::string_view text) {
  std::vector<std::string_view> kinds;
  for (const RegionIndex index : view.exec().bandsAt(rowWith(view.after(), text)))
    kinds.push_back(regionKindName(view.exec().region(index).kind));
  return kinds;
}

const ExecRegion &regionOf(const PassView &view, std::string_view text) {
  return view.exec().regionAt(rowWith(view.after(), text));
}

/// Each `sleep(N)` marks a place that no pass moves, and whose lanes the IR alone decides.
struct MarkedProgram {
  const char *name;
  const char *ir;
  std::map<int, std::vector<std::string_view>> bands;
};

std::ostream &operator<<(std::ostream &out, const MarkedProgram &program) {
  return out << program.name;
}

const std::vector<MarkedProgram> markedPrograms{
    {"NestedIfElse",
     R"(define amdgpu_cs void @f(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, 5
  br i1 %c, label %then, label %else
then:
  call void @llvm.amdgcn.s.sleep(i32 1)
  br label %join
else:
  %d = icmp ult i32 %b, 7
  br i1 %d, label %inner, label %rest
inner:
  call void @llvm.amdgcn.s.sleep(i32 2)
  br label %rest
rest:
  call void @llvm.amdgcn.s.setprio(i16 0)
  br label %join
join:
  call void @llvm.amdgcn.s.sleep(i32 3)
  ret void
})",
     {{1, {"entry", "else"}}, {2, {"entry", "if", "if"}}, {3, {"entry"}}}},
    {"NestedLoops",
     R"(define amdgpu_cs void @f(i32 %a, i32 %b) {
entry:
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%i1, %latch]
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%j1, %inner]
  call void @llvm.amdgcn.s.sleep(i32 1)
  %j1 = add i32 %j, 1
  %more = icmp ult i32 %j1, %b
  br i1 %more, label %inner, label %latch
latch:
  call void @llvm.amdgcn.s.sleep(i32 2)
  %i1 = add i32 %i, 1
  %again = icmp ult i32 %i1, %a
  br i1 %again, label %outer, label %done
done:
  call void @llvm.amdgcn.s.sleep(i32 3)
  ret void
})",
     {{1, {"entry", "loop", "loop"}}, {2, {"entry", "loop"}}, {3, {"entry"}}}},
    {"UniformLoop",
     R"(define amdgpu_cs void @f(i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  call void @llvm.amdgcn.s.sleep(i32 1)
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %done
done:
  ret void
})",
     {{1, {"entry"}}}},
    {"KillInsideIf",
     R"(define amdgpu_ps void @f(i32 %a, i32 %b) {
  %c = icmp ult i32 %a, 5
  br i1 %c, label %then, label %join
then:
  call void @llvm.amdgcn.s.sleep(i32 1)
  %live = icmp ult i32 %b, 7
  call void @llvm.amdgcn.kill(i1 %live)
  call void @llvm.amdgcn.s.sleep(i32 2)
  br label %join
join:
  call void @llvm.amdgcn.s.sleep(i32 3)
  ret void
})",
     {{1, {"entry", "if"}}, {2, {"entry", "if", "kill"}}, {3, {"entry", "kill"}}}}};

class ExecThroughThePipeline
    : public testing::TestWithParam<std::tuple<MarkedProgram, const char *>> {};

TEST_P(ExecThroughThePipeline, MarkedPlacesKeepTheirRegionsAfterEveryPass) {
  const auto &[program, cpu] = GetParam();
  const Recorded recorded = Recorded::ir(program.ir, cpu);
  const FunctionTrace &function = recorded.run().functions.at(0);
  std::size_t checked = 0;
  for (std::size_t i = 0; i < function.passes.size(); ++i) {
    if (!function.passes[i]->mir || !function.passes[i]->changed)
      continue;
    const PassView view(recorded.run(), {}, idAt<PassIndex>(i));
    for (const auto &[mark, bands] : program.bands)
      ASSERT_EQ(bandsOf(view, "S_SLEEP " + std::to_string(mark)), bands)
          << "mark " << mark << " after " << function.label(idAt<PassIndex>(i)) << '\n'
          << printBody(view.after().snapshot());
    ++checked;
  }
  EXPECT_GT(checked, 8U);
}

INSTANTIATE_TEST_SUITE_P(BothWaveSizes, ExecThroughThePipeline,
                         testing::Combine(testing::ValuesIn(markedPrograms),
                                          testing::Values("gfx900", "gfx1100")));

constexpr std::string_view pseudoIf = R"(
  bb.0:
    liveins: $vgpr0
    %0:sreg_64 = V_CMP_LT_U32_e64 11, $vgpr0, implicit $exec
    %1:sreg_64 = SI_IF %0, %bb.2, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
    S_BRANCH %bb.1
  bb.1:
    S_SLEEP 1
  bb.2:
    SI_END_CF %1, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
    S_ENDPGM 0)";

TEST(Exec, APseudoAndItsLoweringGiveOneFormulaAndPairSaveWithRestore) {
  Recorded recorded = Recorded::body(pseudoIf, "gfx900", "si-lower-control-flow");
  const PassView &pseudo = recorded.after("input");
  const ExecRegion &before = regionOf(pseudo, "S_SLEEP");
  EXPECT_EQ(before.mask, "entry & %0");
  EXPECT_EQ(before.save, rowWith(pseudo.after(), "SI_IF"));
  EXPECT_THAT(before.restores, ElementsAre(rowWith(pseudo.after(), "SI_END_CF")));

  const PassView &lowered = recorded.after();
  const ExecRegion &after = regionOf(lowered, "S_SLEEP");
  EXPECT_EQ(after.mask, "entry & %0");
  EXPECT_EQ(after.save, rowWith(lowered.after(), "COPY $exec"));
  EXPECT_THAT(after.restores, ElementsAre(rowWith(lowered.after(), "$exec = S_OR_B64")));
}

std::string spilledMask(const std::string &lowLane, const std::string &highLane) {
  return R"(
  bb.0:
    liveins: $vcc, $vgpr9
    $sgpr4_sgpr5 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
    $vgpr9 = SI_SPILL_S32_TO_VGPR $sgpr4, 3, $vgpr9
    $vgpr9 = SI_SPILL_S32_TO_VGPR $sgpr5, 4, $vgpr9
    $sgpr4_sgpr5 = S_GETPC_B64
    $sgpr6 = SI_RESTORE_S32_FROM_VGPR $vgpr9, )" +
         lowLane + R"(
    $sgpr7 = SI_RESTORE_S32_FROM_VGPR $vgpr9, )" +
         highLane + R"(
    $exec = S_OR_B64 $exec, $sgpr6_sgpr7, implicit-def $scc
    S_ENDPGM 0)";
}

TEST(Exec, ASavedMaskIsFollowedThroughVgprLanes) {
  Recorded recorded = Recorded::body(spilledMask("3", "4"));
  const PassView &view = recorded.after();
  EXPECT_EQ(regionOf(view, "S_GETPC").mask, "entry & $vcc");
  EXPECT_EQ(regionOf(view, "S_GETPC").savedIn, parseReg("$sgpr4_sgpr5"));
  EXPECT_EQ(regionOf(view, "S_ENDPGM").mask, "entry");
}

TEST(Exec, ARestoreFromSwappedHalvesIsNoRestore) {
  Recorded recorded = Recorded::body(spilledMask("4", "3"));
  EXPECT_EQ(regionOf(recorded.after(), "S_ENDPGM").kind, RegionKind::Widened);
  EXPECT_THAT(regionOf(recorded.after(), "S_GETPC").restores, testing::IsEmpty());
}

TEST(Exec, GenericCodeHasTheRegionsThatItsSelectionWillHave) {
  const mirscope::Run run = recordText(
      "k.ll", R"(
define amdgpu_ps void @f(i32 %a, i32 %n) {
  %c = icmp eq i32 %a, 0
  br i1 %c, label %then, label %other
then:
  store volatile i32 %a, ptr addrspace(3) null
  br label %end
other:
  store volatile i32 7, ptr addrspace(3) null
  br label %end
end:
  %i = phi i32 [ 0, %then ], [ 0, %other ], [ %next, %end ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %end, label %after
after:
  store volatile i32 %n, ptr addrspace(3) null
  ret void
})",
      {"-mtriple=amdgcn", "-mcpu=gfx900", "-global-isel", "-stop-after=instruction-select"});
  const auto kindsAfter = [&](const std::string &pass) {
    const PassView view(run, {}, passNamed(run, pass));
    std::vector<std::string_view> kinds;
    for (Row row{}; row != view.after().end(); ++row)
      if (const Instr *instr = view.after().instr(row);
          instr != nullptr && contains(instr->text(), "volatile store"))
        kinds.push_back(regionKindName(view.exec().regionAt(row).kind));
    return kinds;
  };
  const auto selected = kindsAfter("instruction-select");
  EXPECT_THAT(selected, testing::UnorderedElementsAre("if", "else", "entry"));
  for (const char *pass : {"irtranslator", "legalizer", "regbankselect"})
    EXPECT_EQ(kindsAfter(pass), selected) << pass;
}

TEST(Exec, AWriteThatIsNoMaskLogicIsUnknownUntilTheRestore) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    $sgpr4_sgpr5 = S_MOV_B64 $exec
    $exec = S_BREV_B64 $exec
    S_SLEEP 1
    $exec = S_MOV_B64 $sgpr4_sgpr5
    S_ENDPGM 0)");
  EXPECT_THAT(bandsOf(recorded.after(), "S_SLEEP"), ElementsAre("entry", "unknown"));
  EXPECT_THAT(bandsOf(recorded.after(), "S_ENDPGM"), ElementsAre("entry"));
}

TEST(Exec, TwoValuesOfOneRegisterHaveDifferentNames) {
  Recorded recorded = Recorded::body(R"(
  bb.0:
    liveins: $vcc, $vgpr0
    $sgpr4_sgpr5 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
  bb.1:
    liveins: $vgpr0
    V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, implicit $exec
    $exec = S_ANDN2_B64 $exec, $vcc, implicit-def $scc
    S_ENDPGM 0)");
  EXPECT_EQ(regionOf(recorded.after(), "S_ENDPGM").mask, "entry & $vcc & ~$vcc@bb.1");
}

TEST(Exec, ADivergentDescriptorIsReadInAWaterfallLoop) {
  for (const char *cpu : {"gfx900", "gfx1100"}) {
    Recorded recorded = Recorded::ir(R"(define amdgpu_ps float @f(ptr addrspace(8) %buffer) {
  %x = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  ret float %x
})",
                                     cpu);
    for (const char *pass : {"si-fix-sgpr-copies", "branch-relaxation"}) {
      EXPECT_THAT(bandsOf(recorded.after(pass), "BUFFER_LOAD"), Contains("waterfall")) << pass;
      EXPECT_THAT(bandsOf(recorded.after(pass), "BUFFER_LOAD"), Not(Contains("unknown"))) << pass;
    }
    EXPECT_THAT(bandsOf(recorded.after("si-wqm"), "SI_RETURN_TO_EPILOG"), ElementsAre("entry"));
  }
}

TEST(Exec, WholeQuadAndWholeWaveCodeHaveTheirRegions) {
  for (const char *cpu : {"gfx900", "gfx1100"}) {
    Recorded recorded = Recorded::ir(
        R"(define amdgpu_ps float @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s, i32 %i) {
  %u = fmul float %s, %s
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  store volatile float %t, ptr addrspace(1) null
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %i, i32 0)
  %n = call i32 @llvm.bitreverse.i32(i32 %all)
  %w = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %n)
  %r = bitcast i32 %w to float
  ret float %r
})",
        cpu);
    for (const char *pass : {"si-wqm", "postrapseudos"}) {
      const PassView &view = recorded.after(pass);
      EXPECT_EQ(regionOf(view, "V_MUL_F32").mask, "wqm(entry)") << pass;
      EXPECT_EQ(regionOf(view, "GLOBAL_STORE").mask, "entry") << pass;
      EXPECT_EQ(regionOf(view, "V_BFREV").kind, RegionKind::WholeWave) << pass;
      EXPECT_EQ(regionOf(view, "SI_RETURN_TO_EPILOG").mask, "entry") << pass;
    }
  }
}

} // namespace
} // namespace mirscope::test
