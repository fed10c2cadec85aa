#include "check/check.h"
#include "export/base64.h"
#include "export/command.h"
#include "harness/programs.h"
#include "subjects.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace mirscope::test {
namespace {

using testing::HasSubstr;

std::string jq(const std::string &json, const std::string &filter) {
  const ProgramResult result = runProgram({"jq", "-r", filter}, json);
  return std::string(trim(result.out + result.err));
}

ProgramResult validate(const std::string &json) {
  const char *script = "import json, jsonschema, sys\n"
                       "jsonschema.validate(json.load(sys.stdin), json.load(open(sys.argv[1])))";
  // The module is a package of the system, which another Python on PATH would not see.
  const bool onPath = runProgram({"python3", "-c", "import jsonschema"}).status == 0;
  return runProgram({onPath ? "python3" : "/usr/bin/python3", "-c", script,
                     sourceFile("assets/export.schema.json")},
                    json);
}

TEST(Json, FollowsItsSchemaWhichRefusesOtherShapes) {
  for (const Trace *trace : {&fixTrace("agpr-copy"), &hostileTrace()}) {
    const ProgramResult result = validate(exported(*trace, "json").bytes);
    EXPECT_EQ(result.status, 0) << result.err.substr(0, 2000);
  }
  const std::string json = exported(fixTrace("agpr-copy"), "json").bytes;
  EXPECT_NE(validate(jq(json, "del(.runs[0].functions[0].passes[1].views.mir)")).status, 0);
}

TEST(Json, GivesEachPassTheVerdictOfTheCheckThatRunsBesideIt) {
  for (const Trace *trace : {&miscompiledTrace(), &hostileTrace(), &fixTrace("agpr-copy")}) {
    std::string expected;
    for (const mirscope::Run &run : trace->runs)
      for (const PassCheck &check : checkRun(run).passes)
        expected += fmt::format("{} {} {}\n", indexOf(check.position.pass),
                                verdictName(check.verdict), check.findings.size());
    ASSERT_NE(expected, "");
    EXPECT_EQ(jq(exported(*trace, "json").bytes,
                 ".runs[].functions[].passes[] | select(.check) | "
                 R"jq("\(.index) \(.check.verdict) \(.check.findings | length)")jq"),
              trim(expected));
  }
}

TEST(Json, HoldsTheMirThatLlcPrintsAndTheUsersText) {
  const std::string mir = runLlc({"-mtriple=amdgcn", "-mcpu=gfx908", "-run-pass=postrapseudos",
                                  sample("fixes/agpr-copy.mir"), "-o", "-"})
                              .out;
  const std::string rows = jq(exported(fixTrace("agpr-copy"), "json").bytes,
                              ".runs[0].functions[0].passes[-1].views.mir.rows[1:][].text");
  ASSERT_THAT(rows, HasSubstr("V_ACCVGPR_WRITE"));
  for (const std::string_view row : split(rows, '\n'))
    EXPECT_THAT(mir, HasSubstr(row));
  const std::string hostile = exported(hostileTrace(), "json").bytes;
  EXPECT_EQ(jq(hostile, ".walkthrough[0].note"), hostileNote);
  EXPECT_EQ(jq(hostile, ".runs[0].functions | map(.name) | join(\"|\")"),
            std::string(hostileName) + "|bystander");
}

TEST(Perfetto, HasASliceWithTheMeasuredTimeOfEachPassAndCounters) {
  const Trace &trace = miscompiledTrace();
  const std::string profile = exported(trace, "perfetto").bytes;
  const PassRun &pass = trace.run().functions[0].pass(positionOf(trace, "prologepilog").pass);
  EXPECT_EQ(jq(profile, R"(.traceEvents[] | select(.name == "prologepilog") | .dur)"),
            std::to_string(std::llround(pass.time->seconds * 1e6)));
  EXPECT_THAT(jq(profile, R"([.traceEvents[] | select(.ph == "C") | .name] | unique | join(","))"),
              testing::AllOf(HasSubstr("dwords copied"), HasSubstr("peak VGPRs")));
}

TEST(Perfetto, SaysSoWherePassesWereNotTimed) {
  Trace trace = fixTrace("agpr-copy");
  trace.runs.resize(1);
  for (PassRef &pass : trace.runs[0].functions[0].passes) {
    PassRun untimed = *pass;
    untimed.time.reset();
    pass = std::make_shared<const PassRun>(untimed);
  }
  const exports::Exported profile = exported(trace, "perfetto");
  EXPECT_THAT(jq(profile.bytes, ".traceEvents[0].args.name"), HasSubstr("not timed"));
  EXPECT_EQ(profile.notes.size(), 1U);
}

TEST(Markdown, ShowsEachStopWithItsDiff) {
  const std::string text = exported(fixTrace("agpr-copy"), "markdown").bytes;
  EXPECT_THAT(text, HasSubstr("### 1. The input"));
  EXPECT_THAT(text, HasSubstr("\n+   a21 = V_ACCVGPR_WRITE_B32_e64 v4"));
  EXPECT_THAT(text, HasSubstr("mirscope fix agpr-copy agpr-copy.mir --mode off"));
}

TEST(Markdown, KeepsNotesAsText) {
  EXPECT_THAT(exported(hostileTrace(), "markdown").bytes,
              HasSubstr(R"(\</script\>\<img src=x onerror=alert(1)\> \`\`\` "quoted" \& )"
                        R"(\*stars\* @&#8288;user %s)"));
}

TEST(Markdown, FitsACommentHoweverMuchWasWrittenAndSaysWhatIsLeftOut) {
  Trace trace = hostileTrace();
  trace.walkthrough.resize(40, trace.walkthrough.front());
  for (const char letter : {'*', '@'}) {
    for (Stop &stop : trace.walkthrough)
      stop.note = std::string(100'000, letter);
    const exports::Exported comment = exported(trace, "markdown");
    EXPECT_LT(comment.bytes.size(), 65'536U);
    EXPECT_THAT(comment.bytes, HasSubstr("of 40 stops are left out"));
  }
}

TEST(Scope, IsWhatTheStopsNeedOrElseEveryChangedPass) {
  const Trace &trace = hostileTrace();
  EXPECT_EQ(exports::passesToShow({trace}), std::set{trace.walkthrough[0].position});
  const exports::Subject other{trace, {.function = "bystander"}};
  EXPECT_TRUE(exports::findStory(other).stops.empty());
  const std::set<Position> shown = exports::passesToShow(other);
  const auto &passes = trace.run().functions[1].passes;
  for (std::size_t i = 0; i < passes.size(); ++i)
    EXPECT_TRUE(!passes[i]->changed || shown.contains({{}, FunctionIndex{1}, idAt<PassIndex>(i)}));
  EXPECT_EQ(shown.begin()->function, FunctionIndex{1});
}

TEST(Text, InBase64AndInACommandIsReadBackUnchanged) {
  for (const std::string &bytes :
       {std::string("\xff\0\x80", 3), std::string("a"), std::string("ab")})
    EXPECT_EQ(runProgram({"base64", "-d"}, exports::base64(bytes)).out, bytes);
  EXPECT_EQ(runProgram({"sh", "-c", shellWords({"printf", "%s", hostileName})}).out, hostileName);
}

TEST(ExportCommand, WritesEveryFormatOfAFix) {
  const Scratch scratch;
  for (const exports::Format &format : exports::formats()) {
    const auto file = scratch / std::string("out").append(format.extension);
    const ProgramResult result = runMirscope(
        {"export", "--fix", "remat-subreg", "--format", std::string(format.name), "-o", file});
    ASSERT_EQ(result.status, 0) << format.name << result.err;
    EXPECT_GT(readFile(file).size(), 500U) << format.name;
  }
}

TEST(ExportCommand, RefusesBadUsageAndLeavesFilesAsTheyWere) {
  const Scratch scratch;
  const std::string text = readFile(sample("fixes/agpr-copy.mir"));
  const std::string input = scratch.write("k.mir", text);
  const std::string output = scratch.write("out", "earlier");
  const auto refusal = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "export");
    const ProgramResult result = runMirscope(arguments);
    return result.status == 2 ? result.err : "not refused";
  };
  EXPECT_THAT(refusal({input, "--format", "lit", "-o", input}), HasSubstr("this is the input"));
  EXPECT_THAT(refusal({"--format", "html", "-o", output}), HasSubstr("INPUT is required"));
  EXPECT_THAT(refusal({input, "--format", "html", "--pass", "postrapseudo", "-o", output}),
              HasSubstr("try 'postrapseudos'"));
  EXPECT_THAT(refusal({input, "--format", "lit", "--pass", "input", "-o", output}),
              HasSubstr("machine pass"));
  EXPECT_EQ(readFile(input), text);
  EXPECT_EQ(readFile(output), "earlier");
}

TEST(Markdown, AStopAtAStepHasItsDecisionItsCodeAndAMarkedLineAndKeepsCodeSpans) {
  Trace trace = fixTrace("agpr-copy");
  Position at = positionOf(trace, "agpr-copy");
  at.step = StepCount{3};
  trace.walkthrough = {
      {at, {}, {}, "Here", "See `a_b<c>` and (``x`y``)\nnot `this\nor http://h/`<b>`"}};
  const std::string text = exported(trace, "markdown").bytes;
  EXPECT_THAT(text, HasSubstr("> This write to a10 defines a11 only implicitly: stop."));
  EXPECT_THAT(text, HasSubstr("stop.\", seen);   // <- here"));
  EXPECT_THAT(text,
              HasSubstr("a10 = V_ACCVGPR_WRITE_B32_e64 v4, implicit-def a[10:11]   ; <- here"));
  EXPECT_THAT(text,
              HasSubstr("See `a_b<c>` and (``x`y``)  \nnot \\`this  \nor http://h/\\`\\<b\\>\\`"));
}

} // namespace
} // namespace mirscope::test
