/// The part of `Builder` that finds the cells of a term.
#include "check/wave/builder.h"

#include "isa/decoder.h"
#include "support/text.h"

#include <algorithm>
#include <map>

namespace mirscope::wave {
namespace {

constexpr unsigned maxDwords = 32;

std::vector<Reg> findFrameRegisters(const FunctionState &state, const isa::Frame &frame) {
  std::vector<Reg> found{frame.descriptor, frame.stackPointer, frame.framePointer};
  for (const char *key : {"vgprForAGPRCopy", "longBranchReservedReg"})
    found.push_back(state.registerOf(key).value_or(Reg{}));
  return found;
}

/// Of `$src_shared_base` and `$src_private_base`, whose high dwords are the apertures.
std::optional<std::uint32_t> apertureIn(Reg dword) {
  const std::string name = mirName(dword);
  if (!startsWithAny(name, {"$src_shared_base", "$src_private_base"}))
    return std::nullopt;
  if (dword.firstHalf == 0 && !name.ends_with("_hi"))
    return 0;
  return contains(name, "shared") ? isa::ldsAperture : isa::scratchAperture;
}

Word frameAddress(const isa::Frame &frame, std::uint32_t address) {
  const auto index = frame.objectAt(address);
  return {address, 0, mark::frame | (index ? mark::objectNumbered(*index) : 0)};
}

bool overlapsAny(const std::vector<Reg> &regs, Reg reg) {
  return std::ranges::any_of(regs, [&](Reg other) { return other.overlaps(reg); });
}

} // namespace

Builder::Builder(Program &program, std::set<std::uint32_t> perLane)
    : program_(program), perLane_(std::move(perLane)) {
  const Snapshot &snapshot = program.listing->snapshot();
  for (const auto *names : {&snapshot.state.liveIns, &*snapshot.blocks.front()->header.liveIns})
    for (const std::string &name : *names)
      if (const auto reg = parseListedReg(name))
        liveIns_.push_back(*reg);
  frameRegisters_ = findFrameRegisters(snapshot.state, program.frame);

  for (unsigned half = 0; half < 2; ++half) {
    const Reg reg = Reg::physical(RegFile::Exec, half);
    physicalCells_[reg] = addCell({reg, Word::exact(half), Cell::Start::Launch});
  }
  live_ = addCell({{}, Word::exact(0), Cell::Start::Launch});
  addCell({{}, Word::exact(1), Cell::Start::Launch});
}

CellIndex Builder::addCell(const Cell &cell) {
  program_.cells.push_back(cell);
  return idAt<CellIndex>(program_.cells.size() - 1);
}

CellIndex Builder::physicalCell(Reg dword, bool isVector) {
  if (const auto known = physicalCells_.find(dword); known != physicalCells_.end())
    return known->second;
  return physicalCells_[dword] = addCell(startingCell(dword, isVector));
}

Cell Builder::startingCell(Reg dword, bool isVector) const {
  if (dword.isStack())
    return {.reg = dword, .isVector = isVector};
  const bool isLiveIn = overlapsAny(liveIns_, dword);
  const bool isFrame = overlapsAny(frameRegisters_, dword) && dword.file != RegFile::Other;
  Word initial{hashText(mirName(dword)) + dword.firstHalf, 0,
               isFrame ? mark::frame : (isLiveIn ? 0 : mark::ambient)};
  if (program_.depth == isa::Depth::Values) {
    // A kernel's prologue will put its stack above its frame.
    constexpr std::uint32_t aboveFrame = 0x30000;
    const isa::Frame &frame = program_.frame;
    if (dword.overlaps(frame.stackPointer) && (!frame.isEntry || !isLiveIn))
      return {
          dword,
          {frame.scale * (frame.isEntry ? aboveFrame : isa::entryStackPointer), 0, mark::frame}};
    if (const auto aperture = dword.file == RegFile::Other ? apertureIn(dword) : std::nullopt)
      return {dword, Word::exact(*aperture)};
    if (dword.file == RegFile::Other)
      initial.marks = mark::standIn;
    else if (isFrame && !dword.overlaps(frame.descriptor) && !dword.overlaps(frame.framePointer) &&
             !dword.overlaps(frame.stackPointer))
      initial.marks = mark::ambient;
    else if (isLiveIn && !dword.overlaps(frame.framePointer))
      initial.marks = 0;
  }
  return {dword, initial, Cell::Start::Seeded, isVector};
}

CellIndex Builder::constantCell(Word word) {
  const std::uint64_t key = (std::uint64_t{word.marks} << 32U) | word.bits;
  if (const auto known = constantCells_.find(key); known != constantCells_.end())
    return known->second;
  const Cell::Start start = word.has(mark::rewritten) ? Cell::Start::Seeded : Cell::Start::Fixed;
  return constantCells_[key] = addCell({{}, word, start, false, true});
}

void Builder::placeVirtual(const isa::Term &term, Words &words) {
  VirtualCells &cells = virtualCells_[term.reg.number];
  if (cells.count == 0) {
    const Reg whole = term.reg.whole();
    const RegInfo info = program_.listing->regInfo(whole);
    cells = {idAt<CellIndex>(program_.cells.size()), info.bits == 0 ? maxDwords : info.dwords(),
             term.isVector || perLane_.contains(whole.number)};
    for (unsigned i = 0; i < cells.count; ++i)
      addCell({.reg = cells.count == 1 ? whole : whole.part(i), .isVector = cells.isVector});
  }
  if (term.reg.firstDword() + term.reg.dwords() > cells.count) {
    program_.obstacle = "a register has a subregister index that its class lacks";
    words = temporaryLike(words);
    return;
  }
  const unsigned held = term.reg.isWhole() ? cells.count : term.reg.dwords();
  for (unsigned i = 0; i < words.size(); ++i) {
    words[i].cell = idAt<CellIndex>(indexOf(cells.first) + term.reg.firstDword() + i);
    words[i].isVector = cells.isVector;
    words[i] = i < held ? words[i] : undefined();
  }
}

Words Builder::words(const isa::Term &term) {
  using Kind = isa::Term::Kind;
  Words words(term.isBoolean ? 1 : term.dwords, {term});
  program_.namesFrame |= term.kind == Kind::FrameAddress || term.is(RegFile::Stack);
  if (term.is(RegFile::Virtual)) {
    placeVirtual(term, words);
    return words;
  }
  for (unsigned i = 0; i < words.size(); ++i)
    if (term.kind == Kind::Constant)
      words[i].cell = constantCell(Word::exact(term.dword(i)));
    else if (term.kind == Kind::Symbol)
      words[i].cell =
          constantCell({mix(term.value + i, 0), 0,
                        program_.depth == isa::Depth::Flow ? mark::rewritten : mark::standIn});
    else if (term.kind == Kind::FrameAddress)
      words[i].cell =
          constantCell(i == 0 ? frameAddress(program_.frame, term.value) : Word::exact(0));
    else if (term.kind == Kind::EntryValue)
      words[i].cell = addCell(startingCell(term.reg.part(i), term.isVector));
    else if (term.kind == Kind::LiveLanes)
      words[i].cell = idAt<CellIndex>(indexOf(live_) + i);
    else if (term.isRegister() && (i < term.reg.dwords() || term.is(RegFile::Other)))
      words[i].cell = physicalCell(term.reg.part(i), term.isVector);
    else
      words[i] = undefined();
  return words;
}

Words Builder::words(const isa::Term &term, Temporaries &temporaries) {
  if (term.kind != isa::Term::Kind::Temporary)
    return words(term);
  Words &cells = temporaries.at(term.value);
  while (cells.size() < term.dwords)
    cells.push_back({{}, addCell({})});
  Words words(term.dwords, {term});
  for (unsigned i = 0; i < words.size(); ++i)
    words[i].cell = cells[i].cell;
  return words;
}

Words Builder::temporaryLike(Words model) {
  for (Access &access : model) {
    access.cell = addCell({.isVector = access.isVector});
    access.operand = Access::noOperand;
    access.isLast = false;
  }
  return model;
}

bool Builder::isScc(const Words &words) const {
  return program_.cell(words.front().cell).reg.file == RegFile::Scc;
}

void Builder::handBack(Row row) {
  if (!program_.frame.isEntry && !program_.listing->hasVirtualRegisters())
    emit(row, {.action = Action::Wait}, {}, {}).handsBack = true;
}

void Builder::addHandedBack() {
  const auto first = static_cast<std::uint32_t>(program_.accesses.size());
  if (std::ranges::none_of(program_.ops, &Op::handsBack))
    return;
  for (const auto &[reg, cell] : std::map(physicalCells_.begin(), physicalCells_.end()))
    if (const bool isVector = reg.file == RegFile::Vgpr || reg.file == RegFile::Agpr;
        isVector || isa::isCalleeSaved(reg))
      program_.accesses.push_back({{.isVector = isVector}, cell});
  for (Op &op : program_.ops)
    if (op.handsBack) {
      op.firstAccess = first;
      op.reads = program_.accesses.size() - first;
    }
}

void Builder::addResults(Row row, const std::vector<Reg> &dwords) {
  Words reads;
  for (const Reg reg : dwords) {
    const bool isVector = reg.file == RegFile::Vgpr || reg.file == RegFile::Agpr;
    reads.push_back({{.isVector = isVector}, physicalCell(reg, isVector)});
  }
  Op &op = emit(row, {.action = Action::Compute, .effect = Effect::Result}, reads, {});
  op.isMain = true;
  op.signature = mix(op.signature, indexOf(Effect::Result));
}

void Builder::addCallClobbers() {
  std::map<std::string_view, Words> clobbersByMask;
  for (Op &op : program_.ops) {
    if (op.action != Action::Undefine || op.writes > 0)
      continue;
    const Syntax &syntax = program_.instr(op).syntax();
    const auto mask = std::ranges::find(syntax.operands, OperandKind::RegMask, &Operand::kind);
    if (mask == syntax.operands.end())
      continue;
    const auto [entry, isNew] = clobbersByMask.try_emplace(syntax.valueText(*mask));
    const auto preserved =
        isNew ? isa::preservedRegisters(program_.listing->target(), entry->first) : nullptr;
    for (std::size_t i = 0; preserved && i < program_.cells.size(); ++i) {
      const Cell &cell = program_.cells[i];
      const bool isGeneral = bankOf(cell.reg) != Bank::Special || cell.reg.file == RegFile::Scc;
      if (cell.reg.isPhysical() && isGeneral && !preserved->contains(cell.reg) &&
          !overlapsAny(frameRegisters_, cell.reg))
        entry->second.push_back({{.isVector = cell.isVector}, idAt<CellIndex>(i)});
    }
    op.firstAccess = program_.accesses.size();
    op.isVector = true;
    for (const Access &access : entry->second)
      if (std::ranges::none_of(syntax.operands, [&](const Operand &operand) {
            return operand.isDef && operand.reg().overlaps(program_.cell(access.cell).reg);
          }))
        program_.accesses.push_back(access);
    op.writes = program_.accesses.size() - op.firstAccess;
  }
}

} // namespace mirscope::wave
