/// Gives registers their cells, and appends decoded operations to a program.
#pragma once

#include "check/wave/program.h"

#include <unordered_map>

namespace mirscope::wave {

/// The dwords of one operand.
using Words = std::vector<Access>;

/// The cells of the temporaries of one instruction, by number.
using Temporaries = std::array<Words, 5>;

class Builder {
public:
  /// `perLane` has the virtual registers that hold a value for each lane whatever their class.
  Builder(Program &program, std::set<std::uint32_t> perLane);

  /// The operation, and the conversions that its operands need.
  void add(Row row, const isa::Decoded &decoded, const isa::Operation &operation,
           Temporaries &temporaries);
  /// Converts between masks, `vreg_1` and SCC as a COPY does.
  void move(Row row, const isa::Semantics &semantics, const Words &to, Words from);
  void branch(Row row, const isa::Operation &operation, const Words &tested);

  /// Of anything but a temporary.
  Words words(const isa::Term &term);
  Words words(const isa::Term &term, Temporaries &temporaries);
  /// Fresh cells with the shape of `model`.
  Words temporaryLike(Words model);

  /// Once every register has its cells: fills in the empty `Undefine` that follows each call.
  void addCallClobbers();
  /// Marks a return to a caller. Once every register has its cells, `addHandedBack` makes each such
  /// operation read those that the caller may want kept.
  void handBack(Row row);
  void addHandedBack();
  void addResults(Row row, const std::vector<Reg> &dwords);

private:
  struct VirtualCells {
    CellIndex first{};
    unsigned count = 0;
    bool isVector = false;
  };

  Op &emit(Row row, const isa::Semantics &semantics, const Words &reads, const Words &writes);
  Words input(Row row, const isa::Operation &operation, const isa::Term &term, Words cells);
  void addMoves(Row row, const isa::Decoded &decoded, const isa::Operation &operation,
                Temporaries &temporaries);
  void addCompare(Row row, isa::Semantics semantics, const Words &writes);
  void addPlain(Row row, isa::Semantics semantics, const Words &writes);
  void addComputed(Row row, const isa::Operation &operation, std::span<const isa::Term> inputs,
                   Words writes);

  void addExact(Row row, const isa::Decoded &decoded, const isa::Operation &operation,
                const Words &writes);

  void placeVirtual(const isa::Term &term, Words &words);
  CellIndex addCell(const Cell &cell);
  CellIndex physicalCell(Reg dword, bool isVector);
  Cell startingCell(Reg dword, bool isVector) const;
  CellIndex constantCell(Word word);
  Access undefined() { return {{}, constantCell(Word::unknown())}; }
  bool isScc(const Words &words) const;

  Program &program_;
  std::set<std::uint32_t> perLane_;
  std::vector<Reg> liveIns_;
  /// The stack pointer, frame pointer, scratch descriptor and reserved temporaries.
  std::vector<Reg> frameRegisters_;
  FlatMap<Reg, CellIndex> physicalCells_;
  NumberMap<VirtualCells> virtualCells_;
  FlatMap<std::uint64_t, CellIndex> constantCells_;
  CellIndex live_{};
  /// The words of each input of the operation at hand.
  std::vector<Words> inputs_;
};

} // namespace mirscope::wave
