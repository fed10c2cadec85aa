#include "check/streamed.h"

#include <algorithm>
#include <utility>

namespace mirscope {

StreamedCheck::StreamedCheck(unsigned threads, std::function<void(std::size_t)> progress)
    : threads_(threads), progress_(std::move(progress)),
      running_(threads, std::bind_front(&StreamedCheck::keep, this)) {}

FunctionTaker StreamedCheck::taker() {
  return [this](const Run &whole, Run alone, FunctionIndex index) {
    if (!references_)
      references_.emplace(whole, std::stop_token());
    running_.add([this, index, run = std::move(alone)] {
      return Piece(index, CheckedInput({}, run, checkFunction(run, {}, *references_, {})));
    });
    if (threads_ == 1)
      running_.finish();
  };
}

void StreamedCheck::keep(Piece piece) {
  CheckedInput &result = piece.second;
  for (std::size_t i = 0; i < result.passes.size(); ++i) {
    PassCheck &check = result.report.passes[i];
    check.position.function = piece.first;
    for (Finding &finding : check.findings)
      finding.position.function = piece.first;
    checked_.emplace_back(std::move(check), std::move(result.passes[i]));
  }
  if (progress_)
    progress_(++functions_);
}

CheckedInput StreamedCheck::finish(CheckedInput::Origin origin, const Run &rest,
                                   const CheckObserver &observer) {
  running_.finish();
  CheckedInput result(std::move(origin), rest, checkRun(rest, {}, observer, threads_));
  for (std::size_t i = 0; i < result.passes.size(); ++i)
    checked_.emplace_back(std::move(result.report.passes[i]), std::move(result.passes[i]));
  std::ranges::sort(checked_, {}, [](const auto &it) { return it.first.position; });
  result.report.passes.clear();
  result.passes.clear();
  for (auto &[check, pass] : std::exchange(checked_, {})) {
    result.report.passes.push_back(std::move(check));
    result.passes.push_back(std::move(pass));
  }
  return result;
}

} // namespace mirscope
