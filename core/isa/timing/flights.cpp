/// Which operation counts under which counter, what it holds meanwhile, and what keeps its order.
#include "isa/timing/issued.h"

#include <algorithm>

namespace mirscope::isa {
namespace {

using Holds = Flight::Holds;

class FlightList {
public:
  FlightList(const Issued &issued, Row row, const Timeline &timeline, std::vector<Flight> &out)
      : issued_(issued), row_(row), timeline_(timeline), chip_(timeline.chip()), out_(out) {}

  void run() {
    if (issued_.is(Kind::Caller))
      addCaller();
    else if (issued_.is(Kind::Call) && has(Counter::Store))
      add(Counter::Store, Queue::Vector);
    else if (issued_.is(Kind::Vmem))
      addVector();
    else if (issued_.is(Kind::LdsDirect))
      addResults(Counter::Export, Queue::LdsDirect);
    else if (issued_.is(Kind::Ds))
      addLds();
    else if (issued_.is(Kind::Export))
      addExport();
    else if (issued_.isAny({Kind::Smem, Kind::Message}) ||
             (issued_.is(Kind::Barrier) && hasResult()))
      addScalar();
  }

private:
  bool has(Counter counter) const { return capacityOf(counter, chip_) != 0; }
  Counter orElse(Counter counter, Counter older) const { return has(counter) ? counter : older; }

  bool isResult(const Port &port) const {
    return port.isWrite && (!port.isImplicit || issued_.is(Kind::Barrier));
  }
  bool hasResult() const {
    return std::ranges::any_of(issued_.ports, [&](const Port &port) { return isResult(port); });
  }

  void add(Counter counter, Queue queue, Holds holds = Holds::Nothing, Reg reg = {}) {
    out_.push_back({row_, reg, counter, queue, holds});
  }

  template <class Picks> void addEach(Counter counter, Queue queue, Holds holds, Picks picks) {
    const std::size_t before = out_.size();
    for (const Port &port : issued_.ports)
      if (picks(port) && std::none_of(out_.begin() + before, out_.end(),
                                      [&](const Flight &it) { return it.reg == port.reg; }))
        add(counter, queue, holds, port.reg);
    if (out_.size() == before)
      add(counter, queue);
  }

  void addResults(Counter counter, Queue queue) {
    addEach(counter, queue, Holds::Result, [&](const Port &port) { return isResult(port); });
  }

  void addSources(Counter counter, Queue queue, EnumSet<RegFile> files) {
    addEach(counter, queue, Holds::Source, [&](const Port &port) {
      return !port.isWrite && files.has(port.reg.file) &&
             (!port.isImplicit || port.reg.file == RegFile::Exec);
    });
  }

  /// A function waits for all but its caller's stores before it uses a register.
  void addCaller() {
    for (const Counter counter : allCounters)
      if (has(counter) && counter != Counter::Translation)
        add(counter, Queue::Unordered, counter == Counter::Store ? Holds::Nothing : Holds::Result);
  }

  Counter vectorCounter() const {
    if (issued_.is(Kind::WriteBack) ||
        (issued_.is(Kind::Stores) && !hasResult() && !issued_.is(Kind::LdsDma)))
      return orElse(Counter::Store, Counter::Load);
    if (issued_.isAny({Kind::Sample, Kind::Bvh}))
      return orElse(issued_.is(Kind::Bvh) ? Counter::Bvh : Counter::Sample, Counter::Load);
    return Counter::Load;
  }

  void addVector() {
    if (issued_.isAny({Kind::Invalidate, Kind::WriteBack})) {
      if (chip_ < Chip::Gfx101 || chip_ >= Chip::Gfx12)
        add(vectorCounter(), issued_.is(Kind::Buffer) ? Queue::Unordered : Queue::Vector);
      return;
    }
    const MemoryAccess &access = issued_.access();
    const bool isFlat = issued_.is(Kind::Flat);
    const bool mayBeLds =
        isFlat && access.mayBeLds && !timeline_.listing().subtarget().has("tgsplit");
    const bool mayBeMemory = !isFlat || access.mayBeMemory;
    // Before gfx10, the half of a flat access that has nothing to do may finish early.
    const bool keepsOrder = !mayBeLds || !mayBeMemory || chip_ >= Chip::Gfx101;
    if (issued_.is(Kind::LdsDma))
      add(Counter::Load, Queue::Vector, Holds::Lds);
    else if (mayBeMemory)
      addResults(vectorCounter(), keepsOrder ? Queue::Vector : Queue::Unordered);
    if (mayBeLds)
      addResults(Counter::Lds, keepsOrder ? Queue::Lds : Queue::Unordered);
    if (chip_ == Chip::Gfx6 && issued_.is(Kind::Stores) && !isFlat)
      addEach(Counter::Export, Queue::Vector, Holds::Source,
              [](const Port &port) { return port.role == OperandRole::Data; });
    if (has(Counter::Translation))
      addSources(Counter::Translation, Queue::Vector,
                 {RegFile::Sgpr, RegFile::Vgpr, RegFile::Vcc, RegFile::Exec});
  }

  void addLds() {
    addResults(Counter::Lds, issued_.is(Kind::Gds) ? Queue::Gds : Queue::Lds);
    if (issued_.is(Kind::Gds))
      addSources(Counter::Export, Queue::Gds, {RegFile::Vgpr, RegFile::Agpr, RegFile::Exec});
  }

  void addExport() {
    constexpr unsigned firstPosition = 12;
    constexpr unsigned lastPosition = 16;
    constexpr unsigned firstParameter = 32;
    Queue queue = issued_.setting >= firstParameter ? Queue::Parameter : Queue::Colour;
    if (issued_.setting >= firstPosition && issued_.setting <= lastPosition)
      queue = Queue::Position;
    addSources(Counter::Export, queue, {RegFile::Vgpr, RegFile::Exec});
  }

  void addScalar() {
    Queue queue = issued_.is(Kind::Message) ? Queue::Message : Queue::Unordered;
    if (issued_.is(Kind::Barrier))
      queue = Queue::Barrier;
    addResults(orElse(Counter::Scalar, Counter::Lds), queue);
    if (has(Counter::Translation) && issued_.is(Kind::Smem))
      addSources(Counter::Translation, Queue::Unordered, {RegFile::Sgpr, RegFile::Vcc});
  }

  const Issued &issued_;
  Row row_;
  const Timeline &timeline_;
  Chip chip_;
  std::vector<Flight> &out_;
};

} // namespace

void addFlights(const Issued &issued, Row row, const Timeline &timeline, std::vector<Flight> &out) {
  FlightList(issued, row, timeline, out).run();
}

} // namespace mirscope::isa
