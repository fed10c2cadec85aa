#include "checked.h"
#include "harness/files.h"
#include "harness/programs.h"
#include "support/text.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

std::string caseFile(const std::string &name) { return sourceFile("tests/cases/" + name + ".mir"); }

Checked checkCase(const std::string &name, const std::string &kind) {
  return runCheck({"--before", caseFile(name + ".before"), "--after", caseFile(name + "." + kind)});
}

TEST(CheckCommand, EachBadCaseIsWrongAtItsInstruction) {
  for (const auto &[name, instruction] :
       {std::pair("spill_above_restore", "SI_SPILL_AV32_SAVE %4, %stack.0"),
        std::pair("scc_def_erased", "$vcc = S_AND_B64 $exec, $vcc"),
        std::pair("scc_frame_index", "$sgpr4 = S_ADD_I32 killed $sgpr4, 48"),
        std::pair("agpr_overlap", "$agpr2 = V_ACCVGPR_MOV_B32 $agpr0"),
        std::pair("phi_endcf", "%7:vgpr_32 = IMPLICIT_DEF"),
        std::pair("wwm_exit", "$exec = EXIT_STRICT_WWM"),
        std::pair("spill_partial_slot", "SI_SPILL_S128_SAVE %4, %stack.0"),
        std::pair("fold_loop_exit", "%10:vgpr_32 = V_XOR_B32_e64"),
        std::pair("true16_hi_half", "%4:vgpr_16 = V_MUL_F16_t16_e64"),
        std::pair("fold_splat64", "%5:sreg_64_xexec = V_CMP_LT_U64_e64"),
        std::pair("fold_clamp_neg", "%3:vgpr_32 = nofpexcept V_MUL_F32_e64"),
        std::pair("trap_skips_blocks", "%7:vreg_64 = V_ADD_U64_PSEUDO"),
        std::pair("frame_offset_alias", "$vgpr0 = S_MOV_B32 200"),
        std::pair("frame_offset_lost", "SCRATCH_STORE_DWORD $vgpr3, $vgpr2, 0,"),
        std::pair("long_branch_ra", "$sgpr30_sgpr31 = S_GETPC_B64"),
        std::pair("lso_async_lds", "GLOBAL_LOAD_ASYNC_TO_LDS_B32 %1, %14, -3072"),
        std::pair("sink_past_barrier", "%3:vgpr_32 = DS_READ_B32_gfx9"),
        std::pair("sp_dyn_alloca", "$sgpr32 = frame-destroy S_ADD_I32"),
        std::pair("spill_offset_range", "SCRATCH_STORE_DWORD_SADDR killed $vgpr6, $sgpr32, 4100"),
        std::pair("hazard_mfma_far", "$vgpr6 = V_ADD_F32_e32"),
        std::pair("hazard_wide_store", "$vgpr4_vgpr5 = V_PK_ADD_F32"),
        std::pair("wait_dma_gfx10", "$vgpr4 = DS_READ_B32_gfx9"),
        std::pair("wait_scc_isfirst", "$sgpr4 = S_CSELECT_B32"),
        std::pair("waitcnt_wbl2", "GLOBAL_STORE_DWORD $vgpr4_vgpr5"),
        std::pair("gisel_clamp", "%8:_(s32) = G_AMDGPU_SMED3"),
        std::pair("isel_perm_sra", "%3:vgpr_32 = V_PERM_B32_e64")}) {
    const Checked checked = checkCase(name, "bad");
    ASSERT_EQ(checked.status, 1) << name << checked.err;
    EXPECT_EQ(checked.first("severity"), "wrong");
    EXPECT_EQ(checked.first("function"), name);
    EXPECT_TRUE(checked.first("instruction").starts_with(instruction))
        << checked.first("instruction");
  }
}

