/// The views of `mirscope show`. Each has a text and a JSON form, and a file of its own.
#pragma once

#include "analysis/pass_view.h"
#include "trace/launch.h"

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
  /// Whether the user chose the pass or a step of it. If not, a view may know a better one.
  bool passNamed = true;
  Launch launch;
  /// With `--side before`: the pass that was named, which `passIndex` comes before.
  std::optional<PassIndex> beforePass;
  /// From `--register`.
  std::optional<Reg> reg;

  const FunctionTrace &function() const { return run.function(functionIndex); }
  /// `gemm after greedy,2`
  std::string heading() const;
};

/// What a view needs, to have anything to say.
enum class ViewInput : std::uint8_t {
  Any,
  Mir,
  /// MIR that is not half way through an edit.
  WholeMir
};

struct View {
  std::string_view name;
  std::string_view summary;
  ViewInput input;
  std::string (*text)(const Subject &subject);
  Json (*json)(const Subject &subject);
  /// Whether it shows one state of the function, and so can show either end of a pass.
  bool isOfOneSide = false;
  /// For a view of one kind of pass: the one that it takes where none is named.
  std::optional<PassIndex> (*ownPass)(const FunctionTrace &function) = nullptr;
  /// Why it has nothing to list, which a list in JSON cannot say. Empty where it has.
  std::string (*lack)(const Subject &subject) = nullptr;
};

std::span<const View> views();
/// Stands in for a view that needs `WholeMir`, and says why.
const View &halfDoneView();

} // namespace mirscope::report
