#include "catalog/mir_stage.h"

#include "trace/syntax.h"
#include "trace/text.h"

#include <set>

namespace mirscope {
namespace {

/// `%3` or `%name` of `%3.sub0:vreg_64`; empty for anything else.
std::string_view virtualName(std::string_view operand) {
  return operand.starts_with('%') ? operand.substr(0, operand.find_first_of(".:( ")) : "";
}

class StageReader {
public:
  void read(std::string_view line) {
    if (line.starts_with("---") || line.starts_with("...")) {
      inBody_ = false;
      defined_.clear();
    }
    line = trim(line);
    if (inBody_)
      readInstruction(trim(line.substr(0, line.find(';'))));
    else if (consume(line, "isSSA:"))
      redefines_ |= trim(line) == "false";
    else
      inBody_ = line.starts_with("body:");
  }

  MirStage finish() {
    using enum MirStage::Form;
    if (generic_)
      stage_.form = Generic;
    else if (hasVirtual_)
      stage_.form = redefines_ && !hasPhi_ ? Virtual : Ssa;
    return stage_;
  }

private:
  void readInstruction(std::string_view line) {
    const Syntax syntax = parseInstruction(line);
    const std::string_view opcode = syntax.opcode;
    generic_ |= opcode.starts_with("G_");
    hasPhi_ |= opcode == "PHI";
    stage_.needsTwoAddress |=
        opcode == "PHI" || opcode == "REG_SEQUENCE" || opcode == "INSERT_SUBREG";
    stage_.looksWave32 |= line.starts_with("$exec_lo = S_") && contains(opcode, "_term");
    for (const Operand &operand : syntax.operands) {
      const std::string_view text = syntax.valueText(operand);
      const std::string_view name = virtualName(text);
      if (!operand.isDef || name.empty())
        continue;
      hasVirtual_ = true;
      redefines_ |= !defined_.insert(name).second || text.substr(name.size()).starts_with('.');
      stage_.looksWave32 |= (opcode == "SI_IF" || opcode == "SI_ELSE" || opcode == "SI_IF_BREAK" ||
                             opcode == "SI_INIT_WHOLE_WAVE") &&
                            contains(text, ":sreg_32");
    }
  }

  MirStage stage_;
  std::set<std::string_view> defined_;
  bool inBody_ = false;
  bool generic_ = false;
  bool hasVirtual_ = false;
  bool hasPhi_ = false;
  bool redefines_ = false;
};

} // namespace

MirStage readMirStage(std::string_view mir) {
  StageReader reader;
  for (const std::string_view line : split(mir, '\n'))
    reader.read(line);
  MirStage stage = reader.finish();
  stage.needsStackLayout = contains(mir, "%stack.") && !contains(mir, "local-offset:");
  return stage;
}

} // namespace mirscope