TEST(CheckCommand, NoGoodCaseHasAFinding) {
  for (const char *name :
       {"spill_above_restore", "scc_def_erased",     "scc_frame_index",    "agpr_overlap",
        "phi_endcf",           "wwm_exit",           "ok_partial_respill", "ok_else_undef",
        "spill_partial_slot",  "fold_loop_exit",     "true16_hi_half",     "fold_splat64",
        "dpp_subrev",          "fold_clamp_neg",     "trap_skips_blocks",  "frame_offset_alias",
        "frame_offset_lost",   "long_branch_ra",     "lso_async_lds",      "sink_past_barrier",
        "sp_dyn_alloca",       "spill_offset_range", "gisel_clamp",        "isel_perm_sra",
        "hazard_mfma_far",     "hazard_wide_store",  "vopd_parity",        "wait_dma_gfx10",
        "wait_scc_isfirst",    "waitcnt_wbl2"}) {
    const Checked checked = checkCase(name, "good");
    EXPECT_EQ(checked.status, 0) << name << checked.err;
    EXPECT_TRUE(checked.json.at("findings").empty()) << checked.json;
    EXPECT_EQ(checked.json.at("not_checked"), 0) << name;
  }
}

TEST(CheckCommand, AFaultIsBlamedOnItsPassFromTheIrAlone) {
  for (const auto &[name, pass, severity] : {std::tuple("isel_perm_sra", "amdgpu-isel", "wrong"),
                                             {"sink_past_barrier", "machine-sink", "wrong"},
                                             {"long_branch_ra", "branch-relaxation", "wrong"},
                                             {"waitcnt_wbl2", "si-insert-waitcnts", "wrong"},
                                             {"fence_in_loop", "si-insert-waitcnts", "wrong"},
                                             {"trap_skips_blocks", "finalize-isel", "wrong"},
                                             {"dpp_subrev", "gcn-dpp-combine", "suspicious"}}) {
    const Checked checked = runCheck({sourceFile(std::string("tests/cases/") + name + ".real.ll")});
    ASSERT_EQ(checked.json.at("findings").size(), 1U) << name;
    EXPECT_EQ(checked.first("pass"), pass);
    EXPECT_EQ(checked.first("severity"), severity);
  }
}

TEST(CheckCommand, ABrokenRuleNamesItsProducerRegisterPathAndCure) {
  const Json broken =
      checkCase("hazard_mfma_far", "bad").json.at("findings").at(0).at("broken_rule");
  EXPECT_THAT(broken.at("producer").get<std::string>(),
              testing::HasSubstr("V_MFMA_F32_32X32X4F16"));
  EXPECT_EQ(broken.at("register"), "$vgpr8");
  EXPECT_EQ(broken.at("path"), Json({"bb.0"}));
  EXPECT_EQ(broken.at("cure"), "s_nop 0");
}

TEST(CheckCommand, ARuleFromOneReportIsOnlySuspicious) {
  const Checked checked = checkCase("vopd_parity", "bad");
  EXPECT_EQ(checked.status, 0);
  EXPECT_EQ(checked.first("severity"), "suspicious");
  EXPECT_THAT(checked.first("instruction"), testing::HasSubstr("V_DUAL_MUL_F32"));
}

TEST(CheckCommand, AMissingWaitIsFoundInALog) {
  const Scratch scratch;
  const ProgramResult compiled =
      runLlc({"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-print-changed",
              sourceFile("tests/cases/waitcnt_wbl2.real.ll"), "-o", "-"});
  const Checked checked = runCheck({scratch.write("k.log", compiled.err), "--", "-mcpu=gfx942"});
  EXPECT_EQ(checked.status, 1) << checked.err;
  EXPECT_EQ(checked.first("pass"), "si-insert-waitcnts");
}

TEST(CheckCommand, TheNumbersOfAWitnessAreThoseOfTheIr) {
  const Json witness = runCheck({sourceFile("tests/cases/isel_perm_sra.real.ll")})
                           .json.at("findings")
                           .at(0)
                           .at("witness");
  const auto number = [](const Json &text) {
    return static_cast<std::uint32_t>(std::stoul(text.get<std::string>(), nullptr, 0));
  };
  const auto x = static_cast<std::int32_t>(number(witness.at("example").at("inputs").at("v0")));
  const std::uint32_t y = number(witness.at("example").at("inputs").at("v1"));
  const std::uint32_t rest = ((y >> 16U) & 0xFFU) | (y << 16U);
  EXPECT_EQ(number(witness.at("value_before")), rest | ((x >> 24) & 0xFF00));
  EXPECT_EQ(number(witness.at("value_after")), rest | ((x & 0xFF) << 8));
  EXPECT_THAT(witness.at("example").at("text").get<std::string>(),
              testing::HasSubstr(" instead of " + witness.at("value_before").get<std::string>()));
}

