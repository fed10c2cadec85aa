#include "wait_faults.h"

#include "analysis/pass_view.h"
#include "check/wait_check.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace mirscope::test {
namespace {

bool isWaitOrNop(const Instr &instr) {
  return startsWithAny(instr.opcode(), {"S_WAIT", "S_NOP", "V_NOP"});
}

bool usesRegister(const Instr &instr, Reg reg, bool isDef) {
  return std::ranges::any_of(instr.operands(), [&](const Operand &it) {
    return it.isReg() && !it.isImplicit && !it.isUndef && it.isDef == isDef &&
           it.reg().overlaps(reg);
  });
}

/// Whether the next instruction is the first to read what a load of this block gave.
bool isForALoad(const Listing &listing, Row row) {
  const ListedBlock &block = listing.block(listing.blockOf(row));
  const Row next = rowAfter(row);
  if (next == block.end || isWaitOrNop(*listing.instr(next)) ||
      isa::findWaits(*listing.instr(row), listing.subtarget()).empty())
    return false;
  return std::ranges::any_of(listing.instr(next)->operands(), [&](const Operand &read) {
    for (Row at = row; read.isUse() && !read.isImplicit && at > block.label; --at)
      if (const Instr &instr = *listing.instr(at); usesRegister(instr, read.reg(), true))
        return listing.has(at, Trait::MayLoad);
      else if (usesRegister(instr, read.reg(), false))
        break;
    return false;
  });
}

bool isAfterAnMfma(const Listing &listing, Row row) {
  constexpr unsigned reach = 4;
  const Row label = listing.block(listing.blockOf(row)).label;
  unsigned passed = 0;
  for (Row at = row; listing.instr(row)->opcode() == "S_NOP" && at > label && passed < reach;
       --at) {
    if (containsAny(listing.instr(at)->opcode(), {"V_MFMA", "V_SMFMAC"}))
      return true;
    passed += isWaitOrNop(*listing.instr(at)) ? 0 : 1;
  }
  return false;
}

/// One wait state fewer, or one more operation in flight. Empty where that has no simple spelling.
std::string weaken(const Instr &instr, const Subtarget &subtarget) {
  const auto waits = isa::findWaits(instr, subtarget);
  if (instr.operands().size() != 1)
    return "";
  const std::int64_t value = instr.operands()[0].imm();
  if (instr.opcode() == "S_NOP")
    return value > 0 ? fmt::format("S_NOP {}", value - 1) : "";
  for (unsigned bit = 0; bit < 16 && waits.size() == 1; ++bit) {
    InstrPool pool;
    std::string text = fmt::format("{} {}", instr.opcode(), value + (1 << bit));
    const auto now = isa::findWaits(*pool.add({.text = text}), subtarget);
    if (now.size() == 1 && now[0].counter == waits[0].counter && now[0].count == waits[0].count + 1)
      return text;
  }
  return "";
}

/// The waits and nops of the two passes, and the last pass that gave MIR.
std::pair<std::set<InstrId>, PassIndex> findInserted(const Run &run,
                                                     const FunctionTrace &function) {
  std::set<InstrId> inserted;
  PassIndex last{};
  for (std::size_t i = 1; i < function.passes.size(); ++i) {
    const PassRun &pass = *function.passes[i];
    last = pass.givesMir() ? idAt<PassIndex>(i) : last;
    if (!isOneOf(pass.name.argument, {"si-insert-waitcnts", "post-RA-hazard-rec"}) || !pass.changed)
      continue;
    const Listing before(function.mirBefore(last), run.target, function.info.subtarget);
    before.withSnapshot(pass.mir).forEachInstr([&](Row, const Instr &instr) {
      if (isWaitOrNop(instr) && !before.rowOf(instr.id()))
        inserted.insert(instr.id());
    });
  }
  return {inserted, last};
}

void printMiss(std::string_view what, const Run &run, const PassView &view, Row row) {
  const Wait *wait = view.waits().at(row);
  if (std::getenv("MIRSCOPE_PRINT_MISSES") != nullptr)
    fmt::print("{}: {} {} {} row {} {}: {}\n", what, view.after().subtarget().cpu,
               run.header.input.name, view.function().name, indexOf(row),
               view.after().instr(row)->text(), wait != nullptr ? wait->story() : "");
}

} // namespace

bool isKnownBreach(const Run &run, const Finding &finding) {
  const std::string &rule = finding.broken->rule;
  const std::string &pass = finding.pass.argument;
  // Pull requests 178316, 197267 and 220348 mend these three.
  if (isOneOf(rule, {"a release waits for its write-back",
                     "the data of a wide buffer store with an SGPR offset is overwritten",
                     "a dual instruction reads two fresh VGPRs of one parity"}))
    return true;
  // A soft wait in a loop is dropped before the back edge has been seen: pull request 220357.
  if (run.header.input.name == "insert-waitcnts-gfx12-wbinv.mir")
    return finding.function == "inv_loadcnt" && finding.broken->path.size() == 2;
  // It spills after the last pass that adds waits.
  return run.header.input.name == "branch-relax-no-terminators.mir" && pass == "branch-relaxation";
}

