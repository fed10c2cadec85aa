#include "check/sides.h"

#include "trace/text.h"

namespace mirscope::check {
namespace {

unsigned guessWaveSize(const FunctionTrace &function) {
  const auto last = std::find_if(function.passes.rbegin(), function.passes.rend(),
                                 [](const PassRef &pass) { return pass->mir != nullptr; });
  if (last == function.passes.rend())
    return 64;
  unsigned size = 64;
  for (const BlockRef &block : (*last)->mir->blocks)
    for (const Instr *instr : block->instrs) {
      const std::string_view text = instr->text();
      if (contains(text, "$exec = ") || contains(text, "SAVEEXEC_B64"))
        return 64;
      if (contains(text, "$exec_lo = ") || contains(text, "SAVEEXEC_B32") ||
          (contains(text, "V_C") && contains(text, "implicit-def $vcc_lo")) ||
          contains(text, ":sreg_32 = V_CMP") || contains(text, ":sreg_32 = SI_IF"))
        size = 32;
    }
  return size;
}

} // namespace

Sides::Sides(const Run &run, FunctionIndex function)
    : function_(run.function(function)), target_(run.target),
      waveSize_(guessesWaveSize() ? guessWaveSize(function_) : *function_.info.subtarget.waveSize) {
  waveSize_ = waveSize_ == 32 ? 32 : 64;
}

wave::ProgramRef Sides::decode(const SnapshotRef &snapshot) {
  if (last_ == nullptr || last_->listing->snapshotRef() != snapshot)
    last_ =
        wave::decode(std::make_shared<const Listing>(snapshot, target_, function_.info.subtarget),
                     waveSize_, spillSlots_);
  return last_;
}

wave::ProgramRef Sides::before(PassIndex pass) { return decode(function_.mirBefore(pass)); }

wave::ProgramRef Sides::after(PassIndex pass) {
  const SnapshotRef &snapshot = function_.pass(pass).mir;
  if (last_ != nullptr && !last_->spillSlots.empty())
    spillSlots_ = last_->spillSlots;
  return decode(snapshot);
}

} // namespace mirscope::check
