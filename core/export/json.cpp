/// The whole trace with the results of its analyses. `assets/export.schema.json` describes it.
#include "analysis/figures/metrics.h"
#include "export/arriving_story.h"
#include "export/command.h"
#include "export/formats.h"
#include "export/json_text.h"
#include "report/written_views.h"
#include "support/parallel.h"

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

namespace mirscope::exports {
namespace {

constexpr unsigned jsonVersion = 1;

/// All of `object` but its closing brace, and then the start of the array `key` in it.
std::string opening(const Json &object, std::string_view key) {
  std::string text = jsonText(object);
  text.back() = ',';
  return text.append("\"").append(key).append("\":[");
}

using ViewWriter = void (*)(const report::Subject &, JsonWriter &);
constexpr std::array<std::pair<std::string_view, ViewWriter>, 7> viewWriters{
    {{"mir", report::writeMir},
     {"steps", report::writeSteps},
     {"intervals", report::writeIntervals},
     {"pressure", report::writePressure},
     {"exec", report::writeExec},
     {"copies", report::writeCopies},
     {"inserted", report::writeInserted}}};

void writeFigures(JsonWriter &out, const PassMetrics &figures) {
  out.field("instructions", figures.instrs).field("phis", figures.phis);
  for (const Metric metric : allMetrics)
    out.field(metricKey(metric), figures[metric]);
  out.field("joint", figures.load ? std::optional(figures.load->av) : std::nullopt)
      .field("occupancy_estimated", figures.occupancy && figures.occupancy->estimated)
      .field("occupancy_upper_bound", figures.isUpperBound());
}

void writeComplaints(JsonWriter &out, const PassRun &pass) {
  if (!pass.details->complaints)
    return out.null();
  out.objectsOf(*pass.details->complaints, [&](const Complaint &it) {
    out.field("message", it.message).field("detail", it.detail).field("id", it.instr);
  });
}

void writeVerdict(JsonWriter &out, const std::optional<PassCheck> &check) {
  if (!check)
    return out.null();
  out.object([&] {
    out.field("verdict", verdictName(check->verdict)).field("reason", check->reason);
    out.key("findings").listOf(check->findings, [&](const Finding &it) {
      out.raw(jsonText(findingJson(it)));
    });
  });
}

void writePassFacts(JsonWriter &out, const PassRun &pass, PassIndex index) {
  const std::optional<PassTime> &time = pass.time;
  out.field("index", index)
      .field("pass", pass.name.argument)
      .field("instance", pass.name.instance)
      .field("title", pass.title)
      .field("kind", passKindName(pass.kind))
      .field("changed", pass.changed)
      .field("identity", provenanceName(pass.identity))
      .field("start_seconds", time ? std::optional(time->startSeconds) : std::nullopt)
      .field("seconds", time ? std::optional(time->seconds) : std::nullopt)
      .field("notes", pass.details->notes);
  writeComplaints(out.key("complaints"), pass);
}

Json functionFacts(const FunctionInfo &info, FunctionIndex index) {
  const Subtarget &target = info.subtarget;
  return {{"index", index},
          {"name", info.name},
          {"calling_convention", info.callingConvention},
          {"attributes", info.attributes},
          {"triple", target.triple},
          {"cpu", target.cpu},
          {"features", *target.features},
          {"wave_size", orNull(target.waveSize)}};
}

Json runFacts(const Run &run) {
  constexpr std::array<std::string_view, 5> statuses{"unfinished", "done", "failed", "timed-out",
                                                     "cancelled"};
  const RunHeader &header = run.header;
  return {{"compiler", header.compiler.describe()},
          {"command", commandOf(header)},
          {"flags", header.flags},
          {"fix", header.fix
                      ? Json{{"name", header.fix->name}, {"mode", fixModeName(header.fix->mode)}}
                      : Json()},
          {"input", inputJson(header.input)},
          {"notes", run.notes},
          {"outcome",
           {{"status", statuses.at(indexOf(run.outcome.status))},
            {"message", run.outcome.message},
            {"diagnostics", run.outcome.diagnostics}}}};
}

Json walkthroughJson(const Story &story) {
  Json out = Json::array();
  for (const Stop &stop : story.stops)
    out.push_back({{"title", stop.title},
                   {"note", stop.note},
                   {"position", positionJson(stop.position)},
                   {"instruction", orNull(stop.selection.instr)},
                   {"register", stop.selection.reg ? Json(mirName(*stop.selection.reg)) : Json()},
                   {"columns", stop.columns}});
  return out;
}

/// The text is far larger than the trace. It is made on all cores, and leaves as it is made.
class JsonExport {
public:
  explicit JsonExport(const Subject &subject)
      : subject_(subject), functions_(passesInScope(subject)), story_(subject) {
    add("", [](JsonWriter &out) {
      out.raw(opening({{"format", "mirscope-export"}, {"version", jsonVersion}}, "runs"));
    });
    for (std::size_t run = 0; run < subject.trace.runs.size(); ++run) {
      sections_.emplace_back([this, run] { addRunFacts(run); });
      std::string_view punctuation = "\n";
      for (const PassRange &passes : functions_)
        if (indexOf(passes.first.run) == run)
          sections_.emplace_back(std::bind_front(&JsonExport::addFunction, this,
                                                 std::exchange(punctuation, ",\n"), passes));
      sections_.emplace_back([this, run] { addFindingsOutside(run); });
    }
    sections_.emplace_back([this] { addWalkthrough(); });
  }

