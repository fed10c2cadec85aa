#include "isa/timing/counters.h"

#include "support/text.h"

#include <fmt/format.h>

namespace mirscope::isa {
namespace {

struct CounterField {
  std::string_view opcode;
  Counter counter;
  /// The first chip with the opcode.
  Chip since;
  unsigned shift = 0;
};

constexpr auto counterFields =
    std::to_array<CounterField>({{"S_WAITCNT_VSCNT", Counter::Store, Chip::Gfx101},
                                 {"S_WAITCNT_VMCNT", Counter::Load, Chip::Gfx101},
                                 {"S_WAITCNT_EXPCNT", Counter::Export, Chip::Gfx101},
                                 {"S_WAITCNT_LGKMCNT", Counter::Lds, Chip::Gfx101},
                                 {"S_WAIT_LOADCNT", Counter::Load, Chip::Gfx12},
                                 {"S_WAIT_STORECNT", Counter::Store, Chip::Gfx12},
                                 {"S_WAIT_SAMPLECNT", Counter::Sample, Chip::Gfx12},
                                 {"S_WAIT_BVHCNT", Counter::Bvh, Chip::Gfx12},
                                 {"S_WAIT_EXPCNT", Counter::Export, Chip::Gfx12},
                                 {"S_WAIT_DSCNT", Counter::Lds, Chip::Gfx12},
                                 {"S_WAIT_KMCNT", Counter::Scalar, Chip::Gfx12},
                                 {"S_WAIT_XCNT", Counter::Translation, Chip::Gfx125},
                                 {"S_WAIT_LOADCNT_DSCNT", Counter::Load, Chip::Gfx12, 8},
                                 {"S_WAIT_LOADCNT_DSCNT", Counter::Lds, Chip::Gfx12},
                                 {"S_WAIT_STORECNT_DSCNT", Counter::Store, Chip::Gfx12, 8},
                                 {"S_WAIT_STORECNT_DSCNT", Counter::Lds, Chip::Gfx12}});

void addWait(Counter counter, unsigned field, Chip chip, std::vector<CounterWait> &waits) {
  const unsigned highest = capacityOf(counter, chip);
  if (const unsigned count = field & highest; count != highest)
    waits.push_back({counter, counterName(counter, chip), count});
}

std::vector<CounterWait> unpackWaitcnt(unsigned packed, Chip chip) {
  const bool isNew = chip >= Chip::Gfx11;
  std::vector<CounterWait> waits;
  // gfx9 put two more bits of vmcnt at the top.
  addWait(Counter::Load, isNew ? packed >> 10U : (packed & 0xFU) | ((packed >> 10U) & 0x30U), chip,
          waits);
  addWait(Counter::Export, isNew ? packed : packed >> 4U, chip, waits);
  addWait(Counter::Lds, isNew ? packed >> 4U : packed >> 8U, chip, waits);
  return waits;
}

} // namespace

std::string_view counterName(Counter counter, Chip chip) {
  constexpr ByCounter<std::string_view> older{"vmcnt",  "vscnt",   "vmcnt",   "vmcnt",
                                              "expcnt", "lgkmcnt", "lgkmcnt", "xcnt"};
  constexpr ByCounter<std::string_view> newer{"loadcnt", "storecnt", "samplecnt", "bvhcnt",
                                              "expcnt",  "dscnt",    "kmcnt",     "xcnt"};
  return (chip < Chip::Gfx12 ? older : newer).at(indexOf(counter));
}

unsigned capacityOf(Counter counter, Chip chip) {
  constexpr auto since = std::to_array<std::pair<Chip, ByCounter<unsigned>>>(
      {{Chip::Gfx125, {63, 63, 0, 0, 0, 63, 31, 63}},
       {Chip::Gfx12, {63, 63, 63, 7, 7, 63, 31, 0}},
       {Chip::Gfx101, {63, 63, 0, 0, 7, 63, 0, 0}},
       {Chip::Gfx9, {63, 0, 0, 0, 7, 15, 0, 0}},
       {Chip::Gfx6, {15, 0, 0, 0, 7, 15, 0, 0}}});
  return std::ranges::find_if(since, [&](const auto &row) { return chip >= row.first; })
      ->second.at(indexOf(counter));
}

std::string CounterWait::text() const { return fmt::format("{}({})", name, count); }

std::vector<CounterWait> findWaits(const Instr &instr, const Subtarget &subtarget) {
  std::string_view opcode = instr.opcode();
  consumeEnd(opcode, "_soft");
  const auto immediate = std::ranges::find_if(instr.operands(), &Operand::isImm);
  if (!opcode.starts_with("S_WAIT") || immediate == instr.operands().end())
    return {};
  const auto packed = static_cast<unsigned>(immediate->imm());
  if (opcode == "S_WAITCNT") {
    const std::optional<Chip> chip = findChip(subtarget);
    return chip ? unpackWaitcnt(packed, std::min(*chip, Chip::Gfx11)) : std::vector<CounterWait>();
  }
  std::vector<CounterWait> waits;
  for (const CounterField &field : counterFields)
    if (field.opcode == opcode)
      addWait(field.counter, packed >> field.shift, field.since, waits);
  return waits;
}

std::string waitAssembly(Counter counter, unsigned count, Chip chip) {
  const std::string_view name = counterName(counter, chip);
  if (chip >= Chip::Gfx12)
    return fmt::format("s_wait_{} {}", name, count);
  return counter == Counter::Store ? fmt::format("s_waitcnt_{} null, {}", name, count)
                                   : fmt::format("s_waitcnt {}({})", name, count);
}

} // namespace mirscope::isa
