#include "capture/function_facts.h"

#include "support/text.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <cstring>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace mirscope::capture {
namespace {

namespace conventions = llvm::CallingConv;
using Convention = std::pair<conventions::ID, std::string_view>;

constexpr auto conventionNames =
    std::to_array<Convention>({{conventions::C, "ccc"},
                               {conventions::Fast, "fastcc"},
                               {conventions::Cold, "coldcc"},
                               {conventions::SPIR_KERNEL, "spir_kernel"},
                               {conventions::AMDGPU_KERNEL, "amdgpu_kernel"},
                               {conventions::AMDGPU_VS, "amdgpu_vs"},
                               {conventions::AMDGPU_GS, "amdgpu_gs"},
                               {conventions::AMDGPU_PS, "amdgpu_ps"},
                               {conventions::AMDGPU_CS, "amdgpu_cs"},
                               {conventions::AMDGPU_HS, "amdgpu_hs"},
                               {conventions::AMDGPU_LS, "amdgpu_ls"},
                               {conventions::AMDGPU_ES, "amdgpu_es"},
                               {conventions::AMDGPU_Gfx, "amdgpu_gfx"},
                               {conventions::AMDGPU_Gfx_WholeWave, "amdgpu_gfx_whole_wave"},
                               {conventions::AMDGPU_CS_Chain, "amdgpu_cs_chain"},
                               {conventions::AMDGPU_CS_ChainPreserve, "amdgpu_cs_chain_preserve"}});

unsigned countUnreserved(const llvm::TargetRegisterInfo &registers, const llvm::BitVector &reserved,
                         const char *className) {
  for (const llvm::TargetRegisterClass *regClass : registers.regclasses())
    if (std::strcmp(registers.getRegClassName(regClass), className) == 0)
      return llvm::count_if(*regClass, [&](llvm::MCPhysReg reg) { return !reserved[reg]; });
  return 0;
}

bool isUsedBy(const llvm::Value &value, const llvm::Function &function) {
  return llvm::any_of(value.users(), [&](const llvm::User *user) {
    if (const auto *instr = llvm::dyn_cast<llvm::Instruction>(user))
      return instr->getFunction() == &function;
    return !llvm::isa<llvm::GlobalValue>(user) && isUsedBy(*user, function);
  });
}

} // namespace

bool usesDynamicLds(const llvm::Function &function) {
  const auto pointsToLds = [](const llvm::Value &value) {
    return value.getType()->isPointerTy() &&
           value.getType()->getPointerAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS;
  };
  const llvm::Module &module = *function.getParent();
  return (function.hasKernelCallingConv() && llvm::any_of(function.args(), pointsToLds)) ||
         llvm::any_of(module.globals(), [&](const llvm::GlobalVariable &global) {
           return pointsToLds(global) && global.getValueType()->isSized() &&
                  module.getDataLayout().getTypeAllocSize(global.getValueType()) == 0 &&
                  isUsedBy(global, function);
         });
}

FunctionInfo describeFunction(const llvm::Function &function) {
  FunctionInfo info{function.getName().str()};
  const conventions::ID convention = function.getCallingConv();
  const auto *named = std::ranges::find(conventionNames, convention, &Convention::first);
  info.callingConvention = named != conventionNames.end() ? std::string(named->second)
                                                          : "cc" + std::to_string(convention);
  for (const llvm::Attribute &attribute : function.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute())
      info.attributes.emplace(attribute.getKindAsString(), attribute.getValueAsString());
  if (const llvm::MDNode *size = function.getMetadata("reqd_work_group_size");
      size != nullptr && size->getNumOperands() > 0)
    if (const auto *width = llvm::mdconst::dyn_extract<llvm::ConstantInt>(size->getOperand(0)))
      info.groupWidth = width->getZExtValue();
  info.isLocal = function.hasLocalLinkage();
  info.subtarget.triple = function.getParent()->getTargetTriple().str();
  info.subtarget.cpu = function.getFnAttribute("target-cpu").getValueAsString();
  return info;
}

