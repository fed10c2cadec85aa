#include "trace/format/pass_encoder.h"

#include "support/text.h"
#include "trace/format/delta.h"
#include "trace/format/record_fields.h"

#include <deque>

namespace mirscope {
namespace {

template <class Id> std::int64_t numberOf(const std::optional<Id> &id) {
  return id ? static_cast<std::int64_t>(*id) : absent;
}

/// Numbers each call stack of a run, and each frame, where it first appears.
class StackTable {
public:
  std::int64_t number(const CallStackRef &stack) {
    if (!stack)
      return absent;
    const auto [known, added] = stacks_.try_emplace(stack, stacks_.size());
    if (added)
      newStacks_.list([&] {
        for (const std::string &name : *stack) {
          const auto [frame, fresh] = frames_.try_emplace(name, frames_.size());
          if (fresh)
            newFrames_.value(name);
          newStacks_.value(frame->second);
        }
      });
    return known->second;
  }

  void writeNew(JsonWriter &out) {
    out.fieldUnlessEmpty("frames", std::exchange(newFrames_, {}));
    out.fieldUnlessEmpty("stacks", std::exchange(newStacks_, {}));
  }

private:
  FlatMap<CallStackRef, std::int64_t> stacks_;
  FlatMap<std::string, std::size_t> frames_;
  JsonWriter newFrames_;
  JsonWriter newStacks_;
};

/// Numbers each version of a function's instructions where it first appears.
class VersionTable {
public:
  bool has(const Instr *instr) const {
    return instr->serial() < bySerial_.size() && bySerial_[instr->serial()].first == instr;
  }

  /// Where a function has two pools, a version may be stored twice, which does no harm.
  std::int64_t number(const Instr *instr) {
    bySerial_.resize(std::max(bySerial_.size(), instr->serial() + 1));
    auto &[known, number] = bySerial_[instr->serial()];
    if (std::exchange(known, instr) != instr) {
      number = count_++;
      fresh_.push_back(instr);
    }
    return number;
  }

  void writeNew(JsonWriter &out) {
    if (fresh_.empty())
      return;
    JsonWriter ids;
    JsonWriter insideBundle;
    JsonWriter sources;
    for (std::size_t i = 0; i < fresh_.size(); ++i) {
      // Neighbours have close ids, so differences compress far better.
      const auto id = static_cast<std::int64_t>(fresh_[i]->id());
      ids.value(id - std::exchange(lastId_, id));
      if (fresh_[i]->insideBundle())
        insideBundle.value(i);
      if (!fresh_[i]->caller().empty())
        sources.row(i, fresh_[i]->source(), fresh_[i]->variable(), fresh_[i]->caller());
      else if (!fresh_[i]->variable().empty())
        sources.row(i, fresh_[i]->source(), fresh_[i]->variable());
      else if (!fresh_[i]->source().empty())
        sources.row(i, fresh_[i]->source());
    }
    out.key("versions").object([&] {
      out.field("id", ids).key("text").list([&] {
        for (const Instr *instr : fresh_)
          out.value(instr->text());
      });
    });
    out.fieldUnlessEmpty("insideBundle", insideBundle).fieldUnlessEmpty("sources", sources);
    fresh_ = {};
  }

private:
  std::deque<std::pair<const Instr *, std::int64_t>> bySerial_;
  std::int64_t count_ = 0;
  std::vector<const Instr *> fresh_;
  std::int64_t lastId_ = 0;
};

/// Writes the edits of one pass, each number as its difference from that of the last edit of the
/// same kind.
class EditEncoder {
public:
  EditEncoder(VersionTable &versions, StackTable &stacks) : versions_(versions), stacks_(stacks) {}

