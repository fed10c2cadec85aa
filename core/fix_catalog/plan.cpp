#include "fix_catalog/plan.h"

#include "fix_catalog/catalog.h"
#include "fix_catalog/mir_stage.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mirscope {
namespace {

/// A `-start-*` or `-stop-*` flag.
struct Limit {
  std::string flag;
  std::string pass;

  std::string text() const { return fmt::format("-{}={}", flag, pass); }
  /// Even between passes and odd at one. Empty for a pass that has no place.
  std::optional<std::ptrdiff_t> position() const {
    const auto found = pipelinePosition(std::string_view(pass).substr(0, pass.find(',')));
    if (!found)
      return std::nullopt;
    const auto at = static_cast<std::ptrdiff_t>((2 * *found) + 1);
    if (flag.empty())
      return at;
    return flag.ends_with("after") ? at + 1 : at - 1;
  }
  bool isBefore(std::string_view other) const {
    return position() && position() < Limit{"", std::string(other)}.position();
  }
  bool isAfter(std::string_view other) const { return position() && !isBefore(other); }
};

class Planner {
public:
  Planner(const FixChoice &choice, const Input &input)
      : fix_(findFix(choice)), mode_(choice.mode), input_(input),
        stage_(isMir() ? readMirStage(input.content) : MirStage()) {}

  FixPlan plan(const std::vector<std::string> &flags, bool toTheEnd) {
    sortFlags(flags);
    chooseTarget();
    if (is("implicit-def") && (given("global-isel") || stage_.form == Stage::Generic))
      throw UserError("implicit-def does not apply, as it is a rule of the SelectionDAG emitter "
                      "and GlobalISel has none; try IR without -global-isel");
    dropWhatMissesTheFix();
    if (toTheEnd)
      stop_.reset();
    if (!isMir() || !runsPassesAlone(toTheEnd))
      runPipeline(toTheEnd);
    return std::move(plan_);
  }

private:
  bool isMir() const { return input_.kind == InputKind::Mir; }
  bool is(std::string_view name) const { return fix_.name == name; }
  bool given(std::string_view name) const { return std::ranges::count(given_, name) > 0; }

  void sortFlags(const std::vector<std::string> &flags) {
    for (std::size_t next = 0; next < flags.size(); ++next) {
      std::string_view flag = flags[next];
      const bool isFlag = consume(flag, "--") || consume(flag, "-");
      const std::string name(isFlag ? flag.substr(0, flag.find('=')) : "");
      const bool starts = name == "start-before" || name == "start-after";
      const bool stops = name == "stop-before" || name == "stop-after";
      std::string value(flag.substr(std::min(flag.size(), name.size() + 1)));
      if (!starts && !stops && name != "run-pass") {
        plan_.flags.push_back(flags[next]);
        if (value != "0" && value != "false")
          given_.push_back(name);
        continue;
      }
      if (value.empty() && next + 1 < flags.size())
        value = flags[++next];
      if (starts || stops)
        (starts ? start_ : stop_) = Limit{name, value};
      else
        for (const std::string_view pass : split(value, ','))
          namedPasses_.emplace_back(pass);
    }
  }

  void chooseTarget() {
    const std::string_view text =
        input_.kind == InputKind::Bitcode ? "" : std::string_view(input_.content);
    if (given("mtriple") || given("march"))
      return;
    if (input_.kind != InputKind::Bitcode && !contains(text, "target triple"))
      plan_.flags.emplace_back("-mtriple=amdgcn");
    if (given("mcpu") || contains(text, "\"target-cpu\""))
      return;
    const bool wave32 = !is("agpr-copy") && stage_.waveSize == 32U;
    std::string cpu(wave32 ? "gfx1010" : fix_.defaultCpu);
    if (!wave32 && (contains(text, "$agpr") || contains(text, ":areg_") ||
                    contains(text, ":agpr_32") || contains(text, "llvm.amdgcn.mfma")))
      cpu = "gfx908";
    plan_.flags.push_back("-mcpu=" + cpu);
    plan_.notes.push_back(
        fmt::format("No flag names a CPU, so {} is taken{}; name another with -- -mcpu=NAME.", cpu,
                    wave32 ? ", as the input is written for wave32" : ""));
  }

  /// Whether our passes get into a pipeline through `pass`.
  bool hosts(std::string_view pass) const {
    if (is("implicit-def"))
      return pass == "machinedomtree" || pass == "si-fix-sgpr-copies" || pass == "si-i1-copies";
    return pass == fix_.stockPass || (is("phi-copies") && pass == "si-lower-control-flow") ||
           (is("init-exec") && mode_ == FixMode::Off &&
            (pass == "finalize-isel" || pass == "localstackalloc"));
  }

  void drop(const std::string &flag) {
    plan_.notes.push_back(fmt::format("{} is left out, as {} would not run.", flag, fix_.name));
  }

