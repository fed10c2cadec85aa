#include "check/wave/builder.h"

#include "trace/text.h"

#include <algorithm>
#include <utility>

namespace mirscope::wave {
namespace {

constexpr unsigned maxDwords = 32;

std::optional<Reg> parseListedReg(std::string_view text) {
  text = text.substr(std::min(text.find_first_of("$%"), text.size()));
  return parseReg(text.substr(0, text.find_first_of(":'")));
}

std::vector<Reg> findFrameRegisters(const FunctionState &state) {
  std::vector<Reg> found;
  for (const auto &[key, usual] : {std::pair("scratchRSrcReg", Reg::physical(RegFile::Sgpr, 0, 4)),
                                   std::pair("stackPtrOffsetReg", Reg::physical(RegFile::Sgpr, 32)),
                                   std::pair("frameOffsetReg", Reg::physical(RegFile::Sgpr, 33))}) {
    const auto entry = state.info->find(key);
    if (entry != state.info->end())
      found.push_back(parseListedReg(entry->second).value_or(usual));
    else if (state.info->empty())
      found.push_back(usual);
  }
  for (const char *key : {"vgprForAGPRCopy", "longBranchReservedReg"})
    if (const auto entry = state.info->find(key); entry != state.info->end())
      found.push_back(parseListedReg(entry->second).value_or(Reg{}));
  return found;
}

bool overlapsAny(const std::vector<Reg> &regs, Reg reg) {
  return std::ranges::any_of(regs, [&](Reg other) { return other.overlaps(reg); });
}

Part partOf(Reg reg) {
  if (reg.halves != 1)
    return Part::Whole;
  return reg.firstHalf % 2 == 0 ? Part::Low : Part::High;
}

} // namespace

Words operator+(Words first, const Words &second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Builder::Builder(Program &program, std::set<std::uint32_t> spillSlots)
    : program_(program), spillSlots_(std::move(spillSlots)) {
  const Snapshot &snapshot = listing().snapshot();
  for (const auto *names : {&snapshot.state.liveIns, &*snapshot.blocks.front()->header.liveIns})
    for (const std::string &name : *names)
      if (const auto reg = parseListedReg(name))
        liveIns_.push_back(*reg);
  frameRegisters_ = findFrameRegisters(snapshot.state);
  for (const StackObject &object : snapshot.state.stack)
    if (object.isSpillSlot)
      spillSlots_.insert(object.number);
  if (const auto entry = snapshot.state.info->find("scavengeFI");
      entry != snapshot.state.info->end())
    if (const auto reg = parseListedReg(entry->second); reg && reg->isStack())
      spillSlots_.insert(reg->number);

  for (unsigned half = 0; half < 2; ++half) {
    const Reg reg = Reg::physical(RegFile::Exec, half);
    physicalCells_[reg] = addCell({reg, Word::exact(half), Cell::Start::Launch});
  }
  for (unsigned half = 0; half < maskWords(); ++half)
    live_.push_back({addCell({{}, Word::exact(half), Cell::Start::Launch})});
}

void Builder::begin(Row row) {
  row_ = row;
  syntax_ = &listing().instr(row)->syntax();
  const auto isImplicit = [](const Operand &each) { return each.isImplicit; };
  explicitOperands_ =
      std::ranges::find_if(syntax_->operands, isImplicit) - syntax_->operands.begin();
}

bool Builder::isFrameRegister(Reg reg) const { return overlapsAny(frameRegisters_, reg); }

bool Builder::setsWholeWave() {
  if (!setsWholeWave_) {
    setsWholeWave_ = !listing().hasVirtualRegisters();
    for (Row row{}; row < listing().end(); ++row)
      if (const Instr *instr = listing().instr(row); instr && instr->opcode() == "ENTER_STRICT_WWM")
        setsWholeWave_ = true;
  }
  return *setsWholeWave_;
}

CellIndex Builder::addCell(const Cell &cell) {
  program_.cells.push_back(cell);
  return idAt<CellIndex>(program_.cells.size() - 1);
}

CellIndex Builder::physicalCell(Reg dword) {
  const auto [entry, isNew] = physicalCells_.try_emplace(dword);
  if (isNew) {
    const Marks ambient = overlapsAny(liveIns_, dword) ? 0 : mark::ambient;
    const Word initial{hashText(mirName(dword)) + dword.firstHalf, 0,
                       isFrameRegister(dword) && dword.file != RegFile::Other ? mark::frame
                                                                              : ambient};
    const bool isVector = dword.file == RegFile::Vgpr || dword.file == RegFile::Agpr;
    entry->second = addCell({dword, initial, Cell::Start::Seeded, isVector});
  }
  return entry->second;
}

CellIndex Builder::constantCell(Word word) {
  const auto [entry, isNew] =
      constantCells_.try_emplace((std::uint64_t{word.marks} << 32U) | word.bits);
  if (isNew) {
    const bool seeded = word.has(mark::frame);
    entry->second =
        addCell({{}, word, seeded ? Cell::Start::Seeded : Cell::Start::Fixed, false, true});
  }
  return entry->second;
}

Words Builder::virtualWords(Reg reg, unsigned size) {
  const auto [entry, isNew] = virtualCells_.try_emplace(reg.number);
  VirtualCells &cells = entry->second;
  if (isNew)
    cells = {idAt<CellIndex>(program_.cells.size()), listing().regInfo(reg.whole())};
  const bool isBoolean = cells.info.bits == 1;
  const bool isVector =
      isBoolean || (cells.info.bank != Bank::Sgpr && cells.info.bank != Bank::Special);
  const unsigned held = cells.info.bits == 0 ? maxDwords : cells.info.dwords();
  for (unsigned i = 0; isNew && i < held; ++i)
    addCell({.reg = held == 1 ? reg.whole() : reg.whole().part(i), .isVector = isVector});

  const unsigned whole = cells.info.bits == 0 ? std::min(size, held) : held;
  Words result(reg.isWhole() ? whole : reg.dwords());
  if (reg.firstDword() + result.size() > held) {
    program_.obstacle = "a register has a subregister index that its class lacks";
    return temporary(result.size());
  }
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i].cell = idAt<CellIndex>(indexOf(cells.first) + reg.firstDword() + i);
    result[i].part = cells.info.bits == 16 ? Part::Low : partOf(reg);
    result[i].isVector = isVector;
    result[i].isBoolean = isBoolean;
  }
  return result;
}

