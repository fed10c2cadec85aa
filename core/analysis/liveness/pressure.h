/// How many dwords of each bank are live at each row.
///
///                              VGPRs
///   %2:vreg_64 = LOAD %0         2     %0 dies as %2 is born
///   %3 = V_ADD %2.sub0, 1        2
///
/// A row's figure is the larger of what is live into it and out of it, with results that nothing
/// reads, and early-clobber results on top of the inputs. A register that may become either a VGPR
/// or an AGPR counts as a VGPR until it is rewritten, so that the figures follow from the MIR alone
/// and are the same for a capture and a log.
#pragma once

#include "analysis/liveness/liveness.h"

namespace mirscope {

template <class Value> struct PerBank {
  Value sgpr{};
  Value vgpr{};
  Value agpr{};

  /// For `Sgpr`, `Agpr`, and `Vgpr` or `Av`.
  Value &operator[](Bank bank) { return this->*member(bank); }
  const Value &operator[](Bank bank) const { return this->*member(bank); }
  bool operator==(const PerBank &) const = default;

private:
  static Value PerBank::*member(Bank bank) {
    if (bank == Bank::Sgpr)
      return &PerBank::sgpr;
    return bank == Bank::Agpr ? &PerBank::agpr : &PerBank::vgpr;
  }
};

inline constexpr std::array pressureBanks{Bank::Sgpr, Bank::Vgpr, Bank::Agpr};

enum class PressureScope : std::uint8_t {
  /// As LLVM's scheduler counts before allocation. Physical registers, which then only carry
  /// arguments and results, are left out. An AV result is not assumed to reuse a dying VGPR, or the
  /// reverse, so such a row can count more than is live at any one of its points.
  VirtualOnly,
  All
};

struct Pressure {
  PressureScope scope = PressureScope::All;
  /// Indexed by row.
  std::vector<PerBank<unsigned>> rows;
  PerBank<unsigned> peak;
  /// The first point at which each bank peaks.
  PerBank<Point> peakAt;
  /// How many of the VGPRs at their peak may still become AGPRs.
  unsigned avAtPeak = 0;
  /// Registers of unknown bank or size, which are in no figure.
  std::size_t uncounted = 0;
};

/// The one of `pressureBanks` that an interval counts towards; empty for slots, VCC and the like.
std::optional<Bank> pressureBank(const Interval &interval, PressureScope scope);

Pressure findPressure(const Listing &listing, const Liveness &liveness, PressureScope scope);

} // namespace mirscope
