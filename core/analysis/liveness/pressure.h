/// How many dwords of each bank are live at each row.
///
///                              VGPRs
///   %2:vreg_64 = LOAD %0         2     %0 dies as %2 is born
///   %3 = V_ADD %2.sub0, 1        2
///
/// A row's figure is the larger of what is live into it and out of it, with results that nothing
/// reads, and early-clobber results on top of the inputs. A register counts in the bank that it is
/// assigned to. Until then, one that may become a VGPR or an AGPR counts as `Av`.
#pragma once

#include "analysis/liveness/assigned_banks.h"
#include "analysis/liveness/liveness.h"

namespace mirscope {

inline constexpr std::array pressureBanks{Bank::Sgpr, Bank::Vgpr, Bank::Agpr, Bank::Av};

template <class Value> struct PerBank {
  Value sgpr{};
  Value vgpr{};
  Value agpr{};
  Value av{};

  /// For one of `pressureBanks`.
  Value &operator[](Bank bank) { return this->*member(bank); }
  const Value &operator[](Bank bank) const { return this->*member(bank); }
  bool operator==(const PerBank &) const = default;

private:
  static Value PerBank::*member(Bank bank) {
    constexpr std::array members{&PerBank::sgpr, &PerBank::vgpr, &PerBank::agpr, &PerBank::av};
    return members.at(indexOf(bank));
  }
};

/// What is held against the limits. `av` dwords have no limit of their own, so in their place stand
/// the dwords of all vector banks together, and the joint limit.
using Load = PerBank<unsigned>;
using Limits = PerBank<std::optional<unsigned>>;

Load loadOf(const PerBank<unsigned> &live);
/// What the allocator may use in this function.
Limits limitsOf(const Subtarget &subtarget);
/// What a `Load` counts: "SGPR", "VGPR", "AGPR" or "vector register".
std::string_view loadName(Bank bank);

/// The bank that is furthest over its limit, if any is. A single bank goes before the joint load.
std::optional<Bank> overloadedBank(const Load &load, const Limits &limits);

enum class PressureScope : std::uint8_t {
  /// As LLVM's scheduler counts before allocation. Physical registers, which then only carry
  /// arguments and results, are left out. An AV result is not assumed to reuse a dying VGPR, or the
  /// reverse, so such a row can count more than is live at any one of its points.
  VirtualOnly,
  All
};

inline constexpr std::string_view unknownSplit =
    "The allocator has put the AV dwords in VGPRs or AGPRs, and the split is unknown until the "
    "rewriter, as the trace has no assignments.";

struct Pressure {
  PressureScope scope = PressureScope::All;
  /// Indexed by row.
  std::vector<PerBank<unsigned>> rows;
  PerBank<unsigned> peak;
  /// The peak of each load, and the first point at which it is reached.
  Load load;
  PerBank<Point> peakAt;
  /// Registers of unknown bank or size, which are in no figure.
  std::size_t uncounted = 0;
  /// Whether some register is still to be assigned.
  bool scalarsOpen = false;
  bool vectorsOpen = false;
  /// An allocator has split the `av` registers between the banks, and the trace does not say how.
  bool splitUnknown = false;

  /// The `av` dwords where the joint load peaks.
  unsigned avAtPeak() const { return rows.empty() ? 0 : rows[indexOf(rowAt(peakAt.av))].av; }
  /// The overloaded bank, else the joint load where there are `av` dwords, else the fuller vector
  /// bank, else SGPRs.
  Bank tightestBank(const Limits &limits) const;
};

/// The one of `pressureBanks` that an interval counts towards; empty for slots, VCC and the like.
std::optional<Bank> pressureBank(const Interval &interval, const AssignedBanks &banks,
                                 PressureScope scope);
/// A lane mask takes as many as the wave needs.
unsigned dwordsTaken(const Interval &interval, const Subtarget &subtarget);

Pressure findPressure(const Listing &listing, const Liveness &liveness, const AssignedBanks &banks,
                      PressureScope scope);

} // namespace mirscope
