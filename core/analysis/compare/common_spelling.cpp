#include "analysis/compare/common_spelling.h"

#include "support/text.h"

namespace mirscope {

std::string asLogsShowIt(std::string line, bool tracksLiveness) {
  const auto erase = [&](std::string_view from, std::string_view upTo) {
    if (const std::size_t at = line.find(from); at != std::string::npos)
      line.erase(at, upTo.empty() ? std::string::npos : line.find(upTo, at) + upTo.size() - at);
  };
  if (!tracksLiveness)
    erase(" liveins: ", "");
  erase("CustomRegMask(", ")");
  erase("<regmask", ">");
  for (const std::string_view mask : {", csr_amdgpu", ", amdgpu_allvgprs"})
    if (const std::size_t at = line.find(mask); at != std::string::npos)
      line.erase(at + 2, line.find(',', at + 2) - at - 2);
  // Metadata that a dump gives by its address.
  for (std::size_t at = 0; (at = line.find(" <0x", at)) != std::string::npos;)
    line.replace(at, line.find('>', at) + 1 - at, " !0");
  // A capture does not see an IR pass that only adds attributes.
  if (const std::size_t group = line.rfind(" #");
      line.starts_with("define ") && group != std::string::npos)
    line.erase(group, line.find(' ', group + 1) - group);
  for (std::size_t at = 0; (at = line.find(" /* ", at + 1)) != std::string::npos;) {
    const std::size_t number = line.find_last_not_of("0123456789", at - 1);
    if (number + 1 < at && line[number] == ' ') {
      line.erase(number, at - number);
      at = number;
    }
  }
  return replaceAll(replaceAll(line, "noconvergent ", ""), "unpredictable ", "");
}

bool mayDifferInSpelling(const Run &a, const Run &b) {
  const std::optional<unsigned> release = a.header.compiler.release();
  return !release || release != b.header.compiler.release();
}

void respell(Lines &, Form) {}

} // namespace mirscope