Words Builder::words(Reg reg, unsigned size) {
  if (reg.isVirtual())
    return virtualWords(reg, size);
  Words result(reg.file == RegFile::Other ? size : reg.dwords());
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i].cell = physicalCell(reg.part(i));
    result[i].part = partOf(reg);
    result[i].isVector = program_.cell(result[i].cell).isVector;
  }
  return result;
}

Words Builder::constant(std::int64_t value, unsigned size) {
  Words result(size);
  for (unsigned i = 0; i < size; ++i)
    result[i].cell = constantCell(Word::exact(value >> std::min(32 * i, 63U)));
  return result;
}

Words Builder::undefined(unsigned size) { return Words(size, {constantCell(Word::unknown())}); }

Words Builder::symbol(std::string_view text, unsigned size) {
  Words result(size);
  for (unsigned i = 0; i < size; ++i)
    result[i].cell = constantCell({mix(hashText(text), i), 0, mark::rewritten | mark::frame});
  return result;
}

Words Builder::temporary(unsigned size) { return temporaryLike(Words(size)); }

Words Builder::temporaryLike(const Words &model) {
  Words result = model;
  for (Access &access : result) {
    access.cell = addCell({.isVector = access.isVector});
    access.operand = Access::noOperand;
  }
  return result;
}

Words Builder::slot(Reg slot, unsigned firstDword, const Words &data) {
  Words result(data.size());
  for (std::size_t i = 0; i < data.size(); ++i) {
    const Reg dword = slot.part(firstDword + i);
    const auto [entry, isNew] = physicalCells_.try_emplace(dword);
    if (isNew)
      entry->second = addCell({.reg = dword, .isVector = data[i].isVector});
    result[i].cell = entry->second;
    result[i].isVector = data[i].isVector;
    result[i].part = data[i].part == Part::Whole ? Part::Whole : Part::Low;
  }
  return result;
}

Words Builder::laneBit(const Words &mask) {
  Access access = mask.front();
  access.upper = mask[std::min<std::size_t>(1, mask.size() - 1)].cell;
  access.isLaneBit = !access.isVector;
  return {access};
}

