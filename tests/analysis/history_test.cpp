#include "analysis/history/history.h"
#include "analysis/history/lineage.h"
#include "analysis/recordings.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;

History historyOf(const Run &run, PassIndex pass, InstrId id) {
  return findHistory(run, {}, pass, id).value();
}

const HistoryStep *stepOf(const History &history, HistoryEvent event) {
  const auto step = std::ranges::find(history.steps, event, &HistoryStep::event);
  return step == history.steps.end() ? nullptr : &*step;
}

std::string labelOf(const Run &run, const HistoryStep *step) {
  return step == nullptr ? "no such step" : run.function({}).label(step->pass);
}

TEST(History, OfEachAccumulatorMoveInTheLoopReachesTheThirdGreedy) {
  const auto &run = mfmaSplit();
  const std::vector<InstrId> moves = instrsWith(run, lastPass(run), "V_ACCVGPR_", 1);
  ASSERT_EQ(moves.size(), 32U);
  for (const InstrId id : {moves[0], moves[15], moves[16], moves[31]}) {
    const History history = historyOf(run, lastPass(run), id);
    const HistoryStep &birth = history.steps[history.birth];
    EXPECT_EQ(labelOf(run, &birth), "greedy,2");
    EXPECT_EQ(birth.instr->opcode(), "COPY");
    EXPECT_THAT(*birth.stack, testing::Contains(HasSubstr("SplitEditor")));
    const HistoryStep *expansion = stepOf(history, HistoryEvent::Replaced);
    ASSERT_EQ(labelOf(run, expansion), "postrapseudos");
    EXPECT_EQ(expansion->provenance, Provenance::Inferred);
    EXPECT_EQ(labelOf(run, &history.steps.back()), "amdgpu-isel");
    ASSERT_EQ(history.assemblyLines.size(), 1U);
    EXPECT_THAT(
        run.function({}).pass(*history.printer).details->assembly[history.assemblyLines[0]].text,
        HasSubstr("v_accvgpr_"));
  }
}

TEST(History, OfAWideCopyLeadsToAllItsLinesOfAssembly) {
  const auto &run = mfmaSplit();
  const InstrId move = instrsWith(run, lastPass(run), "V_ACCVGPR_", 1).front();
  const History late = historyOf(run, lastPass(run), move);
  const HistoryStep &birth = late.steps[late.birth];
  EXPECT_EQ(historyOf(run, birth.pass, birth.instr->id()).assemblyLines.size(), 16U);
}

TEST(History, OfAReloadGoesOnToTheLoadThatWasSpilledAndItsIr) {
  const auto &run = sinkPressure();
  const PassIndex greedy = passNamed(run, "greedy,2");
  const History history = historyOf(run, greedy, instrsWith(run, greedy, "_RESTORE").at(0));
  EXPECT_EQ(history.steps[history.birth].pass, greedy);
  EXPECT_THAT(history.steps.back().text, HasSubstr("DS_READ"));
  ASSERT_EQ(history.ir.lines.size(), 1U);
  EXPECT_THAT(history.ir.lines[0].text, HasSubstr("= load <4 x float>"));
  EXPECT_FALSE(history.ir.lines[0].addedBy);
}

TEST(History, NamesThePassThatMovedAnInstructionAndTheIrPassThatAddedALine) {
  const auto &run = sinkPressure();
  const PassIndex sink = passNamed(run, "machine-sink");
  const History fma = historyOf(run, sink, instrsWith(run, sink, "V_FMA_F32").at(0));
  EXPECT_TRUE(std::ranges::any_of(fma.steps, [&](const HistoryStep &step) {
    return step.pass == sink && step.sentence.starts_with("moved from bb.0 to bb.1");
  }));
  const History argument = historyOf(run, sink, instrsWith(run, sink, "%ir.lim.kernarg").at(0));
  ASSERT_EQ(argument.ir.lines.size(), 1U);
  EXPECT_EQ(argument.ir.lines[0].addedBy, passNamed(run, "amdgpu-lower-kernel-arguments"));
}

