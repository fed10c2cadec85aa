/// The hazards of the matrix core and of dot products, on the CDNA processors.
#include "isa/timing/hazards.h"

namespace mirscope::isa {
namespace matrix {
namespace {

using namespace hazard;
using enum Kind;
using enum Touch;

constexpr Source manual{"AMD's CDNA3 and CDNA4 ISA manuals, chapter 7, Dependency Resolution"};

constexpr EnumSet<Chip> cdna1{Chip::Gfx908};
constexpr EnumSet<Chip> cdna2{Chip::Gfx90a};
constexpr auto cdna3 = chipsFrom(Chip::Gfx942, Chip::Gfx950);
constexpr auto fromCdna2 = cdna2 | cdna3;
constexpr EnumSet<RegFile> agprs{RegFile::Agpr};
constexpr Kinds memory{Vmem, Ds, Export};

bool isCdna4(const Meeting &it) { return it.timeline.chip() == Chip::Gfx950; }
bool isExact(const Meeting &it) { return it.from->reg == it.to->reg; }
bool isSmall(const Meeting &it) { return it.producer.passes == 4; }

/// The passes of the producer, and so many more.
template <int More> unsigned passes(const Meeting &it) {
  return std::max(it.producer.passes + More, 0);
}

template <unsigned Count> unsigned unlessExact(const Meeting &it) {
  return isExact(it) ? 0 : Count;
}

/// Until an XDL result is in its registers.
unsigned xdlResult(const Meeting &it) {
  return it.producer.passes + (isCdna4(it) && it.producer.passes != 2 ? 4 : 3);
}

unsigned cdna2Addend(const Meeting &it) {
  return isExact(it) ? 0 : it.producer.passes + (it.consumer.is(Dgemm) ? 1 : 0);
}

unsigned xdlAddend(const Meeting &it) {
  const unsigned passes = it.producer.passes;
  if (isExact(it))
    return passes == 2 ? 2 : 0;
  return passes + (isCdna4(it) && (passes != 2 || it.consumer.is(Xdl)) ? 2 : 1);
}

unsigned sgemmAddend(const Meeting &it) {
  if (isExact(it))
    return it.producer.passes == 2 ? 2 : 0;
  return it.consumer.is(Xdl) ? 0 : it.producer.passes;
}

unsigned dgemmAddend(const Meeting &it) {
  if (isExact(it))
    return isSmall(it) && it.consumer.is(Dgemm) && it.consumer.passes == 4 ? 4 : 0;
  if (!it.consumer.is(Dgemm) && (it.consumer.is(Xdl) || it.timeline.chip() == Chip::Gfx90a))
    return 0;
  return isSmall(it) ? 4 : it.producer.passes + 1;
}

unsigned dgemmRead(const Meeting &it) { return isSmall(it) ? 6 : it.producer.passes + 3; }
unsigned dgemmWritten(const Meeting &it) { return isSmall(it) ? 6 : 11; }
unsigned dgemmStored(const Meeting &it) { return isSmall(it) ? 9 : 18; }

unsigned afterDot(const Meeting &it) {
  const bool isSame = it.producer.syntax->opcode == it.consumer.syntax->opcode;
  return isSame && (it.to->isWrite || it.to->role == OperandRole::Src2) ? 0 : 3;
}

/// The move must be the last instruction before the access.
unsigned afterAgprMove(const Meeting &it) {
  for (auto row = it.between.rbegin(); row != it.between.rend(); ++row)
    if (const Issued &last = it.timeline[*row]; last.waitStates > 0 && !last.is(Filler))
      return last.isAny({AccRead, AccWrite}) ? 2 : 0;
  return 0;
}

// clang-format off
constexpr auto rows = std::to_array<Hazard>({
    {"the matrix core runs under an EXEC that a vector instruction wrote", cdna1, {{Valu}, Writes}, {{Mfma, AccWrite}}, execMask, {4}, recognizer},
    {"the matrix core reads a VGPR that was just written", cdna1, {{Valu}, Writes}, {{Mfma, AccWrite}, Sources}, vgprs, {2}, recognizer},
    {"the matrix core reads a VGPR that inline assembly may write", cdna1, {{Assembly}, Writes}, {{Mfma, AccWrite}, Sources}, vgprs, {2}, caution},
    {"an MFMA adds to part of another's result", cdna1, {{Mfma}, Results}, {{Mfma}, Addend}, agprs, {2, unlessExact<2>}, recognizer},
    {"an MFMA multiplies another's result", cdna1, {{Mfma}, Results}, {{Mfma}, Factors}, agprs, {4, unlessExact<4>}, recognizer},
    {"the result of an MFMA is read", cdna1, {{Mfma}, Results}, {{AccRead}, Sources}, agprs, {18, passes<2>}, recognizer},
    {"the result of an MFMA is overwritten", cdna1, {{Mfma}, Results}, {{AccWrite}, Results}, agprs, {15, passes<-1>}, recognizer},
    {"the addend of an MFMA is overwritten", cdna1, {{Mfma}, Addend}, {{AccWrite}, Results}, agprs, {13, passes<-3>}, recognizer},
    {"an MFMA adds to an AGPR that was just written", cdna1, {{AccWrite}, Results}, {{Mfma}, Addend}, agprs, {1}, recognizer},
    {"an AGPR is read that was just written", cdna1, {{AccWrite}, Results}, {{Mfma, AccRead}, Factors}, agprs, {3}, recognizer},
    {"an AGPR is written twice", cdna1, {{AccWrite}, Results}, {{AccWrite}, Results}, agprs, {3}, caution},
    {"a memory access reads a VGPR that was just copied from an AGPR", cdna1, {{AccRead}, Writes}, {memory, Sources}, vgprs, {2}, recognizer},
    {"an AGPR move comes between a VGPR's write and a memory access that reads it", cdna1, {{Valu}, Writes, {Mfma, AccRead, AccWrite}}, {memory, Sources}, vgprs, {2, afterAgprMove}, recognizer},

    {"an MFMA runs under an EXEC that a vector instruction wrote", fromCdna2, {{Valu}, Writes, {Mfma}}, {{Mfma}}, execMask, {4}, manual},
    {"an MFMA reads a register that was just written", fromCdna2, {{Valu}, Writes, {Mfma, Dot}}, {{Mfma}, Sources}, vectors, {2}, manual},
    {"the result of a dot product is used", fromCdna2, {{Dot}, Results}, {{Valu, Vmem, Ds, Export}, Uses, {Mfma}}, vectors, {3, afterDot}, manual},
    {"an MFMA reads the result of a dot product", cdna3, {{Dot}, Results}, {{Mfma}, Sources}, vectors, {3}, manual},

    {"an MFMA adds to part of another's result", cdna2, {{Xdl, Sgemm}, Results}, {{Mfma}, Addend}, vectors, {17, cdna2Addend}, recognizer},
    {"an MFMA multiplies another's result", cdna2, {{Xdl, Sgemm}, Results}, {{Mfma}, Factors}, vectors, {19, passes<3>}, recognizer},
    {"the result of an MFMA is used", cdna2, {{Xdl, Sgemm}, Results}, {{Valu, Vmem, Ds, Export}, Uses, {Mfma}}, vectors, {19, passes<3>}, recognizer},
    {"the addend of an MFMA is overwritten", cdna2, {{Xdl, Sgemm}, Addend}, {{Valu, Vmem, Ds}, Results, {Mfma}}, vectors, {15, passes<-1>}, recognizer},
    {"a DGEMM comes between a register's write and a memory access that reads it", cdna2, {{Valu}, Writes}, {{Vmem, Ds}, Sources}, vectors, {2}, recognizer, {{Dgemm}}},

    {"an MFMA adds to the result of an XDL MFMA", cdna3, {{Xdl}, Results}, {{Mfma}, Addend}, vectors, {18, xdlAddend}, manual},
    {"an MFMA multiplies the result of an XDL MFMA", cdna3, {{Xdl}, Results}, {{Mfma}, Factors}, vectors, {20, xdlResult}, manual},
    {"the result of an XDL MFMA is used", cdna3, {{Xdl}, Results}, {{Valu, Vmem, Ds, Export}, Uses, {Mfma}}, vectors, {20, xdlResult}, manual},
    {"the addend of an XDL MFMA is overwritten", cdna3, {{Xdl}, Addend}, {{Valu, Vmem, Ds}, Results, {Mfma}}, vectors, {15, passes<-1>}, manual},
    {"an MFMA adds to the result of an SGEMM", cdna3, {{Sgemm}, Results}, {{Mfma}, Addend}, vectors, {16, sgemmAddend}, manual},
    {"an MFMA multiplies the result of an SGEMM", cdna3, {{Sgemm}, Results}, {{Mfma}, Factors}, vectors, {18, passes<2>}, manual},
    {"the result of an SGEMM is used", cdna3, {{Sgemm}, Results}, {{Valu, Vmem, Ds, Export}, Uses, {Mfma}}, vectors, {18, passes<2>}, manual},

    {"an MFMA adds to the result of a DGEMM", fromCdna2, {{Dgemm}, Results}, {{Mfma}, Addend}, vectors, {17, dgemmAddend}, manual},
    {"an MFMA multiplies the result of a DGEMM", fromCdna2, {{Dgemm}, Results}, {{Mfma}, Factors}, vectors, {19, dgemmRead}, manual},
    {"the result of a DGEMM is read", fromCdna2, {{Dgemm}, Results}, {{Valu}, Sources, {Mfma}}, vectors, {19, dgemmRead}, manual},
    {"the result of a DGEMM is overwritten", fromCdna2, {{Dgemm}, Results}, {{Valu, Vmem, Ds}, Results, {Mfma}}, vectors, {11, dgemmWritten}, manual},
    {"a memory access reads the result of a DGEMM", fromCdna2, {{Dgemm}, Results}, {memory, Sources}, vectors, {18, dgemmStored}, manual},
    {"a 64-bit FMA follows a DGEMM", fromCdna2, {{Dgemm}}, {{Fma64}}, {}, {2}, recognizer},
});
// clang-format on

} // namespace
} // namespace matrix

std::span<const Hazard> matrixHazards() { return matrix::rows; }

} // namespace mirscope::isa
