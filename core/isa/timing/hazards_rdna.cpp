/// The hazards of gfx10 to gfx12. Most end with a certain instruction, and not with time.
#include "isa/timing/hazards.h"

#include "support/text.h"

#include <algorithm>
#include <ranges>

namespace mirscope::isa {
namespace rdna {
namespace {

using namespace hazard;
using enum Kind;
using enum Touch;
using enum Gap::Unit;

constexpr Source sgprPass{"LLVM's AMDGPUWaitSGPRHazards", Grade::Required, Duty::SgprHazards};
constexpr Source parity{"LLVM's pull request 220348", Grade::Reported, Duty::DualIssue};

constexpr EnumSet<Chip> rdna1{Chip::Gfx101};
constexpr auto rdna3 = chipsFrom(Chip::Gfx11, Chip::Gfx115);
constexpr auto fromRdna3 = chipsFrom(Chip::Gfx11, Chip::Gfx12);
constexpr EnumSet<RegFile> sgprs{RegFile::Sgpr};
constexpr EnumSet<RegFile> vcc{RegFile::Vcc};

bool isWave64(const Timeline &timeline) { return timeline.listing().subtarget().waveSize == 64U; }

bool touches(const Issued &issued, bool isWrite, EnumSet<RegFile> files) {
  return std::ranges::any_of(issued.ports, [&](const Port &port) {
    return port.isWrite == isWrite && files.has(port.reg.file);
  });
}

bool writes(const Issued &issued, Reg reg) {
  return std::ranges::any_of(issued.ports,
                             [&](const Port &port) { return port.isWrite && meet(port.reg, reg); });
}

template <Kind... Some> bool endsAt(const Issued &it, bool /*isPastMiddle*/) {
  return it.isAny({Some...});
}
template <Drain What> bool drains(const Issued &it) { return it.drains.has(What); }
bool isVectorFiller(const Issued &it) { return it.is(Valu) && it.is(Filler); }
bool isNop(const Issued &it) { return it.syntax->opcode == "S_NOP"; }
bool waitsForStores(const Issued &it) { return it.limits.of(Counter::Store) == 0; }

constexpr Gap untilScalarAlu{1,
                             nullptr,
                             Unbounded,
                             "s_mov_b32 null, 0",
                             [](const Issued &it, bool) { return it.is(Salu) && !it.is(Control); },
                             [](const Issued &it) {
                               return it.limits.of(Counter::Lds) == 0 ||
                                      (it.is(Filler) && it.is(Salu) && !it.is(Control));
                             }};

/// The hardware drops a V_NOP.
constexpr Gap untilRealVector{
    1,
    nullptr,
    Unbounded,
    "a v_mov_b32 of a register to itself",
    [](const Issued &it, bool) { return it.is(Valu) && !it.ports.empty() && !it.is(Filler); },
    [](const Issued &it) { return isVectorFiller(it) && touches(it, true, vgprs); }};

constexpr Gap untilScalarResult{
    1,
    nullptr,
    Unbounded,
    "s_waitcnt_depctr depctr_sa_sdst(0)",
    [](const Issued &it, bool) { return it.is(Valu) && touches(it, true, scalars | execMask); },
    drains<Drain::SaluResults>};

constexpr Gap untilStoresAreDone{1,
                                 nullptr,
                                 Unbounded,
                                 "s_waitcnt_vscnt null, 0",
                                 [](const Issued &it, bool isPastBranch) {
                                   return it.isAny({Vmem, Ds}) ||
                                          (!isPastBranch && waitsForStores(it));
                                 },
                                 waitsForStores};

constexpr Gap untilSourcesAreRead(bool (*ends)(const Issued &, bool)) {
  return {1,
          [](const Meeting &it) { return drains<Drain::MemorySources>(it.consumer) ? 0U : 1U; },
          Unbounded,
          "s_waitcnt_depctr depctr_vm_vsrc(0)",
          ends,
          drains<Drain::MemorySources>};
}

constexpr Gap vectorGap(unsigned most, unsigned (*needed)(const Meeting &)) {
  return {most,
          needed,
          VectorInstrs,
          "s_waitcnt_depctr depctr_va_vdst(0)",
          endsAt<Vmem, Ds, Export>,
          drains<Drain::VgprResults>};
}

/// Of an image instruction with at least six addresses, each in a register of its own.
unsigned afterLongImage(const Meeting &it) {
  constexpr std::ptrdiff_t leastAddresses = 6;
  const auto addresses = std::ranges::count_if(it.producer.ports, [](const Port &port) {
    return !port.isWrite && port.role != OperandRole::Data && port.reg.file == RegFile::Vgpr;
  });
  return addresses >= leastAddresses && (it.consumer.setting & 6U) != 0 ? 1 : 0;
}

unsigned afterTranscendental(const Meeting &it) {
  const auto others =
      std::ranges::count_if(it.between, [&](Row row) { return it.timeline[row].is(Trans); });
  return others < 2 ? 6 : 0;
}

unsigned beyondItsOwnWait(const Meeting &it) {
  return it.consumer.setting <= (it.producer.is(Trans) ? 0 : it.distance) ? 0 : 15;
}

/// EXEC changes between the last writes of two sources, which are at most two vector instructions
/// apart, and the second is at most four before the consumer.
unsigned partlyForwarded(const Meeting &it) {
  unsigned passed = 0;
  std::optional<unsigned> afterSecond;
  bool changedExec = false;
  for (const Row row : std::views::reverse(it.between)) {
    const Issued &issued = it.timeline[row];
    changedExec |= afterSecond && !issued.is(Valu) && touches(issued, true, execMask);
    if (!issued.is(Valu))
      continue;
    if (writes(issued, it.to->reg))
      return 0;
    if (!afterSecond && std::ranges::any_of(it.consumer.ports, [&](const Port &port) {
          return !port.isWrite && !port.isImplicit && port.reg.file == RegFile::Vgpr &&
                 writes(issued, port.reg);
        }))
      afterSecond = passed;
    ++passed;
  }
  return changedExec && *afterSecond <= 4 && passed - *afterSecond <= 3 ? 8 : 0;
}

/// Both halves read, in the same place, VGPRs of one parity that are still being computed.
unsigned sharesParity(const Meeting &it) {
  const auto isFresh = [&](Reg reg) {
    return writes(it.producer, reg) || std::ranges::any_of(it.between, [&](Row row) {
             return it.timeline[row].is(Valu) && writes(it.timeline[row], reg);
           });
  };
  const bool clashes = std::ranges::any_of(it.consumer.ports, [&](const Port &other) {
    return other.role == it.to->role && other.role != OperandRole::None &&
           other.reg.file == RegFile::Vgpr && other.reg != it.to->reg &&
           other.reg.firstDword() % 2 == it.to->reg.firstDword() % 2 && isFresh(other.reg);
  });
  return clashes ? 2 : 0;
}

template <Drain What> constexpr std::string_view aluWait() {
  if (What == Drain::SaluResults)
    return "s_waitcnt_depctr depctr_sa_sdst(0)";
  return What == Drain::VccResults ? "s_waitcnt_depctr depctr_va_vcc(0)"
                                   : "s_waitcnt_depctr depctr_va_sdst(0)";
}

template <Drain What> constexpr Gap untilDrained(bool (*ends)(const Issued &, bool) = nullptr) {
  return {1, nullptr, Unbounded, aluWait<What>(), ends, drains<What>};
}

bool isPastWrite(const Issued &it, bool isPast) { return isPast && !it.is(Filler); }

template <RegFile File> bool readsScalarResults(const Issued &it, bool /*isPastMiddle*/) {
  return it.isAny({Buffer, Image, Smem}) || (it.is(Salu) && touches(it, false, {File}));
}

unsigned freesRegisters(const Meeting &it) { return it.consumer.setting == 3 ? 1 : 0; }

// clang-format off
constexpr auto rows = std::to_array<Hazard>({
    {"an SGPR is overwritten that a memory access has yet to read", rdna1, {{Vmem, Ds}, Reads}, {{Salu, Smem}, Results}, scalars | execMask, untilSourcesAreRead(endsAt<Valu>), recognizer},
    {"a vector instruction overwrites an SGPR that a scalar load has yet to read", rdna1, {{Smem}, Reads}, {{Valu}, Writes}, scalars, untilScalarAlu, recognizer},
    {"a vector instruction overwrites the EXEC that another unit has yet to read", rdna1, {{Salu, Vmem, Ds, Export}, Reads}, {{Valu}, Writes}, execMask, untilScalarResult, recognizer},
    {"a branch comes between an LDS access and a memory access", rdna1, {{Ds}}, {{Vmem}}, {}, untilStoresAreDone, recognizer, {{Branch}}},
    {"a branch comes between a memory access and an LDS access", rdna1, {{Vmem}}, {{Ds}}, {}, untilStoresAreDone, recognizer, {{Branch}}},
    {"a buffer access follows a long image instruction", rdna1, {{Image}}, {{Buffer}, None, {Smem}}, {}, {1, afterLongImage}, recognizer},
    {"the denormal mode changes after a float atomic", chipsFrom(Chip::Gfx101, Chip::Gfx103), {{FloatAtomic}}, {{DenormMode}}, {}, {3, nullptr, WaitStates, "", [](const Issued &it, bool) { return it.is(Valu) || contains(it.syntax->opcode, "S_WAIT"); }}, recognizer},
    {"a permlane runs under an EXEC that a comparison wrote", rdna1 | fromRdna3, {{Compare}, Writes}, {{Permlane}}, execMask, untilRealVector, recognizer},

    {"the result of a transcendental is read", {Chip::Gfx11}, {{Trans}, Writes}, {{Valu}, Sources}, vgprs, vectorGap(6, afterTranscendental), recognizer},
    {"EXEC changes between the writes of two sources", rdna3, {{Valu}, Writes}, {{Valu}, Sources}, vgprs, vectorGap(8, partlyForwarded), recognizer, {{Salu}}, isWave64},
    {"a lane mask is read, overwritten by a scalar instruction, and read again", rdna3, {{Valu}, Mask}, {{Valu, Salu}, Sources}, sgprs | vcc, untilDrained<Drain::SaluResults>(), recognizer, {{Salu}, Results}, isWave64},
    {"a lane mask is read, overwritten by a vector instruction, and read again", rdna3, {{Valu}, Mask}, {{Valu, Salu}, Sources}, sgprs, untilDrained<Drain::SgprResults>(), recognizer, {{Valu}, Writes}, isWave64},
    {"VCC is read as a mask, overwritten by a vector instruction, and read again", rdna3, {{Valu}, Mask}, {{Valu, Salu}, Sources}, vcc, untilDrained<Drain::VccResults>(), recognizer, {{Valu}, Writes}, isWave64},
    {"a lane mask is read, and overwritten by a scalar instruction", rdna3, {{Valu}, Mask}, {{Any}, None, {Filler}}, sgprs | vcc, untilDrained<Drain::SaluResults>(isPastWrite), caution, {{Salu}, Writes}, isWave64},
    {"a lane mask is read, and overwritten by a vector instruction", rdna3, {{Valu}, Mask}, {{Any}, None, {Filler}}, sgprs, untilDrained<Drain::SgprResults>(isPastWrite), caution, {{Valu}, Writes}, isWave64},
    {"VCC is read as a mask, and overwritten by a vector instruction", rdna3, {{Valu}, Mask}, {{Any}, None, {Filler}}, vcc, untilDrained<Drain::VccResults>(isPastWrite), caution, {{Valu}, Writes}, isWave64},
    {"a dual instruction reads two fresh VGPRs of one parity", rdna3, {{Valu}, Writes}, {{Dual}, Sources}, vgprs, vectorGap(2, sharesParity), parity},
    {"a WMMA multiplies the result of the one before", fromRdna3, {{Wmma}, Results}, {{Wmma}, Factors}, vgprs, {1, nullptr, Unbounded, "v_nop", endsAt<Valu>, isVectorFiller}, recognizer},
    {"a load from LDS overwrites a VGPR that a vector instruction still uses", fromRdna3, {{Valu}, Uses}, {{LdsDirect}, Results}, vgprs, vectorGap(15, beyondItsOwnWait), recognizer},
    {"a load from LDS overwrites a VGPR that a memory access still uses", fromRdna3, {{Vmem, Ds}, Uses}, {{LdsDirect}, Results}, vgprs, untilSourcesAreRead(endsAt<Valu, Export>), recognizer},
    {"a wave gives up its VGPRs", fromRdna3, {{Any}, None, {Filler}}, {{Message}}, {}, {1, freesRegisters, Unbounded, "s_nop 0", endsAt<Any>, isNop}, {"LLVM's SIInsertWaitcnts", Grade::Cautious}},
    {"a wave yields after its exports", {Chip::Gfx115}, {{Export}}, {{Any}, None, {Filler, Export}}, {}, {4}, caution},

    {"an SGPR that a vector instruction has read is written by a scalar one, and read", {Chip::Gfx12}, {{Salu}, WatchedWrites}, {{Valu, Salu}, Sources}, sgprs | vcc, untilDrained<Drain::SaluResults>(endsAt<Buffer, Image, Smem>), sgprPass},
    {"an SGPR that a vector instruction has read is written by another, and read", {Chip::Gfx12}, {{Valu}, WatchedWrites}, {{Valu}, Sources}, sgprs, untilDrained<Drain::SgprResults>(readsScalarResults<RegFile::Sgpr>), sgprPass},
    {"VCC that a vector instruction has read is written by another, and read", {Chip::Gfx12}, {{Valu}, WatchedWrites}, {{Valu}, Sources}, vcc, untilDrained<Drain::VccResults>(readsScalarResults<RegFile::Vcc>), sgprPass},
});
// clang-format on

} // namespace
} // namespace rdna

std::span<const Hazard> rdnaHazards() { return rdna::rows; }

} // namespace mirscope::isa
