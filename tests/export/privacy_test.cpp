#include "harness/programs.h"
#include "subjects.h"
#include "support/files.h"
#include "support/text.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace mirscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Every format of text, with the data of the page unpacked.
std::string allExports(const Scratch &scratch, const std::string &arguments) {
  const ProgramResult result = runScript(
      scratch.path(),
      "set -e; for f in markdown json perfetto html; do mirscope export --format $f -o out " +
          arguments +
          "; cat out; done; grep -E '^[A-Za-z0-9+/=]{200}' out | python3 -c "
          "'import base64, sys, zlib; print(zlib.decompress(base64.b64decode(sys.stdin.read())))'");
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

TEST(NarrowedExports, HoldOnlyTheFunctionAndWhatItRefersTo) {
  const Scratch scratch;
  const std::string text =
      replaceAll(readFile(fault("private_parts.ll")), "store i32 1,",
                 "call void @callee()\n store i32 1,") +
      "@table = addrspace(1) global i32 7 ; PRIVATE\n"
      "define void @callee() { store i32 0, ptr addrspace(1) @table\n ret void }\n";
  scratch.write("k.ll", text);
  ASSERT_EQ(
      runScript(
          scratch.path(),
          "opt-22 -mtriple=amdgcn-amd-amdhsa k.ll -o k.bc && mirscope record k.ll -o k.mirtrace && "
          "llc-22 -mcpu=gfx90a k.bc -stop-after=finalize-isel -o k.mir")
          .status,
      0);
  for (const std::string input :
       {"k.ll", "k.mirtrace", "k.bc", "k.mir -- -run-pass=si-fold-operands,livevars"}) {
    EXPECT_THAT(allExports(scratch, "--function pub " + input),
                AllOf(HasSubstr("@table = "), Not(HasSubstr("PRIVATE"))))
        << input;
    const ProgramResult test = runScript(
        scratch.path(),
        "mirscope export --format lit -o - --pass si-fold-operands --function pub " + input);
    EXPECT_THAT(test.out, AllOf(HasSubstr("@pub"), Not(HasSubstr("PRIVATE")))) << input;
    EXPECT_THAT(test.err, HasSubstr("embeds pub and what it refers to"));
  }
  const auto json = nlohmann::json::parse(
      exported(load({.input = scratch / "k.ll"}), "json", {.function = "pub"}).bytes);
  EXPECT_EQ(runLlc({"-mtriple=amdgcn"}, json.at("runs").at(0).at("input").at("text")).status, 0);
  EXPECT_THAT(runScript(scratch.path(), "mirscope export k.ll --format html -o out").err,
              HasSubstr("embeds all of k.ll"));
}

TEST(Exports, HoldNoFolderOfTheSourceOrTheCompiler) {
  const Scratch scratch;
  ASSERT_EQ(
      runScript(scratch.path(),
                "mkdir 'my SECRET' && cd my* && ln -s \"$(which llc-22)\" llc && "
                "echo 'kernel void k(global int *p) { *p += 1; }' > k.cl && "
                "for o in '-S -o k.ll' '-c -o k.bc'; do clang-22 -g -O2 -nogpulib "
                "--target=amdgcn-amd-amdhsa -mcpu=gfx90a -emit-llvm \"$PWD/k.cl\" $o; done && "
                "grep -q SECRET k.ll")
          .status,
      0);
  scratch.write("my SECRET/broken.mir", readFile(fault("broken.mir")));
  for (const std::string input : {"\"$PWD\"/my*/k.ll", "my*/k.bc",
                                  "my*/k.ll --llc \"$PWD\"/my*/llc", "\"$PWD\"/my*/broken.mir"}) {
    const std::string all = allExports(scratch, input);
    EXPECT_THAT(all, AllOf(Not(HasSubstr("SECRET")), Not(HasSubstr(scratch.path().filename()))))
        << input;
    EXPECT_THAT(all, Not(HasSubstr("\"base64\"")));
  }
  EXPECT_THAT(runScript(scratch.path(), "mirscope export my*/k.ll --format lit -o -").out,
              AllOf(HasSubstr("DIFile"), Not(HasSubstr("SECRET"))));
}

TEST(ExportsOfOnePass, SayWhatTheyCoverAndNameTheFindingsOutside) {
  const exports::Scope scope{.pass = "amdgpu-isel"};
  EXPECT_THAT(exported(miscompiledTrace(), "markdown", scope).bytes,
              AllOf(HasSubstr("covers only the pass amdgpu-isel"),
                    HasSubstr("outside this export, **wrong** after prologepilog")));
  const auto json = nlohmann::json::parse(exported(miscompiledTrace(), "json", scope).bytes);
  EXPECT_EQ(json.at("runs").at(0).at("findings_outside").size(), 1U);
}

} // namespace
} // namespace mirscope::test
