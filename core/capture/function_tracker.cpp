#include "capture/function_tracker.h"

#include "capture/call_stack.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>

namespace mirscope::capture {

using llvm::MachineBasicBlock;
using llvm::MachineInstr;

namespace {

/// A builder may turn to another instruction before it has finished this one.
bool lacksOperands(const MachineInstr &instr) {
  const auto isExplicit = [](const llvm::MachineOperand &operand) {
    return !operand.isReg() || !operand.isImplicit();
  };
  const std::size_t needed =
      instr.isPHI() || instr.isRegSequence() ? 3 : instr.getDesc().getNumOperands();
  return std::cmp_less(llvm::count_if(instr.operands(), isExplicit), needed);
}

} // namespace

FunctionTracker::FunctionTracker(const llvm::MachineFunction &function, TargetTableBuilder &target,
                                 IrNumbering &numbering)
    : function_(function), printer_(function, target, numbering) {}

void FunctionTracker::inserting(const MachineInstr &instr) {
  settle();
  unsettled_.push_back(&instr);
  unsettledStack_ = currentCallStack();
}

void FunctionTracker::moving(const MachineInstr &first, const MachineInstr &last) {
  settle();
  for (const MachineInstr *instr = &first; instr != &last; instr = instr->getNextNode())
    unsettled_.push_back(instr);
  unsettled_.push_back(&last);
  unsettledStack_ = currentCallStack();
}

void FunctionTracker::changing(const MachineInstr &instr, unsigned gained) {
  const std::optional<InstrId> id = find(&instr);
  if (!id || !order_.listOf(*id))
    return;
  if (!changedStack_)
    changedStack_ = currentCallStack();
  noteChange(*id);
  if (gained != 0)
    gained_.insert(gained);
}

void FunctionTracker::noteChange(InstrId id) {
  if (!std::exchange(instrs_[indexOf(id)].changing, true))
    changed_.push_back(id);
}

/// An operand may outlive the block that it names.
bool FunctionTracker::isPrintable(const MachineInstr &instr) const {
  return !lacksOperands(instr) &&
         llvm::all_of(instr.operands(), [&](const llvm::MachineOperand &operand) {
           return !operand.isMBB() || blocks_.find(*operand.getMBB());
         });
}

void FunctionTracker::settleChanges() {
  // A pass that edits the same instructions over and over leaves the rest to its end.
  constexpr std::size_t readsForEach = 8;
  constexpr std::size_t spareReads = 20000;
  const bool affordable = reread_ < (readsForEach * ids_.size()) + spareReads;
  for (const unsigned reg : affordable ? gained_.getArrayRef() : llvm::ArrayRef<unsigned>())
    if (llvm::Register(reg).virtRegIndex() < function_.getRegInfo().getNumVirtRegs())
      for (const MachineInstr &def : function_.getRegInfo().def_instructions(reg))
        if (const std::optional<InstrId> id = find(&def))
          noteChange(*id);
  gained_.clear();
  reread_ += changed_.size();
  std::erase_if(changed_, [&](InstrId id) {
    Tracked &tracked = instrs_[indexOf(id)];
    const bool wanted =
        affordable && tracked.instr != nullptr && tracked.version != nullptr && order_.listOf(id);
    if (wanted && !isPrintable(*tracked.instr))
      return false;
    tracked.changing = false;
    if (wanted && refresh(id))
      edits_.push_back({ChangeInstr{tracked.version}, changedStack_});
    return true;
  });
  if (changed_.empty())
    changedStack_ = nullptr;
}

void FunctionTracker::removing(const MachineInstr &instr) {
  settle();
  const std::optional<InstrId> id = find(&instr);
  const std::optional<BlockId> block = id ? order_.listOf(*id) : std::nullopt;
  if (!block)
    return;
  completeInsertion(*id);
  order_.remove(*id);
  open_[indexOf(*id)].removal = edits_.size();
  open_[indexOf(*id)].removedFrom = *block;
  opened_.push_back(*id);
  edits_.push_back({EraseInstr{*id}, currentCallStack()});
}

bool FunctionTracker::deleting(const MachineInstr &instr) {
  if (keepDeleted_)
    return false;
  if (const auto known = ids_.find(&instr); known != ids_.end()) {
    instrs_[indexOf(known->second)].instr = nullptr;
    ids_.erase(known);
  }
  return true;
}

void FunctionTracker::cloned(const MachineInstr &original, const MachineInstr &clone) {
  if (&original != &clone && llvm::is_contained(unsettled_, &original))
    settle();
  const std::optional<InstrId> parent = find(&original);
  if (!parent || instrs_[indexOf(*parent)].version == nullptr)
    return;
  OpenEdits &open = open_[indexOf(idOf(clone))];
  if (open.insertion != noEdit)
    std::get<InsertInstr>(edits_[open.insertion].action).clonedFrom = parent;
  else
    open.clonedFrom = parent;
}

void FunctionTracker::deletingBlock(const MachineBasicBlock &block,
                                    llvm::function_ref<void()> destroy) {
  settle();
  const std::optional<BlockId> id = blocks_.find(block);
  destroy();
  if (!id)
    return;
  // Resetting a function drops its instructions without an event.
  while (const std::optional<InstrId> left = order_.following(*id, {})) {
    completeInsertion(*left);
    order_.remove(*left);
    if (const MachineInstr *instr = instrs_[indexOf(*left)].instr)
      deleting(*instr);
  }
  eraseBlock(*id, currentCallStack());
  blocks_.forget(block);
}

std::optional<InstrId> FunctionTracker::find(const MachineInstr *instr) const {
  const auto known = ids_.find(instr);
  return known == ids_.end() ? std::nullopt : std::optional(known->second);
}

InstrId FunctionTracker::idOf(const MachineInstr &instr) {
  const auto [known, added] = ids_.try_emplace(&instr, idAt<InstrId>(instrs_.size()));
  if (added) {
    instrs_.push_back({&instr});
    open_.emplace_back();
  }
  return known->second;
}

void FunctionTracker::settle() {
  for (const MachineInstr *instr : unsettled_) {
    const InstrPlace where = placeOf(*instr);
    place(idOf(*instr), where, unsettledStack_);
  }
  unsettled_.clear();
  if (!changed_.empty())
    settleChanges();
}

InstrPlace FunctionTracker::placeOf(const MachineInstr &instr) {
  const BlockId block = blocks_.place(*instr.getParent());
  for (const MachineInstr *at = instr.getPrevNode(); at != nullptr; at = at->getPrevNode())
    if (const std::optional<InstrId> id = find(at); id && order_.listOf(*id) == block)
      return {block, id};
  return {block};
}

void FunctionTracker::place(InstrId id, InstrPlace where, const CallStackRef &stack) {
  OpenEdits &open = open_[indexOf(id)];
  const bool putBack = open.removal != noEdit && blocks_.isPlaced(open.removedFrom);
  const bool moved = putBack || order_.listOf(id);
  if (putBack)
    withdrawn_.push_back(open.removal);
  open.removal = noEdit;
  if (!order_.place(id, where.block, where.after))
    return;
  if (moved) {
    edits_.push_back({MoveInstr{id, where}, stack});
    // The scheduler mends the flags of what it moves.
    if (stack) {
      noteChange(id);
      changedStack_ = changedStack_ ? changedStack_ : stack;
    }
    return;
  }
  open.insertion = edits_.size();
  opened_.push_back(id);
  edits_.push_back({InsertInstr{nullptr, where, std::exchange(open.clonedFrom, {})}, stack});
  if (!lacksOperands(*instrs_[indexOf(id)].instr))
    completeInsertion(id);
}

void FunctionTracker::completeInsertion(InstrId id) {
  const std::uint32_t edit = open_[indexOf(id)].insertion;
  if (edit == noEdit)
    return;
  if (const Instr *&version = std::get<InsertInstr>(edits_[edit].action).instr; !version) {
    refresh(id);
    version = instrs_[indexOf(id)].version;
  }
}

/// Returns whether that made a new version.
bool FunctionTracker::refresh(InstrId id) {
  Tracked &tracked = instrs_[indexOf(id)];
  const Fingerprint now = printer_.fingerprint(*tracked.instr);
  if (tracked.version != nullptr && tracked.fingerprint == now)
    return false;
  tracked.fingerprint = now;
  const std::string source = sourceOf(*tracked.instr);
  const std::string caller = callerOf(*tracked.instr);
  const InstrContent content{id,
                             printer_.text(*tracked.instr),
                             source,
                             tracked.instr->isInsideBundle(),
                             variableOf(*tracked.instr),
                             caller};
  if (tracked.version != nullptr && tracked.version->text() == content.text &&
      tracked.version->insideBundle() == content.insideBundle)
    return false;
  tracked.version = pool_->add(content);
  return true;
}

void FunctionTracker::eraseBlock(BlockId id, const CallStackRef &stack) {
  while (const std::optional<InstrId> left = order_.following(id, {}))
    order_.remove(*left);
  blocks_.erase(id, stack);
}

const BlockRef &FunctionTracker::syncBlock(const MachineBasicBlock &block, BlockId blockId,
                                           bool tellChanges) {
  scratch_.clear();
  std::optional<InstrId> last;
  for (const MachineInstr &instr : block.instrs()) {
    lookahead_.visit(instr);
    std::optional<InstrId> id = order_.following(blockId, last);
    if (!id || instrs_[indexOf(*id)].instr != &instr) {
      id = idOf(instr);
      place(*id, {blockId, last}, nullptr);
      completeInsertion(*id);
    }
    const Instr *const &version = instrs_[indexOf(*id)].version;
    if (refresh(*id) && tellChanges)
      edits_.push_back({ChangeInstr{version}});
    scratch_.push_back(version);
    last = id;
  }
  lastBlocks_.resize(std::max(lastBlocks_.size(), indexOf(blockId) + 1));
  BlockRef &known = lastBlocks_[indexOf(blockId)];
  const BlockHeader &header = *blocks_.header(blockId);
  if (!known || known->instrs != scratch_ || known->header != header)
    known = std::make_shared<const Block>(Block{header, scratch_});
  return known;
}

const std::vector<BlockRef> &FunctionTracker::syncAll(bool tellChanges) {
  settleEdits();
  const std::vector<BlockId> gone = blocks_.sync(tellChanges);
  synced_.resize(blocks_.order().size());
  lookahead_.restart();
  for (const auto &[at, block] : llvm::enumerate(function_))
    synced_[at] = syncBlock(block, blocks_.order()[at], tellChanges);
  for (const BlockRef &block : synced_) {
    const auto pastTheEnd = [&] {
      return block->instrs.empty() ? order_.following(block->header.id, {})
                                   : order_.following(block->header.id, block->instrs.back()->id());
    };
    while (const std::optional<InstrId> stray = pastTheEnd()) {
      order_.remove(*stray);
      edits_.push_back({EraseInstr{*stray}});
    }
  }
  for (const BlockId id : gone)
    eraseBlock(id, nullptr);
  closeEdits();
  return synced_;
}

void FunctionTracker::syncStep(const std::vector<const MachineInstr *> &touched) {
  // Reading all of a small function costs little, and also finds what `touched` leaves out.
  constexpr std::size_t small = 500;
  if (ids_.size() <= small) {
    syncAll(true);
    return;
  }
  settle();
  for (const MachineInstr *instr : touched)
    if (const std::optional<InstrId> id = find(instr))
      opened_.push_back(*id);
  const MachineBasicBlock *lastBlock = nullptr;
  for (const InstrId id : opened_) {
    if (!order_.listOf(id))
      continue;
    completeInsertion(id);
    if (refresh(id))
      edits_.push_back({ChangeInstr{instrs_[indexOf(id)].version}});
    const MachineBasicBlock *block = instrs_[indexOf(id)].instr->getParent();
    if (block != std::exchange(lastBlock, block))
      blocks_.tellHeader(*block);
  }
  closeEdits();
}

void FunctionTracker::reread(InstrId id, const CallStackRef &stack) {
  if (instrs_[indexOf(id)].instr != nullptr && refresh(id))
    edits_.push_back({ChangeInstr{instrs_[indexOf(id)].version}, stack});
}

void FunctionTracker::settleEdits() {
  settle();
  for (const InstrId id : opened_)
    completeInsertion(id);
  closeEdits();
}

void FunctionTracker::closeEdits() {
  for (const InstrId id : opened_)
    open_[indexOf(id)] = {};
  opened_.clear();
  if (withdrawn_.empty())
    return;
  std::ranges::sort(withdrawn_);
  std::size_t kept = withdrawn_.front();
  auto next = withdrawn_.begin();
  for (std::size_t at = kept; at < edits_.size(); ++at) {
    if (next != withdrawn_.end() && *next == at)
      ++next;
    else
      edits_[kept++] = std::move(edits_[at]);
  }
  edits_.resize(kept);
  withdrawn_.clear();
}

std::vector<Edit> FunctionTracker::takeEdits() {
  reread_ = 0;
  return std::exchange(edits_, {});
}

} // namespace mirscope::capture
