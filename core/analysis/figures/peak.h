/// What is live where the pressure of a bank peaks, and which pass made it live so long.
///
///   97 VGPRs in bb.1, against a limit of 64
///   96 dwords from 24 DS_READ_B128      lengthened by machine-sink
///   1 dword from 1 V_AND_B32
///
/// A value counts for the instruction that computed it, whatever copies or reloads lie between. The
/// length of its range is the instructions that it is live across, among those that exist on both
/// sides of a pass, so a pass that only adds instructions lengthens nothing.
#pragma once

#include "analysis/figures/occupancy.h"

#include <stop_token>

namespace mirscope {

class PassView;

struct Lengthening {
  PassIndex pass{};
  /// In instructions.
  std::size_t from = 0;
  std::size_t to = 0;
};

struct LiveValue {
  /// The register, or the part of it that is live and holds this value.
  Reg reg;
  unsigned dwords = 0;
  /// What computed it. Empty for a value that is live on entry.
  std::optional<Row> def;
  /// The pass that added most to its range, if any did.
  std::optional<Lengthening> lengthened;
};

struct LiveGroup {
  /// Empty for what is live on entry.
  std::string opcode;
  unsigned dwords = 0;
  /// How many instructions computed the values.
  std::size_t defs = 0;
  std::vector<LiveValue> values;
  /// The pass that lengthened the most of its dwords, and how many.
  std::optional<PassIndex> lengthenedBy;
  unsigned lengthenedDwords = 0;

  /// `96 dwords from 24 DS_READ_B128`
  std::string describe() const;
};

struct Peak {
  Bank bank = Bank::Vgpr;
  unsigned dwords = 0;
  Row row{};
  /// How many the allocator may use.
  std::optional<unsigned> limit;
  /// How many of the VGPRs could still be given AGPRs instead, within the limit on those.
  unsigned mayBeAgprs = 0;
  std::optional<Occupancy> occupancy;
  /// The largest first.
  std::vector<LiveGroup> groups;

  /// `97 VGPRs are live, 33 over the limit of 64`
  std::string describe() const;
};

/// The bank that is furthest over its limit, else the vector bank with more pressure, else SGPRs.
Bank tightestBank(const PassView &view);

/// `view` shows `pass` of `function`. Goes through the liveness of the earlier passes, so keep it
/// off a UI thread. Empty where nothing of that bank is ever live.
std::optional<Peak> explainPeak(const Run &run, FunctionIndex function, PassIndex pass,
                                const PassView &view, Bank bank, const std::stop_token &stop = {});

} // namespace mirscope