  std::string write() {
    // Each batch holds the analyses and the text of a pass, so only a few are under way.
    constexpr auto inOrder = tbb::filter_mode::serial_in_order;
    tbb::parallel_pipeline(
        std::min(coreCount(), 4U) + 2,
        tbb::make_filter<void, Batch>(inOrder, [&](tbb::flow_control &it) { return next(it); }) &
            tbb::make_filter<Batch, Text>(tbb::filter_mode::parallel, &textOf) &
            tbb::make_filter<Text, void>(inOrder, [&](const Text &text) { take(text); }));
    return std::move(end_);
  }

private:
  using Write = std::function<void(JsonWriter &)>;
  /// Punctuation, and what follows it.
  using Part = std::pair<std::string_view, Write>;
  struct Batch {
    std::vector<Part> parts;
    std::size_t rows = 0;
  };
  /// In pieces, as one view can have tens of megabytes.
  using Text = std::vector<std::string>;

  void add(std::string_view punctuation, Write write = {}, std::size_t rows = 0) {
    constexpr std::size_t rowsInABatch = 5000;
    if (batches_.empty() || batches_.back().rows > rowsInABatch)
      batches_.emplace_back();
    batches_.back().parts.emplace_back(punctuation, std::move(write));
    batches_.back().rows += rows;
  }

  Batch next(tbb::flow_control &control) {
    for (; batches_.empty() && !sections_.empty(); sections_.pop_front())
      sections_.front()();
    if (batches_.empty()) {
      control.stop();
      return {};
    }
    Batch batch = std::move(batches_.front());
    batches_.pop_front();
    return batch;
  }

  static Text textOf(const Batch &batch) {
    Text text(1);
    const JsonWriter::Overflow overflow = [&](std::string_view piece) {
      text.back() += piece;
      text.emplace_back();
    };
    for (const auto &[punctuation, write] : batch.parts) {
      text.back() += punctuation;
      JsonWriter out(overflow);
      if (write)
        write(out);
      text.back() += out.text();
    }
    return text;
  }

  void take(const Text &text) {
    subject_.throwIfStopped();
    for (const std::string &piece : text)
      if (subject_.leadingParts)
        subject_.leadingParts(piece);
      else
        end_ += piece;
  }

  void addRunFacts(std::size_t run) {
    add(run == 0 ? "\n" : ",\n", [this, run](JsonWriter &out) {
      out.raw(opening(runFacts(subject_.trace.runs[run]), "functions"));
    });
  }

  /// This and the walkthrough wait for the whole check, so they come last.
  void addFindingsOutside(std::size_t run) {
    add("],", [this, run](JsonWriter &out) {
      out.key("findings_outside")
          .listOf(story_.whole().outside[run].findings(),
                  [&](const Finding *it) { out.raw(jsonText(findingJson(*it))); });
    });
    add("}");
  }

  void addWalkthrough() {
    add("],\n", [this](JsonWriter &out) {
      const Story &story = story_.whole();
      out.field("walkthrough_generated", story.generated);
      out.key("walkthrough").raw(jsonText(walkthroughJson(story)));
    });
    add("}\n");
  }

  void addFunction(std::string_view punctuation, const PassRange &passes) {
    const Run &run = subject_.trace.run(passes.first.run);
    const FunctionIndex index = passes.first.function;
    add(punctuation, [&run, index](JsonWriter &out) {
      out.raw(opening(functionFacts(run.function(index).info, index), "passes"));
    });
    const auto metrics =
        std::make_shared<const Metrics>(findMetrics(run, index, {}, subject_.stop));
    subject_.throwIfStopped();
    PassViewRef view;
    for (const Position &at : passes.positions()) {
      const PassRun &pass = run.function(index).pass(at.pass);
      const bool hasNews = pass.changed || pass.decisionCount() > 0 || at == passes.first;
      add(at == passes.first ? "\n{" : ",\n{", [this, &pass, at, metrics](JsonWriter &out) {
        writePassFacts(out, pass, at.pass);
        out.key("metrics").object([&] { writeFigures(out, metrics->passes.at(indexOf(at.pass))); });
        writeVerdict(out.key("check"), story_.takeCheck(at));
        if (pass.kind == PassKind::Assembly)
          out.key("assembly").objectsOf(pass.details->assembly, [&](const AssemblyLine &line) {
            out.field("text", line.text).field("id", line.instr);
          });
      });
      if (pass.givesMir() && (hasNews || !view || pass.liveness != view->pass().liveness)) {
        view = std::make_shared<const PassView>(run, index, at.pass, std::nullopt, view.get());
        addViews(run, at, view);
      }
      if (pass.ir && hasNews)
        add(",", [&pass](JsonWriter &out) { out.field("ir", pass.ir->text); }, pass.ir->instrs);
      add("}");
    }
    add("]}");
  }

  void addViews(const Run &run, const Position &at, const PassViewRef &view) {
    const std::size_t rows = view->pass().mir->instrCount();
    for (const auto &it : viewWriters)
      add(
          &it == viewWriters.data() ? R"(,"views":{)" : ",",
          [&run, at, &it, view](JsonWriter &out) {
            it.second({run, true, at.function, at.pass, *view, {}}, out.key(it.first));
          },
          rows);
    add("}");
  }

  const Subject &subject_;
  std::vector<PassRange> functions_;
  ArrivingStory story_;
  /// Each adds its batches when those before it have left.
  std::deque<std::function<void()>> sections_;
  std::deque<Batch> batches_;
  std::string end_;
};

} // namespace

Exported writeJson(const Subject &subject) { return {JsonExport(subject).write()}; }

} // namespace mirscope::exports
