// The generators whose functions are straight-line code.
#include "random_inputs.h"

#include <fmt/format.h>

namespace mirscope::test {
namespace {

std::string mirFunction(unsigned number, const std::string &body, const std::string &info = "") {
  return fmt::format("---\nname: f{}\ntracksRegLiveness: true\n{}body: |\n{}...\n", number, info,
                     body);
}

std::string tupleName(std::string_view file, unsigned first, unsigned size) {
  std::string name = "$";
  for (unsigned part = first; part < first + size; ++part)
    name += fmt::format("{}{}{}", part == first ? "" : "_", file, part);
  return name;
}

class AgprBlock {
public:
  explicit AgprBlock(Dice &dice) : dice_(dice), vgprs_(dice.pick<unsigned>({3, 6, 6, 12})) {}

  std::string make() {
    std::string body = "  bb.0:\n    liveins: $sgpr0_sgpr1_sgpr2_sgpr3_sgpr4_sgpr5_sgpr6_sgpr7";
    for (unsigned number = 0; number < agprs; ++number)
      body += fmt::format(", $agpr{}", number);
    // Now and then nearly every VGPR is taken.
    const unsigned taken = dice_.oneIn(10) ? 252 + dice_.below(4) : vgprs_;
    std::string liveOut;
    for (unsigned number = 0; number < taken; ++number) {
      body += fmt::format(", $vgpr{}", number);
      liveOut += number >= vgprs_ ? fmt::format(", implicit $vgpr{}", number) : "";
    }
    body += "\n";
    for (unsigned left = 3 + dice_.below(12); left > 0; --left)
      body += "    " + instruction() + "\n";
    return body + fmt::format("    S_ENDPGM 0, implicit {}{}\n", anyOf("agpr", agprs, 2), liveOut);
  }

private:
  static constexpr unsigned agprs = 10;

  std::string anyOf(std::string_view file, unsigned count, unsigned size = 1) {
    return tupleName(file, dice_.below(count - size + 1), size);
  }
  std::string vgpr() { return anyOf("vgpr", vgprs_); }

  /// What is killed is defined again at once, so that every later read is valid.
  std::string killing(const std::string &before, const std::string &reg, const std::string &after) {
    if (!dice_.oneIn(4))
      return before + reg + after;
    return fmt::format("{}killed {}{}\n    {} = IMPLICIT_DEF", before, reg, after, reg);
  }

  std::string write() {
    const unsigned first = dice_.below(agprs - 3);
    const unsigned size = 2 + dice_.below(3);
    const std::string start =
        fmt::format("$agpr{} = V_ACCVGPR_WRITE_B32_e64 ", first + dice_.below(size));
    const std::string end =
        ", implicit $exec" +
        (dice_.oneIn(2) ? ", implicit-def " + tupleName("agpr", first, size) : "");
    if (dice_.oneIn(3))
      return start + std::to_string(dice_.below(60)) + end;
    const std::string input = vgpr();
    return killing(start, input, end);
  }

  std::string copy() {
    const auto size = dice_.pick<unsigned>({1, 1, 2, 2, 3, 4, 8});
    std::string source = anyOf("agpr", agprs, size);
    if (dice_.oneIn(5) && size != 3)
      source = tupleName("sgpr", size > 4 ? 0 : 4 * dice_.below(2), size);
    else if (dice_.oneIn(4) && size <= vgprs_)
      source = anyOf("vgpr", vgprs_, size);
    const std::string start = anyOf("agpr", agprs, size) + " = COPY ";
    const std::string end = dice_.oneIn(2) ? ", implicit $exec" : "";
    return killing(start, source, end);
  }

  std::string instruction() {
    const std::string vector = vgpr();
    const std::string accumulator = anyOf("agpr", agprs);
    switch (dice_.below(14)) {
    case 0:
      return vector + " = V_MOV_B32_e32 1, implicit $exec";
    case 1:
      return killing("S_NOP 0, implicit ", vector, "");
    case 2:
      return "S_NOP 0, implicit-def " + accumulator + (dice_.oneIn(2) ? "_lo16" : "");
    case 3:
      return vector + " = COPY " + accumulator;
    case 4:
      return accumulator + "_lo16 = COPY " + anyOf("agpr", agprs) + "_lo16";
    case 5:
    case 6:
    case 7:
    case 8:
      return write();
    default:
      return copy();
    }
  }