void applyDescription(const FunctionInfo &info, llvm::Function &function) {
  const auto *named = std::ranges::find(conventionNames, std::string_view(info.callingConvention),
                                        &Convention::second);
  if (named != conventionNames.end())
    function.setCallingConv(named->first);
  for (const auto &[key, value] : info.attributes)
    function.addFnAttr(key, value);
}

Subtarget describeSubtarget(const llvm::MachineFunction &function) {
  const llvm::TargetSubtargetInfo &subtarget = function.getSubtarget();
  Subtarget result{function.getTarget().getTargetTriple().str(), subtarget.getCPU().str()};
  std::vector<std::string> features;
  for (const llvm::SubtargetFeatureKV &feature : subtarget.getEnabledProcessorFeatures())
    features.emplace_back(feature.Key);
  result.features = Shared(std::move(features));
  if (!subtarget.getTargetTriple().isAMDGCN())
    return result;
  result.waveSize = result.has("wavefrontsize32") ? 32 : 64;
  const llvm::TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  const llvm::BitVector reserved = registers.getReservedRegs(function);
  result.sgprLimit = countUnreserved(registers, reserved, "SGPR_32");
  result.vgprLimit = countUnreserved(registers, reserved, "VGPR_32");
  result.agprLimit = countUnreserved(registers, reserved, "AGPR_32");
  return result;
}

FunctionState stateOf(const llvm::MachineFunction &function) {
  FunctionState state;
  std::string properties;
  llvm::raw_string_ostream out(properties);
  function.getProperties().print(out);
  for (const std::string_view name : split(properties, ','))
    state.properties.emplace(trim(name));
  for (const auto &liveIn : function.getRegInfo().liveins())
    llvm::raw_string_ostream(state.liveIns.emplace_back())
        << llvm::printReg(liveIn.first, function.getSubtarget().getRegisterInfo());
  const llvm::MachineFrameInfo &frame = function.getFrameInfo();
  for (int index = 0; index < frame.getObjectIndexEnd(); ++index)
    if (!frame.isDeadObjectIndex(index))
      state.stack.push_back({static_cast<std::uint32_t>(index),
                             static_cast<std::uint64_t>(frame.getObjectSize(index)),
                             frame.isSpillSlotObjectIndex(index)});
  for (int entry = 0; entry < frame.getLocalFrameObjectCount(); ++entry) {
    const auto [index, offset] = frame.getLocalFrameObjectMap(entry);
    if (const auto object = std::ranges::lower_bound(state.stack, index, {}, &StackObject::number);
        object != state.stack.end() && std::cmp_equal(object->number, index))
      object->localOffset = offset;
  }
  for (int index = frame.getObjectIndexBegin(); index < 0; ++index)
    if (!frame.isDeadObjectIndex(index))
      state.fixedStack.push_back({static_cast<std::uint32_t>(index - frame.getObjectIndexBegin()),
                                  static_cast<std::uint64_t>(frame.getObjectSize(index)),
                                  frame.getObjectOffset(index)});
  return state;
}

Fingerprint stateFingerprint(const llvm::MachineFunction &function) {
  using Property = llvm::MachineFunctionProperties::Property;
  Fingerprint print;
  for (std::size_t index = 0; index <= indexOf(Property::LastProperty); ++index)
    print.add(function.getProperties().hasProperty(idAt<Property>(index)) ? 1 : 2);
  for (const auto &liveIn : function.getRegInfo().liveins())
    print.add(liveIn.first.id());
  const llvm::MachineFrameInfo &frame = function.getFrameInfo();
  for (int index = frame.getObjectIndexBegin(); index < frame.getObjectIndexEnd(); ++index)
    print.add(frame.getObjectSize(index));
  print.add(frame.getLocalFrameObjectCount());
  return print;
}

} // namespace mirscope::capture
