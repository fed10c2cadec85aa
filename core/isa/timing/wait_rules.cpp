#include "isa/timing/wait_rules.h"

#include "isa/opcode.h"

namespace mirscope::isa {
namespace {

constexpr Source dependencies{"AMD's ISA manuals, Data Dependency Resolution", Grade::Required,
                              Duty::Counters};
constexpr Source memoryModel{"LLVM's AMDGPUUsage, Memory Model", Grade::Required, Duty::Ordering};
constexpr Source inserter{"LLVM's SIInsertWaitcnts", Grade::Required, Duty::Counters};
constexpr Source habit{inserter.text, Grade::Cautious, Duty::Counters};

// clang-format off
constexpr WaitRule readOfResult{"a result is read", "{0} reads {1}, which {2} loads", dependencies};
constexpr WaitRule writeOfResult{"a result is overwritten", "{0} writes {1}, which {2} also loads", dependencies};
constexpr WaitRule otherHalf{"the other half of a 16-bit load is used", "{0} uses one half of {1}, and {2} loads the other", inserter};
constexpr WaitRule writeOfSource{"a source that is read late is overwritten", "{0} overwrites {1}, which {2} reads late", dependencies};
constexpr WaitRule filledLds{"LDS is used after a load into it", "{0} accesses LDS, which {2} fills", inserter};
constexpr WaitRule leftByCaller{"a function waits for its caller's loads", "{0} uses registers, which loads of {2} may still write", inserter};
constexpr WaitRule leftToCaller{"a function leaves nothing in flight", "{0} leaves the function, and what runs next counts on {2} being done", inserter};
constexpr WaitRule asked{"a fence, an atomic or the source asks for a wait", "A fence, an atomic, a volatile access or the source asks for {2} to be done before {0}", inserter};
constexpr WaitRule release{"a release waits for earlier accesses", "{0} is a release, which must come after {2}", memoryModel};
constexpr WaitRule writeBack{"a release waits for its write-back", "{0} publishes what {2} writes back", memoryModel};
constexpr WaitRule acquire{"an acquire is done before its invalidate", "{0} invalidates the cache for {2}, which is an acquire", memoryModel};
constexpr WaitRule ordered{"an ordered access is done at once", "{2} is volatile or atomic, and is to be done before {0}", habit};
constexpr WaitRule barrier{"nothing is in flight at a barrier", "On this CPU, LLVM lets no wave reach {0} while {2} is in flight", habit};
constexpr WaitRule beforeMessage{"memory is written before a shader says that it is done", "{0} tells the hardware that {2} is done", habit};
constexpr WaitRule zeroFlag{"a scalar load may corrupt VCCZ", "{0} tests VCCZ, which {2} may corrupt on this CPU", habit};
constexpr WaitRule scalarBeforeStore{"a scalar load is done before a store to its memory", "{0} may store to the memory that {2} loads", habit};
// clang-format on

class NeedFinder {
public:
  NeedFinder(const Timeline &timeline, const Flight &flight, const Issued &consumer)
      : chip_(timeline.chip()), flight_(flight), producer_(timeline[flight.row]),
        consumer_(consumer) {}

  std::optional<Need> run(const Demand *demand) {
    if (producer_.is(Kind::Caller))
      ofCaller();
    else if (flight_.holds == Flight::Holds::Lds)
      ofLds();
    else if (flight_.holds != Flight::Holds::Nothing)
      for (const Port &port : consumer_.ports)
        ofRegister(port);
    if (consumer_.isAny({Kind::Vmem, Kind::Ds}) && producer_.isAny({Kind::Vmem, Kind::Ds}) &&
        flight_.holds != Flight::Holds::Source)
      ofOrdering();
    if (consumer_.is(Kind::Return) && flight_.counter != Counter::Store &&
        flight_.counter != Counter::Translation)
      note(leftToCaller, flight_.holds != Flight::Holds::Nothing ||
                             !producer_.isAny({Kind::Invalidate, Kind::WriteBack, Kind::Smem}));
    if (demand != nullptr && (demand->limits.retires(flight_) ||
                              (demand->includesDma && flight_.holds == Flight::Holds::Lds)))
      note(asked, !producer_.is(Kind::Invalidate));
    if (!need_)
      ofHabits();
    // The hardware stalls rather than let a counter overflow.
    if (need_ && (flight_.younger >= capacityOf(flight_.counter, chip_) ||
                  flight_.counter == Counter::Translation))
      need_->grade = Grade::Cautious;
    return need_;
  }

private:
  void note(const WaitRule &rule, bool isFirm = true, std::optional<Reg> reg = {}) {
    const Grade grade = isFirm ? rule.source.grade : Grade::Cautious;
    if (!need_ || grade < need_->grade)
      need_ = {&rule, reg, grade};
  }

  void ofCaller() {
    if (flight_.holds == Flight::Holds::Result && !consumer_.is(Kind::Filler) &&
        consumer_.is(Kind::Any))
      note(leftByCaller, !consumer_.ports.empty());
  }

