#include "check/wave/wave.h"

#include <algorithm>

namespace mirscope::wave {
namespace {

Value initialValue(const Cell &cell, const WaveSetup &setup) {
  const Launch &launch = setup.launch;
  if (cell.start == Cell::Start::Fixed)
    return {cell.initial};
  if (cell.start == Cell::Start::Launch)
    return {Word::exact(launch.real(launch.exec) >> (32 * cell.initial.bits))};
  if (setup.inputs != nullptr)
    return setup.inputs->of(cell, setup.store);
  const std::uint32_t bits = mix(cell.initial.bits, launch.salt);
  if (cell.reg.file == RegFile::Scc)
    return {{bits & 1U, 0, cell.initial.marks | mark::exact}};
  return {{bits, 0, cell.initial.marks | (cell.isVector ? launch.varying() : 0)}};
}

/// In pieces.
constexpr std::size_t leastGarbage = 1U << 15U;

class Wave {
public:
  Wave(const WaveSetup &setup, Recording &recording)
      : setup_(setup), program_(setup.program), launch_(setup.launch), store_(setup.store),
        recording_(recording), evaluator_(program_, launch_, setup.conventions, store_) {
    cells_.reserve(program_.cells.size());
    for (const Cell &cell : program_.cells)
      cells_.push_back(initialValue(cell, setup));
    if (setup.inputs != nullptr)
      memory_.emplace(program_, *setup.inputs, store_, setup.conventions.isReference,
                      recording.memory);
  }

  Ending run() {
    recording_.path.emplace_back();
    for (std::uint32_t index = 0; index < program_.blocks.front().firstOp; ++index)
      execute(idAt<OpIndex>(index));
    recording_.clear();
    if (setup_.recorded == Recorded::All || !program_.listing->hasVirtualRegisters())
      recording_.initial = cells_;
    for (next_ = program_.firstBlock; recording_.length <= setup_.fuel;) {
      const ProgramBlock &block = program_.blocks[indexOf(*next_)];
      recording_.path.push_back({*next_, recording_.end(), block.firstOp == block.endOp});
      ++recording_.length;
      next_.reset();
      for (std::uint32_t index = block.firstOp; index < block.endOp && !next_; ++index) {
        if (const auto ending = execute(idAt<OpIndex>(index)))
          return *ending;
        if (store_.size() > collectsAt_)
          collect();
      }
      next_ = next_ ? next_ : block.fallsTo;
      if (!next_)
        return Ending::FellOff;
    }
    return Ending::OutOfFuel;
  }

private:
  Value &cell(CellIndex index) { return cells_[indexOf(index)]; }

  /// Most values are soon overwritten. The next time is put off by what this one cost.
  void collect() {
    std::size_t places = 0;
    store_.collect(older_, [&](auto keep) {
      for (std::vector<Value> *values : {&cells_, &recording_.initial, &recording_.values}) {
        std::ranges::for_each(*values, keep);
        places += values->size();
      }
      if (memory_)
        memory_->eachValue(keep);
    });
    collectsAt_ = store_.size() + std::max({leastGarbage, places, store_.size() - older_});
  }

  Value laneBits(const Access &access) {
    const Word low = cell(access.cell).word;
    const Word high = cell(access.upper).word;
    const LaneMask undefined = launch_.mask(low.undefined, high.undefined);
    const LaneMask set = launch_.mask(low.bits, high.bits) & ~undefined;
    const Marks provenance = (low.marks | high.marks) & mark::provenance;
    store_.add(set, {1, 0, mark::exact | provenance});
    store_.add(~set & ~undefined, {0, 0, mark::exact | provenance});
    store_.add(undefined, Word::unknown());
    return store_.finish();
  }

