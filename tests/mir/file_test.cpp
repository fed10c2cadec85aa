#include "mir/file.h"

#include "harness/programs.h"
#include "support/text.h"

#include <gtest/gtest.h>

namespace mirscope::test {
namespace {

TEST(MirFile, FindsTheModuleAndEachFunctionThatLlcPrints) {
  const std::string text = runLlc({"-mtriple=amdgcn", "-stop-after=finalize-isel", "-o", "-"},
                                  "define void @plain() { ret void }\n"
                                  "define void @\"it's #1: odd\"() { ret void }\n")
                               .out;
  const MirFile file = scanMirFile(text);
  ASSERT_EQ(file.functions.size(), 2U);
  EXPECT_EQ(std::string(file.module).append(file.functions[0].text).append(file.functions[1].text),
            text);
  EXPECT_EQ(file.find("it's #1: odd"), &file.functions[1]);
  EXPECT_EQ(file.functions[0].valueOf("isSSA"), "true");
  EXPECT_TRUE(trim(file.functions[0].body).ends_with("SI_RETURN")) << file.functions[0].body;
}

TEST(MirFile, TakesWindowsLineEndsCommentsAndMissingMarkers) {
  const MirFile file = scanMirFile("# RUN: llc\r\nname: a # first\r\nbody: |\r\n  bb.0:\r\n"
                                   "name: 'b'\r\nbody: |\r\n  bb.1:\r\n...\r\n");
  ASSERT_EQ(file.functions.size(), 2U);
  EXPECT_EQ(trim(file.find("a")->body), "bb.0:");
  EXPECT_EQ(trim(file.find("b")->body), "bb.1:");
}

} // namespace
} // namespace mirscope::test
