#include "trace/format/decoder.h"

#include "support/error.h"
#include "support/json_reader.h"
#include "support/text.h"
#include "trace/format/delta.h"
#include "trace/format/encoder.h"
#include "trace/format/record_fields.h"

#include <fmt/format.h>

#include <list>
#include <utility>

namespace mirscope {
namespace {

/// The list under `key`, or an empty one.
const Json::array_t &listAt(const Json &in, const char *key) {
  static const Json::array_t noItems;
  const auto found = in.find(key);
  return found == in.end() ? noItems : found->get_ref<const Json::array_t &>();
}

const std::string &textOf(const Json &in) { return in.get_ref<const std::string &>(); }

/// Undoes the storing of differences. Unsigned, so that a damaged number wraps and no more.
std::uint32_t advance(std::uint32_t &last, const Json &difference) {
  return last += static_cast<std::uint32_t>(difference.get<std::int64_t>());
}

template <class Id> std::optional<Id> optionalId(std::uint32_t number) {
  return number == static_cast<std::uint32_t>(absent) ? std::nullopt
                                                      : std::optional(idAt<Id>(number));
}

/// Keeps one copy of each of the last so many different values.
template <class Items> class Recent {
public:
  void share(Shared<Items> &items) {
    constexpr std::size_t remembered = 64;
    if (const auto known = std::ranges::find(known_, items); known != known_.end())
      known_.splice(known_.begin(), known_, known);
    else
      known_.push_front(items);
    known_.resize(std::min(known_.size(), remembered));
    items = known_.front();
  }

private:
  std::list<Shared<Items>> known_;
};

/// What is the same in most functions of a run, and would outweigh the code of a small one.
struct Repeated {
  Recent<TargetInfo> infos;
  Recent<std::vector<std::string>> features;
  ByName<Shared<std::string>> titles;
};

class FunctionDecoder {
public:
  explicit FunctionDecoder(Repeated &repeated) : repeated_(repeated) {}

  PassRef decode(const Json &record, const std::vector<CallStackRef> &stacks) {
    auto pass = std::make_shared<PassRun>(record.get<PassRun>());
    pass->title = repeated_.titles.try_emplace(*pass->title, pass->title).first->second;
    if (const auto versions = record.find("versions"); versions != record.end())
      decodeVersions(*versions, record);
    if (const auto mir = record.find("mir"); mir != record.end())
      decodeMir(*mir);
    if (const auto ir = record.find("ir"); ir != record.end())
      ir_ = ir->is_null() ? nullptr : decodeIr(*ir);
    if (const auto liveness = record.find("liveness"); liveness != record.end())
      pass->liveness = decodeLiveness(*liveness);
    pass->mir = mir_;
    pass->ir = ir_;
    if (std::vector<Edit> edits = decodeEdits(record, stacks); !edits.empty()) {
      if (!mir_)
        throw std::out_of_range("edits have no function to apply to");
      pass->details.edit().edits = std::move(edits);
    }
    return pass;
  }

private:
  void decodeVersions(const Json &versions, const Json &record) {
    const Json::array_t &ids = listAt(versions, "id");
    std::vector<InstrContent> contents;
    for (const Json &text : listAt(versions, "text"))
      contents.push_back({idAt<InstrId>(advance(lastId_, ids.at(contents.size()))), textOf(text)});
    for (const Json &index : listAt(record, "insideBundle"))
      contents.at(index.get<std::size_t>()).insideBundle = true;
    for (const Json &source : listAt(record, "sources")) {
      InstrContent &content = contents.at(source.at(0).get<std::size_t>());
      content.source = textOf(source.at(1));
      if (source.size() > 2)
        content.variable = textOf(source.at(2));
      if (source.size() > 3)
        content.caller = textOf(source.at(3));
    }
    for (const InstrContent &content : contents)
      versions_.push_back(pool_->add(content));
  }

