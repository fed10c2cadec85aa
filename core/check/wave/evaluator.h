/// The results of one operation, from the values that it read.
///
/// With real values, each computation that has a formula gives its true result. A comparison of
/// stand-ins has no true answer, so it gets one from a hash of the two. The answer is the same
/// however the question is put: `a < b`, `b > a` and `!(a >= b)` agree, and so do a comparison with
/// zero and the SCC of the instruction that made the value.
#pragma once

#include "check/wave/launch.h"
#include "check/wave/program.h"

namespace mirscope::wave {

/// What an operation does to the provenance of its results.
struct Role {
  Marks adds = 0;
  /// What an opaque result takes over from its inputs.
  Marks inherits = mark::tainted;
};

struct Conventions {
  /// A copy of SCC is a lane mask, as SelectionDAG means it, and not 0 or 1.
  bool sccCopiesAreMasks = false;
  /// The side before the pass, which promises nothing of dead registers and of lanes that are off.
  bool isReference = false;
  /// New code gives stand-ins even where it reads something undefined, as the code that it replaces
  /// read something undefined too, and may have used it for fewer results.
  bool rewritesIgnoreUndefined = false;
  /// What a load gives depends on the stores, calls, fences and barriers that ran before it.
  bool ordersMemory = false;
  /// After a write to memory that is not modelled, every load gives a stand-in. The other side may
  /// know what was written.
  bool forgetsMemory = false;
  /// What a call returns is an input like any other: the Nth call gives the same on both sides, and
  /// no pass knows anything of it.
  bool trustsCalls = false;
  /// After the pass, a register that is read with `undef` gives what it holds.
  bool ignoresUndefFlags = false;
  isa::FloatRules floats;
};

/// One run of one operation.
struct Instance {
  OpIndex index{};
  const Op &op;
  LaneMask exec = 0;
  std::span<Value> in;
  std::span<Value> out;
};

/// In one lane, and without its shuffle.
void applyCalculation(const isa::Calculation &calculation, std::span<const Word> in,
                      std::span<Word> out, const Conventions &conventions, unsigned lane);

class Evaluator {
public:
  Evaluator(const Program &program, const Launch &launch, Conventions conventions,
            ValueStore &store)
      : program_(program), launch_(launch), conventions_(conventions), store_(store) {}

  void evaluate(const Instance &instance, Role role);
  /// Tells apart the points that a store, call, fence or barrier lies between.
  std::uint32_t memoryEpoch() const { return memoryEpoch_; }
  void orderMemory(const Op &op) {
    memoryEpoch_ += conventions_.ordersMemory ? op.identity | 1U : 0;
  }

  /// 0, 1 or undefined. `values` are one or two scalar dwords.
  Word isNotZero(std::span<const Value> values) const;
  /// What a scalar instruction sees of a value.
  Word scalar(Value value, LaneMask exec) const;

private:
  /// A number of one or two dwords.
  struct Number {
    std::uint64_t bits = 0;
    std::uint64_t undefined = 0;
    Marks provenance = 0;
    bool isExact = true;
    unsigned width = 0;
    std::uint32_t modifiers = 0;

    void append(Word word);
  };
  /// Lanes in which no input of an opaque operation changes, and the hash of those inputs.
  struct Region {
    LaneMask lanes = 0;
    std::uint32_t hash = 0;
    Marks marks = 0;
    bool isUndefined = false;
  };
  struct Mask {
    LaneMask bits = 0;
    LaneMask undefined = 0;
    Marks provenance = 0;

    Value dword(unsigned index) const;
  };

  Number number(std::span<const Value> values, unsigned lane) const;
  std::uint8_t relate(const Number &a, const Number &b, NumberType type) const;
  void logic(const Instance &instance);
  void select(const Instance &instance);
  void laneSelect(const Instance &instance);
  void compare(const Instance &instance, Role role);
  void readLane(const Instance &instance);
  void writeLane(const Instance &instance);
  void indexed(const Instance &instance);
  void wholeQuads(const Instance &instance);
  void toMask(const Instance &instance);
  void copyScc(const Instance &instance);

  void calculate(const Instance &instance, Role role);
  /// Returns the lanes that it writes.
  LaneMask shuffle(const isa::Shuffle &shuffle, LaneMask exec);
  void gatherCalculated(const Instance &instance, LaneMask lanes);

  bool isTrustedCall(const Op &op) const {
    return conventions_.trustsCalls && op.effect == Effect::Call;
  }
  void opaque(const Instance &instance, Role role);
  enum class Results : std::uint8_t { All, FirstDword };
  void findRegions(const Instance &instance, Role role, Results results = Results::All);
  Region mergedRegions(bool dependsOnLanes) const;
  Value opaqueResult(const Access &write, const Instance &instance);

  const Program &program_;
  const Launch &launch_;
  Conventions conventions_;
  ValueStore &store_;
  std::vector<Region> regions_;
  /// For a calculation: its inputs, those of one set of lanes, those sets, and the results of each.
  std::vector<Value> sources_;
  std::vector<Word> sourceWords_;
  std::vector<LaneMask> calculatedLanes_;
  std::vector<Word> calculated_;
  std::uint32_t memoryEpoch_ = 0;
  /// How often each volatile operation has run, by signature.
  std::unordered_map<std::uint32_t, std::uint32_t> volatileRuns_;
};

} // namespace mirscope::wave
