/// The life of one instruction, latest first, from the assembly back to the IR.
///
///   postrapseudos   v1 = V_ACCVGPR_READ a1     1 of 16 that replace the COPY      inferred
///   virtregrewriter v[0:15] = COPY a[0:15]     operands change                    captured
///   greedy,2        %9 = COPY %7               inserted: split                    captured   born
///   register-coal.  %7 = V_MFMA ...            operands change                    captured   value
///   amdgpu-isel     %5 = V_MFMA ...            selected from the IR               captured   value
///
/// A copy, spill or reload that stands for no earlier instruction is born where it was inserted,
/// and the history goes on with the instruction that computed the value that it moves.
#pragma once

#include "analysis/decisions/story.h"
#include "analysis/figures/sources.h"
#include "analysis/history/ir_origin.h"
#include "analysis/history/wait_origins.h"

#include <stop_token>

namespace mirscope {

enum class HistoryEvent : std::uint8_t {
  /// It was in the input, or in the first MIR that the trace has.
  Read,
  Selected,
  Inserted,
  Cloned,
  Replaced,
  PhiCopy,
  /// Not an edit: from here back, the history is that of the moved value.
  Computes,
  /// Not an edit: the coalescer left this copy.
  Kept,
  Changed,
  Moved,
  Erased
};

/// "read", "selected", "inserted", "cloned", "replaced", "phi-copy", "computes", "kept", "changed",
/// "moved" or "erased".
std::string_view historyEventName(HistoryEvent event);

struct HistoryStep {
  PassIndex pass{};
  HistoryEvent event = HistoryEvent::Changed;
  /// As the pass left it, or found it if it erased it. Lives as long as the trace.
  const Instr *instr = nullptr;
  /// Compact.
  std::string text;
  std::string sentence;
  /// Of the link between this step and the one before it in time.
  Provenance provenance = Provenance::Captured;
  /// Null where the edit raised no event in LLVM, as one to operands does not.
  CallStackRef stack;
  /// Only flags, classes or other details changed, which compact text hides.
  bool minor = false;
};

struct History {
  /// Never empty.
  std::vector<HistoryStep> steps;
  /// The position in `steps` of the instruction's birth. Those after it are of the moved value.
  std::size_t birth = 0;
  /// The pass that printed the assembly, and its lines that came of the instruction.
  std::optional<PassIndex> printer;
  std::vector<std::size_t> assemblyLines;
  /// For a wait, of its latest version.
  std::vector<WaitOrigin> counters;
  /// Of the oldest step.
  IrOrigin ir;
  /// `kernel.cl:12:5`; empty where no version has a debug location. A spill or a reload has that of
  /// its value.
  std::string source;
  /// The same in the user's terms: `acc, kernel.cl:12`.
  SourceName name;
  /// What each allocator decided about the register that was asked for, else about all that a move
  /// names, else about the results.
  std::vector<AllocationStory> stories;
  /// `Born in greedy,2 (SplitEditor::buildCopy), then replaced in postrapseudos.`
  std::string summary;
};

/// Of the instruction `id`, looked for after `pass`, then in the nearest passes around it. Empty
/// where it outlived no pass.
std::optional<History> findHistory(const Run &run, FunctionIndex function, PassIndex pass,
                                   InstrId id, std::optional<Reg> reg = {},
                                   const std::stop_token &stop = {});

} // namespace mirscope