Words Builder::read(unsigned index, unsigned size) {
  const Operand &source = operand(index);
  Words result;
  const std::string_view text = syntax_->valueText(source);
  if (source.kind == OperandKind::Other && text.size() > 1 && text[0] == '%' &&
      std::isdigit(text[1]) != 0)
    program_.obstacle = "a subregister index is unknown";
  if (source.isImm())
    result = constant(source.imm(), size);
  else if (source.kind == OperandKind::StackSlot)
    result = symbol(mirName(source.reg()), size);
  else if (!source.isReg())
    result = symbol(text, size);
  else if (source.reg().file == RegFile::None || text.starts_with("$sgpr_null"))
    result = constant(0, size);
  else
    result = words(source.reg(), size);
  for (Access &access : result) {
    access.operand = index;
    access.isUndef = source.isUndef;
    access.isKill = source.isKill;
  }
  return result;
}

Words Builder::readSized(unsigned index, unsigned size) {
  Words result = read(index, size);
  if (result.size() < size)
    return result + undefined(size - result.size());
  result.resize(size);
  return result;
}

Words Builder::write(unsigned index, unsigned size) {
  const Operand &target = operand(index);
  if (!target.isReg() || target.reg().file == RegFile::None)
    return temporary(size);
  Words result = words(target.reg(), size);
  for (Access &access : result)
    access.operand = index;
  return result;
}

Op &Builder::emit(Action action, const Words &reads, const Words &writes, std::uint8_t variant) {
  Op op{.action = action, .variant = variant, .row = row_};
  op.reads = reads.size();
  op.writes = writes.size();
  op.firstAccess = program_.accesses.size();
  op.signature = mix(mix(indexOf(action), variant), op.reads);
  for (const Words *list : {&reads, &writes})
    for (const Access &access : *list) {
      op.isVector |= access.isVector;
      program_.accesses.push_back(access);
    }
  return program_.ops.emplace_back(op);
}

Op &Builder::makeMain() {
  program_.mainOps[indexOf(row_)] = idAt<OpIndex>(program_.ops.size() - 1);
  program_.ops.back().isMain = true;
  return program_.ops.back();
}

Op &Builder::move(const Words &to, const Words &from) {
  const auto isScc = [&](const Words &some) {
    return program_.cell(some.front().cell).reg.file == RegFile::Scc;
  };
  if (isScc(from) && !isScc(to)) {
    if (!to.front().isBoolean)
      return emit(Action::FromScc, from, to);
    return emit(Action::Move, from, to);
  }
  if (to.front().isBoolean && !from.front().isVector)
    return emit(Action::Move, laneBit(from), to);
  if (from.front().isBoolean && !to.front().isVector) {
    const Words mask = isScc(to) ? temporary(maskWords()) : to;
    Op &op = emit(Action::ToMask, from, mask);
    return isScc(to) ? emit(Action::ToScc, mask, to) : op;
  }
  program_.copiesVectorToScalar |= from.front().isVector && !to.front().isVector;
  if (isScc(to) && !isScc(from))
    return emit(Action::ToScc, from, to);
  Words writes = to;
  Words reads = from;
  if (from.front().part != Part::Whole && to.front().part == Part::Whole) {
    writes = {to.front(), to.front()};
    writes[0].part = Part::Low;
    writes[1].part = Part::High;
  }
  reads.resize(writes.size(), undefined(1).front());
  return emit(Action::Move, reads, writes);
}

Op &Builder::logic(std::uint8_t table, const Words &to, const Words &a, const Words &b) {
  Op &op = emit(Action::Logic, a + b, to, table);
  op.firstSource = op.secondSource = a.size();
  op.commutes = ((table >> 1U) & 1U) == ((table >> 2U) & 1U);
  return op;
}

void Builder::deferBranch(Condition condition, BlockIndex target) {
  addDeferredBranch();
  deferred_ = {row_, condition, target};
}

void Builder::addDeferredBranch() {
  if (const auto deferred = std::exchange(deferred_, std::nullopt)) {
    const Row current = row_;
    begin(deferred->row);
    branch(deferred->condition, exec(), deferred->target);
    begin(current);
  }
}

Op &Builder::branch(Condition condition, const Words &tested, std::optional<BlockIndex> target) {
  if (beforeBranch) {
    const Row own = row_;
    beforeBranch();
    begin(own);
  }
  Op &op = emit(Action::Branch, tested, {}, static_cast<std::uint8_t>(condition));
  op.target = target;
  // A branch that was inverted still tests the same register.
  op.signature = mix(indexOf(Action::Branch),
                     tested.empty() ? 0 : indexOf(program_.cell(tested.front().cell).reg.file));
  return op;
}

} // namespace mirscope::wave
