/// Global memory, LDS and scratch for a wave of real values.
///
/// Each lane sees what it stored itself. Where lanes race, or two pointers meet that have nothing
/// to do with each other, a compiler may assume that this does not happen, so what is read is
/// `loose`.
#pragma once

#include "check/wave/evaluator.h"
#include "check/wave/inputs.h"

namespace mirscope::wave {

enum class StepIndex : std::uint32_t {};

/// How many of each had run.
struct Fences {
  std::uint16_t barriers = 0;
  std::uint16_t acquires = 0;
  std::uint16_t releases = 0;

  bool operator==(const Fences &) const = default;
};

/// A load or a store by some lanes, at one address.
struct Touch {
  Location location;
  LaneMask lanes = 0;
  OpIndex op{};
  /// Only where every step is recorded.
  StepIndex step{};
  Fences fences;
};

/// What some lanes put into one aligned dword.
struct Stored {
  Location location;
  LaneMask lanes = 0;
  /// The bits that were written. Those of `word` are in their places.
  std::uint32_t written = 0;
  Word word;
  /// That of the address.
  Marks origin = 0;
  /// Volatile or atomic, so a later store does not make it needless.
  bool isOrdered = false;
  bool isSpill = false;
  /// Only where every step is recorded: the store, and the read that supplied the data.
  StepIndex step{};
  std::uint16_t read = 0;
};

struct MemoryLog {
  std::vector<Touch> touches;
  std::vector<Stored> stored;
  Fences fences;
  /// The provenance of all addresses but for `frame`, and `poison` where one was outside its
  /// object.
  Marks addressing = 0;
  /// A store went to an undefined address.
  bool hasWildStore = false;
};

class Memory {
public:
  Memory(const Program &program, const Inputs &inputs, ValueStore &store, bool isReference,
         MemoryLog &log)
      : program_(program), inputs_(inputs), store_(store), isReference_(isReference), log_(log) {}

  /// Of a `Load`, a `Store` or a `Wait`.
  void run(const Instance &instance, StepIndex step);
  /// Anything may have been written, so from here on a load gives a stand-in.
  void forget() { isForgotten_ = true; }
  template <class Visit> void eachValue(Visit visit) {
    for (auto &entry : dwords_)
      visit(entry.second.value);
  }

private:
  struct Dword {
    Value value;
    LaneMask writers = 0;
    Marks origin = 0;
    bool isContested = false;
  };
  struct Target {
    LaneMask lanes = 0;
    /// Empty where the address is undefined.
    std::optional<Location> location;
    Marks marks = 0;
  };

  void findTargets(const Instance &instance, StepIndex step);
  bool isStray(const Target &target, unsigned bytes) const;
  Marks originOf(const Target &target) const;
  Word initial(Location location) const;
  Value view(const Instance &instance, const Target &target, Location aligned);
  void load(const Instance &instance);
  void write(Stored stored);
  void store(const Instance &instance, StepIndex step);

  const Program &program_;
  const Inputs &inputs_;
  ValueStore &store_;
  bool isReference_;
  bool isForgotten_ = false;
  MemoryLog &log_;
  std::unordered_map<std::uint64_t, Dword> dwords_;
  std::vector<Target> targets_;
  std::vector<Piece> pieces_;
};

} // namespace mirscope::wave
