/// The part of `Builder` that finds the cells of a term.
#include "check/wave/builder.h"

#include "isa/decoder.h"

#include <algorithm>
#include <map>

namespace mirscope::wave {
namespace {

constexpr unsigned maxDwords = 32;

/// A log does not name them, and then they are taken to be the usual ones.
std::vector<Reg> findFrameRegisters(const FunctionState &state) {
  std::vector<Reg> found;
  for (const auto &[key, usual] : {std::pair("scratchRSrcReg", Reg::physical(RegFile::Sgpr, 0, 4)),
                                   std::pair("stackPtrOffsetReg", Reg::physical(RegFile::Sgpr, 32)),
                                   std::pair("frameOffsetReg", Reg::physical(RegFile::Sgpr, 33))})
    found.push_back(state.registerOf(key).value_or(usual));
  for (const char *key : {"vgprForAGPRCopy", "longBranchReservedReg"})
    found.push_back(state.registerOf(key).value_or(Reg{}));
  return found;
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
  frameRegisters_ = findFrameRegisters(snapshot.state);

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
  if (dword.isStack())
    return physicalCells_[dword] = addCell({.reg = dword, .isVector = isVector});
  const Marks ambient = overlapsAny(liveIns_, dword) ? 0 : mark::ambient;
  const bool isFrame = overlapsAny(frameRegisters_, dword) && dword.file != RegFile::Other;
  const Word initial{hashText(mirName(dword)) + dword.firstHalf, 0,
                     isFrame ? mark::frame : ambient};
  return physicalCells_[dword] = addCell({dword, initial, Cell::Start::Seeded, isVector});
}

CellIndex Builder::constantCell(Word word) {
  const std::uint64_t key = (std::uint64_t{word.marks} << 32U) | word.bits;
  if (const auto known = constantCells_.find(key); known != constantCells_.end())
    return known->second;
  const Cell::Start start = word.has(mark::frame) ? Cell::Start::Seeded : Cell::Start::Fixed;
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
  if (term.is(RegFile::Virtual)) {
    placeVirtual(term, words);
    return words;
  }
  for (unsigned i = 0; i < words.size(); ++i)
    if (term.kind == Kind::Constant)
      words[i].cell = constantCell(Word::exact(term.dword(i)));
    else if (term.kind == Kind::Symbol)
      words[i].cell = constantCell({mix(term.value + i, 0), 0, mark::rewritten | mark::frame});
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
