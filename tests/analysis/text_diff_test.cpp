#include "analysis/compare/ir_diff.h"
#include "analysis/recordings.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

TextDiff diffOf(const Lines &before, const Lines &after) {
  return findTextDiff(before, after, pairLines(before, after));
}

TEST(TextDiff, SeesThroughRenumberingButNotThroughAnotherValue) {
  const TextDiff diff = diffOf({"  %2 = load float, ptr %0, !tbaa !3", "  br label %3",
                                "3:   ; preds = %1", "  ret float %2"},
                               {"  %2 = load float, ptr %0, !tbaa !9", "  %3 = fneg float %2",
                                "  br label %4", "4:   ; preds = %1", "  ret float %3"});
  EXPECT_EQ(diff.print(0), "@@ -2 +2 @@\n+  %3 = fneg float %2\n"
                           "@@ -4 +5 @@\n-  ret float %2\n+  ret float %3\n");
}

TEST(TextDiff, AllowsOnlyRenamingsThatAreOneForOne) {
  const Lines code{"bb.0:", "  %1:vgpr_32 = V_SUB %5, %6", "  S_BRANCH %bb.0"};
  EXPECT_TRUE(
      sameButForNumbering(code, {"bb.4:", "  %9:vgpr_32 = V_SUB %1, %2", "  S_BRANCH %bb.4"}));
  EXPECT_FALSE(
      sameButForNumbering(code, {"bb.0:", "  %1:vgpr_32 = V_SUB %5, %5", "  S_BRANCH %bb.0"}));
  EXPECT_FALSE(
      sameButForNumbering(code, {"bb.0:", "  %1:vgpr_32 = V_SUB %5, %6", "  S_BRANCH %bb.1"}));
  EXPECT_FALSE(sameButForNumbering({"  $vgpr1 = V_MOV 1"}, {"  $vgpr2 = V_MOV 1"}));
  EXPECT_FALSE(sameButForNumbering({"  %1 = V_MOV 1"}, {"  %1 = V_MOV 2"}));
}

TEST(IrDiff, ShowsThePhisThatCodeGenPrepareBreaksUp) {
  const FunctionTrace &function = mfmaSplit().function({});
  const PassIndex pass = passNamed(mfmaSplit(), "amdgpu-codegenprepare");
  const IrRef before = function.irBefore(pass);
  const IrRef after = function.pass(pass).ir;
  const TextDiff diff = findIrDiff(before, after);
  EXPECT_GT(after->phis, before->phis);
  EXPECT_EQ(diff.counts.inserted - diff.counts.removed, after->instrs - before->instrs);
  EXPECT_THAT(diff.print(), testing::ContainsRegex("\n\\+ +%[^ ]+ = phi float"));
}

} // namespace
} // namespace mirscope::test
