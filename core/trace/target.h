/// What a trace knows of the target, so that nothing but the worker needs LLVM. A table holds only
/// the opcodes, classes and masks that its run uses; a name that is missing is unknown.
#pragma once

#include "trace/register.h"

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace mirscope {

/// Files store these by name; see `target.cpp`.
enum class Trait : std::uint8_t {
  Terminator,
  Branch,
  ConditionalBranch,
  IndirectBranch,
  Barrier,
  Return,
  Call,
  MayLoad,
  MayStore,
  SideEffects,
  Commutable,
  Convergent,
  Pseudo,
  /// Emits no code.
  Meta,
  MoveImmediate,
  MoveRegister,
  Rematerializable,
  Compare,
  /// A GlobalISel `G_` opcode.
  Generic,
  Salu,
  Valu,
  Smem,
  Vmem,
  Lds,
  Export,
  Dpp,
  Sdwa,
  /// MFMA and the AGPR moves.
  Mai,
  Wqm,
  DisableWqm,
  Spill,
  Atomic
};

class Traits {
public:
  bool has(Trait trait) const { return (bits_ & bit(trait)) != 0; }
  void add(Trait trait) { bits_ |= bit(trait); }
  std::vector<std::string> names() const;
  /// Ignores a name that it does not know.
  void add(std::string_view name);

  bool operator==(const Traits &) const = default;

private:
  static std::uint64_t bit(Trait trait) { return std::uint64_t{1} << static_cast<unsigned>(trait); }
  std::uint64_t bits_ = 0;
};

struct OperandInfo {
  /// The class that the opcode demands, in lower case; empty where it demands none.
  std::string regClass;
  /// The result that this input shares its register with.
  std::optional<unsigned> tiedTo;

  bool operator==(const OperandInfo &) const = default;
};

struct OpcodeInfo {
  Traits traits;
  /// The explicit operands, results first.
  std::vector<OperandInfo> operands;
  /// The registers that every instance reads or writes, as MIR writes them.
  std::vector<std::string> implicitUses;
  std::vector<std::string> implicitDefs;

  bool operator==(const OpcodeInfo &) const = default;
};

struct RegClassInfo {
  Bank bank = Bank::Unknown;
  /// 1 for `vreg_1`.
  unsigned bits = 0;

  bool operator==(const RegClassInfo &) const = default;
};

struct NameHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view name) const {
    return std::hash<std::string_view>{}(name);
  }
};
/// A map from names that can be searched with a `string_view`.
template <class Value>
using ByName = std::unordered_map<std::string, Value, NameHash, std::equal_to<>>;

/// The value under `name`, or null.
template <class Value> const Value *lookUp(const ByName<Value> &map, std::string_view name) {
  const auto found = map.find(name);
  return found == map.end() ? nullptr : &found->second;
}

struct TargetTable {
  ByName<OpcodeInfo> opcodes;
  /// In lower case, as MIR writes them.
  ByName<RegClassInfo> classes;
  /// For each call mask such as `csr_amdgpu`, the 32-bit registers that it preserves.
  ByName<std::vector<std::string>> regMasks;
};
using TargetRef = std::shared_ptr<const TargetTable>;

/// The processor as one function sees it. What is empty is unknown.
struct Subtarget {
  std::string triple;
  std::string cpu;
  /// The features that are on, by their `-mattr` names.
  std::vector<std::string> features;
  std::optional<unsigned> waveSize;
  /// How many registers of each bank the allocator may use in this function.
  std::optional<unsigned> sgprLimit;
  std::optional<unsigned> vgprLimit;
  std::optional<unsigned> agprLimit;

  bool operator==(const Subtarget &) const = default;
};

} // namespace mirscope
