/// What a trace knows of the target, so that nothing but the worker needs LLVM. A table holds only
/// the opcodes, classes and masks that its run uses; a name that is missing is unknown.
#pragma once

#include "mir/register.h"
#include "support/enum_set.h"
#include "support/shared.h"

#include <algorithm>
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
using Traits = EnumSet<Trait>;

std::vector<std::string_view> traitNames(Traits traits);
std::optional<Trait> traitNamed(std::string_view name);

/// What an explicit operand is for, after LLVM's names for operands. Files store these by name too.
enum class OperandRole : std::uint8_t {
  None,
  Src0,
  Src1,
  Src2,
  Src0Modifiers,
  Src1Modifiers,
  Src2Modifiers,
  /// `imm` or `simm16`.
  Literal,
  /// What the lanes of a DPP instruction keep where they have no neighbour.
  Old,
  Offset,
  /// A cache policy or a wait, on which no value depends.
  Hint,
  /// The EXEC of a chain call, or the registers of a block spill.
  Mask,
  Clamp,
  /// `omod`.
  Scale,
  /// `op_sel`, `neg_lo` and their kin, whose meaning MIR keeps in the modifiers of each source.
  Mirror,
  /// The truth table of V_BITOP3.
  TruthTable,
  /// These four are SDWA's.
  ResultSelect,
  ResultRest,
  Src0Select,
  Src1Select,
  /// These four are DPP's.
  LanePattern,
  RowMask,
  BankMask,
  BoundControl,
  /// `vaddr` or `addr`.
  Address,
  /// `saddr` or `sbase`.
  ScalarAddress,
  ScalarOffset,
  Resource,
  Data
};

std::string_view operandRoleName(OperandRole role);
/// `None` for a name that it does not know.
OperandRole operandRoleNamed(std::string_view name);

struct OperandInfo {
  /// The class that the opcode demands, in lower case; empty where it demands none.
  std::string regClass;
  /// The result that this input shares its register with.
  std::optional<unsigned> tiedTo;
  OperandRole role = OperandRole::None;
  /// Of the number that a constant here stands for, or of each in a vector; 0 where unknown.
  unsigned elementBits = 0;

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
  Shared<std::vector<std::string>> features;
  std::optional<unsigned> waveSize;
  /// How many registers of each bank the allocator may use in this function.
  std::optional<unsigned> sgprLimit;
  std::optional<unsigned> vgprLimit;
  std::optional<unsigned> agprLimit;

  bool has(std::string_view feature) const { return std::ranges::count(*features, feature) > 0; }
  bool operator==(const Subtarget &) const = default;
};

} // namespace mirscope
