#include "check/sides.h"

#include "isa/wave_size.h"
#include "support/text.h"

namespace mirscope::check {
namespace {

/// One size for all its passes.
unsigned waveSizeOf(const FunctionTrace &function) {
  const auto last = std::find_if(function.passes.rbegin(), function.passes.rend(),
                                 [](const PassRef &pass) { return pass->mir != nullptr; });
  return last == function.passes.rend() ? 64
                                        : isa::waveSizeOf(function.info.subtarget, *(*last)->mir);
}

} // namespace

Sides::Sides(const Run &run, FunctionIndex function)
    : function_(run.function(function)), target_(run.target), waveSize_(waveSizeOf(function_)) {}

wave::Decoding Sides::decoding(isa::Depth depth, const wave::ResultRegisters &results) const {
  return {waveSize_, depth, spillSlots_, results,
          function_.info.callingConvention.starts_with("amdgpu_cs_chain")};
}

wave::ProgramRef Sides::decode(const SnapshotRef &snapshot) {
  if (last_ == nullptr || last_->listing->snapshotRef() != snapshot)
    last_ =
        wave::decode(std::make_shared<const Listing>(snapshot, target_, function_.info.subtarget),
                     decoding(isa::Depth::Flow, {}));
  return last_;
}

wave::ProgramRef Sides::again(const wave::Program &side, isa::Depth depth,
                              const wave::ResultRegisters &results) {
  if (depth == isa::Depth::Flow || !results.empty())
    return wave::decode(side.listing, decoding(depth, results));
  if (lastWithValues_ == nullptr || lastWithValues_->listing != side.listing)
    lastWithValues_ = wave::decode(side.listing, decoding(depth, results));
  return lastWithValues_;
}

wave::ProgramRef Sides::before(PassIndex pass) { return decode(function_.mirBefore(pass)); }

wave::ProgramRef Sides::after(PassIndex pass) {
  const SnapshotRef &snapshot = function_.pass(pass).mir;
  if (last_ != nullptr && !last_->spillSlots.empty())
    spillSlots_ = last_->spillSlots;
  return decode(snapshot);
}

} // namespace mirscope::check
