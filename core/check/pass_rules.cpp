#include "check/pass_rules.h"

#include "isa/decoder.h"
#include "isa/timing/kinds.h"
#include "passes/passes.h"
#include "support/text.h"

#include <ranges>

namespace mirscope::check {
namespace {

bool isWait(const Instr &instr) { return isa::onlyTakesTime(instr.opcode()); }

bool setsModeOrCache(const Instr &instr) {
  const isa::Opcode &opcode = isa::describe(instr);
  return (opcode.has(isa::Quirk::Unmodelled) || opcode.has(isa::Quirk::OrdersMemory)) &&
         !isWait(instr);
}

bool differsInImmediates(const Instr &a, const Instr &b) {
  const auto isSame = [](const Operand &x, const Operand &y) {
    return !x.isImm() || x.imm() == y.imm();
  };
  return a.opcode() != b.opcode() || !std::ranges::equal(a.operands(), b.operands(), isSame);
}

/// Whether `side` has an instruction of that kind that `other` lacks.
bool hasOwn(const Listing &side, const Listing &other, bool (*isOfKind)(const Instr &)) {
  for (Row row{}; row < side.end(); ++row) {
    const Instr *instr = side.instr(row);
    const auto twin = instr != nullptr ? other.rowOf(instr->id()) : std::nullopt;
    if (instr != nullptr && (!twin || other.instr(*twin) != instr) && isOfKind(*instr) &&
        (!twin || differsInImmediates(*instr, *other.instr(*twin))))
      return true;
  }
  return false;
}

/// The hint of a memory access is its cache policy, and any other is a wait.
enum class Hint : std::uint8_t { CachePolicy, Wait };

bool changesHint(const Listing &before, const Listing &after, Hint kind) {
  for (Row row{}; row < after.end(); ++row) {
    const Instr *instr = after.instr(row);
    const auto twin = instr != nullptr ? before.rowOf(instr->id()) : std::nullopt;
    if (twin && before.instr(*twin) != instr && instr->opcode() == before.instr(*twin)->opcode() &&
        (after.has(row, Trait::Vmem) || after.has(row, Trait::Smem)) ==
            (kind == Hint::CachePolicy) &&
        isa::settingOf(after, row, OperandRole::Hint) !=
            isa::settingOf(before, *twin, OperandRole::Hint))
      return true;
  }
  return false;
}

/// By dword, the instruction of its last write in the block, where nothing reads that.
std::map<Reg, InstrId> unreadWrites(const Program &program, BlockIndex index) {
  std::map<Reg, InstrId> writers;
  std::set<CellIndex> seen;
  const ProgramBlock &block = program.blocks[indexOf(index)];
  for (std::uint32_t i = block.endOp; i-- > block.firstOp;) {
    const Op &op = program.ops[i];
    for (const Access &write : program.writes(op)) {
      const Cell &cell = program.cell(write.cell);
      const RegFile file = cell.reg.file;
      if (seen.insert(write.cell).second && !write.isLast && op.action != Action::Undefine &&
          !cell.initial.has(mark::frame) &&
          (file == RegFile::Sgpr || file == RegFile::Vgpr || file == RegFile::Agpr))
        writers[cell.reg] = program.instr(op).id();
    }
    for (const Access &read : op.handsBack ? std::span<const Access>() : program.reads(op))
      seen.insert(read.cell);
  }
  return writers;
}

bool hasFastMath(const Run &run, const FunctionInfo &info) {
  return std::ranges::any_of(info.attributes,
                             [](const auto &it) {
                               return it.first.ends_with("-fp-math") && it.second == "true";
                             }) ||
         std::ranges::any_of(run.header.flags, [](const std::string &flag) {
           return flag.ends_with("-fp-math") || flag.ends_with("fp-contract=fast");
         });
}

/// Fewer than a wave, as a pass may know that the lanes of a wave share the higher bits of an id.
unsigned countWorkItems(const FunctionInfo &info) {
  unsigned count = std::min(info.groupWidth.value_or(32), 32U);
  if (const auto sizes = info.attributes.find("amdgpu-flat-work-group-size");
      sizes != info.attributes.end())
    count = std::min(
        count,
        parseNumber<unsigned>(trim(sizes->second.substr(sizes->second.find(',') + 1))).value_or(1));
  return std::max(count, 1U);
}

PassRules::Keeps whatItKeeps(std::span<const std::string> passes) {
  const auto prologue = pipelinePosition("prologepilog");
  if (passes.empty() || pipelinePosition(passes.front()) < prologue)
    return PassRules::Keeps::None;
  return pipelinePosition(passes.front()) == prologue ? PassRules::Keeps::All
                                                      : PassRules::Keeps::AsBefore;
}

} // namespace

PassRules rulesOf(const Run &run, const FunctionTrace &function, PassIndex pass) {
  const FunctionInfo &info = function.info;
  const std::span<const std::string> passes = function.pass(pass).names();
  const bool isStandard = isOneOf(info.callingConvention, {"ccc", "fastcc", "coldcc"});
  return {.tolerance = toleranceOf(function.pass(pass).name),
          .undefFlags = pipelinePosition(passes.back()) >= pipelinePosition("post-RA-hazard-rec")
                            ? UndefFlags::AreIdle
                            : UndefFlags::Hold,
          .keeps = whatItKeeps(passes),
          .savesVectors =
              info.isLocal == false && (isStandard || info.callingConvention == "amdgpu_gfx"),
          .savesScalars = info.isLocal == false && isStandard,
          .placesObjects = std::ranges::count(passes, "localstackalloc") > 0,
          .isKernel = info.callingConvention.ends_with("_kernel"),
          .hasFastMath = hasFastMath(run, info),
          .workItems = countWorkItems(info)};
}

Tolerance toleranceOf(const PassName &pass) {
  return hasRole(pass.argument, PassRole::OnlyMoves) ? Tolerance::Strict : Tolerance::Tolerant;
}

bool differsOnlyInWaits(const Listing &before, const Listing &after) {
  const auto isSame = [](const BlockRef &a, const BlockRef &b) {
    const auto work = std::views::filter([](const Instr *instr) { return !isWait(*instr); });
    return a->header == b->header &&
           std::ranges::equal(a->instrs | work, b->instrs | work, {}, &Instr::text, &Instr::text);
  };
  return before.snapshot().state.liveIns == after.snapshot().state.liveIns &&
         std::ranges::equal(before.snapshot().blocks, after.snapshot().blocks, isSame);
}

std::string_view findBlindSpot(const Pairing &pairing, const PassRules &rules,
                               std::string_view ofWaits) {
  if (!pairing.isTolerant())
    return "";
  const Program &after = pairing.after();
  const Listing &earlier = *pairing.before().listing;
  const auto changes = [&](auto isOfKind) {
    return hasOwn(*after.listing, earlier, isOfKind) || hasOwn(earlier, *after.listing, isOfKind);
  };
  if (changes(setsModeOrCache) || changesHint(earlier, *after.listing, Hint::CachePolicy))
    return "cache control, messages and mode bits are invisible";
  if (!ofWaits.empty() && (changes(isWait) || changesHint(earlier, *after.listing, Hint::Wait)))
    return ofWaits;
  const bool setsUpScratch =
      rules.keeps == PassRules::Keeps::All && after.frame.isEntry && pairing.changesComputation();
  return setsUpScratch ? "how a kernel sets up its scratch memory is invisible" : "";
}

bool lowersSpills(const Pairing &pairing) {
  const Program &after = pairing.after();
  for (std::size_t i = 0; i < after.ops.size(); ++i) {
    const Op &op = after.ops[i];
    if (!op.isSpill() || isa::describe(after.instr(op)).form == isa::Form::SpillPseudo)
      continue;
    const Listing &earlier = *pairing.before().listing;
    const auto old = earlier.rowOf(after.instr(op).id());
    if (!old || earlier.instr(*old)->text() != after.instr(op).text())
      return true;
  }
  return false;
}

ResultRegisters findResultRegisters(const Program &before, const Program &after) {
  ResultRegisters results;
  for (std::size_t i = 0; i < before.blocks.size(); ++i) {
    const ListedBlock &block = before.listing->blocks()[i];
    const auto later = after.listing->findBlock(block.block->header.id);
    if (!block.successors.empty() || !later || !after.listing->block(*later).successors.empty())
      continue;
    const std::map<Reg, InstrId> writers = unreadWrites(after, *later);
    for (const auto &[reg, writer] : unreadWrites(before, idAt<BlockIndex>(i)))
      if (const auto now = writers.find(reg);
          now != writers.end() && (now->second == writer || (!after.listing->rowOf(writer) &&
                                                             !before.listing->rowOf(now->second))))
        results[block.block->header.id].push_back(reg);
  }
  return results;
}

} // namespace mirscope::check
