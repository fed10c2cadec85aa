/// The dependences that the hardware does not guard, as one table.
///
///   gfx942   a vector instruction writes an SGPR   a memory access reads it   5 wait states
///
/// A wait state is an instruction between the two, and `S_NOP n` is n + 1 of them.
#pragma once

#include "isa/timing/issued.h"
#include "isa/timing/rule.h"

namespace mirscope::isa {

/// Which registers of an instruction take part in a hazard.
enum class Touch : std::uint8_t {
  None,
  Reads,
  /// Its explicit reads, and VCC.
  Sources,
  Src0,
  Src1,
  /// The factors of a matrix product and its index, and the addend.
  Factors,
  Addend,
  Data,
  Mask,
  Writes,
  /// Its explicit writes.
  Results,
  /// See `Port::isWatched`.
  WatchedWrites,
  /// Reads or writes.
  Uses
};

struct Party {
  /// It is of one of these kinds, and of none of `but`.
  Kinds kinds;
  Touch touch = Touch::None;
  Kinds but;

  bool fits(const Issued &issued) const { return issued.isAny(kinds) && !issued.isAny(but); }
  bool takes(const Issued &issued, const Port &port) const;
};

/// A producer, and a consumer that may run after it.
struct Meeting {
  const Timeline &timeline;
  const Issued &producer;
  const Issued &consumer;
  /// Null for a party that touches nothing.
  const Port *from;
  const Port *to;
  unsigned distance;
  /// The rows between the two.
  std::span<const Row> between;
};

struct Gap {
  enum class Unit : std::uint8_t { WaitStates, VectorInstrs, Unbounded };

  /// The most that `needed` gives.
  unsigned most = 1;
  /// Null where it is always `most`. 0 where these two do not meet after all.
  unsigned (*needed)(const Meeting &) = nullptr;
  Unit unit = Unit::WaitStates;
  /// As assembly. Empty where it is `s_nop`.
  std::string_view cure;
  /// Whether the hazard is over after this instruction.
  bool (*ends)(const Issued &, bool isPastMiddle) = nullptr;
  /// The same of an instruction that is there for that purpose.
  bool (*cures)(const Issued &) = nullptr;
};

struct Hazard {
  std::string_view name;
  EnumSet<Chip> chips;
  Party producer;
  Party consumer;
  /// Of the register that they share.
  EnumSet<RegFile> files;
  Gap gap;
  Source source;
  /// A third instruction, which must come between the two.
  Party middle;
  /// Null where the chip alone decides.
  bool (*appliesTo)(const Timeline &) = nullptr;
};

/// Those of the chip and the modes of `timeline`.
std::vector<const Hazard *> hazardsOf(const Timeline &timeline);

/// The three parts of the table.
std::span<const Hazard> gcnHazards();
std::span<const Hazard> matrixHazards();
std::span<const Hazard> rdnaHazards();

namespace hazard {

constexpr EnumSet<Chip> chipsFrom(Chip first, Chip last) {
  EnumSet<Chip> chips;
  for (std::size_t i = indexOf(first); i <= indexOf(last); ++i)
    chips.add(idAt<Chip>(i));
  return chips;
}

inline constexpr EnumSet<RegFile> scalars{RegFile::Sgpr, RegFile::Vcc, RegFile::Ttmp, RegFile::M0};
inline constexpr EnumSet<RegFile> vectors{RegFile::Vgpr, RegFile::Agpr};
inline constexpr EnumSet<RegFile> vgprs{RegFile::Vgpr};
inline constexpr EnumSet<RegFile> execMask{RegFile::Exec};
inline constexpr Source recognizer{"LLVM's GCNHazardRecognizer"};
inline constexpr Source caution{recognizer.text, Grade::Cautious};

} // namespace hazard
} // namespace mirscope::isa
