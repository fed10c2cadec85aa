#include "import/banner.h"

#include "trace/text.h"

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

struct PassClass {
  std::string_view className;
  std::string_view legacyName;
};

/// The machine passes, so that `--pass` and comparisons work alike for both pass managers.
constexpr auto passClasses = std::to_array<PassClass>({
    {"AMDGPUISelDAGToDAGPass", "amdgpu-isel"},
    {"AMDGPUInsertDelayAluPass", "amdgpu-insert-delay-alu"},
    {"AMDGPULowerVGPREncodingPass", "amdgpu-lower-vgpr-encoding"},
    {"AMDGPUMarkLastScratchLoadPass", "amdgpu-mark-last-scratch-load"},
    {"AMDGPUPreloadKernArgPrologPass", "amdgpu-preload-kern-arg-prolog"},
    {"AMDGPUPrepareAGPRAllocPass", "amdgpu-prepare-agpr-alloc"},
    {"AMDGPUReserveWWMRegsPass", "amdgpu-reserve-wwm-regs"},
    {"AMDGPURewriteAGPRCopyMFMAPass", "amdgpu-rewrite-agpr-copy-mfma"},
    {"AMDGPUSetWavePriorityPass", "amdgpu-set-wave-priority"},
    {"AMDGPUWaitSGPRHazardsPass", "amdgpu-wait-sgpr-hazards"},
    {"BranchFolderPass", "branch-folder"},
    {"BranchRelaxationPass", "branch-relaxation"},
    {"DeadMachineInstructionElimPass", "dead-mi-elimination"},
    {"DetectDeadLanesPass", "detect-dead-lanes"},
    {"EarlyIfConverterPass", "early-ifcvt"},
    {"EarlyMachineLICMPass", "early-machinelicm"},
    {"EarlyTailDuplicatePass", "early-tailduplication"},
    {"ExpandPostRAPseudosPass", "postrapseudos"},
    {"FEntryInserterPass", "fentry-insert"},
    {"FinalizeISelPass", "finalize-isel"},
    {"FixupStatepointCallerSavedPass", "fixup-statepoint-caller-saved"},
    {"GCNCreateVOPDPass", "gcn-create-vopd"},
    {"GCNDPPCombinePass", "gcn-dpp-combine"},
    {"GCNNSAReassignPass", "amdgpu-nsa-reassign"},
    {"GCNPreRALongBranchRegPass", "amdgpu-pre-ra-long-branch-reg"},
    {"GCNPreRAOptimizationsPass", "amdgpu-pre-ra-optimizations"},
    {"GCNRewritePartialRegUsesPass", "rewrite-partial-reg-uses"},
    {"IRTranslatorPass", "irtranslator"},
    {"InitUndefPass", "init-undef"},
    {"InstructionSelectPass", "instruction-select"},
    {"LegalizerPass", "legalizer"},
    {"LiveDebugValuesPass", "livedebugvalues"},
    {"LocalStackSlotAllocationPass", "localstackalloc"},
    {"MachineBlockPlacementPass", "block-placement"},
    {"MachineCSEPass", "machine-cse"},
    {"MachineCopyPropagationPass", "machine-cp"},
    {"MachineLICMPass", "machinelicm"},
    {"MachineLateInstrsCleanupPass", "machine-latecleanup"},
    {"MachineSanitizerBinaryMetadataPass", "machine-sanmd"},
    {"MachineSchedulerPass", "machine-scheduler"},
    {"MachineSinkingPass", "machine-sink"},
    {"OptimizePHIsPass", "opt-phis"},
    {"PHIEliminationPass", "phi-node-elimination"},
    {"PeepholeOptimizerPass", "peephole-opt"},
    {"PostMachineSchedulerPass", "postmisched"},
    {"PostRAHazardRecognizerPass", "post-RA-hazard-rec"},
    {"PostRAMachineSinkingPass", "postra-machine-sink"},
    {"PostRASchedulerPass", "post-RA-sched"},
    {"ProcessImplicitDefsPass", "processimpdefs"},
    {"PrologEpilogInserterPass", "prologepilog"},
    {"RAGreedyPass", "greedy"},
    {"RegAllocFastPass", "regallocfast"},
    {"RegBankSelectPass", "regbankselect"},
    {"RegUsageInfoCollectorPass", "RegUsageInfoCollector"},
    {"RegUsageInfoPropagationPass", "reg-usage-propagation"},
    {"RegisterCoalescerPass", "register-coalescer"},
    {"RemoveLoadsIntoFakeUsesPass", "remove-loads-into-fake-uses"},
    {"RemoveRedundantDebugValuesPass", "removeredundantdebugvalues"},
    {"RenameIndependentSubregsPass", "rename-independent-subregs"},
    {"SIFixSGPRCopiesPass", "si-fix-sgpr-copies"},
    {"SIFixVGPRCopiesPass", "si-fix-vgpr-copies"},
    {"SIFoldOperandsPass", "si-fold-operands"},
    {"SIFormMemoryClausesPass", "si-form-memory-clauses"},
    {"SIInsertHardClausesPass", "si-insert-hard-clauses"},
    {"SIInsertWaitcntsPass", "si-insert-waitcnts"},
    {"SILateBranchLoweringPass", "si-late-branch-lowering"},
    {"SILoadStoreOptimizerPass", "si-load-store-opt"},
    {"SILowerControlFlowPass", "si-lower-control-flow"},
    {"SILowerI1CopiesPass", "si-i1-copies"},
    {"SILowerSGPRSpillsPass", "si-lower-sgpr-spills"},
    {"SILowerWWMCopiesPass", "si-lower-wwm-copies"},
    {"SIMemoryLegalizerPass", "si-memory-legalizer"},
    {"SIModeRegisterPass", "si-mode-register"},
    {"SIOptimizeExecMaskingPass", "si-optimize-exec-masking"},
    {"SIOptimizeExecMaskingPreRAPass", "si-optimize-exec-masking-pre-ra"},
    {"SIOptimizeVGPRLiveRangePass", "si-opt-vgpr-liverange"},
    {"SIPeepholeSDWAPass", "si-peephole-sdwa"},
    {"SIPostRABundlerPass", "si-post-ra-bundler"},
    {"SIPreAllocateWWMRegsPass", "si-pre-allocate-wwm-regs"},
    {"SIPreEmitPeepholePass", "si-pre-emit-peephole"},
    {"SIShrinkInstructionsPass", "si-shrink-instructions"},
    {"SIWholeQuadModePass", "si-wqm"},
    {"SelectionDAGISelPass", "amdgpu-isel"},
    {"ShrinkWrapPass", "shrink-wrap"},
    {"StackColoringPass", "stack-coloring"},
    {"StackFrameLayoutAnalysisPass", "stack-frame-layout"},
    {"StackSlotColoringPass", "stack-slot-coloring"},
    {"TailDuplicatePass", "tailduplication"},
    {"TwoAddressInstructionPass", "twoaddressinstruction"},
    {"UnreachableMachineBlockElimPass", "unreachable-mbb-elimination"},
    {"VirtRegRewriterPass", "virtregrewriter"},
    {"XRayInstrumentationPass", "xray-instrumentation"},
});
static_assert(std::ranges::is_sorted(passClasses, {}, &PassClass::className));

} // namespace

std::string_view legacyPassName(std::string_view className) {
  if (className.starts_with("RequireAnalysisPass<") && contains(className, "LiveVariablesAnalysis"))
    return "livevars";
  const auto *found = std::ranges::lower_bound(passClasses, className, {}, &PassClass::className);
  return found != passClasses.end() && found->className == className ? found->legacyName : "";
}

} // namespace mirscope
