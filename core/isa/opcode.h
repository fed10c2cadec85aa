/// What an opcode is, going by its name, so that it serves the opcodes of other releases too.
///
///   V_SUBREV_U32_e64    a `Computed` V_SUB_U32, with its first two sources swapped
///   S_ANDN2_B64_term    `Logic` on two dwords
///
/// The tables are in `opcode_tables.cpp`, where a new opcode is one word.
#pragma once

#include "isa/operation.h"
#include "support/enum_set.h"

namespace mirscope::isa {

/// Opcodes of one form are decoded alike.
enum class Form : std::uint8_t {
  /// Marks something, and does nothing to values.
  Marker,
  ImplicitDef,

  Copy,
  Move,
  Phi,
  RegSequence,
  InsertSubreg,
  ExtractSubreg,
  PackedMove,
  Swap,
  InitM0,
  SpillPseudo,
  /// A spill where its memory operand names a spill slot.
  ScratchAccess,
  ReadFirstLane,
  ReadLane,
  WriteLane,
  /// Two opcodes that are issued together.
  Dual,

  /// These make a constant in a shorter encoding, where their input is one.
  ShortConstant,
  Complement,
  BitReverse,
  GenericConstant,

  Select,
  ConditionalMove,
  LaneSelect,
  SetInactive,
  IndexedRead,
  IndexedWrite,
  SetIndex,

  Logic,
  SaveExec,
  WriteExec,
  WholeQuads,
  Compare,

  Branch,
  IndirectBranch,
  UndefinedBranch,
  Waterfall,
  Trap,
  If,
  Else,
  IfBreak,
  Loop,
  EndControlFlow,
  LiveMask,
  KillByMask,
  KillByCompare,
  EarlyTerminate,
  InitExec,
  InitExecFromInput,
  EnterWholeWave,
  ExitWholeWave,
  TailCall,

  InlineAssembly,
  Computed
};

enum class Quirk : std::uint8_t {
  /// Has a `_term` name, and may stand among the terminators.
  TerminatorCopy,
  Vector,
  /// What it leaves in SCC is for its lowering to decide.
  ClobbersScc,
  /// Names SCC as an input only for the lone wave, in which it sets nothing.
  IgnoresScc,
  /// Names EXEC as a result, and leaves it as it was.
  KeepsExec,
  WholeWave,
  NeedsWholeWave,
  UsesQuads,
  /// Sets up EXEC at the top of its block, wherever it stands.
  SetsUpExec,
  /// Moves an SGPR to or from the lane that it is spilled in.
  LaneSpill,
  /// Moves those of 32 registers that a mask picks.
  BlockTransfer,
  /// Its work is to wait, to order memory or to set a mode.
  Unmodelled,
  OrdersMemory,
  /// Has a literal as a source, which with `ShortLiteral` has 16 bits.
  Literal,
  ShortLiteral,
  SwapsSources,
  /// Its first two sources commute, though LLVM says so of only some of its encodings.
  Commutes,
  /// LLVM also calls an opcode commutable where it has a twin that takes its sources reversed.
  NeverCommutes,
  /// Its last scalar source is a carry or a selector, of one bit a lane.
  ReadsMask,
  /// Its implicit operands are inputs and results, not marks of liveness.
  UsesImplicit,
  /// Its `op_sel` bits pick the dwords of a source.
  PackedDwords,
  WideAddend,
  LoadsDwords,
  CrossLane,
  Diverges,
  TestsResult,
  /// Lane masks and the loops over lanes are made with it, so even stand-ins get its arithmetic.
  MakesMasks,
  Expanded,
  EndsProgram,
  /// Its explicit operands are what it returns.
  ReturnsOperands,
  /// Puts back the EXEC of its first operand before it leaves.
  RestoresExec
};

struct Opcode {
  /// Without its encoding, and the same for the spellings of one operation.
  std::string name;
  std::uint32_t nameHash = 0;
  Form form = Form::Computed;
  EnumSet<Quirk> quirks;
  /// As far as the name says.
  Effect effect = Effect::None;
  /// What `Semantics::variant` is for its form.
  std::uint8_t variant = 0;
  NumberType type = NumberType::Unsigned;
  /// The width that the name ends in.
  unsigned bits = 32;
  /// What a branch tests.
  RegFile tested = RegFile::None;
  /// The pass that must leave none of it; empty where there is no such pass.
  std::string_view expander;
  /// For `Dual`.
  std::array<std::string, 2> halves;

  bool has(Quirk quirk) const { return quirks.has(quirk); }
  unsigned dwords() const { return bits == 64 ? 2 : 1; }
  /// Whether it may move a register or a slot unchanged.
  bool mayMove() const { return form >= Form::Copy && form <= Form::Dual; }
  /// Whether it is a copy or a hardware move, whatever it reads.
  bool isMove() const {
    return form == Form::Copy || form == Form::Move || form == Form::PackedMove;
  }
  /// Whether its operations may work on lane masks.
  bool mayMakeMask() const {
    return (form >= Form::Logic && form <= Form::ExitWholeWave) ||
           (isMove() && !has(Quirk::Vector)) || form == Form::ShortConstant ||
           form == Form::GenericConstant;
  }
  bool mayRestoreExec() const { return form == Form::EndControlFlow || is(Form::Logic, Logic::Or); }
  bool is(Form wanted, Logic logic) const { return form == wanted && variant == indexOf(logic); }
  bool branchesIf(RegFile file, Condition condition) const {
    return tested == file && variant == indexOf(condition);
  }
};

/// Valid for the life of the calling thread.
const Opcode &describe(std::string_view opcode);
/// A generic intrinsic of structured control flow counts as the pseudo that it becomes.
const Opcode &describe(const Instr &instr);

/// Whether this is a DPP form of a reversed opcode, in which the hardware is reported to shuffle
/// the source that LLVM takes for the unshuffled one. AMD's manuals are silent on it.
bool shufflesOtherSource(const Opcode &opcode, unsigned generation);

bool expandsPseudos(std::string_view pass);

/// What a walk over every instruction asks, with no look-up.
inline bool isGeneric(std::string_view opcode) { return opcode.starts_with("G_"); }
inline bool isPhi(std::string_view opcode) { return opcode == "PHI" || opcode == "G_PHI"; }
inline bool isPlainCopy(std::string_view opcode) { return opcode == "COPY"; }
inline bool isNop(std::string_view opcode) { return opcode.find("_NOP") != std::string_view::npos; }
inline bool isImplicitDef(std::string_view opcode) { return opcode == "IMPLICIT_DEF"; }
inline bool isKillMarker(std::string_view opcode) { return opcode == "KILL"; }
inline bool isBundleHeader(std::string_view opcode) { return opcode == "BUNDLE"; }
inline bool isSpillPseudo(std::string_view opcode) { return opcode.starts_with("SI_SPILL_"); }
/// These take text that begins with the opcode, too.
inline bool isDebug(std::string_view text) { return text.starts_with("DBG_"); }
inline bool isInlineAssembly(std::string_view text) { return text.starts_with("INLINEASM"); }
bool startsLikeOpcode(std::string_view text);
/// Whether a line with this start may have a call's register mask further on.
inline bool mayCall(std::string_view start) { return start.find("SI_") != std::string_view::npos; }

/// The shortest piece of inline assembly, for operands to follow.
inline constexpr std::string_view emptyAssembly = "INLINEASM &\"\", 1";

/// Without the suffix that a pass changes when it shrinks an instruction or makes it a terminator.
std::string_view stemOf(std::string_view opcode);

} // namespace mirscope::isa
