/// Each snippet breaks a rule. LLVM's own pass then cures it, with nothing to spare.
#include "analysis/pass_view.h"
#include "analysis/waits/breaches.h"
#include "check/check.h"
#include "load/load.h"
#include "support/text.h"
#include "wait_faults.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <regex>

namespace mirscope::test {
namespace {

const std::string hazardPasses = "post-RA-hazard-rec,amdgpu-wait-sgpr-hazards";

/// Spells out `v[0:3]` and `s4`. A line ends in a semicolon, and LLVM adds no implicit operand.
std::string spellOut(std::string text) {
  const std::regex reg(R"(\b([vsa])(?:\[(\d+):(\d+)\]|(\d+)))");
  std::string out;
  for (std::smatch found; std::regex_search(text, found, reg); text = found.suffix()) {
    const int first = std::stoi(found[found[4].matched ? 4 : 2]);
    out += found.prefix().str() + '$';
    for (int i = first; i <= (found[4].matched ? first : std::stoi(found[3])); ++i)
      out += fmt::format("{}{}gpr{}", i == first ? "" : "_", found[1].str(), i);
  }
  return replaceAll(
      replaceAll(replaceAll(out + text, "!m", ", implicit $mode"), "!e", ", implicit $exec"), ";",
      "\n    ");
}

mirscope::Run runSnippets(const std::string &cpu, const std::string &passes,
                          const std::vector<std::string> &bodies) {
  std::string mir;
  for (std::size_t i = 0; i < bodies.size(); ++i)
    mir += fmt::format("---\nname: f{}\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n"
                       "  bb.0:\n    {}S_ENDPGM 0\n...\n",
                       i, replaceAll(spellOut(bodies[i]), "\n    bb.", "\n  bb."));
  std::vector<std::string> flags{"-mtriple=amdgcn", "-run-pass=" + passes};
  for (const std::string_view word : split(cpu, ' '))
    flags.push_back(fmt::format("{}{}", flags.size() == 2 ? "-mcpu=" : "-mattr=", word));
  return load({.content = Input{"k.mir", InputKind::Mir, mir}, .flags = flags, .verify = false})
      .run();
}

std::vector<waits::Breach> breachesOf(const Listing &listing, EnumSet<isa::Duty> duties) {
  return waits::findBreaches(isa::Timeline(listing, *isa::findChip(listing.subtarget())), {},
                             duties);
}

/// Returns how many of them LLVM had something to cure in.
std::size_t expectAgreement(const std::string &cpu, const std::string &passes,
                            const std::vector<std::string> &bodies) {
  using isa::Duty;
  const auto duties = passes == hazardPasses ? EnumSet<Duty>{Duty::Hazards, Duty::SgprHazards}
                                             : EnumSet<Duty>{Duty::Counters};
  const mirscope::Run run = runSnippets(cpu, passes, bodies);
  EXPECT_EQ(run.functions.size(), bodies.size())
      << run.outcome.message << fmt::format("{}", run.notes);
  std::size_t cured = 0;
  for (std::size_t i = 0; i < run.functions.size(); ++i) {
    SCOPED_TRACE(cpu + ": " + bodies[i]);
    const FunctionTrace &function = run.functions[i];
    const PassView view(run, idAt<FunctionIndex>(i), idAt<PassIndex>(function.passes.size() - 1));
    const Listing given = view.after().withSnapshot(function.passes.front()->mir);
    const bool wasCured = printBody(given.snapshot()) != printBody(view.after().snapshot());
    cured += wasCured ? 1 : 0;
    EXPECT_EQ(!breachesOf(given, duties).empty(), wasCured) << printBody(view.after().snapshot());
    for (const waits::Breach &breach : breachesOf(view.after(), duties))
      ADD_FAILURE() << breach.message;
    for (const Wait &wait : view.waits().list)
      if (!given.rowOf(view.after().instr(wait.row)->id()))
        EXPECT_TRUE(wait.neededBy && wait.enough.empty())
            << wait.story() << printBody(view.after().snapshot());
  }
  return cured;
}

void expectCures(const std::string &cpu, const std::vector<std::string> &bodies,
                 const std::string &passes = hazardPasses) {
  EXPECT_EQ(expectAgreement(cpu, passes, bodies), bodies.size()) << cpu;
}

const std::string toSgpr = "s0 = V_READFIRSTLANE_B32 v9!e;";
const std::string toExec = "V_CMPX_EQ_U32_e32 0, v9, implicit-def $exec, implicit-def $vcc!e;";
const std::string bufferLoad = "v0 = BUFFER_LOAD_DWORD_OFFSET s[0:3], 0, 0, 0, 0!e;";
const std::string globalLoad = "v0 = GLOBAL_LOAD_DWORD v[2:3], 0, 0!e;";
const std::string useOfV0 = "v8 = V_NOT_B32_e32 v0!e;";

TEST(Hazards, OfGcnAreThoseThatLlvmCures) {
  for (const char *cpu : {"gfx900", "gfx908", "gfx90a", "gfx942", "gfx950"})
    expectCures(cpu,
                {toSgpr + bufferLoad, toSgpr + "s1 = V_READLANE_B32 v1, s0;",
                 toSgpr +
                     "S_CBRANCH_SCC0 %bb.2, implicit undef $scc;bb.1:;S_SLEEP 1;S_SLEEP 1;bb.2:;" +
                     bufferLoad,
                 "S_BRANCH %bb.1;bb.1:;" + bufferLoad + toSgpr +
                     "S_CBRANCH_SCC0 %bb.1, implicit undef $scc;bb.2:;",
                 "S_SETREG_B32 s0, 1, implicit-def $mode!m;s1 = S_GETREG_B32 1!m;",
                 "S_SETREG_B32 s0, 3, implicit-def $mode!m;S_RFE_B64 s[2:3];",
                 ("V_CMP_EQ_U32_e32 0, v9, implicit-def $vcc!e;"
                  "v0 = V_DIV_FMAS_F32_e64 0, v1, 0, v2, 0, v3, 0, 0!m, implicit $vcc!e;"),
                 "GLOBAL_STORE_DWORDX4 v[4:5], v[0:3], 0, 0!e;v1 = V_MOV_B32_e32 0!e;",
                 "$m0 = S_MOV_B32 0;S_SENDMSG 1!e, implicit $m0;",
                 "$m0 = S_MOV_B32 0;s0 = S_MOVRELS_B32 s1, implicit $m0;",
                 "v0 = V_MOV_B32_e32 0!e;v1 = V_MOV_B32_dpp undef v1, v0, 273, 15, 15, 0!e;",
                 toExec + "v1 = V_MOV_B32_dpp undef v1, v0, 273, 15, 15, 0!e;"});
  expectCures("tahiti", {toSgpr + "s4 = S_LOAD_DWORD_IMM s[0:1], 0, 0;"});
  expectCures("gfx900 +xnack", {globalLoad + "v2 = GLOBAL_LOAD_DWORD v[4:5], 0, 0!e;"});
}

TEST(Hazards, OfCdna3AndCdna4AreThoseThatLlvmCures) {
  for (const char *cpu : {"gfx942", "gfx950"})
    expectCures(cpu, {toSgpr + "v0 = V_MOV_B32_e32 s0!e;", toExec + toSgpr,
                      "v9 = V_MOV_B32_e32 0!e;" + toSgpr, "v0 = V_RCP_F32_e32 v1!m!e;" + useOfV0,
                      "v0 = V_MOV_B32_sdwa 0, v1, 0, 5, 0, 6!e;" + useOfV0,
                      "v0 = V_DOT4_I32_I8 8, v1, 8, v2, 8, v3, 0, 0, 0, 0, 0!e;" + useOfV0});
  const std::string swap = "v0, v1 = V_PERMLANE16_SWAP_B32_e32 v0, v1!e;";
  expectCures("gfx950", {"v0 = V_MOV_B32_e32 0!e;" + swap, toExec + swap});
}

TEST(Hazards, OfRdnaAreThoseThatLlvmCures) {
  const std::string exec = "V_CMPX_EQ_U32_nosdst_e32 0, v9, implicit-def $exec!e;";
  const std::string permlane = "v1 = V_PERMLANE16_B32_e64 0, v1, 0, s1, 0, s2, v1, 0!e;";
  expectCures("gfx1010",
              {bufferLoad + "s0 = S_MOV_B32 0;", "s4 = S_LOAD_DWORD_IMM s[0:1], 0, 0;" + toSgpr,
               "s0 = S_MOV_B32 $exec_lo;" + exec, exec + permlane,
               globalLoad + "S_BRANCH %bb.1;bb.1:;v1 = DS_READ_B32_gfx9 v4, 0, 0!e;"});
  expectCures("gfx1030", {"FLAT_ATOMIC_FMIN v[0:1], v2, 0, 0!e, implicit $flat_scr;"
                          "S_DENORM_MODE 0, implicit-def $mode!m;"});
  const auto wmma = [](const std::string &result, const std::string &factor) {
    return fmt::format("early-clobber {0} = V_WMMA_F32_16X16X16_F16_twoaddr_w32 8, {1}, 8, "
                       "v[8:15], 8, {0}, 0, 0!e;",
                       result, factor);
  };
  expectCures("gfx1100", {"v0 = V_RCP_F32_e32 v1!m!e;" + useOfV0, exec + permlane,
                          wmma("v[16:23]", "v[0:7]") + wmma("v[24:31]", "v[16:23]"),
                          globalLoad + "v2 = LDS_PARAM_LOAD 0, 0, 15, implicit $m0!e;",
                          useOfV0 + "v0 = LDS_PARAM_LOAD 0, 0, 15, implicit $m0!e;"});
  const std::string select = "v1 = V_CNDMASK_B32_e64 0, v1, 0, v2, s[0:1]!e;";
  expectCures("gfx1100 +wavefrontsize64",
              {select + "s[0:1] = S_MOV_B64 0;s2 = S_MOV_B32 s0;",
               select + toSgpr + "s2 = S_MOV_B32 s0;",
               "v0 = V_MOV_B32_e32 0!e;$exec = S_MOV_B64 -1;v1 = V_MOV_B32_e32 0!e;"
               "v2 = V_AND_B32_e32 v0, v1!e;"});
  const std::string read = "v1 = V_MOV_B32_e32 s0!e;";
  expectCures("gfx1200", {read + "s0 = S_MOV_B32 0;" + read, read + toSgpr + read});
}

struct MfmaShape {
  std::string_view name;
  unsigned factorDwords;
  unsigned resultDwords;
  std::string_view cpus;
};

std::string tuple(char file, unsigned first, unsigned dwords) {
  return fmt::format("{}[{}:{}]", file, first, first + dwords - 1);
}

std::string mfma(const MfmaShape &shape, unsigned result, unsigned addend,
                 const std::string &factor = "") {
  const std::string plain = tuple('v', 0, shape.factorDwords);
  return fmt::format(
      "{} = V_MFMA_{}_e64 {}, {}, {}, 0, 0, 0!m!e;", tuple('a', result, shape.resultDwords),
      shape.name, factor.empty() ? plain : factor, plain, tuple('a', addend, shape.resultDwords));
}

TEST(Hazards, EachShapeOfMfmaNeedsExactlyTheWaitStatesThatLlvmGivesIt) {
  constexpr std::string_view all = "gfx908 gfx90a gfx942 gfx950";
  constexpr auto shapes =
      std::to_array<MfmaShape>({{"F32_4X4X1F32", 1, 4, all},
                                {"F32_16X16X1F32", 1, 16, all},
                                {"F32_16X16X4F32", 1, 4, all},
                                {"F32_32X32X2F32", 1, 16, all},
                                {"F32_4X4X4F16", 2, 4, all},
                                {"F32_16X16X4F16", 2, 16, all},
                                {"F32_16X16X16F16", 2, 4, all},
                                {"F32_32X32X4F16", 2, 32, all},
                                {"F32_32X32X8F16", 2, 16, all},
                                {"I32_16X16X4I8", 1, 16, all},
                                {"I32_32X32X4I8", 1, 32, all},
                                {"F32_16X16X4BF16_1K", 2, 16, "gfx90a gfx942 gfx950"},
                                {"F32_32X32X8BF16_1K", 2, 16, "gfx90a gfx942 gfx950"},
                                {"F64_4X4X4F64", 2, 2, "gfx90a gfx942 gfx950"},
                                {"F64_16X16X4F64", 2, 8, "gfx90a gfx942 gfx950"},
                                {"F32_16X16X8XF32", 2, 4, "gfx942"},
                                {"F32_32X32X4XF32", 2, 16, "gfx942"},
                                {"I32_16X16X32I8", 2, 4, "gfx942 gfx950"},
                                {"F32_32X32X16_FP8_FP8", 2, 16, "gfx942 gfx950"},
                                {"F32_16X16X32_F16", 4, 4, "gfx950"},
                                {"I32_32X32X32_I8", 4, 16, "gfx950"}});
  for (const std::string_view cpu : split(all, ' ')) {
    std::vector<std::string> bodies;
    for (const MfmaShape &first : shapes) {
      if (!contains(first.cpus, cpu))
        continue;
      std::vector<std::string> consumers{"v8 = V_ACCVGPR_READ_B32_e64 a0!e;",
                                         "a0 = V_ACCVGPR_WRITE_B32_e64 0!e;",
                                         "a64 = V_ACCVGPR_WRITE_B32_e64 0!e;"};
      if (cpu != "gfx908")
        consumers.emplace_back("GLOBAL_STORE_DWORD v[4:5], a1, 0, 0!e;");
      for (const MfmaShape &second : {first, shapes[0], shapes[8], shapes[14]})
        if (contains(second.cpus, cpu)) {
          consumers.push_back(mfma(second, 128, 0));
          consumers.push_back(mfma(second, 128, 160, tuple('a', 0, second.factorDwords)));
        }
      for (const std::string &consumer : consumers)
        bodies.push_back(mfma(first, 0, 64) + consumer);
    }
    EXPECT_GT(expectAgreement(std::string(cpu), hazardPasses, bodies), bodies.size() / 2);
  }
}

TEST(Counters, NeedTheWaitsThatLlvmInserts) {
  const std::string other = "v1 = GLOBAL_LOAD_DWORD v[2:3], 4, 0!e;";
  const std::string loop = "S_CBRANCH_SCC0 %bb.1, implicit undef $scc;bb.2:;";
  for (const char *cpu : {"gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200"})
    expectCures(
        cpu,
        {globalLoad + other + useOfV0, globalLoad + "v0 = V_MOV_B32_e32 0!e;",
         globalLoad + "S_CBRANCH_SCC0 %bb.2, implicit undef $scc;bb.1:;" + other + "bb.2:;" +
             useOfV0,
         "S_BRANCH %bb.1;bb.1:;" + useOfV0 + globalLoad + loop,
         "v0 = DS_READ_B32_gfx9 v4, 0, 0!e;v1 = DS_READ_B32_gfx9 v4, 4, 0!e;" + useOfV0,
         "s0 = S_LOAD_DWORD_IMM s[4:5], 0, 0;s1 = S_LOAD_DWORD_IMM s[4:5], 4, 0;s2 = S_MOV_B32 s0;",
         "v0 = FLAT_LOAD_DWORD v[2:3], 0, 0!e, implicit $flat_scr;" + other + useOfV0},
        "si-insert-waitcnts");
  expectCures("gfx1030", {"EXP_DONE 0, v0, v1, v2, v3, 0, 0, 15!e;v0 = V_MOV_B32_e32 0!e;"},
              "si-insert-waitcnts");
  expectCures("tahiti",
              {"BUFFER_STORE_DWORD_OFFSET v0, s[0:3], 0, 0, 0, 0!e;v0 = V_MOV_B32_e32 0!e;"},
              "si-insert-waitcnts");
  expectCures("gfx1200", {globalLoad + globalLoad}, "si-insert-waitcnts");
  EXPECT_EQ(expectAgreement("gfx1100", "si-insert-waitcnts", {globalLoad + globalLoad}), 0U);
}

TEST(Counters, TheFirstPassAfterWhichARuleIsBrokenIsBlamed) {
  mirscope::Run run =
      runSnippets("gfx1030", "si-insert-waitcnts,si-insert-hard-clauses,post-RA-hazard-rec",
                  {globalLoad + "S_BRANCH %bb.1;bb.1:;" + useOfV0});
  std::vector<PassRef> &passes = run.functions.at(0).passes;
  const auto from = std::ranges::find(passes, "si-insert-hard-clauses",
                                      [](const PassRef &pass) { return pass->name.argument; });
  ASSERT_NE(from, passes.end());
  InstrPool pool;
  const SnapshotRef lacking =
      withInstr((*from)->mir, (*from)->mir->blocks.back()->instrs.front()->id(), "", pool);
  for (auto pass = from; pass != passes.end(); ++pass) {
    PassRun edited = **pass;
    edited.mir = lacking;
    edited.changed = pass == from;
    *pass = std::make_shared<const PassRun>(std::move(edited));
  }
  const CheckReport report = checkRun(run);
  ASSERT_EQ(report.findings().size(), 1U);
  const Finding &finding = *report.findings().front();
  EXPECT_EQ(finding.pass.argument, "si-insert-hard-clauses");
  EXPECT_THAT(finding.broken->path, testing::ElementsAre("bb.0", "bb.1"));
  EXPECT_EQ(finding.broken->cure, "s_waitcnt vmcnt(0)");
}

TEST(Counters, AWaitThatIsStrongerThanAnyUseNeedsIsMarkedUnlessAFenceAskedForIt) {
  const std::string loads = globalLoad + "v1 = GLOBAL_LOAD_DWORD v[2:3], 4, 0!e;";
  const auto enoughWith = [&](const std::string &wait, const std::string &passes) {
    const mirscope::Run run = runSnippets("gfx1200", passes, {loads + wait + useOfV0});
    return PassView(run, {}, idAt<PassIndex>(run.functions.at(0).passes.size() - 1))
        .waits()
        .list.at(0)
        .enough;
  };
  EXPECT_EQ(enoughWith("S_WAIT_LOADCNT 0;", "none"), "loadcnt(1)");
  EXPECT_EQ(enoughWith("S_WAIT_LOADCNT 1;", "none"), "");
  EXPECT_EQ(enoughWith("S_WAIT_LOADCNT_soft 0;", "si-insert-waitcnts"), "");
}

TEST(Counters, BeforeWaitsAreInsertedALoadThatWasUsedIsNoLongerInFlight) {
  const mirscope::Run run = runSnippets(
      "gfx1200", "si-insert-waitcnts",
      {globalLoad + useOfV0 + "v1 = GLOBAL_LOAD_DWORD v[2:3], 4, 0!e;S_WAIT_LOADCNT_soft 0;"});
  const auto awaitedAfter = [&](std::size_t pass) {
    return PassView(run, {}, idAt<PassIndex>(pass)).waits().list.back().awaited.size();
  };
  EXPECT_EQ(awaitedAfter(run.functions.at(0).passes.size() - 1), 1U);
  EXPECT_EQ(awaitedAfter(0), 1U);
  EXPECT_THAT(PassView(run, {}, {}).waits().list.back().reason, testing::HasSubstr("asks for"));
}

TEST(Counters, ACpuWithoutRulesIsNotFullyChecked) {
  const CheckReport report =
      checkRun(runSnippets("gfx1250", "si-insert-waitcnts", {globalLoad + useOfV0}));
  EXPECT_THAT(report.passes.at(0).reason, testing::HasSubstr("no rules"));
}

} // namespace
} // namespace mirscope::test
