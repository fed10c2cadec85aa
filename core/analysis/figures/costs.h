/// What a function costs: its registers as allocated, its scratch, its size, and its loops.
///
///   function   SGPRs   VGPRs   AGPRs   scratch   waves   bytes   ...
///   gemm          22     128      64         0       2    2908
///
/// A figure that cannot be known is empty, never 0.
#pragma once

#include "trace/trace.h"

#include <array>

namespace mirscope {

/// Those that matter most come first.
enum class Cost : std::uint8_t {
  Waves,
  Scratch,
  /// Dwords spilled or reloaded.
  LoopSpills,
  /// Dwords moved from one register file to another.
  LoopCrossings,
  Vgprs,
  Agprs,
  /// With VCC and the others that the hardware adds.
  Sgprs,
  Bytes,
  Instrs
};

constexpr bool isOfRegisters(Cost cost) {
  return cost == Cost::Waves || (cost >= Cost::Vgprs && cost <= Cost::Sgprs);
}

struct CostRow {
  Cost cost;
  /// In JSON, over a column, and in a sentence.
  std::string_view key;
  std::string_view title;
  std::string_view name;
};

inline constexpr auto costTable = std::to_array<CostRow>(
    {{Cost::Waves, "occupancy", "waves", "waves"},
     {Cost::Scratch, "scratch", "scratch", "bytes of scratch"},
     {Cost::LoopSpills, "spills_in_loops", "loop spills", "dwords spilled or reloaded in loops"},
     {Cost::LoopCrossings, "cross_bank_in_loops", "loop moves", "cross-bank dwords in loops"},
     {Cost::Vgprs, "vgpr", "VGPRs", "VGPRs"},
     {Cost::Agprs, "agpr", "AGPRs", "AGPRs"},
     {Cost::Sgprs, "sgpr", "SGPRs", "SGPRs"},
     {Cost::Bytes, "code_size", "bytes", "bytes of code"},
     {Cost::Instrs, "instructions", "instrs", "instructions"}});

struct Costs {
  std::array<std::optional<unsigned>, costTable.size()> values;
  /// A shader is one too. Empty where that is not known.
  std::optional<bool> isKernel;
  /// Whether the registers, scratch and waves are the compiler's own, which take in the callees.
  bool arePrinted = false;

  std::optional<unsigned> &operator[](Cost cost) { return values.at(indexOf(cost)); }
  std::optional<unsigned> operator[](Cost cost) const { return values.at(indexOf(cost)); }
};

/// How much worse `b` is, or below 0 better. It is 0 where either lacks the figure.
std::int64_t worsening(Cost cost, const Costs &a, const Costs &b);

/// The figures in the comments of assembly, by function.
using PrintedCosts = std::map<std::string, Costs, std::less<>>;

/// All but those that a finished run has removed or left without machine code, as after inlining.
std::vector<FunctionIndex> emittedFunctions(const Run &run);

/// After the last pass. `printed` is of the same run. Without assembly, registers and waves are
/// counted in the MIR once it is allocated.
Costs findFinalCosts(const Run &run, FunctionIndex function, const PrintedCosts &printed);

/// The nearest that MIR has to each figure, to find the pass that changes one. Before allocation,
/// registers and waves go by the pressure. Scratch is the stack objects, and bytes are
/// instructions.
class CostsByPass {
public:
  /// `run` must outlive this.
  CostsByPass(const Run &run, FunctionIndex function) : run_(run), function_(function) {}

  std::optional<unsigned> after(PassIndex pass, Cost cost);

private:
  const Run &run_;
  FunctionIndex function_;
  std::map<const Snapshot *, Costs> ofCode_;
  std::map<const Snapshot *, Costs> ofRegisters_;
};

} // namespace mirscope
