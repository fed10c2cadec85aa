// The figures on real code, held against LLVM's limits and against each other.
#include "analysis/figures/budgets.h"
#include "analysis/figures/diagnosis.h"
#include "analysis/pass_view.h"
#include "harness/real_code.h"
#include "load/load.h"
#include "passes/passes.h"
#include "support/error.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace mirscope::test {
namespace {

struct Tally {
  std::size_t regions = 0, unknown = 0, allocs = 0, agree = 0, compared = 0, causes = 0, limits = 0;
};

std::size_t unknowns(const ExecRegions &exec) {
  return std::ranges::count(exec.regions, RegionKind::Unknown, &ExecRegion::kind);
}

TEST(FiguresOnRealCode, Probe) {
  Tally tally;
  for (const std::filesystem::path &file : suiteFiles()) {
    if (file.extension() != ".ll")
      continue;
    mirscope::Run run;
    try {
      run = load({.input = file, .verify = false}).run();
    } catch (const UserError &) {
      continue;
    }
    for (std::size_t f = 0; f < run.functions.size(); ++f) {
      const FunctionTrace &function = run.functions[f];
      const auto index = idAt<FunctionIndex>(f);
      const std::string where = file.filename().string() + " " + function.info.name;
      const Limits limits = limitsOf(function.info.subtarget);
      std::shared_ptr<PassView> last;
      for (std::size_t p = 0; p < function.passes.size(); ++p) {
        const PassRun &pass = *function.passes[p];
        const std::string &name = pass.name.argument;
        if (!pass.mir || (!pass.changed && !allocatesRegisters(name)))
          continue;
        auto view = std::make_shared<PassView>(run, index, idAt<PassIndex>(p), std::nullopt, last.get());
        tally.regions += view->exec().regions.size() - 1;
        tally.unknown += unknowns(view->exec());
        if (last && unknowns(view->exec()) > unknowns(last->exec()))
          fmt::print("UNK {} {} {} {}->{}\n", hasRole(name, PassRole::OnlyMoves) ? "move" : "other", function.label(idAt<PassIndex>(p)), where, unknowns(last->exec()), unknowns(view->exec()));
        if (!last && unknowns(view->exec()) > 0)
          fmt::print("UNK first isel {} {}\n", where, unknowns(view->exec()));
        if (hasRole(name, PassRole::Assigns) && pass.error.empty()) {
          ++tally.allocs;
          const Pressure &pressure = view->pressure();
          for (const Bank bank : pressureBanks)
            if (!(bank == Bank::Sgpr ? pressure.scalarsOpen : pressure.vectorsOpen) && limits[bank] && pressure.load[bank] > *limits[bank])
              fmt::print("OVER {} {} {} {}>{}\n", function.label(idAt<PassIndex>(p)), where, bankName(bank), pressure.load[bank], *limits[bank]);
        }
        if (name == "virtregrewriter" && pass.name.instance == 2) {
          ++tally.compared;
          const PassView before(run, index, idAt<PassIndex>(p - 1));
          const auto a = before.pressure().peak, b = view->pressure().peak;
          tally.agree += a == b;
          if (a != b)
            fmt::print("DIFF {} s{}/{} v{}/{} a{}/{}\n", where, a.sgpr, b.sgpr, a.vgpr, b.vgpr, a.agpr, b.agpr);
        }
        last = view;
      }
      if (last)
      for (const Bank bank : pressureBanks)
        if (limits[bank] > 0U && isa::findProcessor(function.info.subtarget)) {
          ++tally.limits;
          if (limitCause(function.info, bank).empty())
            fmt::print("NOCAUSE {} {} {} {}\n", where, function.info.subtarget.cpu, bankName(bank), *limits[bank]);
        }
      fmt::print("SAYS {}: {}\n", where, diagnose(run, index, findMetrics(run, index)).sentence);
    }
  }
  fmt::print("regions {} unknown {} allocs {} agree {}/{} limits {}\n", tally.regions, tally.unknown, tally.allocs, tally.agree, tally.compared, tally.limits);
}

} // namespace
} // namespace mirscope::test