  Value read(const Op &op, const Access &access) {
    if (op.onlyDeclaresUndefined && setup_.conventions.isReference)
      return {Word::unknown()};
    const Value placeholder{extract(Word::unknown(mark::placeholder), access.part)};
    if (access.isUndef && (setup_.conventions.isReference || !setup_.conventions.ignoresUndefFlags))
      return placeholder;
    if (op.isWholeWave && isExec(access.cell))
      return {Word::exact(access.isLaneBit ? 1 : allBits)};
    if (access.isLaneBit)
      return laneBits(access);
    // An instruction names a register for what it does not write, even where nobody reads that.
    if (access.isTied && !cell(access.cell).isSplit() &&
        cell(access.cell).word.undefined == allBits)
      return placeholder;
    if (access.part == Part::Whole)
      return cell(access.cell);
    return store_.map(cell(access.cell), [&](Word word) { return extract(word, access.part); });
  }

  /// After a pass, code computes on whatever an undefined register holds, as the hardware does.
  void fillWithGarbage(const Instance &instance) {
    const Op &op = instance.op;
    const bool onlyPassesOn =
        op.action == Action::Move || op.handsBack || op.action == Action::WriteLane ||
        (op.action == Action::Compute && op.effect != Effect::None) ||
        (op.action == Action::Calculate && program_.calculation(op).onlyCopies);
    const std::size_t count = onlyPassesOn ? 0 : (op.action == Action::Store ? 2 : op.reads);
    for (std::size_t i = 0; i < count; ++i) {
      if (store_.undefinedLanes(instance.in[i], allLanes) == 0 &&
          !instance.in[i].word.has(mark::placeholder))
        continue;
      const Access &access = program_.reads(op)[i];
      const bool isBit = access.isLaneBit || access.isBoolean ||
                         program_.cell(access.cell).reg.file == RegFile::Scc;
      const std::uint32_t garbage = mix(indexOf(access.cell), launch_.salt) & (isBit ? 1 : allBits);
      instance.in[i] = store_.map(instance.in[i], [&](Word word) {
        return Word{word.bits | (garbage & word.undefined), 0, word.marks & ~mark::placeholder};
      });
    }
  }

  void write(const Access &access, Value value, LaneMask lanes) {
    Value &target = cell(access.cell);
    if (!access.isVector)
      value = {evaluator_.scalar(value, lanes)};
    if (access.part != Part::Whole) {
      store_.eachPair(target, value, allLanes, [&](LaneMask some, Word old, Word half) {
        store_.add(some, insert(old, half, access.part));
      });
      value = store_.finish();
    }
    if (isExec(access.cell)) {
      noteSteering(value.word);
      value.word.marks = mark::exact;
    }
    target = access.isVector && lanes != allLanes ? store_.blend(target, value, lanes) : value;
  }

  void noteSteering(Word word) {
    recording_.steering |= word.has(mark::tainted) ? 0 : word.marks & mark::provenance;
  }

  /// A pass may reuse a dead register that a later tuple operand still names.
  bool isForgotten(const Access &access) const {
    if (!access.isLast || !setup_.conventions.isReference)
      return false;
    const Cell &held = program_.cell(access.cell);
    return held.reg.isPhysical() && (held.isVector || held.reg.file == RegFile::Sgpr) &&
           !held.initial.has(mark::frame);
  }

  /// Undefined where the lanes disagree, which only generic code can bring about.
  Word uniformBit(const Instance &instance) const {
    Word bit = store_.at(instance.in[0], firstLane(instance.exec));
    store_.each(instance.in[0], instance.exec, [&](LaneMask, Word word) {
      bit.undefined |= word.undefined | (word.bits ^ bit.bits);
      bit.marks |= word.marks;
    });
    return bit;
  }

  std::optional<Ending> branch(const Instance &instance) {
    const auto condition = static_cast<Condition>(instance.op.variant);
    if (condition != Condition::Always) {
      const Word isSet =
          instance.op.isVector ? uniformBit(instance) : evaluator_.isNotZero(instance.in);
      noteSteering(isSet);
      if (isSet.undefined != 0)
        return Ending::UndefinedControl;
      if ((isSet.bits != 0) != (condition == Condition::NotZero))
        return std::nullopt;
    }
    next_ = instance.op.target;
    return next_ ? std::nullopt : std::optional(Ending::Returned);
  }

  bool records(const Op &op) const {
    return setup_.recorded == Recorded::All || op.effect != Effect::None || op.handsBack ||
           (setup_.recorded == Recorded::Comparisons && program_.compares(op));
  }

