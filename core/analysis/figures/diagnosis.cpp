#include "analysis/figures/diagnosis.h"

#include "analysis/pass_view.h"
#include "passes/passes.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

class Diagnostician {
public:
  Diagnostician(const Run &run, FunctionIndex function, const Metrics &metrics)
      : run_(run), index_(function), function_(run.function(function)), metrics_(metrics),
        last_(metrics.passes.back()), limits_(limitsOf(function_.info.subtarget)) {}

  Diagnosis run() {
    result_.met = metrics_.metByAllocator(Bank::Vgpr);
    const std::string sentence = answer();
    result_.sentence = sentence + ".";
    return result_;
  }

private:
  const PassMetrics &at(PassIndex pass) const { return metrics_.passes[indexOf(pass)]; }
  const PassMetrics &met(Bank bank) const { return at(metrics_.metByAllocator(bank)); }
  bool ranOn(Bank bank) const {
    return (bank == Bank::Sgpr ? metrics_.scalarAllocator : metrics_.vectorAllocator).has_value();
  }

  /// Each bank as its own allocator met it.
  Load metLoad() const {
    Load load = met(Bank::Vgpr).load.value_or(Load{});
    load.sgpr = met(Bank::Sgpr).load.value_or(Load{}).sgpr;
    return load;
  }

  /// The vector load that says most.
  Bank vectorBank() const {
    const Load load = metLoad();
    if (load.av == load.vgpr || load.av == load.agpr)
      return load.av == load.vgpr ? Bank::Vgpr : Bank::Agpr;
    return Bank::Av;
  }

  void choose(Trouble trouble, Bank bank) {
    result_.trouble = trouble;
    result_.bank = bank;
    result_.met = metrics_.metByAllocator(bank);
  }

  unsigned spilledBy(std::optional<PassIndex> allocator, unsigned Spills::*kind) const {
    if (!allocator)
      return 0;
    const unsigned before = metrics_.passes[indexOf(*allocator) - 1].spills.*kind;
    return std::max(at(*allocator).spills.*kind, before) - before;
  }

  /// `the allocator met 97 VGPRs`
  std::string meeting() const {
    const std::string load = counted(metLoad()[result_.bank], loadName(result_.bank));
    return ranOn(result_.bank) ? "the allocator met " + load : "the pressure peaks at " + load;
  }

  /// Of the chosen bank, with the physical registers that the figures leave out at first.
  unsigned wholeLoad(std::size_t pass) {
    const PassMetrics &figures = metrics_.passes[pass];
    if (figures.scope == PressureScope::All)
      return (*figures.load)[result_.bank];
    const auto [known, added] = wholeLoads_.try_emplace(function_.passes[pass]->mir.get());
    if (added) {
      const PassView view(run_, index_, idAt<PassIndex>(pass));
      known->second =
          findPressure(view.after(), view.recomputedLiveness(), view.banks(), PressureScope::All)
              .load[result_.bank];
    }
    return known->second;
  }

  /// From when the chosen load has stayed over `limit`.
  std::string since(unsigned limit) {
    result_.limit = limit;
    bool whole = false;
    const auto load = [&](std::size_t pass) {
      return whole ? wholeLoad(pass) : (*metrics_.passes[pass].load)[result_.bank];
    };
    std::size_t first = indexOf(result_.met);
    for (; first > 0 && metrics_.passes[first - 1].load; --first) {
      whole = whole || (load(first - 1) <= limit &&
                        metrics_.passes[first - 1].scope != metrics_.passes[first].scope);
      if (load(first - 1) <= limit)
        break;
    }
    const auto index = idAt<PassIndex>(first);
    const PassRun &pass = function_.pass(index);
    if (first == 0 || !metrics_.passes[first - 1].load) {
      const bool selected = hasRole(pass.name.argument, PassRole::SelectsInstructions) ||
                            (function_.mirBefore(index) && function_.irBefore(idAt<PassIndex>(1)));
      if (selected)
        return "from instruction selection on";
      return first == 0 ? "already in the input"
                        : "already at " + function_.label(index) + ", the first MIR with figures";
    }
    result_.since = index;
    const bool doubted = pass.identity == Provenance::Inferred && !pass.details->notes.empty();
    return fmt::format("since {}{} ({} -> {}{})", function_.label(index),
                       doubted ? " or a pass before it that the log leaves out" : "",
                       load(first - 1), load(first), whole ? ", with physical registers" : "");
  }