  BlockRef decodeBlock(const Json &in, const BlockRef &earlier) {
    const Block empty;
    const Block &base = earlier ? *earlier : empty;
    Delta<const Instr *> delta{in.at("runs").get<std::vector<std::int64_t>>(), {}};
    for (const Json &difference : listAt(in, "fresh"))
      delta.fresh.push_back(versions_.at(advance(lastVersion_, difference)));
    std::vector<const Instr *> instrs = applyDelta(base.instrs, delta);
    instrs.shrink_to_fit();
    return std::make_shared<const Block>(Block{
        earlier && !in.contains("label") ? base.header : in.get<BlockHeader>(), std::move(instrs)});
  }

  void decodeMir(const Json &in) {
    auto mir = mir_ ? std::make_shared<Snapshot>(*mir_) : std::make_shared<Snapshot>();
    mir->pool = pool_;
    std::unordered_map<BlockId, BlockRef> blocks;
    std::vector<BlockId> order;
    for (BlockRef &block : std::exchange(mir->blocks, {})) {
      order.push_back(block->header.id);
      blocks.emplace(order.back(), std::move(block));
    }
    for (const Json &changed : listAt(in, "blocks")) {
      BlockRef &block = blocks[changed.at("id").get<BlockId>()];
      block = decodeBlock(changed, block);
    }
    for (const BlockId id : in.value("order", order)) {
      mir->blocks.push_back(std::move(blocks.at(id)));
      blocks.erase(id);
    }
    if (const auto state = in.find("state"); state != in.end()) {
      mir->state = state->get<FunctionState>();
      repeated_.infos.share(mir->state.info);
    }
    mir_ = std::move(mir);
  }

  IrRef decodeIr(const Json &in) const {
    Delta<std::string_view> delta{in.at("runs").get<std::vector<std::int64_t>>(), {}};
    for (const Json &line : listAt(in, "fresh"))
      delta.fresh.emplace_back(textOf(line));
    IrText ir{{}, in.at("instrs").get<std::size_t>(), in.at("phis").get<std::size_t>()};
    for (const std::string_view line :
         applyDelta(split(ir_ ? ir_->text : std::string_view(), '\n'), delta))
      ir.text.append(line).push_back('\n');
    ir.text.shrink_to_fit();
    return std::make_shared<const IrText>(std::move(ir));
  }

  using EditRow = std::array<std::uint32_t, editWidth - 2>;
  using Action = decltype(Edit::action);

  Action decodeAction(std::size_t kind, const EditRow &row, const Json &record) const {
    const auto [subject, block, after, clonedFrom] = row;
    const InstrPlace place{idAt<BlockId>(block), optionalId<InstrId>(after)};
    switch (kind) {
    case 0:
      return InsertInstr{versions_.at(subject), place, optionalId<InstrId>(clonedFrom)};
    case 1:
      return EraseInstr{idAt<InstrId>(subject)};
    case 2:
      return MoveInstr{idAt<InstrId>(subject), place};
    case 3:
      return ChangeInstr{versions_.at(subject)};
    case 4:
      return PlaceBlock{std::make_shared<const BlockHeader>(
                            listAt(record, "headers").at(subject).get<BlockHeader>()),
                        optionalId<BlockId>(after)};
    default:
      return EraseBlock{idAt<BlockId>(subject)};
    }
  }

  std::vector<Edit> decodeEdits(const Json &record, const std::vector<CallStackRef> &stacks) const {
    const Json::array_t &numbers = listAt(record, "edits");
    std::array<EditRow, std::variant_size_v<Action>> last{};
    std::vector<Edit> edits;
    edits.reserve(numbers.size() / editWidth);
    for (std::size_t at = 0; at < numbers.size(); at += editWidth) {
      const auto kind = numbers[at].get<std::size_t>();
      EditRow &row = last.at(kind);
      for (std::size_t i = 0; i < row.size(); ++i)
        advance(row[i], numbers.at(at + 1 + i));
      const auto stack = numbers.at(at + editWidth - 1).get<std::int64_t>();
      edits.push_back({decodeAction(kind, row, record),
                       stack == absent ? nullptr : stacks.at(static_cast<std::size_t>(stack))});
    }
    return edits;
  }