  void encode(const std::vector<Edit> &edits, JsonWriter &out) {
    std::array<EditRow, std::variant_size_v<decltype(Edit::action)>> last{};
    out.key("edits").list([&] {
      for (const Edit &edit : edits) {
        const EditRow now = std::visit([&](const auto &it) { return this->row(it); }, edit.action);
        const EditRow previous = std::exchange(last.at(edit.action.index()), now);
        out.value(edit.action.index());
        for (std::size_t i = 0; i < now.size(); ++i)
          out.value(now[i] - previous[i]);
        out.value(stacks_.number(edit.stack));
      }
    });
    out.fieldUnlessEmpty("headers", headers_);
    stacks_.writeNew(out);
  }

private:
  using EditRow = std::array<std::int64_t, editWidth - 2>;

  static EditRow placed(std::int64_t subject, const InstrPlace &place, std::int64_t clonedFrom) {
    return {subject, static_cast<std::int64_t>(place.block), numberOf(place.after), clonedFrom};
  }
  static EditRow alone(std::int64_t subject) { return {subject, absent, absent, absent}; }

  EditRow row(const InsertInstr &edit) {
    return placed(versions_.number(edit.instr), edit.place, numberOf(edit.clonedFrom));
  }
  static EditRow row(const EraseInstr &edit) { return alone(static_cast<std::int64_t>(edit.id)); }
  static EditRow row(const MoveInstr &edit) {
    return placed(static_cast<std::int64_t>(edit.id), edit.place, absent);
  }
  EditRow row(const ChangeInstr &edit) { return alone(versions_.number(edit.instr)); }
  EditRow row(const PlaceBlock &edit) {
    headers_.value(*edit.header);
    return {headerCount_++, absent, numberOf(edit.after), absent};
  }
  static EditRow row(const EraseBlock &edit) { return alone(static_cast<std::int64_t>(edit.id)); }

  VersionTable &versions_;
  StackTable &stacks_;
  JsonWriter headers_;
  std::int64_t headerCount_ = 0;
};

void encodeIr(const IrRef &earlier, const IrText &ir, JsonWriter &out) {
  const Delta<std::string_view> delta =
      makeDelta(split(earlier ? earlier->text : std::string_view(), '\n'), split(ir.text, '\n'),
                [](std::string_view) { return false; });
  out.field("runs", delta.runs).field("fresh", delta.fresh);
  out.field("instrs", ir.instrs).field("phis", ir.phis);
}

/// Writes LLVM's intervals and assignments as their changes from the last that were written.
class LivenessEncoder {
public:
  void encode(const std::shared_ptr<const CapturedLiveness> &now, JsonWriter &out) {
    if (now == last_)
      return;
    // Both lists are in the order of LLVM's numbers, which a named register does not show.
    std::map<Reg, const CapturedInterval *> unmatched;
    std::vector<const CapturedInterval *> fresh;
    auto old = last_->intervals.begin();
    for (const auto &interval : now->intervals) {
      for (; old != last_->intervals.end() && *old != interval && (*old)->reg < interval->reg;
           ++old)
        unmatched.emplace((*old)->reg, old->get());
      const bool paired =
          old != last_->intervals.end() && (*old == interval || (*old)->reg == interval->reg);
      if (!paired || (*old != interval && **old != *interval))
        fresh.push_back(interval.get());
      old += paired ? 1 : 0;
    }
    for (; old != last_->intervals.end(); ++old)
      unmatched.emplace((*old)->reg, old->get());
    JsonWriter changed;
    for (const CapturedInterval *interval : fresh) {
      const auto was = unmatched.extract(interval->reg);
      if (!was || *was.mapped() != *interval)
        changed.row(mirName(interval->reg), interval->ranges);
    }
    JsonWriter ended;
    for (const auto &[reg, interval] : unmatched)
      ended.value(mirName(reg));
    out.fieldUnlessEmpty("intervals", changed).fieldUnlessEmpty("ended", ended);
    if (now->assignments != last_->assignments)
      out.key("assignments").list([&] {
        for (const Assignment &assignment : now->assignments)
          out.row(mirName(assignment.virt), mirName(assignment.place));
      });
    last_ = now;
  }

private:
  std::shared_ptr<const CapturedLiveness> last_ = std::make_shared<const CapturedLiveness>();
};

/// Writes each pass of one function as its changes from the one before.
class FunctionEncoder {
public:
  void encode(const PassRun &pass, StackTable &stacks, JsonWriter &out) {
    writeFields(out, pass);
    if (pass.mir && pass.mir != mir_) {
      out.key("mir").object([&] { encodeMir(*pass.mir, out); });
      mir_ = pass.mir;
    }
    if (pass.ir && pass.ir != ir_)
      out.key("ir").object([&] { encodeIr(ir_, *pass.ir, out); });
    if (!pass.ir && ir_)
      out.key("ir").null();
    ir_ = pass.ir;
    if (!pass.details->edits.empty())
      EditEncoder(versions_, stacks).encode(pass.details->edits, out);
    if (pass.liveness)
      out.key("liveness").object([&] { liveness_.encode(pass.liveness, out); });
    versions_.writeNew(out);
  }

private:
  void encodeBlock(const Block &block, const Block *earlier, JsonWriter &out) {
    static const Block empty;
    if (earlier != nullptr && earlier->header == block.header)
      out.field("id", block.header.id);
    else
      writeFields(out, block.header);
    const auto delta = makeDelta((earlier != nullptr ? earlier : &empty)->instrs, block.instrs,
                                 [&](const Instr *instr) { return !versions_.has(instr); });
    out.field("runs", delta.runs).key("fresh").list([&] {
      for (const Instr *instr : delta.fresh) {
        const std::int64_t number = versions_.number(instr);
        out.value(number - std::exchange(lastVersion_, number));
      }
    });
  }