TEST(CheckCommand, IrPassesAreCountedApart) {
  const std::string input = sourceFile("tests/check/kernels.ll");
  const Json counts = runCheck({input, "--", "-mcpu=gfx900"}).json;
  std::map<std::string, int> changed;
  for (const Json &pass : Json::parse(
           runMirscope({"show", input, "--view", "passes", "--json", "--", "-mcpu=gfx900"}).out))
    changed[pass.at("kind")] += pass.at("changed") == true ? 1 : 0;
  const auto total = [](const Json &of) {
    return of.at("checked").get<int>() + of.at("partly_checked").get<int>() +
           of.at("not_checked").get<int>();
  };
  EXPECT_EQ(total(counts), changed["machine"]);
  EXPECT_EQ(total(counts.at("ir_passes")), changed["ir"]);
  EXPECT_GT(counts.at("ir_passes").at("checked"), 0);
}

/// clang marks every kernel `amdgpu-no-workitem-id-x`, and llc gives it that value all the same.
TEST(CheckCommand, TheIrOfAKernelFromClangIsRun) {
  const Json result = runCheck({sourceFile("samples/mfma_split.real.ll")}).json;
  EXPECT_THAT(result.at("findings"), testing::IsEmpty());
  EXPECT_EQ(result.at("not_checked"), 0);
  EXPECT_EQ(result.at("ir_passes").at("not_checked"), 0);
}

/// On gfx12, llc does not mask off a z that the kernel does not ask for.
TEST(CheckCommand, AFunctionGetsTheIdsOfItsWorkGroup) {
  for (const char *cpu : {"-mcpu=gfx900", "-mcpu=gfx1200"})
    for (const char *selector : {"-global-isel=0", "-global-isel=1"}) {
      SCOPED_TRACE(std::string(cpu) + " " + selector);
      const Json result =
          runCheck({sourceFile("tests/check/work_groups.ll"), "--", cpu, selector}).json;
      EXPECT_THAT(result.at("findings"), testing::IsEmpty());
      EXPECT_EQ(result.at("not_checked"), 0);
      EXPECT_EQ(result.at("ir_passes").at("not_checked"), 0);
    }
}

TEST(CheckCommand, ALoadAfterAStoreThatIsNotModelledRaisesNoAlarm) {
  for (const auto &[cpu, selector] :
       {std::pair("-mcpu=gfx90a", "-global-isel=1"), {"-mcpu=gfx1250", "-global-isel=0"}}) {
    const Json result =
        runCheck({sourceFile("tests/check/unmodelled_stores.ll"), "--", cpu, selector}).json;
    EXPECT_THAT(result.at("findings"), testing::IsEmpty()) << cpu;
    EXPECT_GT(result.at("partly_checked"), 0) << cpu;
  }
}

TEST(CheckCommand, TheWrongLanesOfASpillAreThoseThatWereOffAtIt) {
  const Json masks =
      checkCase("spill_above_restore", "bad").json.at("findings").at(0).at("witness").at("masks");
  const auto lanes = [&](std::size_t index) {
    return std::stoull(masks.at(index).at("lanes").get<std::string>(), nullptr, 16);
  };
  EXPECT_NE(lanes(2), 0U);
  EXPECT_EQ(lanes(2), lanes(1) & ~lanes(0));
}

TEST(CheckCommand, TheTwoValuesOfAFindingReadDifferently) {
  const auto values = [](const char *name) {
    const Json witness = checkCase(name, "bad").json.at("findings").at(0).at("witness");
    return std::pair<std::string, std::string>(witness.at("value_before"),
                                               witness.at("value_after"));
  };
  const auto [early, last] = values("fold_loop_exit");
  EXPECT_TRUE(contains(early, "S_ADD_I32 in iteration ") && contains(last, "in iteration "))
      << early;
  EXPECT_LT(early, last);
  const auto [high, low] = values("true16_hi_half");
  EXPECT_EQ(high, "the high half of the result of V_NOT_B32_e32 in bb.0");
  EXPECT_EQ(low, "the low half of the result of V_NOT_B32_e32 in bb.0");
  EXPECT_EQ(values("fold_splat64"),
            std::pair(std::string("the constant 7"), std::string("the constant 0")));
}

