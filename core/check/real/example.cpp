#include "check/real/example.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace mirscope::check {
namespace {

using NamedInputs = std::map<std::string, std::uint32_t>;

/// Follows one lane backwards through every instruction that feeds some reads.
class Sources {
public:
  Sources(const History &history, unsigned lane, NamedInputs &found)
      : history_(history), lane_(lane), found_(found) {}

  void follow(StepIndex step, std::size_t firstRead, std::size_t endRead) {
    for (std::size_t read = firstRead; read < endRead; ++read)
      work_.emplace_back(step, read);
    constexpr std::size_t mostReads = 400;
    for (std::size_t i = 0; i < std::min(work_.size(), mostReads); ++i)
      if (seen_.insert(work_[i]).second)
        visit(history_.trace(history_.readSpot(work_[i].first, work_[i].second, lane_)).back());
  }

private:
  void visit(const Hop &origin) {
    if (!origin.writer) {
      const Cell &cell = history_.program().cell(origin.spot.cell);
      const Word word = history_.store().at(history_.recording().initial[indexOf(origin.spot.cell)],
                                            origin.spot.lane);
      if (cell.start == Cell::Start::Seeded && cell.reg.isPhysical() && !word.has(mark::frame))
        found_[compactName(cell.reg)] = word.bits;
      return;
    }
    const StepIndex step = origin.writer->step;
    const Op &op = history_.recording().op(step);
    const auto location =
        op.action == Action::Load ? history_.locationOf(step, lane_) : std::nullopt;
    if (location)
      found_[locationText(*location + static_cast<std::int64_t>(4 * origin.writer->index))] =
          history_.written(*origin.writer, lane_).bits;
    for (std::size_t read = 0; read < op.reads && !location; ++read)
      work_.emplace_back(step, read);
  }

  const History &history_;
  unsigned lane_;
  NamedInputs &found_;
  std::vector<std::pair<StepIndex, std::size_t>> work_;
  std::set<std::pair<StepIndex, std::size_t>> seen_;
};

bool computesWithSingles(const Program &program) {
  return std::ranges::any_of(program.calculations, [](const isa::Calculation &calculation) {
    return std::ranges::any_of(calculation.elements, [](const isa::Element &it) {
      return it.sources[0].format.isFloat() && it.sources[0].format.bits == 32;
    });
  });
}

class Wording {
public:
  Wording(const History &after, const Mismatch &mismatch)
      : after_(after), mismatch_(mismatch), hasSingles_(computesWithSingles(after.program())) {}

  std::string value(Word word) const {
    const double real = isa::decodeFloat(word.bits, 32);
    const bool isOrdinary = std::fabs(real) > 1e-4 && std::fabs(real) < 1e7;
    if (!hasSingles_ || word.undefined != 0 || !isOrdinary)
      return numberText(word);
    return fmt::format("{} ({})", numberText(word), static_cast<float>(real));
  }

  std::string outcome(unsigned lane) const {
    switch (mismatch_.kind) {
    case Mismatch::Kind::MissingStore:
      return fmt::format("lane {} no longer stores {} to {}", lane, value({mismatch_.was.bits}),
                         locationText(*mismatch_.location));
    case Mismatch::Kind::ExtraStore:
      return fmt::format("lane {} now stores {} to {}", lane, value(mismatch_.is),
                         locationText(*mismatch_.location));
    case Mismatch::Kind::Order:
      return fmt::format("lane {} then accesses {}", lane, locationText(*mismatch_.location));
    case Mismatch::Kind::Register:
    case Mismatch::Kind::Value:
      return fmt::format("lane {} {} instead of {}", lane, deed(), value({mismatch_.was.bits}));
    case Mismatch::Kind::Hang:
      return "the wave does not end";
    default:
      return fmt::format("{} runs with lane {} the other way", after_.name(*mismatch_.after), lane);
    }
  }

private:
  std::string deed() const {
    const Op &op = after_.recording().op(*mismatch_.after);
    const std::string is = value(mismatch_.is);
    const Reg reg = after_.program().cell(after_.program().reads(op)[mismatch_.readAfter].cell).reg;
    if (op.effect == Effect::Store || op.effect == Effect::Export)
      return (op.effect == Effect::Store ? "stores " : "exports ") + is;
    if (op.effect == Effect::Other || reg.file == RegFile::None)
      return fmt::format("gives {} {}", after_.name(*mismatch_.after), is);
    return fmt::format(
        "{} {} in {}",
        op.effect == Effect::Return ? "returns" : (op.effect == Effect::Call ? "passes" : "leaves"),
        is, compactName(reg));
  }

  const History &after_;
  const Mismatch &mismatch_;
  bool hasSingles_;
};

} // namespace

std::string numberText(Word word) {
  if (word.undefined != 0)
    return "an undefined value";
  return word.bits < 10 ? std::to_string(word.bits) : fmt::format("{:#x}", word.bits);
}

std::string locationText(Location location) {
  if (location.space == Space::Global &&
      location.address - isa::kernelArguments < isa::mostArgumentBytes)
    return fmt::format("the kernel argument at byte {}", location.address - isa::kernelArguments);
  if (location.space == Space::Scratch && location.address < isa::entryStackPointer &&
      location.address > isa::entryStackPointer / 2)
    return fmt::format("the caller's stack, {} bytes below the stack pointer",
                       isa::entryStackPointer - location.address);
  constexpr std::array names{"global memory", "LDS", "scratch"};
  return fmt::format("{} at {:#x}", names.at(indexOf(location.space)), location.address);
}

Example describeExample(const History *before, const History &after, const Mismatch &mismatch) {
  constexpr std::size_t mostShown = 6;
  Example example{.wave = {after.launch().seed},
                  .lane = firstLane(mismatch.lanes) % after.launch().waveSize};
  NamedInputs found;
  const bool isOfValue =
      mismatch.kind == Mismatch::Kind::Value || mismatch.kind == Mismatch::Kind::Register;
  const auto follow = [&](const History &side, StepIndex step, std::size_t read) {
    Sources(side, example.lane, found)
        .follow(step, isOfValue ? read : 0, isOfValue ? read + 1 : side.recording().op(step).reads);
  };
  if (before != nullptr && mismatch.before)
    follow(*before, *mismatch.before, mismatch.readBefore);
  if (mismatch.after)
    follow(after, *mismatch.after, mismatch.readAfter);
  example.inputs.assign(found.begin(), found.end());
  // v2 comes before v10, and registers before memory.
  std::ranges::stable_sort(example.inputs, {},
                           [](const auto &input) { return input.first.size(); });

  const Wording wording(after, mismatch);
  std::vector<std::string> parts;
  for (const auto &[name, bits] :
       std::span(example.inputs).first(std::min(found.size(), mostShown)))
    parts.push_back(fmt::format("{} = {}", name, wording.value({bits})));
  if (found.size() > mostShown)
    parts.push_back(fmt::format("{} more inputs", found.size() - mostShown));
  std::string given = parts.empty() ? "On real values" : "With " + parts.back();
  if (parts.size() > 1)
    given = fmt::format("With {} and {}", fmt::join(std::span(parts).first(parts.size() - 1), ", "),
                        parts.back());
  example.sentence = fmt::format("{}, {}.", given, wording.outcome(example.lane));
  return example;
}

} // namespace mirscope::check
