#include "driver/flag_safety.h"

#include "support/text.h"

#include <algorithm>
#include <cctype>

namespace mirscope {
namespace {

/// Their value is a file, a folder or a program. Without one, they take the next flag for it.
constexpr std::string_view fileOptions =
    "I amdgpu-module-splitting-print-module-dotcfg "
    "amdgpu-module-splitting-print-partition-summaries as-secure-log-file "
    "attributor-depgraph-dot-filename-prefix callgraph-dot-filename-prefix cfg-dot-filename-prefix "
    "cgscc-inline-replay chr-function-list chr-module-list codegen-data-use-path "
    "crash-diagnostics-dir cs-profile-path dfsan-abilist dot-cfg-dir dot-cfg-mssa "
    "dot-ddg-filename-prefix exec-on-ir-change extract-blocks-file forceattrs-csv-path "
    "fs-profile-file fs-remapping-file info-output-file inliner-interactive-channel-base "
    "instrument-cold-function-only-path internalize-public-api-file ir-dump-directory "
    "ir2vec-vocab-path load load-pass-plugin lowertypetests-read-summary "
    "lowertypetests-write-summary lto-aix-system-assembler lto-pass-remarks-output lto-stats-file "
    "mcfg-dot-filename-prefix memprof-dot-file-path-prefix memprof-import-summary "
    "mir2vec-vocab-path ml-inliner-ir2vec-vocab-file module-summary-dot-file "
    "ms-secure-hotpatch-functions-file o opt-bisect-print-ir-path pass-remarks-output "
    "pgo-test-profile-file pgo-test-profile-remapping-file polly-dump-after-file "
    "polly-dump-before-file polly-import-jscop-dir polly-import-jscop-postfix "
    "print-changed-diff-path print-changed-dot-path print-on-crash-path "
    "regalloc-evict-interactive-channel-base regalloc-priority-interactive-channel-base "
    "rewrite-map-file sample-profile-file sample-profile-inline-replay "
    "sample-profile-remapping-file split-dwarf-output stats-file summary-file thinlto-workload-def "
    "time-trace-file use-ctx-profile wholeprogramdevirt-read-summary "
    "wholeprogramdevirt-write-summary x86-lvi-load-opt-plugin";

/// They write a file of their own choosing, start a viewer, or print and compile nothing. The
/// viewers of the selector and the scheduler are only in builds with assertions.
constexpr std::string_view outwardSwitches =
    "attributor-dump-dep-graph attributor-view-dep-graph dfa-jump-view-cfg-before fs-viewbfi-after "
    "fs-viewbfi-before h help help-hidden help-list help-list-hidden memprof-export-to-dot "
    "pgo-view-block-coverage-graph pgo-view-counts pgo-view-raw-counts polly-dot polly-dot-only "
    "polly-dump-after polly-dump-before polly-export polly-import polly-show polly-show-only "
    "polly-view-cfg save-stats time-trace version view-block-freq-propagation-dags "
    "view-block-layout-with-bfi view-dag-combine-lt-dags view-dag-combine1-dags "
    "view-dag-combine2-dags view-edge-bundles view-isel-dags view-legalize-dags "
    "view-legalize-types-dags view-machine-block-freq-propagation-dags view-misched-dags "
    "view-sched-dags view-slp-tree view-sunit-dags x86-lvi-load-dot x86-lvi-load-dot-only";

/// Their values are names, lists and patterns, and never paths.
constexpr std::string_view textOptions =
    "M amdgpu-sched-strategy amdgpu-use-native amdgpupostlegalizercombiner-disable-rule "
    "amdgpupostlegalizercombiner-only-enable-rule amdgpuprelegalizercombiner-disable-rule "
    "amdgpuprelegalizercombiner-only-enable-rule amdgpuregbankcombiner-disable-rule "
    "amdgpuregbankcombiner-only-enable-rule basic-block-sections bbsections-cold-text-prefix "
    "binutils-version break-anti-dependencies debug-counter filter-passes filter-print-funcs march "
    "mattr mcpu mtriple opt-bisect opt-disable p pass-remarks pass-remarks-analysis "
    "pass-remarks-filter pass-remarks-format pass-remarks-missed passes print-after print-before "
    "reserve-regs-for-regalloc run-pass split-dwarf-file start-after start-before stop-after "
    "stop-before target-abi trap-func x";

bool among(std::string_view names, std::string_view name) {
  const std::vector<std::string_view> list = split(names, ' ');
  return std::ranges::find(list, name) != list.end();
}

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

bool isPlain(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(
      text, [&](char c) { return isWordCharacter(c) || contains(punctuation, {&c, 1}); });
}

/// Whether a list of passes has one that draws a graph into a file or a viewer.
bool drawsGraph(std::string_view passes) {
  for (std::size_t at = 0; at != std::string_view::npos; at = passes.find_first_of(",(<", at + 1))
    if (startsWithAny(trim(passes.substr(at + (at > 0 ? 1 : 0))), {"dot-", "view-"}))
      return true;
  return false;
}

bool isHarmlessValue(std::string_view name, std::string_view value) {
  if (name == "print-changed")
    return value.empty() || value == "quiet";
  if (name == "basic-block-sections")
    return isOneOf(value, {"all", "labels", "none"});
  if (isOneOf(name, {"p", "passes", "run-pass"}))
    return !drawsGraph(value);
  return takesHarmlessText(name) || (isPlain(value, "-_+,.:=") && !contains(value, ".."));
}

} // namespace

Flag splitFlag(std::string_view word) {
  if (!consume(word, "--") && !consume(word, "-"))
    return {};
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos)
    return {word};
  return {word.substr(0, equals), word.substr(equals + 1)};
}

bool isHarmless(std::string_view word) {
  const auto [name, value] = splitFlag(word);
  return !name.empty() && !name.starts_with('-') && isPlain(name, "-_.") &&
         !among(fileOptions, name) && !among(outwardSwitches, name) &&
         isHarmlessValue(name, value.value_or(""));
}

bool takesHarmlessText(std::string_view name) { return among(textOptions, name); }

} // namespace mirscope