TEST(CheckCommand, TheInitExecSampleIsWrongOnlyInTheLanesThatItsAddRanWithout) {
  const Scratch scratch;
  runMirscope({"fix", "init-exec", "--mode", "off", "-o", scratch / "t.mirtrace"});
  const Checked checked = runCheck({scratch / "t.mirtrace"});
  EXPECT_TRUE(checked.first("message").starts_with("V_ADD_U32_e64 runs before EXEC is set"))
      << checked.first("message");
  const Json masks = checked.json.at("findings").at(0).at("witness").at("masks");
  const auto lanes = [&](std::size_t index) {
    return std::stoull(masks.at(index).at("lanes").get<std::string>(), nullptr, 16);
  };
  EXPECT_EQ(lanes(2), lanes(1) & ~lanes(0));
}

TEST(CheckCommand, ASavedTraceWithoutRolesIsJudgedAsAFreshOneIs) {
  const Checked saved = runCheck({sourceFile("tests/load/without-roles.mirtrace")});
  const Checked fresh = runCheck({fault("d16_volatile.ll")});
  EXPECT_EQ(saved.status, 0);
  for (const char *key : {"findings", "checked", "partly_checked", "not_checked"})
    EXPECT_EQ(saved.json.at(key), fresh.json.at(key)) << key;
  for (const char *view : {"mir", "diff", "intervals", "pressure", "exec", "copies", "inserted",
                           "history", "metrics", "peak", "cfg"}) {
    const auto show = [&](const char *file) {
      Json shown =
          Json::parse(runMirscope({"show", sourceFile(file), "--view", view, "--json"}).out);
      // The saved trace has the SGPR limit as it stood at instruction selection.
      if (std::string_view(view) == "pressure")
        shown["limit"].erase("sgpr");
      return shown;
    };
    EXPECT_EQ(show("tests/load/without-roles.mirtrace"), show("tests/faults/d16_volatile.ll"))
        << view;
  }
  // Its steps keep their numbers, which its stops may name.
  EXPECT_THAT(
      runMirscope({"show", sourceFile("tests/load/without-roles.mirtrace"), "--view", "steps"}).out,
      testing::HasSubstr("2  1 instruction edited in place"));
}

TEST(CheckCommand, ALoadPastAStoreAndAnotherSubregisterAreWrong) {
  const auto checkFault = [](const std::string &name) {
    const std::string stem = fault(name);
    return runCheck({"--before", stem + ".before.mir", "--after", stem + ".bad.mir"});
  };
  EXPECT_EQ(checkFault("load_past_store").status, 1);
  EXPECT_EQ(checkFault("extract_subreg").status, 1);
}

TEST(CheckCommand, NamesThePassFromIrAloneAndCountsEveryChangedMachinePass) {
  const std::string input = sample("scc_frame_index.real.ll");
  const Checked checked = runCheck({input});
  EXPECT_EQ(checked.status, 1);
  EXPECT_EQ(checked.first("pass"), "prologepilog");
  std::size_t changed = 0;
  bool isMachine = false;
  for (const Json &pass :
       Json::parse(runMirscope({"show", input, "--view", "passes", "--json"}).out)) {
    isMachine |= pass.at("pass") == "amdgpu-isel";
    changed +=
        isMachine && pass.at("changed") == true && pass.at("pass") != "amdgpu-assembly-printer" ? 1
                                                                                                : 0;
  }
  EXPECT_EQ(checked.total(), changed);
  const std::string text = runMirscope({"check", input}).out;
  EXPECT_TRUE(contains(text, "S_ADD_I32 overwrites $scc")) << text;
  EXPECT_THAT(runMirscope({"check", sourceFile("tests/cases/long_branch_ra.real.ll")}).out,
              testing::HasSubstr("Earlier passes that were not fully checked: amdgpu-isel"));
  EXPECT_TRUE(contains(text, "mode bits are invisible: si-memory-legalizer")) << text;
}

