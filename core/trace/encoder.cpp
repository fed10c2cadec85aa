#include "trace/encoder.h"

#include "trace/delta.h"
#include "trace/record_fields.h"
#include "trace/text.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

template <class Id> std::int64_t numberOf(const std::optional<Id> &id) {
  return id ? static_cast<std::int64_t>(*id) : absent;
}

std::string dump(const char *kind, Json fields) {
  fields["record"] = kind;
  return fields.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Numbers each call stack of a run, and each frame, where it first appears.
class StackTable {
public:
  std::int64_t number(const CallStackRef &stack, Json &record) {
    if (!stack)
      return absent;
    const auto [known, added] = stacks_.try_emplace(stack, stacks_.size());
    if (added) {
      Json frames = Json::array();
      for (const std::string &name : *stack) {
        const auto [frame, fresh] = frames_.try_emplace(name, frames_.size());
        if (fresh)
          record["frames"].push_back(name);
        frames.push_back(frame->second);
      }
      record["stacks"].push_back(std::move(frames));
    }
    return known->second;
  }

private:
  std::unordered_map<CallStackRef, std::int64_t> stacks_;
  std::unordered_map<std::string, std::size_t> frames_;
};

/// Writes each pass of one function as its changes from the one before.
class FunctionEncoder {
public:
  /// Whether the record of `pass` would say only that it ran, and when.
  bool onlyRan(const PassRun &pass) const {
    return pass.time && !pass.changed && pass.mir == mir_ && pass.ir == ir_ && !pass.liveness &&
           !pass.complaints && pass.edits.empty() && pass.decisions.empty() &&
           pass.assembly.empty() && pass.notes.empty();
  }

  Json encode(const PassRun &pass, StackTable &stacks) {
    record_ = pass;
    if (pass.mir && pass.mir != mir_)
      encodeMir(pass.mir);
    if (pass.ir && pass.ir != ir_)
      encodeIr(pass.ir);
    if (!pass.ir && ir_)
      record_["ir"] = nullptr;
    ir_ = pass.ir;
    if (!pass.edits.empty())
      encodeEdits(pass.edits, stacks);
    if (pass.liveness)
      encodeLiveness(pass.liveness);
    if (!texts_.empty())
      record_["versions"] = {{"id", std::exchange(ids_, {})}, {"text", std::exchange(texts_, {})}};
    return std::move(record_);
  }

private:
  std::int64_t version(const Instr *instr) {
    const auto [known, added] = versions_.try_emplace(instr, versions_.size());
    if (added) {
      if (instr->insideBundle())
        record_["insideBundle"].push_back(texts_.size());
      if (!instr->source().empty())
        record_["sources"].push_back({texts_.size(), instr->source()});
      // Neighbours have close ids, so differences compress far better.
      const auto id = static_cast<std::int64_t>(instr->id());
      ids_.push_back(id - std::exchange(lastId_, id));
      texts_.emplace_back(instr->text());
    }
    return known->second;
  }

  Json encodeBlock(const Block &block, const Block *earlier) {
    Json out = earlier != nullptr && earlier->header == block.header ? Json{{"id", block.header.id}}
                                                                     : Json(block.header);
    const Delta<const Instr *> delta =
        makeDelta(earlier != nullptr ? earlier->instrs : Block{}.instrs, block.instrs);
    out["runs"] = delta.runs;
    Json &fresh = out["fresh"] = Json::array();
    for (const Instr *instr : delta.fresh) {
      const std::int64_t number = version(instr);
      fresh.push_back(number - std::exchange(lastVersion_, number));
    }
    return out;
  }

  void encodeMir(const SnapshotRef &mir) {
    std::unordered_map<BlockId, const Block *> earlier;
    std::vector<BlockId> earlierOrder;
    for (const BlockRef &block : mir_ ? mir_->blocks : std::vector<BlockRef>()) {
      earlier.emplace(block->header.id, block.get());
      earlierOrder.push_back(block->header.id);
    }
    Json out = Json::object();
    std::vector<BlockId> order;
    for (const BlockRef &block : mir->blocks) {
      order.push_back(block->header.id);
      const Block *old = earlier[block->header.id];
      if (old != block.get() && (old == nullptr || *old != *block))
        out["blocks"].push_back(encodeBlock(*block, old));
    }
    if (order != earlierOrder)
      out["order"] = order;
    if (!mir_ || mir->state != mir_->state)
      out["state"] = mir->state;
    record_["mir"] = std::move(out);
    mir_ = mir;
  }

  void encodeIr(const IrRef &ir) {
    const Delta<std::string_view> delta =
        makeDelta(split(ir_ ? ir_->text : std::string_view(), '\n'), split(ir->text, '\n'));
    record_["ir"] = {
        {"runs", delta.runs}, {"fresh", delta.fresh}, {"instrs", ir->instrs}, {"phis", ir->phis}};
  }

  using EditRow = std::array<std::int64_t, editWidth - 2>;

  static EditRow placed(std::int64_t subject, const InstrPlace &place, std::int64_t clonedFrom) {
    return {subject, static_cast<std::int64_t>(place.block), numberOf(place.after), clonedFrom};
  }
  static EditRow alone(std::int64_t subject) { return {subject, absent, absent, absent}; }

  EditRow row(const InsertInstr &edit) {
    return placed(version(edit.instr), edit.place, numberOf(edit.clonedFrom));
  }
  static EditRow row(const EraseInstr &edit) { return alone(static_cast<std::int64_t>(edit.id)); }
  static EditRow row(const MoveInstr &edit) {
    return placed(static_cast<std::int64_t>(edit.id), edit.place, absent);
  }
  EditRow row(const ChangeInstr &edit) { return alone(version(edit.instr)); }
  EditRow row(const PlaceBlock &edit) {
    Json &headers = record_["headers"];
    headers.push_back(*edit.header);
    return {std::ssize(headers) - 1, absent, numberOf(edit.after), absent};
  }
  static EditRow row(const EraseBlock &edit) { return alone(static_cast<std::int64_t>(edit.id)); }

  /// Each number is stored as its difference from that of the last edit of the same kind.
  void encodeEdits(const std::vector<Edit> &edits, StackTable &stacks) {
    std::array<EditRow, std::variant_size_v<decltype(Edit::action)>> last{};
    std::vector<std::int64_t> numbers;
    for (const Edit &edit : edits) {
      const EditRow now = std::visit([&](const auto &it) { return this->row(it); }, edit.action);
      EditRow &previous = last.at(edit.action.index());
      numbers.push_back(static_cast<std::int64_t>(edit.action.index()));
      for (std::size_t i = 0; i < now.size(); ++i)
        numbers.push_back(now[i] - previous[i]);
      numbers.push_back(stacks.number(edit.stack, record_));
      previous = now;
    }
    record_["edits"] = numbers;
  }

  void encodeLiveness(const std::shared_ptr<const CapturedLiveness> &liveness) {
    Json &out = record_["liveness"] = Json::object();
    if (liveness == liveness_)
      return;
    std::unordered_map<Reg, const CapturedInterval *> earlier;
    for (const auto &interval : liveness_->intervals)
      earlier.emplace(interval->reg, interval.get());
    for (const auto &interval : liveness->intervals) {
      const auto old = earlier.extract(interval->reg);
      if (!old || (old.mapped() != interval.get() && *old.mapped() != *interval))
        out["intervals"].push_back(Json::array({interval->reg, interval->ranges}));
    }
    for (const auto &interval : liveness_->intervals)
      if (earlier.contains(interval->reg))
        out["ended"].push_back(interval->reg);
    if (liveness->assignments != liveness_->assignments) {
      Json &assignments = out["assignments"] = Json::array();
      for (const Assignment &assignment : liveness->assignments)
        assignments.push_back(Json::array({assignment.virt, assignment.place}));
    }
    liveness_ = liveness;
  }

  SnapshotRef mir_;
  IrRef ir_;
  std::shared_ptr<const CapturedLiveness> liveness_ = std::make_shared<const CapturedLiveness>();
  std::unordered_map<const Instr *, std::int64_t> versions_;
  std::int64_t lastId_ = 0;
  std::int64_t lastVersion_ = 0;

  Json record_;
  std::vector<std::int64_t> ids_;
  Json::array_t texts_;
};

} // namespace

