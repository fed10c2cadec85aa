#include "trace/format/encoder.h"

#include "trace/format/pass_encoder.h"
#include "trace/format/record_fields.h"

namespace mirscope {
namespace {

std::string dump(const char *kind, Json fields) {
  fields["record"] = kind;
  return fields.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace

Encoder::Encoder(RecordSink sink, RecordSink leadingParts)
    : sink_(std::move(sink)), leadingParts_(std::move(leadingParts)),
      passes_(std::make_unique<PassEncoder>()) {}

Encoder::~Encoder() = default;

void Encoder::beginTrace() { sink_(dump("mirtrace", {{"version", formatVersion}})); }

void Encoder::beginRun(const RunHeader &header) {
  passes_ = std::make_unique<PassEncoder>();
  sink_(dump("run", header));
}

void Encoder::extendTarget(const TargetTable &entries) { sink_(dump("target", entries)); }

FunctionIndex Encoder::addFunction(const FunctionInfo &info) {
  const FunctionIndex index = passes_->addFunction();
  updateFunction(index, info);
  return index;
}

void Encoder::updateFunction(FunctionIndex function, const FunctionInfo &info) {
  JsonWriter out;
  out.object(
      [&] { writeFields(out.field("record", "function").field("function", function), info); });
  sink_(out.text());
}

void Encoder::addPass(FunctionIndex function, const PassRun &pass) {
  JsonWriter out(leadingParts_);
  out.object([&] {
    out.field("record", "pass");
    passes_->encode(function, pass, out);
  });
  sink_(out.text());
}

void Encoder::finishFunction(FunctionIndex function) {
  passes_->finishFunction(function);
  sink_(dump("finished", {{"function", function}}));
}

void Encoder::addNote(std::string_view note) { sink_(dump("note", {{"text", note}})); }

void Encoder::markGap(std::string_view note) { sink_(dump("gap", {{"text", note}})); }

void Encoder::addSource(std::string_view file, std::string_view text) {
  sink_(dump("source", {{"file", file}, {"text", text}}));
}

void Encoder::addOutput(std::string_view output) {
  JsonWriter out;
  out.object([&] { out.field("record", "output").field("text", output); });
  sink_(out.text());
}

void Encoder::endRun(const Outcome &outcome) { sink_(dump("end", outcome)); }

void Encoder::walkthrough(const std::vector<Stop> &stops) {
  sink_(dump("walkthrough", {{"stops", stops}}));
}

void encodeTrace(const Trace &trace, const RecordSink &sink) {
  Encoder encoder(sink);
  encoder.beginTrace();
  for (const Run &run : trace.runs) {
    encoder.beginRun(run.header);
    encoder.extendTarget(*run.target);
    for (const std::string &note : run.notes)
      encoder.addNote(note);
    if (!run.gap.empty())
      encoder.markGap(run.gap);
    for (const auto &[file, text] : run.sources)
      encoder.addSource(file, text);
    for (const FunctionTrace &function : run.functions) {
      const FunctionIndex index = encoder.addFunction(function.info);
      for (const PassRef &pass : function.passes)
        encoder.addPass(index, *pass);
      encoder.finishFunction(index);
    }
    if (run.output)
      encoder.addOutput(*run.output);
    encoder.endRun(run.outcome);
  }
  if (!trace.walkthrough.empty())
    encoder.walkthrough(trace.walkthrough);
}

} // namespace mirscope
