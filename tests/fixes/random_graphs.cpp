// The generators whose functions have random control flow.
#include "random_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace mirscope::test {
namespace {

/// Each block but the last leads to the next, and perhaps to one other.
struct RandomGraph {
  explicit RandomGraph(Dice &dice) : size(3 + dice.below(6)), jumps(size), predecessors(size) {
    for (unsigned block = 0; block + 1 < size; ++block) {
      predecessors[block + 1].push_back(block);
      const unsigned target = 1 + dice.below(size - 1);
      if (target != block + 1 && !dice.oneIn(5)) {
        jumps[block] = target;
        predecessors[target].push_back(block);
      }
    }
    dominators.assign(size, ~0U);
    dominators[0] = 1;
    for (unsigned round = 0; round < size; ++round)
      for (unsigned block = 1; block < size; ++block)
        for (const unsigned from : predecessors[block])
          dominators[block] &= dominators[from] | (1U << block);
  }

  unsigned pickDominator(Dice &dice, unsigned block) const {
    unsigned candidate = dice.oneIn(2) ? block : dice.below(block + 1);
    while (((dominators[block] >> candidate) & 1U) == 0)
      --candidate;
    return candidate;
  }

  unsigned size;
  /// 0 for none.
  std::vector<unsigned> jumps;
  std::vector<std::vector<unsigned>> predecessors;
  /// One bit for each block.
  std::vector<unsigned> dominators;
};

/// Block N defines %N0 and %N1 (PHIs), %N2, %N3 (undefined), %N4 (a pair), and the masks %N5 (a
/// PHI), %N6 and %N7, the last perhaps by its terminator.
class PhiFunction {
public:
  PhiFunction(Dice &dice, unsigned waveSize)
      : dice_(dice), graph_(dice), mask_(waveSize == 32 ? "sreg_32_xm0_xexec" : "sreg_64") {}

  std::string body() {
    std::string text;
    for (unsigned block = 0; block < graph_.size; ++block) {
      text += header(block);
      text += code(block);
      text += ending(block);
    }
    return text;
  }

private:
  static std::string reg(unsigned block, unsigned slot) {
    return fmt::format("%{}", (10 * block) + slot);
  }

  std::string valueAtEnd(unsigned block) {
    const unsigned owner = graph_.pickDominator(dice_, block);
    const unsigned slot = dice_.below(5);
    return (dice_.oneIn(12) ? "undef " : "") + reg(owner, slot) + (slot == 4 ? ".sub1" : "");
  }

  std::string maskAtEnd(unsigned block) {
    const unsigned owner = graph_.pickDominator(dice_, block);
    return reg(owner, dice_.pick<unsigned>({5, 7, 7}));
  }

  std::string sources(unsigned block, bool masks) {
    std::string text;
    for (const unsigned from : graph_.predecessors[block])
      text += fmt::format("{}{}, %bb.{}", text.empty() ? "" : ", ",
                          masks ? maskAtEnd(from) : valueAtEnd(from), from);
    return text;
  }

  std::string header(unsigned block) {
    if (block == 0)
      return fmt::format("  bb.0:\n    liveins: $vgpr0, $vgpr1\n    %0:vgpr_32 = COPY $vgpr0\n"
                         "    %1:vgpr_32 = COPY $vgpr1\n"
                         "    %5:{} = V_CMP_GT_U32_e64 1, %1, implicit $exec\n",
                         mask_);
    const std::string first = sources(block, false);
    const std::string second = dice_.oneIn(3) ? first : sources(block, false);
    std::vector lines{
        fmt::format("    {}:vgpr_32 = PHI {}\n", reg(block, 0), first),
        fmt::format("    {}:vgpr_32 = PHI {}\n", reg(block, 1), second),
        fmt::format("    {}:{} = PHI {}\n", reg(block, 5), mask_, sources(block, true))};
    std::swap(lines[dice_.below(3)], lines[2]);
    std::string text = fmt::format("  bb.{}:\n{}{}{}", block, lines[0], lines[1], lines[2]);
    if (dice_.oneIn(2)) {
      const std::string saved =
          dice_.oneIn(2) ? reg(block, 5)
                         : reg(std::bit_width(graph_.dominators[block] ^ (1U << block)) - 1, 7);
      text += fmt::format("    SI_END_CF {}, {}\n", saved, execOperands);
    }
    return text;
  }