  std::string overLimit() {
    const unsigned limit = *limits_[result_.bank];
    return fmt::format("{}, over the {}limit of {} {}", meeting(),
                       result_.bank == Bank::Av ? "joint " : "", limit, since(limit));
  }

  std::string spillsOf(unsigned scalars, unsigned vectors) const {
    if (vectors == 0)
      return counted(scalars, "dword") + " of SGPRs";
    std::string text = counted(vectors, "dword") + (scalars > 0 ? " of vector registers" : "");
    // The frame's lowering may turn a spill into a move to an AGPR.
    if (const unsigned stored = last_.spills.inMemory; stored < vectors)
      text += stored == 0 ? " (none to memory)" : fmt::format(" (at most {} to memory)", stored);
    return scalars == 0 ? text : fmt::format("{} and {} of SGPRs", text, scalars);
  }

  std::string spilling(unsigned scalars, unsigned vectors) {
    Limits limits{.sgpr = limits_.sgpr};
    if (vectors > 0) {
      limits = limits_;
      limits.sgpr.reset();
    }
    const std::optional<Bank> over = overloadedBank(metLoad(), limits);
    choose(Trouble::Spills, over.value_or(vectors > 0 ? vectorBank() : Bank::Sgpr));
    const std::string spills = "It spills " + spillsOf(scalars, vectors);
    if (hasRole(function_.passes[indexOf(result_.met) + 1]->name.argument, PassRole::Rewrites))
      return spills +
             ": the fast allocator, which ran, spills all that lives across a block or a call";
    if (over)
      return spills + ": " + overLimit();
    if (!limits[result_.bank])
      return fmt::format("{}: {}, and the limit is unknown", spills, meeting());
    return fmt::format("{}, though {}, within the limit of {}{}", spills, meeting(),
                       *limits[result_.bank],
                       at(result_.met).calls ? "; its calls preserve only some of the registers"
                                             : ", so the pressure alone does not explain it");
  }

  /// `runs 4 waves of 10`
  std::string running() const {
    if (last_.occupancy)
      return fmt::format("runs {} of {}", last_.occupancy->figure(), last_.occupancy->maxWaves);
    if (!last_[Metric::Waves])
      return "its occupancy is unknown";
    return fmt::format("runs {}{}{}", last_.isUpperBound() ? "at most " : "",
                       counted(*last_[Metric::Waves], "wave"),
                       last_.calls ? " with its callees" : "");
  }

  /// What the end of the function holds besides the allocators' spills.
  std::string noSpill() const {
    const unsigned stored = last_[Metric::Spills].value_or(0);
    if (!result_.spilled)
      return stored == 0 ? "It holds no spill" : "It holds spills of " + counted(stored, "dword");
    return stored == 0 ? "It does not spill"
                       : fmt::format("The allocator spills nothing (other passes save {})",
                                     counted(stored, "dword"));
  }

  std::string losingWaves(const Occupancy &occupancy) {
    const NextWave &next = *occupancy.next;
    const Bank limiter = occupancy.limiter == WaveLimiter::Sgprs ? Bank::Sgpr : vectorBank();
    const std::optional<Bank> over = overloadedBank(metLoad(), next.limits);
    choose(Trouble::Occupancy, over.value_or(limiter));
    const std::string head = fmt::format("{}, but {}", noSpill(), running());
    const bool anyVirtual = ranOn(result_.bank) || last_.scalarsOpen || last_.vectorsOpen;
    if (over && anyVirtual) {
      const unsigned limit = *next.limits[*over];
      return fmt::format("{}: {}, over the {} that {} waves allow {}", head, meeting(), limit,
                         next.waves, since(limit));
    }
    const PerBank<unsigned> &used = occupancy.registers;
    std::string taken =
        limiter == Bank::Sgpr ? counted(used.sgpr, "SGPR") : counted(used.vgpr, "VGPR");
    if (limiter != Bank::Sgpr && used.agpr > 0)
      taken += " and " + counted(used.agpr, "AGPR");
    if (!anyVirtual)
      return fmt::format("{}, as it takes {}", head, taken);
    return fmt::format("{}, as it takes {}, though {}, which would allow {}", head, taken,
                       meeting(), next.waves);
  }

