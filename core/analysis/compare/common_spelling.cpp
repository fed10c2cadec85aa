#include "analysis/compare/common_spelling.h"

#include "isa/opcode.h"
#include "support/text.h"

#include <fmt/format.h>

namespace mirscope {
namespace {

constexpr std::size_t nowhere = std::string::npos;

/// `<i32 1, i32 1>` gives `splat (i32 1)`.
void respellSplats(std::string &line) {
  for (std::size_t at = 0; (at = line.find(" <", at)) != nowhere; ++at) {
    const std::size_t end = line.find('>', at);
    const std::string items = line.substr(at + 2, end - at - 2) + ", ";
    const std::string first = items.substr(0, items.find(", ") + 2);
    const bool isType = contains(first, " x ");
    if (end != nowhere && !isType && replaceAll(items, first, "").empty())
      line.replace(at + 1, end - at, fmt::format("splat ({})", first.substr(0, first.size() - 2)));
  }
}

/// `@llvm.amdgcn.readlane.i32` gives `@llvm.amdgcn.readlane`, as the operands show the types.
void dropOverloads(std::string &line) {
  const std::size_t name = line.find("@llvm.");
  for (std::size_t end = line.find('(', name); end != nowhere;) {
    const std::size_t dot = line.rfind('.', end);
    const std::string_view word = std::string_view(line).substr(dot + 1, end - dot - 1);
    const std::size_t digit = word.find_first_of("0123456789");
    if (digit == nowhere || !isOneOf(word.substr(0, digit), {"i", "f", "bf", "v", "p"}))
      break;
    line.erase(dot, end - dot);
    end = dot;
  }
  // The markers of a lifetime once had a size.
  if (const std::size_t size = line.find("(i64 ", name);
      size != nowhere && contains(line, "@llvm.lifetime."))
    line.erase(size + 1, line.find(", ", size) + 1 - size);
}

void respellIr(std::string &line) {
  line = replaceAll(replaceAll(line, " nocapture", ""), " captures(none)", "");
  respellSplats(line);
  dropOverloads(line);
}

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
  // A capture does not see that a global without a name has been renumbered.
  for (std::size_t at = 0; (at = line.find('@', at)) != nowhere;) {
    ++at;
    line.erase(at, line.find_first_not_of("0123456789", at) - at);
  }
  // A variable, which a dump gives by its name.
  if (const std::size_t at = line.find(" !\""); at != nowhere && isa::isDebug(trim(line)))
    line.replace(at, line.find('"', at + 3) + 1 - at, " !0");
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

} // namespace

void spellAsLogsDo(Lines &lines, bool tracksLiveness) {
  // A capture does not see an IR pass that only adds attributes, and intrinsics gain them.
  std::erase_if(lines,
                [](const std::string &line) { return line.starts_with("; Function Attrs"); });
  for (std::string &line : lines)
    line = asLogsShowIt(std::move(line), tracksLiveness);
}

bool mayDifferInSpelling(const Run &a, const Run &b) {
  const std::optional<unsigned> release = a.header.compiler.release();
  return !release || release != b.header.compiler.release();
}

void respell(Lines &lines, Form form) {
  std::erase_if(lines, [form](const std::string &line) {
    // The kernel descriptor gains entries.
    return form != Form::Mir &&
           (startsWithAny(trim(line), {".amdhsa_", "#dbg_"}) || contains(line, "@llvm.dbg."));
  });
  if (form == Form::Ir)
    std::ranges::for_each(lines, respellIr);
  if (form != Form::Assembly)
    spellAsLogsDo(lines, true);
}

} // namespace mirscope