  Dice &dice_;
  unsigned vgprs_;
};

std::string execSetup(Dice &dice, unsigned waveSize, unsigned &next) {
  const unsigned kind = dice.below(5);
  if (kind == 0)
    return fmt::format("SI_INIT_EXEC {}, implicit-def $exec",
                       static_cast<int>(dice.below(999)) - 1);
  if (kind > 1)
    return fmt::format("SI_INIT_EXEC_FROM_INPUT %0, {}, implicit-def $exec", dice.below(200));
  return fmt::format("%{0}:sreg_{1} = SI_INIT_WHOLE_WAVE implicit-def $exec, implicit $exec\n"
                     "    S_NOP 0, implicit %{0}",
                     next++, waveSize);
}

std::string initExecBody(Dice &dice, unsigned waveSize) {
  std::string body = "  bb.0:\n    liveins: $sgpr2, $vgpr0\n";
  unsigned next = 1;
  const auto vectorCode = [&] {
    for (unsigned left = dice.below(3); left > 0; --left)
      body += fmt::format("    %{0}:vgpr_32 = V_ADD_U32_e32 {0}, $vgpr0, implicit $exec\n"
                          "    S_NOP 0, implicit killed %{0}\n",
                          next++);
  };
  vectorCode();
  body += "    %0:sgpr_32 = COPY $sgpr2\n";
  vectorCode();
  if (dice.oneIn(4)) {
    body += "  bb.1:\n    liveins: $vgpr0\n";
    vectorCode();
    body += fmt::format("    SI_INIT_EXEC_FROM_INPUT %0, {}, implicit-def $exec\n", dice.below(64));
  } else {
    for (unsigned left = dice.oneIn(6) ? 2 : 1; left > 0; --left)
      body += "    " + execSetup(dice, waveSize, next) + "\n";
  }
  vectorCode();
  return body + (dice.oneIn(2) ? "    S_ENDPGM 0, implicit %0\n" : "    S_ENDPGM 0\n");
}

struct Slice {
  std::string wide;
  std::string narrow;
  std::vector<std::string> indices;
  std::string move;
  /// Reads and writes `%1`.
  std::string update;
  std::string physical;
};

std::string unjoinableBody(Dice &dice) {
  const std::string scalar = "%1 = S_ADD_U32 1, %1, implicit-def dead $scc";
  const std::string vector = "%1 = V_ADD_U32_e32 1, %1, implicit $exec";
  const auto slice = dice.pick<Slice>(
      {{"sgpr_64", "sgpr_32", {"sub0", "sub1"}, "S_MOV_B32", scalar, "$sgpr5"},
       {"sgpr_128", "sreg_32", {"sub0", "sub2", "sub3"}, "S_MOV_B32", scalar, "$sgpr10"},
       {"sgpr_128",
        "sreg_64",
        {"sub0_sub1", "sub2_sub3"},
        "S_MOV_B64",
        "%1 = S_LSHL_B64 %1, 1, implicit-def dead $scc",
        "$sgpr6_sgpr7"},
       {"vreg_96", "vgpr_32", {"sub0", "sub1", "sub2"}, "V_MOV_B32_e32", vector, "$vgpr7"}});
  const std::string exec = slice.move.starts_with('V') ? ", implicit $exec" : "";
  const std::string part = "%0." + dice.pick(slice.indices);
  const std::string constant = std::to_string(dice.below(64));
  const std::string input = dice.oneIn(2) ? "undef " + part : constant;

  std::string definition =
      fmt::format("undef {}:{} = {} {}{}", part, slice.wide, slice.move, input, exec);
  std::string copy = fmt::format("%1:{} = COPY {}\n    {}", slice.narrow, part, slice.update);
  std::string uses = "implicit %0, implicit %1";
  const std::string whole =
      fmt::format("%0:{} = {} {}{}", slice.narrow, slice.move, constant, exec);
  switch (dice.below(9)) {
  case 0:
    definition = whole;
    copy = fmt::format("%1:{} = COPY %0\n    {}", slice.narrow, slice.update);
    break;
  case 1:
    definition = whole;
    [[fallthrough]];
  case 2:
    copy = fmt::format("{} = COPY {}{}", slice.physical, definition == whole ? "%0" : part,
                       dice.oneIn(2) ? ", implicit $exec" : "");
    uses = "implicit " + slice.physical + (dice.oneIn(2) ? ", implicit %0" : "");
    break;
  case 3:
    definition = "%0:sgpr_64 = S_MOV_B64 " + constant;
    copy = fmt::format("%1:sgpr_32 = COPY %0.sub{}\n    {}", dice.below(2), scalar);
    break;
  case 4:
    definition = whole;
    copy =
        fmt::format("undef %1{0}:{1} = COPY %0\n    S_NOP 0, implicit %1{0}\n    %1{0} = {2} 9{3}",
                    part.substr(2), slice.wide, slice.move, exec);
    break;
  case 5:
    definition = "%0:sgpr_32 = S_ADD_U32 $sgpr0, 1, implicit-def dead $scc";
    copy = "%1:sgpr_32 = COPY %0\n    " + scalar;
    break;
  default:
    break;
  }
  return fmt::format("  bb.0:\n    liveins: $sgpr0\n    {}\n{}    {}\n    S_ENDPGM 0, {}\n",
                     definition, dice.oneIn(3) ? "  bb.1:\n" : "", copy, uses);
}

} // namespace

std::string randomAgprCopies(unsigned seed, unsigned functions) {
  Dice dice(seed);
  std::string text;
  for (unsigned number = 0; number < functions; ++number)
    text +=
        mirFunction(number, AgprBlock(dice).make(),
                    dice.oneIn(2) ? "machineFunctionInfo:\n  vgprForAGPRCopy: '$vgpr32'\n" : "");
  return text;
}

std::string randomInitExecs(unsigned seed, unsigned functions, unsigned waveSize) {
  Dice dice(seed);
  std::string text;
  for (unsigned number = 0; number < functions; ++number)
    text += mirFunction(number, initExecBody(dice, waveSize));
  return text;
}

std::string randomUnjoinableCopies(unsigned seed, unsigned functions) {
  Dice dice(seed);
  std::string text;
  for (unsigned number = 0; number < functions; ++number)
    text += mirFunction(number, unjoinableBody(dice));
  return text;
}

} // namespace mirscope::test
