#include "analysis/liveness/halves_name.h"

#include <bit>

namespace mirscope {

std::string halvesName(HalfMask halves) {
  std::string text;
  while (halves != 0) {
    const auto first = static_cast<unsigned>(std::countr_zero(halves));
    const auto run = static_cast<unsigned>(std::countr_one(halves >> first));
    const unsigned count = first % 2 == 1 || run == 1 ? 1 : run - (run % 2);
    const std::string name = compactName(
        {RegFile::Virtual, static_cast<std::uint8_t>(count), static_cast<std::uint16_t>(first), 0});
    text.append(text.empty() ? "" : ",").append(name, name.find('.') + 1);
    halves &= ~halfMask(first, count);
  }
  return text;
}

} // namespace mirscope
