#include "mir/register.h"

#include "support/text.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <mutex>

namespace mirscope {
namespace {

constexpr std::uint32_t firstNamedNumber = 1U << 31U;
constexpr unsigned maxDwords = 32;
constexpr unsigned maxRegisterIndex = 4096;

/// Numbers for the registers that MIR names by a word: `%sum`, `$mode`.
class RegisterNames {
public:
  std::uint32_t number(std::string_view name) {
    const std::scoped_lock lock(mutex_);
    auto found = numbers_.find(name);
    if (found == numbers_.end()) {
      found = numbers_.emplace(name, firstNamedNumber + names_.size()).first;
      names_.emplace_back(found->first);
    }
    return found->second;
  }

  std::string_view name(std::uint32_t number) {
    const std::scoped_lock lock(mutex_);
    return names_.at(number - firstNamedNumber);
  }

private:
  std::mutex mutex_;
  std::map<std::string, std::uint32_t, std::less<>> numbers_;
  std::vector<std::string_view> names_;
};

RegisterNames &registerNames() {
  static RegisterNames names;
  return names;
}

struct NumberedFile {
  RegFile file;
  std::string_view mir;
  std::string_view compact;
};

constexpr std::array numberedFiles{
    NumberedFile{RegFile::Vgpr, "vgpr", "v"}, NumberedFile{RegFile::Sgpr, "sgpr", "s"},
    NumberedFile{RegFile::Agpr, "agpr", "a"}, NumberedFile{RegFile::Ttmp, "ttmp", "ttmp"}};

const NumberedFile *numberedFile(RegFile file) {
  for (const NumberedFile &numbered : numberedFiles)
    if (numbered.file == file)
      return &numbered;
  return nullptr;
}

/// Drops a final `_lo16` or `_hi16`, and says which half it named.
std::optional<unsigned> takeHalfSuffix(std::string_view &text) {
  if (!text.ends_with("_lo16") && !text.ends_with("_hi16"))
    return std::nullopt;
  const unsigned half = text.ends_with("_hi16") ? 1 : 0;
  text.remove_suffix(5);
  return half;
}

/// Reads `vgpr4_vgpr5_vgpr6`, whose parts are always consecutive.
std::optional<Reg> parseDwordRun(std::string_view text, std::string_view word, Reg reg) {
  const std::optional<unsigned> half = takeHalfSuffix(text);
  std::string_view last = text.substr(text.rfind('_') + 1);
  std::string_view first = text.substr(0, text.find('_'));
  if (!consume(first, word) || !consume(last, word))
    return std::nullopt;
  const auto from = parseNumber<unsigned>(first);
  const auto to = parseNumber<unsigned>(last);
  if (!from || !to || *to < *from || *to - *from >= maxDwords || *to > maxRegisterIndex)
    return std::nullopt;
  reg.firstHalf = static_cast<std::uint16_t>((2 * *from) + half.value_or(0));
  reg.halves = static_cast<std::uint8_t>(half ? 1 : 2 * (*to - *from + 1));
  return reg;
}

Reg parsePhysical(std::string_view name) {
  for (const NumberedFile &numbered : numberedFiles)
    if (name.starts_with(numbered.mir))
      if (const auto reg = parseDwordRun(name, numbered.mir, Reg{numbered.file}))
        return *reg;
  for (const auto &[file, word] : {std::pair{RegFile::Exec, std::string_view("exec")},
                                   std::pair{RegFile::Vcc, std::string_view("vcc")}}) {
    std::string_view rest = name;
    if (!consume(rest, word))
      continue;
    if (rest.empty())
      return Reg::physical(file, 0, 2);
    if (rest == "_lo" || rest == "_hi")
      return Reg::physical(file, rest == "_hi" ? 1 : 0);
  }
  if (name == "scc")
    return Reg::physical(RegFile::Scc, 0);
  if (name == "m0")
    return Reg::physical(RegFile::M0, 0);
  if (name == "noreg")
    return {};
  return {RegFile::Other, 2, 0, registerNames().number(name)};
}

std::string_view halfSuffix(Reg reg) {
  if (reg.halves != 1)
    return "";
  return reg.firstHalf % 2 == 0 ? "_lo16" : "_hi16";
}

std::string dwordRun(Reg reg, std::string_view word) {
  std::string text;
  for (unsigned i = 0; i < reg.dwords(); ++i)
    text += fmt::format("{}{}{}", i == 0 ? "" : "_", word, reg.firstDword() + i);
  return text.append(halfSuffix(reg));
}

std::string dwordRange(Reg reg, std::string_view word) {
  if (reg.dwords() == 1)
    return dwordRun(reg, word);
  return fmt::format("{}[{}:{}]", word, reg.firstDword(), reg.firstDword() + reg.dwords() - 1);
}

std::string virtualName(Reg reg) {
  if (reg.number >= firstNamedNumber)
    return fmt::format("%{}", registerNames().name(reg.number));
  return fmt::format("%{}", reg.number);
}

std::string maskName(Reg reg, std::string_view word) {
  if (reg.dwords() == 2)
    return std::string(word);
  return fmt::format("{}_{}", word, reg.firstDword() == 0 ? "lo" : "hi");
}

} // namespace

std::string_view bankName(Bank bank) {
  constexpr std::array<std::string_view, 8> names{"SGPR", "VGPR",  "AGPR",    "AV",
                                                  "mask", "stack", "special", "unknown"};
  return names.at(static_cast<std::size_t>(bank));
}

bool Reg::overlaps(Reg other) const {
  if (file != other.file || number != other.number || file == RegFile::None)
    return false;
  return isWhole() || other.isWhole() ||
         (firstHalf < other.firstHalf + other.halves && other.firstHalf < firstHalf + halves);
}

std::optional<Reg> withSubRegIndex(Reg reg, std::string_view index) {
  // LLVM names some runs of dwords by all their halves: `lo16_hi16_sub1_lo16_sub1_hi16`.
  const bool fromStart = index.starts_with("lo16") || index.starts_with("hi16");
  const std::size_t lastDword = index.rfind("sub");
  const auto dwordAt = [index](std::size_t at) -> std::optional<unsigned> {
    std::string_view word = index.substr(at, index.find('_', at) - at);
    return consume(word, "sub") ? parseNumber<unsigned>(word) : std::nullopt;
  };
  const auto first = fromStart ? 0U : dwordAt(0);
  const auto last = lastDword == std::string_view::npos ? 0U : dwordAt(lastDword);
  if (!first || !last || *last < *first || *last >= maxDwords)
    return std::nullopt;
  const bool startsHigh = index.substr(fromStart ? 0 : index.find('_') + 1).starts_with("hi16");
  const unsigned from = (2 * *first) + (startsHigh ? 1 : 0);
  const unsigned to = (2 * *last) + (index.ends_with("lo16") ? 1 : 2);
  if (to <= from)
    return std::nullopt;
  return Reg{reg.file, static_cast<std::uint8_t>(to - from), static_cast<std::uint16_t>(from),
             reg.number};
}

std::optional<Reg> parseReg(std::string_view text) {
  if (text.size() < 2)
    return std::nullopt;
  if (consume(text, "$"))
    return parsePhysical(text);
  if (!consume(text, "%"))
    return std::nullopt;
  if (consume(text, "stack.")) {
    const auto slot = parseNumber<std::uint32_t>(text.substr(0, text.find('.')));
    return slot ? std::optional(Reg::stackSlot(*slot)) : std::nullopt;
  }
  const std::size_t dot = text.find('.');
  const std::string_view name = text.substr(0, dot);
  const auto number = parseNumber<std::uint32_t>(name);
  const Reg reg =
      Reg::virt(number && *number < firstNamedNumber ? *number : registerNames().number(name));
  return dot == std::string_view::npos ? reg : withSubRegIndex(reg, text.substr(dot + 1));
}

std::optional<Reg> parseListedReg(std::string_view text) {
  text = text.substr(std::min(text.find_first_of("$%"), text.size()));
  return parseReg(text.substr(0, text.find_first_of(":'")));
}

std::string mirName(Reg reg) {
  if (const NumberedFile *numbered = numberedFile(reg.file))
    return "$" + dwordRun(reg, numbered->mir);
  switch (reg.file) {
  case RegFile::Virtual:
    if (reg.halves == 1 && reg.firstDword() == 0)
      return fmt::format("{}.{}", virtualName(reg), halfSuffix(reg).substr(1));
    return reg.isWhole() ? virtualName(reg) : virtualName(reg) + "." + dwordRun(reg, "sub");
  case RegFile::Stack:
    return fmt::format("%stack.{}", reg.number);
  case RegFile::Exec:
    return maskName(reg, "$exec");
  case RegFile::Vcc:
    return maskName(reg, "$vcc");
  case RegFile::Scc:
    return "$scc";
  case RegFile::M0:
    return "$m0";
  case RegFile::Other:
    return fmt::format("${}", registerNames().name(reg.number));
  default:
    return "$noreg";
  }
}

std::string compactName(Reg reg) {
  if (const NumberedFile *numbered = numberedFile(reg.file))
    return dwordRange(reg, numbered->compact);
  if (reg.isStack())
    return fmt::format("slot {}{}", reg.number, reg.isWhole() ? "" : dwordRange(reg, ".sub"));
  if (reg.isVirtual() && reg.dwords() > 1)
    return virtualName(reg) + dwordRange(reg, ".sub");
  return mirName(reg);
}

Bank bankOf(Reg reg) {
  switch (reg.file) {
  case RegFile::Sgpr:
  case RegFile::Vcc:
    return Bank::Sgpr;
  case RegFile::Vgpr:
    return Bank::Vgpr;
  case RegFile::Agpr:
    return Bank::Agpr;
  case RegFile::Stack:
    return Bank::Stack;
  case RegFile::None:
  case RegFile::Virtual:
    return Bank::Unknown;
  default:
    return Bank::Special;
  }
}

} // namespace mirscope