  std::string allocated() {
    if (const std::optional<Bank> over = overloadedBank(metLoad(), limits_); over && ranOn(*over)) {
      choose(Trouble::OverLimit, *over);
      const bool parked = *over == Bank::Vgpr && last_.load && last_.load->agpr > 0 &&
                          last_.load->agpr >= metLoad().av - *limits_.vgpr;
      return fmt::format("{} and {}, but {}{}", noSpill(), running(), overLimit(),
                         parked ? ", and put the rest in AGPRs" : "");
    }
    const std::optional<Occupancy> &occupancy = last_.occupancy;
    if (occupancy && occupancy->next)
      return losingWaves(*occupancy);
    choose(Trouble::None, metLoad().av == 0 ? Bank::Sgpr : vectorBank());
    std::string facts = fmt::format("{}, and {}", noSpill(), running());
    if (!occupancy) {
      result_.trouble = Trouble::Unknown;
      return facts;
    }
    const bool byRegisters =
        occupancy->limiter == WaveLimiter::Vgprs || occupancy->limiter == WaveLimiter::Sgprs;
    if (byRegisters) {
      result_.trouble = Trouble::Unknown;
      return facts + "; whether fewer registers would gain a wave depends on the size of its LDS";
    }
    const std::string limiter =
        occupancy->limiter == WaveLimiter::Hardware
            ? ""
            : fmt::format(", limited by {}", waveLimiterName(occupancy->limiter));
    if (!result_.spilled && last_[Metric::Spills] > 0U) {
      result_.trouble = Trouble::Spills;
      return facts + limiter;
    }
    return fmt::format("Nothing is the matter with its registers: {}{}{}",
                       static_cast<char>(std::tolower(facts.front())), facts.substr(1), limiter);
  }

  /// `head` says why there is no result to judge.
  std::string unfinished(const std::string &head) {
    if (const std::optional<Bank> over = overloadedBank(metLoad(), limits_)) {
      choose(Trouble::OverLimit, *over);
      return head + "; " + overLimit();
    }
    choose(Trouble::Unknown, metLoad().av == 0 ? Bank::Sgpr : vectorBank());
    const std::optional<unsigned> limit = limits_[result_.bank];
    return fmt::format("{}; {}{}", head, meeting(),
                       limit ? fmt::format(", within the limit of {}", *limit) : "");
  }

  std::string answer() {
    if (!function_.passes.back()->mir)
      return "There are no figures, as it has no MIR";
    if (!met(Bank::Vgpr).load || !met(Bank::Sgpr).load)
      return "There are no figures until every register has a bank";
    for (std::size_t i = 0; i < metrics_.passes.size(); ++i)
      if (const PassRun &pass = *function_.passes[i];
          !pass.details->error.empty() && allocatesRegisters(pass.name.argument))
        return unfinished(function_.label(idAt<PassIndex>(i)) + " failed");
    const unsigned scalars = spilledBy(metrics_.scalarAllocator, &Spills::scalar);
    const unsigned vectors = spilledBy(metrics_.vectorAllocator, &Spills::vector);
    const bool open = last_.scalarsOpen || last_.vectorsOpen;
    if (scalars + vectors > 0 ||
        (!open && (ranOn(Bank::Sgpr) || ranOn(Bank::Vgpr) || !function_.passes.front()->mir)))
      result_.spilled = scalars + vectors;
    if (scalars + vectors > 0)
      return spilling(scalars, vectors);
    return open ? unfinished("Its registers are not yet allocated, so whether it spills is unknown")
                : allocated();
  }

  const Run &run_;
  FunctionIndex index_;
  const FunctionTrace &function_;
  const Metrics &metrics_;
  const PassMetrics &last_;
  Limits limits_;
  std::map<const Snapshot *, unsigned> wholeLoads_;
  Diagnosis result_;
};

} // namespace

std::string_view troubleKey(Trouble trouble) {
  constexpr std::array<std::string_view, 5> keys{"none", "spills", "over_limit", "occupancy",
                                                 "unknown"};
  return keys.at(indexOf(trouble));
}

Bank Diagnosis::bankToExplain(PassIndex pass, const PassView &view) const {
  return (pass == met || pass == since) && isTrouble()
             ? bank
             : view.pressure().tightestBank(limitsOf(view.function().subtarget));
}

Diagnosis diagnose(const Run &run, FunctionIndex function, const Metrics &metrics) {
  return metrics.passes.empty() ? Diagnosis{} : Diagnostician(run, function, metrics).run();
}

} // namespace mirscope