  std::shared_ptr<const CapturedLiveness> decodeLiveness(const Json &in) {
    if (in.empty())
      return liveness_;
    for (const Json &entry : listAt(in, "intervals")) {
      const auto reg = entry.at(0).get<Reg>();
      intervals_[reg] =
          std::make_shared<const CapturedInterval>(CapturedInterval{reg, textOf(entry.at(1))});
    }
    for (const Json &reg : listAt(in, "ended"))
      intervals_.erase(reg.get<Reg>());
    CapturedLiveness liveness;
    liveness.intervals.reserve(intervals_.size());
    for (const auto &entry : intervals_)
      liveness.intervals.push_back(entry.second);
    if (!in.contains("assignments"))
      liveness.assignments = liveness_->assignments;
    for (const Json &entry : listAt(in, "assignments"))
      liveness.assignments.push_back({entry.at(0).get<Reg>(), entry.at(1).get<Reg>()});
    return liveness_ = std::make_shared<const CapturedLiveness>(std::move(liveness));
  }

  Repeated &repeated_;
  std::shared_ptr<InstrPool> pool_ = std::make_shared<InstrPool>();
  std::vector<const Instr *> versions_;
  std::uint32_t lastId_ = 0;
  std::uint32_t lastVersion_ = 0;
  SnapshotRef mir_;
  IrRef ir_;
  std::map<Reg, std::shared_ptr<const CapturedInterval>> intervals_;
  std::shared_ptr<const CapturedLiveness> liveness_ = std::make_shared<const CapturedLiveness>();
};

void checkFirstRecord(const Json &record) {
  if (!record.is_object() || record.value("record", "") != "mirtrace")
    throw UserError("this is zstd data but no trace; decompress a log before opening it");
  if (const auto version = record.at("version").get<unsigned>(); version > formatVersion)
    throw UserError(fmt::format("the trace has format version {}, and this mirscope reads up to "
                                "{}; open it with a newer mirscope",
                                version, formatVersion));
}

void extendTarget(Run &run, const Json &record) {
  auto table = std::make_shared<TargetTable>(record.get<TargetTable>());
  // No release has a class of more than 1024.
  constexpr unsigned mostBits = 4096;
  for (const auto &[name, regClass] : table->classes)
    if (regClass.bits > mostBits)
      throw UserError(
          fmt::format("a record is damaged (class {} has {} bits)", name, regClass.bits));
  table->opcodes.insert(run.target->opcodes.begin(), run.target->opcodes.end());
  table->classes.insert(run.target->classes.begin(), run.target->classes.end());
  table->regMasks.insert(run.target->regMasks.begin(), run.target->regMasks.end());
  run.target = std::move(table);
}

} // namespace

struct Decoder::RunState {
  std::vector<std::string> frames;
  std::vector<CallStackRef> stacks;
  Repeated repeated;
  /// Null once a function is finished.
  std::vector<std::unique_ptr<FunctionDecoder>> functions;
  FunctionTaker taker;
  std::optional<std::string> onlyFunction;
  /// Stands in until a function's first pass is read, so that no reader meets one without passes.
  PassRef placeholder =
      std::make_shared<const PassRun>(PassRun{.name = {"input"}, .kind = PassKind::Input});

  void readFunction(Run &run, const Json &record) {
    auto info = record.get<FunctionInfo>();
    repeated.features.share(info.subtarget.features);
    const auto index = record.at("function").get<std::size_t>();
    if (index == run.functions.size()) {
      run.functions.push_back({.passes = {placeholder}});
      functions.push_back(std::make_unique<FunctionDecoder>(repeated));
    }
    run.functions.at(index).info = std::move(info);
  }

