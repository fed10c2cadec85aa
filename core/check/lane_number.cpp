#include "check/lanes.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <bit>
#include <limits>

namespace mirscope {

std::string LaneNumber::text(NumberStyle style) const {
  if (isUndefined())
    return "undefined";
  if (undefined != 0) {
    std::string digits = fmt::format("{:08x}", bits);
    for (unsigned i = 0; i < 8; ++i)
      digits[7 - i] = ((undefined >> (4 * i)) & 0xFU) != 0 ? '?' : digits[7 - i];
    return "0x" + digits;
  }
  if (style == NumberStyle::Hex || quality == Quality::StandIn)
    return fmt::format("{:#x}", bits);
  return style == NumberStyle::Float ? fmt::format("{}", std::bit_cast<float>(bits))
                                     : std::to_string(static_cast<std::int32_t>(bits));
}

std::uint32_t parseDword(std::string_view text, NumberStyle style) {
  text = trim(text);
  std::string_view digits = text;
  const bool isHex = consume(digits, "0x") || consume(digits, "0X");
  const auto integer = parseNumber<std::int64_t>(digits, isHex ? 16 : 10);
  if (integer && (isHex || style != NumberStyle::Float)) {
    if (*integer < std::numeric_limits<std::int32_t>::min() ||
        *integer > std::numeric_limits<std::uint32_t>::max())
      throw UserError(fmt::format("{} does not fit in 32 bits", text));
    return *integer;
  }
  float real = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), real);
      error != std::errc{} || end != text.end())
    throw UserError(fmt::format("\"{}\" is no number of 32 bits; try 42, 0x2a or 1.5", text));
  return std::bit_cast<std::uint32_t>(real);
}

void WaveInput::set(WaveChoice &wave, std::uint32_t value, LaneMask lanes) const {
  if (reg.file == RegFile::None)
    wave.memory[location] = value;
  else
    wave.registers.push_back({reg, value, lanes});
}

} // namespace mirscope
