/// One line of MIR, taken apart without LLVM.
///
///   dead %3.sub0:vreg_64 = nsw V_ADD_U32_e32 5, killed $vgpr1, implicit $exec :: (load (s32))
///   `-- operand 0 -----'       `- opcode --' 1  `----- 2 ---'  `----- 3 ----'    `- memory -'
///
/// Operands have LLVM's numbers. Parsing never fails: what is not understood becomes an `Other`
/// operand that keeps its text.
#pragma once

#include "mir/ids.h"
#include "mir/register.h"

#include <bit>
#include <string_view>
#include <vector>

namespace mirscope {

enum class OperandKind : std::uint8_t {
  Register,
  Immediate,
  /// `%bb.N`.
  Block,
  /// `%stack.N`.
  StackSlot,
  /// `%subreg.sub0`, in REG_SEQUENCE and its kin.
  SubRegIndex,
  /// `csr_amdgpu` or `CustomRegMask(...)`, on a call.
  RegMask,
  Other
};

struct Operand {
  OperandKind kind = OperandKind::Other;
  bool isDef : 1 = false;
  bool isImplicit : 1 = false;
  bool isUndef : 1 = false;
  bool isDead : 1 = false;
  bool isKill : 1 = false;
  bool isEarlyClobber : 1 = false;
  bool isRenamable : 1 = false;
  /// Reads a value made earlier in the same bundle.
  bool isInternal : 1 = false;
  /// Only where the text says `(tied-def N)`; `OperandInfo::tiedTo` has the opcode's own ties.
  bool isTied : 1 = false;
  std::uint8_t tiedDef = 0;
  /// Where the operand stands in the line: its flags from `begin`, its value from `valueBegin`.
  std::uint32_t begin = 0;
  std::uint32_t valueBegin = 0;
  std::uint32_t end = 0;
  std::uint64_t payload = 0;

  bool isReg() const { return kind == OperandKind::Register; }
  bool isUse() const { return isReg() && !isDef; }
  bool isImm() const { return kind == OperandKind::Immediate; }
  /// For `Register` and `StackSlot`; for `SubRegIndex`, the part of `%0` that it would name.
  Reg reg() const { return std::bit_cast<Reg>(payload); }
  std::int64_t imm() const { return std::bit_cast<std::int64_t>(payload); }
  BlockNumber block() const { return idAt<BlockNumber>(payload); }
};

/// What the memory operands of an instruction say.
struct MemoryAccess {
  /// With whom an atomic synchronises.
  enum class Scope : std::uint8_t { Wave, Group, Device };

  /// In `into %stack.3 + 8`, the 3 and the 8.
  std::uint32_t slotNumber = 0;
  std::uint16_t slotOffset = 0;
  bool namesSlot : 1 = false;
  /// Volatile or atomic.
  bool isOrdered : 1 = false;
  /// It only loads what never changes.
  bool isInvariant : 1 = false;
  bool isVolatile : 1 = false;
  bool isAtomic : 1 = false;
  bool acquires : 1 = false;
  bool releases : 1 = false;
  Scope scope : 2 = Scope::Wave;
  /// It orders only the accesses to its own address space.
  bool isOfOneSpace : 1 = false;
  /// By its address spaces. Both hold of a flat address, and where there is no memory operand.
  bool mayBeLds : 1 = true;
  bool mayBeMemory : 1 = true;
  bool hasAliasScopes : 1 = false;

  std::optional<Reg> slot() const {
    return namesSlot ? std::optional(Reg::stackSlot(slotNumber)) : std::nullopt;
  }
};

/// Views into the line that was parsed, which must outlive this.
struct Syntax {
  std::string_view line;
  std::string_view opcode;
  /// What follows ` :: `.
  std::string_view memory;
  MemoryAccess access;
  /// Without `debug-location` and the other trailing annotations.
  std::vector<Operand> operands;

  /// `killed %3.sub0:vreg_64`
  std::string_view text(const Operand &operand) const {
    return line.substr(operand.begin, operand.end - operand.begin);
  }
  /// `%3.sub0:vreg_64`
  std::string_view valueText(const Operand &operand) const {
    return line.substr(operand.valueBegin, operand.end - operand.valueBegin);
  }
  /// `vreg_64`; for generic MIR the bank (`vgpr`) or `_`. Empty where the operand has none.
  std::string_view regClass(const Operand &operand) const;
  /// The generic type, such as `s32`, `p1` or `<2 x s16>`. Empty where the operand has none.
  std::string_view type(const Operand &operand) const;
};

Syntax parseInstruction(std::string_view line);

} // namespace mirscope