  void dropWhatMissesTheFix() {
    std::ranges::replace(namedPasses_, std::string("simple-register-coalescing"),
                         std::string("register-coalescer"));
    if (!namedPasses_.empty() &&
        (!isMir() || std::ranges::none_of(namedPasses_, [&](auto &pass) { return hosts(pass); })))
      drop(runPassFlag(std::exchange(namedPasses_, {})));
    const std::string_view lastHost = is("phi-copies")                ? "si-lower-control-flow"
                                      : is("implicit-def") && isMir() ? "si-i1-copies"
                                                                      : fix_.stockPass;
    if (start_ && start_->isAfter(lastHost))
      drop(std::exchange(start_, {})->text());
    // Off and on differ from instruction selection onwards, so a stop between them is of use.
    if (stop_ && stop_->isBefore(is("init-exec") ? "finalize-isel" : fix_.stockPass))
      drop(std::exchange(stop_, {})->text());
  }

  static std::string runPassFlag(const std::vector<std::string> &passes) {
    std::string flag = "-run-pass=";
    for (const std::string &pass : passes)
      flag.append(&pass == passes.data() ? "" : ",").append(pass);
    return flag;
  }

  /// The passes that MIR can be given as it is. None where it has further to come first.
  std::vector<std::string> passesAlone() const {
    using enum Stage;
    const std::string stock(fix_.stockPass);
    if (stage_.form == Generic || (is("agpr-copy") && stage_.form != Allocated) ||
        (is("remat-subreg") && stage_.needsTwoAddress))
      return {};
    // The model needs only a place to stand, and this analysis changes nothing.
    if (is("implicit-def"))
      return {"machinedomtree"};
    if (is("phi-copies") && stage_.form == Ssa)
      return {"livevars", stock};
    if (is("init-exec") && stage_.form == Ssa && stage_.needsStackLayout)
      return {"localstackalloc", stock};
    return {stock};
  }

  bool runsPassesAlone(bool toTheEnd) {
    if (toTheEnd || (start_ && namedPasses_.empty()))
      return false;
    std::vector<std::string> passes = namedPasses_.empty() ? passesAlone() : namedPasses_;
    if (passes.empty())
      return false;
    if (stop_ && stop_->text() == "-stop-after=si-lower-control-flow" &&
        passes.back() == "phi-node-elimination")
      passes.push_back(stop_->pass);
    if (stop_ && stop_->text() != "-stop-after=" + passes.back() &&
        !(is("implicit-def") && stop_->text() == "-stop-after=amdgpu-isel"))
      return false;
    plan_.flags.push_back(runPassFlag(passes));
    return true;
  }

  Limit startForMir() {
    using enum Stage;
    if (stage_.form == Generic) {
      plan_.flags.emplace_back("-global-isel");
      return {"start-after", "irtranslator"};
    }
    if (is("implicit-def"))
      return {"start-before", "si-fix-sgpr-copies"};
    if (stage_.form == Allocated)
      return {"start-before", std::string(fix_.stockPass)};
    if (stage_.form == Virtual)
      return {"start-before", "phi-node-elimination"};
    if (is("phi-copies"))
      return {"start-before", "livevars"};
    if (is("remat-subreg"))
      return {"start-before", "detect-dead-lanes"};
    if (contains(input_.content, "local-offset:"))
      return {"start-after", "localstackalloc"};
    return {"start-before", "si-fix-sgpr-copies"};
  }

  void runPipeline(bool toTheEnd) {
    if (isMir() && !start_) {
      start_ = startForMir();
      plan_.notes.push_back(
          fmt::format("Going by the form of its MIR, the input joins the pipeline "
                      "at {}; a -start-before flag after -- overrides that.",
                      start_->text()));
    }
    if (!stop_ && !toTheEnd) {
      stop_ = Limit{"stop-after", std::string(fix_.stockPass)};
      if (start_ && start_->isAfter(stop_->pass))
        stop_->pass = is("phi-copies") ? "si-lower-control-flow" : "si-i1-copies";
    }
    for (const auto &limit : {start_, stop_})
      if (limit)
        plan_.flags.push_back(limit->text());
  }

  const FixInfo &fix_;
  FixMode mode_;
  const Input &input_;
  MirStage stage_;
  FixPlan plan_;
  /// The names of the flags that are passed on, but for those that turn something off.
  std::vector<std::string> given_;
  std::vector<std::string> namedPasses_;
  std::optional<Limit> start_;
  std::optional<Limit> stop_;
};

} // namespace

FixPlan planFixRun(const FixChoice &fix, const Input &input, const std::vector<std::string> &flags,
                   bool toTheEnd) {
  return Planner(fix, input).plan(flags, toTheEnd);
}

} // namespace mirscope
