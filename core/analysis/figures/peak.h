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
#include "analysis/figures/sources.h"

#include <stop_token>

namespace mirscope {

class PassView;

struct Lengthening {
  PassIndex pass{};
  /// In instructions.
  std::size_t from = 0;
  std::size_t to = 0;
};

/// The dwords that one instruction computed, or that instructions of one opcode put in one tuple.
struct LiveValue {
  /// The registers, or the parts of them, that hold it. Never empty.
  std::vector<Reg> regs;
  unsigned dwords = 0;
  /// What computed its first dword. Empty for a value that is live on entry.
  std::optional<Row> def;
  /// The pass that added most to its range, if any did.
  std::optional<Lengthening> lengthened;

  /// `%5.sub[0:3]`, `%5 and 3 more`
  std::string name() const;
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
  /// `Av` for the joint load of the vector banks.
  Bank bank = Bank::Vgpr;
  unsigned dwords = 0;
  Row row{};
  /// How many the allocator may use.
  std::optional<unsigned> limit;
  /// See `limitCause`.
  std::string limitCause;
  /// Of a joint load, the dwords that may become VGPRs or AGPRs.
  unsigned av = 0;
  std::optional<Occupancy> occupancy;
  /// The largest first.
  std::vector<LiveGroup> groups;
  /// The same dwords by their variable and line. Empty without debug information.
  std::vector<SourceGroup> bySource;

  /// `97 VGPRs are live, 33 over the limit of 64, set by amdgpu-waves-per-eu`
  std::string describe() const;
};

/// `view` shows `pass` of `function`. Goes through the liveness of the earlier passes, so keep it
/// off a UI thread. Empty where nothing of that bank is ever live.
std::optional<Peak> explainPeak(const Run &run, FunctionIndex function, PassIndex pass,
                                const PassView &view, Bank bank, const Launch &launch = {},
                                const std::stop_token &stop = {});

} // namespace mirscope
