#include "capture/evaluate/registers.h"

#include "capture/evaluate/lane_memory.h"

#include <llvm/CodeGen/Analysis.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace mirscope::capture {
namespace {

namespace calling = llvm::CallingConv;

/// The registers that arguments take, in their order.
struct Supply {
  std::vector<unsigned> scalars;
  unsigned nextVector = 0;
  unsigned endVector = 0;
  bool hasStack = false;
};

std::optional<Supply> supplyOf(const llvm::Function &function,
                               const llvm::TargetSubtargetInfo &subtarget) {
  const auto numbers = [](unsigned first, unsigned end) {
    return llvm::to_vector(llvm::seq(first, end));
  };
  Supply supply;
  const auto addScalars = [&](unsigned first, unsigned end) {
    llvm::append_range(supply.scalars, numbers(first, end));
  };
  switch (function.getCallingConv()) {
  case calling::C:
  case calling::Fast:
  case calling::Cold:
    // s4 to s15 and v31 hold the implicit inputs, unless an attribute frees some of them.
    if (llvm::any_of(function.getAttributes().getFnAttrs(), [](const llvm::Attribute &it) {
          return it.isStringAttribute() && it.getKindAsString().starts_with("amdgpu-no-");
        }))
      return Supply{{}, 0, 31, false};
    if (subtarget.checkFeatures("+enable-flat-scratch") ||
        subtarget.checkFeatures("+architected-flat-scratch"))
      addScalars(0, 4);
    addScalars(16, 30);
    return Supply{supply.scalars, 0, 31, true};
  case calling::AMDGPU_Gfx:
    addScalars(4, 30);
    return Supply{supply.scalars, 0, 32, true};
  case calling::AMDGPU_VS:
  case calling::AMDGPU_GS:
  case calling::AMDGPU_PS:
  case calling::AMDGPU_CS:
  case calling::AMDGPU_HS:
  case calling::AMDGPU_LS:
  case calling::AMDGPU_ES:
    // Mesa passes a pointer of its own first.
    addScalars(subtarget.getTargetTriple().getOS() == llvm::Triple::Mesa3D ? 2 : 0, 44);
    return Supply{supply.scalars, 0, 136, false};
  default:
    return function.hasKernelCallingConv() ? std::optional(supply) : std::nullopt;
  }
}

/// A pixel shader gets only those of its first 16 vector arguments that it uses or asks for, and v0
/// and v1 go unused if it has no interpolant. Returns a bit for each argument that it does not get.
std::uint64_t skipPixelInputs(const llvm::Function &function, Supply &supply) {
  constexpr unsigned hardwareInputs = 16;
  std::uint64_t wanted = function.getFnAttributeAsParsedInteger("InitialPSInputAddr");
  std::uint64_t skipped = 0;
  for (unsigned input = 0; const llvm::Argument &argument : function.args()) {
    if (argument.hasInRegAttr() || input == hardwareInputs || argument.getArgNo() >= 64)
      continue;
    wanted |= std::uint64_t{!argument.use_empty()} << input;
    skipped |= ((~wanted >> input++) & 1U) << argument.getArgNo();
  }
  if ((wanted & 0x7FU) == 0 || ((wanted & 0xFU) == 0 && (wanted & (1U << 11U)) != 0))
    supply.nextVector = 2;
  return skipped;
}

} // namespace

bool RegisterForm::split(llvm::Type *type, Piece model, const llvm::TargetMachine &target,
                         std::vector<Piece> &pieces) const {
  const llvm::TargetLowering &lowering = *target.getSubtargetImpl(*function_)->getTargetLowering();
  llvm::SmallVector<llvm::EVT> parts;
  llvm::SmallVector<llvm::TypeSize> offsets;
  llvm::ComputeValueVTs(lowering, function_->getDataLayout(), type, parts, nullptr, &offsets);
  for (const auto &[part, offset] : llvm::zip(parts, offsets)) {
    const unsigned registers = lowering.getNumRegistersForCallingConv(
        type->getContext(), function_->getCallingConv(), part);
    const llvm::MVT held = lowering.getRegisterTypeForCallingConv(
        type->getContext(), function_->getCallingConv(), part);
    const unsigned bits = part.getScalarSizeInBits();
    const unsigned elements = part.isVector() ? part.getVectorNumElements() : 1;
    const bool isPacked = bits == 16 && elements > 1 && registers == (elements + 1) / 2;
    // Without 16-bit instructions, a half travels as a single.
    if ((part.isFloatingPoint() && bits < 32 && !isPacked && held.getScalarSizeInBits() != bits) ||
        (!isPacked && registers != elements * ((bits + 31) / 32)) ||
        (part.isVector() && model.rest != Piece::Rest::Any))
      return false;
    const unsigned unit = isPacked ? elements * bits : bits;
    for (unsigned done = 0; done < elements * bits; done += model.count) {
      model.first = (8 * offset.getFixedValue()) + done;
      model.count = std::min(unit - (done % unit), 32U);
      pieces.push_back(model);
    }
  }
  return true;
}

