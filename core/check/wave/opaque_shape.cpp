#include "check/wave/opaque_shape.h"

#include "check/wave/opcodes.h"
#include "trace/text.h"

#include <array>

namespace mirscope::wave {
namespace {

struct Respelling {
  std::string_view from;
  std::string_view to;
  bool hasLiteral = false;
};

constexpr auto respellings = std::to_array<Respelling>({{"V_MAC_", "V_MAD_"},
                                                        {"V_FMAC_", "V_FMA_"},
                                                        {"V_MADAK_", "V_MAD_", true},
                                                        {"V_MADMK_", "V_MAD_", true},
                                                        {"V_FMAAK_", "V_FMA_", true},
                                                        {"V_FMAMK_", "V_FMA_", true},
                                                        {"S_FMAAK_", "S_FMAC_", true},
                                                        {"S_FMAMK_", "S_FMAC_", true},
                                                        {"S_ADDK_", "S_ADD_", true},
                                                        {"S_MULK_", "S_MUL_", true},
                                                        {"SI_CALL_ISEL", "SI_CALL"}});

constexpr auto arithmetic = std::to_array<std::pair<std::string_view, Arithmetic>>(
    {{"S_BFE_U32", Arithmetic::BitField},
     {"S_BFM_B", Arithmetic::BitMask},
     {"S_FF1_I32_B", Arithmetic::FindFirst},
     {"S_LSHL_B", Arithmetic::ShiftLeft},
     {"S_BITSET1_B", Arithmetic::SetBit},
     {"S_BITSET0_B", Arithmetic::ClearBit},
     {"S_BITCMP1_B", Arithmetic::TestSet},
     {"S_BITCMP0_B", Arithmetic::TestClear}});

bool containsAny(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(name, part); });
}

Effect findEffect(std::string_view name, const OpcodeInfo *info) {
  const auto has = [&](Trait trait) { return info != nullptr && info->traits.has(trait); };
  if (has(Trait::Call) || startsWithAny(name, {"SI_CALL", "SI_TCRETURN", "SI_CS_CHAIN_TC"}))
    return Effect::Call;
  if (has(Trait::Return) || startsWithAny(name, {"S_ENDPGM", "SI_RETURN", "S_SETPC_B64"}))
    return Effect::Return;
  if (has(Trait::Export) || name.starts_with("EXP"))
    return Effect::Export;
  if (containsAny(name, {"_STORE", "_ATOMIC", "DS_WRITE"}))
    return Effect::Store;
  return has(Trait::MayStore) || has(Trait::SideEffects) ? Effect::Other : Effect::None;
}

void normaliseName(OpaqueShape &shape) {
  for (const Respelling &respelling : respellings)
    if (shape.name.starts_with(respelling.from)) {
      shape.hasLiteral = respelling.hasLiteral;
      shape.hasShortLiteral = startsWithAny(shape.name, {"S_ADDK_", "S_MULK_"});
      shape.name.replace(0, respelling.from.size(), respelling.to);
    }
  if (startsWithAny(shape.name, {"V_SUBREV", "V_SUBBREV", "V_LSHLREV", "V_LSHRREV", "V_ASHRREV"})) {
    shape.name.erase(shape.name.find("REV"), 3);
    shape.swapsSources = true;
  }
  shape.loadsDwords = shape.name.starts_with("S_LOAD_DWORD") && contains(shape.name, "_IMM") &&
                      !contains(shape.name, "SGPR");
  if (shape.loadsDwords)
    shape.name = "S_LOAD";
}

} // namespace

OpaqueShape findShape(std::string_view name, const OpcodeInfo *info) {
  const auto has = [&](Trait trait) { return info != nullptr && info->traits.has(trait); };
  OpaqueShape shape{std::string(name), findEffect(name, info)};
  normaliseName(shape);
  for (const auto &[start, kind] : arithmetic)
    if (name.starts_with(start))
      shape.arithmetic = kind;
  const bool isDpp = has(Trait::Dpp) || containsAny(name, {"_dpp", "_DPP"});
  // LLVM also calls an opcode commutable where it has a twin that takes its sources reversed.
  shape.commutes = (has(Trait::Commutable) || shape.hasLiteral) && !isDpp &&
                   !containsAny(name, {"_SUB", "_LSH", "_ASHR", "_CMP", "_CNDMASK"});
  shape.isDpp = isDpp;
  shape.readsMask = startsWithAny(name, {"V_ADDC_", "V_SUBB", "V_CNDMASK_", "V_DIV_FMAS_"}) ||
                    (name.starts_with("V_DUAL_") && contains(name, "CNDMASK"));
  shape.usesImplicit = containsAny(name, {"MOVREL", "indirect", "V_MOV_B32"}) && !isDpp &&
                       !containsAny(name, {"sdwa", "DUAL"});
  shape.isCrossLane = isDpp || containsAny(name, {"PERMLANE", "PERMUTE", "SWIZZLE", "MFMA",
                                                  "SMFMAC", "WMMA", "SWMMAC", "WAVE_REDUCE"});
  shape.diverges = shape.isCrossLane || containsAny(name, {"MBCNT", "_ATOMIC", "_RTN"});
  shape.testsResult = startsWithAny(
      name, {"S_LSHL_", "S_LSHR_", "S_ASHR_", "S_BFE_", "S_BCNT", "S_ABS", "S_QUADMASK"});
  shape.isFoldable = startsWithAny(name, {"V_AND_B", "V_OR_B", "V_XOR_B", "V_NOT_B", "V_XNOR_B"});
  shape.isExpanded =
      !startsWithAny(name, {"V_", "S_", "DS_", "GLOBAL_", "FLAT_", "BUFFER_", "TBUFFER_",
                            "SCRATCH_", "IMAGE_", "INLINEASM", "SI_CALL"}) ||
      contains(name, "_PSEUDO");
  return shape;
}

} // namespace mirscope::wave
