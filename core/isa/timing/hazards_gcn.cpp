/// The hazards of gfx6 to gfx950, but for those of the matrix core.
#include "isa/timing/hazards.h"

#include <algorithm>

namespace mirscope::isa {
namespace gcn {
namespace {

using namespace hazard;
using enum Kind;
using enum Touch;

constexpr Source manual{"AMD's CDNA3 ISA manual, 4.5, Manually Inserted Wait States"};
constexpr Source measured{"LLVM's pull request 197267, which measured it on gfx950"};

constexpr auto all = chipsFrom(Chip::Gfx6, Chip::Gfx950);
constexpr auto fromGfx8 = chipsFrom(Chip::Gfx8, Chip::Gfx950);
constexpr auto gfx9 = chipsFrom(Chip::Gfx9, Chip::Gfx950);
constexpr auto cdna3 = chipsFrom(Chip::Gfx942, Chip::Gfx950);
constexpr EnumSet<RegFile> m0{RegFile::M0};

unsigned sameHardwareRegister(const Meeting &it) {
  const bool isOld = it.timeline.chip() <= Chip::Gfx7 && it.consumer.is(SetReg);
  return it.producer.setting == it.consumer.setting ? (isOld ? 1 : 2) : 0;
}

unsigned readsMode(const Meeting &it) { return it.consumer.setting == 1 ? 2 : 0; }
unsigned setsTrapStatus(const Meeting &it) { return it.producer.setting == 3 ? 1 : 0; }

bool hasOffsetRegister(const Issued &store) {
  return store.is(Buffer) && store.port(OperandRole::ScalarOffset) != nullptr;
}

unsigned afterWideStore(const Meeting &it) {
  if (it.from->reg.dwords() <= 2 || hasOffsetRegister(it.producer))
    return 0;
  return it.timeline.chip() >= Chip::Gfx942 ? 2 : 1;
}

unsigned afterWideStoreByRegister(const Meeting &it) {
  return it.from->reg.dwords() > 2 && hasOffsetRegister(it.producer) ? 1 : 0;
}

unsigned unlessCarry(const Meeting &it) { return it.to->isMask && it.consumer.is(Carry) ? 0 : 2; }

bool overwrites(const Issued &writer, const Issued &reader, bool evenFaintly = true) {
  return std::ranges::any_of(writer.ports, [&](const Port &write) {
    return write.isWrite && std::ranges::any_of(reader.ports, [&](const Port &read) {
             return !read.isWrite && (evenFaintly || !read.isFaint) && meet(read.reg, write.reg);
           });
  });
}

constexpr unsigned longestRun = 20;

bool hasXnack(const Timeline &timeline) { return timeline.listing().subtarget().has("xnack"); }

/// After a page fault, a run of accesses is issued again from its start.
unsigned spoilsReplay(const Meeting &it) {
  return overwrites(it.consumer, it.producer, false) ? longestRun : 0;
}

/// LLVM also ends a run at a store, and around an access that overwrites its own address.
unsigned maySpoilReplay(const Meeting &it) {
  const Issued &first = it.producer;
  const Issued &last = it.consumer;
  const auto hasResult = [](const Issued &access) {
    return std::ranges::any_of(access.ports, [](const Port &port) { return port.isWrite; });
  };
  const bool followsLoad = hasResult(first) || std::ranges::any_of(it.between, [&](Row row) {
                             return hasResult(it.timeline[row]);
                           });
  return followsLoad && (last.is(Stores) || overwrites(last, first) || overwrites(first, first) ||
                         overwrites(last, last))
             ? longestRun
             : 0;
}

template <Kind Unit> constexpr Gap replayGap(unsigned (*needed)(const Meeting &)) {
  return {longestRun,
          needed,
          Gap::Unit::WaitStates,
          "s_nop 0",
          [](const Issued &it, bool) { return !it.is(Unit) && it.waitStates > 0; },
          [](const Issued &it) { return it.is(Filler); }};
}

// clang-format off
constexpr auto rows = std::to_array<Hazard>({
    {"a hardware register is used after it is set", all, {{SetReg}}, {{SetReg, GetReg}}, {}, {2, sameHardwareRegister}, manual},
    {"MODE is read after VSKIP is set", all, {{SetsSkip}}, {{GetReg}}, {}, {2, readsMode}, manual},
    {"a vector instruction follows a change of VSKIP in MODE", all, {{SetsSkip}, None, {Control}}, {{Valu, Vmem, Ds, Export}}, {}, {2}, manual},
    {"a trap handler returns after it sets TRAPSTS", fromGfx8, {{SetReg}}, {{LeavesTrap}}, {}, {1, setsTrapStatus}, manual},
    {"VCCZ or EXECZ is read after a vector instruction sets its mask", all, {{Valu}, Writes}, {{ReadsZeroFlag}, None, {Salu}}, {RegFile::Vcc, RegFile::Exec}, {5}, manual},
    {"a lane is selected by an SGPR that a vector instruction wrote", all, {{Valu}, Writes}, {{ReadLane, WriteLane}, Src1}, scalars, {4}, manual},
    {"V_DIV_FMAS reads the VCC that a vector instruction wrote", all, {{Valu}, Writes}, {{DivFmas}}, {RegFile::Vcc}, {4}, manual},
    {"the data of a store of more than 64 bits is overwritten", chipsFrom(Chip::Gfx7, Chip::Gfx950), {{Stores}, Data, {Image, Ds, Smem}}, {{Valu}, Results}, vectors, {2, afterWideStore}, manual},
    {"the data of a wide buffer store with an SGPR offset is overwritten", cdna3, {{Stores}, Data, {Image, Ds, Smem}}, {{Valu}, Results}, vectors, {1, afterWideStoreByRegister}, measured},
    {"inline assembly may overwrite the data of a wide store", chipsFrom(Chip::Gfx7, Chip::Gfx950), {{Stores}, Data, {Image, Ds, Smem}}, {{Assembly}, Writes}, vectors, {2, afterWideStore}, caution},
    {"a memory access reads an SGPR that a vector instruction wrote", fromGfx8, {{Valu}, Writes}, {{Vmem}, Reads}, scalars, {5}, manual},
    {"a memory access runs under an EXEC that a vector instruction wrote", fromGfx8, {{Valu}, Writes}, {{Vmem}, Reads}, execMask, {5}, caution},
    {"a scalar load reads an SGPR that a vector instruction wrote", {Chip::Gfx6}, {{Valu}, Writes}, {{Smem}, Reads}, scalars, {4}, recognizer},
    {"a scalar buffer load reads a descriptor that was just written", {Chip::Gfx6}, {{Salu}, Writes}, {{Buffer}, Reads, {Vmem}}, scalars, {4}, recognizer},
    {"GDS or a message reads M0 after a scalar instruction wrote it", fromGfx8, {{Salu}, Writes}, {{Gds, Message}}, m0, {1}, manual},
    {"an index or an LDS address is taken from M0 after a scalar instruction wrote it", gfx9, {{Salu}, Writes}, {{IndexedByM0, LdsDma}}, m0, {1}, manual},
    {"DPP reads a VGPR that a vector instruction wrote", fromGfx8, {{Valu}, Writes}, {{Dpp}, Reads}, vgprs, {2}, manual},
    {"DPP reads a VGPR that was just written", fromGfx8, {{Any}, Writes, {Valu}}, {{Dpp}, Reads}, vgprs, {2}, caution},
    {"DPP runs under an EXEC that a vector instruction wrote", fromGfx8, {{Valu}, Writes}, {{Dpp}}, execMask, {5}, manual},
    {"a vector instruction reads an SGPR that another wrote", cdna3, {{Valu}, Writes}, {{Valu}, Sources}, scalars | execMask, {2, unlessCarry}, manual},
    {"a carry is read from an SGPR that a vector instruction wrote", cdna3, {{Valu}, Writes}, {{Carry}, Mask}, scalars, {2}, caution},
    {"a lane is read or written under an EXEC that a vector instruction wrote", cdna3, {{Valu}, Writes}, {{ReadLane, WriteLane}}, execMask, {4}, manual},
    {"a lane is read from a VGPR that was just written", cdna3, {{Valu}, Writes}, {{ReadLane}, Src0}, vgprs, {1}, manual},
    {"a result that SDWA or op_sel placed is read", cdna3, {{PlacesResult}, Results}, {{Valu}, Sources}, vgprs, {1}, manual},
    {"a result that may fill only part of its register is used", cdna3, {{PlacesResult, Assembly, Packed}, Writes}, {{Valu, Assembly}, Uses}, vgprs, {1}, caution},
    {"the result of a transcendental is read by another kind of instruction", cdna3, {{Trans}, Results}, {{Valu}, Sources, {Trans}}, vgprs, {1}, manual},
    {"a permlane reads a VGPR that was just written", {Chip::Gfx950}, {{Valu}, Writes}, {{Permlane}, Sources}, vgprs, {2}, recognizer},
    {"a permlane runs under an EXEC that a comparison wrote", {Chip::Gfx950}, {{Compare}, Writes}, {{Permlane}}, execMask, {4}, recognizer},
    {"a run of scalar accesses overwrites what its replay would read", chipsFrom(Chip::Gfx8, Chip::Gfx101), {{Smem}}, {{Smem}}, {}, replayGap<Smem>(spoilsReplay), recognizer, {}, hasXnack},
    {"a run of vector accesses overwrites what its replay would read", fromGfx8, {{Vmem}}, {{Vmem}}, {}, replayGap<Vmem>(spoilsReplay), recognizer, {}, hasXnack},
    {"a run of scalar accesses might not be replayed after a page fault", chipsFrom(Chip::Gfx8, Chip::Gfx101), {{Smem}}, {{Smem}}, {}, replayGap<Smem>(maySpoilReplay), caution},
    {"a run of vector accesses might not be replayed after a page fault", fromGfx8, {{Vmem}}, {{Vmem}}, {}, replayGap<Vmem>(maySpoilReplay), caution},
});
// clang-format on

} // namespace
} // namespace gcn

std::span<const Hazard> gcnHazards() { return gcn::rows; }

} // namespace mirscope::isa
