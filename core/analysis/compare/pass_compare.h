/// The code after any two passes, of one run or of two, on shared lines.
///
/// Inside one run, instructions are paired by their identity, which is exact. Across runs they are
/// matched in spite of renumbering, and that pairing is inferred; whether the two are equal is not.
#pragma once

#include "analysis/compare/text_diff.h"
#include "trace/trace.h"

namespace mirscope {

/// A function as one pass left it.
struct Moment {
  const Run &run;
  FunctionIndex function;
  PassIndex pass;

  const FunctionTrace &trace() const { return run.function(function); }
  const PassRun &passRun() const { return trace().pass(pass); }
};

enum class Form : std::uint8_t { Ir, Mir, Assembly };

/// "IR", "MIR" or "assembly".
std::string_view formName(Form form);

/// The latest form that both have; empty where one has only IR and the other none.
std::optional<Form> commonForm(const PassRun &a, const PassRun &b);

/// An instruction, a label or an entry of the kernel descriptor, without its comment.
std::optional<std::string> codeOfAssembly(std::string_view line);

/// Needs their `commonForm`.
bool sameCode(const Moment &a, const Moment &b, Form form);

struct PassComparison {
  Form form = Form::Mir;
  /// For MIR, a side's lines are the rows of its listing.
  TextDiff diff;
  Provenance pairing = Provenance::Inferred;
  bool same = false;
};

/// Throws `UserError` where they have no form in common.
PassComparison comparePasses(const Moment &a, const Moment &b);

} // namespace mirscope