  void ofLds() {
    if (!consumer_.isAny({Kind::Ds, Kind::Flat}) || !consumer_.access().mayBeLds)
      return;
    // Alias scopes may tell the two apart, and without a memory operand LLVM sees no access.
    note(filledLds, !consumer_.access().hasAliasScopes && !consumer_.syntax->memory.empty());
  }

  /// Before gfx12, loads of one kind write their registers in order.
  bool writesInOrder() const {
    if (producer_.is(Kind::Ds) && consumer_.is(Kind::Ds))
      return producer_.is(Kind::Gds) == consumer_.is(Kind::Gds);
    const auto sort = [](const Issued &it) {
      return it.is(Kind::Bvh) ? 2 : int{it.is(Kind::Sample)};
    };
    return flight_.counter == Counter::Load && consumer_.is(Kind::Vmem) &&
           !consumer_.is(Kind::Flat) && chip_ < Chip::Gfx12 &&
           (chip_ < Chip::Gfx101 || sort(producer_) == sort(consumer_));
  }

  void ofRegister(const Port &port) {
    const Reg held = flight_.reg;
    if (held.file != port.reg.file)
      return;
    if (!meet(held, port.reg)) {
      if (held.halves == 1 && meet(held.part(0), port.reg) && !consumer_.is(Kind::Filler))
        note(otherHalf, consumer_.is(Kind::Valu) && !port.isFaint && chip_ < Chip::Gfx12,
             held.part(0));
      return;
    }
    const Reg shared = port.reg.halves < held.halves ? port.reg : held;
    if (flight_.holds == Flight::Holds::Source) {
      if (port.isWrite)
        note(writeOfSource, !port.isFaint, shared);
    } else if (port.isWrite) {
      note(writeOfResult, !port.isFaint && !writesInOrder(), shared);
    } else {
      note(readOfResult, !port.isFaint, shared);
    }
  }

  void ofOrdering() {
    using Scope = MemoryAccess::Scope;
    const MemoryAccess &later = consumer_.access();
    const MemoryAccess &earlier = producer_.access();
    const bool publishes = consumer_.is(Kind::Vmem) && consumer_.is(Kind::Stores) && later.isAtomic;
    if (producer_.is(Kind::WriteBack) && publishes)
      note(writeBack, later.releases);
    const bool isOrderedByIt = flight_.counter == Counter::Lds
                                   ? later.scope >= Scope::Group && !later.isOfOneSpace
                                   : later.scope == Scope::Device;
    if (publishes && later.releases && isOrderedByIt)
      note(release, !producer_.is(Kind::Invalidate));
    if (consumer_.is(Kind::Invalidate) && flight_.counter != Counter::Lds && earlier.acquires)
      note(acquire, earlier.scope == Scope::Device);
  }

  void ofHabits() {
    constexpr unsigned geometryIsDone = 3;
    if (consumer_.is(Kind::Filler) || !consumer_.is(Kind::Any) || producer_.is(Kind::Caller))
      return;
    const MemoryAccess &earlier = producer_.access();
    const bool isScalarLoad = producer_.is(Kind::Smem);
    if (!isScalarLoad && (earlier.isVolatile || earlier.acquires) &&
        flight_.holds != Flight::Holds::Source)
      note(ordered);
    else if (consumer_.is(Kind::Barrier) && chip_ <= Chip::Gfx908)
      note(barrier);
    else if (consumer_.is(Kind::Message) && (consumer_.setting & 0xFU) == geometryIsDone &&
             chip_ < Chip::Gfx11 && flight_.counter == Counter::Load)
      note(beforeMessage);
    else if (isScalarLoad && chip_ <= Chip::Gfx7 && consumer_.is(Kind::Branch) &&
             describe(consumer_.syntax->opcode).tested == RegFile::Vcc)
      note(zeroFlag);
    else if (isScalarLoad && !earlier.isInvariant && consumer_.is(Kind::Vmem) &&
             consumer_.is(Kind::Stores))
      note(scalarBeforeStore);
  }

  Chip chip_;
  const Flight &flight_;
  const Issued &producer_;
  const Issued &consumer_;
  std::optional<Need> need_;
};

} // namespace

std::optional<Need> findNeed(const Timeline &timeline, const Flight &flight, const Issued &consumer,
                             const Demand *demand) {
  return NeedFinder(timeline, flight, consumer).run(demand);
}

bool endsFlight(const Issued &issued, const Flight &flight) {
  if (issued.is(Kind::Call))
    return flight.counter != Counter::Store;
  if (issued.is(Kind::BarrierWait))
    return flight.queue == Queue::Barrier && flight.reg.file == RegFile::Scc;
  return flight.counter == Counter::Translation && flight.queue == Queue::Unordered &&
         issued.limits.of(Counter::Scalar) == 0;
}

} // namespace mirscope::isa
