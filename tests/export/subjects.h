/// The traces that the tests of exports and walkthroughs share. Each is recorded once.
#pragma once

#include "export/formats.h"
#include "harness/files.h"
#include "load/load.h"
#include "trace/lookup.h"

namespace mirscope::test {

inline constexpr const char *hostileName = "f</script><b>`x`'[[y]]{{z}} RUN: false CHECK: @me";
inline constexpr const char *hostileNote =
    "</script><img src=x onerror=alert(1)> ``` \"quoted\" & *stars* @user %s";

inline const Trace &fixTrace(const std::string &name) {
  static std::map<std::string, Trace> traces;
  if (!traces.contains(name))
    traces[name] = load({.fix = FixChoice{name, FixMode::On}, .withOtherModes = true});
  return traces[name];
}

/// LLVM 22 miscompiles this in `prologepilog`.
inline const Trace &miscompiledTrace() {
  static const Trace trace = load({.input = sample("scc_frame_index.real.ll")});
  return trace;
}

inline Position positionOf(const Trace &trace, const std::string &pass) {
  return {{}, {}, findPass(trace.run().functions.front(), pass)};
}

/// Two functions, of which the first has `hostileName` and a stop with `hostileNote`.
inline const Trace &hostileTrace() {
  static const Trace trace = [] {
    const std::string body = "(ptr addrspace(1) %p, i32 %v) {\n  %w = mul i32 %v, %v\n"
                             "  store i32 %w, ptr addrspace(1) %p\n  ret void\n}\n";
    const std::string text = std::string("; </script>\ndefine void @\"") + hostileName + "\"" +
                             body + "define void @bystander" + body;
    Trace made = load({.content = Input{"<i>`k`.ll", InputKind::Ir, text},
                       .flags = {{"-mtriple=amdgcn", "-mcpu=gfx900"}}});
    made.walkthrough = {{positionOf(made, "amdgpu-isel"), {}, {}, hostileNote, hostileNote}};
    return made;
  }();
  return trace;
}

inline exports::Exported exported(const Trace &trace, std::string_view format,
                                  const exports::Scope &scope = {}) {
  return exports::findFormat(format).write({trace, scope});
}

} // namespace mirscope::test
