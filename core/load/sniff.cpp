#include "load/sniff.h"

#include "import/log_lines.h"
#include "isa/opcode.h"
#include "load/bundle.h"
#include "support/error.h"
#include "support/text.h"
#include "trace/format/trace_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mirscope {
namespace {

using namespace std::string_view_literals;

struct Refusal {
  std::string_view magic;
  std::string_view message;
};

constexpr std::string_view utf16 =
    "the text is UTF-16; save it as UTF-8, or convert it with iconv -f UTF-16 -t UTF-8";

constexpr auto refusals = std::to_array<Refusal>({
    {"\xFF\xFE\0\0"sv, "the text is UTF-32; convert it with iconv -f UTF-32 -t UTF-8"},
    {"\xFF\xFE", utf16},
    {"\xFE\xFF", utf16},
    {"\x1F\x8B", "this is gzip data; unpack it, or pipe it through zcat and open -"},
    {"\xFD\x37zXZ", "this is xz data; unpack it, or pipe it through xzcat and open -"},
    {"BZh9", "this is bzip2 data; unpack it, or pipe it through bzcat and open -"},
    {"PK\x03\x04", "this is a zip archive; unpack it and open a file from it"},
    {"\177ELF", "this is an object file, which holds no MIR; open the IR that it was made from "
                "(clang -S -emit-llvm writes it)"},
});

void refuseWhatIsNoText(std::string_view start, const std::string &name) {
  for (const Refusal &refusal : refusals)
    if (start.starts_with(refusal.magic))
      throw UserError(fmt::format("{}: {}", name, refusal.message));
  const std::string_view sample = start.substr(0, 4096);
  const auto zeros = static_cast<std::size_t>(std::ranges::count(sample, '\0'));
  const auto controls = static_cast<std::size_t>(
      std::ranges::count_if(sample, [](char c) { return c > '\0' && c < '\a'; }));
  if (zeros > 1 && controls == 0 && (zeros == sample.size() / 2 || 2 * zeros == sample.size() + 1))
    throw UserError(fmt::format("{}: the text is UTF-16 with no byte order mark; convert it with "
                                "iconv -f UTF-16{} -t UTF-8",
                                name, start.front() == '\0' ? "BE" : "LE"));
  if (zeros > 0 || controls > sample.size() / 64)
    throw UserError(fmt::format("{}: this is binary data of no kind that mirscope reads; open a "
                                ".mir, .ll or .bc file, a compiler log or a .mirtrace",
                                name));
}

/// What the lines of a text hint at.
struct Signs {
  std::size_t lines = 0;
  std::size_t instrs = 0;
  /// Banners that are also comments of IR.
  std::size_t commentBanners = 0;
  bool dumpBegins = false;
  bool dumpEnds = false;
  bool yaml = false;
  bool ir = false;

  bool ofLog() const { return (dumpBegins && (dumpEnds || !yaml)) || commentBanners > 1; }
};

bool isInstrOrLabel(std::string_view line) {
  // Past a slot index such as `16B`.
  const std::string_view code =
      trim(line.substr(std::min(line.find_first_not_of("0123456789B"), line.size())));
  if (code.starts_with("bb.") && code.ends_with(':'))
    return true;
  const std::size_t equals = code.find(" = ");
  const bool hasResult = equals != std::string_view::npos &&
                         code.substr(0, equals).find_first_of("%$") != std::string_view::npos;
  std::string_view instr = hasResult ? code.substr(equals + 3) : code;
  consume(instr, "nofpexcept ");
  return isa::startsLikeOpcode(instr);
}

/// Whether a line has these words of a dump, other than in a RUN or check line of a test.
bool printsDump(std::string_view line, std::string_view words) {
  const std::size_t at = line.find(words);
  if (at == std::string_view::npos)
    return false;
  const std::string_view before = line.substr(0, at);
  return !contains(before, "\"") &&
         !(startsWithAny(before, {";", "# ", "#C", "//"}) && contains(before, ":"));
}

Signs readSigns(std::string_view text) {
  Signs signs;
  std::string storage;
  for (const std::string_view saved : split(text, '\n')) {
    const std::string_view line = plainLine(saved, storage);
    const std::string_view code = trim(line);
    ++signs.lines;
    if (code.starts_with("; *** IR Dump "))
      ++signs.commentBanners;
    else if (!signs.yaml)
      signs.dumpBegins |=
          printsDump(code, "*** IR Dump ") || printsDump(code, "# Machine code for ");
    signs.dumpEnds |= printsDump(code, "# End machine code ");
    // `name:` and `body:` may also be labels of IR.
    signs.yaml |=
        line.starts_with("--- |") || (!signs.ir && startsWithAny(line, {"name:", "body:"}));
    signs.ir |= startsWithAny(code, {"define ", "declare ", "target triple", "target datalayout",
                                     "; ModuleID", "source_filename"});
    signs.instrs += !startsWithAny(code, {";", "#"}) && isInstrOrLabel(code) ? 1 : 0;
  }
  return signs;
}

} // namespace

FileKind sniff(std::string_view start, const std::string &name) {
  if (looksLikeTrace(start))
    return FileKind::Trace;
  if (start.starts_with("BC\xC0\xDE") || start.starts_with("\xDE\xC0\x17\x0B"))
    return FileKind::Bitcode;
  if (isOffloadBundle(start))
    return FileKind::OffloadBundle;
  refuseWhatIsNoText(start, name);
  consume(start, "\xEF\xBB\xBF");
  if (trim(start).empty())
    throw UserError(fmt::format("{}: the input is empty; LLVM prints its dumps to standard error, "
                                "so save a log with 2> and MIR with -stop-after=PASS -o FILE",
                                name));
  const Signs signs = readSigns(start);
  if (signs.ofLog())
    return FileKind::Log;
  if (signs.yaml)
    return FileKind::Mir;
  if (signs.ir || name.ends_with(".ll"))
    return FileKind::Ir;
  // Much text with few instructions is more likely the start of a long build log.
  constexpr std::size_t longestExcerpt = 500;
  if (signs.instrs > 0 && (signs.lines <= longestExcerpt || 2 * signs.instrs > signs.lines))
    return FileKind::MirBody;
  return name.ends_with(".mir") ? FileKind::Mir : FileKind::Log;
}

bool holdsCode(std::string_view text) {
  const Signs signs = readSigns(text);
  return signs.yaml || signs.ir || signs.instrs > 0;
}

bool holdsDumps(std::string_view text) { return readSigns(text).ofLog(); }

} // namespace mirscope
