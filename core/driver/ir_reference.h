/// What the IR of a function does on some inputs, as LLVM's constant folder has it. The worker runs
/// the IR passes of a run again to find that out, so it costs nothing until a check asks.
///
///   IrReferences references(run, stop);
///   if (const auto reference = references.of(function)) ...
#pragma once

#include "trace/trace.h"

#include <deque>
#include <mutex>
#include <stop_token>

namespace mirscope {

struct IrWord {
  /// 0 where undefined.
  std::uint32_t bits = 0;
  /// Poison too.
  std::uint32_t undefined = 0;
  /// It comes from a call that cannot be evaluated, or other bits would be as right.
  bool isUnknown = false;
  bool isLoose = false;
};

/// What one store put into one aligned dword, in the order in which they ran.
struct IrStore {
  /// An `isa::Location::key`.
  std::uint64_t location = 0;
  std::uint32_t written = 0;
  IrWord word;
  bool isOrdered = false;
};

/// One work-item that ran to its end without undefined behaviour.
struct IrLane {
  /// One for each of `IrReference::arguments`.
  std::vector<std::uint32_t> arguments;
  std::uint32_t workItem = 0;
  std::vector<IrStore> stores;
  /// As the registers of the return hold it.
  std::vector<IrWord> returned;
  /// A branch or an address went by a value that is not certain.
  bool isUnsteady = false;
  /// It may write memory in ways that `stores` lacks.
  bool isOpen = false;
  /// It has effects that `stores` lacks, such as exports.
  bool doesMore = false;
  /// Only where they were asked for: the dwords that each instruction last gave.
  std::vector<IrWord> values;
};

/// Lanes that may share a wave.
struct IrWave {
  std::array<std::uint32_t, 3> workGroup{};
  /// Along Y and Z.
  std::array<std::uint32_t, 2> workItem{};
  /// The aligned dwords that were read, as they were at first.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> memory;
  std::vector<IrLane> lanes;
};

/// Where a dword of an argument arrives.
struct ArgumentPlace {
  enum class Kind : std::uint8_t { Sgpr, Vgpr, Stack };
  Kind kind = Kind::Vgpr;
  /// Of the register, or of the dword above the stack pointer.
  unsigned number = 0;
};

struct IrPassResult {
  enum class Kind : std::uint8_t { Differs, Same, PartlySame, NothingObserved };
  PassName name;
  Kind kind = Kind::Same;
  /// For `Differs`, a sentence with the numbers; otherwise why it is not `Same`.
  std::string text;
  /// The store or return that differs.
  std::string instruction;
};

inline constexpr std::string_view undefinedBehaviour =
    "the IR has undefined behaviour on the inputs that were tried";

struct IrReference {
  /// Of the IR that instruction selection is given.
  std::uint32_t textHash = 0;
  /// Why `waves` is empty.
  std::string obstacle;
  std::vector<ArgumentPlace> arguments;
  /// Some block was never reached.
  bool leavesCodeUnreached = false;
  std::vector<IrWave> waves;
  /// Of each IR pass that changed the function.
  std::vector<IrPassResult> passes;
};

class IrReferences {
public:
  /// Of the run, it needs only the header and the names of the functions.
  IrReferences(const Run &run, std::stop_token stop);

  /// Empty where the run is not one of the linked LLVM on IR, or gave other IR than it does now.
  /// Ask once for each function.
  std::optional<IrReference> of(const FunctionTrace &function);
  /// Runs the worker again, for `IrLane::values`.
  std::optional<IrReference> withValues(const FunctionTrace &function) const;

private:
  /// Packed, by function.
  using Answers = std::map<std::string, std::string, std::less<>>;
  using Names = std::set<std::string, std::less<>>;
  /// The worker holds the values of all the functions that it is asked about, so a library goes in
  /// parts.
  struct Part {
    Names names;
    std::mutex mutex;
    std::optional<Answers> answers;
  };
  Answers ask(const Names &names, bool wantsValues) const;

  RunHeader header_;
  std::stop_token stop_;
  std::deque<Part> parts_;
};

} // namespace mirscope
