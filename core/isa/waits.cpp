#include "isa/waits.h"

#include "isa/processor.h"
#include "support/text.h"

#include <array>

namespace mirscope::isa {
namespace {

struct CounterField {
  std::string_view counter;
  unsigned shift;
  unsigned bits;
};

constexpr auto namedCounters = std::to_array<std::pair<std::string_view, CounterField>>(
    {{"S_WAITCNT_VSCNT", {"vscnt", 0, 6}},
     {"S_WAITCNT_VMCNT", {"vmcnt", 0, 6}},
     {"S_WAITCNT_EXPCNT", {"expcnt", 0, 3}},
     {"S_WAITCNT_LGKMCNT", {"lgkmcnt", 0, 6}},
     {"S_WAIT_LOADCNT", {"loadcnt", 0, 6}},
     {"S_WAIT_STORECNT", {"storecnt", 0, 6}},
     {"S_WAIT_SAMPLECNT", {"samplecnt", 0, 6}},
     {"S_WAIT_BVHCNT", {"bvhcnt", 0, 3}},
     {"S_WAIT_EXPCNT", {"expcnt", 0, 3}},
     {"S_WAIT_DSCNT", {"dscnt", 0, 6}},
     {"S_WAIT_KMCNT", {"kmcnt", 0, 5}},
     {"S_WAIT_XCNT", {"xcnt", 0, 6}},
     {"S_WAIT_LOADCNT_DSCNT", {"loadcnt", 8, 6}},
     {"S_WAIT_LOADCNT_DSCNT", {"dscnt", 0, 6}},
     {"S_WAIT_STORECNT_DSCNT", {"storecnt", 8, 6}},
     {"S_WAIT_STORECNT_DSCNT", {"dscnt", 0, 6}}});

void addWait(const CounterField &field, unsigned packed, std::vector<CounterWait> &waits) {
  const unsigned highest = (1U << field.bits) - 1;
  if (const unsigned count = (packed >> field.shift) & highest; count != highest)
    waits.push_back({std::string(field.counter), count});
}

std::vector<CounterWait> unpackWaitcnt(unsigned packed, unsigned generation) {
  std::vector<CounterWait> waits;
  if (generation >= 11) {
    for (const CounterField &field :
         {CounterField{"vmcnt", 10, 6}, {"expcnt", 0, 3}, {"lgkmcnt", 4, 6}})
      addWait(field, packed, waits);
    return waits;
  }
  // gfx9 put two more bits of vmcnt at the top.
  addWait({"vmcnt", 0, generation >= 9 ? 6U : 4U}, (packed & 0xFU) | ((packed >> 10U) & 0x30U),
          waits);
  addWait({"expcnt", 4, 3}, packed, waits);
  addWait({"lgkmcnt", 8, generation >= 10 ? 6U : 4U}, packed, waits);
  return waits;
}

} // namespace

std::vector<CounterWait> findWaits(const Instr &instr, const Subtarget &subtarget) {
  std::string_view opcode = instr.opcode();
  consumeEnd(opcode, "_soft");
  const auto immediate = std::ranges::find_if(instr.operands(), &Operand::isImm);
  if (!opcode.starts_with("S_WAIT") || immediate == instr.operands().end())
    return {};
  const auto packed = static_cast<unsigned>(immediate->imm());
  if (opcode == "S_WAITCNT") {
    const std::optional<unsigned> generation =
        subtarget.waveSize ? findGeneration(subtarget.cpu) : std::nullopt;
    return generation ? unpackWaitcnt(packed, *generation) : std::vector<CounterWait>();
  }
  std::vector<CounterWait> waits;
  for (const auto &[name, field] : namedCounters)
    if (name == opcode)
      addWait(field, packed, waits);
  return waits;
}

} // namespace mirscope::isa
