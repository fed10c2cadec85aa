/// How the calling convention puts the arguments and the result of a function into registers.
#pragma once

#include "capture/evaluate/datum.h"
#include "driver/ir_reference.h"

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace mirscope::capture {

class RegisterForm {
public:
  /// Empty where the function passes something in a way that is not modelled.
  static std::optional<RegisterForm> of(const llvm::Function &function,
                                        const llvm::TargetMachine &target);

  const std::vector<ArgumentPlace> &places() const { return places_; }
  /// One for each place. The bits that nothing fixes are noise.
  std::vector<std::uint32_t> arguments(llvm::ArrayRef<Datum> values) const;
  std::vector<IrWord> returned(const Datum &value) const;

private:
  /// The bits of a value, as it lies in memory, that one register holds.
  struct Piece {
    unsigned argument = 0;
    unsigned first = 0;
    unsigned count = 0;
    enum class Rest : std::uint8_t { Any, Zero, Sign } rest = Rest::Any;
  };

  explicit RegisterForm(const llvm::Function &function) : function_(&function) {}
  bool split(llvm::Type *type, Piece model, const llvm::TargetMachine &target,
             std::vector<Piece> &pieces) const;
  bool placeArguments(const llvm::TargetMachine &target);
  IrWord wordFor(const Piece &piece, const Datum &value, llvm::Type *type) const;

  const llvm::Function *function_;
  std::vector<Piece> arguments_;
  std::vector<ArgumentPlace> places_;
  std::vector<Piece> results_;
};

} // namespace mirscope::capture