  void encodeMir(const Snapshot &mir, JsonWriter &out) {
    const auto idOf = [](const BlockRef &block) { return block->header.id; };
    const std::span<const BlockRef> earlier = mir_ ? mir_->blocks : std::span<const BlockRef>();
    const bool sameOrder = std::ranges::equal(earlier, mir.blocks, {}, idOf, idOf);
    FlatMap<BlockId, const Block *> byId;
    if (!sameOrder)
      for (const BlockRef &block : earlier)
        byId.emplace(idOf(block), block.get());
    JsonWriter blocks;
    for (std::size_t i = 0; i < mir.blocks.size(); ++i) {
      const Block &block = *mir.blocks[i];
      const Block *old = sameOrder ? earlier[i].get() : byId[block.header.id];
      if (old != &block && (old == nullptr || *old != block))
        blocks.object([&] { encodeBlock(block, old, blocks); });
    }
    out.fieldUnlessEmpty("blocks", blocks);
    if (!sameOrder)
      out.key("order").list([&] {
        for (const BlockRef &block : mir.blocks)
          out.value(idOf(block));
      });
    if (!mir_ || mir.state != mir_->state)
      out.field("state", mir.state);
  }

  SnapshotRef mir_;
  IrRef ir_;
  LivenessEncoder liveness_;
  VersionTable versions_;
  std::int64_t lastVersion_ = 0;
};

} // namespace

struct PassEncoder::State {
  StackTable stacks;
  std::vector<std::unique_ptr<FunctionEncoder>> functions;
};

PassEncoder::PassEncoder() : state_(std::make_unique<State>()) {}

PassEncoder::~PassEncoder() = default;

FunctionIndex PassEncoder::addFunction() {
  state_->functions.push_back(std::make_unique<FunctionEncoder>());
  return idAt<FunctionIndex>(state_->functions.size() - 1);
}

void PassEncoder::encode(FunctionIndex function, const PassRun &pass, JsonWriter &out) {
  out.field("function", function);
  state_->functions.at(indexOf(function))->encode(pass, state_->stacks, out);
}

void PassEncoder::finishFunction(FunctionIndex function) {
  state_->functions.at(indexOf(function)).reset();
}

} // namespace mirscope
