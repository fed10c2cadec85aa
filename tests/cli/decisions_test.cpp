// The views of LLVM's own decisions, as a script reads them.
#include "harness/files.h"
#include "harness/programs.h"
#include "shown.h"
#include "support/installation.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Tally = std::map<std::string, int>;

/// Over all three allocators and both schedulers.
Tally tallyOf(const std::filesystem::path &input, const std::string &cpu) {
  const Scratch scratch;
  const std::string trace = scratch / "k.mirtrace";
  EXPECT_EQ(runMirscope({"record", input, "-o", trace, "--", "-mcpu=" + cpu}).status, 0);
  Tally tally;
  for (const char *pass : {"greedy,0", "greedy,1", "greedy,2"})
    for (const Json &it : shownJson(trace, "decisions", {"--pass", pass}))
      for (const char *key : {"kind", "hint", "split"})
        if (it[key].is_string() &&
            !isOneOf(it[key].get<std::string>(),
                     {"recolour", "remat", "spill_along", "release", "tidy", "split"}))
          ++tally[it[key]];
  for (const char *pass : {"machine-scheduler", "postmisched"})
    for (const Json &it : shownJson(trace, "schedule", {"--pass", pass})) {
      const bool isLate = it["stage"] == "post-ra";
      tally[isLate ? "late picks" : "picks"] += it["instructions"].get<int>();
      tally["regions"] += isLate ? 0 : 1;
      tally["reverted"] += it["kept"] == true ? 0 : 1;
    }
  return tally;
}

// The expected counts are from an `llc` 22.1.8 that logged from other hooks and private fields.
TEST(DecisionsView, CountsWhatAnInstrumentedLlcCounted) {
  EXPECT_EQ(tallyOf(sample("mfma_split.real.ll"), "gfx942"), (Tally{{"assign", 288},
                                                                    {"evict", 72},
                                                                    {"defer", 35},
                                                                    {"region", 19},
                                                                    {"block", 16},
                                                                    {"taken", 114},
                                                                    {"missed", 19},
                                                                    {"regions", 13},
                                                                    {"reverted", 4},
                                                                    {"picks", 2118},
                                                                    {"late picks", 834}}));
  const Scratch scratch;
  EXPECT_EQ(tallyOf(generateKernel(scratch, 2000, 1), "gfx908"), (Tally{{"assign", 338},
                                                                        {"evict", 57},
                                                                        {"defer", 72},
                                                                        {"region", 11},
                                                                        {"block", 47},
                                                                        {"local", 12},
                                                                        {"instruction", 2},
                                                                        {"spill", 26},
                                                                        {"taken", 85},
                                                                        {"missed", 28},
                                                                        {"regions", 33},
                                                                        {"reverted", 14},
                                                                        {"picks", 1827},
                                                                        {"late picks", 1664}}));
}

TEST(DecisionsView, TheRegisterMapFillsStepByStep) {
  const auto input = sample("sink_pressure.real.ll");
  const Json decisions = shownJson(input, "decisions");
  const auto assignedAfter = [&](const Json &step, const Json &reg) {
    for (const Json &it :
         shownJson(input, "intervals", {"--pass", "greedy,2", "--step", step.dump()})
             .at("intervals")
             .get<std::vector<Json>>())
      if (it["register"] == reg)
        return it["assigned"];
    return Json("gone");
  };
  const Json &first = decisions.at(0);
  EXPECT_EQ(assignedAfter(0, first["register"]), nullptr);
  EXPECT_EQ(assignedAfter(1, first["register"]), first["place"]);
  const auto evict =
      std::ranges::find(decisions, "evict", [](const Json &it) { return it["kind"]; });
  ASSERT_NE(evict, decisions.end());
  EXPECT_EQ(assignedAfter((*evict)["step"].get<int>() - 1, (*evict)["register"]),
            (*evict)["place"]);
  EXPECT_EQ(assignedAfter((*evict)["step"], (*evict)["register"]), nullptr);
}

TEST(DecisionsView, RunningOutOfRegistersNamesWhatHeldEachCandidate) {
  const Scratch scratch;
  // Three pairs must be in registers at once, and there are five registers.
  const auto input = scratch.write("k.ll", R"(
define amdgpu_kernel void @k() "amdgpu-num-vgpr"="5" {
  call void asm sideeffect "", "v,v,v"(i64 1, i64 2, i64 3)
  ret void
})");
  const ProgramResult result = runMirscope(
      {"show", input, "--view", "decisions", "--json", "--", "-mtriple=amdgcn", "-mcpu=gfx900"});
  EXPECT_EQ(result.status, 3);
  const Json decisions = Json::parse(result.out);
  const auto failure =
      std::ranges::find(decisions, "out_of_registers", [](const Json &it) { return it["kind"]; });
  ASSERT_NE(failure, decisions.end()) << result.out;
  std::vector<std::string> candidates;
  for (const Json &it : (*failure)["candidates"]) {
    candidates.push_back(it["register"]);
    EXPECT_FALSE(it["held_by"].empty()) << it;
  }
  EXPECT_THAT(candidates,
              testing::ElementsAre("$vgpr0_vgpr1", "$vgpr1_vgpr2", "$vgpr2_vgpr3", "$vgpr3_vgpr4"));
}

