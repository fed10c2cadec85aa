#include "isa/timing/kinds.h"

#include "isa/name_patterns.h"

namespace mirscope::isa {
namespace {

constexpr Table<Kind> units{
    {Kind::Filler, "DS_NOP"},
    {Kind::LdsDirect, "LDS_PARAM_LOAD LDS_DIRECT_LOAD DS_PARAM_LOAD DS_DIRECT_LOAD"},
    {Kind::Ds, "DS_*"},
    {Kind::Vmem, "BUFFER_* TBUFFER_* IMAGE_* FLAT_* GLOBAL_* SCRATCH_*"},
    {Kind::Smem, "S_LOAD_* S_STORE_* S_BUFFER_* S_SCRATCH_* S_ATOMIC_* S_DCACHE_* S_MEMTIME "
                 "S_MEMREALTIME S_ATC_PROBE* S_GL1_INV S_GET_WAVEID_IN_WORKGROUP S_PREFETCH_*"},
    {Kind::Export, "EXP EXP_*"},
    {Kind::Assembly, "INLINEASM*"},
    {Kind::Valu, "V_* SI_SPILL_S32_TO_VGPR SI_RESTORE_S32_FROM_VGPR"},
    {Kind::Salu, "S_* SI_CALL* SI_TCRETURN* SI_RETURN* SI_CS_CHAIN_TC* SI_WHOLE_WAVE_FUNC_RETURN"}};

constexpr Table<Kind> traits{
    {Kind::Trans, "V_EXP_* V_LOG_* V_RCP_* V_RSQ_* V_SQRT_* V_SIN_* V_COS_* V_TANH_* V_S_*"},
    {Kind::Dpp, "*_dpp*"},
    {Kind::Dot, "V_DOT*"},
    {Kind::Mfma, "V_MFMA_F* V_MFMA_I* V_MFMA_SCALE_* V_SMFMAC_*"},
    {Kind::AccRead, "V_ACCVGPR_READ_*"},
    {Kind::AccWrite, "V_ACCVGPR_WRITE_*"},
    {Kind::Wmma, "V_WMMA_* V_SWMMAC_*"},
    {Kind::Permlane, "V_PERMLANE*"},
    {Kind::ReadLane, "V_READLANE_* V_READFIRSTLANE_*"},
    {Kind::WriteLane, "V_WRITELANE_*"},
    {Kind::DivFmas, "V_DIV_FMAS_*"},
    {Kind::Carry, "V_ADDC_* V_SUBB*"},
    {Kind::Compare, "V_CMP*"},
    {Kind::Fma64, "V_FMA_F64* V_FMAC_F64*"},
    {Kind::Packed, "V_PK_* V_FMA_MIX* V_MAD_MIX* V_CVT_SCALEF32_*"},
    {Kind::Dual, "V_DUAL_*"},
    {Kind::SetReg, "S_SETREG_*"},
    {Kind::GetReg, "S_GETREG_*"},
    {Kind::SetsSkip, "S_SETVSKIP"},
    {Kind::LeavesTrap, "S_RFE_*"},
    {Kind::DenormMode, "S_DENORM_MODE"},
    {Kind::Message, "S_SENDMSG*"},
    {Kind::IndexedByM0, "S_MOVREL* V_INTERP_P1* V_INTERP_P2* V_INTERP_MOV_* DS_READ_ADDTID* "
                        "DS_WRITE_ADDTID* BUFFER_STORE_LDS_* S_TTRACEDATA"},
    {Kind::Control, "S_NOP S_WAIT* S_BRANCH S_CBRANCH_* S_ENDPGM* S_BARRIER S_SENDMSG "
                    "S_SENDMSGHALT S_SLEEP S_SETPRIO S_SETHALT S_SETKILL S_TRAP S_CLAUSE S_WAKEUP "
                    "S_DENORM_MODE S_ROUND_MODE S_INST_PREFETCH S_ICACHE_INV S_TTRACEDATA* "
                    "S_INCPERFLEVEL S_DECPERFLEVEL S_SETVSKIP S_VERSION"},
    {Kind::Branch, "S_BRANCH S_CBRANCH_* S_SETPC_B64"},
    {Kind::Call, "SI_CALL* SI_TCRETURN* SI_CS_CHAIN_TC* S_SWAPPC_B64 S_CALL_B64"},
    {Kind::Return, "SI_RETURN* S_SETPC_B64_return SI_WHOLE_WAVE_FUNC_RETURN"},
    {Kind::Barrier, "S_BARRIER S_BARRIER_SIGNAL* S_BARRIER_LEAVE* S_GET_BARRIER_STATE*"},
    {Kind::BarrierWait, "S_BARRIER_WAIT"},
    {Kind::Filler, "S_NOP V_NOP* S_WAITCNT* S_WAIT_*"},
    {Kind::Buffer, "BUFFER_* TBUFFER_* S_BUFFER_*"},
    {Kind::Image, "IMAGE_*"},
    {Kind::Flat, "FLAT_*"},
    {Kind::Sample, "IMAGE_SAMPLE* IMAGE_GATHER* IMAGE_GET_LOD* IMAGE_MSAA_LOAD*"},
    {Kind::Bvh, "IMAGE_BVH*"},
    {Kind::Gds, "DS_GWS_* DS_ORDERED_COUNT DS_ADD_GS_REG* DS_SUB_GS_REG*"},
    {Kind::Invalidate, "BUFFER_INV* BUFFER_WBINV* BUFFER_GL* GLOBAL_INV GLOBAL_WBINV"},
    {Kind::WriteBack, "BUFFER_WBL2 GLOBAL_WB GLOBAL_WBINV"},
    {Kind::Stores, "*_STORE_* *_ATOMIC_* DS_WRITE*"},
    {Kind::FloatAtomic, "*_ATOMIC_F* *_ATOMIC_ADD_F* *_ATOMIC_PK_ADD_*"}};

/// These count under counters that the analysis lacks, or under none.
constexpr std::string_view uncounted =
    "*_ASYNC_* TENSOR_* CLUSTER_* GLOBAL_PREFETCH_* FLAT_PREFETCH_*";

/// They emit no code, which not every release says, or only a hint on which nothing depends.
constexpr std::string_view silent =
    "BUNDLE KILL IMPLICIT_DEF DBG_* CFI_INSTRUCTION WAVE_BARRIER "
    "SCHED_* IGLP_OPT SI_MASKED_UNREACHABLE S_WAITCNT_lds_direct S_DELAY_ALU";

Kind matrixKind(std::string_view opcode) {
  if (opcode.starts_with("V_MFMA_F64"))
    return Kind::Dgemm;
  return containsAny(opcode, {"X1F32", "X2F32", "X4F32"}) ? Kind::Sgemm : Kind::Xdl;
}

OpcodeTiming classifyTiming(std::string_view opcode) {
  if (fits(opcode, silent))
    return {};
  OpcodeTiming timing{{Kind::Any}, fits(opcode, uncounted)};
  const std::optional<Kind> unit = firstFit(units, opcode);
  if (!unit || timing.lacksRules)
    return timing;
  timing.kinds.add(*unit);
  for (const auto &[kind, names] : traits)
    timing.kinds.add(kind, fits(opcode, names));
  timing.kinds.add(Kind::LdsDma,
                   unit == Kind::Vmem && contains(opcode, "_LOAD_") && contains(opcode, "_LDS_"));
  if (timing.kinds.has(Kind::Mfma))
    timing.kinds.add(matrixKind(opcode));
  return timing;
}

} // namespace

const OpcodeTiming &timingOf(std::string_view opcode) {
  thread_local ByName<OpcodeTiming> known;
  const OpcodeTiming *found = lookUp(known, opcode);
  return found != nullptr ? *found : known.emplace(opcode, classifyTiming(opcode)).first->second;
}

bool onlyTakesTime(std::string_view opcode) {
  return timingOf(opcode).kinds.has(Kind::Filler) ||
         isOneOf(opcode, {"S_DELAY_ALU", "S_WAITCNT_lds_direct"});
}

unsigned matrixPasses(std::string_view opcode, Chip chip) {
  static constexpr Table<unsigned> older{{2, "*_4X4X*"}, {8, "*_16X16X*"}, {16, "*_32X32X*"}};
  static constexpr Table<unsigned> newer{
      {2, "*_4X4X*"},
      {8, "*_16X16X1F* *_16X16X4F* *_16X16X4B* *_16X16X4I*"},
      {4, "*_16X16X*"},
      {16, "*_32X32X1F* *_32X32X2F* *_32X32X4F* *_32X32X4B* *_32X32X4I*"},
      {8, "*_32X32X*"}};
  if (matrixKind(opcode) == Kind::Dgemm)
    return contains(opcode, "_4X4X") ? 4 : (chip == Chip::Gfx950 ? 16 : 8);
  const unsigned passes = firstFit(chip >= Chip::Gfx942 ? newer : older, opcode).value_or(0);
  // An input of 8-bit floats doubles the time of the mixed formats.
  return contains(opcode, "F8F6F4") && contains(opcode, "_f8") ? 2 * passes : passes;
}

} // namespace mirscope::isa
