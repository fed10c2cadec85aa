#include "isa/reader.h"

namespace mirscope::isa {
namespace {

bool scalarLogic(Reader &reader) {
  const Opcode &opcode = reader.opcode();
  const unsigned size = opcode.dwords();
  const Term to = reader.scalar(0, size);
  if (reader.explicitCount() < 2 || (!to.isBoolean && reader.term(0, size).dwords != size))
    return false;
  const Term source = reader.scalar(1, size);
  if (opcode.form == Form::WholeQuads) {
    reader.emit(Action::WholeQuads, {source}, {to, reader.scc()});
    return reader.makeMain();
  }
  if (opcode.form == Form::Logic) {
    const Term other =
        reader.explicitCount() > 2 ? reader.scalar(2, size) : Term::constant(0, size);
    reader.emit(Action::Logic, {source, other}, {to, reader.scc()}, opcode.variant);
    return reader.makeMain();
  }
  const Term exec = reader.named(Reg::physical(RegFile::Exec, 0, size));
  const Term saved = opcode.form == Form::SaveExec ? Reader::temporary(0, size) : exec;
  if (opcode.form == Form::SaveExec)
    reader.move(saved, exec);
  reader.emit(Action::Logic, {source, exec}, {exec, reader.scc()}, opcode.variant);
  reader.makeMain();
  reader.move(to, saved);
  return true;
}

void addMaskResults(Reader &reader) {
  for (unsigned index = 0; index < reader.syntax().operands.size(); ++index) {
    const Operand &operand = reader.operand(index);
    const RegFile file = operand.reg().file;
    if (operand.isDef && (!operand.isImplicit || file == RegFile::Vcc || file == RegFile::Exec))
      reader.addResult(reader.maskResult(index));
  }
}

bool compare(Reader &reader) {
  const Opcode &opcode = reader.opcode();
  const Sources sources = reader.sources();
  if (sources.list.size() != 2)
    return false;
  for (Term source : sources.list) {
    if (opcode.bits == 16 && source.part == Part::Whole)
      source.part = Part::Low;
    if (reader.has(Quirk::ShortLiteral) && source.isConstant())
      source.value = opcode.type == NumberType::Signed ? static_cast<std::int16_t>(source.value)
                                                       : source.value & 0xFFFF;
    reader.addInput(source.sized(opcode.dwords()));
  }
  if (reader.has(Quirk::Vector))
    addMaskResults(reader);
  else
    reader.addResult(reader.scc());
  Operation &op = reader.emit(Action::Compare, {}, {}, opcode.variant);
  op.type = opcode.type;
  op.isVector = reader.has(Quirk::Vector);
  return op.firstResult < op.endResult && reader.makeMain();
}

} // namespace

bool decodeMask(Reader &reader) {
  const Form form = reader.opcode().form;
  if (form == Form::Compare)
    return compare(reader);
  return form >= Form::Logic && form <= Form::WholeQuads && scalarLogic(reader);
}

} // namespace mirscope::isa