struct Encoder::RunState {
  StackTable stacks;
  std::vector<std::unique_ptr<FunctionEncoder>> functions;
  /// A library's many functions repeat the same idle passes, so each record's start is made once.
  std::map<std::tuple<PassName, std::string, PassKind, Provenance>, std::string, std::less<>>
      starts;

  std::string idleRecord(FunctionIndex function, const PassRun &pass) {
    auto start = starts.find(std::tie(pass.name, pass.title, pass.kind, pass.identity));
    if (start == starts.end()) {
      Json fields = pass;
      fields.erase("microseconds");
      start = starts
                  .emplace(std::tie(pass.name, pass.title, pass.kind, pass.identity),
                           dump("pass", std::move(fields)))
                  .first;
      start->second.back() = ',';
    }
    return fmt::format(R"({}"function":{},"microseconds":[{},{}]}})", start->second,
                       indexOf(function), microseconds(pass.time->startSeconds),
                       microseconds(pass.time->seconds));
  }
};

Encoder::Encoder(RecordSink sink) : sink_(std::move(sink)), run_(std::make_unique<RunState>()) {}

Encoder::~Encoder() = default;

void Encoder::beginTrace() { sink_(dump("mirtrace", {{"version", formatVersion}})); }

void Encoder::beginRun(const RunHeader &header) {
  run_ = std::make_unique<RunState>();
  sink_(dump("run", header));
}

void Encoder::extendTarget(const TargetTable &entries) { sink_(dump("target", entries)); }

FunctionIndex Encoder::addFunction(const FunctionInfo &info) {
  const auto index = idAt<FunctionIndex>(run_->functions.size());
  run_->functions.push_back(std::make_unique<FunctionEncoder>());
  updateFunction(index, info);
  return index;
}

void Encoder::updateFunction(FunctionIndex function, const FunctionInfo &info) {
  Json record = info;
  record["function"] = function;
  sink_(dump("function", std::move(record)));
}

void Encoder::addPass(FunctionIndex function, const PassRun &pass) {
  FunctionEncoder &encoder = *run_->functions.at(indexOf(function));
  if (encoder.onlyRan(pass)) {
    sink_(run_->idleRecord(function, pass));
    return;
  }
  Json record = encoder.encode(pass, run_->stacks);
  record["function"] = function;
  sink_(dump("pass", std::move(record)));
}

void Encoder::finishFunction(FunctionIndex function) {
  run_->functions.at(indexOf(function)).reset();
}

void Encoder::addNote(std::string_view note) { sink_(dump("note", {{"text", note}})); }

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
    for (const FunctionTrace &function : run.functions) {
      const FunctionIndex index = encoder.addFunction(function.info);
      for (const PassRef &pass : function.passes)
        encoder.addPass(index, *pass);
      encoder.finishFunction(index);
    }
    encoder.endRun(run.outcome);
  }
  if (!trace.walkthrough.empty())
    encoder.walkthrough(trace.walkthrough);
}

} // namespace mirscope
