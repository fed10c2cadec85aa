// The figures and the blame that users see, on inputs whose right values the assembly gives.
#include "harness/files.h"
#include "harness/programs.h"
#include "shown.h"
#include "support/files.h"
#include "support/text.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace mirscope::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string assemblyOf(const std::filesystem::path &input, const std::string &cpu) {
  return runLlc({"-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + cpu, "-o", "-", input}).out;
}

Words regionKinds(const json &exec) {
  Words kinds;
  for (const json &region : exec["regions"])
    kinds.push_back(region["kind"]);
  return kinds;
}

TEST(Banks, AnAssignedRegisterCountsInItsBank) {
  const auto input = sample("mfma_split.real.ll");
  const json assigned = shownJson(input, "pressure", {"--pass", "greedy,2"});
  EXPECT_LE(assigned["peak"]["vgpr"], 256);
  EXPECT_EQ(assigned["peak"]["av"], 0);
  EXPECT_EQ(assigned["peak"]["agpr"],
            shownJson(input, "pressure", {"--pass", "virtregrewriter,2"})["peak"]["agpr"]);
  EXPECT_GT(assigned["peak"]["agpr"], 0);
  EXPECT_THAT(shownText(input, "pressure", {"--pass", "machine-scheduler"}),
              HasSubstr("together 278, joint limit 512"));
}

TEST(Banks, ALogSaysThatTheSplitIsUnknown) {
  const Scratch scratch;
  const auto log = scratch.write("k.log", runLlc({"-mcpu=gfx942", "-print-after-all", "-o",
                                                  "/dev/null", sample("mfma_split.real.ll")})
                                              .err);
  const auto unknownAfter = [&](const std::string &pass) {
    return shownJson(log, "pressure", {"--pass", pass})["split_unknown"].get<bool>();
  };
  EXPECT_FALSE(unknownAfter("machine-scheduler"));
  EXPECT_TRUE(unknownAfter("greedy,2"));
  EXPECT_FALSE(unknownAfter("virtregrewriter,2"));
}

TEST(Banks, ALaneMaskIsNoVgprAndACopyToItCrossesNoBank) {
  const Scratch scratch;
  const auto input =
      scratch.write("k.mir", R"(# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none %s
---
name: k
body: |
  bb.0:
    %0:sreg_64 = S_MOV_B64 1
    %1:vreg_1 = COPY %0
    S_ENDPGM 0, implicit %1
...
)");
  const json peak = shownJson(input, "pressure")["peak"];
  EXPECT_EQ(peak["vgpr"], 0);
  EXPECT_EQ(peak["sgpr"], 2);
  EXPECT_EQ(shownJson(input, "copies")["chains"][0]["crossings"], 0);
}

TEST(Chains, AnAccumulatorIsOneChainBeforeAndAfterItsCopiesAreExpanded) {
  for (const char *pass : {"virtregrewriter,2", "postrapseudos"}) {
    const json chains = shownJson(fault("accumulator.ll"), "copies", {"--pass", pass})["chains"];
    // Out of the AGPRs for the multiplication, and back in.
    for (const json &chain : {chains[0], chains[1]}) {
      EXPECT_EQ(chain["dwords"], 16) << pass;
      EXPECT_EQ(chain["loop_depth"], 1) << pass;
      EXPECT_EQ(chain["crossings"], 1) << pass;
    }
    EXPECT_EQ(chains[2]["loop_depth"], 0) << pass;
  }
}

TEST(Peak, GroupsTheDwordsOfATupleThatHaveSeparateDefs) {
  const Scratch scratch;
  const auto input =
      scratch.write("k.mir", R"(# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none %s
---
name: k
tracksRegLiveness: true
body: |
  bb.0:
    $vgpr0 = V_MOV_B32_e32 0, implicit $exec
    $vgpr1 = V_MOV_B32_e32 1, implicit $exec
    $vgpr2 = V_MOV_B32_e32 2, implicit $exec
    S_ENDPGM 0, implicit $vgpr0_vgpr1, implicit $vgpr2
...
)");
  const json group = shownJson(input, "peak")["groups"][0];
  EXPECT_EQ(group["instructions"], 3);
  ASSERT_EQ(group["values"].size(), 2U);
  EXPECT_EQ(group["values"][0]["register"], "$vgpr0_vgpr1");
}

TEST(Blame, ARiseThatIsSoonGoneIsNoJumpAndNothingIsTheMatter) {
  const json metrics = shownJson(fault("accumulator.ll"), "metrics");
  for (const json &jump : metrics["jumps"])
    EXPECT_NE(jump["pass"], "si-fix-sgpr-copies");
  EXPECT_EQ(metrics["answer"]["trouble"], "none");
  EXPECT_THAT(assemblyOf(fault("accumulator.ll"), "gfx942"), HasSubstr("; Occupancy: 8"));
  EXPECT_THAT(metrics["answer"]["sentence"].get<std::string>(),
              HasSubstr("it does not spill, and runs 8 waves of 8"));
}

TEST(Blame, APassThatOnlyRemovedCopiesLengthenedNothing) {
  const json groups =
      shownJson(fault("long_range.ll"), "peak", {"--pass", "machine-scheduler"})["groups"];
  ASSERT_FALSE(groups.empty());
  for (const json &group : groups)
    EXPECT_TRUE(group["lengthened_by"].is_null()) << group;
}

TEST(Blame, PressureThatWasOverTheLimitFromSelectionNamesNoPass) {
  const json answer = shownJson(sample("mfma_split.real.ll"), "metrics")["answer"];
  EXPECT_THAT(assemblyOf(sample("mfma_split.real.ll"), "gfx942"), HasSubstr("; ScratchSize: 0"));
  EXPECT_EQ(answer["spilled_dwords"], 0);
  EXPECT_TRUE(answer["since"].is_null());
  EXPECT_THAT(answer["sentence"].get<std::string>(),
              HasSubstr("over the limit of 256 from instruction selection on"));
}

TEST(Blame, ThePassThatCostAWaveIsNamedWhereNothingSpills) {
  std::string text = readFile(sample("sink_pressure.real.ll"));
  text.erase(text.find(R"("amdgpu-waves-per-eu"="4,4")"),
             std::string_view(R"("amdgpu-waves-per-eu"="4,4")").size());
  const Scratch scratch;
  const auto input = scratch.write("k.ll", text);
  EXPECT_THAT(assemblyOf(input, "gfx900"), HasSubstr("; Occupancy: 2"));
  EXPECT_EQ(shownJson(input, "metrics", {"--lds", "0"})["answer"]["sentence"],
            "It does not spill, but runs 2 waves of 10: the allocator met 97 VGPRs, over the 84 "
            "that 3 waves allow since machine-sink (10 -> 97).");
}

TEST(Blame, AWaitNamesThePassThatAddedEachCounter) {
  for (const std::string cpu : {"gfx90a", "gfx1030", "gfx1100", "gfx1200"}) {
    const bool split = cpu == "gfx1200";
    const json history =
        shownJson(fault("two_counters.ll"), "history",
                  {"--instruction", split ? "s_wait_loadcnt_dscnt" : "vmcnt(0) lgkmcnt(0)", "--",
                   "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + cpu});
    Words counters;
    for (const json &each : history["counters"])
      counters.push_back(each["counter"].get<std::string>() + " " +
                         each["added_by"].get<std::string>());
    // The fence orders only LDS, and the load's result is needed just after it.
    EXPECT_THAT(counters,
                ElementsAre(std::string(split ? "loadcnt" : "vmcnt") + " si-insert-waitcnts",
                            std::string(split ? "dscnt" : "lgkmcnt") + " si-memory-legalizer"))
        << cpu;
  }
}

TEST(WaitsView, HasEachWaitAndNopOfTheAssemblyWithItsReason) {
  const auto input = sample("mfma_split.real.ll");
  const std::string assembly = runLlc({"-mcpu=gfx942", "-o", "-", input}).out;
  const auto emitted = std::ranges::count_if(split(assembly, '\n'), [](std::string_view line) {
    return line.starts_with("\ts_waitcnt") || line.starts_with("\ts_nop");
  });
  const json waits = shownJson(input, "waits");
  ASSERT_EQ(std::ssize(waits), emitted);
  for (const json &wait : waits) {
    EXPECT_LT(wait["waits_for"].at(0)["row"], wait["row"]) << wait;
    EXPECT_GT(wait["needed_by"].at("row"), wait["row"]) << wait;
    EXPECT_TRUE(wait["rule"].is_string()) << wait;
  }
  EXPECT_EQ(shownJson(input, "waits", {"--pass", "si-insert-waitcnts", "--side", "before"}),
            json::array());
}

TEST(WaitsView, SaysWhatWouldDoWhereAWaitIsStrongerThanLlvmsOwn) {
  const Scratch scratch;
  const auto waitAfter = [&](const std::string &pass, const std::string &wait) {
    const auto input = scratch.write("k.mir", R"(
name: k
machineFunctionInfo: {isEntryFunction: true}
body: |
  bb.0:
    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec
    $vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 0, implicit $exec
    )" + wait + R"(
    $vgpr4 = V_NOT_B32_e32 $vgpr2, implicit $exec
    S_ENDPGM 0
)");
    return shownJson(input, "waits", {"--", "-mtriple=amdgcn", "-mcpu=gfx900", "-run-pass=" + pass})
        .at(0);
  };
  const json own = waitAfter("si-insert-waitcnts", "");
  EXPECT_EQ(own["text"], "S_WAITCNT 3953"); // vmcnt(1)
  EXPECT_EQ(own["enough"], nullptr);
  const json strong = waitAfter("post-RA-hazard-rec", "S_WAITCNT 3952"); // vmcnt(0)
  EXPECT_EQ(strong["enough"], "vmcnt(1)");
  EXPECT_EQ(strong["waits_for"].size(), 2U);
  EXPECT_EQ(strong["register"], "$vgpr2");
  EXPECT_THAT(strong["needed_by"]["text"], HasSubstr("V_NOT_B32"));
}

TEST(Peak, ByDefaultIsWhatTheAllocatorMetWithTheSpillsAndTheCauseOfTheLimit) {
  const json peak = shownJson(sample("sink_pressure.real.ll"), "peak");
  EXPECT_EQ(peak["dwords"], 97);
  EXPECT_EQ(peak["limit_cause"], "amdgpu-waves-per-eu");
  EXPECT_EQ(peak["answer"]["sentence"], "It spills 40 dwords: the allocator met 97 VGPRs, over the "
                                        "limit of 64 since machine-sink (10 -> 97).");
  EXPECT_THAT(assemblyOf(sample("sink_pressure.real.ll"), "gfx900"),
              HasSubstr(".vgpr_spill_count: 40"));
}

TEST(Peak, NamesWhatSetsTheLimit) {
  const Scratch scratch;
  const auto causeWith = [&](const std::string &attributes) {
    const auto input =
        scratch.write("k.ll", "define amdgpu_kernel void @k(ptr addrspace(1) %p) " + attributes +
                                  " {\n store i32 1, ptr addrspace(1) %p\n ret void\n}\n");
    const json peak =
        shownJson(input, "peak", {"--", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"});
    return peak["limit"].dump() + " " + peak["limit_cause"].get<std::string>();
  };
  EXPECT_EQ(causeWith(""), "64 the work-group size of up to 1024");
  EXPECT_EQ(causeWith(R"("amdgpu-flat-work-group-size"="1,256")"), "256 the CPU");
  EXPECT_EQ(causeWith(R"("amdgpu-waves-per-eu"="8")"), "32 amdgpu-waves-per-eu");
  // A work-group of 1024 needs 4 waves, so LLVM ignores this.
  EXPECT_EQ(causeWith(R"("amdgpu-waves-per-eu"="2")"), "64 the work-group size of up to 1024");
  EXPECT_EQ(causeWith(R"("amdgpu-num-vgpr"="20")"), "20 amdgpu-num-vgpr");
}

TEST(Peak, TheSgprLimitLeavesOutWhatIsReservedAfterSelection) {
  const json peak = shownJson(fault("spilled_masks.ll"), "peak");
  EXPECT_EQ(peak["bank"], "SGPR");
  EXPECT_GT(peak["dwords"], peak["limit"]);
  EXPECT_EQ(peak["limit_cause"], "amdgpu-num-sgpr");
}

TEST(Occupancy, WithDynamicLdsIsAnUpperBoundWithNoAdviceUntilTheSizeIsGiven) {
  const auto input = fault("dynamic_lds.ll");
  const json open = shownJson(input, "peak")["occupancy"];
  EXPECT_EQ(open["waves"], 3);
  EXPECT_EQ(open["upper_bound"], true);
  EXPECT_TRUE(open["next"].is_null());
  EXPECT_EQ(shownJson(input, "metrics")["passes"].back()["occupancy_upper_bound"], true);
  EXPECT_EQ(shownJson(input, "peak", {"--lds", "0"})["occupancy"]["next"]["waves"], 4);

  std::string fixed = readFile(input);
  fixed.replace(fixed.find("external addrspace(3) global [0 x i8]"),
                std::string_view("external addrspace(3) global [0 x i8]").size(),
                "addrspace(3) global [32768 x i8] poison");
  const Scratch scratch;
  EXPECT_THAT(assemblyOf(scratch.write("k.ll", fixed), "gfx90a"), HasSubstr("; Occupancy: 2"));
  const json given = shownJson(input, "peak", {"--lds", "32768"})["occupancy"];
  EXPECT_EQ(given["waves"], 2);
  EXPECT_EQ(given["limited_by"], "LDS");
  EXPECT_EQ(shownJson(input, "metrics", {"--lds", "32768"})["passes"].back()["occupancy"], 2);
}

TEST(Occupancy, ALaunchThatCannotFitIsRefused) {
  const ProgramResult result =
      runMirscope({"show", fault("dynamic_lds.ll"), "--view", "peak", "--lds", "70000"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("gfx90a has 65536"));
}

TEST(Occupancy, HonoursTheFunctionsOwnFeatures) {
  EXPECT_THAT(assemblyOf(fault("xnack_attribute.ll"), "gfx906"), HasSubstr("; Occupancy: 10"));
  const json passes = shownJson(fault("xnack_attribute.ll"), "metrics")["passes"];
  for (const json &pass : passes)
    EXPECT_TRUE(pass["occupancy"].is_null() || pass["occupancy"] == 10) << pass;
}

TEST(Exec, IsFollowedThroughSpillsToLanes) {
  const auto kindsAfter = [](const std::string &pass) {
    return regionKinds(shownJson(fault("spilled_masks.ll"), "exec", {"--pass", pass}));
  };
  const Words kinds = kindsAfter("si-lower-sgpr-spills");
  EXPECT_EQ(std::ranges::count(kinds, "if"), 7);
  EXPECT_EQ(kinds, kindsAfter("virtregrewriter,0"));
}

TEST(Exec, AJoinOfKnownMasksIsTheirChoiceByPredecessor) {
  const json exec = shownJson(sample("fixes/phi-copies.mir"), "exec", {"--pass", "input"});
  EXPECT_THAT(regionKinds(exec), ElementsAre("entry", "if", "if", "join", "join"));
  const std::string mask = exec["regions"][3]["mask"];
  EXPECT_EQ(mask, "(entry & %2 from bb.1, or entry & %4 from bb.2)");
  EXPECT_EQ(exec["rows"].back(), 0);
}

TEST(Steps, PressureInsideTheCoalescerNeverFallsBelowBothItsEnds) {
  const Scratch scratch;
  const auto trace = scratch / "k.mirtrace";
  ASSERT_EQ(runMirscope({"record", fault("accumulator.ll"), "-o", trace}).status, 0);
  const Words pass{"--pass", "register-coalescer"};
  const std::size_t steps = shownJson(trace, "steps", pass).size();
  const auto jointAfter = [&](std::size_t step) {
    return shownJson(trace, "pressure", {pass[0], pass[1], "--step", std::to_string(step)})
        .value("joint_peak", 0U);
  };
  const unsigned least = std::min(jointAfter(0), jointAfter(steps));
  ASSERT_GT(steps, 50U);
  for (std::size_t step = 1; step < steps; step += 3)
    EXPECT_GE(jointAfter(step), least) << step;
}

TEST(Steps, AStateThatIsHalfDoneIsSaidAndNotDrawn) {
  // PHI elimination reads the incoming register before it has made the copies that write it.
  const Words first{"--pass", "phi-node-elimination", "--step", "1"};
  EXPECT_THAT(shownText(fault("accumulator.ll"), "intervals", first), HasSubstr("half done"));
  const json pressure = shownJson(fault("accumulator.ll"), "pressure", first);
  EXPECT_TRUE(pressure.contains("half_done"));
  EXPECT_FALSE(pressure.contains("peak"));
  EXPECT_THAT(shownText(fault("accumulator.ll"), "diff", first), HasSubstr("COPY"));
}

TEST(DebugInstructions, AreHiddenByDefaultAndNameTheirVariableWhenShown) {
  const Scratch scratch;
  const auto trace = scratch / "k.mirtrace";
  ASSERT_EQ(runMirscope({"record", fault("debug_values.ll"), "-o", trace}).status, 0);
  for (const char *view : {"mir", "diff", "pressure", "exec", "steps"})
    EXPECT_THAT(shownText(trace, view, {"--pass", "amdgpu-isel"}), Not(HasSubstr("DBG_VALUE")))
        << view;
  const Words shown{"--pass", "amdgpu-isel", "--debug-instrs"};
  EXPECT_THAT(shownText(trace, "pressure", shown), HasSubstr(R"(!"doubled")"));
  EXPECT_THAT(shownText(trace, "mir", shown), HasSubstr(" ; doubled\n"));
}

TEST(Show, TheSideBeforeAPassIsTheResultOfThePassBeforeIt) {
  const std::filesystem::path input = sample("sink_pressure.real.ll");
  const json before = shownJson(input, "pressure", {"--pass", "machine-sink", "--side", "before"});
  EXPECT_EQ(before["pass"], "machine-sink");
  EXPECT_EQ(before["side"], "before");
  EXPECT_EQ(before["peak"]["vgpr"], 10);
  EXPECT_EQ(shownJson(input, "pressure", {"--pass", "machine-sink"})["peak"]["vgpr"], 97);
  const ProgramResult refused = runMirscope({"show", input, "--view", "steps", "--side", "before"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--side before"));
}

} // namespace
} // namespace mirscope::test
