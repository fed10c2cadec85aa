/// What LLVM writes after release 22. No such `llc` is at hand, so these edit what `llc-22` writes.
#include "harness/files.h"
#include "harness/programs.h"
#include "load/load.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A `sed` command from LLVM 22's spelling to the later one.
constexpr const char *respell =
    R"(sed -E 's/amdgcn-amd/amdgpu9.42-amd/; s/\(prologepilog\)/(prolog-epilog)/; )"
    R"(s/float 2.500000e-01/float f0x3E800000/g; s/\(s(32|64)\)/(i\1)/g; )"
    R"(s,[0-9]+ /\* ([^*]*) \*/,\1,g')";

constexpr const char *kernelWithAll = R"(target triple = "amdgcn-amd-amdhsa"
define void @f(ptr addrspace(1) %p, float %x) {
  %y = fmul float %x, 2.500000e-01
  %z = call float asm sideeffect "; $0 $1", "=v,v"(float %y)
  store float %z, ptr addrspace(1) %p
  ret void
}
)";

TEST(LaterReleases, TheLinkedLlvmRunsTheirTriplesAndPassNames) {
  const Trace trace = load({.input = fault("new_triple.ll")});
  EXPECT_EQ(trace.run().output, runLlc({"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942",
                                        fault("new_triple.ll"), "-o", "-"})
                                    .out);
  EXPECT_THAT(trace.run().notes, ElementsAre(HasSubstr("amdgpu9.42")));
  for (const auto &[arch, cpu] : {std::pair("amdgpu9.0a", "gfx90a"),
                                  {"amdgpu12.50", "gfx1250"},
                                  {"amdgpu10.3", "gfx10-3-generic"},
                                  {"amdgpu11", "gfx11-generic"}}) {
    const std::string text = replaceAll(kernelWithAll, "amdgcn", arch);
    EXPECT_EQ(load({.content = Input{"k.ll", InputKind::Ir, text}})
                  .run()
                  .functions.at(0)
                  .info.subtarget.cpu,
              cpu);
  }
  const Trace named = load({.input = fault("new_pass_name.mir")});
  EXPECT_EQ(named.run().functions.at(0).passes.back()->name.argument, "prologepilog");
  EXPECT_THAT(named.run().notes, Contains(HasSubstr("prolog-epilog")));
}

TEST(LaterReleases, TheirOtherSpellingsAreNamedAndCanBeViewed) {
  for (const std::string literal : {"f0x3E800000", "+inf", "-nan(0x1)", "0x1.8p3", "0.1"}) {
    const Input input{"k.ll", InputKind::Ir, replaceAll(kernelWithAll, "2.500000e-01", literal)};
    EXPECT_THAT([&] { load({.content = input}); },
                ThrowsMessage<UserError>(HasSubstr("float literal")));
  }
  for (const auto &[line, cause] :
       {std::pair("%0:_(s32) = G_FCONSTANT float f0x3E800000", "float literal"),
        {"%0:vgpr(<2 x bf16>) = G_IMPLICIT_DEF", "generic register"},
        {"%0:_(f32) = G_IMPLICIT_DEF", "generic register"},
        {R"(INLINEASM &"", sideeffect attdialect, regdef:VGPR_32, def %0:vgpr_32)", "INLINEASM"}}) {
    const Trace trace =
        load({.content = Input{"k.mir", InputKind::Mir,
                               std::string("---\nname: f\nbody: |\n  bb.0:\n    ") + line + "\n"},
              .flags = {{"-mtriple=amdgpu9.42-amd-amdhsa"}}});
    EXPECT_THAT(trace.run().notes.at(0), AllOf(HasSubstr(cause), HasSubstr("after release 22")));
    EXPECT_EQ(trace.run().functions.at(0).info.subtarget.cpu, "gfx942");
    EXPECT_THAT(printBody(*trace.run().functions[0].passes.at(0)->mir), HasSubstr(line));
  }
}

TEST(LaterReleases, ASymbolicSideEffectIsSeenByTheChecker) {
  const Scratch scratch;
  const std::string mir = "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n"
                          "    liveins: $vgpr0, $vgpr1\n"
                          "    INLINEASM &\"\", sideeffect attdialect, reguse:VGPR_32, $vgpr0\n"
                          "    S_ENDPGM 0\n";
  const std::string before = scratch.write("a.mir", mir);
  const std::string after = scratch.write("b.mir", replaceAll(mir, "32, $vgpr0", "32, $vgpr1"));
  EXPECT_EQ(
      runMirscope({"check", "--before", before, "--after", after, "--", "-mcpu=gfx942"}).status, 1);
}

TEST(LaterReleases, TheirLogsAndTheirLlcGiveWhatThoseOfLlvm22Do) {
  const Scratch scratch;
  scratch.write("k.ll", kernelWithAll);
  scratch.write("llc", std::string(R"(#!/bin/bash
echo "$*" >> calls
old() { sed 's/amdgpu9.42-amd/amdgcn-amd/; s/prolog-epilog/prologepilog/; s/f0x3E800000/0.25/'; }
mapfile -t flags < <(printf '%s\n' "$@" | old | sed 's/^later.ll$/k.ll/')
{ llc-22 -mcpu=gfx942 "${flags[@]}" 2>&1 >&3 | )") +
                           respell + " >&2; } 3>&1\n");
  const auto run = [&](const std::string &script) {
    const ProgramResult result = runScript(scratch.path(), script);
    EXPECT_EQ(result.status, 0) << script << result.err;
    return result.out;
  };
  run(std::string("chmod +x llc; ") + respell + " k.ll > later.ll");
  for (const std::string selector : {"-global-isel=0", "-global-isel"}) {
    run("llc-22 -mcpu=gfx942 -print-after-all k.ll 2> k.log " + selector + "; " + respell +
        " k.log > later.log");
    for (const std::string command : {"check ", "show --view metrics "}) {
      EXPECT_EQ(run("mirscope " + command + "later.log"), run("mirscope " + command + "k.log"));
      EXPECT_EQ(run("mirscope " + command + "later.ll --llc ./llc -- " + selector),
                run("mirscope " + command + "k.ll --llc llc-22 -- -mcpu=gfx942 " + selector));
    }
  }
  run("mirscope check later.ll --llc ./llc -- -mtriple=amdgpu9.42-amd-amdhsa -enable-new-pm");
  EXPECT_THAT(readFile(scratch / "calls"),
              HasSubstr("-verify-machineinstrs -mtriple=amdgpu9.42-amd-amdhsa -enable-new-pm"));
}

} // namespace
} // namespace mirscope::test
