#include "capture/evaluate/versions.h"

#include "capture/evaluate/registers.h"
#include "support/text.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace mirscope::capture {
namespace {

using Outcome = IrPassResult::Kind;

constexpr std::string_view uncertain =
    "a result rests on a call that cannot be evaluated, or on the freedom of floats";

std::string obstacleOf(Evaluation::End end) {
  if (end == Evaluation::End::UndefinedBehaviour)
    return std::string(undefinedBehaviour);
  return end == Evaluation::End::OutOfFuel ? "a loop does not end on the values that were tried"
                                           : "the IR traps, or switches lanes off";
}

/// A value that would take more time and memory than it is worth.
bool hasHugeValue(const llvm::Function &function) {
  constexpr std::uint64_t mostBits = 1U << 15U;
  const auto isHuge = [&](const llvm::Value *value) {
    llvm::Type *type = value->getType();
    return type->isScalableTy() || type->isTargetExtTy() ||
           (type->isSized() && function.getDataLayout().getTypeSizeInBits(type) > mostBits);
  };
  return llvm::any_of(llvm::make_pointer_range(function.args()), isHuge) ||
         llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction &it) {
           return isHuge(&it) || llvm::any_of(it.operand_values(), isHuge);
         });
}

std::string textOf(const llvm::Value &value) {
  std::string text;
  llvm::raw_string_ostream(text) << value;
  return std::string(trim(text));
}

std::string numberOf(const llvm::APInt &bits) {
  return bits.ult(10) ? std::to_string(bits.getZExtValue())
                      : "0x" + llvm::StringRef(llvm::toString(bits, 16, false)).lower();
}

std::string datumText(const Datum &datum) {
  std::vector<std::string> scalars;
  for (const Scalar &scalar : datum)
    scalars.push_back(scalar.value != nullptr ? numberOf(scalar.bits()) : "poison");
  return scalars.size() == 1 ? scalars.front() : fmt::format("<{}>", fmt::join(scalars, ", "));
}

/// What two versions do in one lane.
class LaneComparison {
public:
  LaneComparison(const Evaluation &before, const Evaluation &after)
      : before_(before), after_(after) {
    const bool isSteady = !before.lane.isUnsteady && !after.lane.isUnsteady;
    compareResults(isSteady);
    compareStores(isSteady);
    isUncertain |= before.lane.doesMore || after.lane.doesMore;
  }

  bool observed = false;
  bool isUncertain = false;
  /// Where they differ for certain: `returns 1 instead of 2`.
  std::string difference;
  const llvm::Instruction *instr = nullptr;

private:
  struct Final {
    std::array<IrWord, 2> words;
    std::array<std::uint32_t, 2> written{};
    const llvm::Instruction *storer = nullptr;
  };

  void compareResults(bool isSteady) {
    for (const auto &[was, is] : llvm::zip(before_.returned, after_.returned)) {
      observed |= was.value != nullptr;
      if (was.value == nullptr || was.value == is.value)
        continue;
      // Poison here may only be `undef`, or a part of a value that is.
      const bool isCertain = isSteady && is.value != nullptr && (was.doubts | is.doubts) == 0;
      isUncertain |= !isCertain;
      if (isCertain) {
        difference = fmt::format("returns {} instead of {}", datumText(after_.returned),
                                 datumText(before_.returned));
        instr = after_.last;
      }
    }
  }

  void compareStores(bool isSteady) {
    std::map<std::uint64_t, Final> dwords;
    for (const unsigned side : {0U, 1U})
      for (const auto &[store, storer] : llvm::zip((side == 0 ? before_ : after_).lane.stores,
                                                   (side == 0 ? before_ : after_).storers)) {
        Final &final = dwords[store.location];
        IrWord &word = final.words.at(side);
        word = {(word.bits & ~store.written) | store.word.bits,
                (word.undefined & ~store.written) | store.word.undefined,
                word.isUnknown || store.word.isUnknown, word.isLoose || store.word.isLoose};
        final.written.at(side) |= store.written;
        final.storer = side == 1 ? storer : nullptr;
      }
    for (const auto &[key, final] : dwords) {
      const auto &[was, is] = final.words;
      const std::uint32_t promised = final.written[0] & ~was.undefined;
      observed |= promised != 0;
      const std::uint32_t common = promised & final.written[1] & ~is.undefined;
      const bool differs = ((was.bits ^ is.bits) & common) != 0;
      const bool isCertain = differs && isSteady && !was.isUnknown && !was.isLoose &&
                             !is.isUnknown && !is.isLoose && !before_.lane.isOpen;
      isUncertain |= !isCertain &&
                     (differs || common != promised || (final.written[1] & ~final.written[0]) != 0);
      if (isCertain && difference.empty()) {
        const auto shown = [&](IrWord word) {
          return numberOf(llvm::APInt(32, (word.bits & common) >> std::countr_zero(common)));
        };
        difference = fmt::format("stores {} instead of {}", shown(is), shown(was));
        instr = final.storer;
      }
    }
  }

  const Evaluation &before_;
  const Evaluation &after_;
};

