#include "mir/listing.h"

#include "mir/control_flow.h"
#include "mir/generic_type.h"
#include "support/text.h"

#include <algorithm>

namespace mirscope {
namespace {

constexpr unsigned maxRegisterBits = 1024;

RegInfo genericRegister(std::string_view bank, std::string_view type) {
  RegInfo info{Bank::Unknown, parseType(type).bits(), bank};
  if (bank == "sgpr" || bank == "vcc")
    info.bank = Bank::Sgpr;
  else if (bank == "vgpr")
    info.bank = Bank::Vgpr;
  else if (bank == "agpr")
    info.bank = Bank::Agpr;
  return info;
}

template <class Key>
std::optional<BlockIndex> findIn(const std::unordered_map<Key, BlockIndex> &map, Key key) {
  const auto found = map.find(key);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

std::string ListedBlock::name() const {
  const std::string &text = block->header.label;
  return text.substr(0, text.find_first_of(". ", std::string_view("bb.").size()));
}

Listing::Listing(SnapshotRef snapshot, TargetRef target, Subtarget subtarget)
    : snapshot_(snapshot ? std::move(snapshot) : std::make_shared<const Snapshot>()),
      target_(std::move(target)), subtarget_(std::move(subtarget)) {
  instrs_.reserve(snapshot_->instrCount() + snapshot_->blocks.size());
  for (const BlockRef &block : snapshot_->blocks) {
    const auto index = idAt<BlockIndex>(blocks_.size());
    blocksById_.emplace(block->header.id, index);
    blocksByNumber_.emplace(block->header.number, index);
    const Row label = end();
    instrs_.push_back(nullptr);
    instrs_.insert(instrs_.end(), block->instrs.begin(), block->instrs.end());
    blocksOfRows_.resize(size(), index);
    blocks_.push_back({.block = block.get(), .label = label, .end = end()});
  }
  opcodes_.resize(size());
  FlatMap<std::string_view, std::uint32_t> knownKinds;
  forEachInstr([&](Row row, const Instr &instr) {
    rowsById_[static_cast<std::uint32_t>(instr.id())] = row;
    opcodes_[indexOf(row)] = lookUp(target_->opcodes, instr.opcode());
    noteRegisters(instr, knownKinds);
  });
  for (const StackObject &object : snapshot_->state.stack)
    stackObjects_[object.number] = &object;
  for (std::size_t i = 0; i < blocks_.size(); ++i)
    for (const BlockId id : blocks_[i].block->header.successors)
      if (const auto successor = findBlock(id)) {
        blocks_[i].successors.push_back(*successor);
        blocks_[indexOf(*successor)].predecessors.push_back(idAt<BlockIndex>(i));
      }
  order_ = analyseControlFlow(blocks_);
}

void Listing::noteRegisters(const Instr &instr, FlatMap<std::string_view, std::uint32_t> &known) {
  const Syntax &syntax = instr.syntax();
  for (const Operand &operand : syntax.operands) {
    if (!operand.isReg() || !operand.reg().isVirtual() ||
        kindOfVirtual_.get(operand.reg().number) != 0)
      continue;
    const std::string_view name = syntax.regClass(operand);
    hasVirtualRegisters_ |= operand.isDef || !name.empty();
    if (name.empty())
      continue;
    const std::string_view nameAndType(name.begin(), syntax.valueText(operand).end());
    const auto [kind, added] = known.try_emplace(nameAndType, kinds_.size());
    kindOfVirtual_[operand.reg().number] = kind->second;
    if (!added)
      continue;
    const RegClassInfo *regClass = lookUp(target_->classes, name);
    RegInfo &info =
        kinds_.emplace_back(regClass != nullptr ? RegInfo{regClass->bank, regClass->bits, name}
                                                : genericRegister(name, syntax.type(operand)));
    info.type = syntax.type(operand);
    info.bits = std::min(info.bits, maxRegisterBits);
    if (regClass != nullptr && info.bits == 1)
      info.bank = Bank::Mask;
  }
}

std::optional<BlockIndex> Listing::findBlock(BlockId id) const { return findIn(blocksById_, id); }

std::optional<BlockIndex> Listing::findBlock(BlockNumber number) const {
  return findIn(blocksByNumber_, number);
}

const StackObject *Listing::stackObject(Reg slot) const { return stackObjects_.get(slot.number); }

RegInfo Listing::regInfo(Reg reg) const {
  RegInfo info = reg.isVirtual() ? kinds_[kindOfVirtual_.get(reg.number)] : RegInfo{bankOf(reg)};
  if (reg.isStack()) {
    const StackObject *object = stackObject(reg);
    if (object != nullptr && object->bytes <= maxRegisterBits / 8)
      info.bits = static_cast<unsigned>(8 * object->bytes);
  }
  if (!reg.isWhole())
    info.bits = 16U * reg.halves;
  return info;
}

} // namespace mirscope
