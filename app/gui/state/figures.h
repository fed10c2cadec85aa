/// The figures of the current function across its passes, which the chart and the Peak tab share.
#pragma once

#include "analysis/figures/diagnosis.h"
#include "gui/state/async.h"
#include "gui/state/document.h"

namespace mirscope::gui {

class Figures {
public:
  struct OfFunction {
    Generation generation{};
    RunIndex run{};
    FunctionIndex function{};
    Metrics metrics;
    Diagnosis diagnosis;
    /// The passes with MIR that changed it or a figure.
    std::vector<PassIndex> changes;
  };

  /// Null until they are there. Ask in every frame.
  const OfFunction *get(Jobs &jobs, const Document &document, const Position &at);
  const std::string &error() const { return figures_.error(); }

  /// As the Peak tab has it.
  Launch launch;

private:
  Async<std::tuple<Revision, RunIndex, FunctionIndex, Launch>, OfFunction> figures_;
};

} // namespace mirscope::gui