bool RegisterForm::placeArguments(const llvm::TargetMachine &target) {
  std::optional<Supply> supply = supplyOf(*function_, *target.getSubtargetImpl(*function_));
  if (!supply || function_->hasKernelCallingConv())
    return supply.has_value();
  const bool isPixel = function_->getCallingConv() == calling::AMDGPU_PS;
  const std::uint64_t skipped = isPixel ? skipPixelInputs(*function_, *supply) : 0;
  unsigned scalars = 0;
  unsigned stack = 0;
  for (const llvm::Argument &argument : function_->args()) {
    const unsigned number = argument.getArgNo();
    if (argument.hasPointeeInMemoryValueAttr() != argument.hasStructRetAttr() ||
        (isPixel && argument.getType()->isAggregateType()))
      return false;
    const auto rest = argument.hasZExtAttr()
                          ? Piece::Rest::Zero
                          : (argument.hasSExtAttr() ? Piece::Rest::Sign : Piece::Rest::Any);
    if ((number >= 64 || ((skipped >> number) & 1U) == 0) &&
        !split(argument.getType(), {.argument = number, .rest = rest}, target, arguments_))
      return false;
    while (places_.size() < arguments_.size()) {
      if (argument.hasInRegAttr() && scalars < supply->scalars.size())
        places_.push_back({ArgumentPlace::Kind::Sgpr, supply->scalars[scalars++]});
      else if (!argument.hasInRegAttr() && supply->nextVector < supply->endVector)
        places_.push_back({ArgumentPlace::Kind::Vgpr, supply->nextVector++});
      else if (!argument.hasInRegAttr() && supply->hasStack)
        places_.push_back({ArgumentPlace::Kind::Stack, stack++});
      else
        return false;
    }
  }
  return true;
}

std::optional<RegisterForm> RegisterForm::of(const llvm::Function &function,
                                             const llvm::TargetMachine &target) {
  constexpr std::size_t mostResults = 32;
  RegisterForm form(function);
  const auto rest = function.hasRetAttribute(llvm::Attribute::ZExt)
                        ? Piece::Rest::Zero
                        : (function.hasRetAttribute(llvm::Attribute::SExt) ? Piece::Rest::Sign
                                                                           : Piece::Rest::Any);
  if (function.isVarArg() || !form.placeArguments(target) ||
      !form.split(function.getReturnType(), {.rest = rest}, target, form.results_) ||
      (form.results_.size() > mostResults && llvm::isCallableCC(function.getCallingConv())))
    return std::nullopt;
  return form;
}

IrWord RegisterForm::wordFor(const Piece &piece, const Datum &value, llvm::Type *type) const {
  const llvm::DataLayout &layout = function_->getDataLayout();
  IrWord word = wordOf(BitString(value, type, layout, layout.getTypeStoreSizeInBits(type)),
                       piece.first, piece.count);
  const std::uint32_t rest = ~llvm::maskTrailingOnes<std::uint32_t>(piece.count);
  if (piece.rest == Piece::Rest::Any || word.undefined != 0)
    word.undefined |= rest;
  else if (piece.rest == Piece::Rest::Sign)
    word.bits = llvm::SignExtend32(word.bits, piece.count);
  return word;
}

std::vector<std::uint32_t> RegisterForm::arguments(llvm::ArrayRef<Datum> values) const {
  std::vector<std::uint32_t> dwords;
  for (const Piece &piece : arguments_) {
    const IrWord word =
        wordFor(piece, values[piece.argument], function_->getArg(piece.argument)->getType());
    dwords.push_back(word.bits | (word.undefined & mix(word.bits, dwords.size())));
  }
  return dwords;
}

std::vector<IrWord> RegisterForm::returned(const Datum &value) const {
  std::vector<IrWord> words;
  words.reserve(results_.size());
  for (const Piece &piece : results_)
    words.push_back(wordFor(piece, value, function_->getReturnType()));
  return words;
}

} // namespace mirscope::capture
