#include "mir/generic_type.h"

#include "support/index.h"
#include "support/text.h"

namespace mirscope {
namespace {

unsigned pointerBits(AddressSpace space) {
  switch (space) {
  case AddressSpace::Region:
  case AddressSpace::Local:
  case AddressSpace::Private:
  case AddressSpace::Constant32:
    return 32;
  case AddressSpace::BufferPointer:
    return 160;
  case AddressSpace::BufferResource:
    return 128;
  case AddressSpace::StridedBufferPointer:
    return 192;
  default:
    return 64;
  }
}

} // namespace

GenericType parseType(std::string_view text) {
  GenericType type;
  if (consume(text, "<")) {
    type.elements = parseNumber<std::uint16_t>(text.substr(0, text.find(' '))).value_or(0);
    text = text.substr(text.rfind(' ') + 1);
    text = text.substr(0, text.find('>'));
  }
  consume(text, "b");
  type.elementBits = parseNumber<std::uint16_t>(text.substr(text.empty() ? 0 : 1)).value_or(0);
  if (text.starts_with('p')) {
    type.space = idAt<AddressSpace>(type.elementBits);
    type.elementBits = pointerBits(*type.space);
  }
  return type;
}

} // namespace mirscope