  std::string code(unsigned block) {
    const unsigned owner = graph_.pickDominator(dice_, block);
    const unsigned slot = dice_.below(2);
    return fmt::format("    {0}:vgpr_32 = V_ADD_U32_e32 1, {4}, implicit $exec\n"
                       "    {1}:vgpr_32 = IMPLICIT_DEF\n"
                       "    {2}:vreg_64 = REG_SEQUENCE {0}, %subreg.sub0, {5}, %subreg.sub1\n"
                       "    {3}:{6} = V_CMP_GT_U32_e64 8, {0}, implicit $exec\n",
                       reg(block, 2), reg(block, 3), reg(block, 4), reg(block, 6), reg(owner, slot),
                       reg(block, dice_.below(3)), mask_);
  }

  std::string ending(unsigned block) {
    const unsigned jump = graph_.jumps[block];
    const std::string next = fmt::format("    S_BRANCH %bb.{}\n", block + 1);
    const std::string saved = fmt::format("    {}:{} = ", reg(block, 7), mask_);
    if (jump != 0 && dice_.oneIn(2))
      return fmt::format("{}{} {}, %bb.{}, {}\n{}", saved, dice_.oneIn(4) ? "SI_ELSE" : "SI_IF",
                         reg(block, 6), jump, execOperands, next);
    const std::string left = fmt::format("{}SI_IF_BREAK {}, {}, implicit-def dead $scc\n", saved,
                                         reg(graph_.pickDominator(dice_, block), 6), reg(block, 5));
    if (block + 1 == graph_.size)
      return left + fmt::format("    S_ENDPGM 0, implicit {}\n",
                                reg(graph_.pickDominator(dice_, block), 1));
    if (jump == 0)
      return left + (dice_.oneIn(2) ? next : "");
    if (dice_.oneIn(3))
      return left +
             fmt::format("    SI_LOOP {}, %bb.{}, {}\n{}", reg(block, 7), jump, execOperands, next);
    return left + fmt::format("    S_CBRANCH_SCC1 %bb.{}, implicit undef $scc\n{}", jump, next);
  }

  static constexpr std::string_view execOperands =
      "implicit-def dead $exec, implicit-def dead $scc, implicit $exec";
  Dice &dice_;
  RandomGraph graph_;
  std::string mask_;
};

std::string shaderBlock(Dice &dice, const RandomGraph &graph, unsigned block) {
  std::string text = fmt::format("b{}:\n", block);
  std::string sources;
  for (const unsigned from : graph.predecessors[block])
    sources += fmt::format(
        "{}[ {}, %b{} ]", sources.empty() ? "" : ", ",
        dice.oneIn(3) ? "undef" : fmt::format("%t{}", graph.pickDominator(dice, from)), from);
  text += block == 0 ? "  %p0 = insertvalue %T undef, float %a, 0\n"
                     : fmt::format("  %p{} = phi %T {}\n", block, sources);
  const unsigned field = dice.below(2);
  text += fmt::format("  %x{0} = extractvalue %T %p{0}, {1}\n  %m{0} = extractvalue %T %p{0}, 2\n"
                      "  %s{0} = select i1 %m{0}, float %x{0}, float %a\n"
                      "  %y{0} = call float asm sideeffect \"\", \"=v,v\"(float %s{0})\n"
                      "  %c{0} = {2}\n  %u{0} = insertvalue %T %p{0}, float %y{0}, {1}\n"
                      "  %t{0} = insertvalue %T %u{0}, i1 %c{0}, 2\n",
                      block, field,
                      dice.oneIn(4) ? fmt::format("icmp eq i32 %n, {}", block)
                                    : fmt::format("fcmp olt float %y{}, %a", block));
  if (block + 1 == graph.size)
    return text + fmt::format("  ret float %y{}\n", block);
  if (graph.jumps[block] == 0)
    return text + fmt::format("  br label %b{}\n", block + 1);
  return text + fmt::format("  br i1 %c{}, label %b{}, label %b{}\n", block, graph.jumps[block],
                            block + 1);
}

} // namespace

std::string randomPhis(unsigned seed, unsigned functions, unsigned waveSize) {
  Dice dice(seed);
  std::string text;
  for (unsigned number = 0; number < functions; ++number)
    text += fmt::format("---\nname: f{}\ntracksRegLiveness: true\nbody: |\n{}...\n", number,
                        PhiFunction(dice, waveSize).body());
  return text;
}

std::string randomShaders(unsigned seed, unsigned functions) {
  Dice dice(seed);
  std::string text = "%T = type { float, float, i1 }\n";
  for (unsigned number = 0; number < functions; ++number) {
    const RandomGraph graph(dice);
    text += fmt::format("define amdgpu_ps float @f{}(i32 inreg %n, float %a) {{\n", number);
    for (unsigned block = 0; block < graph.size; ++block)
      text += shaderBlock(dice, graph, block);
    text += "}\n";
  }
  return text;
}

} // namespace mirscope::test
