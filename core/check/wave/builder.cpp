#include "check/wave/builder.h"

#include <algorithm>

namespace mirscope::wave {
namespace {

void append(Words &words, const Words &more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// Reads `mask` as one bit in each lane.
Words laneBit(const Words &mask) {
  Access access = mask.front();
  access.upper = mask[std::min<std::size_t>(1, mask.size() - 1)].cell;
  access.isLaneBit = !access.isVector;
  return {access};
}

isa::Semantics converting(isa::Semantics semantics, Conversion conversion) {
  semantics.action = Action::Convert;
  semantics.variant = indexOf(conversion);
  return semantics;
}

} // namespace

Op &Builder::emit(Row row, const isa::Semantics &semantics, const Words &reads,
                  const Words &writes) {
  Op op{semantics};
  op.row = row;
  op.reads = reads.size();
  op.writes = writes.size();
  op.firstAccess = program_.accesses.size();
  op.signature = mix(mix(indexOf(op.action), op.variant), op.reads);
  for (const Words *list : {&reads, &writes})
    for (const Access &access : *list) {
      op.isVector |= access.isVector;
      program_.accesses.push_back(access);
    }
  if (op.isMain)
    program_.mainOps[indexOf(row)] = idAt<OpIndex>(program_.ops.size());
  return program_.ops.emplace_back(op);
}

void Builder::move(Row row, const isa::Semantics &semantics, const Words &to, Words from) {
  const Access target = to.front();
  const Access source = from.front();
  if (isScc(from) && !isScc(to)) {
    emit(row, target.isBoolean ? semantics : converting(semantics, Conversion::FromScc), from, to);
  } else if (target.isBoolean && !source.isVector) {
    emit(row, semantics, laneBit(from), to);
  } else if (source.isBoolean && isScc(to)) {
    const Words mask = temporaryLike(Words(program_.waveSize / 32));
    move(row, {}, mask, from);
    move(row, semantics, to, mask);
  } else if (source.isBoolean && !target.isVector) {
    emit(row, converting(semantics, Conversion::ToMask), from, to);
  } else if (isScc(to) && !isScc(from)) {
    emit(row, converting(semantics, Conversion::ToScc), from, to);
  } else if (source.part != Part::Whole && target.part == Part::Whole) {
    // The rest is written first, so that the last write is the one with the value.
    Words halves(2, target);
    halves[0].part = Part::High;
    halves[1].part = Part::Low;
    emit(row, semantics, {undefined(), source}, halves);
  } else {
    from.resize(to.size(), undefined());
    emit(row, semantics, from, to);
  }
  program_.copiesVectorToScalar |= source.isVector && !source.isBoolean && !target.isVector;
}

void Builder::addMoves(Row row, const isa::Decoded &decoded, const isa::Operation &operation,
                       Temporaries &temporaries) {
  const auto inputs = decoded.inputs(operation);
  const auto results = decoded.results(operation);
  if (inputs.size() == 1 && results.size() == 1) {
    const Words to = words(results[0], temporaries);
    return move(row, operation, to, words(inputs[0], temporaries));
  }
  Words reads;
  Words writes;
  for (std::size_t i = 0; i < results.size(); ++i) {
    append(writes, words(results[i], temporaries));
    append(reads, words(inputs[i], temporaries));
    reads.resize(writes.size(), undefined());
    program_.copiesVectorToScalar |= inputs[i].isVector && !writes.back().isVector;
  }
  emit(row, operation, reads, writes);
}

void Builder::branch(Row row, const isa::Operation &operation, const Words &tested) {
  Op &op = emit(row, operation, tested, {});
  op.target = operation.block;
  // A branch that was inverted still tests the same register.
  op.signature = mix(indexOf(Action::Branch),
                     tested.empty() ? 0 : indexOf(program_.cell(tested.front().cell).reg.file));
}

/// Every order is put as `less`, so that `a < b` and `b > a` are one operation.
void Builder::addCompare(Row row, isa::Semantics semantics, const Words &writes) {
  const std::uint8_t order = semantics.variant & (relation::less | relation::greater);
  if (order == relation::greater) {
    std::swap(inputs_[0], inputs_[1]);
    semantics.variant ^= relation::less | relation::greater;
  }
  semantics.commutes = order != relation::less && order != relation::greater;
  if (semantics.commutes && semantics.type == NumberType::Signed)
    semantics.type = NumberType::Unsigned;
  Words reads = inputs_[0];
  append(reads, inputs_[1]);
  Op &op = emit(row, semantics, reads, writes);
  op.isVector = semantics.isVector;
  op.firstSource = op.secondSource = inputs_[0].size();
  op.signature = mix(op.signature, mix(indexOf(op.type), op.isVector ? 1 : 0)) +
                 mix(reads.front().salt, 0) + mix(reads.back().salt, 0);
}

/// Each dword gets a salt for its place, which sources that commute share.
void Builder::addComputed(Row row, const isa::Operation &operation,
                          std::span<const isa::Term> inputs, Words writes) {
  Words reads;
  std::array<std::uint8_t, 2> sizes{};
  std::uint32_t signature = 0;
  for (std::uint32_t i = 0, source = 0, dword = 0; i < inputs.size(); ++i) {
    source += i > 0 && !inputs[i].continues ? 1 : 0;
    dword = inputs[i].continues ? dword : 0;
    for (Access access : inputs_[i]) {
      access.salt =
          mix(operation.commutes && source == 1 ? 0 : source, inputs[i].modifiers) + dword++;
      signature += mix(access.salt, 1);
      reads.push_back(access);
    }
    if (source < sizes.size())
      sizes.at(source) = dword;
  }
  for (std::uint32_t i = 0; i < writes.size(); ++i) {
    const Reg reg = program_.cell(writes[i].cell).reg;
    if (operation.dwordsFrom)
      writes[i].salt = *operation.dwordsFrom + (4 * i);
    else if (operation.effect == Effect::Call && reg.isPhysical())
      writes[i].salt = mix(indexOf(reg.file), reg.firstHalf);
    else if (!writes[i].isMask)
      writes[i].salt = i;
  }
  Op &op = emit(row, operation, reads, writes);
  op.signature =
      signature +
      mix(op.identity, operation.dwordsFrom ? *operation.dwordsFrom + (writes.size() << 24U) : 0);
  op.firstSource = sizes[0];
  op.secondSource = sizes[1];
  op.diverges |= op.isVolatile && op.isVector;
  if (op.effect == Effect::Call)
    emit(row, {.action = Action::Undefine}, {}, {});
}

/// A scalar instruction reads a `vreg_1` as a mask, and any other vector in its first lane.
Words Builder::input(Row row, const isa::Operation &operation, const isa::Term &term, Words cells) {
  const bool isProvisional = cells.front().isVector && !term.isVector;
  if ((term.isBoolean && term.isMask) ||
      (isProvisional && (!operation.isVector || term.isLaneBit) &&
       (operation.action != Action::LaneSelect || term.isLaneBit))) {
    const Words scalar = temporaryLike(Words(term.dwords));
    move(row, {}, scalar, cells);
    cells = scalar;
  }
  for (Access &access : cells)
    access.salt = term.modifiers;
  return term.isLaneBit ? laneBit(cells) : cells;
}

void Builder::add(Row row, const isa::Decoded &decoded, const isa::Operation &operation,
                  Temporaries &temporaries) {
  if (operation.action == Action::Move)
    return addMoves(row, decoded, operation, temporaries);
  if (operation.action == Action::Wait && !operation.ordersMemory)
    return;
  inputs_.clear();
  for (const isa::Term &term : decoded.inputs(operation))
    inputs_.push_back(input(row, operation, term, words(term, temporaries)));
  Words writes;
  std::optional<std::pair<Words, Words>> toBoolean;
  for (const isa::Term &term : decoded.results(operation)) {
    Words cells = words(term, temporaries);
    if (term.isBoolean && term.isMask) {
      toBoolean.emplace(cells, temporaryLike(Words(term.dwords, {{.isMask = true}})));
      cells = toBoolean->second;
    }
    for (std::size_t i = 0; i < cells.size(); ++i)
      cells[i].salt = i;
    append(writes, cells);
  }
  if (operation.action == Action::Compute) {
    addComputed(row, operation, decoded.inputs(operation), std::move(writes));
  } else if (operation.action == Action::Compare) {
    addCompare(row, operation, writes);
  } else if (operation.isComputed()) {
    addExact(row, decoded, operation, writes);
  } else {
    addPlain(row, operation, writes);
  }
  if (toBoolean)
    move(row, {}, toBoolean->first, toBoolean->second);
}

void Builder::addExact(Row row, const isa::Decoded &decoded, const isa::Operation &operation,
                       const Words &writes) {
  Words reads;
  for (const Words &each : inputs_)
    append(reads, each);
  Op &op = emit(row, operation, reads, writes);
  if (op.commutes) {
    op.firstSource = inputs_[0].size();
    op.secondSource = inputs_[1].size();
  }
  if (op.action != Action::Calculate) {
    op.signature = mix(op.signature, op.detail);
    return;
  }
  op.detail = program_.calculations.size();
  for (const isa::Element &element :
       program_.calculations.emplace_back(decoded.calculations[operation.detail]).elements) {
    op.signature = mix(op.signature + element.setting,
                       hashText(element.formula->names) + element.result.offset) +
                   element.scale + (element.clamps ? 4 : 0);
    for (const isa::Field &source : element.sources)
      op.signature += mix(source.bits + (source.offset % 32 << 8U),
                          (source.negates ? 1 : 0) + (source.dropsSign ? 2 : 0) +
                              (4 * indexOf(source.format.type)));
  }
}

void Builder::addPlain(Row row, isa::Semantics semantics, const Words &writes) {
  Words reads;
  for (const Words &each : inputs_)
    append(reads, each);
  // After allocation it emits no code, so the register keeps what it held.
  const bool emitsNothing = semantics.action == Action::Undefine && semantics.isMain &&
                            !program_.listing->hasVirtualRegisters();
  if (emitsNothing) {
    semantics.action = Action::Move;
    reads = writes;
  }
  Op &op = emit(row, semantics, reads, writes);
  op.onlyDeclaresUndefined = emitsNothing;
  if (op.action == Action::WriteLane)
    op.signature = indexOf(Action::WriteLane);
  if (op.action == Action::Logic) {
    op.firstSource = op.secondSource = inputs_[0].size();
    op.commutes = ((op.variant >> 1U) & 1U) == ((op.variant >> 2U) & 1U);
  }
}

} // namespace mirscope::wave
