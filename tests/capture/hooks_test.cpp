#include "capture/recording.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

/// The edits of one kind that a hook saw, as only those have a call stack.
template <class Action> std::vector<std::pair<Action, CallStack>> hooked(const PassRun &pass) {
  std::vector<std::pair<Action, CallStack>> found;
  for (const Edit &edit : pass.details->edits)
    if (const auto *action = std::get_if<Action>(&edit.action); action != nullptr && edit.stack)
      found.emplace_back(*action, *edit.stack);
  return found;
}

Run runOnBody(const std::string &pass, std::string_view body, const char *cpu = "-mcpu=gfx908") {
  Run run = recordRun(mirFunction(body), {cpu, "-run-pass=" + pass});
  expectEditsToReplay(run.functions.at(0));
  return run;
}

InstrId inputId(const Run &run, std::size_t block, std::size_t row) {
  return passNamed(run, "input").mir->blocks.at(block)->instrs.at(row)->id();
}

TEST(Hooks, SeeInsertionsAndErasuresInOrderWithTheFunctionBehindThem) {
  const auto run = runOnBody("postrapseudos", R"(bb.0:
  liveins: $vgpr0, $vgpr1
  $vgpr2 = COPY $vgpr0
  $vgpr3 = COPY $vgpr1
  S_ENDPGM 0)");
  const PassRun &pass = passNamed(run, "postrapseudos");
  std::vector<bool> isInsertion;
  isInsertion.reserve(pass.details->edits.size());
  for (const Edit &edit : pass.details->edits)
    isInsertion.push_back(std::holds_alternative<InsertInstr>(edit.action));
  EXPECT_THAT(isInsertion, testing::ElementsAre(true, false, true, false));
  const auto insertions = hooked<InsertInstr>(pass);
  EXPECT_THAT(insertions.at(0).first.instr->text(),
              testing::StartsWith("$vgpr2 = V_MOV_B32_e32 $vgpr0"));
  EXPECT_EQ(insertions.at(0).second.front(), "SIInstrInfo::copyPhysReg");
  EXPECT_EQ(pass.details->edits[0].stack, pass.details->edits[2].stack);
  EXPECT_EQ(hooked<EraseInstr>(pass).at(1).first.id, inputId(run, 0, 1));
  // The second move is given the address of the first copy.
  EXPECT_GT(insertions.at(1).first.instr->id(), inputId(run, 0, 2));
}

TEST(Hooks, SeeASpliceAsAMove) {
  const auto run = runOnBody("machine-sink", R"(bb.0:
  liveins: $sgpr0
  %0:sreg_32 = COPY $sgpr0
  %1:sreg_32 = S_BREV_B32 %0
  S_CBRANCH_SCC1 %bb.2, implicit undef $scc
bb.1:
  S_NOP 0, implicit %1
bb.2:
  S_ENDPGM 0)");
  const auto moves = hooked<MoveInstr>(passNamed(run, "machine-sink"));
  ASSERT_FALSE(moves.empty());
  EXPECT_EQ(moves[0].first.id, inputId(run, 0, 1));
  EXPECT_EQ(moves[0].first.place.block, passNamed(run, "input").mir->blocks[1]->header.id);
}

TEST(Hooks, SeeARemovalAndInsertionAsAMove) {
  const auto run = runOnBody("si-wqm", R"(bb.0:
  liveins: $sgpr0
  S_NOP 0
  %0:sgpr_32 = COPY $sgpr0
  SI_INIT_EXEC_FROM_INPUT %0, 0, implicit-def $exec
  S_ENDPGM 0)");
  const PassRun &pass = passNamed(run, "si-wqm");
  EXPECT_EQ(hooked<MoveInstr>(pass).at(0).first.id, inputId(run, 0, 1));
  EXPECT_EQ(hooked<EraseInstr>(pass).size(), 1U);
}

TEST(Hooks, SeeTheParentOfARematerialisedInstruction) {
  const auto run = runOnBody("register-coalescer", R"(bb.0:
  %0:sreg_32 = S_MOV_B32 7
  $sgpr4 = COPY %0
  S_ENDPGM 0, implicit $sgpr4)");
  EXPECT_EQ(hooked<InsertInstr>(passNamed(run, "register-coalescer")).at(0).first.clonedFrom,
            inputId(run, 0, 0));
}

TEST(Hooks, SeeTheParentsOfADuplicatedTailAndTheEndOfItsBlock) {
  const auto run = runOnBody("tailduplication", R"(bb.0:
  S_CBRANCH_SCC1 %bb.2, implicit undef $scc
bb.1:
  S_NOP 1
  S_BRANCH %bb.3
bb.2:
  S_NOP 2
  S_BRANCH %bb.3
bb.3:
  $sgpr0 = S_MOV_B32 3
  S_ENDPGM 0)");
  const PassRun &pass = passNamed(run, "tailduplication");
  EXPECT_EQ(hooked<InsertInstr>(pass).at(0).first.clonedFrom, inputId(run, 3, 0));
  EXPECT_EQ(hooked<EraseBlock>(pass).at(0).first.id,
            passNamed(run, "input").mir->blocks[3]->header.id);
}

TEST(Hooks, SeeTheSplitOfABlock) {
  const auto run = runOnBody("si-lower-control-flow", R"(bb.0:
  liveins: $sgpr0_sgpr1
  %0:sreg_64 = COPY $sgpr0_sgpr1
  SI_END_CF %0, implicit-def $exec, implicit-def dead $scc, implicit $exec
  S_ENDPGM 0)");
  const PassRun &pass = passNamed(run, "si-lower-control-flow");
  ASSERT_EQ(pass.mir->blocks.size(), 2U);
  EXPECT_EQ(hooked<MoveInstr>(pass).at(0).first.id, inputId(run, 0, 2));
}

TEST(Versions, AreNewWhenOnlyTheClassOfARegisterChanges) {
  const auto run = runOnBody("si-fix-sgpr-copies", R"(bb.0:
  liveins: $vgpr0
  %0:vgpr_32 = COPY $vgpr0
  %1:sreg_32 = S_MOV_B32 0
  %2:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %1, %subreg.sub1
  S_ENDPGM 0)");
  const PassRun &pass = passNamed(run, "si-fix-sgpr-copies");
  const auto &before = passNamed(run, "input").mir->blocks[0]->instrs;
  const auto &after = pass.mir->blocks[0]->instrs;
  EXPECT_EQ(after.front(), before.front());
  const Instr *sequence = after.at(after.size() - 2);
  EXPECT_EQ(sequence->id(), before[2]->id());
  EXPECT_THAT(sequence->text(), testing::HasSubstr(":vreg_64 = REG_SEQUENCE"));
}

} // namespace
} // namespace mirscope::test
