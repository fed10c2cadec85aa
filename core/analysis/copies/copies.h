/// A value followed dword by dword, from where it is made, through every move, to where it is used.
///
///   a0 = V_MFMA ...                 def    AGPR
///   v1 = V_ACCVGPR_READ a0          move   VGPR   crosses banks
///   a4 = V_ACCVGPR_WRITE v1         move   AGPR   crosses banks, round trip
///   ... = V_MFMA ..., a4            use    AGPR
///
/// The dwords of a tuple that are moved alike share a chain, whether one instruction moves them or
/// each has its own. A value that is never moved has none.
#pragma once

#include "analysis/copies/moves.h"
#include "analysis/liveness/assigned_banks.h"
#include "support/groups.h"

namespace mirscope {

enum class ChainIndex : std::uint32_t {};

struct ChainNode {
  enum class Role : std::uint8_t {
    /// An instruction that computes the value, or the entry label for one that is live in.
    Def,
    Move,
    Use
  };
  Role role = Role::Def;
  Bank bank = Bank::Unknown;
  bool crossesBanks = false;
  /// Crosses back into a bank that the value has left.
  bool roundTrip = false;
  Row row{};
  /// Where the value is after a def or a move, and where a use reads it. Covers
  /// `dwords` of the chain.
  Place place;
  std::uint8_t dwords = 1;
  /// For a move: whether it costs an instruction even within a bank.
  bool isRealMove = false;
  /// The nodes of this chain that the value comes from.
  std::span<const std::uint32_t> sources;
};

struct CopyChain {
  /// In row order.
  std::span<const ChainNode> nodes;
  unsigned dwords = 0;
  /// These three are for each dword, rounded up.
  unsigned moves = 0;
  unsigned crossings = 0;
  unsigned roundTrips = 0;
  /// Of its deepest move.
  unsigned loopDepth = 0;
  /// Dwords moved, times 8 for each loop around the move. PHIs and tuple building count only where
  /// they cross banks. A rank, not cycles.
  double cost = 0;
  /// The costliest crossing, the nearest def before it and the nearest use after it: the two
  /// instructions that force its banks. Positions in `nodes`.
  std::optional<std::uint32_t> forcingDef;
  std::optional<std::uint32_t> forcingUse;

  /// `16 dwords, each with 2 moves, 2 bank crossings and 1 round trip; loop depth 1`
  std::string describe() const;
};

struct CopyChains {
  /// What the chains point into.
  struct Storage {
    std::vector<ChainNode> nodes;
    std::vector<std::uint32_t> sources;
  };

  /// The costliest first.
  std::vector<CopyChain> chains;
  /// For each row, the chain of each node there.
  Groups<ChainIndex> byRow;
  std::shared_ptr<const Storage> storage;

  const CopyChain &chain(ChainIndex index) const { return chains[indexOf(index)]; }
  std::vector<ChainIndex> through(Row row) const;
};

CopyChains findCopyChains(const Listing &listing, const AssignedBanks &banks);

} // namespace mirscope
