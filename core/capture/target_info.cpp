#include "capture/target_info.h"

#include "support/text.h"

#include <llvm/CodeGen/MIRYamlMapping.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace mirscope::capture {
namespace {

/// Has the target make one for an empty function, and sees how much memory that takes.
std::size_t sizeOfInfo(const llvm::MachineFunction &function) {
  llvm::LLVMContext context;
  llvm::Module module("size", context);
  const llvm::Function *empty =
      llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                             llvm::Function::ExternalLinkage, "empty", module);
  llvm::BumpPtrAllocator allocator;
  std::destroy_at(
      function.getTarget().createMachineFunctionInfo(allocator, *empty, &function.getSubtarget()));
  return allocator.getBytesAllocated();
}

/// `'$sgpr32'` and `{ reg: '$vgpr0' }` without their YAML.
std::string plainValue(std::string_view value) {
  if (consume(value, "{") || consume(value, "["))
    value = trim(value.substr(0, value.find_last_of("}]")));
  consume(value, "reg: ");
  std::string plain(value);
  std::erase(plain, '\'');
  return plain;
}

std::string yamlOf(const llvm::MachineFunction &function) {
  std::unique_ptr<llvm::yaml::MachineFunctionInfo> info(
      function.getTarget().convertFuncInfoToYAML(function));
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::yaml::Output yaml(out, nullptr, 0);
  yaml.setWriteDefaultValues(true);
  yaml << info;
  return text;
}

/// Reads only what LLVM's writer gives for this type: two levels, and lists of scalars.
TargetInfo flattenInfo(std::string_view yaml) {
  TargetInfo info;
  std::string outer;
  for (const std::string_view line : split(yaml, '\n')) {
    std::string_view entry = trim(line);
    const std::size_t colon = entry.find(':');
    if (consume(entry, "- ")) {
      std::string &list = info[outer];
      list.append(list.empty() ? "" : ",").append(plainValue(entry));
    } else if (colon != std::string_view::npos) {
      const std::string key(entry.substr(0, colon));
      const bool nested = line.starts_with(' ');
      outer = nested ? outer : key;
      if (std::string value = plainValue(trim(entry.substr(colon + 1))); !value.empty())
        info[nested ? outer + '.' + key : key] = std::move(value);
    }
  }
  return info;
}

} // namespace

const Shared<TargetInfo> &TargetInfoReader::read(const llvm::MachineFunction &function,
                                                 bool mayHaveChanged) {
  if (!function.getTarget().getTargetTriple().isAMDGCN())
    return info_;
  static const std::size_t size = sizeOfInfo(function);
  const std::string_view bytes(
      reinterpret_cast<const char *>(function.getInfo<llvm::MachineFunctionInfo>()), size);
  if (bytes == bytes_ && !(mayHaveChanged && reachesOutside_))
    return info_;
  bytes_ = bytes;
  if (std::string yaml = yamlOf(function); yaml != yaml_) {
    yaml_ = std::move(yaml);
    reachesOutside_ = contains(yaml_, " - ") || contains(yaml_, "stack.");
    info_ = Shared(flattenInfo(yaml_));
  }
  return info_;
}

} // namespace mirscope::capture