TEST(CheckCommand, EachFixIsFoundOffAndCleanOn) {
  const Scratch scratch;
  const std::string trace = scratch / "fix.mirtrace";
  for (const std::string name :
       {"agpr-copy", "init-exec", "remat-subreg", "phi-copies", "implicit-def"}) {
    const bool miscompiles = name != "implicit-def";
    runMirscope({"fix", name, "--mode", "off", "-o", trace});
    const Checked off = runCheck({trace});
    EXPECT_EQ(off.status, miscompiles ? 1 : 0) << name;
    EXPECT_EQ(off.first("severity"), miscompiles ? "wrong" : "suspicious") << name;
    runMirscope({"fix", name, "--mode", "on", "-o", trace});
    const Checked all = runCheck({trace});
    EXPECT_FALSE(all.json.at("findings").empty()) << "the trace holds the run with the fix off";
    for (const Json &finding : all.json.at("findings"))
      EXPECT_NE(finding.at("run"), 0) << name;
  }
}

TEST(CheckCommand, FindsTheAgprCopyBugOfLlvm16InItsLog) {
  const std::string input = sourceFile("tests/check/wrong_lane.mir");
  const Checked old = runCheck({input, "--llc", "llc-16"});
  ASSERT_EQ(old.status, 1) << old.err;
  EXPECT_EQ(old.first("pass"), "postrapseudos");
  EXPECT_TRUE(old.first("instruction").starts_with("$agpr21 = V_ACCVGPR_WRITE_B32_e64 $vgpr4"));
  EXPECT_EQ(runCheck({input}).status, 0);
}

TEST(CheckCommand, ABadFileInAFolderDoesNotStopTheRest) {
  const Scratch scratch;
  scratch.write("a broken.ll", "define void @f( {\n");
  std::filesystem::copy_file(sourceFile("tests/check/wrong_lane.mir"), scratch / "b.mir");
  Checked checked = runCheck({scratch.path(), "-j", "2"});
  EXPECT_EQ(checked.status, 2);
  EXPECT_EQ(checked.json.at("errors").size(), 1U);
  EXPECT_EQ(checked.json.at("checked"), 1);
  std::filesystem::copy_file(sample("scc_frame_index.real.ll"), scratch / "c.ll");
  checked = runCheck({scratch.path(), "-j", "2"});
  EXPECT_EQ(checked.status, 1);
  EXPECT_TRUE(checked.first("input").ends_with("c.ll"));
}

TEST(CheckCommand, ASecondFileThatFailsTheVerifierIsWrong) {
  const Scratch scratch;
  const std::string head =
      "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $vgpr0\n";
  const Checked checked = runCheck(
      {"--before", scratch.write("a.mir", head + "    $vgpr2 = COPY $vgpr0\n    S_ENDPGM 0\n...\n"),
       "--after", scratch.write("b.mir", head + "    $vgpr2 = COPY $vgpr1\n    S_ENDPGM 0\n...\n"),
       "--", "-mtriple=amdgcn", "-mcpu=gfx900"});
  ASSERT_EQ(checked.status, 1) << checked.err;
  EXPECT_EQ(checked.first("instruction"), "$vgpr2 = COPY $vgpr1");
  EXPECT_TRUE(contains(checked.json.at("findings").dump(), "Using an undefined physical register"));
}

TEST(CheckCommand, SlipsOfUsageAreNamed) {
  const Scratch scratch;
  const std::string file = caseFile("phi_endcf.before");
  const std::vector<std::pair<std::vector<std::string>, std::string>> slips{
      {{}, "name an INPUT"},
      {{"--before", file}, "go together"},
      {{file, "-j", "0"}, "at least 1"},
      {{scratch.path()}, "this folder has no"},
      {{"--before", file, "--after", sample("scc_frame_index.real.ll")}, "take MIR files"}};
  for (const auto &[arguments, message] : slips) {
    const Checked checked = runCheck(arguments);
    EXPECT_EQ(checked.status, 2);
    EXPECT_TRUE(contains(checked.err, message)) << checked.err;
  }
}

TEST(CheckCommand, InALogASaveIsNotTakenForAStoreWithTheSameOpcode) {
  const Checked checked = runCheck({fault("stores_after_save.mir"), "--llc", "llc-19"});
  EXPECT_EQ(checked.json.at("findings"), Json::array());
  EXPECT_GT(checked.total(), 0U);
}

} // namespace
} // namespace mirscope::test
