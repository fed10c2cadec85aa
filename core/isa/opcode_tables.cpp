/// The tables that say what each opcode is. A row has names without their encodings.
#include "isa/opcode.h"

#include "isa/name_patterns.h"
#include "support/hash.h"

namespace mirscope::isa {
namespace {

/// The first row that fits counts.
constexpr Table<Form> moveForms{
    {Form::Marker, "DBG_* ADJCALLSTACK* LIFETIME_* CONVERGENCECTRL_* BUNDLE KILL CFI_INSTRUCTION "
                   "EH_LABEL PSEUDO_PROBE SI_MASKED_UNREACHABLE FAKE_USE"},
    {Form::ImplicitDef, "IMPLICIT_DEF INIT_UNDEF G_IMPLICIT_DEF"},
    {Form::Copy, "COPY COPY_LANEMASK PRED_COPY WWM_COPY WQM SOFT_WQM STRICT_WQM WWM STRICT_WWM "
                 "S_INVERSE_BALLOT_*"},
    {Form::Move, "S_MOV_B32 S_MOV_B64 S_MOV_B64_IMM_PSEUDO V_MOV_B16 V_MOV_B32 V_MOV_B64 "
                 "V_MOV_B64_PSEUDO AV_MOV_* V_ACCVGPR_*"},
    {Form::Phi, "PHI G_PHI"},
    {Form::RegSequence, "REG_SEQUENCE"},
    {Form::InsertSubreg, "INSERT_SUBREG SUBREG_TO_REG"},
    {Form::ExtractSubreg, "EXTRACT_SUBREG"},
    {Form::PackedMove, "V_PK_MOV_B32"},
    {Form::Swap, "V_SWAP_B16 V_SWAP_B32"},
    {Form::InitM0, "SI_INIT_M0"},
    {Form::ReadFirstLane, "V_READFIRSTLANE_B32"},
    {Form::ReadLane, "V_READLANE_B32 SI_RESTORE_S32_FROM_VGPR"},
    {Form::WriteLane, "V_WRITELANE_B32 SI_SPILL_S32_TO_VGPR"},
    {Form::SpillPseudo, "SI_SPILL_* SI_BLOCK_SPILL_*"},
    {Form::ScratchAccess, "BUFFER_STORE_* BUFFER_LOAD_* SCRATCH_STORE_* SCRATCH_LOAD_*"},
    {Form::ShortConstant, "S_MOVK_I32"},
    {Form::GenericConstant, "G_CONSTANT G_FCONSTANT"},
    {Form::Complement, "V_NOT_B32"},
    {Form::BitReverse, "S_BREV_B32 S_BREV_B64 V_BFREV_B32"}};

constexpr Table<Form> selectForms{
    {Form::Select, "S_CSELECT_B32 S_CSELECT_B64"},
    {Form::ConditionalMove, "S_CMOV_B32 S_CMOV_B64 S_CMOVK_I32"},
    {Form::LaneSelect, "V_CNDMASK_B16 V_CNDMASK_B32 V_CNDMASK_B64_PSEUDO"},
    {Form::SetInactive, "V_SET_INACTIVE_*"},
    {Form::IndexedRead, "V_MOVRELS_B32 S_MOVRELS_* V_MOV_B32_indirect_read V_INDIRECT_REG_READ_*"},
    {Form::IndexedWrite, "V_MOVRELD_B32 S_MOVRELD_* V_MOV_B32_indirect_write "
                         "V_INDIRECT_REG_WRITE_* S_INDIRECT_REG_WRITE_*"},
    {Form::SetIndex, "S_SET_GPR_IDX_ON"}};

constexpr Table<Form> flowForms{
    {Form::Branch, "S_BRANCH S_CBRANCH_*"},
    {Form::IndirectBranch, "S_SETPC_B64 S_ADD_PC_I64"},
    {Form::UndefinedBranch, "SI_BR_UNDEF"},
    {Form::Waterfall, "SI_WATERFALL_LOOP"},
    {Form::Trap, "S_TRAP S_ENDPGM_TRAP ENDPGM_TRAP SIMULATED_TRAP"},
    {Form::If, "SI_IF"},
    {Form::Else, "SI_ELSE"},
    {Form::IfBreak, "SI_IF_BREAK"},
    {Form::Loop, "SI_LOOP"},
    {Form::EndControlFlow, "SI_END_CF"},
    {Form::LiveMask, "SI_PS_LIVE SI_LIVE_MASK"},
    {Form::KillByMask, "SI_KILL_I1* SI_DEMOTE_I1"},
    {Form::KillByCompare, "SI_KILL_F32_COND_IMM*"},
    {Form::EarlyTerminate, "SI_EARLY_TERMINATE_SCC0"},
    {Form::InitExec, "SI_INIT_EXEC"},
    {Form::InitExecFromInput, "SI_INIT_EXEC_FROM_INPUT"},
    {Form::EnterWholeWave, "ENTER_STRICT_* ENTER_WWM SI_INIT_WHOLE_WAVE SI_WHOLE_WAVE_FUNC_SETUP"},
    {Form::ExitWholeWave, "EXIT_STRICT_* EXIT_WWM"},
    {Form::TailCall, "SI_TCRETURN* SI_CS_CHAIN_TC*"},
    {Form::InlineAssembly, "INLINEASM*"}};

constexpr Table<RegFile> testedRegisters{
    {RegFile::Exec, "S_CBRANCH_EXEC* SI_IF SI_ELSE SI_LOOP SI_WATERFALL_LOOP"},
    {RegFile::Vcc, "S_CBRANCH_VCC*"},
    {RegFile::Scc, "S_CBRANCH_SCC*"}};

constexpr Table<Condition> conditions{{Condition::Always, "S_BRANCH"},
                                      {Condition::Zero, "*SCC0 *VCCZ *EXECZ SI_IF SI_ELSE"}};

constexpr Table<Logic> logics{
    {Logic::And, "AND"},        {Logic::Or, "OR"},          {Logic::Xor, "XOR"},
    {Logic::Nand, "NAND"},      {Logic::Nor, "NOR"},        {Logic::Xnor, "XNOR"},
    {Logic::NotAAndB, "ANDN1"}, {Logic::AAndNotB, "ANDN2"}, {Logic::NotAOrB, "ORN1"},
    {Logic::AOrNotB, "ORN2"},   {Logic::NotA, "NOT"}};

/// Sets of `relation` bits.
constexpr Table<std::uint8_t> predicates{{0, "F"},    {1, "LT"},    {2, "EQ"},   {3, "LE"},
                                         {4, "GT"},   {5, "LG NE"}, {6, "GE"},   {7, "O T"},
                                         {8, "U"},    {9, "NGE"},   {10, "NLG"}, {11, "NGT"},
                                         {12, "NLE"}, {13, "NEQ"},  {14, "NLT"}, {15, "TRU"}};

constexpr Table<Effect> effects{
    {Effect::Call, "SI_CALL* SI_TCRETURN* SI_CS_CHAIN_TC*"},
    {Effect::Return, "S_ENDPGM* SI_RETURN* S_SETPC_B64* SI_WHOLE_WAVE_FUNC_RETURN"},
    {Effect::Export, "EXP*"},
    {Effect::Store, "*_STORE* *_ATOMIC* DS_WRITE*"}};

/// Every row that fits counts.
constexpr Table<Quirk> quirks{
    {Quirk::Vector, "V_*"},
    {Quirk::ClobbersScc, "SI_* ENTER_* ADJCALLSTACK* V_SET_INACTIVE*"},
    {Quirk::IgnoresScc, "S_BARRIER_SIGNAL_ISFIRST*"},
    {Quirk::KeepsExec, "SI_INDIRECT_*"},
    {Quirk::WholeWave, "WWM_COPY SI_SPILL_WWM_*"},
    {Quirk::NeedsWholeWave, "WWM STRICT_WWM"},
    {Quirk::UsesQuads, "*WQM S_WQM_* SI_KILL_* SI_DEMOTE_I1"},
    {Quirk::SetsUpExec, "SI_INIT_EXEC* SI_INIT_WHOLE_WAVE SI_WHOLE_WAVE_FUNC_SETUP"},
    {Quirk::LaneSpill, "SI_SPILL_S32_TO_VGPR SI_RESTORE_S32_FROM_VGPR"},
    {Quirk::BlockTransfer, "SI_BLOCK_SPILL_* SCRATCH_STORE_BLOCK* SCRATCH_LOAD_BLOCK*"},
    {Quirk::Unmodelled, "S_WAIT* S_NOP V_NOP* DS_NOP S_DELAY_ALU S_CLAUSE S_SETREG* S_DENORM_MODE "
                        "S_ROUND_MODE S_SETPRIO* S_SET_VGPR_MSB S_SENDMSG* S_INST_PREFETCH "
                        "S_SET_GPR_IDX* S_ALLOC_VGPR"},
    {Quirk::OrdersMemory,
     "ATOMIC_FENCE G_FENCE MEMBARRIER S_BARRIER* WAVE_BARRIER S_DCACHE* BUFFER_WB* "
     "BUFFER_INV* BUFFER_GL* GLOBAL_INV GLOBAL_WB*"},
    {Quirk::Literal, "*_MADAK_* *_MADMK_* *_FMAAK_* *_FMAMK_*"},
    {Quirk::ShortLiteral, "S_ADDK_* S_MULK_* S_CMPK_* S_MOVK_* S_CMOVK_*"},
    {Quirk::SwapsSources, "V_SUBREV* V_SUBBREV* V_LSHLREV* V_LSHRREV* V_ASHRREV*"},
    {Quirk::Commutes, "V_FMA_F* V_FMAC_F* V_MAD_F* V_MAC_F*"},
    {Quirk::NeverCommutes, "*_SUB* *_LSH* *_ASHR* *_CMP* *_CNDMASK* *_dpp* *_DPP*"},
    {Quirk::ReadsMask, "V_ADDC_* V_SUBB* V_CNDMASK_* V_DIV_FMAS_*"},
    {Quirk::UsesImplicit, "*MOVREL* *indirect* V_MOV_B32"},
    {Quirk::PackedDwords, "V_PK_ADD_F32 V_PK_MUL_F32 V_PK_FMA_F32"},
    {Quirk::WideAddend, "V_MAD_U64_U32* V_MAD_I64_I32* V_MAD_NC_U64_U32 V_MAD_NC_I64_I32"},
    {Quirk::LoadsDwords, "S_LOAD_DWORD*"},
    {Quirk::CrossLane,
     "*_dpp* *_DPP* *PERMLANE* *PERMUTE* *SWIZZLE* *MFMA* *SMFMAC* *WMMA* WAVE_REDUCE*"},
    {Quirk::Diverges, "*MBCNT* *_ATOMIC* *_RTN*"},
    {Quirk::TestsResult, "S_LSHL_* S_LSHR_* S_ASHR_* S_BFE_* S_BCNT* S_ABS* S_QUADMASK*"},
    {Quirk::MakesMasks, "S_BFM_B* S_FF1_I32_* S_BITSET* S_BITCMP*"},
    {Quirk::Expanded, "*_PSEUDO*"},
    {Quirk::EndsProgram, "S_ENDPGM*"},
    {Quirk::ReturnsOperands, "SI_RETURN_TO_EPILOG"},
    {Quirk::RestoresExec, "SI_WHOLE_WAVE_FUNC_RETURN SI_TCRETURN_GFX_WholeWave"}};

/// Any other opcode is a pseudo that some pass expands.
constexpr std::string_view unexpanded = "V_* S_* DS_* GLOBAL_* FLAT_* BUFFER_* TBUFFER_* SCRATCH_* "
                                        "IMAGE_* INLINEASM* SI_CALL* SI_TCRETURN* SI_CS_CHAIN_TC*";

/// By pass, and with their encodings.
constexpr Table<std::string_view> expansions{
    {"finalize-isel", "V_ADD_U64_PSEUDO V_SUB_U64_PSEUDO S_ADD_U64_PSEUDO S_SUB_U64_PSEUDO "
                      "S_UADDO_PSEUDO S_USUBO_PSEUDO S_ADD_CO_PSEUDO S_SUB_CO_PSEUDO "
                      "V_CNDMASK_B64_PSEUDO WAVE_REDUCE_* SI_INDIRECT_SRC_* SI_INDIRECT_DST_* "
                      "SI_INIT_M0 SI_CALL_ISEL SI_BR_UNDEF SI_KILL_I1_PSEUDO "
                      "SI_KILL_F32_COND_IMM_PSEUDO GET_GROUPSTATICSIZE ENDPGM_TRAP SIMULATED_TRAP"},
    {"phi-node-elimination", "PHI"},
    {"si-lower-control-flow", "SI_IF SI_ELSE SI_IF_BREAK SI_LOOP SI_END_CF SI_WATERFALL_LOOP"},
    {"twoaddressinstruction", "REG_SEQUENCE INSERT_SUBREG"},
    {"prologepilog", "SI_SPILL_V* SI_SPILL_A* SI_SPILL_WWM_* ADJCALLSTACK*"},
    {"postrapseudos", "COPY V_MOV_B64_PSEUDO S_MOV_B64_IMM_PSEUDO SI_PC_ADD_REL_OFFSET SI_RETURN"}};

/// The start of a name, and the start that it stands for.
constexpr Table<std::string_view> respellings{{"V_MAD_", "V_MAC_ V_MADAK_ V_MADMK_"},
                                              {"V_FMA_", "V_FMAC_ V_FMAAK_ V_FMAMK_"},
                                              {"S_FMAC_", "S_FMAAK_ S_FMAMK_"},
                                              {"S_ADD_", "S_ADDK_"},
                                              {"S_MUL_", "S_MULK_"},
                                              {"SI_CALL", "SI_CALL_ISEL"}};

/// `S`, the operation, perhaps `SAVEEXEC`, and the width; or a compare's predicate and type.
void readMaskName(Opcode &opcode) {
  const std::vector<std::string_view> words = split(opcode.name, '_');
  if (words.size() < 3 || words.size() > 4 || words.back().empty())
    return;
  const auto set = [&](Form form, std::uint8_t variant) {
    opcode.form = form;
    opcode.variant = variant;
  };
  if (const auto relations = firstFit(predicates, words[2]);
      relations && isOneOf(words[1], {"CMP", "CMPK", "CMPX"})) {
    set(Form::Compare, *relations);
    opcode.type = words.back()[0] == 'I' ? NumberType::Signed : NumberType::Float;
    opcode.type = words.back()[0] == 'U' ? NumberType::Unsigned : opcode.type;
  }
  if (words[0] != "S" || !isOneOf(words.back(), {"B32", "B64"}))
    return;
  const auto logic = firstFit(logics, words[1]);
  if (words[1] == "WQM")
    set(Form::WholeQuads, 0);
  else if (logic && words.size() == 3)
    set(Form::Logic, indexOf(*logic));
  else if (logic && isOneOf(words[2], {"SAVEEXEC", "WREXEC"}))
    set(words[2] == "WREXEC" ? Form::WriteExec : Form::SaveExec, indexOf(*logic));
}

void readBranchName(Opcode &opcode) {
  opcode.tested = firstFit(testedRegisters, opcode.name).value_or(RegFile::None);
  if (opcode.form == Form::Branch || opcode.tested != RegFile::None)
    opcode.variant = indexOf(firstFit(conditions, opcode.name).value_or(Condition::NotZero));
}

void respell(Opcode &opcode) {
  std::string &name = opcode.name;
  for (const auto &[to, starts] : respellings)
    for (const std::string_view start : split(starts, ' '))
      if (name.starts_with(start))
        name.replace(0, start.size(), to);
  if (opcode.has(Quirk::SwapsSources))
    name.erase(name.find("REV"), 3);
  if (opcode.form == Form::TailCall)
    name = "SI_TCRETURN";
  if (opcode.effect == Effect::Return)
    name = opcode.has(Quirk::EndsProgram) ? "S_ENDPGM" : "SI_RETURN";
}

std::string withoutEncoding(std::string_view opcode) {
  std::string name;
  for (const std::string_view word : split(opcode, '_'))
    if (!isOneOf(word, {"e32", "e64", "e96", "term", "nosdst", "t16", "fake16", "mac", "vgprcd",
                        "twoaddr", "threeaddr", "pad", "s", "nop", "sideeffects"}) &&
        (!opcode.starts_with("V_") || !startsWithAny(word, {"pseudo", "gfx"})))
      name.append(name.empty() ? "" : "_").append(word);
  return name;
}

Opcode classify(std::string_view spelling) {
  Opcode opcode{withoutEncoding(spelling)};
  const std::string &name = opcode.name;
  for (const Table<Form> &table : {moveForms, selectForms, flowForms})
    opcode.form = firstFit(table, name).value_or(opcode.form);
  opcode.effect = firstFit(effects, name).value_or(Effect::None);
  opcode.bits = fits(name, "*64 *B64_*") ? 64 : (name.ends_with("16") ? 16 : 32);
  for (const auto &[quirk, names] : quirks)
    opcode.quirks.add(quirk, fits(name, names));
  opcode.quirks.add(Quirk::Expanded, !fits(name, unexpanded));
  opcode.quirks.add(Quirk::TerminatorCopy, spelling.ends_with("_term"));
  opcode.quirks.add(Quirk::KeepsExec, opcode.isMove());
  opcode.expander = firstFit(expansions, spelling).value_or("");
  readMaskName(opcode);
  readBranchName(opcode);
  if (std::string_view pair = name; consume(pair, "V_DUAL_") && contains(pair, "_X_")) {
    opcode.form = Form::Dual;
    opcode.halves[0].append("V_").append(pair.substr(0, pair.find("_X_")));
    opcode.halves[1].append("V").append(pair.substr(pair.find("_X_") + 2));
  }
  respell(opcode);
  opcode.nameHash = hashText(name);
  return opcode;
}

} // namespace

const Opcode &describe(std::string_view opcode) {
  thread_local ByName<Opcode> known;
  if (const Opcode *found = lookUp(known, opcode))
    return *found;
  return known.emplace(opcode, classify(opcode)).first->second;
}

const Opcode &describe(const Instr &instr) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> pseudos{
      {{"amdgcn.if)", "SI_IF"},
       {"amdgcn.else)", "SI_ELSE"},
       {"amdgcn.if.break)", "SI_IF_BREAK"},
       {"amdgcn.loop)", "SI_LOOP"},
       {"amdgcn.end.cf)", "SI_END_CF"}}};
  if (instr.opcode().starts_with("G_INTRINSIC"))
    for (const auto &[intrinsic, pseudo] : pseudos)
      if (contains(instr.text(), intrinsic))
        return describe(pseudo);
  return describe(instr.opcode());
}

bool shufflesOtherSource(const Opcode &opcode, unsigned generation) {
  constexpr unsigned firstWithTrueShifts = 11;
  return opcode.has(Quirk::SwapsSources) && contains(opcode.name, "_dpp") &&
         !contains(opcode.name, "_F") &&
         (opcode.name.starts_with("V_SUB") || generation < firstWithTrueShifts);
}

bool expandsPseudos(std::string_view pass) {
  return std::ranges::count(expansions, pass, &Rule<std::string_view>::value) > 0;
}

bool startsLikeOpcode(std::string_view text) {
  const std::string_view word = text.substr(0, text.find(' '));
  return fits(word, unexpanded) || fits(word, "SI_* G_*") || firstFit(moveForms, word).has_value();
}

std::string_view stemOf(std::string_view opcode) {
  for (const std::string_view suffix : {"_term", "_e32", "_e64"})
    consumeEnd(opcode, suffix);
  return opcode;
}

} // namespace mirscope::isa
