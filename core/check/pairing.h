/// Which operation after a pass stands for which before it.
///
///   before                    after
///   %2 = V_ADD_e64 %0, %1     %2 = V_ADD_e32 %1, %0     kept: the same, however it is spelt
///   STORE %2, %stack.0        STORE %2, $sgpr32, 16     rewritten: %2 is retained
///   %3 = V_LSHR 16, %0                                  removed
///
/// Instructions pair by id. A removed one also pairs with a new one that defines its register.
#pragma once

#include "check/wave/evaluator.h"

#include <unordered_set>

namespace mirscope::check {

using namespace wave;
using wave::Launch;

enum class Tolerance : std::uint8_t {
  /// For a pass that only moves values: no rewrite excuses a difference.
  Strict,
  Tolerant
};

enum class UndefFlags : std::uint8_t {
  /// A later pass may rely on them, so what is read with one is undefined.
  Hold,
  /// The last passes set them to spare themselves the upkeep of liveness.
  AreIdle
};

/// Whether a register after a pass is one from before it, which may have had another name.
class Renaming {
public:
  Renaming(const Program &before, const Program &after);
  bool isSame(Reg before, Reg after) const;

private:
  std::unordered_map<Reg, std::vector<Reg>> earlierNames_;
  bool renamesVirtual_ = false;
};

struct Link {
  enum class Kind : std::uint8_t {
    Kept,
    Rewritten,
    /// Changed in a way that no rewrite explains, or in a pass that has no excuse.
    Altered
  };
  OpIndex before{};
  Kind kind = Kind::Kept;
  /// An allocator put a whole tuple in the place of an implicit operand that named part of it.
  bool isWidened = false;
  /// For `Rewritten`: the read that each read retains, and the write that each write stands for.
  std::vector<std::optional<std::uint16_t>> reads;
  std::vector<std::optional<std::uint16_t>> writes;
};

class Pairing {
public:
  Pairing(ProgramRef before, ProgramRef after, Tolerance tolerance,
          UndefFlags undefFlags = UndefFlags::Hold);

  const Program &before() const { return *before_; }
  const Program &after() const { return *after_; }
  bool isTolerant() const { return tolerance_ == Tolerance::Tolerant; }
  UndefFlags undefFlags() const { return undefFlags_; }
  /// Null for an operation that is new.
  const Link *link(OpIndex after) const {
    return links_[indexOf(after)] ? &*links_[indexOf(after)] : nullptr;
  }
  /// Empty for an operation that was removed.
  std::optional<OpIndex> successor(OpIndex before) const { return successors_[indexOf(before)]; }
  std::span<const Role> rolesBefore() const { return rolesBefore_; }
  std::span<const Role> rolesAfter() const { return rolesAfter_; }
  const Renaming &renaming() const;
  /// Code other than moves is new, is gone, or does something else.
  bool changesComputation() const;

private:
  void pair(OpIndex before, OpIndex after);
  void pairByResult();
  Link rewrite(OpIndex before, OpIndex after) const;
  /// Returns the registers that new or rewritten computations write.
  std::unordered_set<Reg> assignRolesAfter();
  void assignRolesBefore(const std::unordered_set<Reg> &newResults);
  std::optional<Link::Kind> kindOf(std::optional<OpIndex> after) const;

  ProgramRef before_;
  ProgramRef after_;
  Tolerance tolerance_;
  UndefFlags undefFlags_;
  std::vector<std::optional<Link>> links_;
  std::vector<std::optional<OpIndex>> successors_;
  std::vector<Role> rolesBefore_;
  std::vector<Role> rolesAfter_;
  mutable std::optional<Renaming> renaming_;
};

/// Which read of `before` read `index` of a kept operation stands for, if its sources are swapped.
inline std::size_t swappedRead(const Op &before, std::size_t index) {
  if (index >= std::size_t{before.firstSource} + before.secondSource)
    return index;
  return index < before.secondSource ? before.firstSource + index : index - before.secondSource;
}

} // namespace mirscope::check
