/// Gives registers their cells and appends operations to a program, one instruction at a time.
///
///   builder.begin(row);
///   builder.move(builder.write(0), builder.read(1));
#pragma once

#include "check/wave/program.h"

#include <functional>

namespace mirscope::wave {

/// The dwords of one operand.
using Words = std::vector<Access>;

Words operator+(Words first, const Words &second);

namespace truth {
inline constexpr std::uint8_t both = 0b1000;
inline constexpr std::uint8_t either = 0b1110;
inline constexpr std::uint8_t differ = 0b0110;
inline constexpr std::uint8_t firstOnly = 0b0100;
} // namespace truth

class Builder {
public:
  Builder(Program &program, std::set<std::uint32_t> spillSlots);

  Program &program() { return program_; }
  const Listing &listing() const { return *program_.listing; }
  unsigned maskWords() const { return program_.waveSize / 32; }

  void begin(Row row);
  Row row() const { return row_; }
  const Syntax &syntax() const { return *syntax_; }
  const Operand &operand(unsigned index) const { return syntax_->operands[index]; }
  /// How many operands come before the implicit ones.
  unsigned explicitOperands() const { return explicitOperands_; }
  const OpcodeInfo *info() const { return listing().opcodeInfo(row_); }
  bool has(Trait trait) const { return listing().has(row_, trait); }

  /// `size` is for what has none of its own: a constant, a symbol or a special register.
  Words read(unsigned index, unsigned size = 1);
  /// Cut or padded to exactly `size` dwords.
  Words readSized(unsigned index, unsigned size);
  Words write(unsigned index, unsigned size = 1);
  Words words(Reg reg, unsigned size = 1);
  Words exec() { return words(Reg::physical(RegFile::Exec, 0, maskWords())); }
  Words vcc() { return words(Reg::physical(RegFile::Vcc, 0, maskWords())); }
  Words scc() { return words(Reg::physical(RegFile::Scc, 0)); }
  /// The lanes that no kill has ended.
  Words live() const { return live_; }
  Words constant(std::int64_t value, unsigned size);
  Words undefined(unsigned size);
  Words temporary(unsigned size);
  /// Fresh cells with the shape of `model`.
  Words temporaryLike(const Words &model);
  Words slot(Reg slot, unsigned firstDword, const Words &data);
  /// Reads `mask` as one bit in each lane.
  static Words laneBit(const Words &mask);

  bool isSpillSlot(Reg slot) const { return spillSlots_.contains(slot.number); }
  /// The stack pointer, frame pointer, scratch descriptor and reserved temporaries.
  bool isFrameRegister(Reg reg) const;
  /// Whether the function turns on all lanes itself, as it does from `si-wqm` on.
  bool setsWholeWave();

  /// The result is valid until the next operation is added.
  Op &emit(Action action, const Words &reads, const Words &writes, std::uint8_t variant = 0);
  /// Makes the last operation the one that stands for the instruction.
  Op &makeMain();
  /// Converts between masks, `vreg_1` and SCC as a COPY does.
  Op &move(const Words &to, const Words &from);
  Op &logic(std::uint8_t table, const Words &to, const Words &a, const Words &b);
  Op &branch(Condition condition, const Words &tested, std::optional<BlockIndex> target);

  /// A control-flow pseudo branches on EXEC only after the copies that follow it in its block.
  void deferBranch(Condition condition, BlockIndex target);
  void addDeferredBranch();

  /// Called before each branch is added.
  std::function<void()> beforeBranch;

private:
  struct VirtualCells {
    CellIndex first{};
    RegInfo info;
  };

  struct DeferredBranch {
    Row row;
    Condition condition;
    BlockIndex target;
  };

  CellIndex addCell(const Cell &cell);
  CellIndex physicalCell(Reg dword);
  CellIndex constantCell(Word word);
  Words virtualWords(Reg reg, unsigned size);
  Words symbol(std::string_view text, unsigned size);

  Program &program_;
  std::set<std::uint32_t> spillSlots_;
  std::vector<Reg> liveIns_;
  std::vector<Reg> frameRegisters_;
  std::unordered_map<Reg, CellIndex> physicalCells_;
  std::unordered_map<std::uint32_t, VirtualCells> virtualCells_;
  std::unordered_map<std::uint64_t, CellIndex> constantCells_;
  Words live_;
  std::optional<bool> setsWholeWave_;
  std::optional<DeferredBranch> deferred_;
  Row row_{};
  const Syntax *syntax_ = nullptr;
  unsigned explicitOperands_ = 0;
};

} // namespace mirscope::wave
