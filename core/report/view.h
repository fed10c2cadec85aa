/// The views of `mirscope show`. Each has a text and a JSON form, and a file of its own.
#pragma once

#include "analysis/pass_view.h"

#include <nlohmann/json_fwd.hpp>

#include <span>

namespace mirscope::report {

using Json = nlohmann::ordered_json;

struct Subject {
  const Run &run;
  /// Whether the user named the function, as against taking the first.
  bool functionNamed;
  FunctionIndex functionIndex;
  PassIndex passIndex;
  const PassView &view;
  /// From `--instruction`: an id, or a piece of an instruction's text.
  std::optional<std::string> instruction;

  const FunctionTrace &function() const { return run.function(functionIndex); }
  /// `gemm after greedy,2`
  std::string heading() const;
};

struct View {
  std::string_view name;
  std::string_view summary;
  /// Whether it has nothing to say of a pass that runs before there is MIR.
  bool needsMir;
  std::string (*text)(const Subject &subject);
  Json (*json)(const Subject &subject);
};

std::span<const View> views();

} // namespace mirscope::report