TEST(DecisionsView, SaysWhyALogAnotherAllocatorOrAStrippedWorkerHasNone) {
  const auto input = sample("sink_pressure.real.ll");
  for (const char *view : {"decisions", "schedule"}) {
    EXPECT_THAT(shownText(input, view, {"--llc", "llc-22"}), HasSubstr("has no decisions"));
    const ProgramResult json =
        runMirscope({"show", input, "--view", view, "--json", "--llc", "llc-22"});
    EXPECT_EQ(Json::parse(json.out), Json::array());
    EXPECT_THAT(json.err, HasSubstr("has no decisions"));
  }
  EXPECT_THAT(shownText(input, "decisions", {"--", "-mcpu=gfx900", "-O0"}),
              HasSubstr("only those of greedy"));
  EXPECT_THAT(shownText(input, "schedule", {"--", "-mcpu=gfx900", "-misched=gcn-iterative-minreg"}),
              HasSubstr("is not one that mirscope knows"));

  const Scratch scratch;
  const ProgramResult stripped = runScript(
      scratch.path(),
      fmt::format(
          "cp '{0}/mirscope' . && llvm-strip-22 '{0}/mirscope-worker' -o mirscope-worker && "
          "./mirscope show '{1}' --view steps --pass greedy,2",
          workerPath().parent_path().string(), input.string()));
  EXPECT_THAT(stripped.out, HasSubstr("as mirscope-worker was stripped of its symbols"));
  EXPECT_THAT(stripped.out, HasSubstr("insert SI_SPILL_"));
}

TEST(ScheduleView, APickHasItsReasonAndWaitsForTheLoadThatItReads) {
  const Scratch scratch;
  const auto input = scratch.write("k.ll", R"(
define i32 @f(ptr addrspace(1) %p, i32 %x) {
  %v = load i32, ptr addrspace(1) %p
  %r = xor i32 %v, %x
  ret i32 %r
})");
  const Json picks =
      shownJson(input, "schedule", {"--step", "1", "--", "-mtriple=amdgcn", "-mcpu=gfx900"})
          .at(0)
          .at("picks");
  const auto with = [&](std::string_view opcode) {
    return *std::ranges::find_if(
        picks, [&](const Json &it) { return contains(it["text"].get<std::string>(), opcode); });
  };
  // LLVM's model of gfx9 gives a vector load 80 cycles.
  EXPECT_THAT(with("V_XOR")["needs"].get<std::vector<Json>>(),
              Contains(Json{{"id", with("GLOBAL_LOAD")["id"]}, {"kind", "data"}, {"latency", 80}}));
  for (const Json &pick : picks)
    EXPECT_TRUE(pick["reason"].is_string()) << pick;
}

TEST(HistoryView, ACopyThatTheCoalescerLeftHasItsConflict) {
  const Scratch scratch;
  const auto input = scratch.write("k.mir", R"(
# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=register-coalescer
name: k
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0
    %0:vgpr_32 = V_NOT_B32_e32 $vgpr0, implicit $exec
    %1:vgpr_32 = COPY %0
    %0:vgpr_32 = V_BFREV_B32_e32 %0, implicit $exec
    %1:vgpr_32 = V_XOR_B32_e32 %0, %1, implicit $exec
    S_ENDPGM 0, implicit %1, implicit %0
)");
  const Json step = shownJson(input, "history", {"--instruction", "COPY"}).at("steps").at(0);
  EXPECT_EQ(step["event"], "kept");
  EXPECT_EQ(step["provenance"], "recomputed");
  EXPECT_THAT(step["description"],
              HasSubstr("V_BFREV_B32_e32 writes %0 in bb.0 while %1 is still needed"));
}

TEST(SourceLines, ThePeakAndTheSpillsHaveTheUsersVariablesAndLines) {
  const Scratch scratch;
  scratch.write("fetch.h", "static inline int4 fetch(global volatile int4 *from) {\n"
                           "  int4 fetched = *from;\n  return fetched;\n}\n");
  // Variable vN is on line N, and all eight are live at once.
  std::string loads;
  std::string stores;
  for (int line = 3; line <= 10; ++line) {
    loads += fmt::format("  int4 v{0} = fetch(p + {0});\n", line);
    stores += fmt::format("  p[{0}] = v{0};\n", line);
  }
  scratch.write("k.cl",
                "#include \"fetch.h\"\n"
                "__attribute__((amdgpu_num_vgpr(24))) kernel void k(global volatile int4 *p) {\n" +
                    loads + stores + "}\n");
  const ProgramResult compiled = runScript(
      scratch.path(), "clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -O2 -g -S "
                      "-emit-llvm k.cl -o k.ll && mirscope record k.ll -o k.mirtrace");
  ASSERT_EQ(compiled.status, 0) << compiled.err;
  const auto trace = scratch / "k.mirtrace";
  const auto expectOwnLine = [](const Json &source) {
    EXPECT_EQ(source["file"], "k.cl");
    EXPECT_EQ(source["variable"], "v" + source["line"].dump());
  };
  const Json peak = shownJson(trace, "peak");
  for (std::size_t i = 0; i < 8; ++i) {
    expectOwnLine(peak["sources"].at(i));
    EXPECT_EQ(peak["sources"].at(i)["dwords"], 4);
  }
  ASSERT_FALSE(peak["spilled_sources"].empty());
  std::ranges::for_each(peak["spilled_sources"], expectOwnLine);
  const Json spill = shownJson(trace, "history", {"--instruction", "buffer_store_dword"});
  EXPECT_THAT(spill["source"], HasSubstr("fetch.h:2"));
  expectOwnLine(spill["own_source"]);
}

} // namespace
} // namespace mirscope::test
