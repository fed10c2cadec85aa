#include "check/replay.h"

#include <algorithm>

namespace mirscope::check {
namespace {

/// How many other runs of an operation are tried when the next in order does not agree.
constexpr std::size_t searchLimit = 64;

bool isCompared(const Op &op) {
  return op.isComputed() || op.action == Action::Logic || op.action == Action::Select ||
         op.action == Action::LaneSelect || op.action == Action::Branch ||
         op.action == Action::IndexedRead || op.action == Action::IndexedWrite;
}

} // namespace

Replay::Replay(const Pairing &pairing, const Recording &before, ValueStore &store, bool excuses)
    : pairing_(pairing), before_(before), store_(store), excuses_(excuses),
      queueOfOp_(pairing.before().ops.size()), isMet_(before.steps.size()) {
  for (std::size_t i = 0; i < before.steps.size(); ++i) {
    const auto step = idAt<StepIndex>(i);
    const Op &op = before.op(step);
    if (!op.isMain || !isLive(op, before.step(step).exec))
      continue;
    std::uint32_t &queue = queueOfOp_[indexOf(before.step(step).op)];
    if (queue == 0) {
      queue = queues_.size();
      queues_.emplace_back();
    }
    queues_[queue].steps.push_back(step);
    if (op.effect != Effect::None)
      effectsBySignature_[op.signature].steps.push_back(step);
  }
}

bool Replay::isExcusable(Word before, Word after, const Access &read) const {
  if (!excuses_ || after.has(mark::tainted) || (after.undefined & ~before.undefined) != 0)
    return false;
  return before.has(mark::ambient) ||
         (pairing_.isTolerant() &&
          (before.has(mark::rewritten | mark::frame) || after.has(mark::rewritten) ||
           (read.mayBeReadInPart && before.has(mark::exact))));
}

std::optional<std::size_t> Replay::counterpart(const Link &link, const Match &match,
                                               std::size_t read) const {
  if (link.kind == Link::Kind::Rewritten)
    return link.reads[read];
  return match.isSwapped ? swappedRead(before_.op(match.step), read) : read;
}

void Replay::compareRead(const Instance &instance, const Link &link, std::size_t read,
                         Match &match) const {
  const auto other = counterpart(link, match, read);
  if (!other) {
    // A rewrite may read anything new, but nothing undefined where all was defined.
    const LaneMask lanes = instance.op.isVector ? instance.exec : allLanes;
    const LaneMask undefined = store_.undefinedLanes(instance.in[read], lanes);
    if (undefined != 0 && !pairing_.after().reads(instance.op)[read].isTied &&
        std::ranges::none_of(before_.in(match.step),
                             [&](Value old) { return store_.undefinedLanes(old, lanes) != 0; })) {
      ++match.faults;
      match.faultyLanes |= undefined;
    }
    return;
  }
  const Access &earlier = pairing_.before().reads(before_.op(match.step))[*other];
  const Access &later = pairing_.after().reads(instance.op)[read];
  if (link.kind == Link::Kind::Kept && earlier.salt != later.salt) {
    ++match.faults;
    return;
  }
  const LaneMask lanes =
      instance.op.isVector ? instance.exec & before_.step(match.step).exec : allLanes;
  LaneMask faulty = 0;
  bool isExcused = false;
  store_.eachPair(before_.in(match.step)[*other], instance.in[read], lanes,
                  [&](LaneMask some, Word a, Word b) {
                    if (refines(a, b))
                      return;
                    if (isExcusable(a, b, later))
                      isExcused = true;
                    else
                      faulty |= some;
                  });
  match.faults += faulty != 0 ? 1 : 0;
  match.faultyLanes |= faulty;
  match.excuses += isExcused ? 1 : 0;
}

/// Each value that was read before must be among those that are read now.
Replay::Match Replay::compareWidened(const Instance &instance, StepIndex step) const {
  const auto isKept = [&](Value old) {
    return std::ranges::any_of(
        instance.in, [&](Value value) { return store_.differing(old, value, instance.exec) == 0; });
  };
  return {.step = step, .faults = std::ranges::all_of(before_.in(step), isKept) ? 0U : 1U};
}

Replay::Match Replay::compare(const Instance &instance, const Link &link, StepIndex step) const {
  const auto inOrder = [&](bool isSwapped) {
    Match match{step, isSwapped};
    for (std::size_t read = 0; read < instance.in.size(); ++read)
      compareRead(instance, link, read, match);
    return match;
  };
  if (link.kind == Link::Kind::Altered || (link.kind == Link::Kind::Rewritten && !excuses_))
    return {.step = step, .faults = 1};
  Match best = link.isWidened ? compareWidened(instance, step) : inOrder(false);
  if (link.kind == Link::Kind::Kept && !link.isWidened && instance.op.commutes &&
      best.faults + best.excuses > 0)
    if (const Match swapped = inOrder(true);
        std::pair(swapped.faults, swapped.excuses) < std::pair(best.faults, best.excuses))
      best = swapped;
  if (instance.op.effect != Effect::None && instance.op.isVector && before_.op(step).isVector &&
      instance.exec != before_.step(step).exec)
    ++best.faults;
  return best;
}

std::optional<Replay::Match> Replay::findRun(const Instance &instance, const Link &link) {
  Queue &queue = queues_[queueOfOp_[indexOf(link.before)]];
  const std::size_t count = queue.steps.size();
  if (count == 0)
    return std::nullopt;
  const std::size_t expected = std::min(queue.next++, count - 1);
  const Match next = compare(instance, link, queue.steps[expected]);
  // Code that was moved, or is no longer skipped, runs a different number of times.
  for (std::size_t i = 1; next.faults > 0 && i < std::min(count, searchLimit); ++i)
    if (const Match other = compare(instance, link, queue.steps[(expected + i) % count]);
        other.faults == 0 && other.excuses == 0 && link.kind == Link::Kind::Kept)
      return other;
  return next;
}

std::optional<StepIndex> Replay::firstUnmet(Queue &queue) {
  while (queue.next < queue.steps.size() && isMet_[indexOf(queue.steps[queue.next])])
    ++queue.next;
  return queue.next < queue.steps.size() ? std::optional(queue.steps[queue.next]) : std::nullopt;
}

/// Among effects that were copied or merged, any that reads the same will do.
std::optional<Replay::Match> Replay::findEffect(const Instance &instance, const Link &link,
                                                Queue &queue) {
  std::optional<Match> found;
  std::size_t tried = 0;
  for (std::size_t i = firstUnmet(queue) ? queue.next : queue.steps.size();
       i < queue.steps.size() && tried < 16 * searchLimit; ++i, ++tried) {
    const StepIndex step = queue.steps[i];
    if (isMet_[indexOf(step)] || before_.op(step).reads != instance.op.reads)
      continue;
    const Match match = compare(instance, link, step);
    if (match.faults == 0 && match.excuses == 0)
      return match;
    if (match.faults == 0 && !found && !pairing_.successor(before_.step(step).op))
      found = match;
  }
  return found;
}

void Replay::reviewEffect(const Instance &instance, const Link *link, StepIndex step) {
  std::optional<Match> own;
  if (link != nullptr)
    if (const auto next = firstUnmet(queues_[queueOfOp_[indexOf(link->before)]]))
      own = compare(instance, *link, *next);
  if (!own || own->faults > 0) {
    const auto queue = effectsBySignature_.find(instance.op.signature);
    const Link kept;
    if (queue != effectsBySignature_.end())
      if (const auto other = findEffect(instance, kept, queue->second)) {
        isMet_[indexOf(other->step)] = true;
        apply(instance, kept, *other, step);
        return;
      }
  }
  if (!own) {
    added_.push_back(step);
    return;
  }
  isMet_[indexOf(own->step)] = true;
  apply(instance, *link, *own, step);
  if (own->faults > 0 && !first_)
    first_ = {Difference::Kind::Changed, own->step, step};
}

void Replay::apply(const Instance &instance, const Link &link, const Match &match, StepIndex step) {
  partners_.resize(indexOf(step) + 1);
  partners_.back() = match.step;
  if (instance.op.effect != Effect::None && before_.op(match.step).writes == instance.op.writes)
    sameEffect_ = match.step;
  if (!excuses_ || link.kind == Link::Kind::Altered || link.isWidened)
    return;
  const LaneMask lanes =
      instance.op.isVector ? instance.exec & before_.step(match.step).exec : allLanes;
  for (std::size_t read = 0; read < instance.in.size(); ++read) {
    Match single{match.step, match.isSwapped};
    if (match.faults + match.excuses > 0)
      compareRead(instance, link, read, single);
    if (single.faultyLanes != 0)
      faultyLanes_[{step, read}] = single.faultyLanes;
    const auto other = counterpart(link, match, read);
    if (!other)
      continue;
    const Value recorded = before_.in(match.step)[*other];
    Value &value = instance.in[read];
    if (single.faults == 0 && (single.excuses > 0 || recorded.word.has(mark::placeholder)))
      value = store_.blend(value, recorded, lanes);
    excused_ |= single.excuses > 0;
    // Lane masks may differ in lanes that are of no account, so they are never tainted.
    const bool taints = single.faults > 0 && instance.op.action != Action::Logic;
    value = store_.remark(value, taints ? mark::tainted : 0, mark::provenance);
  }
  if (link.kind == Link::Kind::Rewritten) {
    rewrite_.emplace(&link, match);
    excused_ = true;
  }
}

LaneMask Replay::faultyLanes(StepIndex after, std::size_t read) const {
  const auto found = faultyLanes_.find({after, read});
  return found == faultyLanes_.end() ? 0 : found->second;
}

bool Replay::keepsMemoryOrder(const Recording &after) const {
  for (std::size_t i = 0; i < after.memoryEpochs.size(); ++i) {
    const Op &op = after.op(idAt<StepIndex>(i));
    if (const auto met = partner(idAt<StepIndex>(i));
        met && (op.ordersMemory || op.readsMemory) &&
        after.memoryEpochs[i] != before_.memoryEpochs[indexOf(*met)])
      return false;
  }
  return true;
}

void Replay::reviewInputs(const Instance &instance, StepIndex step) {
  rewrite_.reset();
  sameEffect_.reset();
  const Link *link = pairing_.link(instance.index);
  if (!isLive(instance.op, instance.exec))
    return;
  if (instance.op.effect != Effect::None)
    reviewEffect(instance, link, step);
  else if (link != nullptr && (isCompared(instance.op) || link->kind == Link::Kind::Rewritten))
    if (const auto match = findRun(instance, *link))
      apply(instance, *link, *match, step);
}

void Replay::reviewResults(const Instance &instance) {
  if (sameEffect_)
    std::ranges::copy(before_.out(*sameEffect_), instance.out.begin());
  if (!rewrite_)
    return;
  const auto &[link, match] = *rewrite_;
  // Real semantics need no stand-in, and what does not agree with them is excused further on.
  if (!instance.op.isComputed() && match.faults == 0)
    return;
  for (std::size_t i = 0; i < instance.out.size(); ++i)
    if (match.faults > 0)
      instance.out[i] = store_.remark(instance.out[i], mark::tainted);
    else if (link->writes[i])
      instance.out[i] = store_.remark(before_.out(match.step)[*link->writes[i]], mark::rewritten);
}

} // namespace mirscope::check
