/// The type of a register of generic MIR.
///
///   s32    p1    <2 x s16>    and after LLVM 22: i32    f32    bf16
#pragma once

#include <optional>
#include <string_view>

namespace mirscope {

/// LLVM's numbers for AMDGPU.
enum class AddressSpace : unsigned {
  Flat,
  Global,
  Region,
  Local,
  Constant,
  Private,
  Constant32,
  BufferPointer,
  BufferResource,
  StridedBufferPointer
};

struct GenericType {
  unsigned elements = 1;
  /// 0 for text that is no type.
  unsigned elementBits = 0;
  /// Of a pointer, or a vector of them.
  std::optional<AddressSpace> space;

  unsigned bits() const { return elements * elementBits; }
};

GenericType parseType(std::string_view text);

} // namespace mirscope
