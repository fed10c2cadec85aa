#include "import/timeline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utility>

namespace mirscope {
namespace {

constexpr std::string_view undumped = "undumped";

/// As in a capture, a pass that sets only a property or a stack object has not changed the code.
bool differs(const Code &a, const Code &b) {
  return a.mir && b.mir ? a.mir->blocks != b.mir->blocks : a != b;
}

template <class Change> void amend(PassRef &pass, Change change) {
  auto copy = std::make_shared<PassRun>(*pass);
  change(*copy);
  pass = std::move(copy);
}

} // namespace

Timeline::Timeline(PassCounts skipped) : counts_(std::move(skipped)) {
  passes_.push_back(std::make_shared<const PassRun>(PassRun{.name = {"input"},
                                                            .title = Shared<std::string>("Input"),
                                                            .kind = PassKind::Input,
                                                            .identity = Provenance::Inferred}));
}

PassName Timeline::count(const LoggedPass &pass) {
  return {pass.argument, counts_[pass.argument]++};
}

PassName Timeline::next(const std::string &argument) const {
  const auto found = counts_.find(argument);
  return {argument, found == counts_.end() ? 0 : found->second};
}

std::optional<PassName> Timeline::running() const {
  return running_ ? std::optional(running_->name) : std::nullopt;
}

/// The passes so far changed nothing, so the first code that is seen is theirs too.
void Timeline::startWith(const Code &code) {
  code_ = code;
  hidden_.clear();
  for (PassRef &pass : passes_)
    amend(pass, [&](PassRun &it) {
      it.mir = code.mir;
      it.ir = code.ir;
    });
}

void Timeline::observe(const Code &code) {
  if (running_ && (knowsCode() || running_->pass.selectsInstructions())) {
    add(*running_, code,
        "The log has no dump from just after this pass, so its changes may include those of the "
        "passes up to the next dump.");
  } else if (!knowsCode()) {
    startWith(code);
  } else if (differs(code, code_)) {
    const LoggedPass pass{std::string(undumped), "Passes that the log does not show"};
    add({pass, count(pass)}, code, {});
  }
  running_.reset();
}

void Timeline::before(const LoggedPass &pass, const Code &code) {
  observe(code);
  running_ = {pass, count(pass)};
}

void Timeline::after(const LoggedPass &pass, const Code &code) {
  if (running_ && running_->pass.argument == pass.argument) {
    add(*running_, code, {});
  } else {
    if (running_)
      hidden_.insert(running_->pass.argument);
    add({pass, count(pass)}, code,
        fmt::format("The log has no dump from just before this pass, so its changes may include "
                    "those of any pass since {}.",
                    passes_.back()->name.argument));
  }
  running_.reset();
}

void Timeline::unchanged(const LoggedPass &pass) {
  // Unlike a dump that is the same, this shows nothing of what hidden passes did.
  std::set<std::string> stillHidden = std::move(hidden_);
  hidden_ = {};
  after(pass, code_);
  hidden_ = std::move(stillHidden);
}

void Timeline::hidden(const LoggedPass &pass) {
  count(pass);
  if (!pass.isHousekeeping())
    hidden_.insert(pass.argument);
}

void Timeline::complain(Complaint complaint) {
  amend(passes_.back(), [&](PassRun &pass) {
    constexpr std::size_t mostKept = 100;
    if (!pass.details->complaints)
      pass.details.edit().complaints.emplace();
    if (pass.details->complaints->size() < mostKept)
      pass.details.edit().complaints->push_back(std::move(complaint));
  });
}

std::vector<std::string> Timeline::takeNotes(const Running &running) {
  std::vector<std::string> notes;
  constexpr std::size_t mostNamed = 6;
  if (running.name.argument == undumped)
    notes.emplace_back("The code changed between two dumps, and the log does not say which pass "
                       "did it. -print-changed shows every pass.");
  else if (!knowsCode() && !running.pass.selectsInstructions())
    notes.emplace_back("The log has no earlier dump, so what this pass changed is unknown and all "
                       "of the code is shown as new. Add -print-before-all.");
  else if (hidden_.size() > mostNamed)
    notes.push_back(fmt::format("The changes may include those of {} other passes, whose results "
                                "the log does not show.",
                                hidden_.size()));
  else if (!hidden_.empty())
    notes.push_back(fmt::format("The changes may include those of {}, as the log does not show "
                                "the whole function after that.",
                                fmt::join(hidden_, ", ")));
  else if (analysesRan_)
    notes.emplace_back("The changes may include those of liveintervals, which can edit code and "
                       "is dumped only by -print-changed.");
  return notes;
}

void Timeline::add(const Running &running, const Code &code, std::string doubt) {
  const bool changed = differs(code, code_);
  if (!changed && running.pass.isHousekeeping())
    return;
  PassRun pass{.name = running.name,
               .title = Shared(running.pass.title),
               .kind = code.ir ? PassKind::Ir : PassKind::Machine,
               .changed = changed,
               .identity = Provenance::Inferred,
               .mir = code.mir,
               .ir = code.ir};
  if (!error_.empty())
    pass.details.edit().error = std::exchange(error_, {});
  if (changed) {
    pass.details.edit().notes = takeNotes(running);
    if (knowsCode() && !doubt.empty() && !running.pass.selectsInstructions())
      doubts_.emplace_back(passes_.size(), std::move(doubt));
  }
  hidden_.clear();
  analysesRan_ = false;
  code_ = code;
  passes_.push_back(std::make_shared<const PassRun>(std::move(pass)));
}

std::vector<PassRef> Timeline::passes(bool everyPassIsDumped) const {
  std::vector<PassRef> passes = passes_;
  if (!everyPassIsDumped)
    for (const auto &doubt : doubts_)
      amend(passes[doubt.first],
            [&](PassRun &pass) { pass.details.edit().notes.push_back(doubt.second); });
  return passes;
}

} // namespace mirscope