SnapshotRef withInstr(const SnapshotRef &snapshot, InstrId id, const std::string &text,
                      InstrPool &pool) {
  auto edited = std::make_shared<Snapshot>(*snapshot);
  for (BlockRef &block : edited->blocks) {
    const auto place = std::ranges::find(block->instrs, id, &Instr::id) - block->instrs.begin();
    if (place == std::ssize(block->instrs))
      continue;
    Block copy = *block;
    if (text.empty())
      copy.instrs.erase(copy.instrs.begin() + place);
    else
      copy.instrs[place] = pool.add({.id = id, .text = text});
    block = std::make_shared<const Block>(std::move(copy));
  }
  return edited;
}

std::string Share::text() const { return fmt::format("{} of {} ({:.1f}%)", some, all, percent()); }

void WaitCampaign::tryOn(const Run &run, std::size_t mostInFunction) {
  for (std::size_t i = 0; i < run.functions.size(); ++i) {
    const FunctionTrace &function = run.functions[i];
    check::WaitChecker checker(run, function);
    for (std::size_t at = 1; at < function.passes.size(); ++at) {
      const PassRun &pass = *function.passes[at];
      if (!pass.givesMir() || !pass.details->error.empty() ||
          !(pass.changed || check::hasWaitDuty(pass)) ||
          !pass.mir->state.properties.contains("NoVRegs"))
        continue;
      const Listing after(pass.mir, run.target, function.info.subtarget);
      const auto index = idAt<PassIndex>(at);
      for (Finding &finding :
           checker.check(index, after.withSnapshot(function.mirBefore(index)), after).findings) {
        finding.function = function.info.name;
        finding.pass = pass.name;
        ++knownBreaches;
        EXPECT_TRUE(isKnownBreach(run, finding))
            << run.header.input.name << ' ' << function.info.subtarget.cpu << ' '
            << finding.function << ' ' << pass.name.argument << ": " << finding.message << ' '
            << finding.broken->rule;
      }
    }
    tryOn(run, idAt<FunctionIndex>(i), mostInFunction);
  }
}

void WaitCampaign::tryOn(const Run &run, FunctionIndex index, std::size_t mostInFunction) {
  const FunctionTrace &function = run.function(index);
  const auto [inserted, last] = findInserted(run, function);
  const PassView view(run, index, last);
  const Listing &listing = view.after();
  const auto chip = isa::findChip(listing.subtarget());
  std::vector<Row> rows;
  for (const InstrId id : inserted)
    if (const auto row = listing.rowOf(id)) {
      const Wait *wait = view.waits().at(*row);
      explained.add(wait != nullptr && wait->neededBy);
      if (wait == nullptr || !wait->neededBy)
        printMiss("no reason", run, view, *row);
      rows.push_back(*row);
    }
  if (!chip || listing.hasVirtualRegisters())
    return;
  const auto demands =
      waits::findDemands(listing.withSnapshot(waits::findInsertion(function, last).demanding));
  const auto breachesIn = [&](const Listing &code) {
    return waits::findBreaches(isa::Timeline(code, *chip), demands, isa::everyDuty).size();
  };
  const std::size_t atFirst = rows.empty() ? 0 : breachesIn(listing);
  std::ranges::shuffle(rows, random_);
  rows.resize(std::min(rows.size(), mostInFunction));
  InstrPool pool;
  for (const Row row : rows) {
    const Instr &instr = *listing.instr(row);
    const std::string weaker = random_() % 3 == 0 ? weaken(instr, listing.subtarget()) : "";
    const bool isCaught = breachesIn(listing.withSnapshot(withInstr(
                              listing.snapshotRef(), instr.id(), weaker, pool))) > atFirst;
    (weaker.empty() ? removed : weakened).add(isCaught);
    if (weaker.empty() && isForALoad(listing, row))
      forLoads.add(isCaught);
    if (weaker.empty() && isAfterAnMfma(listing, row))
      afterMfma.add(isCaught);
    if (!isCaught)
      printMiss(weaker.empty() ? "removed" : "weakened", run, view, row);
  }
}

void WaitCampaign::print(std::string_view title) const {
  fmt::print("{}: explained {}; caught: removed {}, weakened {}, for loads {}, after an MFMA {}; "
             "{} known breaches\n",
             title, explained.text(), removed.text(), weakened.text(), forLoads.text(),
             afterMfma.text(), knownBreaches);
}

} // namespace mirscope::test
