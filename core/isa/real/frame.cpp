#include "isa/real/frame.h"

#include "isa/opcode.h"
#include "isa/processor.h"
#include "support/text.h"

namespace mirscope::isa {
namespace {

bool isEntryFunction(const Listing &listing) {
  const TargetInfo &info = *listing.snapshot().state.info;
  if (const auto entry = info.find("isEntryFunction"); entry != info.end())
    return entry->second == "true";
  bool returns = false;
  listing.forEachInstr([&](Row, const Instr &instr) {
    const Opcode &opcode = describe(instr);
    returns |= opcode.form == Form::TailCall ||
               (opcode.effect == Effect::Return && !opcode.has(Quirk::EndsProgram) &&
                !opcode.has(Quirk::ReturnsOperands));
  });
  return !returns;
}

} // namespace

std::optional<std::uint32_t> Frame::addressOf(std::uint32_t number) const {
  const auto found = addresses.find(number);
  return found != addresses.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::size_t> Frame::objectAt(std::uint64_t address, unsigned bytes) const {
  const auto next = std::ranges::upper_bound(objects, address, {}, &Object::begin);
  if (next == objects.begin() || address + bytes > next[-1].end)
    return std::nullopt;
  return next - 1 - objects.begin();
}

bool isCalleeSaved(Reg dword) {
  const unsigned number = dword.firstDword();
  const bool isOddStripe = (number / 8) % 2 == 1;
  if (dword.file == RegFile::Sgpr)
    return number >= 30 && (number < 40 || !isOddStripe);
  return dword.file == RegFile::Agpr ? number >= 32
                                     : dword.file == RegFile::Vgpr && number >= 40 && isOddStripe;
}

Frame findFrame(const Listing &listing, unsigned waveSize) {
  constexpr std::uint32_t firstObject = 0x14000;
  constexpr std::uint32_t alignment = 0x400;
  const FunctionState &state = listing.snapshot().state;
  const auto processor = findProcessor(listing.subtarget());
  const bool isFlat =
      (processor && (processor->architectedScratch || processor->generation >= 11)) ||
      listing.subtarget().has("enable-flat-scratch");
  Frame frame{isEntryFunction(listing), isFlat ? 1 : waveSize,
              state.registerOf("stackPtrOffsetReg").value_or(Reg::physical(RegFile::Sgpr, 32)),
              state.registerOf("frameOffsetReg").value_or(Reg::physical(RegFile::Sgpr, 33)),
              state.registerOf("scratchRSrcReg").value_or(Reg::physical(RegFile::Sgpr, 0, 4))};
  for (const FixedObject &object : state.fixedStack)
    frame.argumentsEnd = std::max<std::int64_t>(frame.argumentsEnd,
                                                entryStackPointer + object.offset + object.bytes);
  Frame::Object block{firstObject, firstObject};
  for (const StackObject &object : state.stack)
    if (object.localOffset) {
      frame.addresses[object.number] = firstObject + *object.localOffset;
      block.end =
          std::max<std::uint32_t>(block.end, firstObject + *object.localOffset + object.bytes);
    }
  frame.objects.push_back(block);
  for (const StackObject &object : state.stack)
    if (!object.localOffset) {
      const std::uint32_t begin = ((frame.objects.back().end / alignment) + 2) * alignment;
      frame.addresses[object.number] = begin;
      frame.objects.push_back({begin, static_cast<std::uint32_t>(begin + object.bytes)});
    }
  return frame;
}

} // namespace mirscope::isa
