#include "load/bundle.h"

#include "driver/flags.h"
#include "import/limits.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace mirscope {
namespace {

constexpr std::string_view binaryMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view compressedMagic = "CCOB";
constexpr std::string_view textStart = "; __CLANG_OFFLOAD_BUNDLE____START__ ";
constexpr std::string_view textEnd = "; __CLANG_OFFLOAD_BUNDLE____END__ ";

struct BundleEntry {
  /// `hip-amdgcn-amd-amdhsa--gfx90a:xnack-`
  std::string_view id;
  std::string_view content;

  std::string_view target() const { return id.substr(id.find("-gfx") + 1); }
};

class BundleBytes {
public:
  BundleBytes(std::string_view bytes, const std::string &name) : bytes_(bytes), name_(name) {}

  std::string_view at(std::uint64_t offset, std::uint64_t size) const {
    if (offset > bytes_.size() || size > bytes_.size() - offset)
      fail();
    return bytes_.substr(offset, size);
  }

  template <class Number> Number number(std::uint64_t offset) const {
    Number value = 0;
    std::memcpy(&value, &at(offset, sizeof value).front(), sizeof value);
    return value;
  }

  [[noreturn]] void fail() const {
    throw UserError(name_ + ": the offload bundle is cut off or damaged; make it again");
  }

private:
  std::string_view bytes_;
  const std::string &name_;
};

std::string decompressBundle(std::string_view bundle, const std::string &name) {
  const BundleBytes bytes(bundle, name);
  constexpr std::uint16_t zstdMethod = 1;
  const auto version = bytes.number<std::uint16_t>(4);
  if (bytes.number<std::uint16_t>(6) != zstdMethod || version < 2 || version > 3)
    throw UserError(name + ": this offload bundle is compressed in a way that mirscope cannot "
                           "undo; compile with --no-offload-compress");
  // The header ends with the two sizes and a hash.
  const std::size_t header = version == 2 ? 24 : 32;
  const std::uint64_t size =
      version == 2 ? bytes.number<std::uint32_t>(12) : bytes.number<std::uint64_t>(16);
  if (size > limits::sourceBytes)
    throw UserError(limits::sourceTooLarge(name));
  const std::string_view packed = bytes.at(header, bundle.size() - std::min(header, bundle.size()));
  std::string plain(size, '\0');
  if (ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()) != size)
    bytes.fail();
  return plain;
}

std::vector<BundleEntry> entriesOfBundle(std::string_view bundle, const std::string &name) {
  const BundleBytes bytes(bundle, name);
  std::vector<BundleEntry> entries;
  if (bundle.starts_with(binaryMagic)) {
    // A count, and for each entry the offset and size of its content, and its id after its length.
    constexpr std::size_t word = sizeof(std::uint64_t);
    const auto number = [&](std::uint64_t offset) { return bytes.number<std::uint64_t>(offset); };
    for (std::uint64_t at = binaryMagic.size() + word; entries.size() < number(binaryMagic.size());
         at += (3 * word) + entries.back().id.size())
      entries.push_back({bytes.at(at + (3 * word), number(at + (2 * word))),
                         bytes.at(number(at), number(at + word))});
    return entries;
  }
  for (std::size_t at = 0; (at = bundle.find(textStart, at)) != std::string_view::npos;) {
    at += textStart.size();
    const std::size_t begin = bundle.find('\n', at);
    const std::size_t end = bundle.find(textEnd, begin);
    if (end == std::string_view::npos)
      bytes.fail();
    entries.push_back(
        {trim(bundle.substr(at, begin - at)), bundle.substr(begin + 1, end - begin - 1)});
    at = end;
  }
  return entries;
}

/// `gfx90a:xnack-` suits `-mcpu=gfx90a`, unless `-mattr` has `+xnack`.
bool suits(std::string_view target, const std::vector<std::string> &flags) {
  const std::vector<std::string_view> parts = split(target, ':');
  const std::string features = flagValue(flags, "mattr").value_or("");
  for (std::string_view feature : std::span(parts).subspan(1))
    if (const bool on = consumeEnd(feature, "+"); on || consumeEnd(feature, "-"))
      if (contains(features, fmt::format("{}{}", on ? '-' : '+', feature)))
        return false;
  return flagValue(flags, "mcpu").value_or(std::string(parts[0])) == parts[0];
}

} // namespace

bool isOffloadBundle(std::string_view start) {
  return startsWithAny(trim(start), {binaryMagic, compressedMagic, textStart});
}

Unbundled unbundle(std::string_view bundle, const std::vector<std::string> &flags,
                   const std::string &name) {
  const std::string plain =
      bundle.starts_with(compressedMagic) ? decompressBundle(bundle, name) : "";
  std::vector<BundleEntry> entries = entriesOfBundle(plain.empty() ? bundle : plain, name);
  std::erase_if(entries, [](const BundleEntry &it) { return !contains(it.id, "-gfx"); });
  if (entries.empty())
    throw UserError(name + ": this offload bundle holds no code for an AMD GPU");
  std::vector<std::string_view> targets(entries.size());
  std::ranges::transform(entries, targets.begin(), &BundleEntry::target);
  const std::string holds = fmt::format("an offload bundle for {}", fmt::join(targets, ", "));
  if (entries.front().content.starts_with("\177ELF"))
    throw UserError(fmt::format("{}: this is {}, but of object code, which holds no MIR; compile "
                                "with -emit-llvm",
                                name, holds));
  std::erase_if(entries, [&](const BundleEntry &it) { return !suits(it.target(), flags); });
  if (entries.size() != 1)
    throw UserError(fmt::format(
        "{}: this is {}; pick one after --, as in -- -mcpu={}{}", name, holds,
        split(targets.front(), ':').front(),
        entries.size() > 1 && flagValue(flags, "mcpu") ? ", and its features with -mattr" : ""));
  return {std::string(entries.front().content),
          fmt::format("The input is {}; the module of {} was opened.", holds,
                      entries.front().target())};
}

} // namespace mirscope