std::string sentenceOf(const llvm::Function &function, const Evaluation &evaluation,
                       std::string_view difference) {
  constexpr std::size_t mostShown = 6;
  std::vector<std::string> inputs;
  for (const auto &[argument, datum] : llvm::zip(function.args(), evaluation.arguments))
    if (inputs.size() < mostShown && !argument.getType()->isPointerTy()) {
      llvm::raw_string_ostream out(inputs.emplace_back());
      argument.printAsOperand(out, false);
      out << " = " << datumText(datum);
    }
  return inputs.empty()
             ? fmt::format("On real values, the function {}.", difference)
             : fmt::format("With {}, the function {}.", fmt::join(inputs, ", "), difference);
}

} // namespace

IrVersions::IrVersions(const llvm::Function &input, bool keepsValues)
    : keepsValues_(keepsValues), setting_(input) {
  start(input);
}

/// Small functions get many inputs, and large ones few, so that the time stays near the compiler's.
void IrVersions::start(const llvm::Function &function) {
  constexpr unsigned leastWaves = 2;
  constexpr unsigned mostWaves = 24;
  type_ = function.getFunctionType();
  waves_.clear();
  obstacle_ = function.getParent()->getTargetTriple().isAMDGCN()
                  ? "the IR has a value that is too large"
                  : "R600 code";
  if (!function.getParent()->getTargetTriple().isAMDGCN() || hasHugeValue(function))
    return;
  Interpreter interpreter(function, keepsValues_);
  const std::size_t budget = 1500 + (3 * interpreter.size());
  const unsigned lanes = std::clamp<std::size_t>(200 / interpreter.size(), 2, 16);
  std::size_t steps = 0;
  unsigned useful = 0;
  for (unsigned seed = 0;
       seed < mostWaves && (steps < budget || (useful < leastWaves && steps < 4 * budget));
       ++seed) {
    Wave &wave = waves_.emplace_back(World(setting_, seed));
    for (unsigned lane = 0; lane < lanes; ++lane) {
      Evaluation evaluation = interpreter.run(wave.world, lane);
      const bool dependsOnLane = evaluation.dependsOnLane;
      steps += evaluation.steps + 4;
      if (evaluation.end == Evaluation::End::Returned)
        wave.lanes.push_back({lane, std::move(evaluation)});
      else
        obstacle_ = obstacleOf(evaluation.end);
      if (!dependsOnLane)
        break;
    }
    useful += wave.lanes.empty() ? 0 : 1;
  }
  hasReachedAll_ = interpreter.hasReachedAll();
}

void IrVersions::add(const PassName &pass, const llvm::Function &function) {
  IrPassResult &result = passes_.emplace_back(IrPassResult{
      pass, Outcome::NothingObserved, "no store to a known address, and no returned value"});
  if (function.getFunctionType() != type_ || hasHugeValue(function)) {
    result.text = "the pass changes the function's type";
    return start(function);
  }
  Interpreter interpreter(function, keepsValues_);
  bool hasLanes = false;
  bool observed = false;
  bool isUncertain = false;
  for (Wave &wave : waves_)
    std::erase_if(wave.lanes, [&](Lane &lane) {
      Evaluation evaluation = interpreter.run(wave.world, lane.number);
      if (evaluation.end != Evaluation::End::Returned) {
        obstacle_ = obstacleOf(evaluation.end);
        isUncertain |= evaluation.end != Evaluation::End::OutOfFuel;
        return true;
      }
      const LaneComparison comparison(lane.last, evaluation);
      hasLanes = true;
      observed |= comparison.observed;
      isUncertain |= comparison.isUncertain;
      if (!comparison.difference.empty() && result.kind != Outcome::Differs)
        result = {pass, Outcome::Differs, sentenceOf(function, evaluation, comparison.difference),
                  textOf(*comparison.instr)};
      lane.last = std::move(evaluation);
      return false;
    });
  hasReachedAll_ = interpreter.hasReachedAll();
  if (result.kind == Outcome::Differs)
    return;
  if (!observed)
    result.text = hasLanes ? result.text : obstacle_;
  else if (isUncertain || !hasReachedAll_)
    result = {pass, Outcome::PartlySame,
              std::string(isUncertain ? uncertain : "no input reached some of the code")};
  else
    result = {pass, Outcome::Same};
}

IrReference IrVersions::finish(const llvm::Function &function, const llvm::TargetMachine &target) {
  IrReference reference{
      .obstacle = obstacle_, .leavesCodeUnreached = !hasReachedAll_, .passes = std::move(passes_)};
  if (waves_.empty())
    return reference;
  const auto form = RegisterForm::of(function, target);
  if (!form) {
    reference.obstacle = "arguments or results are passed in a way that is not modelled";
    return reference;
  }
  reference.arguments = form->places();
  for (Wave &wave : waves_) {
    if (wave.lanes.empty())
      continue;
    const World &world = wave.world;
    IrWave &out = reference.waves.emplace_back(
        IrWave{{world.workGroup(0), world.workGroup(1), world.workGroup(2)},
               {world.workItem(1, 0), world.workItem(2, 0)}});
    for (const auto &[key, dword] : world.dwords())
      out.memory.emplace_back(key, dword.bits);
    for (Lane &lane : wave.lanes) {
      IrLane &own = out.lanes.emplace_back(std::move(lane.last.lane));
      own.arguments = form->arguments(lane.last.arguments);
      own.returned = form->returned(lane.last.returned);
    }
  }
  return reference;
}

} // namespace mirscope::capture
