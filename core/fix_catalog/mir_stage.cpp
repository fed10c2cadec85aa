#include "fix_catalog/mir_stage.h"

#include "isa/opcode.h"
#include "isa/wave_size.h"
#include "mir/file.h"
#include "mir/syntax.h"
#include "support/text.h"

#include <set>

namespace mirscope {

MirStage readMirStage(std::string_view mir) {
  MirStage stage;
  isa::WaveSizeClues clues;
  bool isGeneric = false;
  bool hasVirtual = false;
  bool hasPhi = false;
  bool redefines = false;
  const MirFile file = scanMirFile(mir);
  for (const MirDocument &function : file.functions) {
    redefines |= scalarOf(function.valueOf("isSSA")) == "false";
    std::set<Reg> defined;
    for (const std::string_view line : split(function.body, '\n')) {
      const Syntax syntax = parseInstruction(line.substr(0, line.find(';')));
      const isa::Form form = isa::describe(syntax.opcode).form;
      clues.add(syntax);
      isGeneric |= isa::isGeneric(syntax.opcode);
      hasPhi |= form == isa::Form::Phi;
      stage.needsTwoAddress |=
          hasPhi || form == isa::Form::RegSequence || form == isa::Form::InsertSubreg;
      for (const Operand &operand : syntax.operands)
        if (operand.isDef && operand.reg().isVirtual()) {
          hasVirtual = true;
          redefines |= !defined.insert(operand.reg()).second || !operand.reg().isWhole();
        }
    }
  }
  if (isGeneric)
    stage.form = Stage::Generic;
  else if (hasVirtual)
    stage.form = redefines && !hasPhi ? Stage::Virtual : Stage::Ssa;
  stage.waveSize = clues.waveSize();
  stage.needsStackLayout = contains(mir, "%stack.") && !contains(mir, "local-offset:");
  return stage;
}

} // namespace mirscope