TEST(History, GivesTheSourceAndIrLinesThoughAnEarlierFunctionShiftsTheMetadata) {
  const auto run = recordText("k.ll", R"(
define amdgpu_kernel void @first(ptr addrspace(1) %p, float %x) !dbg !7 {
  %old = load float, ptr addrspace(1) %p, !dbg !8
  %new = fsub float %old, %x, !dbg !8
  store float %new, ptr addrspace(1) %p, !dbg !8
  ret void, !dbg !8
}
define float @f(float %a, float %b) !dbg !3 {
  %sum = fadd float %a, %b, !dbg !5
  %product = fmul float %sum, %b, !dbg !6
  ret float %product, !dbg !9
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "k.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 11, column: 3, scope: !3)
!6 = !DILocation(line: 12, column: 5, scope: !3)
!7 = distinct !DISubprogram(name: "k", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!8 = !DILocation(line: 2, scope: !7)
!9 = !DILocation(line: 13, scope: !3)
)",
                              {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"});
  auto second = run;
  second.functions.erase(second.functions.begin());
  const PassIndex last = lastPass(second);
  const History history = historyOf(second, last, instrsWith(second, last, "V_MUL").at(0));
  EXPECT_EQ(history.source, "k.cl:12:5");
  ASSERT_EQ(history.ir.lines.size(), 1U);
  EXPECT_THAT(history.ir.lines[0].text, testing::StartsWith("%product = fmul"));
}

TEST(History, LeadsBothCopiesOfAPhiBackToIt) {
  const auto run =
      recordText("k.mir", R"(---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    %0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
    %1:vgpr_32 = V_MOV_B32_e32 2, implicit $exec
  bb.1:
    %2:vgpr_32 = PHI %0, %bb.0, %3, %bb.1
    %3:vgpr_32 = PHI %1, %bb.0, %2, %bb.1
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
  bb.2:
    S_ENDPGM 0, implicit %2, implicit %3
...
)",
                 {"-mtriple=amdgcn", "-mcpu=gfx900", "-run-pass=phi-node-elimination"});
  for (const auto &[copy, phi] :
       {std::pair("= COPY %0", "%2:"), std::pair("= COPY %1", "%3:"), std::pair("= COPY %3", "%2:"),
        std::pair("%3:vgpr_32 = COPY", "%3:")}) {
    const History history =
        historyOf(run, lastPass(run), instrsWith(run, lastPass(run), copy).at(0));
    EXPECT_EQ(history.steps.front().event, HistoryEvent::PhiCopy) << copy;
    EXPECT_EQ(history.steps.back().event, HistoryEvent::Read) << copy;
    EXPECT_THAT(std::string(history.steps.back().instr->text()), testing::StartsWith(phi)) << copy;
  }
}

TEST(Lineage, TellsApartNeighbouringCopiesThatShareRegisters) {
  const auto run = recordText("k.mir", R"(---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $agpr0_agpr1
    $agpr2_agpr3 = COPY $agpr0_agpr1
    $agpr4_agpr5 = COPY $agpr0_agpr1
    $vgpr0 = COPY $agpr0
    S_ENDPGM 0, implicit $agpr2_agpr3, implicit $agpr4_agpr5, implicit $vgpr0
...
)",
                              {"-mtriple=amdgcn", "-mcpu=gfx908", "-run-pass=postrapseudos"});
  const PassView view(run, {}, passNamed(run, "postrapseudos"));
  const Lineage lineage(view.pass(), view.before(), view.after(), view.diff());
  std::vector<std::size_t> children;
  for (const InstrId copy : instrsWith(run, {}, "COPY"))
    children.push_back(lineage.childrenOf(copy).size());
  // gfx908 copies an AGPR through a VGPR, so each dword is a read and a write.
  EXPECT_THAT(children, testing::ElementsAre(4, 4, 1));
}

TEST(History, OfAnErasedInstructionEndsInThePassThatErasedIt) {
  const auto run = recordText("k.mir", R"(---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    %0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
    S_ENDPGM 0
...
)",
                              {"-mtriple=amdgcn", "-mcpu=gfx900", "-run-pass=dead-mi-elimination"});
  const History history = historyOf(run, lastPass(run), instrsWith(run, {}, "V_MOV").at(0));
  EXPECT_EQ(labelOf(run, stepOf(history, HistoryEvent::Erased)), "dead-mi-elimination");
  EXPECT_FALSE(findHistory(run, {}, {}, InstrId{999}));
}

} // namespace
} // namespace mirscope::test
