#include "analysis/recordings.h"

#include "harness/files.h"
#include "load/load.h"
#include "support/text.h"

namespace mirscope::test {

Run recordText(const std::string &name, const std::string &content,
               const std::vector<std::string> &flags) {
  const InputKind kind = name.ends_with(".mir") ? InputKind::Mir : InputKind::Ir;
  return load({.content = Input{name, kind, content}, .flags = flags, .verify = false}).run();
}

const Run &sinkPressure() {
  static const Run run = load({.input = sample("sink_pressure.real.ll"), .verify = false}).run();
  return run;
}

const Run &mfmaSplit() {
  static const Run run = load({.input = sample("mfma_split.real.ll"), .verify = false}).run();
  return run;
}

PassIndex passNamed(const Run &run, const std::string &name) {
  return findPass(run.function({}), name);
}

PassIndex lastPass(const Run &run) { return idAt<PassIndex>(run.function({}).passes.size() - 1); }

std::vector<InstrId> instrsWith(const Run &run, PassIndex pass, std::string_view piece,
                                unsigned leastLoopDepth) {
  const PassView view(run, {}, pass);
  const Listing &listing = view.after();
  std::vector<InstrId> ids;
  for (Row row{}; row != listing.end(); ++row)
    if (const Instr *instr = listing.instr(row); instr != nullptr &&
                                                 contains(instr->text(), piece) &&
                                                 listing.loopDepth(row) >= leastLoopDepth)
      ids.push_back(instr->id());
  return ids;
}

} // namespace mirscope::test