  void record(const Instance &instance, Role role) {
    recording_.steps.push_back(
        {instance.index, static_cast<std::uint32_t>(recording_.values.size()), instance.exec});
    recording_.values.insert(recording_.values.end(), scratch_.begin(),
                             scratch_.begin() + instance.in.size() + instance.out.size());
    if (setup_.conventions.ordersMemory)
      recording_.memoryEpochs.push_back(evaluator_.memoryEpoch());
    if (role.adds != 0)
      for (const Value &value : instance.in)
        recording_.rewriteReadUndefined |= store_.undefinedLanes(value, instance.exec) != 0;
  }

  std::optional<Ending> execute(OpIndex index) {
    const Op &op = program_.op(index);
    const Word low = cell(execLow).word;
    const Word high = cell(execHigh).word;
    if (op.isVector && launch_.mask(low.undefined, high.undefined) != 0)
      return Ending::UndefinedControl;
    ++recording_.length;
    recording_.path.back().hasLanes |= launch_.mask(low.bits, high.bits) != 0 || !op.isVector;
    const auto reads = program_.reads(op);
    const auto writes = program_.writes(op);
    if (scratch_.size() < reads.size() + writes.size())
      scratch_.resize(reads.size() + writes.size());
    const Instance instance{index,
                            op,
                            op.isWholeWave ? allLanes : launch_.mask(low.bits, high.bits),
                            {scratch_.data(), reads.size()},
                            {scratch_.data() + reads.size(), writes.size()}};
    for (std::size_t i = 0; i < reads.size(); ++i)
      instance.in[i] = read(op, reads[i]);

    if (memory_ && !setup_.conventions.isReference)
      fillWithGarbage(instance);

    const Role role = setup_.roles.empty() ? Role{} : setup_.roles[indexOf(index)];
    const bool isRecorded = records(op);
    const bool isReviewed = isRecorded && op.isMain && setup_.supervisor != nullptr;
    if (isReviewed)
      setup_.supervisor->reviewInputs(instance, recording_.end());
    if (memory_ && op.action >= Action::Load && op.action <= Action::Wait)
      memory_->run(instance, recording_.end());
    else
      evaluator_.evaluate(instance, role);
    if (isReviewed)
      setup_.supervisor->reviewResults(instance);
    if (isRecorded)
      record(instance, role);

    for (const Access &killed : reads)
      if (op.action == Action::Move && isForgotten(killed))
        write(killed, {Word::unknown()}, instance.exec);
    for (std::size_t i = 0; i < writes.size(); ++i)
      write(writes[i], isForgotten(writes[i]) ? Value{Word::unknown()} : instance.out[i],
            writtenLanes(op, instance.exec));
    if (op.ordersMemory && isLive(op, instance.exec))
      orderMemory(op);
    if (op.action == Action::End)
      return static_cast<Ending>(op.variant);
    return op.action == Action::Branch ? branch(instance) : std::nullopt;
  }

  void orderMemory(const Op &op) {
    evaluator_.orderMemory(op);
    if (memory_ && setup_.conventions.forgetsMemory && op.action == Action::Compute)
      memory_->forget();
  }

  const WaveSetup &setup_;
  const Program &program_;
  const Launch &launch_;
  ValueStore &store_;
  Recording &recording_;
  Evaluator evaluator_;
  std::optional<Memory> memory_;
  std::vector<Value> cells_;
  std::vector<Value> scratch_;
  std::optional<BlockIndex> next_;
  /// The values of earlier waves, which stay.
  std::size_t older_ = store_.size();
  std::size_t collectsAt_ = older_ + leastGarbage;
};

} // namespace

void Recording::clear() {
  steps.clear();
  values.clear();
  initial.clear();
  path.clear();
  memoryEpochs.clear();
  length = 0;
  memory.touches.clear();
  memory.stored.clear();
  memory.fences = {};
  steering = memory.addressing = 0;
  rewriteReadUndefined = memory.hasWildStore = false;
}

void runWave(const WaveSetup &setup, Recording &recording) {
  recording.program = &setup.program;
  recording.ending = Wave(setup, recording).run();
}

} // namespace mirscope::wave