  void readPass(Run &run, const Json &record) {
    for (const Json &frame : listAt(record, "frames"))
      frames.push_back(textOf(frame));
    for (const Json &numbers : listAt(record, "stacks")) {
      CallStack stack;
      for (const Json &number : numbers)
        stack.push_back(frames.at(number.get<std::size_t>()));
      stacks.push_back(std::make_shared<const CallStack>(std::move(stack)));
    }
    const auto index = record.at("function").get<std::size_t>();
    if (!functions.at(index))
      throw std::out_of_range("the function is finished");
    if (onlyFunction && run.functions.at(index).info.name != onlyFunction)
      return;
    PassRef pass = functions[index]->decode(record, stacks);
    if (taker && pass->kind == PassKind::Ir && !pass->changed && pass->details->error.empty())
      return;
    std::vector<PassRef> &passes = run.functions.at(index).passes;
    if (passes.front() == placeholder)
      passes.clear();
    passes.push_back(std::move(pass));
  }

  void finishFunction(Run &run, const Json &record) {
    const auto index = record.at("function").get<std::size_t>();
    functions.at(index).reset();
    FunctionTrace &function = run.functions.at(index);
    if (!taker ||
        std::ranges::any_of(function.passes, [](auto &it) { return !it->details->error.empty(); }))
      return;
    const RunHeader &header = run.header;
    Run alone{.header = {header.compiler,
                         {header.input.name, header.input.kind},
                         header.flags,
                         header.fix},
              .target = run.target};
    const FunctionTrace stub{{function.info.name}, {placeholder}};
    alone.functions.push_back(std::exchange(function, stub));
    taker(run, std::move(alone), idAt<FunctionIndex>(index));
  }

  void read(Run &run, const std::string &kind, const Json &record) {
    if (kind == "pass")
      readPass(run, record);
    else if (kind == "function")
      readFunction(run, record);
    else if (kind == "finished")
      finishFunction(run, record);
    else if (kind == "target")
      extendTarget(run, record);
    else if (kind == "note")
      run.notes.push_back(textOf(record.at("text")));
    else if (kind == "gap")
      run.gap = textOf(record.at("text"));
    else if (kind == "source")
      run.sources[textOf(record.at("file"))] = textOf(record.at("text"));
    else if (kind == "output")
      run.output = textOf(record.at("text"));
    else if (kind == "end")
      run.outcome = record.get<Outcome>();
  }
};

Decoder::Decoder(Thinning thinning) : thinning_(std::move(thinning)) {}

Decoder::~Decoder() = default;

Decoder::Parsed Decoder::parse(std::string_view record) {
  try {
    return {std::make_shared<const Json>(parseJson(record))};
  } catch (const Json::exception &error) {
    return {nullptr, error.what()};
  }
}

void Decoder::read(const Parsed &record) {
  if (!record.fields && records_ > 0)
    throw UserError(fmt::format("a record is damaged ({})", record.fault));
  try {
    const Json none;
    const Json &fields = record.fields ? *record.fields : none;
    if (records_++ == 0) {
      checkFirstRecord(fields);
      return;
    }
    const std::string &kind = textOf(fields.at("record"));
    if (kind == "run") {
      trace_.runs.push_back({.header = fields.get<RunHeader>()});
      run_ = std::make_unique<RunState>();
      run_->taker = std::exchange(thinning_.taker, {});
      run_->onlyFunction = thinning_.onlyFunction;
    } else if (kind == "walkthrough") {
      trace_.walkthrough = fields.at("stops").get<std::vector<Stop>>();
    } else if (run_) {
      run_->read(trace_.runs.back(), kind, fields);
    }
  } catch (const Json::exception &error) {
    throw UserError(fmt::format("a record is damaged ({})", error.what()));
  } catch (const std::out_of_range &) {
    throw UserError("a record is damaged (it refers to something that is not there)");
  }
}

} // namespace mirscope
